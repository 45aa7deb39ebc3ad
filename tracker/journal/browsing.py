"""Lists of questions, and one question's timeline."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select, text

from tracker import clock
from tracker.errors import one_of
from tracker.journal import rows
from tracker.journal.core import Core
from tracker.journal.filters import EVERYTHING, Filter, among
from tracker.records import Entry, Question
from tracker.store.due import COMES_UP, IS_DUE, IS_OPEN
from tracker.store.entries import of_latest_forecast
from tracker.store.models import questions, resolutions, tags

STATUSES = ("open", "resolved", "all")
SORTS = ("due", "age", "probability", "score")
IDLE = timedelta(days=30)


class Listing(list[Question]):
    """The questions asked for, of `total` that match."""

    def __init__(self, found: list[Question], total: int) -> None:
        super().__init__(found)
        self.total = total


@dataclass(frozen=True)
class Timeline:
    question: Question
    entry: Entry
    uncounted: list[str | None]  # One for each forecast.


class Browsing(Core):
    def questions(
        self,
        where: Filter = EVERYTHING,
        *,
        status: str = "open",
        probability: tuple[float, float] | None = None,
        sort: str | None = None,
        limit: int | None = None,
        scored: bool = True,
    ) -> Listing:
        """Open questions soonest first, then resolved ones latest first, unless `sort` says otherwise.

        Without `scored`, every `brier` is None and a long list comes sooner.
        """
        q, status = questions.c, one_of(status, STATUSES, "The status")
        sort = sort and one_of(sort, SORTS, "--sort")
        chance = of_latest_forecast("probability", q.id)
        which = where.condition() & chance.between(*probability) if probability else where.condition()
        matching = select(q.id).where(which)
        orders: dict[str | None, list[ColumnElement[Any]]] = {
            "age": [q.asked_at, q.id],
            "probability": [chance.desc().nulls_last(), q.id],
        }
        soonest = [q.due.nulls_last(), q.id]
        still_open, resolved = matching.where(text(IS_OPEN)), matching.join(resolutions)
        if sort:
            chosen = {"open": still_open, "resolved": resolved, "all": matching}[status]
            queries = [chosen.order_by(*orders.get(sort, soonest))]
        else:
            both = still_open.order_by(*soonest), resolved.order_by(resolutions.c.resolved_at.desc(), q.id.desc())
            queries = [query for query, own in zip(both, STATUSES, strict=False) if status in (own, "all")]
        with self._store.read() as connection:
            if sort == "score":
                scores, ids = rows.briers(connection, which), connection.scalars(queries[0]).all()
                worst_first = sorted(ids, key=lambda number: -scores.get(number, -1))
                return Listing(rows.standing(connection, worst_first[:limit], scores), len(ids))
            return _listing(connection, queries, limit, scored=scored and status != "open")

    def due(self, where: Filter = EVERYTHING, *, limit: int | None = None) -> Listing:
        """Open questions whose day has come, oldest first."""
        is_due = text(IS_DUE).bindparams(today=clock.today().isoformat())
        order = func.coalesce(questions.c.due, questions.c.snoozed_until), questions.c.id
        return self._open(select(questions.c.id).where(where.condition(), is_due).order_by(*order), limit)

    def coming(self, where: Filter = EVERYTHING, *, limit: int | None = None) -> Listing:
        """Open questions that will come up on a later day, soonest first."""
        is_later = text(f"{IS_OPEN} AND {COMES_UP} > :today").bindparams(today=clock.today().isoformat())
        query = select(questions.c.id).where(where.condition(), is_later).order_by(text(COMES_UP), questions.c.id)
        return self._open(query, limit)

    def idle(self, where: Filter = EVERYTHING, *, limit: int | None = None) -> Listing:
        """Open questions that will never come up by themselves, and have had no forecast for a month."""
        q = questions.c
        latest = of_latest_forecast("made_at", q.id)
        is_idle = text(f"{IS_OPEN} AND {COMES_UP} IS NULL"), latest < clock.now() - IDLE
        return self._open(select(q.id).where(where.condition(), *is_idle).order_by(latest, q.id), limit)

    def entry(self, question_id: int) -> Entry:
        """Everything that is stored about a question."""
        with self._store.read() as connection:
            return rows.entry(connection, question_id)

    def show(self, question_id: int) -> Timeline:
        with self._store.read() as connection:
            entry = rows.entry(connection, question_id)
            return Timeline(rows.question(connection, entry.id), entry, rows.uncounted(connection, entry.id))

    def tag_names(self) -> list[str]:
        with self._store.read() as connection:
            return list(connection.scalars(select(tags.c.name).distinct().order_by(tags.c.name)))

    def _open(self, query: Select[int], limit: int | None) -> Listing:
        with self._store.read() as connection:
            return _listing(connection, [query], limit, scored=False)


def _listing(connection: Connection, queries: list[Select[int]], limit: int | None, *, scored: bool) -> Listing:
    ids: list[int] = []
    total = 0
    for query in queries:
        room = None if limit is None else limit - len(ids)
        found = connection.scalars(query.limit(room)).all()
        ids += found
        count = query.order_by(None).with_only_columns(func.count(questions.c.id))
        total += connection.execute(count).scalar_one() if len(found) == room else len(found)
    scores = rows.briers(connection, among(questions.c.id, ids)) if scored and ids else {}
    return Listing(rows.standing(connection, ids, scores), total)
