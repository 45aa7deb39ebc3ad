"""Parses the values of `packed.py` into one array a column, with no object for any row.

Moments are microseconds and days are counts, both from 1970. A null is NEVER, NO_DEADLINE, NaN, None or -1.
"""

from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import Boolean, Date, Float, Text
from sqlalchemy.sql.elements import NamedColumn

from tracker.scoring.columns import NEVER, NO_DEADLINE
from tracker.store.packed import MILLION, NULL_NUMBER, NULL_TIME, PackedTable
from tracker.store.schema import Moment

type Arrays = dict[str, NDArray[Any]]  # In order of id.


def parse_table(table: PackedTable) -> Arrays:
    arrays = {column.name: _parse_column(column, packed) for column, packed in table.columns}
    if (np.diff(arrays["id"]) < 0).any():  # SQLite packs them in the order that it finds them.
        by_id = np.argsort(arrays["id"])
        arrays = {name: values[by_id] for name, values in arrays.items()}
    ids, *floats = np.array(table.float_cells, float).reshape(-1, 1 + len(table.float_names)).T
    positions = np.searchsorted(arrays["id"], ids.astype(np.int64))
    for name, values in zip(table.float_names, floats, strict=True):
        arrays.setdefault(name, np.full(len(arrays["id"]), np.nan))[positions] = values
    return arrays


def _parse_column(column: NamedColumn[Any], packed: Any) -> NDArray[Any]:
    if isinstance(column.type, Text):
        texts = orjson.loads(packed)
        return np.fromiter(texts, object, len(texts))
    numbers = np.fromstring(packed or "", np.int64, sep=",")
    match column.type:
        case Date():
            numbers[numbers == NULL_TIME] = NO_DEADLINE
        case Moment():
            numbers[numbers == NULL_TIME] = NEVER
        case Float():
            return np.where(numbers == NULL_NUMBER, np.nan, numbers / MILLION)
        case Boolean():
            return numbers.astype(bool)
    return numbers
