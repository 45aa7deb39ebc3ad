"""Finds and parses stamps: the dates and times that phones and notes apps put at the start of an inbox line."""

import re
from datetime import date, datetime
from typing import NamedTuple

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
# An app that appends with no line break leaves a second stamp inside the line.
_GLUED_STAMP = re.compile(r"(?<=[\w%.?])20\d\d-\d\d-\d\d(?=[T ]\S)")
_INNER_STAMP = re.compile(rf"(?i)(?<=[\d%]) ?(?=\[?(?:{_DAY})(?:t|,? at |,? | - )(?:{_TIME}|[^\W\d]))")
_MERIDIEM = re.compile(r"(?i)(\d+):[\d:]+ ([ap]\.?m\.?)")
_TIME_RANGE = re.compile(r"(\d\d?:\d\d) ?-\d\d(?::?\d\d)?")
_COMMAND_VERB = r"(?i)(?:resolve|update|note) "


class Stamp(NamedTuple):
    """A day and a time as they are written. Either may be empty."""

    day: str
    time: str
    words: str  # The rest of the line.


def split_stamp(text: str) -> Stamp:
    match = _STAMP.match(text)
    if not match:
        return Stamp("", "", text)
    return Stamp(match["day"] or "", match["time"] or match["time_alone"] or "", text[match.end() :])


def split_entries(text: str, stamp: Stamp) -> tuple[list[str], bool]:
    """Split a line that holds several stamped entries. Return the parts, and whether the split is certain."""
    if not stamp.day or "20" not in stamp.words:
        return [text], True
    start = len(text) - len(stamp.words)
    glued = [each.start() for each in _GLUED_STAMP.finditer(text, start)]
    cuts = glued or [
        each.start() for each in _INNER_STAMP.finditer(text, start) if _starts_with_a_year(text, each.end())
    ]
    cuts = [cut for cut, before in zip(cuts, [0, *cuts], strict=False) if cut - before > len("2027-01-04")]
    return [text[a:b].strip() for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True)], bool(glued) or not cuts


def _starts_with_a_year(text: str, start: int) -> bool:
    return bool(re.search(r"\b20\d\d\b", split_stamp(text[start : start + 60]).day))


def shorter_stamp(stamp: Stamp, text: str) -> Stamp | None:
    """Return the stamp without its last part if that could be the question's first word, or else None.

    In "10:30 am I late", for example, "am" may not belong to the time.
    """
    day, time, words = stamp
    if not time or f"{time} {words}" not in text or re.match(_COMMAND_VERB, words):
        return None  # Punctuation, or a phone's narrow space, has ended the stamp.
    starts_a_sentence = words[:1].isupper() and not words.startswith("I ")
    if (span := _TIME_RANGE.fullmatch(time)) and f"T{time}" not in text:
        return Stamp(day, span[1], f"{time} {words}")
    if meridiem := _MERIDIEM.fullmatch(time):
        hour, word = meridiem.groups()
        is_12_hour = not hour.startswith("0") and int(hour) <= 12 and not word.istitle()
        if not (is_12_hour and (starts_a_sentence or re.match(rf"(?i)(?:\w+,? )?(?:{MONTH})", day))):
            return Stamp(day, time.removesuffix(f" {word}"), f"{word} {words}")
    is_loose = re.fullmatch(rf"(?i){_LOOSE_TIME}", time) and f" at {time}" not in text
    if is_loose and (not starts_a_sentence or re.fullmatch(r"\d\.\d\d", time)):
        return Stamp(day, "", f"{time} {words}")
    return None


def read_stamp(day: str, time: str, seen_at: datetime) -> date | datetime:
    """Parse a stamp. Raise InputError if it is ambiguous or later than `seen_at`, when its line was first seen."""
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
