"""A better range, from how earlier first ranges fared."""

import math
from statistics import NormalDist

import numpy as np

from tracker.records import Belief, as_number
from tracker.scoring.advice import TrackRecord
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import Floats
from tracker.scoring.ranges import FirstRanges, first_quantities

FEWEST, LATEST = 20, 100
WORTH_SAYING = 1.1


def advise_on_range(analysis: Analysis, belief: Belief) -> TrackRecord | None:
    first = first_quantities(analysis)
    past = first.latest_settled(LATEST)
    if len(past.truth) < FEWEST or first.width_fault(analysis.looks) != "too_narrow":
        return None
    low, high = as_number(belief.low), as_number(belief.high)
    if not WORTH_SAYING <= (scale := _widening(past, past.truth, belief)) < math.inf or low == high:
        return None
    step = 10 ** (digits := math.floor(math.log10((high - low) * scale)) - 1)
    floor = 0 if min(low, past.low.min(), past.truth.min()) >= 0 else -math.inf
    ends = [float(round(max(floor, end), -digits)) for end in _scaled(low, high, scale + step / (high - low))]
    return _record(past, belief._replace(low=ends[0], high=ends[1]))


def _widening(past: FirstRanges, truth: Floats, belief: Belief) -> float:
    """By how much widths had to grow to hold the truth as often as `belief` claims: a conformal quantile."""
    assert belief.confidence
    with np.errstate(divide="ignore", invalid="ignore"):
        misses = np.nan_to_num(np.abs(2 * truth - past.low - past.high) / (past.high - past.low), posinf=math.inf)
    ranked = np.sort(misses * [_reach(each) for each in past.widths.sample.probability]) / _reach(belief.confidence)
    return float(ranked[min(math.ceil((len(ranked) + 1) * belief.confidence), len(ranked)) - 1])


def _reach(confidence: float) -> float:
    """Puts ranges of different confidence on one scale."""
    return NormalDist().inv_cdf((1 + min(confidence, 0.999)) / 2)


def _scaled(low: float, high: float, scale: float) -> tuple[float, float]:
    middle, reach = (low + high) / 2, (high - low) / 2 * scale
    return middle - reach, middle + reach


def _record(past: FirstRanges, suggested: Belief, factor: float | None = None) -> TrackRecord:
    return TrackRecord(None, len(past.truth), int(past.widths.sample.outcome.sum()), suggested, factor=factor)
