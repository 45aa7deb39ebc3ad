"""Defines the range kind of question, whose forecast (its `Belief`) is a range of numbers and a confidence."""

import re
from datetime import date

from tracker.errors import InputError, quoted
from tracker.parsing.numbers import (
    CURRENCIES,
    check_number,
    check_probability,
    format_percent,
)
from tracker.parsing.quantities import format_quantity, parse_amount
from tracker.parsing.text import clean_line
from tracker.questions.kinds.base import Kind, Measure
from tracker.questions.records import Belief, Outcome, RangePoint, as_number

DEFAULT_CONFIDENCE = 0.8


class RangeKind(Kind):
    name = "range"
    measure = Measure.QUANTITY
    noun = "range"
    fields = ("low", "high", "confidence")
    how_to_forecast = "--range LOW..HIGH"
    prompt = "Range (4..9, or 4..9 at 90%)"
    outcome_prompt = "Outcome (a number, or ambiguous)"

    def matches(self, stated: Belief) -> bool:
        return super().matches(stated) and not isinstance(stated.low, date)

    def _fill_missing_fields(self, stated: Belief, current: Belief | None) -> Belief:
        before = current or Belief(confidence=DEFAULT_CONFIDENCE)
        ends = before if stated.low is None and stated.high is None else stated
        if ends.low is None or ends.high is None:
            raise InputError("A confidence needs a range. Add one, such as --range 4..9.")
        low, high = self._validate_bound(ends.low), self._validate_bound(ends.high)
        if as_number(low) > as_number(high):
            raise InputError(
                f"The range is reversed. Put the low end first: {self._format_bound(high)}..{self._format_bound(low)}."
            )
        confidence = check_probability(before.confidence if stated.confidence is None else stated.confidence)
        if not confidence:
            raise InputError("A range with 0% confidence says nothing. Give one such as 80.")
        return Belief(low=low, high=high, confidence=confidence)

    def _parse_outcome(self, typed: Outcome, belief: Belief, unit: str | None) -> Outcome:
        if isinstance(typed, str) and not re.search(r"\d", typed):
            raise InputError(f"{quoted(typed)} is no outcome for a range. Give the number, or say ambiguous.")
        if not isinstance(typed, str):
            return check_number(typed)
        amount = parse_amount(typed, unit)
        if unit == "m" and amount > 10_000 * abs(as_number(belief.high)):
            raise InputError(f"Your range is in m. If that meant millions, say {amount / 1e6:g}m.")
        return amount

    def check_unit(self, unit: str | None) -> str | None:
        return clean_line(unit, "unit") if unit else None

    def describe(self, belief: Belief, unit: str | None = None) -> str:
        return f"{_with_unit(self.abbreviate(belief), unit)} at {format_percent(self.probabilities(belief)[0])}"

    def abbreviate(self, belief: Belief) -> str:
        return f"{self._format_bound(belief.low)}..{self._format_bound(belief.high)}"

    def probabilities(self, belief: Belief) -> list[float]:
        assert belief.confidence is not None
        return [belief.confidence]

    def describe_outcome(self, outcome: Outcome, unit: str | None = None) -> str:
        return outcome if isinstance(outcome, str) else _with_unit(self._format_bound(outcome), unit)

    def describe_result(self, belief: Belief, outcome: Outcome) -> str:
        return f"The truth fell {outcome_position(belief, outcome)} your range."

    def _validate_bound(self, end: RangePoint | None) -> RangePoint:
        if isinstance(end, date):
            raise InputError("This question is about a number, not a day. Give a range such as 4..9.")
        return check_number(end)

    def _format_bound(self, point: RangePoint | None) -> str:
        return format_quantity(as_number(point))


def outcome_position(belief: Belief, outcome: Outcome | None) -> str:
    """Return whether the outcome fell "below", "inside" or "above" the forecast range."""
    low, high, truth = map(as_number, (belief.low, belief.high, outcome))
    return "below" if truth < low else "above" if truth > high else "inside"


def _with_unit(amount: str, unit: str | None) -> str:
    if unit in tuple(CURRENCIES):
        return f"{unit}{amount.replace('..', f'..{unit}')}"
    return f"{amount} {unit}" if unit else amount
