"""Inserts, saves and deletes entries. Every change to a stored question is written here."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, bindparam

from tracker.questions.digests import fingerprint
from tracker.questions.records import Entry
from tracker.store import rows, schema
from tracker.store.entries import chunks, load_entries, next_id
from tracker.store.filtering import is_in
from tracker.store.schema import deleted_questions, questions


class _Part(NamedTuple):
    """One of an entry's lists, such as its notes, and the table that has a row for each item."""

    table: Table
    items_of: Callable[[Entry], tuple[Any, ...]]
    to_cells: Callable[[Sequence[Any]], rows.Cells]


_FORECASTS = _Part(schema.forecasts, attrgetter("forecasts"), rows.forecast_cells)
_PARTS = (
    _FORECASTS,
    _Part(schema.resolutions, lambda entry: (entry.resolution,) if entry.resolution else (), rows.resolution_cells),
    _Part(schema.tags, attrgetter("tags"), lambda names: {"name": names}),
    _Part(schema.notes, attrgetter("notes"), rows.cells_of),
    _Part(schema.corrections, attrgetter("corrections"), rows.cells_of),
)


def insert_entries(connection: Connection, entries: Sequence[Entry]) -> list[int]:
    """Store new questions, and return their ids. Those with no id take the next ones."""
    free_ids = count(max(next_id(connection), *(entry.id + 1 for entry in entries)))
    ids = [entry.id or next(free_ids) for entry in entries]
    rows.insert_cells(connection, questions, rows.question_cells(entries) | {"id": ids})
    for part in _PARTS:
        _append_items(connection, part, ids, list(map(part.items_of, entries)))
    unmark_deleted(connection, (entry.uid for entry in entries))
    return ids


def _append_items(connection: Connection, part: _Part, ids: Sequence[int], lists: Sequence[Sequence[Any]]) -> None:
    """Add each of `lists` to the question with the matching id."""
    items = [item for own in lists for item in own]
    if not items:
        return
    owners = [question_id for question_id, own in zip(ids, lists, strict=True) for _ in own]
    first_id = next_id(connection, part.table)
    row_ids = range(first_id, first_id + len(items))
    rows.insert_cells(connection, part.table, part.to_cells(items) | {"id": row_ids, "question_id": owners})
    if part is _FORECASTS and (options := rows.option_cells(items, row_ids, owners)):
        rows.insert_cells(connection, schema.options, options)


def save_entries(connection: Connection, entries: Iterable[Entry]) -> None:
    """Bring stored questions into line with `entries`. Only what differs is written, as undo keeps a copy of it."""
    for chunk in chunks(entries):
        stored = load_entries(connection, is_in(questions.c.id, (entry.id for entry in chunk)))
        edited = sorted(chunk, key=attrgetter("id"))
        _update_questions(connection, stored, edited)
        for part in _PARTS:
            _update_items(connection, part, stored, edited)


def _update_questions(connection: Connection, stored: Sequence[Entry], edited: Sequence[Entry]) -> None:
    old_cells, new_cells = rows.question_cells(stored), rows.question_cells(edited)
    old_rows, new_rows = zip(*old_cells.values(), strict=True), zip(*new_cells.values(), strict=True)
    changed = [
        dict(zip(new_cells, new, strict=True), stored_id=entry.id)
        for entry, old, new in zip(edited, old_rows, new_rows, strict=True)
        if new != old
    ]
    if changed:
        connection.execute(questions.update().where(questions.c.id == bindparam("stored_id")), changed)


def _update_items(connection: Connection, part: _Part, stored: Sequence[Entry], edited: Sequence[Entry]) -> None:
    """Append to a list that has only grown. Replace any other that changed, so that its ids keep its order."""
    replaced_ids, additions = [], []
    for before, after in zip(stored, edited, strict=True):
        old, new = part.items_of(before), part.items_of(after)
        if repr(new[: len(old)]) == repr(old):  # Unlike ==, this sees the order of a forecast's options.
            additions.append(new[len(old) :])
        else:
            replaced_ids.append(after.id)
            additions.append(new)
    if replaced_ids:
        _delete_items(connection, part, replaced_ids)
    _append_items(connection, part, [entry.id for entry in edited], additions)


def _delete_items(connection: Connection, part: _Part, ids: Sequence[int]) -> None:
    for table in (schema.options, part.table) if part is _FORECASTS else (part.table,):
        connection.execute(table.delete().where(is_in(table.c.question_id, ids)))


def delete_entries(connection: Connection, entries: Iterable[Entry]) -> None:
    for chunk in chunks(entries):
        ids = [entry.id for entry in chunk]
        for part in _PARTS:
            _delete_items(connection, part, ids)
        connection.execute(questions.delete().where(is_in(questions.c.id, ids)))
        marks = [{"uid": each.uid, "question_id": each.id, "fingerprint": fingerprint(each)} for each in chunk]
        connection.execute(deleted_questions.insert(), marks)


def mark_deleted(connection: Connection, uids: Iterable[str]) -> None:
    """Add tombstones for uids that were never stored here, so that they never are."""
    if marks := [{"uid": uid} for uid in uids]:
        connection.execute(deleted_questions.insert().prefix_with("OR IGNORE"), marks)


def unmark_deleted(connection: Connection, uids: Iterable[str]) -> None:
    connection.execute(deleted_questions.delete().where(is_in(deleted_questions.c.uid, uids)))
