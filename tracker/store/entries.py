"""Loads entries from their rows. `saving.py` writes them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select

from tracker.questions.records import Entry
from tracker.store import rows, schema
from tracker.store.filtering import belongs_to, is_in
from tracker.store.sqlite import driver_of, highest_ids

CHUNK = 5_000


def get_entry(connection: Connection, **column: int | str) -> Entry | None:
    """Return the question with this `id` or `uid`."""
    ((name, value),) = column.items()
    return next(iter(load_entries(connection, schema.questions.c[name] == value)), None)


def load_entries(connection: Connection, clause: ColumnElement[bool]) -> list[Entry]:
    return list(iter_entries(connection, clause))


def iter_entries(connection: Connection, clause: ColumnElement[bool]) -> Iterator[Entry]:
    """Yield questions in order of id. One query a table runs alongside the others, so few rows are held at once."""

    def by_question(table: Table) -> Callable[[int], list[Any]]:
        order = (table.c.question_id,) if table is schema.tags else (table.c.question_id, table.c.id)
        return _group_reader(
            rows.fetch_tuples(connection, table.select().where(belongs_to(table, clause)).order_by(*order))
        )

    asked = rows.fetch_tuples(connection, schema.questions.select().where(clause).order_by(schema.questions.c.id))
    if (first := next(asked, None)) is None:
        return
    tables = schema.forecasts, schema.options, schema.resolutions, schema.tags, schema.notes, schema.corrections
    readers = [by_question(table) for table in tables]
    for row in chain([first], asked):
        number = row.id
        yield rows.to_entry(row, *[read(number) for read in readers])


def _group_reader(sorted_rows: Iterator[Any]) -> Callable[[int], list[Any]]:
    """Return a function that gives each question's rows, when it is called with rising ids."""
    groups = groupby(sorted_rows, attrgetter("question_id"))
    owner, group = next(groups, (None, ()))

    def read(question_id: int) -> list[Any]:
        nonlocal owner, group
        found = []
        while owner is not None and owner <= question_id:
            found = list(group) if owner == question_id else []
            owner, group = next(groups, (None, ()))
        return found

    return read


def load_by_uid(connection: Connection, uids: Iterable[str]) -> dict[str, Entry]:
    return {entry.uid: entry for entry in load_entries(connection, is_in(schema.questions.c.uid, uids))}


def count_all(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(schema.questions)).scalar_one()


def next_id(connection: Connection, table: Table = schema.questions) -> int:
    return highest_ids(driver_of(connection)).get(table.name, 0) + 1


def all_uids(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(schema.questions.c.uid)).all()


def ids_in_use(connection: Connection, ids: Iterable[int]) -> set[int]:
    return set(connection.scalars(select(schema.questions.c.id).where(is_in(schema.questions.c.id, ids))))


def deleted_uids(connection: Connection) -> set[str]:
    return set(connection.scalars(select(schema.deleted_questions.c.uid)))


def chunks[T](items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, CHUNK)):
        yield chunk
