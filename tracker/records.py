"""The plain records that pass between the journal, its files and its views."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

AMBIGUOUS = "ambiguous"
NO_BATCH = 0
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # Stored times and arrays count from here.

# "yes", "no", "ambiguous", "other", an option's name, or the number that a range question came to.
Outcome = str | float


class Belief(NamedTuple):
    """What one forecast says. The question's kind decides which fields are set."""

    probability: float | None = None
    crowd: float | None = None
    options: Mapping[str, float] | None = None
    low: float | None = None
    high: float | None = None
    confidence: float | None = None

    def as_arguments(self) -> dict[str, Any]:
        """The keywords that state this belief to `Journal.add` and its like."""
        ends = None if self.low is None else (self.low, self.high)
        return {name: getattr(self, name) for name in ("probability", "crowd", "options", "confidence")} | {
            "range": ends
        }

    def as_json(self) -> dict[str, Any]:
        """Options become a list, as their order matters and a JSON tool may sort an object's keys."""
        options = self.options and [{"name": name, "probability": chance} for name, chance in self.options.items()]
        return self._asdict() | {"options": options}


class Forecast(NamedTuple):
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
    text: str
    made_at: datetime


class Correction(NamedTuple):
    """A value that was replaced, in words. Reopening corrects the field "resolution"."""

    field: str
    old: str | None
    new: str | None
    made_at: datetime


@dataclass(slots=True, kw_only=True)
class Entry:
    """A question with its whole history: what is stored, exported and imported."""

    uid: str
    title: str
    kind: str
    asked_at: datetime
    asked_on: date
    forecasts: list[Forecast]
    id: int = 0
    due: date | None = None
    closes_at: datetime | None = None
    snoozed_until: date | None = None
    criteria: str | None = None
    unit: str | None = None
    tags: tuple[str, ...] = ()
    # None: questions asked on one day and resolved on one day go together. Rows that came without
    # dates carry a number instead, which related rows share, or NO_BATCH.
    batch: int | None = None
    amended: bool = False
    resolution: Resolution | None = None
    notes: list[Note] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)

    @property
    def belief(self) -> Belief:
        return self.forecasts[-1].belief

    def is_overdue(self, moment: datetime) -> bool:
        return self.closes_at is not None and self.closes_at <= moment

    def is_running(self, moment: datetime) -> bool:
        return self.closes_at is not None and moment < self.closes_at

    @property
    def was_ever_resolved(self) -> bool:
        return self.resolution is not None or any(each.field == "resolution" for each in self.corrections)


class Question(NamedTuple):
    """A question as it stands today: one row of a list."""

    id: int
    title: str
    kind: str
    belief: Belief
    unit: str | None
    asked_on: date
    due: date | None
    snoozed_until: date | None
    tags: tuple[str, ...]
    outcome: Outcome | None
    brier: float | None

    @property
    def status(self) -> str:
        return "open" if self.outcome is None else "resolved"

    @property
    def probability(self) -> float | None:
        return self.belief.probability
