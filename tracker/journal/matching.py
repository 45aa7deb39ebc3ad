"""Which of the journal's questions and forecasts a file is talking about."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from datetime import timedelta
from operator import attrgetter

from sqlalchemy import Connection

from tracker import clock
from tracker.formats.reading import Foreign
from tracker.journal.filters import among
from tracker.records import Entry, Forecast
from tracker.store import entries
from tracker.store.models import questions


def by_uid(connection: Connection, uids: Iterable[str]) -> dict[str, Entry]:
    return {entry.uid: entry for entry in entries.load(connection, among(questions.c.uid, uids))}


def pair_lookalikes(connection: Connection, groups: list[list[Foreign]]) -> None:
    """Rows with one title may have been moved or added to, so each takes the uid of the question it resembles."""
    known = by_uid(connection, (entry.uid for rows in groups for entry in rows))
    for rows in groups:
        spare = dict.fromkeys(entry.uid for entry in rows)
        for likeness in (_probability_and_outcome, _probability):
            waiting: dict[object, deque[str]] = defaultdict(deque)
            for uid in filter(known.__contains__, spare):
                waiting[likeness(known[uid])].append(uid)
            unpaired = []
            for entry in rows:
                if queue := waiting[likeness(entry)]:
                    entry.uid = queue.popleft()
                    del spare[entry.uid]
                else:
                    unpaired.append(entry)
            rows = unpaired
        for entry, uid in zip(rows, spare, strict=True):
            entry.uid = uid


def _probability(entry: Entry) -> object:
    return entry.forecasts[0].probability


def _probability_and_outcome(entry: Entry) -> object:
    return _probability(entry), entry.resolution and entry.resolution.outcome


def pair_forecasts(ours: Entry, theirs: Entry) -> Iterator[tuple[Forecast, Forecast | None]]:
    """Each of the file's forecasts, and the journal's that was made at the same time, if any."""
    # Times shift if the file gives none, or local ones that were read in another zone before.
    # Two zones may also change their clocks on different days.
    shift = ours.asked_at - theirs.asked_at
    tolerance = timedelta(hours=1) if shift else timedelta()
    unmatched, time_of = list(ours.forecasts), attrgetter("made_at")
    for forecast in theirs.forecasts:
        made_at = forecast.made_at + shift
        first = bisect_left(unmatched, made_at - tolerance, key=time_of)
        same_time = range(first, bisect_right(unmatched, made_at + tolerance, key=time_of))
        place = next((at for at in same_time if unmatched[at].belief == forecast.belief), first)
        yield forecast._replace(made_at=min(made_at, clock.now())), unmatched.pop(place) if same_time else None
