"""Test whether the forecaster is miscalibrated, and name the bias.

A bias is proven when the hypotheses in `alternatives.py`, on average, explain the outcomes 25 times better than the
stated probabilities do. A settled question is answered, with no deadline still to come. A doubtful one may be a NO that
was forgotten or put off. A band is one of five ranges of probability.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from tracker.scoring.columns import Floats
from tracker.scoring.conclusions.alternatives import BIAS, LOG_ODDS, SHIFT, STRETCH, WEIGHT, Sample, log_mixture, logit
from tracker.scoring.conclusions.bands import EDGES, Band, band_numbers, count_bands
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.dependence import FEW_BATCHES, count_batches
from tracker.scoring.forecaster import MIN_ANSWERS
from tracker.scoring.intervals import wilson_interval

EVIDENCE_THRESHOLD = 25  # At most 4% false alarms, which leaves 1% for the other conclusions.
MIN_INDEPENDENT_QUESTIONS = 50  # It takes this many independent questions before "no bias found" means much.
CORRECTED_THRESHOLD, TURNING_POINTS = 5, 20
LARGE_BATCH = 5
NO_BIAS = ("too_early", "no_fault_found")

# The alternative "uneven" lets each band shift on its own, and has the weight left over.
_BAND_STARTS = np.append(0, np.searchsorted(LOG_ODDS, logit(EDGES)))
_BAND_SHIFTS = (STRETCH == 1) & np.isin(np.abs(SHIFT), (0.8, 1.5))
_ALL_WEIGHTS = np.append(WEIGHT, 1 - WEIGHT.sum())
# For each band, whether the bias makes things happen more often than was said (1) or less (−1).
_DIRECTIONS = {
    "overconfident": (1, 1, 0, -1, -1),
    "underconfident": (-1, -1, 0, 1, 1),
    "too_high": (-1,) * 5,
    "too_low": (1,) * 5,
}


@dataclass(frozen=True)
class Finding:
    """The result of a test for miscalibration. `verdict` names a bias, or is one of `NO_BIAS`."""

    verdict: str
    questions: int  # How many settled questions it rests on.
    more_needed: int | None = None  # With too_early: the fewest more before finding nothing is worth saying.
    suspected: str | None = None  # A bias that the doubtful questions could still overturn.
    mended: bool = False  # Whether the bias no longer shows in the latest questions.
    band: Band | None = None  # The forecasts that show it best.
    stated: float | None = None  # The mean probability in that band.
    behaved_like: float | None = None  # With a bias, the share of the band that came true.
    could_be: tuple[float, float] | None = None  # With no_fault_found, what that share might really be.
    moved: int = 0  # Questions counted as NO for missing their first deadline, though not recorded so.
    open: int = 0  # Questions that may be a forgotten NO.
    few_batches: int | None = None  # How many batches, if so few and large that they may have shared their luck.
    so_far: Band | None = None  # With too_early: the most confident forecasts.

    @property
    def is_biased(self) -> bool:
        return self.verdict not in NO_BIAS

    @property
    def is_still_biased(self) -> bool:
        return self.is_biased and not self.mended


def judge_calibration(evidence: Evidence, test_count: int = 1) -> Finding:
    """Return the verdict on calibration. `test_count` is how many such tests are run, and multiplies the threshold."""
    settled = evidence.late_as_no
    batches, more = count_batches(settled.batch), more_needed(settled)
    finding = Finding(
        "too_early" if more else "no_fault_found",
        len(settled),
        moved=int((evidence.is_late & ~(evidence.is_settled & (evidence.sample.outcome == 0))).sum()),
        open=int(evidence.is_pending.sum()),
        few_batches=batches if 0 < batches < FEW_BATCHES and len(settled) >= LARGE_BATCH * batches else None,
    )
    if is_proven(evidence, test_count):
        bias = _name_bias(settled)
        return replace(_with_example_band(finding, evidence, bias), verdict=bias, mended=_is_corrected(settled))
    finding = replace(finding, more_needed=more or None)
    log_evidence_ignoring_doubt = log_evidence(settled.log_ratios_by_point / settled.discount)
    if log_evidence_ignoring_doubt >= math.log(EVIDENCE_THRESHOLD * test_count) and not _is_corrected(settled):
        bias = _name_bias(settled)
        return replace(_with_example_band(finding, evidence, bias), suspected=bias)
    if not more:
        return _with_plausible_range(finding, evidence)
    bands = count_bands(evidence) if len(settled) else {}
    boldest = max(
        bands, key=lambda band_number: (abs(band_number - 2), bands[band_number].judged_count, band_number), default=2
    )
    return replace(finding, so_far=bands.get(boldest))


def is_proven(evidence: Evidence, test_count: int = 1) -> bool:
    """Return whether miscalibration is proven, even with the doubtful questions counted against it."""
    return log_evidence(evidence.log_ratios) >= math.log(EVIDENCE_THRESHOLD * test_count)


def more_needed(settled: Sample, enough: int = MIN_INDEPENDENT_QUESTIONS) -> int:
    """Return how many more questions it takes to reach an effective sample size of `enough`."""
    return max(0, math.ceil(enough * settled.significant_discount) - len(settled))


def log_evidence(log_ratios: Floats) -> float:
    """Return the log of the alternatives' weighted mean likelihood ratio: ln Σ weight × Π (their p / stated p)."""
    return _log_evidence_of_bands(_sum_by_band(log_ratios))


def _sum_by_band(log_ratios: Floats) -> Floats:
    return np.add.reduceat(log_ratios, _BAND_STARTS, axis=1)


def _log_evidence_of_bands(by_band: Floats) -> float:
    return log_mixture(np.append(by_band.sum(axis=1), _uneven_log_ratio(by_band)), _ALL_WEIGHTS)


def _uneven_log_ratio(by_band: Floats) -> float:
    """Return the log ratio of the alternative in which each band is either right or shifted, at even odds."""
    by_shift_and_band = by_band[_BAND_SHIFTS]
    if_shifted = np.logaddexp.reduce(by_shift_and_band) - math.log(len(by_shift_and_band))
    return float((np.logaddexp(if_shifted, 0) - math.log(2)).sum())


def _name_bias(sample: Sample) -> str:
    """Return the likeliest simple bias, or "uneven" if that explains over twice as much."""
    log_ratios = sample.log_ratios_by_point / sample.discount
    simple = log_ratios.sum(axis=1)
    return (
        "uneven"
        if simple.max() < _uneven_log_ratio(_sum_by_band(log_ratios)) / 2
        else str(BIAS[(simple + np.log(WEIGHT)).argmax()])
    )


def _is_corrected(sample: Sample) -> bool:
    """Return whether "biased until some question, calibrated since" clearly beats "biased throughout"."""
    so_far = sample.cumulative_log_ratios(TURNING_POINTS, _BAND_STARTS) / sample.discount
    *until_then, throughout = map(_log_evidence_of_bands, so_far)
    return log_mixture(np.array(until_then), np.full(len(until_then), 1 / len(until_then))) - throughout >= math.log(
        CORRECTED_THRESHOLD
    )


def _with_example_band(finding: Finding, evidence: Evidence, bias: str) -> Finding:
    """Add the band that is furthest out in the direction of the bias, allowing for how much it is used."""
    bands = count_bands(evidence)

    def bias_strength(number: int) -> float:
        gap = (bands[number].judged_share - bands[number].mean) * math.sqrt(bands[number].judged_count)
        return gap * _DIRECTIONS[bias][number] if bias in _DIRECTIONS else abs(gap)

    band = bands[max(reversed(bands), key=bias_strength)]
    return replace(finding, band=band, stated=band.mean, behaved_like=band.judged_share)


def _with_plausible_range(finding: Finding, evidence: Evidence) -> Finding:
    """Add the well-used band whose outcomes are furthest from its forecasts, with an interval for its true rate."""
    bands = count_bands(evidence)

    def rank(band_number: int) -> tuple[bool, float, int, int]:
        gap = round(abs(bands[band_number].judged_share - bands[band_number].mean), 9)
        return bands[band_number].judged_count >= MIN_ANSWERS, gap, abs(band_number - 2), band_number

    number = max(bands, key=rank)
    band = bands[number]
    ends = [band.mean, *([band.share] if band.count else [])]
    for sample in evidence.extremes:
        outcomes = sample.outcome[band_numbers(sample.probability) == number]
        if len(outcomes):
            ends += wilson_interval(float(outcomes.mean()), len(outcomes) / sample.significant_discount)
    return replace(finding, band=band, stated=band.mean, could_be=(min(ends), max(ends)))
