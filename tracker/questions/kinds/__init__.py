"""The kinds of question. Each says how it is typed, checked, shown and reviewed, and which measure scores it."""

from tracker.errors import InputError
from tracker.questions.kinds.base import Kind
from tracker.questions.kinds.binary import BinaryKind
from tracker.questions.kinds.choice import ChoiceKind
from tracker.questions.kinds.dates import DateKind
from tracker.questions.kinds.ranges import RangeKind
from tracker.questions.records import Belief

KINDS: dict[str, Kind] = {kind.name: kind for kind in (BinaryKind(), ChoiceKind(), RangeKind(), DateKind())}


def kind_of(given: Belief) -> Kind:
    """Return the kind of question that a first forecast makes."""
    kinds = [kind for kind in KINDS.values() if kind.matches(given)]
    if len(kinds) != 1:
        ways = ", or ".join(kind.how_to_forecast for kind in KINDS.values())
        problem = "That mixes kinds of forecast" if kinds else "The forecast is missing"
        raise InputError(f"{problem}. Give {ways}.")
    return kinds[0]
