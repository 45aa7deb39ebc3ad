"""Lists the kinds of question: yes/no, choice, range and date.

Each `Kind` says how its forecasts and outcomes are validated, shown and scored. A `Belief` is what one forecast says: a
probability, options or a range.
"""

from tracker.errors import InputError
from tracker.questions.kinds.base import Kind
from tracker.questions.kinds.binary import BinaryKind
from tracker.questions.kinds.choice import ChoiceKind
from tracker.questions.kinds.dates import DateKind
from tracker.questions.kinds.ranges import RangeKind
from tracker.questions.records import Belief

KINDS: dict[str, Kind] = {kind.name: kind for kind in (BinaryKind(), ChoiceKind(), RangeKind(), DateKind())}


def kind_of(belief: Belief) -> Kind:
    """Return the kind of question that a first forecast makes."""
    kinds = [kind for kind in KINDS.values() if kind.matches(belief)]
    if len(kinds) != 1:
        ways = ", or ".join(kind.how_to_forecast for kind in KINDS.values())
        problem = "That mixes kinds of forecast" if kinds else "The forecast is missing"
        raise InputError(f"{problem}. Give {ways}.")
    return kinds[0]
