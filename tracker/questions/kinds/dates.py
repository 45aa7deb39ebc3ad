"""Defines the date kind of question, whose forecast (its `Belief`) is a range of days and a confidence."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from types import MappingProxyType

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.parsing.days import check_year, format_day, parse_when
from tracker.parsing.numbers import format_percent
from tracker.parsing.outcomes import OUTCOME_WORDS
from tracker.questions.kinds.base import Measure
from tracker.questions.kinds.ranges import RangeKind, outcome_position
from tracker.questions.records import Belief, Entry, Outcome, RangePoint, as_day
from tracker.shell import inline_command

_SIDES = {"below": "before", "inside": "inside", "above": "after"}


class DateKind(RangeKind):
    name = "date"
    measure = Measure.DAY
    noun = "date"
    how_to_forecast = '--range "10 Jan..25 Jan"'
    prompt = "New range (tomorrow..next friday)"
    outcome_prompt = "On which day did it happen?"
    uses_dates = True
    outcome_keys = MappingProxyType({"y": "it happened: give the day"})
    update_keys = MappingProxyType({"n": "not yet: give a new range"})

    def matches(self, stated: Belief) -> bool:
        return isinstance(stated.low, date)

    def deadline(self, belief: Belief) -> date:
        return self._validate_bound(belief.high)

    def repeat_belief(self, history: Sequence[Belief], since: timedelta) -> Belief:
        first = history[0]
        return first._replace(
            low=self._validate_bound(first.low) + since, high=self._validate_bound(first.high) + since
        )

    def repair_after_merge(self, entry: Entry) -> Entry:
        if not (entry.due and entry.closes_at):
            return entry
        due = self.deadline(entry.belief)
        return entry._replace(due=due, closes_at=entry.closes_at + (due - entry.due))

    def from_number(self, stored: float) -> date:
        return as_day(stored)

    def check_unit(self, unit: str | None) -> str | None:
        return super(RangeKind, self).check_unit(unit)

    def _validate_bound(self, end: RangePoint | None) -> date:
        if not isinstance(end, date):
            raise InputError(f"This is a date question. Give it {self.how_to_forecast}.")
        return check_year(end.date() if isinstance(end, datetime) else end)

    def _parse_outcome(self, typed: Outcome, belief: Belief, unit: str | None) -> date:
        if isinstance(typed, date):
            return self._validate_bound(typed)
        if not isinstance(typed, str) or typed.strip().lower() in OUTCOME_WORDS or re.fullmatch(r"\d*", typed):
            raise InputError(
                f"{quoted(typed)} is no outcome for a date question. Give the day, such as today, or say ambiguous.\n"
                f"If it has not happened yet, give a new range with {inline_command('update ID --range')}."
            )
        when = parse_when(typed, clock.to_local(clock.now()))
        return clock.day_of(clock.first_moment(when))

    def describe(self, belief: Belief, unit: str | None = None) -> str:
        days = f"{self._format_bound(belief.low)} to {self._format_bound(belief.high)}"
        return f"{days} at {format_percent(self.probabilities(belief)[0])}"

    def abbreviate(self, belief: Belief) -> str:
        low, high = map(self._validate_bound, (belief.low, belief.high))
        month = "" if (low.year, low.month) == (high.year, high.month) else f" {low:%b}"
        return f"{low.day}{month}..{high.day} {high:%b}" if (high - low).days < 330 else f"{low:%b %y}..{high:%b %y}"

    def describe_result(self, belief: Belief, outcome: Outcome) -> str:
        return f"It came {_SIDES[outcome_position(belief, outcome)]} your range."

    def _format_bound(self, point: RangePoint | None) -> str:
        return format_day(self._validate_bound(point))
