"""The dates and times that phones and notes apps put before a line."""

import re
from datetime import date, datetime

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.parsing.days import MONTH, WEEKDAY, parse_when, strip_zone_name

_DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:(?:{WEEKDAY})\.?,? )?(?:\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?/\d\d?(?=,? \d\d?:)"
    rf"|(?:\d\d?(?:st|nd|rd|th|\.)? (?:{MONTH})\.?|(?:{MONTH})\.? \d\d?(?:st|nd|rd|th)?)(?:,? \d{{4}})?)"
)
_TIME = (
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?"
    r"(?:z| ?[+-]\d\d:?\d\d|[+-]\d\d| (?:utc|gmt)(?:[+-]\d\d?(?::\d\d)?)?"
    r"| (?-i:[ECMP][SD]T|[CEW]ES?T|[BIJ]ST|AE[SD]T))?"
)
_LOOSE_TIME = r"(?:[01]\d|2[0-3]|[1-9])(?:[.h][0-5]\d(?: ?[ap]m)?| ?[ap]m)"  # Only after a day.
_STAMP = re.compile(
    rf"(?i)[\[(*]*(?:(?P<day>{_DAY})(?:(?:t|,? at |,? | - )(?P<time>{_TIME}|{_LOOSE_TIME}))?|(?P<time_alone>{_TIME}))"
    r"[\])*]*(?:$|[:,]?\** (?:[-–—|] )?)"
)


def split_stamp(text: str) -> tuple[str, str, str]:
    """The day and the time as they are written, either of which may be empty, and the rest."""
    found = _STAMP.match(text)
    if not found:
        return "", "", text
    return found["day"] or "", found["time"] or found["time_alone"] or "", text[found.end() :]


def read_stamp(day: str, time: str, seen_at: datetime) -> date | datetime:
    """Refuses one that does not plainly name a time up to when it was first seen."""
    written = quoted(f"{day} {time}")
    if not re.search(r"\d{4}", day):
        raise InputError(f"{written} does not give the year in full.")
    when = parse_when(day, clock.to_local(seen_at))
    if re.search(r"(?<!GM)[A-Z]T$", time):
        raise InputError(f"{written} names a time zone that could be one of several.")
    if time:
        from dateutil import parser  # The dashboard only splits stamps, and need not wait for it.

        time = re.sub(r"(?i)^(\d\d?)[.h]", r"\1:", time)
        try:
            when = parser.parse(f"{when} {strip_zone_name(time)}")
        except ValueError:
            raise InputError(f"{written} is not a time.") from None
    if clock.first_moment(when) > seen_at:
        raise InputError(f"{written} lay in the future.")
    return when
