"""Defines the actions: plain records that each describe one change to the journal.

Their fields are named after the command-line options: `by` is the deadline, `at` is when it happened if not now, `why`
is the reason and `every` is how often the question recurs. A `Belief` is what one forecast says: a probability, options
or a range.
"""

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from tracker.questions.records import Belief, Outcome, QuestionRef
from tracker.questions.rules.postponing import PutOff

type DayInput = str | date
type TimeInput = str | date | datetime


class AddAction(NamedTuple):
    title: str
    belief: Belief
    by: DayInput | None = None
    why: str | None = None
    at: TimeInput | None = None
    tags: str | Iterable[str] = ()
    criteria: str | None = None
    unit: str | None = None
    every: str | None = None
    uid: str | None = None  # Given if another computer may apply the same action, so that the two agree.


class UpdateAction(NamedTuple):
    question: QuestionRef
    belief: Belief
    by: DayInput | None = None
    why: str | None = None
    at: TimeInput | None = None
    put_off: PutOff | None = None
    uid: str | None = None


class AgainAction(NamedTuple):
    """A request to ask an earlier question again, as a new one."""

    question: QuestionRef
    belief: Belief
    by: DayInput | None = None
    why: str | None = None


class ResolveAction(NamedTuple):
    question: QuestionRef
    outcome: Outcome
    note: str | None = None
    at: TimeInput | None = None


class NoteAction(NamedTuple):
    question: QuestionRef
    text: str
    at: TimeInput | None = None


type Action = AddAction | UpdateAction | AgainAction | ResolveAction | NoteAction
