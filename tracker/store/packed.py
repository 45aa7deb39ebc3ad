"""Fetches each column of a table packed into one string, which SQLite hands over sooner than cell by cell.

`arrays.py` parses these strings. This module needs no numpy, so SQLite can be at work while numpy is imported.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Date,
    Float,
    Integer,
    Label,
    LargeBinary,
    Table,
    Text,
    cast,
    func,
    or_,
    select,
)
from sqlalchemy.sql.elements import NamedColumn

from tracker.store.filtering import belongs_to
from tracker.store.schema import Moment
from tracker.store.sqlite import may_share_connections

type WhereClause = ColumnElement[bool]

NULL_TIME, NULL_NUMBER = 2**62, -1  # What a null is packed as.
MILLION = 1e6
_PACKED_FLOAT = "probability"
_JULIAN_EPOCH = 2440587.5


class Selection(NamedTuple):
    """Some columns of a table, among them its `id`."""

    table: Table
    columns: Sequence[NamedColumn[Any]]

    @classmethod
    def of(cls, table: Table, *parts: str | Label[Any]) -> Selection:
        """Select `id` and these parts, or every column if none is named."""
        named = [table.c[part] if isinstance(part, str) else part for part in ("id", *parts)]
        return cls(table, named if parts else list(table.c))


class PackedTable(NamedTuple):
    """The rows of one table that belong to some questions.

    SQLite would round floats in packing them, so only the column `probability` is packed, in millionths. A row with
    more digits there, or with a value in any other float column, is fetched apart. There are usually few.
    """

    columns: list[tuple[NamedColumn[Any], Any]]  # Each column with its packed values, or None if there are no rows.
    float_names: list[str]
    float_cells: list[float | None]  # The id and then the floats of each row that was fetched apart.


def fetch_packed(connection: Connection, clause: WhereClause, selection: Selection) -> PackedTable:
    table, columns = selection
    chosen = belongs_to(table, clause)
    packable = [each for each in columns if not isinstance(each.type, Float) or each.name == _PACKED_FLOAT]
    row = connection.execute(select(*map(_pack_column, packable)).where(chosen)).one()
    packed = list(zip(packable, row, strict=True))
    floats = [each for each in columns if isinstance(each.type, Float)]
    if not floats:
        return PackedTable(packed, [], [])
    apart = select(table.c.id, *floats).where(chosen, or_(*map(_has_an_unpacked_value, floats)))
    with connection.execute(apart) as found:
        as_stored: Any = found.cursor
        return PackedTable(packed, [each.name for each in floats], list(chain.from_iterable(as_stored)))


@contextmanager
def fetch_ahead(
    connection: Connection, clause: WhereClause, selections: Iterable[Selection]
) -> Iterator[Iterator[PackedTable]]:
    """Fetch tables on a second thread, if that is allowed, while this one imports and parses.

    The caller must leave the connection alone until it has taken the last table.
    """
    fetch = partial(fetch_packed, connection, clause)
    if not may_share_connections.get():
        yield map(fetch, selections)
        return
    from concurrent.futures import ThreadPoolExecutor

    worker = ThreadPoolExecutor(1)
    try:
        yield worker.map(fetch, selections)
    finally:
        worker.shutdown(cancel_futures=True)


@cache
def _pack_column(column: NamedColumn[Any]) -> ColumnElement[Any]:
    match column.type:
        case Text():
            return cast(func.json_group_array(column), LargeBinary)  # Bytes are parsed sooner than a string.
        case Date():
            number = func.coalesce(cast(func.julianday(column) - _JULIAN_EPOCH, Integer), NULL_TIME)
        case Moment():
            number = func.coalesce(column, NULL_TIME)
        case Float():
            number = func.coalesce(_in_millionths(column), NULL_NUMBER)
        case _:
            number = func.coalesce(column, NULL_NUMBER)
    return func.group_concat(number)


def _in_millionths(column: NamedColumn[Any]) -> ColumnElement[int]:
    return cast(column * MILLION + 0.5, Integer)


def _has_an_unpacked_value(column: NamedColumn[Any]) -> ColumnElement[bool]:
    return _in_millionths(column) / MILLION != column if column.name == _PACKED_FLOAT else column.is_not(None)
