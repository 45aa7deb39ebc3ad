"""Score range questions by how often the truth fell inside, and test for ranges of the wrong width or position.

A lean is a proven tendency for ranges to be too low or too high. `test_count` is how many such tests are run, and
multiplies the threshold. Settled and pending questions are defined in `evidence.py`.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from tracker.questions.kinds.base import Measure
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import Bools, Floats, Ints, mean_or_none
from tracker.scoring.conclusions.alternatives import SHIFT, STRETCH, WEIGHT, log_mixture
from tracker.scoring.conclusions.evidence import Evidence, gather_evidence
from tracker.scoring.conclusions.verdict import more_needed
from tracker.scoring.intervals import wilson_interval

# Each test adds at most 0.5% to the false alarms of the main verdict.
RANGE_THRESHOLD = 200
ENOUGH_RANGES = 30
_MORE_MISSES = (STRETCH == 1) & (SHIFT >= 0.8)  # These alternatives test one end of a range.


@dataclass(frozen=True)
class RangeSummary:
    """The mean stated confidence, the shares of truths inside, below and above the range, and the conclusions."""

    questions: int
    stated: float | None
    inside: float | None
    below: float | None
    above: float | None
    verdict: str  # too_early, no_fault_found, too_narrow or too_wide.
    lean: str  # too_low if the truth tends to be above the range, too_high, or unclear.
    more_needed: int | None
    could_be: tuple[float, float] | None  # The share that first ranges may really hold.


@dataclass(frozen=True)
class FirstRanges:
    """The first range of each question, in order of asking."""

    widths: Evidence  # The outcome here is whether the range held the truth.
    low: Floats
    high: Floats
    truth: Floats  # NaN if unknown.

    def where(self, keep: Bools | Ints) -> FirstRanges:
        return FirstRanges(self.widths.where(keep), self.low[keep], self.high[keep], self.truth[keep])

    def latest_settled(self, count: int) -> FirstRanges:
        return self.where(np.flatnonzero(self.widths.is_settled)[-count:])

    def width_verdict(self, test_count: int) -> str | None:
        return detect_shift(self.widths, test_count, "too_narrow", "too_wide")

    def find_overrun_end(self, test_count: int) -> str | None:
        """Return the lean, if one end is proven to be missed more than its share and the other is not."""
        settled, share = self.widths.is_settled, (1 - self.widths.sample.probability) / 2
        above, below = self.truth > self.high, self.truth < self.low
        for lean, beyond, other in (("too_low", above, below), ("too_high", below, above)):
            # A question that is still unanswered may be running over, which would be a miss above.
            at_other = other & settled if lean == "too_low" else (other & settled) | self.widths.is_pending
            if not (beyond & settled).any() or at_other.sum() > share[settled].sum():
                continue
            misses = replace(self.widths, sample=replace(self.widths.sample, probability=share, outcome=1.0 * beyond))
            ratios = misses.log_ratios[_MORE_MISSES].sum(axis=1)
            if log_mixture(ratios, np.full(len(ratios), 1 / len(ratios))) >= math.log(RANGE_THRESHOLD * test_count):
                return lean
        return None

    def at_even_odds(self, happened: Bools) -> Evidence:
        """Return evidence for testing whether `happened` is true half of the time."""
        even = replace(self.widths.sample, probability=np.full(len(happened), 0.5), outcome=1.0 * happened)
        return replace(self.widths, sample=even)

    def summary(self, test_count: int, lean: str | None) -> RangeSummary:
        settled, known = self.widths.as_recorded, self.where(~np.isnan(self.truth))
        more = more_needed(settled, ENOUGH_RANGES)
        verdict = self.width_verdict(test_count) or ("too_early" if more else "no_fault_found")
        return RangeSummary(
            questions=len(known.truth),
            stated=mean_or_none(known.widths.sample.probability),
            inside=mean_or_none((known.low <= known.truth) & (known.truth <= known.high)),
            below=mean_or_none(known.truth < known.low),
            above=mean_or_none(known.truth > known.high),
            verdict=verdict,
            lean=lean or "unclear",
            more_needed=more if verdict == "too_early" else None,
            could_be=wilson_interval(float(settled.outcome.mean()), len(settled) / settled.discount)
            if len(settled)
            else None,
        )


def first_quantities(analysis: Analysis) -> FirstRanges:
    """Return the first range of each question that asks for a number."""
    columns, forecasts = analysis.columns, analysis.columns.forecasts
    forecast = analysis.first_forecasts[columns.measure[analysis.first_forecasts] == Measure.QUANTITY]
    low, high, truth = (
        forecasts.low[forecast],
        forecasts.high[forecast],
        columns.questions.outcome[forecasts.question[forecast]],
    )
    # What is still unanswered is usually what is still running, so in doubt it counts as a miss above.
    widths = gather_evidence(columns, forecast, forecasts.probability[forecast], (low <= truth) & (truth <= high))
    return FirstRanges(widths, low, high, truth)


def lean_of_quantities(first: FirstRanges, test_count: int) -> str | None:
    """Return "too_low" or "too_high" if misses are proven to fall mostly on one side, and otherwise None."""
    misses = first.at_even_odds(first.truth < first.low).where(first.widths.sample.outcome == 0)
    return first.find_overrun_end(test_count) or detect_shift(misses, test_count, "too_low", "too_high")


def score_ranges(analysis: Analysis) -> RangeSummary:
    first = first_quantities(analysis)
    return first.summary(analysis.test_count, lean_of_quantities(first, analysis.test_count))


def detect_shift(evidence: Evidence, test_count: int, if_rarer: str | None, if_commoner: str | None) -> str | None:
    """Return `if_rarer` or `if_commoner` if outcomes are proven rarer or commoner than stated, or else None."""
    if not len(evidence.as_recorded):
        return None
    shifts = STRETCH == 1
    ratios = evidence.log_ratios[shifts].sum(axis=1)
    if log_mixture(ratios, WEIGHT[shifts] / WEIGHT[shifts].sum()) < math.log(RANGE_THRESHOLD * test_count):
        return None
    return if_rarer if SHIFT[shifts][ratios.argmax()] < 0 else if_commoner
