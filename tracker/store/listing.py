"""Which questions a list holds, and each as it stands. A list may be long, so no history is read."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from datetime import timedelta
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select, text, true

from tracker import clock
from tracker.kinds import KINDS
from tracker.parsing.names import has_words
from tracker.parsing.text import fold
from tracker.records import Question, has_closed
from tracker.store import rows
from tracker.store.due import COMES_UP, IS_DUE, IS_OPEN
from tracker.store.filtering import among, holds
from tracker.store.models import forecasts, options, questions, resolutions, tags

IDLE = timedelta(days=30)
Ids = Select[int]

_q = questions.c


def _of_latest_forecast(column: str) -> ColumnElement[Any]:
    each = forecasts.alias()
    return (
        select(each.c[column]).where(each.c.question_id == _q.id).order_by(each.c.id.desc()).limit(1).scalar_subquery()
    )


def matching(
    which: ColumnElement[bool], status: str, probability: tuple[float, float] | None, sort: str | None
) -> list[Ids]:
    """Open questions soonest first, then resolved ones latest first, unless `sort` says otherwise."""
    chance = _of_latest_forecast("probability")
    chosen = select(_q.id).where(which & chance.between(*probability) if probability else which)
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


def due(which: ColumnElement[bool]) -> Ids:
    is_due = text(IS_DUE).bindparams(today=clock.today().isoformat())
    return select(_q.id).where(which, is_due).order_by(func.coalesce(_q.due, _q.snoozed_until), _q.id)


def coming(which: ColumnElement[bool]) -> Ids:
    is_later = text(f"{IS_OPEN} AND {COMES_UP} > :today").bindparams(today=clock.today().isoformat())
    return select(_q.id).where(which, is_later).order_by(text(COMES_UP), _q.id)


def idle(which: ColumnElement[bool]) -> Ids:
    latest = _of_latest_forecast("made_at")
    is_idle = text(f"{IS_OPEN} AND {COMES_UP} IS NULL"), latest < clock.now() - IDLE
    return select(_q.id).where(which, *is_idle).order_by(latest, _q.id)


def latest_of_each_series(connection: Connection, which: ColumnElement[bool]) -> Sequence[Any]:
    """Rows with `id`, `every` and `asked_on`. SQLite takes a bare column from the row that has the maximum."""
    latest = select(_q.id, func.max(_q.asked_at)).where(_q.series.is_not(None)).group_by(_q.series).subquery()
    query = select(_q.id, _q.every, _q.asked_on).where(_q.id.in_(select(latest.c.id)), which)
    return connection.execute(query.order_by(_q.id)).all()


def members(series: str, *, resolved: bool = False) -> Ids:
    """Latest first."""
    query = select(_q.id).where(_q.series == series).order_by(_q.asked_at.desc(), _q.id.desc())
    return query.where(_q.status == "resolved") if resolved else query


def first_ids(connection: Connection, queries: Sequence[Ids], limit: int | None) -> tuple[list[int], int]:
    """Up to `limit` ids from the queries in turn, and how many they hold in all."""
    ids: list[int] = []
    total = 0
    for query in queries:
        room = None if limit is None else limit - len(ids)
        found = connection.scalars(query.limit(room)).all()
        ids += found
        count = query.order_by(None).with_only_columns(func.count(_q.id))
        total += connection.execute(count).scalar_one() if len(found) == room else len(found)
    return ids, total


def standing(connection: Connection, ids: Sequence[int]) -> list[Question]:
    """In the order of `ids`, with no scores."""
    f, r = forecasts.c, resolutions.c
    joined_tags = select(func.group_concat(tags.c.name)).where(tags.c.question_id == _q.id).scalar_subquery()
    overdue = has_closed(_q.closes_at, clock.now()) & r.id.is_(None)
    query = (
        select(_q.id, _q.title, _q.kind, _q.unit, _q.asked_on, _q.due, _q.snoozed_until, r.outcome, r.value)
        .add_columns(f.id.label("forecast_id"), f.probability, f.crowd, f.low, f.high, f.confidence)
        .add_columns(_q.every, joined_tags.label("tags"), overdue.label("overdue"))
        .join_from(questions, forecasts, f.id == _of_latest_forecast("id"))
        .outerjoin(resolutions, r.question_id == _q.id)
        .where(among(_q.id, ids))
    )
    options_of = defaultdict(list)
    for option in connection.execute(options.select().where(among(options.c.question_id, ids)).order_by(options.c.id)):
        options_of[option.forecast_id].append(option)
    split_tags = cache(lambda joined: tuple(sorted(joined.split(","))) if joined else ())
    found = {
        row.id: Question(
            id=row.id,
            title=row.title,
            kind=row.kind,
            belief=rows.to_belief(KINDS[row.kind], row, options_of.get(row.forecast_id, ())),
            unit=row.unit,
            asked_on=row.asked_on,
            due=row.due,
            snoozed_until=row.snoozed_until,
            every=row.every,
            overdue=bool(row.overdue),
            tags=split_tags(row.tags),
            outcome=rows.to_outcome(KINDS[row.kind], row),
        )
        for row in rows.fetch(connection, query)
    }
    return [found[number] for number in ids]


def lately(connection: Connection, most: int) -> tuple[list[int], list[int]]:
    """The ids of the newest resolved questions, and of the newest open ones since the first of those."""
    owner = resolutions.c.question_id
    resolved = connection.scalars(select(owner).order_by(owner.desc()).limit(most)).all()
    since = _q.id > (resolved[-1] if len(resolved) == most else 0)
    still_open = select(_q.id).where(text(IS_OPEN), since).order_by(_q.id.desc()).limit(2 * most)
    return list(resolved), list(connection.scalars(still_open)) if resolved else []


def tag_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(tags.c.name).distinct().order_by(tags.c.name)))


def count_titles(connection: Connection, titles: set[str]) -> int:
    """How many of these the journal has."""
    return len(set(connection.scalars(select(_q.title).where(among(_q.title, titles)))))


def newest_id(connection: Connection) -> int | None:
    newest: int | None = connection.scalar(select(func.max(_q.id)))
    return newest


def titled(connection: Connection, phrase: str, status: str) -> Generator[tuple[int, str]]:
    """The id and title of each question with these words, newest first."""
    of_status: Any = {"open": text(IS_OPEN), "resolved": _q.status == "resolved", "all": true()}[status]
    query = select(_q.id, _q.title).where(of_status, holds(_q.title, max(fold(phrase).split(), key=len)))
    # Sorting by a sum keeps SQLite on the index of open questions.
    with connection.execute(query.order_by((_q.id + 0 if status == "open" else _q.id).desc())) as found:
        yield from ((row.id, row.title) for row in found if has_words(row.title, phrase))
