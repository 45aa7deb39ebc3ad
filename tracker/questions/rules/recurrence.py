"""Works out the periods and deadlines of questions that recur every day, weekday, week or month.

Each period gets a question of its own. These are the members of a series: they share `Entry.series`, and the latest
one's `every` says how often it now recurs. An `Entry` is a question with its whole history.
"""

import re
from datetime import date, datetime, timedelta
from itertools import count

from dateutil.relativedelta import relativedelta

from tracker.errors import InputError, check_choice
from tracker.questions.digests import digest
from tracker.questions.records import Entry
from tracker.questions.rules.edits import correct_text
from tracker.shell import inline_command

RECURRENCES = ("day", "weekday", "week", "month")
_DAY = timedelta(days=1)


def parse_every(text: str) -> str | None:
    return None if text.lower() == "none" else check_choice(text, (*RECURRENCES, "none"), "--every")


def start_of_period(every: str, day: date) -> date:
    """Return the first day of the period that holds `day`. For weekdays, a weekend belongs to its Friday."""
    days_in = {"day": 0, "weekday": max(day.weekday() - 4, 0), "week": day.weekday(), "month": day.day - 1}[every]
    return day - days_in * _DAY


def period_asked(every: str, asked_on: date) -> date:
    """Return the start of the period that a question is about. On a Sunday, "this week" is the one to come."""
    return start_of_period(every, asked_on + _DAY if every == "week" else asked_on)


def period_last_day(every: str, asked_on: date) -> date:
    start = period_asked(every, asked_on)
    return {"week": start + 6 * _DAY, "month": start + relativedelta(months=1, days=-1)}.get(every, asked_on)


def period_of(every: str, asked_on: date, uid: str) -> date:
    """Return the first day of a member's period. If it was asked ahead of that period, the day comes from its uid."""
    named = re.search(r"-(\d{4}-\d\d-\d\d)$", uid)
    return max(period_asked(every, asked_on), date.fromisoformat(named[1]) if named else date.min)


def is_ready(every: str | None, asked_on: date, uid: str, today: date) -> bool:
    """Return whether a period has begun since that of the latest member."""
    if every is None or (every == "weekday" and today.weekday() > 4):
        return False
    return start_of_period(every, today) > period_of(every, asked_on, uid)


def next_period_day(latest: Entry, today: date) -> date:
    """Return the day from which the next member counts: today, or the start of the next period if resolved."""
    if not latest.every:
        return today
    period = period_of(latest.every, latest.asked_on, latest.uid)
    if period_asked(latest.every, today) > period:
        return today
    if not latest.resolution:
        raise already_asked_error(latest)
    days = (period + distance * _DAY for distance in count(1))
    return next(day for day in days if start_of_period(latest.every, day) > period)


def scheduled_deadline(series_start: Entry, every: str, day: date) -> date | None:
    """Return the deadline of a new member that counts from `day`, following the schedule of the series' first."""
    recurrence_changed_at = [each.made_at for each in series_start.corrections if each.field == "every"]
    moves = (
        each
        for each in series_start.corrections
        if each.field == "deadline" and all(each.made_at > t for t in recurrence_changed_at)
    )
    move = next(moves, None)
    due = (move.old and date.fromisoformat(move.old)) if move else series_start.due
    if not due:
        return None
    if due > period_last_day(every, series_start.asked_on):
        return day + (due - series_start.asked_on)
    # The same day of the new period, unless that has gone or was its last.
    same_day = period_asked(every, day) + (due - period_asked(every, series_start.asked_on))
    end = period_last_day(every, day)
    return same_day if day <= same_day <= end and due < period_last_day(every, series_start.asked_on) else end


def already_asked_error(member: Entry) -> InputError:
    if member.resolution:
        advice = f"{inline_command('again', member.id)} asks the next one."
    else:
        advice = f"To change your forecast, use {inline_command('update', member.id)}."
    return InputError(f"That was asked for this {member.every or 'period'} already, as #{member.id}.\n{advice}")


def join_series(entry: Entry, every: str, series: str | None = None, day: date | None = None) -> Entry:
    """Make an entry a member of a series.

    Its uid is derived from the series and the period, so that a sync merges the same repeat asked on two computers.
    """
    series = series or entry.title.lower()
    uid = f"{digest((series, entry.kind))}-{period_asked(every, day or entry.asked_on)}"
    return entry._replace(uid=uid, every=every, series=series)


def set_recurrence(entry: Entry, every: str | None, now: datetime) -> Entry:
    return correct_text(entry, "every", every, now)._replace(series=entry.series or (every and entry.title.lower()))
