"""What every kind of question must be able to do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from enum import IntEnum

from tracker.errors import InputError
from tracker.parsing.outcomes import AMBIGUOUS, OUTCOME_WORDS
from tracker.questions.records import Belief, Entry, Outcome, RangePoint


class Measure(IntEnum):
    """How a kind is scored. Scoring takes a question only by naming its measure."""

    CHANCE = 0  # The Brier score of one probability.
    OPTIONS = 1  # The Brier score over all the options.
    QUANTITY = 2  # Whether a number fell inside the range.
    DAY = 3  # Whether it happened within the first range of days.


class Kind(ABC):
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

    def matches(self, given: Belief) -> bool:
        return any(getattr(given, field) is not None for field in self.fields)

    def complete_belief(self, given: Belief, current: Belief | None = None) -> Belief:
        """Return `given` validated, with its missing fields taken from the `current` belief."""
        own = sum(getattr(given, field) is not None for field in self.fields)
        if not own or own != len(given) - given.count(None):
            raise InputError(f"This is a {self.noun} question. Give it {self.how_to_forecast}.")
        return self._fill_missing_fields(given, current)

    def validate_first(self, given: Belief) -> Belief:
        belief = self.complete_belief(given)
        self.check_history([belief])
        return belief

    def repeat_belief(self, history: Sequence[Belief], since: timedelta) -> Belief:
        """Return the belief to start with when the question is asked again, `since` this long after."""
        return history[0]._replace(crowd=None)

    def resolve(self, typed: Outcome, belief: Belief, unit: str | None = None) -> Outcome:
        """Return the outcome that `typed` names."""
        if isinstance(typed, str) and OUTCOME_WORDS.get(typed.strip().lower()) == AMBIGUOUS:
            return AMBIGUOUS
        return self._parse_outcome(typed, belief, unit)

    def check_history(self, beliefs: Sequence[Belief], options_held: int = 0) -> None:  # noqa: B027
        """Refuse a run of beliefs, oldest first, that do not make one question.

        `options_held` may exceed the limit after a merge.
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
    def _fill_missing_fields(self, given: Belief, current: Belief | None) -> Belief: ...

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
