"""Reads CSV and other delimited text into a `Table`, detecting the separator and the header row."""

import csv
import io
import re
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tracker.errors import InputError
from tracker.formats.source import MAX_CELL_LENGTH, MAX_CELLS, SourceFile, limit_error
from tracker.formats.tables.grid import find_header, table_below_header
from tracker.formats.tables.headers import HEADER_WITHIN, count_field_names, names_a_probability
from tracker.formats.tables.table import Cells, Table, as_cells

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = [",", ";", "\t", "|"]
_SAMPLE_ROWS = 200


class DelimitedText:
    def __init__(self, source: SourceFile) -> None:
        self._reading, self._separator = source.reading, _detect_separator(source)
        self._data = source.text.encode(errors="replace").replace(b"\r\n", b"\n").replace(b"\r", b"\n")

    def read(self, *, parse_numbers: bool) -> Table:
        """Return the table. With `parse_numbers`, pandas parses columns of decimals, which is several times faster."""
        try:
            start, header = find_header(self._rows(), self._reading)
            too_long = self._rows_longer_than(len(header))
        except csv.Error as error:
            if "field limit" in str(error):
                raise limit_error(f"characters in a cell (line {self._first_lines[-1]})", MAX_CELL_LENGTH) from None
            raise InputError(
                f"Line {self._first_lines[-1]}: a quotation mark is out of place. "
                'Put the whole cell in quotes, and "" for one inside.'
            ) from None
        if self._data.count(b"\n") * len(header) > MAX_CELLS:
            raise limit_error("cells", MAX_CELLS)
        if parse_numbers and not too_long and (numeric := self._columns_of_decimals(start, len(header))):
            with suppress(ValueError):  # A cell that is no number needs the text, to say what is wrong.
                return self._read_with_numbers(start, header, numeric)
        grid = self._read_csv(self._data, len(header), dtype=object)
        return table_below_header(start, grid, lambda index: self._first_lines[index], "line", too_long)

    def _rows(self) -> Reader:
        text = io.TextIOWrapper(io.BytesIO(self._data), "utf-8", newline="")
        return csv.reader(text, delimiter=self._separator, skipinitialspace=True, strict=True)

    @cached_property
    def _first_lines(self) -> list[int]:
        """The line number on which each row starts, as a quoted cell can span lines."""
        reader, line_numbers = self._rows(), [1]
        with suppress(csv.Error):
            line_numbers.extend(reader.line_num + 1 for _ in reader)
        return line_numbers

    def _rows_longer_than(self, width: int) -> dict[int, list[str]]:
        """Return the rows that have more than `width` cells, by index.

        pandas would ignore an extra cell or a stray quotation mark, so the csv module checks any file that may have
        one.
        """
        separator = self._separator.encode()
        layout = self._data.translate(None, bytes(set(range(256)).difference(separator + b'"\n')))
        line_ends = np.flatnonzero(np.frombuffer(self._data, np.uint8) == ord("\n"))
        has_short_lines = np.diff(line_ends, prepend=0, append=len(self._data)).max() < MAX_CELL_LENGTH
        if has_short_lines and b'"' not in layout and separator * width not in layout:
            return {}
        is_ragged = max(map(len, self._rows())) > width
        return {index: row for index, row in enumerate(self._rows()) if len(row) > width} if is_ragged else {}

    def _columns_of_decimals(self, start: int, width: int) -> list[int]:
        sample = list(islice(self._rows(), start + 1, start + 1 + _SAMPLE_ROWS))
        if len(sample) < _SAMPLE_ROWS or any(len(row) != width for row in sample):
            return []
        return [at for at, cells in enumerate(zip(*sample, strict=True)) if _are_varied_decimals(cells)]

    def _read_with_numbers(self, start: int, header: list[str], numeric: list[int]) -> Table:
        read = partial(self._read_csv, self._data.rstrip(b"\n"), len(header), skiprows=start + 1)
        types = {at: float if at in numeric else object for at in range(len(header))}
        grid = read(dtype=types)

        def as_text(frame: pd.DataFrame, at: int) -> Cells:
            return as_cells(map(str.strip, frame[at].to_numpy()))

        @cache
        def read_as_text(at: int) -> Cells:
            return as_text(read(dtype=object), at)

        return Table(
            [name.strip() for name in header],
            [partial(read_as_text, at) if at in numeric else as_text(grid, at) for at in types],
            lambda row: self._first_lines[start + 1 + row],
            numbers={at: grid[at].to_numpy() for at in numeric},
        )

    def _read_csv(self, data: bytes, width: int, **options: Any) -> pd.DataFrame:
        indexes = list(range(width))
        options |= {"na_filter": False, "skip_blank_lines": False, "low_memory": False, "skipinitialspace": True}
        grid: pd.DataFrame = pd.read_csv(
            io.BytesIO(data), sep=self._separator, names=indexes, usecols=indexes, **options
        )
        return grid


def _are_varied_decimals(cells: tuple[str, ...]) -> bool:
    """Return whether the cells are numbers with enough distinct values to be worth parsing with pandas."""
    is_numeric = all(re.fullmatch(r"\d*\.?\d+(?:e-\d+)?", cell) for cell in cells)
    return is_numeric and len({cell for cell in cells if "." in cell}) > 3


def has_header(source: SourceFile) -> bool:
    """Return whether text has a line of separated names, one of them the probability's."""
    cells = _split_on_any_separator(_likeliest_header(source))
    is_markdown = re.search(r"(?m)^\|? ?:?-+:? ?\| ?:?-", source.text[:200_000])
    return len(cells) > 1 and names_a_probability(cells, source.reading) and not is_markdown


def is_delimited(source: SourceFile) -> bool:
    return len(_split_on_any_separator(_likeliest_header(source))) > 1


def _detect_separator(source: SourceFile) -> str:
    """Detect the separator from the likeliest header line, where no title or decimal comma can mislead."""
    line = _likeliest_header(source)
    present = [each for each in SEPARATORS if each in line]
    if len(present) < 2:  # The library takes a while to load.
        return "".join(present) or ","
    from clevercsv import Detector

    dialect = Detector().detect(line, delimiters=present)
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _likeliest_header(source: SourceFile) -> str:
    lines = (line[:5_000] for line in source.text[:200_000].splitlines() if line.strip(" ,;\t|"))

    def rank(line: str) -> tuple[bool, int]:
        cells = _split_on_any_separator(line)
        return len(cells) > 1, count_field_names(cells, source.reading)

    return max(islice(lines, HEADER_WITHIN), key=rank, default="")


def _split_on_any_separator(line: str) -> list[str]:
    return line.translate(str.maketrans(dict.fromkeys(SEPARATORS, ","))).strip(",").split(",")
