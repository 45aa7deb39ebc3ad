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
_COUNTING = {"count", "n", "total", "wrong", "incorrect", "accuracy"}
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
        found = self._predictions()
        grids = _of_forecasts(self._outline.grids, source.reading)
        if grids and any(text.item for text, _ in found):
            raise InputError("The file has both a list and a table of predictions. Put each in a file of its own.")
        self._marks = {one_of(mark, MARKS, "A mark in --marks"): word for mark, word in source.reading.marks.items()}
        for word in self._marks.values():
            parse_outcome(word.strip())
        self.is_a_list = not grids
        self.table = self._from_grids(grids) if grids else self._from_list(found) if found else None

    def remarks(self) -> Iterator[str]:
        if passed := [each for each in self._outline.texts if not self.is_a_list or id(each) not in self._used]:
            yield f"Lines passed over, as they are no prediction: {len(passed):,}."
        if near := [str(each.number) for each in passed if re.search(r"\d ?%", each.words)]:
            numbers = ", ".join(near[:_MOST_NAMED]) + "…" * (len(near) > _MOST_NAMED)
            yield f'Of those, a percent stands on line {numbers}. If it is a probability, set it off: "…: 70%".'

    def _predictions(self) -> list[tuple[Text, Prediction]]:
        found: dict[int, tuple[Text, Prediction]] = {}
        stem = None  # The last line that stands on its own.
        for text in self._outline.texts:
            words, wrapped = without_bullet(text.words), _wrapped_onto(text, self._used)
            self._titles[id(text)] = words
            if self._is_a_field(text, found):
                continue
            prediction = read_line(" ".join([*(without_bullet(each.words) for each in wrapped), words]))
            title, tags = prediction.title if prediction else words, prediction.tags if prediction else ()
            has_dots = title.startswith(("...", "…"))
            if parent := text.parent or (stem if has_dots else None):
                lead = self._titles[id(parent)]
                if has_dots or re.search(_DOTS, lead) or not any(map(str.isupper, title.partition(" ")[0])):
                    title = f"{re.sub(_DOTS, '', lead)} … {re.sub(_DOTS, '', title)}"
                elif id(parent) not in found and len(lead) <= _LONGEST_TAG:
                    tags += (lead,)  # It serves as a heading.
                self._used.update([id(parent)] if prediction and len(lead) <= _LONGEST_TAG else ())
            self._titles[id(text)], stem = title, stem if has_dots else text
            if prediction:
                self._used.update(map(id, [*wrapped, text]))
                found[id(text)] = text, prediction._replace(title=title, tags=tags)
        return list(found.values())

    def _is_a_field(self, text: Text, found: dict[int, tuple[Text, Prediction]]) -> bool:
        """Take "Probability: 30%" or "Outcome: no", nested under a question, as that question's."""
        name, _, value = (part.strip() for part in text.words.partition(":"))
        parent = text.parent
        if name and re.match(r"\.?\d", value) and headers.is_usual("probability", name) and not self._outline.grids:
            if not parent or id(parent) in found or not (read := read_line(f"{self._titles[id(parent)]}: {value}")):
                raise InputError(
                    f"Line {text.number} has a probability with no question, as in YAML, which tracker cannot read.\n"
                    'Write each prediction like "It rains tomorrow: 70%", or save the file as CSV or JSON.'
                )
            found[id(parent)] = parent, read
        elif parent and id(parent) in found and headers.is_usual("outcome", name):
            found[id(parent)] = parent, found[id(parent)][1]._replace(outcome=value.rstrip("."))
        else:
            return False
        self._used.update((id(text), id(parent)))
        return True

    def _from_list(self, found: list[tuple[Text, Prediction]]) -> Table:
        self._reading.refuse_map("a list")
        lines: list[Line] = [(0, _HEADER)]
        for text, each in found:
            tags, outcome = (
                ",".join([*self._tags(text.headings), *each.tags]),
                each.outcome or self._marks.get(text.mark, ""),
            )
            lines.append((text.number, [each.title, _as_cell(each.chance), outcome, tags]))
        return self._table(lines, {text.mark for text, each in found if not each.outcome})

    def _from_grids(self, grids: list[Grid]) -> Table:
        names = grids[0].rows[0][1]
        if any(grid.rows[0][1] != names for grid in grids):
            raise InputError("The file's tables have different headers. Make them the same, or split the file.")
        wanted = {"tags": any(self._tags(each.headings) for each in grids), "outcome": bool(self._marks)}
        header = names + [
            name for name in wanted if wanted[name] and not any(headers.is_usual(name, each) for each in names)
        ]
        outcome_at = next((at for at, name in enumerate(header) if headers.is_usual("outcome", name)), None)
        lines: list[Line] = [(0, header)]
        marks = set()
        for grid in grids:
            added = [",".join(self._tags(grid.headings)) if name == "tags" else "" for name in header[len(names) :]]
            for place, (number, row) in enumerate(grid.rows[1:], 1):
                cells, mark = (
                    (row + [""] * len(names))[: len(names)] + added,
                    "struck" if place in grid.struck else "plain",
                )
                if outcome_at is None or not cells[outcome_at]:
                    marks.add(mark)
                    cells = [self._marks.get(mark, "") if at == outcome_at else cell for at, cell in enumerate(cells)]
                lines += [(number, cells)] * any(row)
        return self._table(lines, marks)

    def _table(self, lines: list[Line], marks: set[str]) -> Table:
        """`marks` are those of the lines that state no outcome."""
        table = from_lines(lines, self._reading)
        if unexplained := sorted(marks - {*self._marks, "plain"}):
            table.unsettled["--marks MARKS"] = (
                f"Some lines are {' or '.join(unexplained)}, which authors mean in different ways. Say how, as in "
                "--marks struck=no,italic=ambiguous,plain=yes (or =open)."
            )
        return table

    def _tags(self, headings: tuple[tuple[int, str], ...]) -> list[str]:
        return [words.strip(":. ") for level, words in headings if level > self._top and len(words) <= _LONGEST_TAG]


def _of_forecasts(grids: list[Grid], reading: Reading) -> list[Grid]:
    """A table of calibration has probabilities too, but no titles."""
    likely = [each for each in grids if each.rows and headers.names_a_probability(each.rows[0][1], reading)]
    titled = [each for each in likely if any(headers.is_usual("title", name) for name in each.rows[0][1])]
    return titled or [
        each for each in likely if reading.map or not _COUNTING & set(map(headers.plain, each.rows[0][1]))
    ]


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
