"""Is the forecaster miscalibrated, and if so how?"""

import math
from dataclasses import dataclass, replace

import numpy as np

from tracker.scoring.columns import Floats
from tracker.scoring.conclusions.alternatives import FAULT, LOG_ODDS, SHIFT, STRETCH, WEIGHT, Sample, logit, mixture
from tracker.scoring.conclusions.bands import EDGES, Band, count_bands
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.dependence import FEW_BATCHES, count_batches
from tracker.scoring.intervals import wilson

PROOF = 25  # At most 4% false alarms, which leaves 1% for the other conclusions.
ENOUGH = 50  # Independent questions, before finding nothing is worth saying.
MENDED, TURNING_POINTS = 5, 20
LARGE_BATCH = 5
NO_FAULT = ("too_early", "no_fault_found")

# The rival for "uneven" lets each band shift on its own, and has the weight left over.
_BAND_STARTS = np.append(0, np.searchsorted(LOG_ODDS, logit(EDGES)))
_BAND_SHIFTS = (STRETCH == 1) & np.isin(np.abs(SHIFT), (0.8, 1.5))
_ALL_WEIGHTS = np.append(WEIGHT, 1 - WEIGHT.sum())
# For each band, whether the fault makes things happen more often than was said (1) or less (−1).
_DIRECTIONS = {
    "overconfident": (1, 1, 0, -1, -1),
    "underconfident": (-1, -1, 0, 1, 1),
    "too_high": (-1,) * 5,
    "too_low": (1,) * 5,
}


@dataclass(frozen=True)
class Finding:
    verdict: str
    questions: int  # How many settled questions it rests on.
    more_needed: int | None = None  # With too_early: the fewest more before finding nothing is worth saying.
    suspected: str | None = None  # A fault that the doubtful questions could still overturn.
    mended: bool = False  # The verdict's fault no longer shows in the latest questions.
    band: Band | None = None  # The forecasts that show it best.
    stated: float | None = None  # Their mean probability...
    behaved_like: float | None = None  # ...and, with a fault, the share that came true,
    could_be: tuple[float, float] | None = None  # ...or, with no_fault_found, what that share might really be.
    moved: int = 0  # Questions counted as NO for missing their first deadline, though not recorded so.
    open: int = 0  # Questions that may be a forgotten NO.
    few_batches: int | None = None  # How many batches, if so few and large that they may have shared their luck.
    so_far: Band | None = None  # With too_early: the most confident forecasts.

    @property
    def is_fault(self) -> bool:
        return self.verdict not in NO_FAULT

    @property
    def needs_mending(self) -> bool:
        return self.is_fault and not self.mended


def judge(evidence: Evidence, looks: int = 1) -> Finding:
    """`looks` is how many such tests luck is given to fool, which raises the bar as many times."""
    settled = evidence.late_as_no
    batches, more = count_batches(settled.batch), more_needed(settled)
    finding = Finding(
        "too_early" if more else "no_fault_found",
        len(settled),
        moved=int((evidence.is_late & ~(evidence.is_settled & (evidence.sample.outcome == 0))).sum()),
        open=int(evidence.is_pending.sum()),
        few_batches=batches if 0 < batches < FEW_BATCHES and len(settled) >= LARGE_BATCH * batches else None,
    )
    if is_proven(evidence, looks):
        fault = _name(settled)
        return replace(_illustrated(finding, settled, fault), verdict=fault, mended=_has_mended(settled))
    finding = replace(finding, more_needed=more or None)
    if strength(settled.gains / settled.discount) >= math.log(PROOF * looks) and not _has_mended(settled):
        fault = _name(settled)
        return replace(_illustrated(finding, settled, fault), suspected=fault)
    if not more:
        return _what_could_hide(finding, evidence)
    bands = count_bands(settled) if len(settled) else {}
    boldest = max(bands, key=lambda at: (abs(at - 2), bands[at].count, at), default=2)
    return replace(finding, so_far=bands.get(boldest))


def is_proven(evidence: Evidence, looks: int = 1) -> bool:
    return strength(evidence.log_ratios) >= math.log(PROOF * looks)


def more_needed(settled: Sample, enough: int = ENOUGH) -> int:
    return max(0, math.ceil(enough * settled.clear_discount) - len(settled))


def strength(log_ratios: Floats) -> float:
    """The log of the rivals' weighted mean likelihood ratio: ln Σ weight × Π (rival's chance / stated chance)."""
    return _strength(_by_band(log_ratios))


def _by_band(log_ratios: Floats) -> Floats:
    return np.add.reduceat(log_ratios, _BAND_STARTS, axis=1)


def _strength(by_band: Floats) -> float:
    return mixture(np.append(by_band.sum(axis=1), _uneven(by_band)), _ALL_WEIGHTS)


def _uneven(by_band: Floats) -> float:
    """The log ratio of the rival for whom each band is, at even odds, either right or shifted by one of four steps."""
    by_shift_and_band = by_band[_BAND_SHIFTS]
    if_shifted = np.logaddexp.reduce(by_shift_and_band) - math.log(len(by_shift_and_band))
    return float((np.logaddexp(if_shifted, 0) - math.log(2)).sum())


def _name(sample: Sample) -> str:
    """The likeliest simple fault, unless it explains under half of what "uneven" does."""
    log_ratios = sample.gains / sample.discount
    simple = log_ratios.sum(axis=1)
    return (
        "uneven" if simple.max() < _uneven(_by_band(log_ratios)) / 2 else str(FAULT[(simple + np.log(WEIGHT)).argmax()])
    )


def _has_mended(sample: Sample) -> bool:
    """Whether "faulty until some question, calibrated since" clearly beats "faulty throughout"."""
    so_far = sample.gains_so_far(TURNING_POINTS, _BAND_STARTS) / sample.discount
    *until_then, throughout = map(_strength, so_far)
    return mixture(np.array(until_then), np.full(len(until_then), 1 / len(until_then))) - throughout >= math.log(MENDED)


def _illustrated(finding: Finding, sample: Sample, fault: str) -> Finding:
    """Quote the band that is furthest out in the fault's direction, allowing for how much it is used."""
    bands = count_bands(sample)

    def showing(number: int) -> float:
        gap = (bands[number].share - bands[number].mean) * math.sqrt(bands[number].count)
        return gap * _DIRECTIONS[fault][number] if fault in _DIRECTIONS else abs(gap)

    band = bands[max(reversed(bands), key=showing)]
    return replace(finding, band=band, stated=band.mean, behaved_like=band.share)


def _what_could_hide(finding: Finding, evidence: Evidence) -> Finding:
    """How far off the outermost band in real use could still be. In the middle one, overconfidence is invisible."""
    bands = count_bands(evidence.late_as_no)
    number = max(bands, key=lambda at: (bands[at].count >= 5, abs(at - 2), bands[at].count, at))
    ends = [bands[number].mean]
    for sample in evidence.extremes:
        if band := count_bands(sample).get(number):
            ends += wilson(band.share, band.count / sample.clear_discount)
    return replace(finding, band=bands[number], stated=bands[number].mean, could_be=(min(ends), max(ends)))
