"""Loads entries from their rows. `saving.py` writes them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Integer, Select, Table, column, func, select

from tracker.questions.kinds import KINDS
from tracker.questions.records import Correction, Entry, Note
from tracker.store import rows, schema
from tracker.store.filtering import EVERY_QUESTION, is_in
from tracker.store.sqlite import driver_of, highest_ids

CHUNK = 5_000  # How many questions are written at once.
_ROWS_PER_FETCH = 2_000
_QUESTION_ID = column("question_id", Integer)  # In whichever table is being read.

type _Builder = Callable[[rows.Cells], Iterable[Any]]


def get_entry(connection: Connection, **wanted: int | str) -> Entry | None:
    """Return the question with this `id` or `uid`."""
    ((name, value),) = wanted.items()
    return next(iter(load_entries(connection, schema.questions.c[name] == value)), None)


def load_entries(connection: Connection, clause: ColumnElement[bool]) -> list[Entry]:
    return list(iter_entries(connection, clause))


def iter_entries(connection: Connection, clause: ColumnElement[bool]) -> Iterator[Entry]:
    """Yield questions in order of id. They are built as they are fetched, so few rows are held at once."""
    query = schema.questions.select().where(clause).order_by(schema.questions.c.id)
    for cells in rows.fetch_cells(connection, query, _ROWS_PER_FETCH):
        ids = cells["id"]
        # A range is quicker to look up than a list, but holds more than these unless every question is wanted.
        is_theirs = _QUESTION_ID.between(ids[0], ids[-1]) if clause is EVERY_QUESTION else is_in(_QUESTION_ID, ids)
        yield from _build_entries(connection, cells, is_theirs)


def _build_entries(connection: Connection, asked: rows.Cells, is_theirs: ColumnElement[bool]) -> Iterator[Entry]:
    """Build entries from the cells of their questions, and the rows of the other tables that meet `is_theirs`."""
    ids = asked["id"]
    kinds = {number: KINDS[name] for number, name in zip(ids, asked["kind"], strict=True)}

    def grouped(table: Table, build: _Builder, by: str = "question_id") -> defaultdict[int, list[Any]]:
        items = defaultdict(list)
        for cells in rows.fetch_cells(connection, _select_parts(table).where(is_theirs), _ROWS_PER_FETCH):
            for number, item in zip(cells[by], build(cells), strict=True):
                items[number].append(item)
        return items

    def per_question(table: Table, build: _Builder) -> list[tuple[Any, ...]]:
        items = grouped(table, build)
        return [tuple(items.get(number, ())) for number in ids]

    options = grouped(schema.options, rows.to_options, by="forecast_id")
    resolutions = per_question(schema.resolutions, partial(rows.to_resolutions, kinds=kinds))
    parts: rows.Cells = {
        "forecasts": per_question(schema.forecasts, partial(rows.to_forecasts, kinds=kinds, options=options)),
        "resolution": [own[0] if own else None for own in resolutions],
        "tags": per_question(schema.tags, itemgetter("name")),
        "notes": per_question(schema.notes, partial(rows.records_of, Note)),
        "corrections": per_question(schema.corrections, partial(rows.records_of, Correction)),
    }
    return rows.records_of(Entry, asked | parts)


@cache
def _select_parts(table: Table) -> Select[Any]:
    """Select a table's rows in the order that entries keep them."""
    return table.select().order_by(table.c.question_id, table.c.name if table is schema.tags else table.c.id)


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
