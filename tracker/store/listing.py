"""Which questions a list holds, and in what order."""

from collections.abc import Generator, Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Connection, Integer, Select, func, select, text, true, tuple_, type_coerce

from tracker import clock
from tracker.parsing.question_refs import contains_phrase
from tracker.parsing.text import fold_text
from tracker.questions.records import Entry, to_microseconds
from tracker.store.due import COMES_UP, IS_DUE, IS_OPEN
from tracker.store.filtering import contains_word
from tracker.store.schema import corrections, forecasts, questions, resolutions, tags

IDLE_AFTER = timedelta(days=30)
SECOND_LOOK_SPAN = timedelta(days=6)
type IdQuery = Select[int]

_q = questions.c


def _of_latest_forecast(column: str) -> ColumnElement[Any]:
    each = forecasts.alias()
    return (
        select(each.c[column]).where(each.c.question_id == _q.id).order_by(each.c.id.desc()).limit(1).scalar_subquery()
    )


def select_matching(
    clause: ColumnElement[bool], status: str, probability: tuple[float, float] | None, sort: str | None
) -> list[IdQuery]:
    """Return queries for open questions soonest first, then resolved ones latest first, unless `sort` is given."""
    chance = _of_latest_forecast("probability")
    chosen = select(_q.id).where(clause & chance.between(*probability) if probability else clause)
    parts = {"open": chosen.where(text(IS_OPEN)), "resolved": chosen.join(resolutions), "all": chosen}
    orders: dict[str, list[ColumnElement[Any]]] = {
        "due": [_q.due.nulls_last(), _q.id],
        "age": [_q.asked_at, _q.id],
        "probability": [chance.desc().nulls_last(), _q.id],
        "open": [_q.due.nulls_last(), _q.id],
        "resolved": [resolutions.c.resolved_at.desc(), _q.id.desc()],
    }
    if sort:
        return [parts[status].order_by(*orders[sort])]
    return [parts[each].order_by(*orders[each]) for each in ("open", "resolved") if status in (each, "all")]


def select_due(clause: ColumnElement[bool]) -> IdQuery:
    is_due = text(IS_DUE).bindparams(today=clock.today().isoformat())
    return select(_q.id).where(clause, is_due).order_by(func.coalesce(_q.due, _q.snoozed_until), _q.id)


def is_due_by(day: date) -> ColumnElement[bool]:
    return _q.due <= day


def select_upcoming() -> IdQuery:
    is_later = text(f"{IS_OPEN} AND {COMES_UP} > :today").bindparams(today=clock.today().isoformat())
    return select(_q.id).where(is_later).order_by(text(COMES_UP), _q.id)


def select_idle(clause: ColumnElement[bool]) -> IdQuery:
    latest = _of_latest_forecast("made_at")
    is_idle = text(f"{IS_OPEN} AND {COMES_UP} IS NULL"), latest < clock.now() - IDLE_AFTER
    return select(_q.id).where(clause, *is_idle).order_by(latest, _q.id)


def select_second_looks() -> IdQuery:
    """Select open yes/no questions that are halfway from their latest forecast to a deadline that is not yet due."""
    made_at, closes_at = (type_coerce(each, Integer) for each in (_of_latest_forecast("made_at"), _q.closes_at))
    now = to_microseconds(clock.now())
    is_stale = (closes_at - made_at > SECOND_LOOK_SPAN // clock.TICK) & (2 * now >= made_at + closes_at)
    is_running = text(IS_OPEN), _q.due > clock.today()
    return select(_q.id).where(*is_running, _q.kind == "binary", is_stale).order_by(_q.due, _q.id)


def latest_of_each_series(connection: Connection, clause: ColumnElement[bool]) -> Sequence[Any]:
    """Return the `id`, `uid`, `every` and `asked_on` of each series' latest question.

    SQLite takes a bare column from the row that has the maximum.
    """
    latest = select(_q.id, func.max(_q.asked_at)).where(_q.series.is_not(None)).group_by(_q.series).subquery()
    query = select(_q.id, _q.uid, _q.every, _q.asked_on).where(_q.id.in_(select(latest.c.id)), clause)
    return connection.execute(query.order_by(_q.id)).all()


def select_series(series: str, *, resolved: bool = False) -> IdQuery:
    """Select the members of a series, latest first."""
    query = select(_q.id).where(_q.series == series).order_by(_q.asked_at.desc(), _q.id.desc())
    return query.where(_q.status == "resolved") if resolved else query


def first_in_series(connection: Connection, series: str) -> int:
    """Return the id of the member that sets the schedule: the last whose `every` was changed, or else the first."""
    c = corrections.c
    changed = select(_q.id).join(corrections).where(_q.series == series, c.field == "every")
    first = select_series(series).order_by(None).order_by(_q.asked_at, _q.id)
    return (
        connection.scalar(changed.order_by(c.made_at.desc(), _q.id.desc())) or connection.scalars(first.limit(1)).one()
    )


def first_ids(connection: Connection, queries: Sequence[IdQuery], limit: int | None) -> tuple[list[int], int]:
    """Return up to `limit` ids from the queries in turn, and how many they hold in all."""
    ids: list[int] = []
    total = 0
    for query in queries:
        room = None if limit is None else limit - len(ids)
        found = connection.scalars(query.limit(room)).all()
        ids += found
        count = query.order_by(None).with_only_columns(func.count(_q.id))
        total += connection.execute(count).scalar_one() if len(found) == room else len(found)
    return ids, total


def asked_before(connection: Connection, entry: Entry, limit: int) -> Sequence[Any]:
    """Return the `id` and `status` of the latest questions that were asked before this one."""
    is_earlier = tuple_(_q.asked_at, _q.id) < (entry.asked_at, entry.id)
    query = select(_q.id, _q.status).where(is_earlier).order_by(_q.asked_at.desc(), _q.id.desc()).limit(limit)
    return connection.execute(query).all()


def count_resolved(connection: Connection, limit: int) -> int:
    return len(connection.execute(select(resolutions.c.id).limit(limit)).all())


def tag_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(tags.c.name).distinct().order_by(tags.c.name)))


def newest_first(connection: Connection) -> Generator[tuple[int, str]]:
    """Yield the id and title of each question, from the highest id down."""
    with connection.execute(select(_q.id, _q.title).order_by(_q.id.desc())) as found:
        yield from ((row.id, row.title) for row in found)


def find_by_title(connection: Connection, phrase: str, status: str) -> Generator[tuple[int, str, date]]:
    """Return the id, title and day of each question with these words, newest first."""
    of_status: Any = {"open": text(IS_OPEN), "resolved": _q.status == "resolved", "all": true()}[status]
    query = select(_q.id, _q.title, _q.asked_on).where(
        of_status, contains_word(_q.title, max(fold_text(phrase).split(), key=len))
    )
    # Sorting by a sum keeps SQLite on the index of open questions.
    with connection.execute(query.order_by((_q.id + 0 if status == "open" else _q.id).desc())) as found:
        yield from ((row.id, row.title, row.asked_on) for row in found if contains_phrase(row.title, phrase))


def titled_and_open_between(connection: Connection, phrase: str, start: datetime, end: datetime) -> list[int]:
    """Return the ids of the questions with these words that were open in a period, and of any that once had them."""
    has_the_word = contains_word(_q.title, max(fold_text(phrase).split(), key=len, default=""))
    titled = select(_q.id, _q.title).where(_q.asked_at <= end)
    resolved_since = titled.where(
        _q.id.in_(select(resolutions.c.question_id).where(resolutions.c.resolved_at >= start))
    )
    rows = connection.execute(titled.where(text(IS_OPEN), has_the_word).union_all(resolved_since.where(has_the_word)))
    former = connection.execute(
        select(corrections.c.question_id, corrections.c.old).where(corrections.c.field == "title")
    )
    return [number for number, title in chain(rows, former) if contains_phrase(title, phrase)]


def undated_titles(connection: Connection) -> dict[str, date]:
    """Return the latest day on which each title was imported from a row with no date."""
    query = select(_q.title, _q.asked_on).where(_q.batch.is_not(None)).order_by(_q.asked_on)
    return {row.title: row.asked_on for row in connection.execute(query)}


def newest_asked_by(connection: Connection, moment: datetime) -> list[int]:
    query = select(_q.id).where(_q.asked_at <= moment).order_by(_q.asked_at.desc(), _q.id.desc())
    return list(connection.scalars(query.limit(1)))


def open_namesakes(
    connection: Connection, arrivals: Sequence[Entry], closing: Iterable[Entry]
) -> list[tuple[int, int]]:
    """Return the id of each arrival that has the title of another open question, and that one's id.

    `closing` are the questions that the same sync resolves or deletes.
    """
    titles = {
        fold_text(each.title).rstrip("?. "): each.id for each in arrivals if not each.series and not each.resolution
    }
    left_out = {each.id for each in (*arrivals, *closing)}
    others = connection.execute(select(_q.id, _q.title).where(text(IS_OPEN))) if titles else ()
    keyed = ((fold_text(row.title).rstrip("?. "), row.id) for row in others if row.id not in left_out)
    return [(titles[title], number) for title, number in keyed if title in titles]
