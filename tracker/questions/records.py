"""Defines the immutable records that the rest of the package passes around.

An `Entry` is a question with its whole history, and a `Question` is a summary of one for a list. A `Forecast` is a
`Belief` (a probability, options or a range) with its time and reason. An `id` is a question's number on this computer,
while a `uid` is the same on every computer.
"""

from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple, Self, TypedDict, Unpack

from tracker.errors import InputError, quoted

NO_BATCH = 0
FILE, CONFLICT = "file", "conflict"  # Where a correction may come from, if not from one of the user's commands.
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # Stored times and arrays count from here.

type RangePoint = float | date  # An end of a range, or where the truth fell.
type Outcome = str | RangePoint  # As text: "yes", "no", "ambiguous", "other" or an option's name.


class BeliefParts(TypedDict, total=False):
    """The keyword arguments with which the Python interface gives a forecast that is not a plain probability."""

    options: Mapping[str, float] | None
    range: tuple[RangePoint, RangePoint] | None
    confidence: float | None
    crowd: float | None


class Belief(NamedTuple):
    """What one forecast says. The question's kind decides which fields are set."""

    probability: float | None = None
    crowd: float | None = None
    options: Mapping[str, float] | None = None
    low: RangePoint | None = None
    high: RangePoint | None = None
    confidence: float | None = None

    @classmethod
    def of(cls, given: float | Belief | None, **parts: Unpack[BeliefParts]) -> Belief:
        """Return `given` if it is a whole belief, or else build one from a probability and keywords."""
        if isinstance(given, Belief) and not parts:
            return given
        low, high = parts.pop("range", None) or (None, None)
        return cls(given, low=low, high=high, **parts)  # type: ignore[arg-type, misc]

    @property
    def is_empty(self) -> bool:
        return self._replace(crowd=None) == Belief()

    def as_json(self) -> dict[str, Any]:
        """Convert to JSON. Options become a list, as their order matters and a JSON tool may sort keys."""
        options = self.options and [{"name": name, "probability": chance} for name, chance in self.options.items()]
        return {
            "probability": self.probability,
            "crowd": self.crowd,
            "options": options,
            "low": self.low and to_iso(self.low),
            "high": self.high and to_iso(self.high),
            "confidence": self.confidence,
        }

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> Self:
        parts: dict[str, Any] = {name: document.get(name) for name in cls._fields}
        if listed := parts["options"]:
            parts["options"] = {option["name"]: option["probability"] for option in listed}
            if len(parts["options"]) != len(listed):
                raise InputError("An option is given twice. Name each option once.")
        for end in ("low", "high"):
            if isinstance(parts[end], str):
                parts[end] = date.fromisoformat(parts[end])
        return cls(**parts)


class Forecast(NamedTuple):
    uid: str  # Names it within its question, on any computer, and orders those made at one moment.
    belief: Belief
    made_at: datetime
    recorded_at: datetime
    why: str | None = None

    @property
    def probability(self) -> float | None:
        return self.belief.probability


class Resolution(NamedTuple):
    outcome: Outcome
    resolved_at: datetime
    recorded_at: datetime
    note: str | None = None


class Note(NamedTuple):
    """A remark on a question. It never changes, so its text and time identify it."""

    text: str
    made_at: datetime


class Correction(NamedTuple):
    """A value that was replaced. Both values are plain JSON; `rules/timeline.py` has the fields."""

    field: str
    old: Any
    new: Any
    made_at: datetime
    source: str | None = None


class Entry(NamedTuple):
    """A question with its whole history: what is stored, exported and imported."""

    uid: str
    title: str
    kind: str
    asked_at: datetime
    asked_on: date
    forecasts: tuple[Forecast, ...]  # Oldest first.
    id: int = 0  # Its number on this computer, once it is saved.
    due: date | None = None
    closes_at: datetime | None = None  # When the day `due` ends, in the time zone where it was set.
    snoozed_until: date | None = None
    criteria: str | None = None
    unit: str | None = None
    tags: tuple[str, ...] = ()
    # None: questions asked on one day go together. Rows that came without dates carry a number instead,
    # which related rows share, or NO_BATCH.
    batch: int | None = None
    amended: bool = False  # Whether a forecast changed after the answer was known.
    every: str | None = None  # How often it recurs: "day", "weekday", "week" or "month".
    series: str | None = None  # Shared by all repeats of a recurring question: its first title, in lower case.
    resolution: Resolution | None = None
    notes: tuple[Note, ...] = ()
    corrections: tuple[Correction, ...] = ()

    @property
    def belief(self) -> Belief:
        return self.forecasts[-1].belief

    @property
    def label(self) -> str:
        return f"#{self.id} {quoted(self.title)}"

    def is_overdue(self, moment: datetime) -> bool:
        return self.closes_at is not None and bool(has_closed(self.closes_at, moment))

    @property
    def outcome(self) -> Outcome | None:
        return self.resolution.outcome if self.resolution else None

    @property
    def titles(self) -> set[str]:
        """Return every title that the question has had."""
        return {self.title, *(each.old for each in self.corrections if each.field == "title")}

    @property
    def deadlines(self) -> frozenset[date]:
        """Return every deadline that the question has had."""
        former = (date.fromisoformat(each.old) for each in self.corrections if each.field == "deadline" and each.old)
        return frozenset(filter(None, [self.due, *former]))

    @property
    def lessons(self) -> list[str]:
        """Return what was written down once the answer was known."""
        resolution = self.resolution
        if not resolution:
            return []
        later = (note.text for note in self.notes if note.made_at >= resolution.recorded_at)
        return list(filter(None, [resolution.note, *later]))

    @property
    def is_disputed(self) -> bool:
        """Whether a sync reopened it because two computers gave different outcomes."""
        if self.snoozed_until != self.asked_on:  # That is how the merge brings it up in the next review.
            return False
        reopenings = [each for each in self.corrections if each.field == "resolution"]
        return bool(reopenings) and reopenings[-1].source == CONFLICT

    @property
    def was_ever_resolved(self) -> bool:
        return self.resolution is not None or any(each.field == "resolution" for each in self.corrections)


type QuestionRef = int | Entry  # An entry is matched by uid, which undo and sync never give to another question.
TEXT_FIELDS = ("title", "criteria", "unit")  # Text of the user's, which a later version of its file may correct.


class Question(NamedTuple):
    """A question as it stands: one row of a list, and what a write gives back."""

    id: int
    title: str
    kind: str
    belief: Belief  # The latest.
    unit: str | None
    asked_on: date
    due: date | None
    snoozed_until: date | None
    overdue: bool
    tags: tuple[str, ...]
    outcome: Outcome | None
    every: str | None = None
    brier: float | None = None
    scored: Belief | None = None  # The first forecast that counts, which earned `brier`.
    disputed: bool = False  # Reopened, as two computers gave different outcomes.

    @classmethod
    def of(cls, entry: Entry, now: datetime, scored_index: int | None = None, brier: float | None = None) -> Question:
        """Summarize an entry. `scored_index` is the index of the forecast that is scored."""
        resolution = entry.resolution
        return cls(
            id=entry.id,
            title=entry.title,
            kind=entry.kind,
            belief=entry.belief,
            unit=entry.unit,
            asked_on=entry.asked_on,
            due=entry.due,
            snoozed_until=None if entry.is_disputed else entry.snoozed_until,
            overdue=not resolution and entry.is_overdue(now),
            tags=entry.tags,
            outcome=resolution.outcome if resolution else None,
            every=entry.every,
            brier=brier,
            scored=None if scored_index is None else entry.forecasts[scored_index].belief,
            disputed=entry.is_disputed,
        )

    def is_due(self, today: date) -> bool:
        """Return whether it has come up for an answer. `store/due.py` has the same rule in SQL."""
        comes_up = self.snoozed_until or self.due
        return self.outcome is None and (self.disputed or (comes_up is not None and comes_up <= today))

    @property
    def status(self) -> str:
        return "open" if self.outcome is None else "resolved"

    @property
    def probability(self) -> float | None:
        return self.belief.probability


def has_closed(closes_at: Any, now: Any) -> Any:
    """Return whether a deadline has passed. It takes moments, arrays or SQL columns."""
    return closes_at <= now


def to_iso(value: Any) -> Any:
    """Return a day or a time as JSON holds it, and anything else as it is."""
    return value.isoformat() if isinstance(value, date) else value


def as_number(point: Any) -> float:
    """Convert a range end or an outcome to a number. A day becomes its count from 1970."""
    return float((point - EPOCH.date()).days if isinstance(point, date) else point)


@lru_cache(maxsize=4096)
def as_day(number: float) -> date:
    return EPOCH.date() + timedelta(days=int(number))


def to_microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta.resolution


@lru_cache(maxsize=8192)  # A question's times are often equal, and many questions close at one moment.
def as_moment(microseconds: int) -> datetime:
    return EPOCH + microseconds * timedelta.resolution
