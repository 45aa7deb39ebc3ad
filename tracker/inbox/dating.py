"""When an inbox line was written, and why that may be in doubt."""

from datetime import date, datetime
from typing import NamedTuple

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.inbox.memory import PendingLine
from tracker.inbox.stamps import Stamp, read_stamp, shorter_stamp
from tracker.parsing.days import format_day


class Dated(NamedTuple):
    when: date | datetime  # Its stamp, or else the day that is offered.
    words: str
    doubt: str = ""


def possible_dates(pending: PendingLine) -> list[Dated]:
    """Return the likeliest reading of a line's stamp, then the other if it has two."""
    line = pending.line
    shorter = shorter_stamp(line.stamp, line.text)
    if not shorter:
        return [_date(pending, line.stamp)]
    doubt = f"{quoted(shorter.words.split()[0])} may belong to the time, or to the question."
    return [
        each._replace(doubt=f"{doubt} {each.doubt}".strip())
        for each in (_date(pending, shorter), _date(pending, line.stamp))
    ]


def _date(pending: PendingLine, stamp: Stamp) -> Dated:
    line, written_on = pending.line, pending.written_on
    if not line.day:
        return Dated(
            _at_time(pending, stamp.time), stamp.words, "It has no date, so it would take the day that it was written."
        )
    try:
        when = read_stamp(line.day, stamp.time, pending.seen_at)
    except InputError as error:
        # A bare day that dates nothing may be the question's own first words.
        words = f"{stamp.day} {stamp.words}" if stamp.day and not stamp.time else stamp.words
        return Dated(written_on, words, f"It has no date: {error}")
    day = clock.day_of(clock.first_moment(when))
    if line.heading and day < written_on and not _is_later(line.heading.next_day, day):
        doubt = f"It stands under {quoted(line.day)}, but the file changed as late as {format_day(written_on)}."
        return Dated(when, stamp.words, doubt)
    return Dated(when, stamp.words)


def _at_time(pending: PendingLine, time: str) -> date | datetime:
    try:
        return read_stamp(str(pending.written_on), time, pending.seen_at)
    except InputError:
        return pending.written_on


def _is_later(heading: str, day: date) -> bool:
    try:
        return clock.day_of(clock.first_moment(read_stamp(heading, "", clock.now()))) > day
    except InputError:
        return False
