"""Entries to rows and back. One question or a million, every write comes through here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select

from tracker.records import Belief, Correction, Entry, Forecast, Note, Resolution
from tracker.store.models import (
    CONTENT,
    corrections,
    deleted_questions,
    forecasts,
    notes,
    options,
    questions,
    resolutions,
    tags,
)
from tracker.store.sqlite import driver_of, highest_ids

_OWN_FIELDS = [column.name for column in questions.columns if column.name != "status"]


def next_id(connection: Connection, table: Table = questions) -> int:
    return highest_ids(driver_of(connection)).get(table.name, 0) + 1


def insert(connection: Connection, entries: Sequence[Entry]) -> None:
    """Store new entries, giving an id to each that has none."""
    for free_id, entry in enumerate(entries, next_id(connection)):
        entry.id = entry.id or free_id
    columns = {field: [getattr(entry, field) for entry in entries] for field in _OWN_FIELDS}
    columns["status"] = ["resolved" if entry.resolution else "open" for entry in entries]
    _insert(connection, questions, list(columns), zip(*columns.values(), strict=True))
    add_forecasts(connection, [(entry.id, each) for entry in entries for each in entry.forecasts])
    _insert_resolutions(connection, [(entry.id, entry.resolution) for entry in entries if entry.resolution])
    add_tags(connection, [(entry.id, tag) for entry in entries for tag in entry.tags])
    add_notes(connection, [(entry.id, each) for entry in entries for each in entry.notes])
    add_corrections(connection, [(entry.id, each) for entry in entries for each in entry.corrections])


def add_forecasts(connection: Connection, added: Sequence[tuple[int, Forecast]]) -> None:
    numbered = list(enumerate(added, next_id(connection, forecasts)))
    _insert(
        connection,
        forecasts,
        ("id", "question_id", "made_at", "recorded_at", "why", "probability", "crowd", "low", "high", "confidence"),
        (
            (row, question, made_at, recorded_at, why, probability, crowd, low, high, confidence)
            for row, (question, ((probability, crowd, _, low, high, confidence), made_at, recorded_at, why)) in numbered
        ),
    )
    _insert_options(connection, ((question, row, each.belief) for row, (question, each) in numbered))


def correct_latest_forecast(connection: Connection, question_id: int, belief: Belief) -> None:
    row = connection.execute(select(of_latest_forecast("id", question_id))).scalar_one()
    values = {field: value for field, value in belief._asdict().items() if field != "options"}
    connection.execute(forecasts.update().where(forecasts.c.id == row).values(values))
    connection.execute(options.delete().where(options.c.forecast_id == row))
    _insert_options(connection, [(question_id, row, belief)])


def of_latest_forecast(column: str, question_id: int | ColumnElement[int]) -> ColumnElement[Any]:
    each = forecasts.alias()
    newest_first = select(each.c[column]).order_by(each.c.made_at.desc(), each.c.id.desc())
    return newest_first.where(each.c.question_id == question_id).limit(1).scalar_subquery()


def resolve(connection: Connection, resolved: Sequence[tuple[int, Resolution]]) -> None:
    _insert_resolutions(connection, resolved)
    for start in range(0, len(resolved), 500):
        these = questions.c.id.in_([question for question, _ in resolved[start : start + 500]])
        connection.execute(questions.update().where(these).values(status="resolved", snoozed_until=None))


def reopen(connection: Connection, question_id: int) -> None:
    connection.execute(resolutions.delete().where(resolutions.c.question_id == question_id))
    change(connection, question_id, status="open")


def change(connection: Connection, question_id: int, **values: object) -> None:
    connection.execute(questions.update().where(questions.c.id == question_id).values(values))


def add_tags(connection: Connection, added: Iterable[tuple[int, str]]) -> None:
    _insert(connection, tags, ("question_id", "name"), added)


def remove_tags(connection: Connection, question_id: int, names: Iterable[str]) -> None:
    connection.execute(tags.delete().where(tags.c.question_id == question_id, tags.c.name.in_(list(names))))


def rename_tag(connection: Connection, old: str, new: str) -> int:
    """Returns how many questions had the tag. Those that have both keep one."""
    has_new = tags.c.question_id.in_(select(tags.c.question_id).where(tags.c.name == new))
    merged = connection.execute(tags.delete().where(tags.c.name == old, has_new)).rowcount
    return merged + connection.execute(tags.update().where(tags.c.name == old).values(name=new)).rowcount


def add_notes(connection: Connection, added: Iterable[tuple[int, Note]]) -> None:
    _insert(connection, notes, ("question_id", *Note._fields), ((question, *each) for question, each in added))


def remove_note(connection: Connection, question_id: int, note: Note) -> None:
    connection.execute(notes.delete().filter_by(question_id=question_id, **note._asdict()))


def add_corrections(connection: Connection, added: Iterable[tuple[int, Correction]]) -> None:
    rows = ((question, *each) for question, each in added)
    _insert(connection, corrections, ("question_id", *Correction._fields), rows)


def delete(connection: Connection, entry: Entry) -> None:
    for table in reversed(CONTENT):
        if "question_id" in table.c:
            connection.execute(table.delete().where(table.c.question_id == entry.id))
    connection.execute(questions.delete().where(questions.c.id == entry.id))
    _insert(connection, deleted_questions, ("uid",), [(entry.uid,)])


def deleted_uids(connection: Connection) -> set[str]:
    return set(connection.scalars(select(deleted_questions.c.uid)))


def load(connection: Connection, which: ColumnElement[bool]) -> list[Entry]:
    """The entries whose row in `questions` meets `which`, in order of id."""
    query = select(*(questions.c[field] for field in _OWN_FIELDS)).where(which).order_by(questions.c.id)
    found = {row.id: Entry(**row._asdict(), forecasts=[]) for row in connection.execute(query)}
    if not found:
        return []

    def rows(table: Table, *order: ColumnElement[datetime] | ColumnElement[str]) -> Iterable[Any]:
        owned = table.c.question_id.in_(select(questions.c.id).where(which))
        return connection.execute(table.select().where(owned).order_by(*order, table.c.id))

    chances: dict[int, dict[str, float]] = defaultdict(dict)
    for _, _, forecast_id, name, chance in rows(options):
        chances[forecast_id][name] = chance
    for row_id, question, made_at, recorded_at, chance, crowd, *ends, why in rows(forecasts, forecasts.c.made_at):
        belief = Belief(chance, crowd, chances.get(row_id), *ends)
        found[question].forecasts.append(Forecast(belief, made_at, recorded_at, why))
    for _, question, outcome, value, *rest in rows(resolutions):
        found[question].resolution = Resolution(outcome or value, *rest)
    for _, question, name in rows(tags, tags.c.name):
        found[question].tags += (name,)
    for _, question, *note in rows(notes, notes.c.made_at):
        found[question].notes.append(Note(*note))
    for _, question, *correction in rows(corrections):
        found[question].corrections.append(Correction(*correction))
    return list(found.values())


def _insert_options(connection: Connection, beliefs: Iterable[tuple[int, int, Belief]]) -> None:
    rows = (
        (question, forecast, *option)
        for question, forecast, belief in beliefs
        if belief.options
        for option in belief.options.items()
    )
    _insert(connection, options, ("question_id", "forecast_id", "name", "probability"), rows)


def _insert_resolutions(connection: Connection, resolved: Iterable[tuple[int, Resolution]]) -> None:
    rows = (
        (question, *((outcome, None) if isinstance(outcome, str) else (None, outcome)), *rest)
        for question, (outcome, *rest) in resolved
    )
    _insert(connection, resolutions, ("question_id", "outcome", "value", *Resolution._fields[1:]), rows)


def _insert(connection: Connection, table: Table, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """The model's own INSERT and types, applied a column at a time: a third of the cost of a dict a row."""
    columns = dict(zip(names, zip(*rows, strict=True), strict=False))
    if not columns:
        return
    dialect = connection.dialect
    statement = table.insert().compile(dialect=dialect, column_keys=list(names))
    stored: list[Iterable[Any]] = []
    for name in statement.positiontup or ():
        values = columns[name]
        if convert := table.c[name].type.dialect_impl(dialect).bind_processor(dialect):
            stored.append(map({value: convert(value) for value in set(values)}.get, values))
        else:
            stored.append(values)
    driver_of(connection).executemany(str(statement), zip(*stored, strict=True))


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(questions)).scalar_one()
