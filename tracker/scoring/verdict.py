"""Is the forecaster miscalibrated, and if so how?"""

import math
from dataclasses import dataclass

import numpy as np

from tracker.scoring.evidence import (
    FAULT,
    LOG_ODDS,
    SHIFT,
    STRETCH,
    WEIGHT,
    Sample,
    logistic,
    logit,
    mixture,
)
from tracker.scoring.intervals import Z95
from tracker.scoring.record import Floats

PROOF = math.log(25)  # At most 4% false alarms, which leaves 1% for the conclusions about ranges.
ENOUGH = 50  # Independent questions, before finding nothing is worth saying.

# The rival for "uneven" lets each fifth of the scale shift on its own, and has the weight left over.
_BANDS = np.searchsorted(LOG_ODDS, logit(np.array([1e-9, 0.195, 0.395, 0.605, 0.805])))
_BAND_SHIFTS = (STRETCH == 1) & (np.abs(SHIFT) > 0.6)
_ALL_WEIGHTS = np.append(WEIGHT, 1 - WEIGHT.sum())


@dataclass(frozen=True)
class Finding:
    verdict: str
    questions: int  # How many settled questions it rests on.
    more_needed: int | None = None  # With too_early.
    stated: float | None = None  # A probability that the forecaster uses...
    behaved_like: float | None = None  # ...and, with a fault, how often such forecasts come true,
    could_be: tuple[float, float] | None = None  # ...or, with no_fault_found, how often they still might.


def judge(samples: list[Sample]) -> Finding:
    settled = samples[0]
    simple = np.min([sample.log_ratios.sum(axis=1) for sample in samples], axis=0)
    by_band = np.min([_by_band(sample) for sample in samples], axis=0)
    uneven = by_band.sum()
    if mixture(np.append(simple, uneven), _ALL_WEIGHTS) >= PROOF:
        if simple.max() < uneven / 2:
            return _uneven(settled, int(by_band.argmax()))
        return _fault(settled, int((simple + np.log(WEIGHT)).argmax()))
    if more := more_needed(settled):
        return Finding("too_early", len(settled), more_needed=more)
    return _no_fault(samples)


def more_needed(settled: Sample, enough: int = ENOUGH) -> int:
    return max(0, math.ceil(enough * settled.clear_discount) - len(settled))


def _by_band(sample: Sample) -> Floats:
    shifted = np.add.reduceat(sample.log_ratios[_BAND_SHIFTS], _BANDS, axis=1)
    either: Floats = np.logaddexp(np.logaddexp.reduce(shifted) - math.log(len(shifted)), 0) - math.log(2)
    return either


def _uneven(sample: Sample, band: int) -> Finding:
    hits, misses = sample.tally
    true, count, stated = (
        np.add.reduceat(each, _BANDS)[band] for each in (hits, hits + misses, (hits + misses) * logistic(LOG_ODDS))
    )
    return Finding("uneven", len(sample), stated=_as_said(stated / count), behaved_like=float(true / count))


def _fault(sample: Sample, rival: int) -> Finding:
    """Illustrate the fault where it costs most: by how far off a probability is, and how much it is used."""
    used, count = _used(sample)
    fitted, _ = _fit(sample, used)
    direction = np.sign((STRETCH[rival] - 1) * used + SHIFT[rival])
    worst = int((count**0.5 * direction * (logistic(fitted) - logistic(used))).argmax())
    stated, behaved_like = _as_said(logistic(used)[worst]), float(logistic(fitted)[worst])
    return Finding(str(FAULT[rival]), len(sample), stated=stated, behaved_like=behaved_like)


def _no_fault(samples: list[Sample]) -> Finding:
    used, count = _used(samples[0])
    fits = [_fit(sample, used) for sample in samples]
    ends = logistic(np.array([used, *(fitted + sign * Z95 * error for fitted, error in fits for sign in (-1, 1))]))
    low, high = ends.min(axis=0), ends.max(axis=0)
    # The line says least about near-certainties, so they are the example only if there is no other.
    widest = int((count**0.5 * (high - low) * np.where(np.abs(used) < 5, 1, 1e-9)).argmax())
    could_be = round(float(low[widest]), 5), round(float(high[widest]), 5)
    return Finding("no_fault_found", len(samples[0]), stated=_as_said(ends[0, widest]), could_be=could_be)


def _used(sample: Sample) -> tuple[Floats, Floats]:
    """The log-odds that the forecaster has stated, and how often."""
    count = sum(sample.tally, np.zeros(len(LOG_ODDS)))
    return LOG_ODDS[count > 0], count[count > 0]


def _fit(sample: Sample, at: Floats) -> tuple[Floats, Floats]:
    """True log-odds as a line in the stated ones: its height and standard error `at` some of them."""

    def terms(log_odds: Floats) -> Floats:
        return np.array([np.ones(len(log_odds)), np.clip(log_odds, -7, 7)])  # A 100% must not pull the line.

    used, count = _used(sample)
    hits, inputs = sample.tally[0][np.searchsorted(LOG_ODDS, used)], terms(used)
    line = calibrated = np.array([0.0, 1.0])
    pull = np.eye(2) / 4  # A weak prior, for outcomes that are all alike.
    for _ in range(40):
        chance = logistic(line @ inputs)
        covariance = np.linalg.inv((inputs * count * chance * (1 - chance)) @ inputs.T + pull)
        step = covariance @ (inputs @ (hits - count * chance) - pull @ (line - calibrated))
        largest = np.abs(step @ inputs).max()
        line = line + step / max(1, largest)
        if largest < 1e-3:
            break
    variance = ((covariance @ terms(at)) * terms(at)).sum(axis=0)
    return line @ terms(at), np.sqrt(variance * sample.discount)


def _as_said(chance: float) -> float:
    """Undo the grid's small error: a whole percent, or one digit of the gap to certainty."""
    gap = min(chance, 1 - chance)
    return round(float(chance), 0 if gap < 2e-6 else max(2, -math.floor(math.log10(gap * 1.05))))
