"""Reads a Markdown, HTML or text file into one `Table` of predictions, and reports the lines that were left out.

A "mark" is a style, symbol or word that may show a prediction's outcome, such as strikethrough; see `marks.py`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache

from tracker.errors import InputError, ListMark, quoted, summarize_problems
from tracker.formats.defaults import Defaults
from tracker.formats.prose import embedded_tables
from tracker.formats.prose.age import detect_old_list, find_written_date
from tracker.formats.prose.embedded_tables import PredictionRow
from tracker.formats.prose.grades import may_grade_its_section
from tracker.formats.prose.marks import PLAIN, SKIP, MarkInterpreter
from tracker.formats.prose.markup import FRONT_MATTER
from tracker.formats.prose.outline import Headings, Outline
from tracker.formats.prose.predictions import MAX_HEADING_TAG_LENGTH, PredictionFinder
from tracker.formats.reading import LeftOutLine
from tracker.formats.source import SourceFile, limit_error
from tracker.formats.spreadsheet import Sheet
from tracker.formats.tables.headers import NAMES
from tracker.formats.tables.outcomes import is_outcome
from tracker.formats.tables.table import ListLine, Table, as_cells
from tracker.parsing.numbers import parse_probability
from tracker.parsing.titles import BULLET, without_markup
from tracker.shell import format_option

MAX_CHARACTERS = 20_000_000
_MAX_LISTED_LINES = 10
# These end a line and mean nothing: one space after text, or any after a front-matter fence or on an empty line.
_STRAY_SPACES = r"(?m) (?:(?<=\S )|(?:(?<=^--- )|(?<=^\+\+\+ )|(?<=^ )) *)$"
_NO_TOPIC = ("predictions", "untagged")


class ProseDocument:
    """A Markdown, HTML or text file, read into `table`. That is None if the file holds no prediction."""

    def __init__(self, source: SourceFile, needs: str | None, defaults: Defaults) -> None:
        if len(source.text) > MAX_CHARACTERS:
            raise limit_error("characters in a list", MAX_CHARACTERS)
        self._reading, self._needs, self._defaults = source.reading, needs, defaults
        self._text = re.sub(_STRAY_SPACES, "", re.sub(r"\r\n?", "\n", source.text))
        is_html = source.suffix in (".html", ".htm") and not re.match(FRONT_MATTER + r"[^<]*\Z", self._text)
        self._outline = outline = Outline(self._text, is_html)
        # A heading that stands alone at the top level is the document's title.
        self._title_level = (
            outline.levels[0] if outline.levels and outline.levels[0] < min(outline.levels[1:], default=7) else 0
        )
        self._tags = cache(self._tags_from_headings)

        tables = embedded_tables.prediction_grids(outline.grids, self._reading, has_a_list=True)
        finder = PredictionFinder(outline.blocks, only_listed=bool(tables))
        if not tables and not any(each.title for each in finder.predictions):
            tables = embedded_tables.prediction_grids(outline.grids, self._reading, has_a_list=False)
        if finder.predictions and not tables:
            self._reading.refuse_map("a list")
        self._used_lines: set[int] = set()  # The numbers of the lines that are taken, or shown as bad.
        self._open_with_remarks = 0
        self.columns: dict[str, str] = {}
        self.bad_marks: list[ListMark] = []
        rows = [
            PredictionRow({"title": "", "probability": _as_percent_cell(each.chance)}, each)
            for each in finder.predictions
        ]
        for grid in tables:
            grid_rows, columns = embedded_tables.read_grid(grid, self._reading, needs if needs == "title" else None)
            rows, self.columns = rows + grid_rows, columns | self.columns
            self._used_lines.update(cell.number for row in grid.rows for cell in row)
        is_undated = needs == "title" and "created" not in self.columns and not defaults.at
        written = find_written_date(self._text, source.name)
        self.file_date = written[0] if written else None
        self.age = detect_old_list(self._text, source.name, defaults.by) if is_undated else None
        self.table = self._build_table(sorted(rows, key=lambda row: row.found.number)) if rows else None

    @property
    def is_graded(self) -> bool:
        """Whether any line has an outcome, or a mark that may stand for one."""
        return self.table is not None and any(line.marks for line in self.table.list_lines or ())

    def as_sheet(self) -> Sheet:
        assert self.table is not None
        unused = {field: "" for field in NAMES if field not in self.table.header}  # Its columns are named by field.
        return Sheet(self.table, replace(self._reading, map=unused), self._needs, self._defaults)

    def _build_table(self, listed: list[PredictionRow]) -> Table:
        marks, rows, lines = MarkInterpreter([row.found for row in listed], self._reading.marks), [], []
        for row in listed:
            cells, prediction = row
            cells["outcome"], note = marks.settle(prediction)
            if cells["outcome"] == SKIP:
                self._used_lines.discard(prediction.number)
                continue
            cells["tags"] = ",".join([cells.get("tags", ""), *self._tags(prediction.headings), *prediction.tags])
            if "title" in cells:
                cells["title"] = prediction.title
            self._used_lines.update([prediction.number] if prediction.problem else prediction.numbers)
            rows.append(row)
            lines.append(
                ListLine(note, prediction.as_written, prediction.text, marks.marks_on(prediction), prediction.beneath)
            )
            if prediction.criteria:
                cells["criteria"] = prediction.criteria
            if prediction.bound and prediction.problem:
                cells["probability"] = ""
            self._open_with_remarks += bool(not cells["outcome"] and not prediction.problem and prediction.beneath)
        if not rows:
            raise InputError("--marks skips every line, so there is nothing to take.")
        header = list(dict.fromkeys(name for row in rows for name in row.cells))
        columns = [as_cells(row.cells.get(name, "") for row in rows) for name in header]
        table = Table(header, [*columns], lambda index: rows[index].found.number, list_lines=lines)
        for index, (_, prediction) in enumerate(rows):
            if prediction.problem:
                table.problems[index] = f", {quoted(prediction.text, 100)}: {prediction.problem}"
        self.bad_marks = list(marks.bad.values())
        if unknown := marks.unexplained():
            blanks = ",".join(f"{mark.name}=MEANING" for mark in unknown)
            table.unsettled = {format_option("--marks", blanks): _describe_unknown_marks(unknown)}
        table.unknown_marks, table.aside = unknown, self._describe_other_problems(table)
        return table

    def _describe_other_problems(self, table: Table) -> str:
        sentences = []
        if table.problems and not self._reading.skip_bad:
            problems = [table.location(row).title() + problem for row, problem in table.problems.items()]
            sentences += ["There are bad rows too, to fix or to pass with --skip-bad.", summarize_problems(problems)]
        if self.age:
            sentences.append(self.age.warning)
        return "\n".join(sentences)

    def _tags_from_headings(self, headings: Headings) -> list[str]:
        names = (without_markup(words).strip(":. ") for level, words in headings if level > self._title_level)
        return [name for name in names if len(name) <= MAX_HEADING_TAG_LENGTH and _is_a_topic(name)]

    def left_out(self, *, with_percent: bool = False) -> list[LeftOutLine]:
        """Return the lines of text, and any others with a percent, that are part of no row."""
        prose = {line.number for block in self._outline.blocks if not block.is_heading for line in block.lines}
        return [
            LeftOutLine(number, text.strip())
            for number, text in enumerate(self._text.split("\n"), 1)
            if number not in self._used_lines and (_has_a_percent(text) or (number in prose and not with_percent))
        ]

    def remarks(self) -> Iterator[str]:
        """Yield messages for the user about skipped lines and possibly missed outcomes."""
        if left_out := self.left_out():
            yield f"Lines passed over, as no prediction was found in them: {len(left_out):,}."
        if percent_lines := [line.number for line in left_out if _has_a_percent(line.text)]:
            numbers = ", ".join(map(str, percent_lines[:_MAX_LISTED_LINES])) + (
                "…" if len(percent_lines) > _MAX_LISTED_LINES else ""
            )
            yield f"Of those, {len(percent_lines):,} with a percent: line {numbers}."
        if bare := [line.number for line in left_out if re.match(rf"{BULLET}.*[:–—-] \d\d?$", line.text)]:
            yield f"Of those, {len(bare):,} with a number that needs a % to be a probability: see line {bare[0]}."
        if self._open_with_remarks:
            yield (
                f"Open questions with remarks under them, which may be grades: {self._open_with_remarks:,}. "
                "To read them and fill in outcomes in a spreadsheet, add --to-sheet OUT.csv."
            )


def _has_a_percent(line: str) -> bool:
    return bool(re.search(r"\d ?(?:%(?![0-9A-F]{2})|per ?cent)", line))  # An escape in a link's address is no percent.


def _is_a_topic(name: str) -> bool:
    return name.lower() not in _NO_TOPIC and "%" not in name and not (is_outcome(name) or may_grade_its_section(name))


def _describe_unknown_marks(unknown: list[ListMark]) -> str:
    shown = "".join(f"  {mark.name} ({mark.example})\n" for mark in unknown)
    return (
        f"The lines are marked in ways that authors mean differently:\n{shown}Say of each: yes, no, ambiguous, open, "
        f"right or wrong; {PLAIN}, if it means nothing; or {SKIP}. A line's number serves as a mark too."
    )


@cache
def _as_percent_cell(chance: str) -> str:
    """Convert a probability to a percent cell, as each line of a list has its own scale."""
    try:
        return f"{Decimal(repr(parse_probability(chance))) * 100:f}%"
    except InputError:
        return chance if chance != "1" else "1 (1% or 100%?)"
