"""Defines the yes/no kind of question, whose forecast (its `Belief`) is one probability.

A forecast may also record the `crowd`: the probability that a market or a friend gives.
"""

from tracker.errors import InputError, quoted
from tracker.parsing.numbers import check_probability, format_percent
from tracker.parsing.outcomes import AMBIGUOUS, OUTCOME_WORDS
from tracker.questions.kinds.base import Kind, Measure
from tracker.questions.records import Belief, Outcome


class BinaryKind(Kind):
    name = "binary"
    measure = Measure.CHANCE
    noun = "yes/no"
    fields = ("probability", "crowd")
    how_to_forecast = "a probability such as 70"
    prompt = "Probability"
    outcome_prompt = "Outcome (yes, no or ambiguous)"
    scale_hint = "0 is perfect; saying 50% earns 0.25"
    can_be_late = True

    def _fill_missing_fields(self, stated: Belief, current: Belief | None) -> Belief:
        if stated.probability is None:
            raise InputError("A crowd figure needs your own probability beside it. Add one, such as 70.")
        crowd = None if stated.crowd is None else check_probability(stated.crowd)
        return Belief(check_probability(stated.probability), crowd)

    def _parse_outcome(self, typed: Outcome, belief: Belief, unit: str | None) -> Outcome:
        if isinstance(typed, bool):
            return "yes" if typed else "no"
        outcome = OUTCOME_WORDS.get(str(typed).strip().lower())
        if outcome is None:
            raise InputError(f"{quoted(typed)} is no outcome for a yes/no question. Say yes, no or ambiguous.")
        return outcome

    def describe(self, belief: Belief, unit: str | None = None) -> str:
        crowd = "" if belief.crowd is None else f" (crowd {format_percent(belief.crowd)})"
        return self.abbreviate(belief) + crowd

    def abbreviate(self, belief: Belief) -> str:
        assert belief.probability is not None
        return format_percent(belief.probability)

    def probabilities(self, belief: Belief) -> list[float]:
        assert belief.probability is not None
        return [belief.probability]

    def describe_outcome(self, outcome: Outcome, unit: str | None = None) -> str:
        return AMBIGUOUS if outcome == AMBIGUOUS else str(outcome).upper()

    def answer_keys(self, belief: Belief) -> dict[str, str]:
        return {"y": "yes", "n": "no"}
