"""Calibration: how often each probability came true. Every counted forecast has the same weight."""

from dataclasses import dataclass

import numpy as np

from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import Calls, Ints
from tracker.scoring.evidence import design_effect
from tracker.scoring.groups import by_period, split
from tracker.scoring.intervals import wilson
from tracker.scoring.isotonic import Decomposition, decompose
from tracker.scoring.verdict import Finding

BUCKETS = 11


@dataclass(frozen=True)
class Bucket:
    center: float
    count: int = 0
    mean_forecast: float | None = None
    observed: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def is_outside(self) -> bool:
        """Whether the stated probability lies outside the interval, as 1 in 20 does by chance."""
        if self.mean_forecast is None or self.low is None or self.high is None:
            return False
        return not self.low <= self.mean_forecast <= self.high


@dataclass(frozen=True)
class Period:
    period: str
    buckets: list[Bucket]
    forecasts: int
    open: int


@dataclass(frozen=True)
class Calibration:
    questions: int
    forecasts: int
    buckets: list[Bucket]
    outside: int
    outside_by_chance: float
    decomposition: Decomposition
    curve: list[tuple[float, float]]
    periods: list[Period]
    finding: Finding


def calibrate(analysis: Analysis, per: str | None = None) -> Calibration:
    calls, batch = analysis.record.calls, analysis.record.questions.batch
    buckets, worth = _buckets(calls, batch)
    decomposition, curve = decompose(calls, discount=len(calls.outcome) / worth if worth else 1)
    return Calibration(
        questions=int(np.count_nonzero(np.bincount(calls.question))),
        forecasts=len(calls.outcome),
        buckets=buckets,
        outside=sum(bucket.is_outside for bucket in buckets),
        outside_by_chance=sum(bucket.count > 0 for bucket in buckets) / 20,
        decomposition=decomposition,
        curve=curve,
        periods=_periods(analysis, per) if per else [],
        finding=analysis.finding,
    )


def _periods(analysis: Analysis, per: str) -> list[Period]:
    record, calls = analysis.record, analysis.record.calls
    asked_on = record.questions.asked_on
    calls_in = by_period(asked_on[calls.question], per)
    periods = []
    for name, questions in by_period(asked_on, per).items():
        own = calls.where(calls_in.get(name, questions[:0]))
        buckets, _ = _buckets(own, record.questions.batch)
        periods.append(Period(name, buckets, len(own.outcome), int(record.is_open[questions].sum())))
    return periods


def _buckets(calls: Calls, batch: Ints) -> tuple[list[Bucket], float]:
    """The buckets, and how many independent forecasts they are worth in all."""
    buckets, total_worth = [Bucket(number / 10) for number in range(BUCKETS)], 0.0
    # The nudge keeps 15% in the 20% bucket, whichever side of 0.15 its float falls.
    numbers = np.floor(calls.probability * 10 + (0.5 + 1e-12)).astype(np.int8)
    for number, members in split(numbers).items():
        outcome, count = calls.outcome[members], len(members)
        observed = float(outcome.mean())
        repeats = np.unique(calls.series[members], return_counts=True)[1]
        shared = design_effect(outcome - observed, batch[calls.question[members]], if_clear=True)
        worth = count / max(float((repeats**2).sum()) / count, shared)
        stated = float(calls.probability[members].mean())
        buckets[number] = Bucket(number / 10, count, stated, observed, *wilson(observed, worth))
        total_worth += worth
    return buckets, total_worth
