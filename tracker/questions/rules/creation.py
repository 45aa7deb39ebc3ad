"""Builds the `Entry` for a new question, or for a repeat of an earlier one, without saving it.

An `Entry` is a question with its whole history. A `Belief` is what one forecast says: a probability, options or a
range. A series is the set of repeats of one recurring question.
"""

import secrets
from collections.abc import Iterable
from datetime import date, datetime

from tracker import clock
from tracker.errors import InputError
from tracker.parsing.deadlines import deadline_in_title
from tracker.parsing.text import clean_note, clean_tags
from tracker.parsing.titles import split_tags
from tracker.questions.kinds import KINDS, kind_of
from tracker.questions.records import Belief, Entry
from tracker.questions.rules import lifecycle, postponing, recurrence


def build_question(
    title: str,
    belief: Belief,
    *,
    by: str | date | None = None,
    why: str | None = None,
    at: str | date | datetime | None = None,
    tags: str | Iterable[str] = (),
    criteria: str | None = None,
    unit: str | None = None,
    every: str | None = None,
) -> Entry:
    """Validate a new question and build its entry. The keywords are the options of `tracker add`."""
    kind, now = kind_of(belief), clock.now()
    belief = kind.validate_first(belief)
    title, title_tags = split_tags(title)
    asked_at = now if at is None else clock.first_moment(clock.parse_past(at))
    lifecycle.require_range_not_past(kind.name, belief, asked_at)
    if by is not None:
        lifecycle.refuse_explicit_deadline(kind.name, belief)
    entry = lifecycle.new_entry(
        secrets.token_hex(12),
        title,
        kind.name,
        (lifecycle.new_forecast(belief, asked_at, now, why),),
        due=deadline_in_title(title, clock.to_local(asked_at)) if by is None else clock.parse_deadline(by, asked_at),
        criteria=clean_note(criteria, "criteria"),
        unit=kind.check_unit(unit),
        tags=clean_tags(clean_tags(tags) + title_tags),
    )
    period = every and recurrence.parse_every(every)
    if not period:
        return entry
    if by is None and not entry.due:
        entry = entry._replace(**lifecycle.deadline_fields(recurrence.period_last_day(period, entry.asked_on)))
    return recurrence.join_series(entry, period)


def build_repeat(
    old: Entry, series_start: Entry, scored_index: int, stated: Belief, by: str | date | None, why: str | None
) -> Entry:
    """Build a new question that repeats `old`. `scored_index` is the index of the scored forecast of `old`."""
    kind, today = KINDS[old.kind], clock.today()
    day = recurrence.next_period_day(old, today)
    if old.every and stated.is_empty:
        raise InputError(f"A recurring question takes a fresh forecast. Give it {kind.how_to_forecast}.")
    default_belief = kind.repeat_belief([each.belief for each in old.forecasts[scored_index:]], today - old.asked_on)
    belief = default_belief if stated == Belief() else kind.complete_belief(stated, default_belief)
    if by is None and not kind.deadline(belief):
        by = deadline_in_title(old.title, clock.reference_time(None) if day == today else day)
        if old.every:
            by = by or recurrence.scheduled_deadline(series_start, old.every, day) or "none"
        else:
            by = by or (today + (max(old.due, old.asked_on) - old.asked_on) if old.due else "none")
    title = postponing.retitle(old, None if by is None else clock.parse_deadline(by), clock.now())
    entry = build_question(title, belief, by=by, why=why, tags=old.tags, criteria=old.criteria, unit=old.unit)
    return recurrence.join_series(entry, old.every, old.series, day) if old.every else entry
