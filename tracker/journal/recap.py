"""Summarize the questions that were resolved in a period, which this module calls "settled".

It draws no conclusion about calibration: YES tends to be resolved early, so such a sample is biased.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, func, select

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.parsing.days import parse_past_period
from tracker.questions.filters import Filter
from tracker.questions.kinds.base import Measure
from tracker.questions.records import Question
from tracker.scoring.columns import mean_or_none
from tracker.scoring.methods import score_forecasts
from tracker.store import entries
from tracker.store.columns import read_questions
from tracker.store.filtering import filter_clause, is_in
from tracker.store.ledger import Ledger
from tracker.store.schema import questions, resolutions
from tracker.store.summaries import summarize_by_id, summarize_questions

MAX_SURPRISES = 3


class Surprise(NamedTuple):
    """A question whose first forecast scored worse than even odds would have."""

    question: Question
    why: str | None  # The reason that was given at the time.
    lessons: list[str]


class Updates(NamedTuple):
    """The Brier scores of the yes/no questions that were updated."""

    questions: int
    first_brier: float | None
    last_brier: float | None


@dataclass(frozen=True)
class Recap:
    """A period's results. `scored`, `came_true`, `expected` and `brier` cover first forecasts on yes/no questions."""

    first_day: date
    last_day: date
    settled: list[Question]
    settled_count: int
    asked: int
    scored: int
    came_true: int
    expected: float
    brier: float | None
    surprises: list[Surprise]
    updates: Updates


def build_recap(ledger: Ledger, period: str | date | None, where: Filter, most_listed: int | None = None) -> Recap:
    """Build the recap of a period. If more than `most_listed` questions were resolved, they are only counted."""
    first, last = _parse_period(period)
    clause, resolved_at = filter_clause(where), resolutions.c.resolved_at
    in_period = (resolved_at >= clock.start_of(first)) & (resolved_at < clock.end_of(last))
    with ledger.reading() as connection:
        query = select(questions.c.id).join(resolutions).where(clause, in_period).order_by(resolved_at, questions.c.id)
        ids = connection.scalars(query).all()
        count = select(func.count()).select_from(questions).where(clause, questions.c.asked_on.between(first, last))
        columns = read_questions(connection, ids)
        scored = score_forecasts(columns)
        brier, is_binary = scored.brier[scored.first], columns.questions.measure[scored.question] == Measure.CHANCE
        is_updated = is_binary & (scored.last > scored.first)
        worst = [
            index
            for index in np.argsort(-brier, kind="stable")[:MAX_SURPRISES]
            if brier[index] > scored.baseline[index] + 1e-9
        ]
        return Recap(
            first_day=first,
            last_day=last,
            settled=summarize_by_id(connection, ids if most_listed is None or len(ids) <= most_listed else []),
            settled_count=len(ids),
            asked=connection.scalar(count) or 0,
            scored=int(is_binary.sum()),
            came_true=int(columns.questions.outcome[scored.question[is_binary]].sum()),
            expected=round(float(columns.forecasts.probability[scored.forecast[scored.first[is_binary]]].sum()), 9),
            brier=mean_or_none(brier[is_binary]),
            surprises=_load_surprises(connection, columns.questions.id[scored.question[worst]].tolist()),
            updates=Updates(
                int(is_updated.sum()),
                mean_or_none(brier[is_updated]),
                mean_or_none(scored.brier[scored.last[is_updated]]),
            ),
        )


def _parse_period(period: str | date | None) -> tuple[date, date]:
    """Return the first and last day of a period."""
    today = clock.today()
    if period is None:
        return today - timedelta(days=6), today
    span = parse_past_period(str(period), today)
    if span.first > today:
        raise InputError(f"{quoted(period)} has not begun yet. Try last month, 2026 or 30d.")
    return span.first, min(span.last, today)


def _load_surprises(connection: Connection, ids: list[int]) -> list[Surprise]:
    by_id = {entry.id: entry for entry in entries.load_entries(connection, is_in(questions.c.id, ids))}
    worst_first, surprises = [by_id[number] for number in ids], []
    for entry, question in zip(worst_first, summarize_questions(connection, worst_first), strict=True):
        why = next((each.why for each in entry.forecasts if each.why and each.belief == question.scored), None)
        surprises.append(Surprise(question, why, entry.lessons))
    return surprises
