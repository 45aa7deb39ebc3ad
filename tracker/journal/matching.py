"""Which of the journal's questions a file is talking about."""

from collections import defaultdict, deque

from sqlalchemy import Connection

from tracker.formats.reading import Contents
from tracker.records import Entry
from tracker.store import entries


def pair_lookalikes(connection: Connection, contents: Contents) -> dict[str, str]:
    """Rows with one title may have been moved or added to, so each takes the uid of the question it resembles."""
    known = entries.by_uid(connection, (entry.uid for rows in contents.lookalikes for entry in rows))
    paired = {}
    for rows in contents.lookalikes:
        spare = dict.fromkeys(entry.uid for entry in rows)
        for likeness in (_probability_and_outcome, _probability):
            waiting: dict[object, deque[str]] = defaultdict(deque)
            for uid in filter(known.__contains__, spare):
                waiting[likeness(known[uid])].append(uid)
            unpaired = []
            for entry in rows:
                if queue := waiting[likeness(entry)]:
                    paired[entry.uid] = queue.popleft()
                    del spare[paired[entry.uid]]
                else:
                    unpaired.append(entry)
            rows = unpaired
        paired.update(zip((entry.uid for entry in rows), spare, strict=True))
    return paired


def _probability(entry: Entry) -> object:
    return entry.forecasts[0].probability


def _probability_and_outcome(entry: Entry) -> object:
    return _probability(entry), entry.resolution and entry.resolution.outcome
