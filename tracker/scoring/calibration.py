"""Calibration: how often each probability came true."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import BinaryForecasts, Columns, Ints
from tracker.scoring.conclusions.series import SeriesFinding
from tracker.scoring.conclusions.tags import TagFinding
from tracker.scoring.conclusions.verdict import Finding
from tracker.scoring.dependence import design_effect
from tracker.scoring.groups import by_period, group_indexes
from tracker.scoring.intervals import wilson_interval
from tracker.scoring.isotonic import Decomposition, decompose
from tracker.scoring.suggestions import SuggestMixin

if TYPE_CHECKING:
    import pandas as pd

BUCKETS = 11


@dataclass(frozen=True)
class Bucket:
    center: float
    count: int = 0
    mean_forecast: float | None = None
    observed: float | None = None
    low: float | None = None
    high: float | None = None
    open: int = 0

    @property
    def is_outside(self) -> bool:
        """Return whether the stated probability lies outside the interval, as 1 in 20 does by chance."""
        if self.mean_forecast is None or self.low is None or self.high is None:
            return False
        return not self.low <= self.mean_forecast <= self.high


@dataclass(frozen=True)
class CalibrationPeriod:
    period: str
    buckets: list[Bucket]
    forecasts: int
    open: int


@dataclass(frozen=True)
class Calibration(SuggestMixin):
    method: str
    kind: str
    questions: int
    forecasts: int
    buckets: list[Bucket]
    outside: int
    outside_by_chance: float
    decomposition: Decomposition
    curve: list[tuple[float, float]]
    periods: list[CalibrationPeriod]
    finding: Finding
    tag_findings: list[TagFinding]
    lies_in_tags: bool
    series_findings: list[SeriesFinding]

    def to_frame(self) -> pd.DataFrame:
        """Return one row for each bucket, or for each period and bucket."""
        import pandas as pd

        rows = [{"period": each.period} | vars(bucket) for each in self.periods for bucket in each.buckets]
        table = pd.DataFrame(rows or map(vars, self.buckets))
        return table.astype(dict.fromkeys(("mean_forecast", "observed", "low", "high"), float))


def calibrate(analysis: Analysis, per: str | None = None) -> Calibration:
    calls, waiting = analysis.binary, _open_forecasts(analysis)
    buckets, worth = _build_buckets(analysis.columns, calls, waiting)
    decomposition, curve = decompose(calls, discount=len(calls.outcome) / worth if worth else 1)
    return Calibration(
        analysis=analysis,
        method=analysis.method,
        kind=analysis.kind,
        questions=int(np.count_nonzero(np.bincount(calls.question))),
        forecasts=len(calls.outcome),
        buckets=buckets,
        outside=sum(bucket.is_outside for bucket in buckets),
        outside_by_chance=sum(bucket.count > 0 for bucket in buckets) / 20,
        decomposition=decomposition,
        curve=curve,
        periods=_calibrate_periods(analysis.columns, calls, waiting, per) if per else [],
        finding=analysis.finding,
        tag_findings=analysis.tag_findings,
        lies_in_tags=analysis.lies_in_tags,
        series_findings=analysis.series_findings,
    )


def _open_forecasts(analysis: Analysis) -> BinaryForecasts:
    """Return the first forecasts of open questions, each with the outcome NO."""
    columns, calls = analysis.columns, analysis.columns.all_binary
    is_first = np.zeros(len(columns.measure), bool)
    is_first[analysis.first_forecasts] = True
    waiting = calls.where(
        (is_first & (columns.measure == analysis.measure))[calls.forecast] & columns.is_open[calls.question]
    )
    return replace(waiting, outcome=np.zeros(len(waiting.outcome)))


def _calibrate_periods(
    columns: Columns, calls: BinaryForecasts, waiting: BinaryForecasts, per: str
) -> list[CalibrationPeriod]:
    asked_on = columns.questions.asked_on
    calls_in, waiting_in = (by_period(asked_on[each.question], per) for each in (calls, waiting))
    periods = []
    for name, questions in by_period(asked_on, per).items():
        own = calls.where(calls_in.get(name, questions[:0]))
        buckets, _ = _build_buckets(columns, own, waiting.where(waiting_in.get(name, questions[:0])))
        periods.append(CalibrationPeriod(name, buckets, len(own.outcome), int(columns.is_open[questions].sum())))
    return periods


def _group_by_bucket(calls: BinaryForecasts) -> dict[int, Ints]:
    # The nudge keeps 15% in the 20% bucket, whichever side of 0.15 its float falls.
    return group_indexes(np.floor(calls.probability * 10 + (0.5 + 1e-12)).astype(np.int8))


def _build_buckets(columns: Columns, calls: BinaryForecasts, waiting: BinaryForecasts) -> tuple[list[Bucket], float]:
    """Return the buckets, and how many independent forecasts they are worth in all."""
    open_in = {number: waiting.question[members] for number, members in _group_by_bucket(waiting).items()}
    buckets = [Bucket(number / 10, open=len(open_in.get(number, ()))) for number in range(BUCKETS)]
    total_worth = 0.0
    for number, members in _group_by_bucket(calls).items():
        own = calls.where(members)
        count, observed = len(members), float(own.outcome.mean())
        repeats = np.unique(own.series, return_counts=True)[1]
        related = columns.questions.batch[own.question], columns.questions.title[own.question]
        discount = max(
            float((repeats**2).sum()) / count, design_effect(own.outcome - observed, *related, if_clear=True)
        )
        low, high = _bucket_interval(columns, own, open_in.get(number, members[:0]), discount)
        stated = float(own.probability.mean())
        buckets[number] = Bucket(number / 10, count, stated, observed, low, high, buckets[number].open)
        total_worth += count / discount
    return buckets, total_worth


def _bucket_interval(
    columns: Columns, calls: BinaryForecasts, still_open: Ints, discount: float
) -> tuple[float, float]:
    """Return an interval that covers all resolved questions, the settled ones alone, and doubtful ones as NO.

    YES tends to come early and NO to be forgotten, so the resolved ones may be no fair sample.
    """
    is_settled, is_late = columns.is_settled[calls.question], columns.is_late[calls.question]
    forgotten = np.zeros(int((columns.is_pending | columns.is_late)[still_open].sum()))
    strictly = np.append((calls.outcome * ~is_late)[is_settled | is_late], forgotten)
    ends = [
        end
        for outcomes in (calls.outcome, calls.outcome[is_settled], strictly)
        for end in (wilson_interval(float(outcomes.mean()), len(outcomes) / discount) if len(outcomes) else (0.0, 1.0))
    ]
    return min(ends), max(ends)
