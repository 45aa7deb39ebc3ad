"""Build the calibration table: how often forecasts came true, in buckets at 0%, 10% … 100%.

The intervals allow for correlated questions, and for doubtful ones: those that may be an unrecorded NO, as they were
left open or their deadline was moved. `columns.py` defines the flags for these.
"""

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
    """The forecasts that round to one probability. `low` and `high` bound the `observed` share that came true."""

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
    """The calibration table for the questions asked in one month, quarter or year."""

    period: str
    buckets: list[Bucket]
    forecasts: int
    open: int


@dataclass(frozen=True)
class Calibration(SuggestMixin):
    """The result of `tracker calibration`: the table, a fitted curve and the tests for bias."""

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
    resolved, unresolved = analysis.binary, _open_forecasts(analysis)
    buckets, effective_size = _build_buckets(analysis.columns, resolved, unresolved)
    decomposition, curve = decompose(resolved, discount=len(resolved.outcome) / effective_size if effective_size else 1)
    return Calibration(
        analysis=analysis,
        method=analysis.method,
        kind=analysis.kind,
        questions=int(np.count_nonzero(np.bincount(resolved.question))),
        forecasts=len(resolved.outcome),
        buckets=buckets,
        outside=sum(bucket.is_outside for bucket in buckets),
        outside_by_chance=sum(bucket.count > 0 for bucket in buckets) / 20,
        decomposition=decomposition,
        curve=curve,
        periods=_calibrate_periods(analysis.columns, resolved, unresolved, per) if per else [],
        finding=analysis.finding,
        tag_findings=analysis.tag_findings,
        lies_in_tags=analysis.lies_in_tags,
        series_findings=analysis.series_findings,
    )


def _open_forecasts(analysis: Analysis) -> BinaryForecasts:
    """Return the first forecasts of open questions, each with the outcome NO."""
    columns, binary = analysis.columns, analysis.columns.all_binary
    is_first = np.zeros(len(columns.measure), bool)
    is_first[analysis.first_forecasts] = True
    unresolved = binary.where(
        (is_first & (columns.measure == analysis.measure))[binary.forecast] & columns.is_open[binary.question]
    )
    return replace(unresolved, outcome=np.zeros(len(unresolved.outcome)))


def _calibrate_periods(
    columns: Columns, resolved: BinaryForecasts, unresolved: BinaryForecasts, per: str
) -> list[CalibrationPeriod]:
    asked_on = columns.questions.asked_on
    resolved_in, unresolved_in = (by_period(asked_on[each.question], per) for each in (resolved, unresolved))
    periods = []
    for name, questions in by_period(asked_on, per).items():
        in_period = resolved.where(resolved_in.get(name, questions[:0]))
        buckets, _ = _build_buckets(columns, in_period, unresolved.where(unresolved_in.get(name, questions[:0])))
        periods.append(CalibrationPeriod(name, buckets, len(in_period.outcome), int(columns.is_open[questions].sum())))
    return periods


def _group_by_bucket(forecasts: BinaryForecasts) -> dict[int, Ints]:
    # The nudge keeps 15% in the 20% bucket, whichever side of 0.15 its float falls.
    return group_indexes(np.floor(forecasts.probability * 10 + (0.5 + 1e-12)).astype(np.int8))


def _build_buckets(
    columns: Columns, resolved: BinaryForecasts, unresolved: BinaryForecasts
) -> tuple[list[Bucket], float]:
    """Return the buckets, and their total effective sample size."""
    open_in = {number: unresolved.question[members] for number, members in _group_by_bucket(unresolved).items()}
    buckets = [Bucket(number / 10, open=len(open_in.get(number, ()))) for number in range(BUCKETS)]
    effective_size = 0.0
    for number, members in _group_by_bucket(resolved).items():
        in_bucket = resolved.where(members)
        count, observed = len(members), float(in_bucket.outcome.mean())
        repeats = np.unique(in_bucket.series, return_counts=True)[1]
        related = columns.questions.batch[in_bucket.question], columns.questions.title[in_bucket.question]
        discount = max(
            float((repeats**2).sum()) / count, design_effect(in_bucket.outcome - observed, *related, if_clear=True)
        )
        low, high = _bucket_interval(columns, in_bucket, open_in.get(number, members[:0]), discount)
        stated = float(in_bucket.probability.mean())
        buckets[number] = Bucket(number / 10, count, stated, observed, low, high, buckets[number].open)
        effective_size += count / discount
    return buckets, effective_size


def _bucket_interval(
    columns: Columns, resolved: BinaryForecasts, still_open: Ints, discount: float
) -> tuple[float, float]:
    """Return an interval for the share that came true, wide enough for three ways of counting.

    YES tends to come early and NO to be forgotten, so the resolved questions may be a biased sample. The interval
    covers all of them, those with no deadline still to come, and those with the doubtful ones counted as NO.
    """
    is_settled, is_late = columns.is_settled[resolved.question], columns.is_late[resolved.question]
    forgotten = np.zeros(int((columns.is_pending | columns.is_late)[still_open].sum()))
    doubtful_as_no = np.append((resolved.outcome * ~is_late)[is_settled | is_late], forgotten)
    ends = [
        end
        for outcomes in (resolved.outcome, resolved.outcome[is_settled], doubtful_as_no)
        for end in (wilson_interval(float(outcomes.mean()), len(outcomes) / discount) if len(outcomes) else (0.0, 1.0))
    ]
    return min(ends), max(ends)
