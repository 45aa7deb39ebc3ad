"""Setting and moving deadlines."""

from datetime import date

from tracker import clock
from tracker.errors import InputError
from tracker.journal.core import Change
from tracker.parsing.days import FORWARD, parse_span, say_day


def parse_deadline(by: str | date, today: date, earliest: date) -> date | None:
    """The day that `by` names when said `today`, or None for "none"."""
    text = by if isinstance(by, str) else f"{by:%Y-%m-%d}"
    if text.strip().lower() == "none":
        return None
    day = parse_span(text, today, FORWARD).last
    if day < earliest:
        raise InputError(f"{say_day(day)} is too early. Give {say_day(earliest)} or a later day.")
    return day


def move_deadline(change: Change, due: date | None, *, renew: bool = False) -> None:
    """`renew` closes the same day afresh in this time zone, where it may not be over yet."""
    old = change.entry.due
    if due != old:
        change.keep_old("deadline", say_day(old) if old else None, say_day(due) if due else None)
        if len(change.entry.forecasts) > 1:  # It moves their weights.
            change.alters_score()
    if due != old or renew:
        change.set(due=due, closes_at=clock.close_of(due) if due else None, snoozed_until=None)
