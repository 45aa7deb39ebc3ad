"""Fetches each column of a table as one joined value, which SQLite hands over sooner than cell by cell.

`arrays.py` parses these values. This module needs no numpy, so SQLite can be at work while numpy is imported.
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

type WhereClause = ColumnElement[bool]

NULL_TIME, NULL_NUMBER = 2**62, -1  # What a null is joined as.
MILLION = 1e6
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


class Joined(NamedTuple):
    """The rows of one table that belong to some questions.

    SQLite would round fractions in joining them, so only a probability of up to six digits is joined, in millionths.
    The few rows that have any other fraction are fetched apart.
    """

    values: list[tuple[NamedColumn[Any], Any]]  # Each column with its joined value, which is None if it has no rows.
    fraction_names: list[str]
    fractions: list[float | None]  # The id and then the fractions of each row that was fetched apart.


def fetch_joined(connection: Connection, clause: WhereClause, selection: Selection) -> Joined:
    table, columns = selection
    chosen = belongs_to(table, clause)
    joinable = [each for each in columns if not isinstance(each.type, Float) or _is_probability(each)]
    row = connection.execute(select(*map(_join_column, joinable)).where(chosen)).one()
    values = list(zip(joinable, row, strict=True))
    fractions = [each for each in columns if isinstance(each.type, Float)]
    if not fractions:
        return Joined(values, [], [])
    with connection.execute(select(table.c.id, *fractions).where(chosen, or_(*map(_is_left_out, fractions)))) as found:
        as_stored: Any = found.cursor
        return Joined(values, [each.name for each in fractions], list(chain.from_iterable(as_stored)))


@contextmanager
def fetch_in_background(
    connection: Connection, clause: WhereClause, selections: Iterable[Selection]
) -> Iterator[Iterator[Joined]]:
    """Fetch tables on a second thread, while this one imports and parses. SQLite works without Python's lock.

    The caller must leave the connection alone until it has taken the last table.
    """
    from concurrent.futures import ThreadPoolExecutor

    worker = ThreadPoolExecutor(1)
    try:
        yield worker.map(partial(fetch_joined, connection, clause), selections)
    finally:
        worker.shutdown(cancel_futures=True)


@cache
def _join_column(column: NamedColumn[Any]) -> ColumnElement[Any]:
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


def _is_probability(fraction: NamedColumn[Any]) -> bool:
    return fraction.name == "probability"


def _in_millionths(probability: NamedColumn[Any]) -> ColumnElement[int]:
    return cast(probability * MILLION + 0.5, Integer)


def _is_left_out(fraction: NamedColumn[Any]) -> ColumnElement[bool]:
    return _in_millionths(fraction) / MILLION != fraction if _is_probability(fraction) else fraction.is_not(None)
