"""Range questions: how often the truth fell inside, and whether the misses are more than chance."""

import math
from dataclasses import dataclass

import numpy as np

from tracker.kinds.base import Measure
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import Flags, Ints, Record, mean
from tracker.scoring.evidence import Evidence, gather
from tracker.scoring.intervals import wilson
from tracker.scoring.rivals import SHIFT, STRETCH, WEIGHT, mixture
from tracker.scoring.verdict import more_needed

# Two tests that can add at most 1% between them to the false alarms of the main verdict.
PROOF = 200
ENOUGH = 30


@dataclass(frozen=True)
class Ranges:
    questions: int
    stated: float | None
    inside: float | None
    below: float | None
    above: float | None
    verdict: str  # too_early, no_fault_found, too_narrow or too_wide.
    lean: str  # too_low if the truth tends to be above the range, too_high, or unclear.
    more_needed: int | None
    could_be: tuple[float, float] | None  # The share that first ranges may really hold.


def score_ranges(analysis: Analysis) -> Ranges:
    record = analysis.record
    counted = np.flatnonzero(record.counts & (record.measure == Measure.QUANTITY))
    below, above = _misses(record, counted)
    forecast = analysis.firsts[record.measure[analysis.firsts] == Measure.QUANTITY]

    # What is still unanswered is usually what is still running, so in doubt it counts as a miss above.
    first_below, first_above = _misses(record, forecast)
    is_inside = record.answered[forecast] & ~(first_below | first_above)
    widths = gather(record, forecast, record.forecasts.probability[forecast], is_inside, doubt=True)
    sides = gather(record, forecast, np.full(len(forecast), 0.5), first_below, doubt=True).where(~is_inside)

    first, more = widths.as_recorded, more_needed(widths.as_recorded, ENOUGH)
    verdict = _shift(widths, analysis.looks, "too_narrow", "too_wide") or ("too_early" if more else "no_fault_found")
    return Ranges(
        questions=len(np.unique(record.forecasts.question[counted], return_counts=True)[0]),
        stated=mean(record.forecasts.probability[counted]),
        inside=mean(~(below | above)),
        below=mean(below),
        above=mean(above),
        verdict=verdict,
        lean=_shift(sides, analysis.looks, "too_low", "too_high") or "unclear",
        more_needed=more if verdict == "too_early" else None,
        could_be=wilson(float(first.outcome.mean()), len(first) / first.discount) if len(first) else None,
    )


def _misses(record: Record, forecast: Ints) -> tuple[Flags, Flags]:
    truth = record.questions.outcome[record.forecasts.question[forecast]]
    return truth < record.forecasts.low[forecast], truth > record.forecasts.high[forecast]


def _shift(evidence: Evidence, looks: int, if_rarer: str, if_commoner: str) -> str | None:
    """Whether the outcomes are proven rarer or commoner than stated."""
    if not len(evidence.as_recorded):
        return None
    shifts = STRETCH == 1
    ratios = evidence.log_ratios[shifts].sum(axis=1)
    if mixture(ratios, WEIGHT[shifts] / WEIGHT[shifts].sum()) < math.log(PROOF * looks):
        return None
    return if_rarer if SHIFT[shifts][ratios.argmax()] < 0 else if_commoner
