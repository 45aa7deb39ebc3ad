"""A table as one array a column, with no object for any row.

Moments are microseconds and days are counts, both from 1970. A null is NEVER, NO_DEADLINE, NaN, None or -1.
"""

import json
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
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
from tracker.store.filtering import condition, owned
from tracker.store.models import Moment, forecasts, options, questions, resolutions, tags

type Arrays = dict[str, NDArray[Any]]  # In order of id.
type Which = ColumnElement[bool]
_JULIAN_EPOCH = 2440587.5


def read_tables(connection: Connection, where: Filter) -> dict[str, Arrays]:
    tables = (questions, forecasts, options, resolutions, tags)
    return {table.name: read_table(connection, table, condition(where)) for table in tables}


def read_table(connection: Connection, table: Table, which: Which, *parts: str | Label[Any]) -> Arrays:
    """The rows that belong to the questions that meet `which`: all their columns, or `id` and these parts.

    SQLite hands over a column joined into one value sooner than cell by cell. It would round fractions in joining
    them, so those come apart.
    """
    wanted = [table.c[part] if isinstance(part, str) else part for part in ("id", *parts)] if parts else list(table.c)
    fractions = [column for column in wanted if isinstance(column.type, Float)]
    exact = [column for column in wanted if not isinstance(column.type, Float)]
    chosen = owned(table, which)
    joined = connection.execute(select(*map(_joined, exact)).where(chosen)).one()
    arrays = {column.name: _parted(column, text) for column, text in zip(exact, joined, strict=True)}
    if (np.diff(arrays["id"]) < 0).any():  # SQLite joins them in the order that it finds them.
        by_id = np.argsort(arrays["id"])
        arrays = {name: values[by_id] for name, values in arrays.items()}
    if fractions:
        cells = _floats(connection, select(*fractions).where(chosen).order_by(table.c.id))
        arrays |= {column.name: values for column, values in zip(fractions, cells, strict=True)}
    return arrays


def read_rare(connection: Connection, table: Table, which: Which, ids: Ints, *names: str) -> Arrays:
    """Columns of fractions that most rows leave empty, for the rows with these `ids`. Only what is there is fetched."""
    columns = [table.c[name] for name in names]
    has_any = or_(*(column.is_not(None) for column in columns))
    owners, *stated = _floats(connection, select(table.c.id, *columns).where(owned(table, which), has_any))
    cells = np.full((len(names), len(ids)), np.nan)
    cells[:, np.searchsorted(ids, owners.astype(np.int64))] = stated
    return dict(zip(names, cells, strict=True))


def _floats(connection: Connection, query: Select[Any]) -> Floats:
    """A row for each of the query's columns."""
    with connection.execute(query) as found:
        as_stored: Any = found.cursor
        return np.fromiter(chain.from_iterable(as_stored), float).reshape(-1, len(query.selected_columns)).T


@cache
def _joined(column: NamedColumn[Any]) -> ColumnElement[str]:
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


def _parted(column: NamedColumn[Any], joined: str) -> NDArray[Any]:
    if isinstance(column.type, Text):
        return np.array(json.loads(joined), object)
    numbers = np.fromstring(joined, np.int64, sep=",")
    return numbers.astype(bool) if isinstance(column.type, Boolean) else numbers
