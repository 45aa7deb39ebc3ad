"""The daily loop: ask, update, resolve."""

import secrets
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta

from tracker import clock
from tracker.errors import InputError
from tracker.journal import rows
from tracker.journal.core import Change, Core, naming
from tracker.journal.deadlines import move_deadline, parse_deadline
from tracker.kinds import KINDS, kind_of
from tracker.parsing.days import say_day
from tracker.parsing.text import clean_note, clean_tags
from tracker.parsing.titles import deadline_in, title_and_tags
from tracker.records import Belief, Entry, Forecast, Outcome, Question, Resolution
from tracker.store import entries

When = str | date | datetime


def stated_belief(
    probability: float | None,
    crowd: float | None,
    options: Mapping[str, float] | None,
    range: tuple[float, float] | None,
    confidence: float | None,
) -> Belief:
    low, high = range or (None, None)
    return Belief(probability, crowd, options or None, low, high, confidence)


class Forecasting(Core):
    def add(
        self,
        title: str,
        probability: float | None = None,
        *,
        options: Mapping[str, float] | None = None,
        range: tuple[float, float] | None = None,
        confidence: float | None = None,
        unit: str | None = None,
        by: str | date | None = None,
        tags: str | Iterable[str] = (),
        why: str | None = None,
        criteria: str | None = None,
        crowd: float | None = None,
        at: When | None = None,
    ) -> Question:
        """Ask a question and forecast it, with a `probability`, with `options`, or with a `range`."""
        stated = stated_belief(probability, crowd, options, range, confidence)
        kind = kind_of(stated)
        belief = kind.first_belief(stated)
        title, title_tags = title_and_tags(title)
        now = clock.now()
        asked_at = now if at is None else clock.earliest(clock.past(at))
        asked_on = clock.day_of(asked_at)
        due = deadline_in(title, asked_on) if by is None else parse_deadline(by, asked_on, asked_on)
        entry = Entry(
            uid=secrets.token_hex(12),
            title=title,
            kind=kind.name,
            asked_at=asked_at,
            asked_on=asked_on,
            forecasts=[Forecast(belief, asked_at, now, clean_note(why, "reason"))],
            due=due,
            closes_at=clock.close_of(due) if due else None,
            criteria=clean_note(criteria, "criteria"),
            unit=kind.check_unit(unit),
            tags=clean_tags(clean_tags(tags) + title_tags),
        )
        with self._step(create=True) as (connection, step):
            entries.insert(connection, [entry])
            step.description = naming("add", entry)
            return rows.question(connection, entry.id)

    def update(
        self,
        question_id: int,
        probability: float | None = None,
        *,
        options: Mapping[str, float] | None = None,
        range: tuple[float, float] | None = None,
        confidence: float | None = None,
        by: str | date | None = None,
        why: str | None = None,
        crowd: float | None = None,
        at: When | None = None,
    ) -> Question:
        """Append a forecast. An overdue question needs a new `by`."""
        stated = stated_belief(probability, crowd, options, range, confidence)
        with self._changing("update", question_id) as change:
            change.require_open()
            entry, made_at = change.entry, _time_of_update(change, at)
            day, kind = clock.day_of(made_at), KINDS[entry.kind]
            earlier = [each.belief for each in entry.forecasts if each.made_at <= made_at]
            belief = kind.believe(stated, earlier[-1])
            kind.check_history([*earlier, belief, *(each.belief for each in entry.forecasts[len(earlier) :])])
            if by is not None:
                move_deadline(change, parse_deadline(by, day, day), renew=entry.is_overdue(made_at))
            elif entry.due and entry.is_overdue(made_at):
                raise InputError(
                    f"#{entry.id} was due {say_day(entry.due)}. Resolve it, or give a new deadline with --by."
                )
            forecast = Forecast(belief, made_at, change.now, clean_note(why, "reason"))
            entries.add_forecasts(change.connection, [(entry.id, forecast)])
            change.alters_score()
            if entry.snoozed_until and entry.snoozed_until <= day:  # The reminder has done its job.
                change.set(snoozed_until=None)
            return change.result()

    def resolve(
        self, question_id: int, outcome: Outcome, *, note: str | None = None, at: When | None = None
    ) -> Question:
        """Record what happened: yes or no, an option, a number, or "ambiguous"."""
        with self._changing("resolve", question_id) as change:
            change.require_open()
            entry = change.entry
            outcome = KINDS[entry.kind].resolve(outcome, entry.belief, entry.unit)
            resolved_at = change.now if at is None else clock.latest(clock.past(at), change.now)
            _require_after_first(entry, resolved_at, "A resolution")
            resolution = Resolution(outcome, resolved_at, change.now, clean_note(note))
            entries.resolve(change.connection, [(entry.id, resolution)])
            return change.result()

    def reopen(self, question_id: int) -> Question:
        with self._changing("reopen", question_id) as change:
            entry = change.entry
            if not (resolution := entry.resolution):
                raise InputError(f"#{entry.id} is open already. `tracker list --resolved` shows those that are not.")
            outcome = KINDS[entry.kind].describe_outcome(resolution.outcome, entry.unit)
            change.keep_old("resolution", f"{outcome} on {say_day(clock.day_of(resolution.resolved_at))}", None)
            if resolution.note:
                change.keep_old("resolution note", resolution.note, None)
            entries.reopen(change.connection, entry.id)
            return change.result()

    def snooze(self, question_id: int, until: str | date | None = None) -> Question:
        """Bring a question up on a day, a week on unless given. "none" takes a snooze off."""
        with self._changing("snooze", question_id) as change:
            change.require_open()
            today = clock.day_of(change.now)
            change.set(snoozed_until=parse_deadline("1w" if until is None else until, today, today))
            return change.result()

    def again(
        self,
        question_id: int,
        probability: float | None = None,
        *,
        options: Mapping[str, float] | None = None,
        range: tuple[float, float] | None = None,
        confidence: float | None = None,
        by: str | date | None = None,
        why: str | None = None,
        crowd: float | None = None,
    ) -> Question:
        """Ask a question afresh, with as long to run. With no forecast, it starts as the old one started."""
        with self._store.read() as connection:
            old = rows.entry(connection, question_id)
            marks = rows.uncounted(connection, old.id) if len(old.forecasts) > 1 else [None]
        stated = stated_belief(probability, crowd, options, range, confidence)
        opening = old.forecasts[marks.index(None) if None in marks else 0].belief._replace(crowd=None)
        belief = opening if stated == Belief() else KINDS[old.kind].believe(stated, opening)
        if by is None:
            by = clock.today() + max(old.due - old.asked_on, timedelta()) if old.due else "none"
        return self.add(
            old.title, **belief.as_arguments(), unit=old.unit, by=by, tags=old.tags, why=why, criteria=old.criteria
        )


def _time_of_update(change: Change, at: When | None) -> datetime:
    if at is None:
        return max(change.now, change.entry.forecasts[-1].made_at)
    when = clock.past(at)
    # A bare day means its start, but never before a forecast that the day already holds.
    same_day = [each.made_at for each in change.entry.forecasts if clock.day_of(each.made_at) == when]
    made_at = max([clock.earliest(when), *same_day])
    _require_after_first(change.entry, made_at, "An update")
    return made_at


def _require_after_first(entry: Entry, moment: datetime, what: str) -> None:
    if moment < (first := entry.forecasts[0].made_at):
        made = f"{first.astimezone():%Y-%m-%d %H:%M}"
        raise InputError(f"{what} cannot come before the first forecast, made {made}. Give a later --at.")
