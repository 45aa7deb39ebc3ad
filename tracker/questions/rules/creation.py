"""A new question from what was typed, and one that is asked afresh."""

import secrets
from collections.abc import Iterable
from datetime import date, datetime

from tracker import clock
from tracker.errors import InputError
from tracker.parsing.deadlines import deadline_in
from tracker.parsing.text import clean_note, clean_tags
from tracker.parsing.titles import title_and_tags
from tracker.questions.kinds import KINDS, kind_of
from tracker.questions.records import Belief, Entry
from tracker.questions.rules import lifecycle, recurrence


def asked(
    title: str,
    stated: Belief,
    *,
    by: str | date | None = None,
    why: str | None = None,
    at: str | date | datetime | None = None,
    tags: str | Iterable[str] = (),
    criteria: str | None = None,
    unit: str | None = None,
    every: str | None = None,
) -> Entry:
    kind, now = kind_of(stated), clock.now()
    belief = kind.first_belief(stated)
    title, title_tags = title_and_tags(title)
    asked_at = now if at is None else clock.earliest(clock.past(at))
    lifecycle.require_in_time(kind.name, belief, asked_at)
    if by is not None:
        lifecycle.refuse_own_deadline(kind.name, belief)
    entry = lifecycle.new_entry(
        secrets.token_hex(12),
        title,
        kind.name,
        (lifecycle.typed_forecast(belief, asked_at, now, why),),
        due=deadline_in(title, clock.local(asked_at)) if by is None else clock.deadline(by, asked_at),
        criteria=clean_note(criteria, "criteria"),
        unit=kind.check_unit(unit),
        tags=clean_tags(clean_tags(tags) + title_tags),
    )
    period = every and recurrence.parse_every(every)
    if not period:
        return entry
    if by is None and not entry.due:
        entry = entry._replace(**lifecycle.deadline(recurrence.last_day(period, entry.asked_on)))
    return recurrence.as_member(entry, period)


def asked_afresh(
    old: Entry, founder: Entry, first_counted: int, stated: Belief, by: str | date | None, why: str | None
) -> Entry:
    """`old` is the latest of its series, if it has one, and `first_counted` the place of its scored forecast."""
    kind, today = KINDS[old.kind], clock.today()
    day = recurrence.next_day(old, today)
    if old.every and stated.says_nothing:
        raise InputError(f"A recurring question takes a fresh forecast. Give it {kind.how_to_forecast}.")
    opening = kind.opening([each.belief for each in old.forecasts[first_counted:]], today - old.asked_on)
    belief = opening if stated == Belief() else kind.believe(stated, opening)
    if by is None and not kind.deadline(belief):
        by = deadline_in(old.title, clock.said_at(None) if day == today else day)
        if old.every:
            by = by or recurrence.scheduled(founder, old.every, day) or "none"
        else:
            by = by or (today + (max(old.due, old.asked_on) - old.asked_on) if old.due else "none")
    entry = asked(old.title, belief, by=by, why=why, tags=old.tags, criteria=old.criteria, unit=old.unit)
    return recurrence.as_member(entry, old.every, old.series, day) if old.every else entry
