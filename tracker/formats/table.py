"""Rows of text under a header, and the problems found in them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from tracker.errors import InputError, quoted
from tracker.formats.reading import BadRow

T = TypeVar("T")


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]  # Each at least as long as the header.
    lines: list[int]
    line_word: str = "line"
    problems: dict[int, str] = field(default_factory=dict)

    def cells(self, column: int | None) -> list[str]:
        return [""] * len(self.rows) if column is None else [row[column].strip() for row in self.rows]

    def read(self, column: int | None, parse: Callable[[str], T], cells: list[str] | None = None) -> list[T | None]:
        """Parse a column, each distinct text once. A cell that is refused gives None and marks its row bad."""
        cells = self.cells(column) if cells is None else cells
        values: dict[str, T] = {}
        refusals: dict[str, str] = {}
        for text in set(cells):
            try:
                values[text] = parse(text)
            except InputError as error:
                refusals[text] = str(error)
        for row, text in enumerate(cells if refusals else ()):
            if text in refusals:
                self.reject(row, refusals[text], column)
        return list(map(values.get, cells))

    def reject(self, row: int, problem: str, column: int | None = None) -> None:
        where = "" if column is None else f", column {quoted(self.header[column])}"
        self.problems.setdefault(row, f"{self.line_word.title()} {self.lines[row]}{where}: {problem}")

    def bad_rows(self) -> list[BadRow]:
        return [BadRow(self.lines[row], problem) for row, problem in sorted(self.problems.items())]

    def cite(self, column: int, text: str) -> str:
        """Where a value first stands in a column, for a message."""
        return f"{quoted(text)} ({self.line_word} {self.lines[self.cells(column).index(text)]})"
