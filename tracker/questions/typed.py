"""From an entry's words, and any forecast stated beside them, to the parts of a question."""

from datetime import date, datetime

from tracker.errors import InputError
from tracker.parsing.day_ranges import asks_for_amount, parse_any_range
from tracker.parsing.numbers import parse_probability
from tracker.parsing.question_line import QuestionLine
from tracker.questions.records import Belief


def belief_and_unit(
    typed: QuestionLine, stated: Belief, now: datetime, unit: str | None = None
) -> tuple[Belief, str | None]:
    belief = stated._replace(probability=typed.probability)
    if typed.range is None:
        return belief, unit
    ends, _, confidence = typed.range.partition(" at ")
    low, high, named = parse_any_range(ends, now, typed.title, unit)
    if isinstance(low, date) and asks_for_amount(typed.title):
        raise InputError("The title asks for an amount, and the range gives days. Try --range 3..5 --unit days.")
    if confidence:
        belief = belief._replace(confidence=parse_probability(confidence))
    return belief._replace(low=low, high=high), unit or named
