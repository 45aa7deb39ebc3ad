"""Compute the running Brier score after each resolved question, for `tracker history`."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tracker.questions.records import as_moment
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import Floats, Ints, mean_or_none

if TYPE_CHECKING:
    import pandas as pd

ROLLING = 20


class HistoryPoint(NamedTuple):
    """One question's score, with the mean of all scores so far (running) and of the last 20 (rolling)."""

    questions: int  # How many had been scored by then.
    id: int
    resolved_at: datetime
    brier: float
    running_brier: float
    running_skill: float
    rolling_brier: float


@dataclass(frozen=True)
class History:
    """The running score, as columns in order of resolution. A chart takes a few points, and JSON takes all."""

    columns: tuple[Ints, Ints, Floats, Floats, Floats, Floats]
    baseline: float | None
    trend: str
    trend_cause: str | None

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def points(self) -> list[HistoryPoint]:
        return self._points_at(np.arange(len(self)))

    def to_frame(self) -> pd.DataFrame:
        """Return one row for each point."""
        import pandas as pd

        table = pd.DataFrame(dict(zip(HistoryPoint._fields, (np.arange(len(self)) + 1, *self.columns), strict=True)))
        return table.assign(resolved_at=pd.to_datetime(table["resolved_at"], unit="us", utc=True))

    def evenly_spaced(self, most: int) -> list[HistoryPoint]:
        """Return at most this many points for a chart, without the first few, whose swings would flatten the rest."""
        first = min(len(self) // 10, max(ROLLING, len(self) // 100))
        return self._points_at(np.rint(np.linspace(first, len(self) - 1, min(most, len(self) - first))).astype(int))

    def _points_at(self, chosen: Ints) -> list[HistoryPoint]:
        rows = zip(*(column.tolist() for column in (chosen + 1, *(each[chosen] for each in self.columns))), strict=True)
        return [HistoryPoint(count, number, as_moment(at), *rest) for count, number, at, *rest in rows]


def build_history(analysis: Analysis) -> History:
    questions = analysis.columns.questions
    scores = analysis.headline.where(np.argsort(questions.resolved_at[analysis.headline.question], kind="stable"))
    total, weight = np.cumsum(scores.weight * scores.brier), np.cumsum(scores.weight)

    def rolling_sum(running: Floats) -> Floats:
        earlier: Floats = np.concatenate([np.zeros(ROLLING), running])[: len(running)]
        return running - earlier

    columns = (
        questions.id[scores.question],
        questions.resolved_at[scores.question],
        scores.brier,
        total / weight,
        1 - total / np.cumsum(scores.weight * scores.baseline),
        rolling_sum(total) / rolling_sum(weight),
    )
    return History(columns, mean_or_none(scores.baseline, scores.weight), *analysis.trend)
