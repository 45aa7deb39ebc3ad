"""A document's predictions as a table."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import takewhile

from tracker.errors import InputError, one_of
from tracker.formats.prose.lines import Prediction, read_line, without_bullet
from tracker.formats.prose.outline import Grid, Outline, Text
from tracker.formats.reading import Reading
from tracker.formats.source import Source, past_limit
from tracker.formats.tables import headers
from tracker.formats.tables.grids import from_lines
from tracker.formats.tables.outcomes import parse_outcome
from tracker.formats.tables.table import Line, Table
from tracker.parsing.numbers import parse_probability

MAX_CHARACTERS = 20_000_000
MARKS = ("struck", "italic", "plain")
_HEADER = ["title", "probability", "outcome", "tags"]
_DOTS = r"^(?:\.\.\.+|…) ?| ?(?:\.\.\.+|…|:)$"
_LONGEST_TAG, _MOST_NAMED, _MOST_WRAPPED = 60, 10, 12


class Document:
    """`table` is None if it holds no prediction."""

    def __init__(self, source: Source) -> None:
        if len(source.text) > MAX_CHARACTERS:
            raise past_limit("characters in a list", MAX_CHARACTERS)
        self._outline, self._reading = Outline(source.text), source.reading
        levels = self._outline.levels
        # A heading that stands alone at the top level is the document's title.
        self._top = levels[0] if levels and levels[0] < min(levels[1:], default=7) else 0
        self._titles: dict[int, str] = {}  # Of the lines that are read, by their identity.
        self._used: set[int] = set()
        found = list(self._predictions())
        grids = [each for each in self._outline.grids if each.rows and _is_of_forecasts(each, source.reading)]
        if grids and any(text.item for text, _ in found):
            raise InputError("The file has both a list and a table of predictions. Put each in a file of its own.")
        for text, _ in found if not grids else ():
            if (name := text.words.partition(":")[0]).strip() and headers.is_usual("probability", name):
                raise InputError(
                    f"Line {text.number} has a probability on its own, as in YAML, which tracker cannot read.\n"
                    'Save the file as CSV or JSON, or write each prediction like "It rains tomorrow: 70%".'
                )
        self.is_a_list = not grids
        self.table = self._from_grids(grids) if grids else self._from_list(found) if found else None

    def remarks(self) -> Iterator[str]:
        if passed := [each for each in self._outline.texts if not self.is_a_list or id(each) not in self._used]:
            yield f"Lines passed over, as they are no prediction: {len(passed):,}."
        if near := [str(each.number) for each in passed if re.search(r"\d ?%", each.words)]:
            numbers = ", ".join(near[:_MOST_NAMED]) + "…" * (len(near) > _MOST_NAMED)
            yield f'Of those, a percent stands on line {numbers}. If it is a probability, set it off: "…: 70%".'

    def _predictions(self) -> Iterator[tuple[Text, Prediction]]:
        stem = None  # The last line that stands on its own.
        for text in self._outline.texts:
            words, wrapped = without_bullet(text.words), _wrapped_onto(text, self._used)
            prediction = read_line(" ".join([*(without_bullet(each.words) for each in wrapped), words]))
            title = prediction.title if prediction else words
            has_dots = title.startswith(("...", "…"))
            if parent := text.parent or (stem if has_dots else None):
                lead = self._titles[id(parent)]
                if has_dots or not title[:1].isupper() or re.search(_DOTS, lead):
                    title = f"{re.sub(_DOTS, '', lead)} … {re.sub(_DOTS, '', title)}"
                    self._used.update([id(parent)] if prediction else ())
            self._titles[id(text)], stem = title, stem if has_dots else text
            if prediction:
                self._used.update(map(id, [*wrapped, text]))
                yield text, prediction._replace(title=title)

    def _from_list(self, found: list[tuple[Text, Prediction]]) -> Table:
        self._reading.refuse_map("a list")
        marks = {one_of(mark, MARKS, "A mark in --marks"): word for mark, word in self._reading.marks.items()}
        for word in marks.values():
            parse_outcome(word.strip())
        lines: list[Line] = [(0, _HEADER)]
        for text, each in found:
            tags = ",".join([*self._tags(text.headings), *each.tags])
            lines.append(
                (text.number, [each.title, _as_cell(each.chance), each.outcome or marks.get(text.mark, ""), tags])
            )
        table = from_lines(lines, self._reading)
        if unexplained := sorted({text.mark for text, each in found if not each.outcome} - {*marks, "plain"}):
            table.unsettled["--marks MARKS"] = (
                f"Some lines are {' or '.join(unexplained)}, which authors mean in different ways. Say how, as in "
                "--marks struck=no,italic=ambiguous,plain=yes (or =open)."
            )
        return table

    def _from_grids(self, grids: list[Grid]) -> Table:
        names = grids[0].rows[0][1]
        if any(grid.rows[0][1] != names for grid in grids):
            raise InputError("The file's tables have different headers. Make them the same, or split the file.")
        add_tags = not any(headers.is_usual("tags", name) for name in names) and any(
            self._tags(g.headings) for g in grids
        )
        lines: list[Line] = [(0, [*names, *["tags"] * add_tags])]
        for grid in grids:
            tags = [",".join(self._tags(grid.headings))] * add_tags
            lines += [
                (number, (row + [""] * len(names))[: len(names)] + tags) for number, row in grid.rows[1:] if any(row)
            ]
        return from_lines(lines, self._reading)

    def _tags(self, headings: tuple[tuple[int, str], ...]) -> list[str]:
        return [words.strip(":. ") for level, words in headings if level > self._top and len(words) <= _LONGEST_TAG]


def _is_of_forecasts(grid: Grid, reading: Reading) -> bool:
    """Rather than, say, a table of calibration."""
    names = grid.rows[0][1]
    has_title = any(headers.is_usual("title", name) for name in names)
    return headers.names_a_probability(names, reading) and (has_title or headers.likeness(names, reading) > 1)


def _wrapped_onto(text: Text, used: set[int]) -> list[Text]:
    """The start of a list item that runs on to this line."""
    if not text.item or not re.match(r"[a-z]|[(\[]?\d+ ?%[)\]]?$", text.words.strip()):
        return []
    earlier = takewhile(lambda each: each is not text, text.item[:_MOST_WRAPPED])
    return [each for each in earlier if id(each) not in used]


def _as_cell(chance: str) -> str:
    """Each line has its own scale, as in `add`."""
    try:
        return f"{Decimal(repr(parse_probability(chance))) * 100:f}%"
    except InputError:
        return chance if chance != "1" else "1 (1% or 100%?)"
