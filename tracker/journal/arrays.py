"""The journal read straight into numpy, with no Python object for any row."""

from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Integer, Select, Table, case, cast, func, literal, select

from tracker import clock
from tracker.journal.filters import EVERY_QUESTION
from tracker.records import AMBIGUOUS, EPOCH
from tracker.scoring import groups
from tracker.scoring.columns import (
    BY_DAY,
    DAY,
    KINDS,
    NEVER,
    SECOND,
    Floats,
    ForecastColumns,
    Ints,
    Members,
    OptionColumns,
    QuestionColumns,
    Record,
    first_deadlines,
    number_batches,
    number_titles,
)
from tracker.store.models import corrections, forecasts, options, questions, resolutions, tags

# SQLite prints integers quickly and floats inexactly, so a probability travels as a multiple of 2⁻⁶².
_UNITS = 2**62
_MISSING = -1
_JULIAN_EPOCH = 2440587.5


class Arrays:
    """The questions that meet `which`. Positions in every array refer to them in order of id."""

    def __init__(self, connection: Connection, which: ColumnElement[bool], *, by_tag: bool = False) -> None:
        self._connection, self._which = connection, which
        asked = self._questions()
        self._ids = asked.id
        made, row_ids = self._forecasts()
        now, members = round(clock.now().timestamp() * SECOND), self._tags()
        in_use = (
            connection.execute(select(func.count(tags.c.name.distinct()))).scalar_one()
            if which is not EVERY_QUESTION
            else len(members)
        )
        self.record = Record(asked, made, self._options(row_ids), now, members, in_use, by_tag)

    def _tags(self) -> Members:
        query = self._owned(tags, tags.c.name, func.group_concat(tags.c.question_id)).group_by(tags.c.name)
        return {name: np.sort(self._places(_parse(ids))) for name, ids in self._connection.execute(query)}

    def by_horizon(self) -> Members:
        q = questions.c
        days = func.coalesce(_day(q.due) - _day(q.asked_on), groups.NO_HORIZON)
        ids, horizons = self._integers(select(q.id, days).where(self._which))
        return groups.by_horizon(horizons[np.argsort(ids)])

    def _questions(self) -> QuestionColumns:
        q, r = questions.c, resolutions.c
        kind = case({name: code for code, name in enumerate(KINDS)}, value=q.kind)
        closes_at, batch = func.coalesce(q.closes_at, literal(NEVER), type_=Integer), func.coalesce(q.batch, BY_DAY)
        query = select(q.id, kind, q.asked_at, _day(q.asked_on), closes_at, batch, q.amended).where(self._which)
        columns = self._integers(query)
        order = np.argsort(columns[0], kind="stable")
        ids, kinds, asked_at, asked_on, closes, batches, amended = (column[order] for column in columns)

        happened = case({"yes": 1, AMBIGUOUS: _MISSING}, value=r.outcome, else_=0)
        owner, times, codes = self._integers(self._owned(resolutions, r.question_id, r.resolved_at, happened))
        resolved = np.searchsorted(ids, owner)
        resolved_at, outcome = np.full(len(ids), NEVER), np.full(len(ids), np.nan)
        resolved_at[resolved] = times
        outcome[resolved] = np.where(codes == _MISSING, np.nan, codes)
        with_value, values = self._floats(self._owned(resolutions, r.question_id, r.value).where(r.value.is_not(None)))
        outcome[np.searchsorted(ids, with_value)] = values

        titles = self._connection.scalars(select(q.title).where(self._which).order_by(q.id)).all()
        c = corrections.c
        moves = self._connection.execute(
            self._owned(corrections, c.question_id, c.made_at, c.old)
            .where(c.field == "deadline", c.old.is_not(None))
            .order_by(c.id)
        ).all()
        changes = [
            (
                n,
                at.timestamp() * SECOND,
                clock.close_of(datetime.strptime(old, "%a %d %b %Y").date()).timestamp() * SECOND,
            )
            for n, at, old in moves
        ]
        moved, changed_at, closed_at = np.array(changes, np.int64).reshape(-1, 3).T
        first_closes = first_deadlines(asked_at, np.searchsorted(ids, moved), changed_at, closed_at)
        batches = number_batches(batches, asked_on)
        return QuestionColumns(
            ids,
            kinds,
            asked_at,
            asked_on,
            closes,
            first_closes,
            resolved_at,
            outcome,
            batches,
            number_titles(titles),
            amended > 0,
        )

    def _forecasts(self) -> tuple[ForecastColumns, Ints]:
        f = forecasts.c
        chances = _fixed(func.coalesce(f.probability, f.confidence)), _fixed(f.crowd)
        columns = self._integers(self._owned(forecasts, f.id, f.made_at, f.question_id, *chances))
        order = np.lexsort(columns[:3])
        ids, made_at, owner, chance, crowd = (column[order] for column in columns)
        ranges, *stated_ends = self._floats(self._owned(forecasts, f.id, f.low, f.high).where(f.low.is_not(None)))
        ends = np.full((2, len(ids)), np.nan)
        ends[:, _find(ids, ranges)] = stated_ends
        return ForecastColumns(self._places(owner), made_at, _unfixed(chance), _unfixed(crowd), *ends), ids

    def _options(self, forecast_ids: Ints) -> OptionColumns:
        o, r = options.c, resolutions.c
        won = select(r.id).where(r.question_id == o.question_id, r.outcome == o.name).exists()
        query = self._owned(options, o.id, o.forecast_id, _fixed(o.probability), won)
        ids, parents, chance, has_won = self._integers(query)
        forecast = _find(forecast_ids, parents)
        order = np.lexsort((ids, forecast))
        return OptionColumns(forecast[order], _unfixed(chance[order]), has_won[order] > 0)

    def _places(self, question_ids: Ints) -> Ints:
        return np.searchsorted(self._ids, question_ids)

    def _owned(self, table: Table, *wanted: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        if self._which is EVERY_QUESTION:
            return select(*wanted)
        return select(*wanted).where(table.c.question_id.in_(select(questions.c.id).where(self._which)))

    def _integers(self, query: Select[*tuple[Any, ...]]) -> list[Ints]:
        """Each column comes back as one string, which takes half the time of fetching rows."""
        joined = query.with_only_columns(*map(func.group_concat, query.selected_columns))
        return [_parse(text) for text in self._connection.execute(joined).one()]

    def _floats(self, query: Select[*tuple[Any, ...]]) -> list[Floats]:
        columns = list(zip(*self._connection.execute(query).all(), strict=True))
        return [np.array(column, float) for column in columns or [()] * len(query.selected_columns)]


def local_days(moments: Ints) -> Ints:
    """The user's day of each moment, found by asking the clock once a day rather than once a moment."""
    in_utc = set(np.unique_counts(moments // DAY).values.tolist())
    days = sorted({day + nearby for day in in_utc for nearby in (-1, 0, 1)})
    starts = [round(clock.start_of(EPOCH.date() + timedelta(days=day)).timestamp()) * SECOND for day in days]
    return np.array(days, np.int64)[np.searchsorted(starts, moments, side="right") - 1]


def _find(ids: Ints, wanted: NDArray[Any]) -> Ints:
    order = np.argsort(ids, kind="stable")
    return order[np.searchsorted(ids[order], wanted)]


def _parse(joined: str | None) -> Ints:
    return np.fromstring(joined or "", np.int64, sep=",")


def _day(column: ColumnElement[date]) -> ColumnElement[int]:
    return cast(func.julianday(column) - _JULIAN_EPOCH, Integer)


def _fixed(chance: ColumnElement[float]) -> ColumnElement[int]:
    return func.coalesce(cast(chance * _UNITS, Integer), _MISSING)


def _unfixed(units: Ints) -> Floats:
    return np.where(units == _MISSING, np.nan, units / _UNITS)
