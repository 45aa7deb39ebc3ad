"""Loads delimited text, a workbook or JSON records into a `Table`."""

from typing import Any

import numpy as np

from tracker.errors import InputError
from tracker.formats.source import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, SourceFile, limit_error
from tracker.formats.tables.delimited import DelimitedText
from tracker.formats.tables.grid import table_from_rows
from tracker.formats.tables.headers import is_field_name, may_hold_creation_time
from tracker.formats.tables.table import WORKBOOK_ROW, Table, as_cells, cell_text
from tracker.formats.tables.workbooks import sheet_lines


def read_table(source: SourceFile, *, parse_numbers: bool = False) -> Table:
    if source.is_workbook:
        return table_from_rows(sheet_lines(source), source.reading, WORKBOOK_ROW)
    if source.documents:
        return _from_records(source.documents)
    return DelimitedText(source).read(parse_numbers=parse_numbers)


def _from_records(documents: list[Any]) -> Table:
    """Build a table from JSON objects, with a row for each object and a column for each key."""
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
    table = Table([spellings[index] for index in indexes.values()], [*columns], lambda row: row + 1, "record")
    if isinstance(whole, dict) and records is not documents and not any(map(may_hold_creation_time, table.header)):
        for name in filter(lambda name: is_field_name("created", name), whole):  # The wrapper dates its records.
            table.header.append(name)
            table.columns.append(as_cells([cell_text(whole[name]).strip()] * len(records)))
    return table
