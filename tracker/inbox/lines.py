"""Splits an inbox file into lines, each with its stamp (the date or time at its start) and its date heading.

Dates and forecasts are not parsed here, as most lines have been dealt with before and only need recognising.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tracker.inbox.stamps import Stamp, split_entries, split_stamp
from tracker.questions.digests import digest_of_text

_BULLET = re.compile(r"(?:[-*+•–] )?(?:\[ \] )?")
_HEADING = re.compile(r"(#{1,6})(?: |$)")
_FRONT_MATTER = re.compile(r"(?s)---\r?\n(.*?\n)---(?=\r?\n|\Z)")
_PROPERTY = re.compile(r"([^\W\d][\w -]*):(?: (.*))?")
_HAS_A_FORECAST = re.compile(r"\d ?%|\w\.\.\w|\S (?:\d\d?|100|0?\.\d+)(?:$| [+#-]| by | because )")
_NUMBERED_SECTION = re.compile(r"(?i)(?:week|day|part|page|chapter|section|sprint|list|inbox) \d+")


@dataclass
class DateHeading:
    """A heading, or a line with only a date, that dates the lines below it."""

    day: str
    level: int
    next_day: str = ""  # That of the date heading that follows it.


class Line(NamedTuple):
    """One entry in the inbox. `words_key` and `stamp_key` are hashes of its text and of its date and time."""

    text: str
    stamp: Stamp  # Its words have no bullet.
    heading: DateHeading | None  # Set if the line has no day of its own.
    doubt: str  # Why it may not be an entry at all.
    words_key: str
    stamp_key: str  # Empty if it has neither day nor time.

    @property
    def day(self) -> str:
        return self.heading.day if self.heading else self.stamp.day


def parse_lines(text: str) -> Iterator[Line]:
    heading = latest = None
    for raw in _without_front_matter(text):
        line = " ".join(raw.split())
        hashes = _HEADING.match(line)
        start = hashes or _BULLET.match(line)
        entry = line[start.end() if start else 0 :]
        stamp, doubt = split_stamp(entry), ""
        if stamp.day and (hashes or not stamp.words):
            heading = DateHeading(stamp.day, len(hashes[1]) if hashes else 1)
            if latest:
                latest.next_day = stamp.day
            latest = heading
        if hashes and _heading_may_be_entry(stamp):
            doubt = "It may be just a heading."
            if hashes[1] == "#" and entry[0].islower():  # As in "# of guests".
                stamp = stamp._replace(words=line)
        elif hashes:
            heading = heading if stamp.day or (heading and len(hashes[1]) > heading.level) else None
            continue
        parts, is_sure = split_entries(entry, stamp)
        if len(parts) > 1:
            doubt = doubt if is_sure else "Its line seems to hold several entries."
            yield from (_build_line(part, split_stamp(part), None, doubt) for part in parts)
        elif stamp.words.strip("-*_=•[] ") or (stamp.time and not stamp.day):
            yield _build_line(raw.strip(), stamp, None if stamp.day else heading, doubt)


def _build_line(text: str, stamp: Stamp, heading: DateHeading | None, doubt: str) -> Line:
    day = heading.day if heading else stamp.day
    stamp_key = digest_of_text(f"{day} {stamp.time}".lower()) if day or stamp.time else ""
    return Line(text, stamp, heading, doubt, digest_of_text(stamp.words.lower()), stamp_key)


def _heading_may_be_entry(heading: Stamp) -> bool:
    has_a_forecast = _HAS_A_FORECAST.search(heading.words) and not _NUMBERED_SECTION.fullmatch(heading.words)
    return bool(heading.words and (heading.time or has_a_forecast))


def _without_front_matter(text: str) -> Iterator[str]:
    """Yield the text's lines without its YAML front matter, but keep any line there that may be a forecast."""
    block, is_in_a_value = _FRONT_MATTER.match(text), False
    for line in block[1].splitlines() if block else ():
        property_match = _PROPERTY.fullmatch(line.rstrip())
        is_a_property = bool(property_match) or (is_in_a_value and line.startswith((" ", "\t", "-")))
        may_be_a_forecast = re.search(r"\d ?%", line) or (line[:1].isupper() and _HAS_A_FORECAST.search(line))
        if property_match or not is_a_property:
            is_in_a_value = property_match is not None and (property_match[2] or "|")[0] in "|>"
        if (
            may_be_a_forecast
            or not is_a_property
            or (not property_match and re.search(r"\w \w+ \d\d?$", line.rstrip()))
        ):
            yield line
    yield from text[block.end() if block else 0 :].splitlines()
