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
from tracker.scoring.columns import NEVER, NO_DEADLINE, Floats, Ints
from tracker.store.filtering import belongs_to, filter_clause
from tracker.store.schema import Moment, forecasts, options, questions, resolutions, tags

type Arrays = dict[str, NDArray[Any]]  # In order of id.
type WhereClause = ColumnElement[bool]
_JULIAN_EPOCH = 2440587.5


def read_all_arrays(connection: Connection, where: Filter) -> dict[str, Arrays]:
    tables = (questions, forecasts, options, resolutions, tags)
    return {table.name: read_arrays(connection, table, filter_clause(where)) for table in tables}


def read_arrays(connection: Connection, table: Table, clause: WhereClause, *parts: str | Label[Any]) -> Arrays:
    """Return the rows that belong to the questions that meet `clause`: all their columns, or `id` and these parts.

    SQLite hands over a column joined into one value sooner than cell by cell. It would round fractions in joining them,
    so those come apart.
    """
    wanted = [table.c[part] if isinstance(part, str) else part for part in ("id", *parts)] if parts else list(table.c)
    fractions = [column for column in wanted if isinstance(column.type, Float)]
    exact = [column for column in wanted if not isinstance(column.type, Float)]
    chosen = belongs_to(table, clause)
    joined = connection.execute(select(*map(_join_column, exact)).where(chosen)).one()
    arrays = {column.name: _parse_joined(column, text) for column, text in zip(exact, joined, strict=True)}
    if (np.diff(arrays["id"]) < 0).any():  # SQLite joins them in the order that it finds them.
        by_id = np.argsort(arrays["id"])
        arrays = {name: values[by_id] for name, values in arrays.items()}
    if fractions:
        cells = _fetch_floats(connection, select(*fractions).where(chosen).order_by(table.c.id))
        arrays |= {column.name: values for column, values in zip(fractions, cells, strict=True)}
    return arrays


def read_sparse(connection: Connection, table: Table, clause: WhereClause, ids: Ints, *names: str) -> Arrays:
    """Read float columns that are mostly null for the rows with these `ids`, fetching only the values."""
    columns = [table.c[name] for name in names]
    has_any = or_(*(column.is_not(None) for column in columns))
    owners, *stated = _fetch_floats(connection, select(table.c.id, *columns).where(belongs_to(table, clause), has_any))
    cells = np.full((len(names), len(ids)), np.nan)
    cells[:, np.searchsorted(ids, owners.astype(np.int64))] = stated
    return dict(zip(names, cells, strict=True))


def _fetch_floats(connection: Connection, query: Select[Any]) -> Floats:
    """Run a query, and return an array with one row for each of its columns."""
    with connection.execute(query) as found:
        as_stored: Any = found.cursor
        return np.fromiter(chain.from_iterable(as_stored), float).reshape(-1, len(query.selected_columns)).T


@cache
def _join_column(column: NamedColumn[Any]) -> ColumnElement[str]:
    match column.type:
        case Text():
            return func.json_group_array(column)
        case Date():
            number = func.coalesce(cast(func.julianday(column) - _JULIAN_EPOCH, Integer), NO_DEADLINE)
        case Moment():
            number = func.coalesce(column, NEVER)
        case _:
            number = func.coalesce(column, -1)
    return func.coalesce(func.group_concat(number), "")


def _parse_joined(column: NamedColumn[Any], joined: str) -> NDArray[Any]:
    if isinstance(column.type, Text):
        return np.array(orjson.loads(joined), object)
    numbers = np.fromstring(joined, np.int64, sep=",")
    return numbers.astype(bool) if isinstance(column.type, Boolean) else numbers
