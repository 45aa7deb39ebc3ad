"""Questions as they stand, with what scoring says of each. numpy is loaded only where there is something to judge."""

from collections.abc import Sequence

from sqlalchemy import Connection

from tracker import clock
from tracker.questions.records import Entry, Question
from tracker.store import entries
from tracker.store.filtering import at_least


def standing(connection: Connection, found: Sequence[Entry]) -> list[Question]:
    now = clock.now()
    resolved = [entry.id for entry in found if entry.resolution]
    if not resolved:
        return [Question.of(entry, now) for entry in found]
    from tracker.scoring.per_question import briers, judged_places
    from tracker.store.columns import read_where

    columns = read_where(connection, at_least(connection, resolved))
    scores, places = briers(columns), judged_places(columns)
    return [Question.of(entry, now, places.get(entry.id), scores.get(entry.id)) for entry in found]


def standing_by_id(connection: Connection, ids: Sequence[int]) -> list[Question]:
    """In the order of `ids`."""
    found = {entry.id: entry for entry in entries.load(connection, at_least(connection, ids))} if ids else {}
    return standing(connection, [found[number] for number in ids])


def uncounted(connection: Connection, entry: Entry) -> list[str | None]:
    """For each forecast: "slip", "hindsight", or None if it stands."""
    if len(entry.forecasts) == 1 and not entry.resolution:
        return [None]
    from tracker.scoring.per_question import why_uncounted
    from tracker.store.columns import read_questions

    return why_uncounted(read_questions(connection, [entry.id]))


def first_counted(connection: Connection, entry: Entry) -> int:
    """The place of the forecast that is scored."""
    reasons = uncounted(connection, entry)
    return reasons.index(None) if None in reasons else 0
