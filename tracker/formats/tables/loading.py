"""Delimited text, workbooks and JSON records, each as the same kind of table."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tracker.errors import InputError, quoted
from tracker.formats.reading import Reading
from tracker.formats.source import (
    MAX_CELL_LENGTH,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    SourceFile,
    limit_error,
)
from tracker.formats.tables.headers import HEADER_WITHIN, count_field_names, names_a_probability
from tracker.formats.tables.table import WORKBOOK_ROW, NumberedCells, Table, as_cells, cell_text
from tracker.formats.tables.workbooks import sheet_lines

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = [",", ";", "\t", "|"]


def read_table(source: SourceFile) -> Table:
    if source.is_workbook:
        return from_lines(sheet_lines(source), source.reading, WORKBOOK_ROW)
    if source.documents:
        return _from_records(source.documents)
    return _read_delimited(source)


def has_header(source: SourceFile) -> bool:
    """Return whether text has a line of separated names, one of them the probability's."""
    cells = _split_on_any_separator(_likeliest_header(source))
    is_markdown = re.search(r"(?m)^\|? ?:?-+:? ?\| ?:?-", source.text[:200_000])
    return len(cells) > 1 and names_a_probability(cells, source.reading) and not is_markdown


def is_delimited(source: SourceFile) -> bool:
    return len(_split_on_any_separator(_likeliest_header(source))) > 1


def from_lines(lines: Iterable[NumberedCells], reading: Reading, line_word: str = "line") -> Table:
    numbers, rows = [], []
    for number, row in lines:
        if any(row):
            numbers.append(number)
            rows.append(row)
            if len(rows) * len(row) > MAX_CELLS:
                raise limit_error("cells", MAX_CELLS)
    start, names = _find_header(rows, reading)
    return _table_below_header(
        start, pd.DataFrame(rows, dtype=object).fillna("").iloc[:, : len(names)], numbers.__getitem__, line_word, {}
    )


def _find_header(rows: Iterable[list[str]], reading: Reading) -> NumberedCells:
    """Return the row near the top that names the most fields, and its place. What stands above it is a title."""
    top = list(islice(((index, row) for index, row in enumerate(rows) if "".join(row).strip()), HEADER_WITHIN))
    if not top:
        raise InputError("The file is empty. It needs a header row, and a row for each forecast.")
    if max(len(row) for _, row in top) > MAX_COLUMNS:
        raise limit_error("columns", MAX_COLUMNS)
    return max(top, key=lambda line: (sum(map(bool, line[1])) > 1, count_field_names(line[1], reading)))


def _table_below_header(
    start: int, grid: pd.DataFrame, line_of: Callable[[int], int], line_word: str, too_long: dict[int, list[str]]
) -> Table:
    """Return the rows under the header, less empty ones and repeats of it. `too_long` has those that run past it."""
    columns = [as_cells(map(str.strip, grid[at].to_numpy()[start:])) for at in grid]
    header, keep = [cells[0] for cells in columns], np.ones(len(grid) - start, bool)
    for unwanted in (header, [""] * len(header)):
        rows = np.flatnonzero(columns[0] == unwanted[0])
        for cells, text in zip(columns, unwanted, strict=True):
            rows = rows[cells[rows] == text]
        keep[rows] = False
    # A trailing separator leaves a nameless column, which must not absorb a value that split in two.
    named = max(at for at, name in enumerate(header, 1) if name)
    extras = {
        at - start: extra for at, row in too_long.items() if at > start and (extra := "".join(row[named:]).strip())
    }
    keep[list(extras)] = True
    kept = np.flatnonzero(keep)
    table = Table(header, [cells[kept] for cells in columns], lambda row: line_of(start + int(kept[row])), line_word)
    for at, extra in extras.items():
        problem = f"{quoted(extra)} has no header above it. Quote any cell that holds the separator."
        table.reject(int(np.searchsorted(kept, at)), problem)
    return table


def _read_delimited(source: SourceFile) -> Table:
    """Read delimited text. pandas would ignore a stray quotation mark or an extra cell, so csv checks for those."""
    data, separator = (
        source.text.encode(errors="replace").replace(b"\r\n", b"\n").replace(b"\r", b"\n"),
        _detect_separator(source),
    )

    def rows() -> Reader:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
        return csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)

    @cache
    def first_lines() -> list[int]:
        reader, found = rows(), [1]
        with suppress(csv.Error):
            found.extend(reader.line_num + 1 for _ in reader)
        return found

    try:
        start, names = _find_header(rows(), source.reading)
        width = len(names)
        is_ragged = max(map(len, rows())) > width
        too_long = {index: row for index, row in enumerate(rows()) if len(row) > width} if is_ragged else {}
    except csv.Error as error:
        if "field limit" in str(error):
            raise limit_error(f"characters in a cell (line {first_lines()[-1]})", MAX_CELL_LENGTH) from None
        raise InputError(
            f"Line {first_lines()[-1]}: a quotation mark is out of place. "
            'Put the whole cell in quotes, and "" for one inside.'
        ) from None
    if data.count(b"\n") * width > MAX_CELLS:
        raise limit_error("cells", MAX_CELLS)
    as_text: dict[str, Any] = {"dtype": object, "na_filter": False, "skip_blank_lines": False, "low_memory": False}
    indexes = list(range(width))
    grid = pd.read_csv(
        io.BytesIO(data), sep=separator, names=indexes, usecols=indexes, skipinitialspace=True, **as_text
    )
    return _table_below_header(start, grid, lambda index: first_lines()[index], "line", too_long)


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


def _from_records(documents: list[Any]) -> Table:
    records = documents
    whole = documents[0] if len(documents) == 1 else None
    if isinstance(whole, list):
        records = whole
    elif isinstance(whole, dict):  # An object that only wraps the array of records.
        arrays = [each for each in whole.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
        records = arrays[0] if len(arrays) == 1 else documents
    if len(records) > MAX_ROWS:
        raise limit_error("records", MAX_ROWS)
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            cell_text(record)  # Names the limit instead, if the cause is deep nesting.
            raise InputError(f'Record {number} is not an object like {{"title": "…", "probability": 0.7}}.')
    indexes: dict[str, int] = {}
    keys = {
        key: indexes.setdefault(key.strip().lower(), len(indexes))
        for key in dict.fromkeys(key for record in records for key in record)
    }
    if len(indexes) > MAX_COLUMNS or len(indexes) * len(records) > MAX_CELLS:
        raise limit_error("different keys", min(MAX_COLUMNS, MAX_CELLS // len(records)))
    columns = [np.full(len(records), "", object) for _ in indexes]
    for row, record in enumerate(records):
        for key, value in record.items():
            columns[keys[key]][row] = cell_text(value).strip()
    spellings = {index: key.strip() for key, index in reversed(keys.items())}
    return Table([spellings[index] for index in indexes.values()], columns, lambda row: row + 1, "record")
