"""Holds the rules for moving a question's deadline later, which the code calls putting it off.

For a yes/no question, a missed deadline may itself be the answer, so the user must say why it moves. An `Entry` is a
question with its whole history.
"""

import re
from datetime import date, datetime, timedelta
from enum import Enum, auto

from tracker import clock
from tracker.errors import InputError
from tracker.parsing.days import TIME_OF_DAY, format_day, try_parse_span
from tracker.parsing.deadlines import deadline_in_title, locate_deadline
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry

_TIME_TO_FIX_A_TYPO = timedelta(days=1)


class PutOff(Enum):
    """Why a deadline is being put off."""

    LATE = auto()  # It did not come true in time, so it resolves NO and a new question is asked.
    CAME_TRUE = auto()  # The same, but YES: lateness makes "the bridge does not open by Friday" true.
    POSTPONED = auto()  # The event moved, or the day was only a reminder, so the deadline moves.


class ReasonNeededError(InputError):
    """A deadline is being put off, and the user has not said why."""


def parse_put_off(*, late: bool, postponed: bool) -> PutOff | None:
    if late and postponed:
        raise InputError("Give --late or --postponed, not both.")
    return PutOff.LATE if late else PutOff.POSTPONED if postponed else None


def has_run_out(entry: Entry, now: datetime) -> bool:
    """Return whether the deadline has come. In the evening of its last day, a question is as good as overdue."""
    return entry.due is not None and (entry.due <= clock.day_of(now) or entry.is_overdue(now))


def can_be_missed(entry: Entry) -> bool:
    """Return whether missing the deadline would itself be an answer."""
    return KINDS[entry.kind].can_be_late and entry.due is not None and not entry.every


def is_later(entry: Entry, due: date | None) -> bool:
    """Return whether `due` is later than the question's deadline. None, for no deadline, counts as later."""
    return entry.due is not None and (due is None or due > entry.due)


def needs_reason(entry: Entry, due: date | None, now: datetime) -> bool:
    """Return whether the user must say why before the deadline becomes `due`."""
    is_fresh = now - entry.asked_at <= _TIME_TO_FIX_A_TYPO and not has_run_out(entry, now)
    return can_be_missed(entry) and is_later(entry, due) and not is_fresh


def check_reason(entry: Entry, due: date | None, reason: PutOff | None, now: datetime) -> None:
    """Refuse to make `due` the deadline if that needs a reason and has none, or has one that does not fit."""
    if reason is None:
        if needs_reason(entry, due, now):
            raise reason_needed_error(entry)
    elif reason is not PutOff.POSTPONED:
        if not can_be_missed(entry):
            raise InputError("--late is for a yes/no question that has a deadline and does not recur. Leave it out.")
        if not is_later(entry, due):
            raise InputError("--late asks the question again with a later deadline. Give that with --by.")


def reason_needed_error(entry: Entry) -> ReasonNeededError:
    assert entry.due
    return ReasonNeededError(
        f"The deadline of {entry.label} is {format_day(entry.due)}. To put it off, give --by DAY and say why.\n"
        "--late: it did not come true in time, so it is a NO and is asked again.\n"
        "--postponed: the event moved, or the day was only a reminder.\n"
        "If it came true, use resolve; if you don't know yet, snooze."
    )


def retitle(entry: Entry, due: date | None, now: datetime) -> str:
    """Return the title with `due` in place of any words that name an earlier deadline and are no longer true."""
    asked_at, today = clock.to_local(entry.asked_at), clock.to_local(now)
    stated = locate_deadline(entry.title, asked_at)
    if entry.every or KINDS[entry.kind].uses_dates or not stated or stated.day not in entry.deadlines:
        return entry.title
    if due is not None and deadline_in_title(entry.title, today) == due:
        return entry.title
    title = entry.title
    for start, end in reversed(stated.phrases):
        new_words = _deadline_words(title[start:end], due, asked_at) if due else ""
        if start == 0 and title[0].isupper():
            new_words = new_words[:1].upper() + new_words[1:]
        title = title[:start] + new_words + title[end:]
    return title if due else re.sub(r"^[\s,]+|\s+(?=[\s?.,!]|$)", "", title) or entry.title


def _deadline_words(old_words: str, due: date, asked_at: datetime) -> str:
    """Return a phrase such as "by 15 Mar" to replace `old_words` in a title, keeping their sense."""
    cue, span = old_words.split()[0].lower(), try_parse_span(old_words, asked_at)
    if cue in ("until", "till", "til", "through", "throughout", "all", "for"):
        cue = "until"
    elif cue in ("by", "before", "no", "in", "within") or (span and span.first != span.last):
        cue = "by"
    else:
        cue = "on"
    day = f"{due.day} {due:%b}" + (f" {due.year}" if (due - asked_at.date()).days > 180 else "")
    time_of_day = re.search(rf"(?i)\b(?:{TIME_OF_DAY})\b", old_words)
    if time_of_day:
        return f"{'at' if cue == 'on' else cue} {time_of_day[0]} on {day}"
    return f"{cue} {day}"
