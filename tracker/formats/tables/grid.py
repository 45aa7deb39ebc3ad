"""Builds a `Table` from raw rows of cells, by finding the header row and dropping empty rows and those above it."""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np
import pandas as pd

from tracker.errors import InputError, quoted
from tracker.formats.reading import Reading
from tracker.formats.source import MAX_CELLS, MAX_COLUMNS, limit_error
from tracker.formats.tables.headers import HEADER_WITHIN, count_field_names
from tracker.formats.tables.table import NumberedCells, Table, as_cells


def table_from_rows(lines: Iterable[NumberedCells], reading: Reading, line_word: str = "line") -> Table:
    numbers, rows = [], []
    for number, row in lines:
        if any(row):
            numbers.append(number)
            rows.append(row)
            if len(rows) * len(row) > MAX_CELLS:
                raise limit_error("cells", MAX_CELLS)
    start, names = find_header(rows, reading)
    return table_below_header(
        start, pd.DataFrame(rows, dtype=object).fillna("").iloc[:, : len(names)], numbers.__getitem__, line_word, {}
    )


def find_header(rows: Iterable[list[str]], reading: Reading) -> NumberedCells:
    """Return the index and cells of the header: the row near the top with the most known field names."""
    top = list(islice(((index, row) for index, row in enumerate(rows) if "".join(row).strip()), HEADER_WITHIN))
    if not top:
        raise InputError("The file is empty. It needs a header row, and a row for each forecast.")
    if max(len(row) for _, row in top) > MAX_COLUMNS:
        raise limit_error("columns", MAX_COLUMNS)
    return max(top, key=lambda line: (sum(map(bool, line[1])) > 1, count_field_names(line[1], reading)))


def table_below_header(
    start: int, grid: pd.DataFrame, line_of: Callable[[int], int], line_word: str, too_long: dict[int, list[str]]
) -> Table:
    """Return a table of the rows below the header at `start`, without empty rows or repeats of the header.

    `too_long` holds the rows with more cells than the header, which are rejected if the extra cells have text.
    """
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
