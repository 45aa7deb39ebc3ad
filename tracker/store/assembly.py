"""Puts a journal's tables together as scoring wants them."""

from collections.abc import Iterator

import numpy as np
from sqlalchemy import Connection, Integer, select, type_coerce

from tracker import clock
from tracker.local_days import day_starts
from tracker.questions.records import to_microseconds
from tracker.scoring.columns import (
    BY_DAY,
    NEVER,
    Columns,
    Floats,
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
from tracker.store.arrays import Arrays, parse_table
from tracker.store.filtering import belongs_to
from tracker.store.packed import PackedTable, WhereClause
from tracker.store.schema import corrections, resolutions


def assemble_columns(connection: Connection, clause: WhereClause, tables: Iterator[PackedTable]) -> Columns:
    """Build the columns of the questions that meet `clause`, from the tables that `columns.py` selects.

    Each table is worked on before the next is taken, since that one may still be on its way.
    """
    questions = parse_table(next(tables))
    ids = questions["id"]
    series_or_title = np.where(questions["series"].astype(bool), questions["series"], questions["title"])
    title_numbers = number_titles(series_or_title.tolist())
    batch_numbers = number_batches(questions["batch"], questions["asked_on"])
    forecasts = parse_table(next(tables))
    members = _group_by_tag(parse_table(next(tables)), ids)
    options = parse_table(next(tables))
    resolved_at, outcome = _place_answers(parse_table(next(tables)), ids)

    as_stored = ("id", "measure", "asked_at", "asked_on", "due", "closes_at", "amended", "series")
    question_columns = QuestionColumns(
        **{name: questions[name] for name in as_stored},
        name=questions["title"],
        first_closes_at=_read_first_deadlines(connection, clause, ids, questions["asked_at"]),
        resolved_at=resolved_at,
        outcome=outcome,
        batch=batch_numbers,
        title=title_numbers,
    )

    in_order = np.argsort(forecasts["question_id"], kind="stable")
    forecast_columns = ForecastColumns(
        question=np.searchsorted(ids, forecasts["question_id"][in_order]),
        probability=np.fmax(forecasts["probability"], forecasts["confidence"])[in_order],  # One of the two is NaN.
        **{name: forecasts[name][in_order] for name in ("made_at", "crowd", "low", "high")},
    )

    forecast = np.argsort(in_order)[np.searchsorted(forecasts["id"], options["forecast_id"])]
    by_forecast = np.argsort(forecast, kind="stable")
    option_columns = OptionColumns(
        forecast[by_forecast], options["probability"][by_forecast], options["won"][by_forecast]
    )

    now, is_dated = to_microseconds(clock.now()), bool((questions["batch"] == BY_DAY).any())
    return Columns(question_columns, forecast_columns, option_columns, now, members, len(members), is_dated=is_dated)


def _place_answers(answers: Arrays, ids: Ints) -> tuple[Ints, Floats]:
    """Return when each question was resolved, and its outcome."""
    answered = np.searchsorted(ids, answers["question_id"])
    resolved_at, outcome = np.full(len(ids), NEVER), np.full(len(ids), np.nan)
    resolved_at[answered] = answers["resolved_at"]
    outcome[answered] = np.where(np.isnan(answers["value"]), answers["is_yes"], answers["value"])
    outcome[answered[answers["is_ambiguous"]]] = np.nan
    return resolved_at, outcome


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


def _group_by_tag(tags: Arrays, ids: Ints) -> IndexGroups:
    names = sorted(set(tags["name"]))
    numbers = {name: number for number, name in enumerate(names)}
    uses = group_indexes(np.fromiter(map(numbers.__getitem__, tags["name"]), np.int64))
    return {names[number]: np.searchsorted(ids, np.sort(tags["question_id"][own])) for number, own in uses.items()}
