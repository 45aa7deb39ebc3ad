"""Summaries of questions, with their scores. numpy is loaded only if one of them is resolved."""

from collections.abc import Sequence

from sqlalchemy import Connection

from tracker import clock
from tracker.questions.records import Entry, Question
from tracker.store import entries
from tracker.store.filtering import covering_clause


def summarize_questions(connection: Connection, found: Sequence[Entry]) -> list[Question]:
    now = clock.now()
    resolved = [entry.id for entry in found if entry.resolution]
    if not resolved:
        return [Question.of(entry, now) for entry in found]
    from tracker.scoring.per_question import brier_by_id, scored_index_by_id
    from tracker.store.columns import read_where

    columns = read_where(connection, covering_clause(connection, resolved))
    scores, indexes = brier_by_id(columns), scored_index_by_id(columns)
    return [Question.of(entry, now, indexes.get(entry.id), scores.get(entry.id)) for entry in found]


def summarize_by_id(connection: Connection, ids: Sequence[int]) -> list[Question]:
    """Load and summarize questions, in the order of `ids`."""
    found = (
        {entry.id: entry for entry in entries.load_entries(connection, covering_clause(connection, ids))} if ids else {}
    )
    return summarize_questions(connection, [found[number] for number in ids])


def uncounted_reasons(connection: Connection, entry: Entry) -> list[str | None]:
    """Return why each forecast is not scored: "slip", "hindsight", or None if it counts."""
    if len(entry.forecasts) == 1 and not entry.resolution:
        return [None]
    from tracker.scoring.per_question import why_uncounted
    from tracker.store.columns import read_questions

    return why_uncounted(read_questions(connection, [entry.id]))


def scored_forecast_index(connection: Connection, entry: Entry) -> int:
    """Return the index of the forecast that is scored."""
    reasons = uncounted_reasons(connection, entry)
    return reasons.index(None) if None in reasons else 0
