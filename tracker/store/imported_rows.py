"""The journal's record of which file each imported question came from."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, select

from tracker.store.entries import CHUNK
from tracker.store.filtering import is_in
from tracker.store.rows import cells_of, fetch_cells, insert_cells, records_of
from tracker.store.schema import imported_rows


class RowRecord(NamedTuple):
    """What a row said when it was last imported. `schema.py` describes the fields."""

    question_uid: str
    path: str | None
    title_hash: str
    probability: float
    created: str | None
    id_hash: str | None
    due: date | None
    reason_hash: str | None
    tags_hash: str | None
    crowd: float | None
    file_date: date | None
    at_option: date | None
    by_option: date | None


def load_records(connection: Connection, path: str | None = None) -> list[RowRecord]:
    """Return the records of one file, or of all, oldest first."""
    query = select(*(imported_rows.c[name] for name in RowRecord._fields)).order_by(imported_rows.c.id)
    if path is not None:
        query = query.where(imported_rows.c.path == path)
    return [record for cells in fetch_cells(connection, query, CHUNK) for record in records_of(RowRecord, cells)]


def insert_records(connection: Connection, records: Sequence[RowRecord]) -> None:
    if records:
        insert_cells(connection, imported_rows, cells_of(records))


def replace_records(connection: Connection, records: Sequence[RowRecord]) -> None:
    """Store the records of one file, in place of those that it had for the same questions."""
    if records:
        same_questions = is_in(imported_rows.c.question_uid, (each.question_uid for each in records))
        connection.execute(imported_rows.delete().where(imported_rows.c.path == records[0].path, same_questions))
        insert_records(connection, records)
