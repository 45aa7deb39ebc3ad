"""Works out how far a forecast that something happens by a deadline should have fallen as time runs out."""

from datetime import datetime

from tracker.parsing.wording import Wording, wording_of
from tracker.questions.records import Entry


def remaining_chance(entry: Entry, now: datetime) -> float | None:
    """Return what the latest forecast p implies if the event has not happened yet, and was as likely on any day.

    That is 1 − (1 − p)^f, where f is the share of the forecast's time that is left.
    """
    latest = entry.forecasts[-1]
    if latest.probability is None or entry.resolution or not entry.closes_at or entry.is_overdue(now):
        return None
    if wording_of(entry.title) is not Wording.DEADLINE:
        return None
    share_left = (entry.closes_at - now) / (entry.closes_at - min(latest.made_at, now))
    return 1 - float((1 - latest.probability) ** share_left)
