"""Defines `Table`, the columns of text that every tabular file is loaded into, along with the errors found in them."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from tracker.errors import AmbiguousFileError, InputError, ListMark, UnknownMarksError, quoted
from tracker.formats.reading import BadRow
from tracker.formats.source import MAX_CELL_LENGTH, MAX_NESTING, limit_error
from tracker.scoring.columns import Bools, Floats, Ints

type Cells = NDArray[np.object_]
type NumberedCells = tuple[int, list[str]]  # Its number in the file, and its cells.
WORKBOOK_ROW = "row"


@dataclass(frozen=True)
class Factorized[T]:
    """A column as its distinct values, and which of them each row holds."""

    codes: Ints
    values: list[T]

    def array(self, convert: Callable[[T], object], dtype: DTypeLike) -> NDArray[Any]:
        """Convert each distinct value, and return one result a row. It is read-only, so a constant takes no memory."""
        values = np.fromiter(map(convert, self.values), dtype, len(self.values))
        return np.broadcast_to(values if len(values) == 1 else values[self.codes], len(self.codes))

    def __getitem__(self, row: int) -> T:
        return self.values[self.codes.item(row)]

    def tolist(self) -> list[T]:
        return list(map(self.values.__getitem__, self.codes.tolist()))


def factorize(cells: Cells) -> Factorized[str]:
    codes, distinct = pd.factorize(cells)
    return Factorized(codes, distinct.tolist())


def as_cells(texts: Iterable[str]) -> Cells:
    return np.fromiter(texts, object)


class ListLine(NamedTuple):
    """The line of a text, Markdown or HTML list that a row was read from."""

    note: str
    former_title: str  # The title as release 0.2.0 parsed it, to match rows that it imported.
    text: str = ""
    marks: Sequence[str] = ()
    beneath: Sequence[str] = ()


@dataclass
class Table:
    """A header and columns of text cells.

    Parsers record invalid rows in `problems`, and ambiguities that the user must settle with an option in `unsettled`.
    `bad_rows` reports both. A "mark" is a style, symbol or word in a list that may show an outcome.
    """

    header: list[str]
    columns: list[Cells | Callable[[], Cells]]  # With no space around a cell. A function loads a column of `numbers`.
    line_of: Callable[[int], int]  # May be slow, as only a bad row needs it.
    line_word: str = "line"
    problems: dict[int, str] = field(default_factory=dict)
    unsettled: dict[str, str] = field(default_factory=dict)  # Each ambiguity, keyed by the option that settles it.
    numbers: dict[int, Floats] = field(default_factory=dict)  # The columns that pandas has parsed already.
    list_lines: list[ListLine] | None = None
    unknown_marks: list[ListMark] = field(default_factory=list)
    aside: str = ""  # Other problems to mention when the table is refused as ambiguous.

    def __len__(self) -> int:
        return len(self.numbers[0] if 0 in self.numbers else self.cells(0)) if self.columns else 0

    def cells(self, column: int | None) -> Cells:
        if column is None:
            return np.broadcast_to(as_cells([""]), len(self))
        cells = self.columns[column]
        return cells() if callable(cells) else cells

    def row_text(self, row: int) -> str:
        if self.list_lines:
            return self.list_lines[row].text
        return " | ".join(filter(None, (self.cells(column)[row] for column in range(len(self.columns)))))

    def distinct(self, column: int | None) -> Factorized[str]:
        return Factorized(np.broadcast_to(0, len(self)), [""]) if column is None else factorize(self.cells(column))

    def parse[T](
        self, column: int | None, parse: Callable[[str], T], texts: Factorized[str] | None = None
    ) -> Factorized[T | None]:
        """Parse a column, each distinct text once. A cell that is refused gives None and marks its row bad."""
        texts = texts or self.distinct(column)
        values: list[T | None] = []
        refusals: dict[int, str] = {}
        for text in texts.values:
            try:
                values.append(parse(text))
            except InputError as error:
                refusals[len(values)] = str(error)
                values.append(None)
        for row in np.flatnonzero(np.isin(texts.codes, list(refusals))).tolist() if refusals else ():
            self.reject(row, refusals[texts.codes[row]], column)
        return Factorized(texts.codes, values)

    def read[T](self, column: int | None, parse: Callable[[str], T]) -> list[T | None]:
        return self.parse(column, parse).tolist()

    def reject(self, row: int, problem: str, column: int | None = None) -> None:
        """Record a row as invalid. Only its first problem is kept."""
        where = "" if column is None else f", column {quoted(self.header[column])}"
        self.problems.setdefault(row, f"{where}: {problem}")

    def valid_rows(self) -> Bools:
        is_valid = np.ones(len(self), bool)
        is_valid[list(self.problems)] = False
        return is_valid

    def bad_rows(self) -> list[BadRow]:
        """Return the invalid rows, or refuse the table if it is still ambiguous. Every reader calls this last."""
        if self.unknown_marks:
            raise UnknownMarksError(self.unknown_marks, self.unsettled, self.aside)
        if self.unsettled:
            raise AmbiguousFileError(self.unsettled, self.aside)
        problems = sorted(self.problems.items())
        return [BadRow(self.line_of(row), self.location(row).title() + problem) for row, problem in problems]

    def where(self, keep: Bools) -> Table:
        """Return a table of only the rows that the mask keeps."""
        kept = np.flatnonzero(keep)
        indexes = {old: new for new, old in enumerate(kept.tolist())} if self.problems else {}
        return replace(
            self,
            columns=[self.cells(column)[kept] for column in range(len(self.columns))],
            numbers={},
            line_of=lambda row: self.line_of(int(kept[row])),
            problems={indexes[row]: problem for row, problem in self.problems.items() if row in indexes},
            list_lines=self.list_lines and list(compress(self.list_lines, keep)),
        )

    def location(self, row: int) -> str:
        return f"{self.line_word} {self.line_of(row)}"

    def cite(self, column: int, row: int) -> str:
        """Return a cell's quoted text and its location, for an error message."""
        return f"{quoted(self.cells(column)[row])} ({self.location(row)})"


def cell_text(value: Any, depth: int = 3) -> str:
    """Return a workbook cell or a JSON value as text. `depth` is its nesting level, which is 3 in a record."""
    if isinstance(value, str):
        text = value
    elif isinstance(value, list | dict):
        if depth > MAX_NESTING:
            raise limit_error("levels of nesting", MAX_NESTING)
        parts = [cell_text(each, depth + 1) for each in (value.values() if isinstance(value, dict) else value)]
        text = json.dumps(value) if isinstance(value, dict) else "; ".join(parts)
    elif isinstance(value, float):
        text = repr(value).removesuffix(".0")
    else:  # A workbook's error cell has its text in `value`.
        text = "" if value is None else str(getattr(value, "value", value))
    if len(text) > MAX_CELL_LENGTH:
        raise limit_error("characters in a cell", MAX_CELL_LENGTH)
    return text
