"""The kinds of question. Each says how it is typed, checked, shown and reviewed, and which measure scores it."""

import re
from datetime import datetime

from tracker.errors import InputError
from tracker.parsing.question_line import RANGE_SIGN, QuestionLine
from tracker.questions.kinds.base import Kind
from tracker.questions.kinds.binary import BinaryKind
from tracker.questions.kinds.choice import ChoiceKind
from tracker.questions.kinds.dates import DateKind
from tracker.questions.kinds.ranges import RangeKind
from tracker.questions.records import Belief
from tracker.questions.typed import belief_and_unit

KINDS: dict[str, Kind] = {kind.name: kind for kind in (BinaryKind(), ChoiceKind(), RangeKind(), DateKind())}


def kind_of(given: Belief) -> Kind:
    """Return the kind of question that a first forecast makes."""
    kinds = [kind for kind in KINDS.values() if kind.matches(given)]
    if len(kinds) != 1:
        ways = ", or ".join(kind.how_to_forecast for kind in KINDS.values())
        problem = "That mixes kinds of forecast" if kinds else "The forecast is missing"
        raise InputError(f"{problem}. Give {ways}.")
    return kinds[0]


def parse_belief(text: str, title: str, now: datetime) -> tuple[Belief, str | None]:
    """Parse a first forecast of any kind from one line. Return it with the unit that it names."""
    if "=" not in text and re.search(RANGE_SIGN, text):
        given, unit = belief_and_unit(QuestionLine(title, range=text), Belief(), now)
        return kind_of(given).validate_first(given), unit
    kind = KINDS["choice" if "=" in text else "binary"]
    return kind.validate_first(kind.parse(text)), None
