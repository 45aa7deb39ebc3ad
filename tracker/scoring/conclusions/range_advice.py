"""Suggest a wider or shifted range for a new forecast, from the errors of earlier questions' first ranges.

A lean is a proven tendency for the truth to fall on one side of the range.
"""

import math
from datetime import date
from statistics import NormalDist

import numpy as np

from tracker.parsing.days import YEARS
from tracker.questions.records import Belief, as_day, as_number
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import Floats
from tracker.scoring.conclusions.advice import TrackRecord
from tracker.scoring.conclusions.dates import find_lean, first_dates, typical_factor
from tracker.scoring.conclusions.ranges import FirstRanges, first_quantities, lean_of_quantities
from tracker.scoring.forecaster import MIN_ANSWERS

MIN_RANGES, LATEST = 20, 100
MIN_SHOWN_RATIO = 1.1
_LAST_DAY = as_number(date(YEARS[-1], 12, 31))


def suggest_range(analysis: Analysis, belief: Belief) -> TrackRecord | None:
    """Suggest a better range. A proven lean moves each end separately, and otherwise a narrow range is widened."""
    first = first_quantities(analysis)
    past = first.latest_settled(LATEST)
    low, high = as_number(belief.low), as_number(belief.high)
    if low == high or len(past.truth) < MIN_ANSWERS:
        return None
    if lean_of_quantities(first, analysis.test_count):
        lower, upper = _calibrated_ends(past, belief)
    elif len(past.truth) >= MIN_RANGES and first.width_verdict(analysis.test_count) == "too_narrow":
        upper = max(_widening_factor(past, past.truth, belief), 1)
        lower = -upper
    else:
        return None
    if not math.isfinite(upper - lower) or max(abs(lower + 1), abs(upper - 1)) < MIN_SHOWN_RATIO - 1:
        return None
    middle, half_width = (low + high) / 2, (high - low) / 2
    digits = math.floor(math.log10((upper - lower) * half_width)) - 1
    outward = 10**digits / 2  # So that rounding never narrows it.
    floor = 0 if min(low, float(past.low.min()), float(past.truth.min())) >= 0 else -math.inf
    ends = middle + lower * half_width - outward, middle + upper * half_width + outward
    low, high = (float(round(max(floor, end), -digits)) for end in ends)
    return _track_record(past, belief._replace(low=low, high=high))


def suggest_dates(analysis: Analysis, belief: Belief, asked_on: date) -> TrackRecord | None:
    """Suggest a better range of days: stretch it by a proven lean, then widen it if that is not enough."""
    first = first_dates(analysis)
    past, lean = first.latest_settled(LATEST), find_lean(first, analysis.test_count)
    is_narrow = first.width_verdict(analysis.test_count) == "too_narrow"
    if len(past.truth) < (MIN_ANSWERS if lean else MIN_RANGES) or not (lean or is_narrow):
        return None
    factor = typical_factor(past) if lean else 1
    scale = max(_widening_factor(past, past.truth / factor, belief), 1) if is_narrow else 1
    if not MIN_SHOWN_RATIO <= max(factor, 1 / factor, scale) < math.inf:
        return None
    start = as_number(asked_on) - 1
    low, high = (max(as_number(end) - start, 1) * factor for end in (belief.low, belief.high))
    low, high = (min(start + max(round(end), 1), _LAST_DAY) for end in _widen(low, high, scale))
    suggested = belief._replace(low=as_day(low), high=as_day(high))
    return None if suggested == belief else _track_record(past, suggested, factor if lean else None)


def _scaled_errors(past: FirstRanges, truth: Floats, belief: Belief) -> Floats:
    """Return each truth's distance from the middle of its range, in half-widths at the confidence of `belief`."""
    assert belief.confidence
    with np.errstate(divide="ignore", invalid="ignore"):
        offsets = (2 * truth - past.low - past.high) / (past.high - past.low)
    z_scores = np.array([_half_width(each) for each in past.widths.sample.probability])
    scaled: Floats = (
        np.nan_to_num(offsets, posinf=math.inf, neginf=-math.inf) * z_scores / _half_width(belief.confidence)
    )
    return scaled


def _conformal_quantile(values: Floats, share: float) -> float:
    """Return the conformal quantile: a bound that the next value stays under with probability `share`."""
    return float(np.sort(values)[min(math.ceil((len(values) + 1) * share), len(values)) - 1])


def _widening_factor(past: FirstRanges, truth: Floats, belief: Belief) -> float:
    """Return the factor by which past ranges had to widen to hold the truth as often as `belief` claims."""
    return _conformal_quantile(np.abs(_scaled_errors(past, truth, belief)), belief.confidence or 0)


def _calibrated_ends(past: FirstRanges, belief: Belief) -> tuple[float, float]:
    """Return the ends that past truths exceeded as often as claimed, in half-widths from the middle.

    They are never closer together than the typed ends.
    """
    offsets, share = _scaled_errors(past, past.truth, belief), (1 + (belief.confidence or 0)) / 2
    lower, upper = -_conformal_quantile(-offsets, share), _conformal_quantile(offsets, share)
    spare = max(2 - (upper - lower), 0) / 2
    return lower - spare, upper + spare


def _half_width(confidence: float) -> float:
    """Return the normal half-width for a confidence, which puts ranges of different confidence on one scale."""
    return NormalDist().inv_cdf((1 + min(confidence, 0.999)) / 2)


def _widen(low: float, high: float, scale: float) -> tuple[float, float]:
    middle, half_width = (low + high) / 2, (high - low) / 2 * scale
    return middle - half_width, middle + half_width


def _track_record(past: FirstRanges, suggested: Belief, factor: float | None = None) -> TrackRecord:
    count = len(past.truth)
    return TrackRecord(None, count, int(past.widths.sample.outcome.sum()), suggested, count, factor=factor)
