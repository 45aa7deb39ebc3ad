"""Gives the current time, converts between moments and local days, and parses typed times against the present.

A moment is a timezone-aware datetime. A bare day is a date with no time.
"""

import re
from datetime import UTC, date, datetime, time, timedelta

from tracker.errors import AmbiguousTextError, InputError
from tracker.parsing.days import FORWARD, format_day, parse_span, parse_when

TICK = timedelta(microseconds=1)
# Windows knows no local time before 1970, so earlier times take the offset of this day.
_FIRST_KNOWN = datetime(1970, 1, 5)


def now() -> datetime:
    return datetime.now(UTC)


def today() -> date:
    return day_of(now())


def to_local(moment: datetime) -> datetime:
    return moment.astimezone(max(moment, _FIRST_KNOWN.replace(tzinfo=UTC)).astimezone().tzinfo)


def day_of(moment: datetime) -> date:
    return to_local(moment).date()


def start_of(day: date) -> datetime:
    return first_moment(datetime.combine(day, time()))


def end_of(day: date) -> datetime:
    """Return the first moment after `day`. A day does not last 24 hours when the clocks change."""
    return start_of(day + timedelta(days=1))


def first_moment(when: date | datetime) -> datetime:
    """Return the moment that a time names (local unless it has an offset), or the start of a bare day."""
    if not isinstance(when, datetime):
        return start_of(when)
    if when.tzinfo is None and when < _FIRST_KNOWN:
        when = when.replace(tzinfo=_FIRST_KNOWN.astimezone().tzinfo)
    moment = when.astimezone(UTC)
    if when.tzinfo is None and to_local(moment).replace(tzinfo=None) < when:  # The clocks skipped it.
        return when.replace(fold=1).astimezone(UTC)
    return moment


def last_moment(when: date | datetime, present: datetime) -> datetime:
    """Return the moment that a time names, or the end of a bare day. Today ends at the present."""
    if isinstance(when, datetime) or start_of(when) > present:
        return first_moment(when)
    return min(end_of(when) - TICK, present)


def parse_past(when: str | date | datetime) -> date | datetime:
    """Return the day or time that `--at` names, which must have begun."""
    named = parse_when(when if isinstance(when, str) else when.isoformat(), to_local(now()))
    if first_moment(named) > now():
        raise InputError(f"{named} is in the future. --at records something that has already happened.")
    return named


def parse_deadline(by: str | date, when: datetime | None = None, not_before: date | None = None) -> date | None:
    """Return the day that the deadline `by` names, counted from `when` or from now. Return None for "none"."""
    present = to_local(when or now())
    text, first = by if isinstance(by, str) else f"{by:%Y-%m-%d}", not_before or present.date()
    if text.strip().lower() == "none":
        return None
    day = parse_span(text, present, FORWARD).last
    # People count minutes in fives, and seldom months.
    if (bare := re.search(r"(?i)\b(\d*[05]) ?m\b", text)) and int(bare[1]):
        minutes, months = f"{bare[1]}min", f"{bare[1]}mo"
        soon = parse_span(text.replace(bare[0], minutes), present, FORWARD).last
        meanings = {minutes: "today" if soon == today() else format_day(soon), months: format_day(day)}
        raise AmbiguousTextError(bare[0], meanings)
    if day < first:
        raise InputError(f"{format_day(day)} is too early. Give {format_day(first)} or a later day.")
    return day


def reference_time(at: str | date | datetime | None) -> datetime:
    """Return the local time that words such as "tomorrow" count from: that of `--at`, or the present."""
    return to_local(now() if at is None else first_moment(parse_past(at)))
