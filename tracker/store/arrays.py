"""Parses the values of `joined.py` into one array a column, with no object for any row.

Moments are microseconds and days are counts, both from 1970. A null is NEVER, NO_DEADLINE, NaN, None or -1.
"""

from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import Boolean, Date, Float, Text
from sqlalchemy.sql.elements import NamedColumn

from tracker.scoring.columns import NEVER, NO_DEADLINE
from tracker.store.joined import MILLION, NULL_NUMBER, NULL_TIME, Joined
from tracker.store.schema import Moment

type Arrays = dict[str, NDArray[Any]]  # In order of id.


def parse_table(table: Joined) -> Arrays:
    arrays = {column.name: _parse_column(column, joined) for column, joined in table.values}
    if (np.diff(arrays["id"]) < 0).any():  # SQLite joins them in the order that it finds them.
        by_id = np.argsort(arrays["id"])
        arrays = {name: values[by_id] for name, values in arrays.items()}
    ids, *fractions = np.array(table.fractions, float).reshape(-1, 1 + len(table.fraction_names)).T
    positions = np.searchsorted(arrays["id"], ids.astype(np.int64))
    for name, values in zip(table.fraction_names, fractions, strict=True):
        arrays.setdefault(name, np.full(len(arrays["id"]), np.nan))[positions] = values
    return arrays


def _parse_column(column: NamedColumn[Any], joined: Any) -> NDArray[Any]:
    if isinstance(column.type, Text):
        texts = orjson.loads(joined)
        return np.fromiter(texts, object, len(texts))
    numbers = np.fromstring(joined or "", np.int64, sep=",")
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
