"""Loading and saving entries. Every change to a stored one is written by `save_entries`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, groupby, islice
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select
from sqlalchemy.orm import Session, selectinload

from tracker.questions.digests import fingerprint
from tracker.questions.records import Entry
from tracker.store import models, rows
from tracker.store.filtering import belongs_to, is_in
from tracker.store.models import CorrectionRow, ForecastRow, NoteRow, OptionRow, QuestionRow, ResolutionRow, TagRow
from tracker.store.sqlite import driver_of, highest_ids

CHUNK = 5_000


def get_entry(connection: Connection, **column: int | str) -> Entry | None:
    """Return the question with this `id` or `uid`."""
    ((name, value),) = column.items()
    return next(iter(load_entries(connection, models.questions.c[name] == value)), None)


def load_entries(connection: Connection, clause: ColumnElement[bool]) -> list[Entry]:
    return list(iter_entries(connection, clause))


def iter_entries(connection: Connection, clause: ColumnElement[bool]) -> Iterator[Entry]:
    """Yield questions in order of id. One query a table runs alongside the others, so few rows are held at once."""

    def by_question(table: Table) -> Callable[[int], list[Any]]:
        order = (table.c.question_id,) if table is models.tags else (table.c.question_id, table.c.id)
        return _group_reader(
            rows.fetch_tuples(connection, table.select().where(belongs_to(table, clause)).order_by(*order))
        )

    asked = rows.fetch_tuples(connection, models.questions.select().where(clause).order_by(models.questions.c.id))
    if (first := next(asked, None)) is None:
        return
    tables = models.forecasts, models.options, models.resolutions, models.tags, models.notes, models.corrections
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
    return {entry.uid: entry for entry in load_entries(connection, is_in(models.questions.c.uid, uids))}


def count_all(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(models.questions)).scalar_one()


def next_id(connection: Connection, table: Table = models.questions) -> int:
    return highest_ids(driver_of(connection)).get(table.name, 0) + 1


def all_uids(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(models.questions.c.uid)).all()


def ids_in_use(connection: Connection, ids: Iterable[int]) -> set[int]:
    return set(connection.scalars(select(models.questions.c.id).where(is_in(models.questions.c.id, ids))))


def deleted_uids(connection: Connection) -> set[str]:
    return set(connection.scalars(select(models.deleted_questions.c.uid)))


def chunks[T](items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, CHUNK)):
        yield chunk


def insert_entries(connection: Connection, entries: Sequence[Entry]) -> list[int]:
    """Store new questions, a table at a time. Those with no id take the next ones. Gives the ids."""
    free_ids = count(max(next_id(connection), *(entry.id + 1 for entry in entries)))
    forecast_ids = count(next_id(connection, models.forecasts))
    new: dict[Table, list[rows.RowValues]] = {table: [] for table in models.CONTENT}
    for entry in entries:
        own = {"question_id": entry.id or next(free_ids)}
        new[models.questions].append(rows.question_values(entry) | {"id": own["question_id"]})
        for forecast, number in zip(entry.forecasts, forecast_ids, strict=False):
            new[models.forecasts].append(rows.forecast_values(forecast) | own | {"id": number})
            new[models.options] += [each | own | {"forecast_id": number} for each in rows.option_values(forecast)]
        new[models.resolutions] += [rows.resolution_values(entry.resolution) | own] if entry.resolution else []
        new[models.tags] += [{"name": name} | own for name in entry.tags]
        new[models.notes] += [each._asdict() | own for each in entry.notes]
        new[models.corrections] += [each._asdict() | own for each in entry.corrections]
    for table, values in new.items():
        if values:
            insert_rows(connection, table, values)
    unmark_deleted(connection, (entry.uid for entry in entries))
    return [values["id"] for values in new[models.questions]]


def insert_rows(connection: Connection, table: Table, values: list[rows.RowValues]) -> None:
    """Insert rows, converting a column at a time.

    SQLAlchemy goes row by row, which would add a seventh to an import.
    """
    columns: dict[str, Iterable[Any]] = {}
    for column in table.c:
        cells = list(map(itemgetter(column.name), values)) if column.name in values[0] else []
        if cells.count(None) < len(cells):  # A null is slow to pass, too.
            convert = column.type.dialect_impl(connection.dialect).bind_processor(connection.dialect)
            columns[column.name] = map(convert, cells) if convert else cells
    statement = table.insert().compile(connection, column_keys=list(columns))
    connection.exec_driver_sql(str(statement), list(zip(*columns.values(), strict=True)))


def save_entries(connection: Connection, entries: Iterable[Entry]) -> None:
    """Bring stored questions into line with `entries`. The session writes only what differs."""
    for chunk in chunks(entries):
        with Session(connection) as session:
            for row, entry in zip(_load_rows(session, chunk), sorted(chunk, key=lambda each: each.id), strict=True):
                _update_row(session, row, entry)
            session.flush()


def delete_entries(connection: Connection, entries: Iterable[Entry]) -> None:
    for chunk in chunks(entries):
        with Session(connection) as session:
            for row in _load_rows(session, chunk):
                session.delete(row)
            session.add_all(
                models.DeletedRow(uid=each.uid, question_id=each.id, fingerprint=fingerprint(each)) for each in chunk
            )
            session.flush()


def _load_rows(session: Session, entries: Sequence[Entry]) -> Sequence[QuestionRow]:
    chosen = select(QuestionRow).where(is_in(models.questions.c.id, (entry.id for entry in entries)))
    if len(entries) > 1:
        chosen = chosen.options(
            selectinload("*"), selectinload(QuestionRow.forecasts).selectinload(ForecastRow.options)
        )
    return session.scalars(chosen.order_by(QuestionRow.id)).all()


def _update_row(session: Session, row: QuestionRow, entry: Entry) -> None:
    _assign(row, rows.question_values(entry))
    _update_rows(row.forecasts, ForecastRow, [rows.forecast_values(each) for each in entry.forecasts])
    for own, forecast in zip(row.forecasts, entry.forecasts, strict=True):
        if values := [each | {"question_id": row.id} for each in rows.option_values(forecast)]:
            if any(old.name != new["name"] for old, new in zip(own.options, values, strict=False)):
                own.options.clear()
                session.flush()  # A name is unique within its forecast, even for a moment.
            _update_rows(own.options, OptionRow, values)
    if entry.resolution:
        row.resolution = _assign(row.resolution or ResolutionRow(), rows.resolution_values(entry.resolution))
    else:
        row.resolution = None
    tags = {tag.name: tag for tag in row.tags}
    row.tags = [tags.get(name) or TagRow(name=name) for name in entry.tags]
    _update_rows(row.notes, NoteRow, [each._asdict() for each in entry.notes])
    _update_rows(row.corrections, CorrectionRow, [each._asdict() for each in entry.corrections])


def _update_rows[T](stored: list[T], model: Callable[[], T], wanted: Sequence[rows.RowValues]) -> None:
    """Update the stored rows by index, so that their ids keep the order of the list."""
    stored[len(wanted) :] = []
    stored.extend(model() for _ in wanted[len(stored) :])
    for row, values in zip(stored, wanted, strict=True):
        _assign(row, values)


def _assign[T](row: T, values: rows.RowValues) -> T:
    for name, value in values.items():
        setattr(row, name, value)
    return row


def mark_deleted(connection: Connection, uids: Iterable[str]) -> None:
    """Add tombstones for uids that were never stored here, so that they never are."""
    if marks := [{"uid": uid} for uid in uids]:
        connection.execute(models.deleted_questions.insert().prefix_with("OR IGNORE"), marks)


def unmark_deleted(connection: Connection, uids: Iterable[str]) -> None:
    marks = models.deleted_questions
    connection.execute(marks.delete().where(is_in(marks.c.uid, uids)))
