"""Defines `Kind`, the base class of the kinds of question: yes/no, choice, range and date.

A `Belief` is what one forecast says: a probability, options or a range. An `Entry` is a question with its whole
history.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from enum import IntEnum

from tracker.errors import InputError
from tracker.parsing.outcomes import AMBIGUOUS, OUTCOME_WORDS
from tracker.questions.records import Belief, Entry, Outcome, RangePoint


class Measure(IntEnum):
    """How a kind of question is scored. Each scoring module selects its questions by their measure."""

    CHANCE = 0  # The Brier score of one probability.
    OPTIONS = 1  # The Brier score over all the options.
    QUANTITY = 2  # Whether a number fell inside the range.
    DAY = 3  # Whether it happened within the first range of days.


class Kind(ABC):
    """Validates, describes and resolves the forecasts of one kind of question."""

    name: str
    measure: Measure
    noun: str
    fields: tuple[str, ...]  # Which of Belief's fields this kind fills.
    how_to_forecast: str
    prompt: str
    outcome_prompt: str
    scale_hint = "0 is perfect, 1 is worst"
    uses_dates = False  # Whether its ends and its outcome are days.
    can_be_late = False  # Whether missing the deadline is itself an answer.
    # Keys of a review that lead to a prompt, with what each means: one for the outcome, one for a new forecast.
    outcome_keys: Mapping[str, str] = {}
    update_keys: Mapping[str, str] = {}

    def matches(self, stated: Belief) -> bool:
        """Return whether a first forecast with these fields makes a question of this kind."""
        return any(getattr(stated, field) is not None for field in self.fields)

    def complete_belief(self, stated: Belief, current: Belief | None = None) -> Belief:
        """Return `stated` validated, with its missing fields taken from the `current` belief."""
        own = sum(getattr(stated, field) is not None for field in self.fields)
        if not own or own != len(stated) - stated.count(None):
            raise InputError(f"This is a {self.noun} question. Give it {self.how_to_forecast}.")
        return self._fill_missing_fields(stated, current)

    def validate_first(self, stated: Belief) -> Belief:
        """Validate a new question's first forecast, and return it with its defaults filled in."""
        belief = self.complete_belief(stated)
        self.check_history([belief])
        return belief

    def repeat_belief(self, history: Sequence[Belief], since: timedelta) -> Belief:
        """Return the default forecast for a repeat of the question. `since` is how long ago the original was asked."""
        return history[0]._replace(crowd=None)

    def resolve(self, typed: Outcome, belief: Belief, unit: str | None = None) -> Outcome:
        """Return the outcome that `typed` names."""
        if isinstance(typed, str) and OUTCOME_WORDS.get(typed.strip().lower()) == AMBIGUOUS:
            return AMBIGUOUS
        return self._parse_outcome(typed, belief, unit)

    def check_history(self, beliefs: Sequence[Belief], options_held: int = 0) -> None:  # noqa: B027
        """Raise `InputError` if these beliefs, oldest first, cannot all belong to one question.

        `options_held` is how many options it has already, which may exceed the usual limit after a sync.
        """

    def repair_after_merge(self, entry: Entry) -> Entry:
        """Restore the invariants between a question's parts, after they were merged from several versions."""
        return entry

    def check_unit(self, unit: str | None) -> str | None:
        if unit:
            raise InputError(f"A {self.noun} question has no unit. Leave --unit out, or give a --range.")
        return None

    def describe_outcome(self, outcome: Outcome, unit: str | None = None) -> str:
        return str(outcome)

    def deadline(self, belief: Belief) -> date | None:
        """Return the day on which the question falls due, if the forecast itself says."""
        return None

    def from_number(self, stored: float) -> RangePoint:
        """Convert a stored number to a range end or an outcome."""
        return stored

    def describe_result(self, belief: Belief, outcome: Outcome) -> str:
        """Return how the belief fared, in words, if it earns no Brier score."""
        return ""

    def answer_keys(self, belief: Belief) -> dict[str, str]:
        """Return the outcomes that one key can give in a review."""
        return {}

    @abstractmethod
    def _fill_missing_fields(self, stated: Belief, current: Belief | None) -> Belief: ...

    @abstractmethod
    def _parse_outcome(self, typed: Outcome, belief: Belief, unit: str | None) -> Outcome: ...

    @abstractmethod
    def describe(self, belief: Belief, unit: str | None = None) -> str:
        """Return the whole belief, in words."""

    @abstractmethod
    def abbreviate(self, belief: Belief) -> str:
        """Return the belief in a few characters, for a list."""

    @abstractmethod
    def probabilities(self, belief: Belief) -> list[float]:
        """Return every probability that the belief states."""
