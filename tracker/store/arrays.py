"""The journal read straight into numpy, with no Python object for any row."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Integer, LargeBinary, Select, Table, case, cast, func, literal, select

from tracker import clock
from tracker.filters import Filter
from tracker.kinds import KINDS
from tracker.local_days import microseconds, starts_of
from tracker.parsing.outcomes import AMBIGUOUS
from tracker.scoring import columns
from tracker.scoring.columns import (
    BY_DAY,
    NEVER,
    NO_DEADLINE,
    Floats,
    ForecastColumns,
    Ints,
    Members,
    OptionColumns,
    QuestionColumns,
    Record,
)
from tracker.store.filtering import EVERY_QUESTION, among, condition
from tracker.store.models import corrections, forecasts, options, questions, resolutions, tags

# SQLite prints integers quickly and floats inexactly, so a probability travels as a multiple of 2⁻⁶².
_UNITS = 2**62
_MISSING = -1
_JULIAN_EPOCH = 2440587.5
Query = Select[*tuple[Any, ...]]


def read_record(connection: Connection, where: Filter) -> Record:
    which = condition(where)
    record = _Reader(connection, which).record()
    in_use = len(record.tags) if which is EVERY_QUESTION else connection.scalar(func.count(tags.c.name.distinct()))
    return replace(record, tags_in_use=in_use or 0, is_chosen_by_tag=bool(where.tags))


def read_questions(connection: Connection, ids: Sequence[int]) -> Record:
    record = _Reader(connection, among(questions.c.id, ids)).record()
    return replace(record, tags_in_use=len(record.tags))


class _Reader:
    """Positions in every array refer to the questions that meet `which`, in order of id."""

    def __init__(self, connection: Connection, which: ColumnElement[bool]) -> None:
        self._connection, self._which = connection, which

    def record(self) -> Record:
        asked, is_dated = self._questions()
        made, row_ids = self._forecasts(asked.id)
        now = microseconds(clock.now())
        return Record(asked, made, self._options(row_ids), now, self._tags(asked.id), is_dated=is_dated)

    def _questions(self) -> tuple[QuestionColumns, bool]:
        q = questions.c
        wanted = {
            "id": q.id,
            "measure": case({name: int(kind.measure) for name, kind in KINDS.items()}, value=q.kind),
            "asked_at": q.asked_at,
            "asked_on": _day(q.asked_on),
            "due": func.coalesce(_day(q.due), NO_DEADLINE),
            "closes_at": func.coalesce(q.closes_at, literal(NEVER), type_=Integer),
            "batch": func.coalesce(q.batch, BY_DAY),
            "amended": q.amended,
        }
        query = select(
            *map(func.group_concat, wanted.values()),
            cast(func.group_concat(func.coalesce(q.series, q.title), "\n"), LargeBinary),
        )
        *joined, titles = self._connection.execute(query.where(self._which)).one()
        found = dict(zip(wanted, map(_parse, joined), strict=True))
        found["title"] = columns.number_titles(titles or b"")
        order = np.argsort(found["id"], kind="stable")
        own: dict[str, Any] = {name: column[order] for name, column in found.items()}
        is_dated = bool((own["batch"] == BY_DAY).any())
        own["resolved_at"], own["outcome"] = self._resolutions(own["id"])
        own["first_closes_at"] = self._first_deadlines(own["id"], own["asked_at"])
        own["batch"], own["amended"] = columns.number_batches(own["batch"], own["asked_on"]), own["amended"] > 0
        return QuestionColumns(**own), is_dated

    def _resolutions(self, ids: Ints) -> tuple[Ints, Floats]:
        r = resolutions.c
        happened = case({"yes": 1, AMBIGUOUS: _MISSING}, value=r.outcome, else_=0)
        owner, times, codes = self._integers(self._owned(resolutions, r.question_id, r.resolved_at, happened))
        resolved, resolved_at, outcome = (
            np.searchsorted(ids, owner),
            np.full(len(ids), NEVER),
            np.full(len(ids), np.nan),
        )
        resolved_at[resolved], outcome[resolved] = times, np.where(codes == _MISSING, np.nan, codes)
        with_value, values = self._floats(self._owned(resolutions, r.question_id, r.value).where(r.value.is_not(None)))
        outcome[np.searchsorted(ids, with_value)] = values
        return resolved_at, outcome

    def _first_deadlines(self, ids: Ints, asked_at: Ints) -> Ints:
        c, r = corrections.c, resolutions.c
        was_answered = select(r.id).where(r.question_id == c.question_id, r.recorded_at < c.made_at).exists()
        query = self._owned(corrections, c.id, c.question_id, c.made_at, _day(func.json_extract(c.old, "$")))
        found = self._integers(query.where(c.field == "deadline", c.old.is_not(None), ~was_answered))
        _, owner, changed_at, due = (column[np.argsort(found[0])] for column in found)
        return columns.first_deadlines(asked_at, np.searchsorted(ids, owner), changed_at, starts_of(due + 1))

    def _forecasts(self, question_ids: Ints) -> tuple[ForecastColumns, Ints]:
        f = forecasts.c
        chances = _fixed(func.coalesce(f.probability, f.confidence)), _fixed(f.crowd)
        found = self._integers(self._owned(forecasts, f.id, f.question_id, f.made_at, *chances))
        order = np.lexsort(found[:2])
        ids, owner, made_at, chance, crowd = (column[order] for column in found)
        ranges, *stated_ends = self._floats(self._owned(forecasts, f.id, f.low, f.high).where(f.low.is_not(None)))
        low, high = ends = np.full((2, len(ids)), np.nan)
        ends[:, _find(ids, ranges)] = stated_ends
        question = np.searchsorted(question_ids, owner)
        return ForecastColumns(question, made_at, _unfixed(chance), _unfixed(crowd), low, high), ids

    def _options(self, forecast_ids: Ints) -> OptionColumns:
        o, r = options.c, resolutions.c
        won = select(r.id).where(r.question_id == o.question_id, r.outcome == o.name).exists()
        query = self._owned(options, o.id, o.forecast_id, _fixed(o.probability), won)
        ids, parents, chance, has_won = self._integers(query)
        forecast = _find(forecast_ids, parents)
        order = np.lexsort((ids, forecast))
        return OptionColumns(forecast[order], _unfixed(chance[order]), has_won[order] > 0)

    def _tags(self, ids: Ints) -> Members:
        query = self._owned(tags, tags.c.name, func.group_concat(tags.c.question_id)).group_by(tags.c.name)
        return {name: np.searchsorted(ids, np.sort(_parse(owners))) for name, owners in self._connection.execute(query)}

    def _owned(self, table: Table, *wanted: ColumnElement[Any]) -> Query:
        if self._which is EVERY_QUESTION:
            return select(*wanted)
        return select(*wanted).where(table.c.question_id.in_(select(questions.c.id).where(self._which)))

    def _integers(self, query: Query) -> list[Ints]:
        """Each column comes back as one string, which takes half the time of fetching rows."""
        joined = query.with_only_columns(*map(func.group_concat, query.selected_columns))
        return [_parse(text) for text in self._connection.execute(joined).one()]

    def _floats(self, query: Query) -> list[Floats]:
        found = list(zip(*self._connection.execute(query).all(), strict=True))
        return [np.array(column, float) for column in found or [()] * len(query.selected_columns)]


def _find(ids: Ints, wanted: Ints | Floats) -> Ints:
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
