"""Delimited text, workbooks and JSON records, each as the same kind of table."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from tracker.errors import InputError, quoted
from tracker.formats.reading import Reading
from tracker.formats.source import (
    MAX_CELL_LENGTH,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    Source,
    past_limit,
)
from tracker.formats.tables.headers import HEADER_WITHIN, likeness
from tracker.formats.tables.table import WORKBOOK_ROW, Line, Table, cell_text
from tracker.formats.tables.workbooks import sheet_lines

SEPARATORS = [",", ";", "\t", "|"]


def read_table(source: Source) -> Table:
    if source.is_workbook:
        return _under_header(sheet_lines(source), source.reading, WORKBOOK_ROW)
    if source.documents:
        return _from_records(source.documents)
    return _under_header(_delimited(source), source.reading, "line")


def _under_header(lines: Iterable[Line], reading: Reading, line_word: str) -> Table:
    """The header is the row near the top that names the most fields; what stands above it is a title."""
    filled = ((number, row) for number, row in lines if "".join(row).strip())
    top = list(islice(filled, HEADER_WITHIN))
    if not top:
        raise InputError("The file is empty. It needs a header row, and a row for each forecast.")
    ranks = [(sum(map(bool, row)) > 1, likeness(row, reading)) for _, row in top]
    start = ranks.index(max(ranks))
    names = top[start][1]
    table = Table([name.strip() for name in names], [], [], line_word)
    if (width := len(names)) > MAX_COLUMNS:
        raise past_limit("columns", MAX_COLUMNS)
    # A trailing separator leaves a nameless column, which must not absorb a value that split in two.
    named = max(at for at, name in enumerate(table.header, 1) if name)
    for number, row in chain(top[start + 1 :], filled):
        if row == names:
            continue
        if len(table.rows) * width > MAX_CELLS:
            raise past_limit("cells", MAX_CELLS)
        table.rows.append(row if len(row) >= width else row + [""] * (width - len(row)))
        table.lines.append(number)
        if len(row) > width and (extra := "".join(row[named:]).strip()):
            problem = f"{quoted(extra)} has no header above it. Quote any cell that holds the separator."
            table.reject(len(table.rows) - 1, problem)
    return table


def _delimited(source: Source) -> Iterator[Line]:
    text = source.text
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=_separator(source), skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in rows:
            yield start, row
            start = rows.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise past_limit(f"characters in a cell (line {start})", MAX_CELL_LENGTH) from None
        raise InputError(
            f'Line {start}: a quotation mark is out of place. Put the whole cell in quotes, and "" for one inside.'
        ) from None


def _separator(source: Source) -> str:
    """Sniffed from the line that looks most like a header, where no title or decimal comma can mislead."""
    from clevercsv import Detector

    top = [line[:5_000] for line in source.text[:200_000].splitlines() if line.strip(" ,;\t|")][:HEADER_WITHIN]
    to_commas = str.maketrans(dict.fromkeys(SEPARATORS, ","))

    def rank(line: str) -> tuple[bool, int]:
        cells = line.translate(to_commas).strip(",").split(",")
        return len(cells) > 1, likeness(cells, source.reading)

    dialect = Detector().detect(max(top, key=rank), delimiters=SEPARATORS) if top else None
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _from_records(documents: list[Any]) -> Table:
    records = documents
    if len(documents) == 1 and isinstance(whole := documents[0], list):
        records = whole
    elif len(documents) == 1 and isinstance(whole, dict):  # An object that only wraps the array of records.
        arrays = [each for each in whole.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
        records = arrays[0] if len(arrays) == 1 else documents
    if len(records) > MAX_ROWS:
        raise past_limit("records", MAX_ROWS)
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            cell_text(record)  # Names the limit instead, if the cause is deep nesting.
            raise InputError(f'Record {number} is not an object like {{"title": "…", "probability": 0.7}}.')
    places: dict[str, int] = {}
    keys = {
        key: places.setdefault(key.strip().lower(), len(places))
        for key in dict.fromkeys(key for record in records for key in record)
    }
    if len(places) > MAX_COLUMNS or len(places) * len(records) > MAX_CELLS:
        raise past_limit("different keys", min(MAX_COLUMNS, MAX_CELLS // len(records)))
    table = Table(list(places), [[""] * len(places) for _ in records], list(range(1, len(records) + 1)), "record")
    for row, record in zip(table.rows, records, strict=True):
        for key, value in record.items():
            row[keys[key]] = cell_text(value)
    return table
