"""Works out when an inbox line was written, from its stamp (the date or time at its start) or the heading above it."""

from datetime import date, datetime
from typing import NamedTuple

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.inbox.memory import PendingLine
from tracker.inbox.stamps import Stamp, read_stamp, shorter_stamp
from tracker.parsing.days import format_day


class Dated(NamedTuple):
    """A line's date and remaining text. `doubt` says why the user should confirm the date, if there is a reason."""

    when: date | datetime  # From its stamp, or else from when the file last changed.
    words: str
    doubt: str = ""


def possible_dates(pending: PendingLine) -> list[Dated]:
    """Return the likeliest interpretation of a line's stamp, followed by the other if it is ambiguous."""
    line = pending.line
    shorter = shorter_stamp(line.stamp, line.text)
    if not shorter:
        return [_date_line(pending, line.stamp)]
    doubt = f"{quoted(shorter.words.split()[0])} may belong to the time, or to the question."
    return [
        each._replace(doubt=f"{doubt} {each.doubt}".strip())
        for each in (_date_line(pending, shorter), _date_line(pending, line.stamp))
    ]


def _date_line(pending: PendingLine, stamp: Stamp) -> Dated:
    line, written_on = pending.line, pending.written_on
    if not line.day:
        return Dated(
            _time_on_day_written(pending, stamp.time),
            stamp.words,
            "It has no date, so it would take the day that it was written.",
        )
    try:
        when = read_stamp(line.day, stamp.time, pending.seen_at)
    except InputError as error:
        # A date that cannot be used may be the question's own first words.
        words = f"{stamp.day} {stamp.words}" if stamp.day and not stamp.time else stamp.words
        return Dated(written_on, words, f"It has no date: {error}")
    day = clock.day_of(clock.first_moment(when))
    if line.heading and day < written_on and not _is_heading_after(line.heading.next_day, day):
        doubt = f"It stands under {quoted(line.day)}, but the file changed as late as {format_day(written_on)}."
        return Dated(when, stamp.words, doubt)
    return Dated(when, stamp.words)


def _time_on_day_written(pending: PendingLine, time: str) -> date | datetime:
    try:
        return read_stamp(str(pending.written_on), time, pending.seen_at)
    except InputError:
        return pending.written_on


def _is_heading_after(heading: str, day: date) -> bool:
    try:
        return clock.day_of(clock.first_moment(read_stamp(heading, "", clock.now()))) > day
    except InputError:
        return False
