"""The actions that change the journal, as plain data."""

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
