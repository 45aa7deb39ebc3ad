"""Rows of text under a header, and the problems found in them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tracker.errors import InputError, quoted
from tracker.formats.reading import BadRow
from tracker.formats.source import MAX_CELL_LENGTH, MAX_NESTING, past_limit

T = TypeVar("T")
Line = tuple[int, list[str]]  # Its number in the file, and its cells.
WORKBOOK_ROW = "row"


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


def cell_text(value: Any, depth: int = 3) -> str:
    """A workbook's cell or a JSON value, as it would be typed. A record's values lie three levels deep."""
    if isinstance(value, str):
        text = value
    elif isinstance(value, list | dict):
        if depth > MAX_NESTING:
            raise past_limit("levels of nesting", MAX_NESTING)
        parts = [cell_text(each, depth + 1) for each in (value.values() if isinstance(value, dict) else value)]
        text = json.dumps(value) if isinstance(value, dict) else "; ".join(parts)
    elif isinstance(value, float):
        text = repr(value).removesuffix(".0")
    else:  # A workbook's error cell has its text in `value`.
        text = "" if value is None else str(getattr(value, "value", value))
    if len(text) > MAX_CELL_LENGTH:
        raise past_limit("characters in a cell", MAX_CELL_LENGTH)
    return text
