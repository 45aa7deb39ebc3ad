"""A table as one array a column, with no object for any row.

Moments are microseconds and days are counts, both from 1970. A null is NEVER, NO_DEADLINE, NaN, None or -1.
"""

from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Date,
    Float,
    Integer,
    Label,
    LargeBinary,
    Select,
    Table,
    Text,
    cast,
    func,
    or_,
    select,
)
from sqlalchemy.sql.elements import NamedColumn

from tracker.questions.filters import Filter
from tracker.scoring.columns import NEVER, NO_DEADLINE, Floats
from tracker.store.filtering import belongs_to, filter_clause
from tracker.store.schema import Moment, forecasts, options, questions, resolutions, tags

type Arrays = dict[str, NDArray[Any]]  # In order of id.
type WhereClause = ColumnElement[bool]
_JULIAN_EPOCH = 2440587.5
_PROBABILITY, _MILLION = "probability", 1e6


def read_all_arrays(connection: Connection, where: Filter) -> dict[str, Arrays]:
    tables = (questions, forecasts, options, resolutions, tags)
    return {table.name: read_arrays(connection, table, filter_clause(where)) for table in tables}


def read_arrays(connection: Connection, table: Table, clause: WhereClause, *parts: str | Label[Any]) -> Arrays:
    """Return the rows that belong to the questions that meet `clause`: all their columns, or `id` and these parts.

    SQLite hands over a column joined into one value sooner than cell by cell. It would round fractions in joining them,
    so only a probability of up to six digits is joined, in millionths. The few other fractions are fetched apart.
    """
    wanted = [table.c[part] if isinstance(part, str) else part for part in ("id", *parts)] if parts else list(table.c)
    fractions = [column for column in wanted if isinstance(column.type, Float)]
    joinable = [column for column in wanted if not isinstance(column.type, Float) or column.name == _PROBABILITY]
    chosen = belongs_to(table, clause)
    joined = connection.execute(select(*map(_join_column, joinable)).where(chosen)).one()
    arrays = {column.name: _parse_joined(column, text) for column, text in zip(joinable, joined, strict=True)}
    if (np.diff(arrays["id"]) < 0).any():  # SQLite joins them in the order that it finds them.
        by_id = np.argsort(arrays["id"])
        arrays = {name: values[by_id] for name, values in arrays.items()}
    if fractions:
        query = select(table.c.id, *fractions).where(chosen, or_(*map(_was_not_joined, fractions)))
        owners, *cells = _fetch_floats(connection, query)
        positions = np.searchsorted(arrays["id"], owners.astype(np.int64))
        for column, values in zip(fractions, cells, strict=True):
            arrays.setdefault(column.name, np.full(len(arrays["id"]), np.nan))[positions] = values
    return arrays


def _fetch_floats(connection: Connection, query: Select[Any]) -> Floats:
    """Run a query, and return an array with one row for each of its columns."""
    with connection.execute(query) as found:
        as_stored: Any = found.cursor
        return np.fromiter(chain.from_iterable(as_stored), float).reshape(-1, len(query.selected_columns)).T


def _in_millionths(probability: NamedColumn[Any]) -> ColumnElement[int]:
    return cast(probability * _MILLION + 0.5, Integer)


def _was_not_joined(fraction: NamedColumn[Any]) -> ColumnElement[bool]:
    if fraction.name == _PROBABILITY:
        return _in_millionths(fraction) / _MILLION != fraction
    return fraction.is_not(None)


@cache
def _join_column(column: NamedColumn[Any]) -> ColumnElement[Any]:
    match column.type:
        case Text():
            return cast(func.json_group_array(column), LargeBinary)  # orjson reads bytes without a copy.
        case Date():
            number = func.coalesce(cast(func.julianday(column) - _JULIAN_EPOCH, Integer), NO_DEADLINE)
        case Moment():
            number = func.coalesce(column, NEVER)
        case Float():
            number = func.coalesce(_in_millionths(column), -1)
        case _:
            number = func.coalesce(column, -1)
    return func.group_concat(number)


def _parse_joined(column: NamedColumn[Any], joined: Any) -> NDArray[Any]:
    if isinstance(column.type, Text):
        texts = orjson.loads(joined)
        return np.fromiter(texts, object, len(texts))
    numbers = np.fromstring(joined or "", np.int64, sep=",")
    if isinstance(column.type, Float):
        return np.where(numbers < 0, np.nan, numbers / _MILLION)
    return numbers.astype(bool) if isinstance(column.type, Boolean) else numbers
