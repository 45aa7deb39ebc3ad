"""Reads the journal as `Columns`, for scoring. numpy is imported only once the tables have been asked for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sqlalchemy import Connection, case, exists, func

from tracker.parsing.outcomes import AMBIGUOUS, YES
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS
from tracker.store.filtering import EVERY_QUESTION, filter_clause, is_in
from tracker.store.packed import Selection, WhereClause, fetch_ahead, fetch_packed
from tracker.store.schema import forecasts, options, questions, resolutions, tags

if TYPE_CHECKING:
    from tracker.scoring.columns import Columns

_MEASURE = case({name: int(kind.measure) for name, kind in KINDS.items()}, value=questions.c.kind).label("measure")
_IS_YES = resolutions.c.outcome.is_(YES).label("is_yes")
_IS_AMBIGUOUS = resolutions.c.outcome.is_(AMBIGUOUS).label("is_ambiguous")
_WON = (
    exists()
    .where(resolutions.c.question_id == options.c.question_id, resolutions.c.outcome == options.c.name)
    .label("won")
)
_TIMES = ("asked_at", "asked_on", "due", "closes_at")
# `assemble_columns` takes the tables in this order.
_SELECTIONS = (
    Selection.of(questions, *_TIMES, "amended", "series", "title", "batch", _MEASURE),
    Selection.of(forecasts, "question_id", "made_at", "probability", "confidence", "crowd", "low", "high"),
    Selection.of(tags, "question_id", "name"),
    Selection.of(options, "forecast_id", "probability", _WON),
    Selection.of(resolutions, "question_id", "resolved_at", "value", _IS_YES, _IS_AMBIGUOUS),
)


def read_columns(connection: Connection, where: Filter) -> Columns:
    """Read all the questions that pass a filter, which may be many."""
    clause = filter_clause(where)
    with fetch_ahead(connection, clause, _SELECTIONS) as tables:
        import tracker.scoring.summary  # noqa: F401  # It will be needed, and loads for free while SQLite is busy.
        from tracker.store.assembly import assemble_columns

        columns = assemble_columns(connection, clause, tables)
    if clause is EVERY_QUESTION:
        return columns
    in_use = connection.scalar(func.count(tags.c.name.distinct())) or 0
    return replace(columns, tags_in_use=in_use, is_chosen_by_tag=bool(where.tags))


def read_questions(connection: Connection, ids: Sequence[int]) -> Columns:
    return read_where(connection, is_in(questions.c.id, ids))


def read_where(connection: Connection, clause: WhereClause) -> Columns:
    """Read what is usually a few questions, for which a second thread would not pay."""
    from tracker.store.assembly import assemble_columns

    return assemble_columns(connection, clause, (fetch_packed(connection, clause, each) for each in _SELECTIONS))
