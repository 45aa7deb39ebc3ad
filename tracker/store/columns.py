"""The reader of columns: a journal's tables, put together as scoring wants them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection, Integer, case, exists, func, select, type_coerce

from tracker import clock
from tracker.local_days import day_starts, to_microseconds
from tracker.parsing.outcomes import AMBIGUOUS, YES
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS
from tracker.scoring.columns import (
    BY_DAY,
    NEVER,
    Columns,
    ForecastColumns,
    IndexGroups,
    Ints,
    OptionColumns,
    QuestionColumns,
    first_deadlines,
    number_batches,
    number_titles,
)
from tracker.scoring.groups import group_indexes
from tracker.store.arrays import WhereClause, read_arrays, read_sparse
from tracker.store.filtering import EVERY_QUESTION, belongs_to, filter_clause, is_in
from tracker.store.schema import corrections, forecasts, options, questions, resolutions, tags

_MEASURE = case({name: int(kind.measure) for name, kind in KINDS.items()}, value=questions.c.kind).label("measure")
_IS_YES = resolutions.c.outcome.is_(YES).label("is_yes")
_IS_AMBIGUOUS = resolutions.c.outcome.is_(AMBIGUOUS).label("is_ambiguous")
_WON = (
    exists()
    .where(resolutions.c.question_id == options.c.question_id, resolutions.c.outcome == options.c.name)
    .label("won")
)


def read_columns(connection: Connection, where: Filter) -> Columns:
    clause = filter_clause(where)
    columns = read_where(connection, clause)
    if clause is EVERY_QUESTION:
        return columns
    in_use = connection.scalar(func.count(tags.c.name.distinct())) or 0
    return replace(columns, tags_in_use=in_use, is_chosen_by_tag=bool(where.tags))


def read_questions(connection: Connection, ids: Sequence[int]) -> Columns:
    return read_where(connection, is_in(questions.c.id, ids))


def read_where(connection: Connection, clause: WhereClause) -> Columns:
    as_stored = ("asked_at", "asked_on", "due", "closes_at", "amended", "series")
    asked = read_arrays(connection, questions, clause, *as_stored, "title", "batch", _MEASURE)
    made = read_arrays(connection, forecasts, clause, "question_id", "made_at", "probability")
    made |= read_sparse(connection, forecasts, clause, made["id"], "confidence", "crowd", "low", "high")
    answers = read_arrays(connection, resolutions, clause, "question_id", "resolved_at", _IS_YES, _IS_AMBIGUOUS)
    answers |= read_sparse(connection, resolutions, clause, answers["id"], "value")
    ids = asked["id"]

    answered = np.searchsorted(ids, answers["question_id"])
    resolved_at, outcome = np.full(len(ids), NEVER), np.full(len(ids), np.nan)
    resolved_at[answered] = answers["resolved_at"]
    outcome[answered] = np.where(np.isnan(answers["value"]), answers["is_yes"], answers["value"])
    outcome[answered[answers["is_ambiguous"]]] = np.nan
    question_columns = QuestionColumns(
        **{name: asked[name] for name in ("id", "measure", *as_stored)},
        name=asked["title"],
        first_closes_at=_read_first_deadlines(connection, clause, ids, asked["asked_at"]),
        resolved_at=resolved_at,
        outcome=outcome,
        batch=number_batches(asked["batch"], asked["asked_on"]),
        title=number_titles(np.where(asked["series"].astype(bool), asked["series"], asked["title"]).tolist()),
    )

    in_order = np.argsort(made["question_id"], kind="stable")
    forecast_columns = ForecastColumns(
        question=np.searchsorted(ids, made["question_id"][in_order]),
        probability=np.fmax(made["probability"], made["confidence"])[in_order],  # One of the two is NaN.
        **{name: made[name][in_order] for name in ("made_at", "crowd", "low", "high")},
    )

    listed = read_arrays(connection, options, clause, "forecast_id", "probability", _WON)
    forecast = np.argsort(in_order)[np.searchsorted(made["id"], listed["forecast_id"])]
    by_forecast = np.argsort(forecast, kind="stable")
    option_columns = OptionColumns(
        forecast[by_forecast], listed["probability"][by_forecast], listed["won"][by_forecast]
    )

    members, now = _read_tags(connection, clause, ids), to_microseconds(clock.now())
    is_dated = bool((asked["batch"] == BY_DAY).any())
    return Columns(question_columns, forecast_columns, option_columns, now, members, len(members), is_dated=is_dated)


def _read_first_deadlines(connection: Connection, clause: WhereClause, ids: Ints, asked_at: Ints) -> Ints:
    c, r = corrections.c, resolutions.c
    was_answered = select(r.id).where(r.question_id == c.question_id, r.recorded_at < c.made_at).exists()
    query = select(c.question_id, type_coerce(c.made_at, Integer), c.old).order_by(c.id)
    query = query.where(belongs_to(corrections, clause), c.field == "deadline", c.old.is_not(None), ~was_answered)
    moves = np.fromiter(
        map(tuple, connection.execute(query)), [("question_id", "i8"), ("made_at", "i8"), ("due", "M8[D]")]
    )
    closed_at = day_starts(moves["due"].astype(np.int64) + 1)
    return first_deadlines(asked_at, np.searchsorted(ids, moves["question_id"]), moves["made_at"], closed_at)


def _read_tags(connection: Connection, clause: WhereClause, ids: Ints) -> IndexGroups:
    used = read_arrays(connection, tags, clause, "name", "question_id")
    names = sorted(set(used["name"]))
    numbers = {name: number for number, name in enumerate(names)}
    uses = group_indexes(np.fromiter(map(numbers.__getitem__, used["name"]), np.int64))
    return {names[number]: np.searchsorted(ids, np.sort(used["question_id"][own])) for number, own in uses.items()}
