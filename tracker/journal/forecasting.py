"""The daily loop: ask, update, resolve."""

import secrets
from collections.abc import Iterable
from datetime import date, datetime
from typing import Unpack

from tracker import clock
from tracker.changes import editing, forecasting, recurring
from tracker.errors import InputError
from tracker.journal.core import Core, Which, find, first_counted, latest_of_series, naming, standing
from tracker.kinds import KINDS, kind_of
from tracker.parsing.deadlines import deadline_in
from tracker.parsing.text import clean_note, clean_tags
from tracker.parsing.titles import title_and_tags
from tracker.records import Belief, BeliefParts, Entry, Outcome, Question
from tracker.store import entries

When = str | date | datetime


class Forecasting(Core):
    def add(
        self,
        title: str,
        probability: float | Belief | None = None,
        *,
        unit: str | None = None,
        by: str | date | None = None,
        tags: str | Iterable[str] = (),
        why: str | None = None,
        criteria: str | None = None,
        at: When | None = None,
        every: str | None = None,
        **parts: Unpack[BeliefParts],
    ) -> Question:
        """Ask a question and forecast it, with a `probability`, `options`, or a `range` of numbers or days."""
        entry = _asked(title, Belief.of(probability, **parts), by, why, at, tags=tags, criteria=criteria, unit=unit)
        if period := every and recurring.parse_every(every):
            if by is None and not entry.due:
                entry = entry._replace(**forecasting.deadline(recurring.last_day(period, entry.asked_on)))
            entry = recurring.as_member(entry, period)
        return self._ask(entry)

    def update(
        self,
        question_id: Which,
        probability: float | Belief | None = None,
        *,
        by: str | date | None = None,
        why: str | None = None,
        at: When | None = None,
        **parts: Unpack[BeliefParts],
    ) -> Question:
        """Append a forecast. An overdue question needs a new `by`."""

        def change(entry: Entry, now: datetime) -> Entry:
            forecasting.require_open(entry)
            entry = forecasting.before_now(entry, now)
            made_at = now if at is None else _time_of_update(entry, at)
            if by is not None:
                entry = editing.move_deadline(entry, clock.deadline(by, made_at), now)
                if entry.is_overdue(made_at):  # The day ended where it was set, but has not here.
                    entry = entry._replace(**forecasting.deadline(entry.due))
            return forecasting.update(entry, Belief.of(probability, **parts), made_at, now, why)

        return self._change("update", question_id, change)

    def resolve(
        self, question_id: Which, outcome: Outcome, *, note: str | None = None, at: When | None = None
    ) -> Question:
        """Record what happened: yes or no, an option, a number, or "ambiguous"."""

        def change(entry: Entry, now: datetime) -> Entry:
            resolved_at = now if at is None else clock.latest(clock.past(at), now)
            return forecasting.resolve(forecasting.before_now(entry, now), outcome, resolved_at, now, note)

        return self._change("resolve", question_id, change)

    def reopen(self, question_id: Which) -> Question:
        """Take a resolution back. It stays in the timeline."""
        return self._change("reopen", question_id, forecasting.reopen)

    def snooze(self, question_id: Which, until: str | date | None = None) -> Question:
        """Bring a question up on a day, a week on unless given. "none" takes a snooze off."""
        day = clock.deadline("1w" if until is None else until)
        return self._change("snooze", question_id, lambda entry, _: forecasting.snooze(entry, day))

    def again(
        self,
        question_id: Which,
        probability: float | Belief | None = None,
        *,
        by: str | date | None = None,
        why: str | None = None,
        **parts: Unpack[BeliefParts],
    ) -> Question:
        """Ask a question afresh, due as its title says or with as long to run.

        It starts as it did before, unless told. A recurring question must be told, and is asked once a period.
        """
        with self._connection() as connection:
            old = latest_of_series(connection, find(connection, question_id))
            history = [each.belief for each in old.forecasts[first_counted(connection, old) :]]
        kind, stated, today = KINDS[old.kind], Belief.of(probability, **parts), clock.today()
        if old.every:
            recurring.require_new_period(old, today)
            if stated.says_nothing:
                raise InputError(f"A recurring question takes a fresh forecast. Give it {kind.how_to_forecast}.")
        opening = kind.opening(history, today - old.asked_on)
        belief = opening if stated == Belief() else kind.believe(stated, opening)
        if by is None and not (kind.deadline(belief) or deadline_in(old.title, clock.said_at(None))):
            by = _as_long_to_run(old, today) or "none"
        entry = _asked(old.title, belief, by, why, None, tags=old.tags, criteria=old.criteria, unit=old.unit)
        return self._ask(recurring.as_member(entry, old.every, old.series) if old.every else entry)

    def _ask(self, entry: Entry) -> Question:
        with self._step(create=True) as step:
            if entry.series and (twin := entries.get(step.connection, uid=entry.uid)):
                raise recurring.asked_already(twin)
            entry = entry._replace(id=step.insert([entry])[0])
            step.description = naming("add", entry)
            return standing(step.connection, entry)


def _asked(
    title: str,
    stated: Belief,
    by: str | date | None,
    why: str | None,
    at: When | None,
    *,
    tags: str | Iterable[str],
    criteria: str | None,
    unit: str | None,
) -> Entry:
    kind, now = kind_of(stated), clock.now()
    belief = kind.first_belief(stated)
    title, title_tags = title_and_tags(title)
    asked_at = now if at is None else clock.earliest(clock.past(at))
    forecasting.require_in_time(kind.name, belief, asked_at)
    if by is not None:
        forecasting.refuse_own_deadline(kind.name, belief)
    return forecasting.new_entry(
        secrets.token_hex(12),
        title,
        kind.name,
        (forecasting.typed_forecast(belief, asked_at, now, why),),
        due=deadline_in(title, clock.local(asked_at)) if by is None else clock.deadline(by, asked_at),
        criteria=clean_note(criteria, "criteria"),
        unit=kind.check_unit(unit),
        tags=clean_tags(clean_tags(tags) + title_tags),
    )


def _as_long_to_run(old: Entry, today: date) -> date | None:
    if old.every and old.due and old.due <= (old_end := recurring.last_day(old.every, old.asked_on)):
        # The same day of the new period, unless that has gone or was its last.
        start, end = recurring.period_asked(old.every, today), recurring.last_day(old.every, today)
        same_day = start + (old.due - recurring.period_asked(old.every, old.asked_on))
        return same_day if today <= same_day <= end and old.due < old_end else end
    return old.due and today + (max(old.due, old.asked_on) - old.asked_on)


def _time_of_update(entry: Entry, at: When) -> datetime:
    """A bare day means its start, but never before a forecast that the day already holds."""
    when = clock.past(at)
    return max(
        [clock.earliest(when), *(each.made_at for each in entry.forecasts if clock.day_of(each.made_at) == when)]
    )
