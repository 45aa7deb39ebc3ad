"""Is the forecaster miscalibrated, and if so how?"""

import math
from dataclasses import dataclass

import numpy as np

from tracker.scoring.columns import Floats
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
from tracker.scoring.intervals import wilson

PROOF = math.log(25)  # At most 4% false alarms, which leaves 1% for the conclusions about ranges.
ENOUGH = 50  # Independent questions, before finding nothing is worth saying.

# The rival for "uneven" lets each fifth of the scale shift on its own, and has the weight left over.
_BANDS = np.searchsorted(LOG_ODDS, logit(np.array([1e-9, 0.195, 0.395, 0.605, 0.805])))
_BAND_SHIFTS = (STRETCH == 1) & np.isin(np.abs(SHIFT), (0.8, 1.5))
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


def _bands(sample: Sample) -> list[tuple[float, float, float]]:
    """For each fifth of the scale: how many forecasts, their mean probability, and the share that came true."""
    hits, misses = sample.tally
    totals = (
        np.add.reduceat(each, _BANDS).tolist() for each in (hits + misses, (hits + misses) * logistic(LOG_ODDS), hits)
    )
    return [
        (count, _as_said(said / (count or 1)), true / (count or 1)) for count, said, true in zip(*totals, strict=True)
    ]


def _uneven(sample: Sample, band: int) -> Finding:
    _, stated, came_true = _bands(sample)[band]
    return Finding("uneven", len(sample), stated=stated, behaved_like=came_true)


def _fault(sample: Sample, rival: int) -> Finding:
    """Illustrate the fault where it costs most: by how far off a probability is, and how much it is used."""
    used, count = _used(sample)
    fitted = _fit(sample, used, count)
    direction = np.sign((STRETCH[rival] - 1) * used + SHIFT[rival])
    worst = int((count**0.5 * direction * (logistic(fitted) - logistic(used))).argmax())
    stated, behaved_like = _as_said(logistic(used)[worst]), float(logistic(fitted)[worst])
    return Finding(str(FAULT[rival]), len(sample), stated=stated, behaved_like=behaved_like)


def _no_fault(samples: list[Sample]) -> Finding:
    """How far off the most used fifth of the scale could still be, on either reading."""
    readings = [_bands(sample) for sample in samples]
    band = readings[0].index(max(readings[0]))
    stated = readings[0][band][1]
    ends = [stated]
    for sample, bands in zip(samples, readings, strict=True):
        count, _, came_true = bands[band]
        ends += wilson(came_true, count / sample.clear_discount)
    return Finding("no_fault_found", len(samples[0]), stated=stated, could_be=(min(ends), max(ends)))


def _used(sample: Sample) -> tuple[Floats, Floats]:
    """The log-odds that the forecaster has stated, and how often."""
    count = sum(sample.tally, np.zeros(len(LOG_ODDS)))
    return LOG_ODDS[count > 0], count[count > 0]


def _fit(sample: Sample, used: Floats, count: Floats) -> Floats:
    """The true log-odds at each of the `used` ones, by logistic regression."""
    hits = sample.tally[0][np.searchsorted(LOG_ODDS, used)]
    inputs = np.array([np.ones(len(used)), np.clip(used, -7, 7)])  # A 100% must not pull the line.
    line = calibrated = np.array([0.0, 1.0])
    pull = np.eye(2) / 4  # A weak prior, for outcomes that are all alike.
    for _ in range(40):
        chance = logistic(line @ inputs)
        curvature = (inputs * count * chance * (1 - chance)) @ inputs.T + pull
        step = np.linalg.solve(curvature, inputs @ (hits - count * chance) - pull @ (line - calibrated))
        largest = np.abs(step @ inputs).max()
        line = line + step / max(1, largest)
        if largest < 1e-3:
            break
    fitted: Floats = line @ inputs
    return fitted


def _as_said(chance: float) -> float:
    """Undo the grid's small error: a whole percent, or one digit of the gap to certainty."""
    gap = min(chance, 1 - chance)
    return round(float(chance), 0 if gap < 2e-6 else max(2, -math.floor(math.log10(gap * 1.05))))
