"""Range questions: how often the truth fell inside, and whether the misses are more than chance."""

import math
from dataclasses import dataclass

import numpy as np

from tracker.scoring.columns import RANGE, Flags, Ints, Record, mean
from tracker.scoring.evidence import SHIFT, STRETCH, WEIGHT, Firsts, Sample, mixture, readings
from tracker.scoring.intervals import wilson
from tracker.scoring.verdict import more_needed

# Two tests that can add at most 1% between them to the false alarms of the main verdict.
PROOF = math.log(200)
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


def score_ranges(record: Record, firsts: Firsts) -> Ranges:
    counted = np.flatnonzero(record.counts & (record.kind == RANGE))
    below, above = _misses(record, counted)
    is_range = record.kind[firsts.forecast] == RANGE
    forecast, batch = firsts.forecast[is_range], record.questions.batch[firsts.question[is_range]]
    settled, pending = firsts.is_settled[is_range], firsts.is_pending[is_range]

    # What is still unanswered is usually what is still running, so the second reading puts it above.
    first_below, first_above = _misses(record, forecast)
    first_above |= pending
    missed = first_below | first_above
    widths = readings(Sample(record.forecasts.probability[forecast], 1.0 - missed, batch), settled, pending)
    sides = readings(Sample(np.full(len(batch), 0.5), 1.0 * first_above, batch), settled & missed, pending)

    first, more = widths[0], more_needed(widths[0], ENOUGH)
    verdict = _shift(widths, "too_narrow", "too_wide") or ("too_early" if more else "no_fault_found")
    return Ranges(
        questions=len(np.unique(record.forecasts.question[counted], return_counts=True)[0]),
        stated=mean(record.forecasts.probability[counted]),
        inside=mean(~(below | above)),
        below=mean(below),
        above=mean(above),
        verdict=verdict,
        lean=_shift(sides, "too_high", "too_low") or "unclear",
        more_needed=more if verdict == "too_early" else None,
        could_be=wilson(float(first.outcome.mean()), len(first) / first.discount) if len(first) else None,
    )


def _misses(record: Record, forecast: Ints) -> tuple[Flags, Flags]:
    truth = record.questions.outcome[record.forecasts.question[forecast]]
    return truth < record.forecasts.low[forecast], truth > record.forecasts.high[forecast]


def _shift(samples: list[Sample], if_rarer: str, if_commoner: str) -> str | None:
    """Whether the outcomes are proven rarer or commoner than stated."""
    if not len(samples[0]):
        return None
    shifts = STRETCH == 1
    ratios = np.min([sample.log_ratios[shifts].sum(axis=1) for sample in samples], axis=0)
    if mixture(ratios, WEIGHT[shifts] / WEIGHT[shifts].sum()) < PROOF:
        return None
    return if_rarer if SHIFT[shifts][ratios.argmax()] < 0 else if_commoner
