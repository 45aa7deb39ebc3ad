"""Date questions, each judged by its first range. Days are counted from the asking, which is day 1."""

from dataclasses import dataclass

import numpy as np

from tracker.questions.kinds.base import Measure
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import DAY, NEVER, runs
from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.conclusions.ranges import FirstRanges, Ranges, shift


@dataclass(frozen=True)
class Dates(Ranges):
    factor: float | None  # With a lean: how many times as long as the middle of the range things typically take.


def first_dates(analysis: Analysis) -> FirstRanges:
    """For one that has run late and is still open, the truth is the soonest that it can now be."""
    columns, made, asked = analysis.columns, analysis.columns.forecasts, analysis.columns.questions
    first = analysis.firsts[columns.measure[analysis.firsts] == Measure.DAY]
    question, high = made.question[first], made.high[first]
    starts, lengths = runs(made.question)
    last = (starts + lengths - 1)[question]
    closes_at = asked.closes_at[question]
    zone = np.where(closes_at < NEVER, closes_at - (asked.due[question] + 1) * DAY, 0)
    ends_at = (high + 1) * DAY + zone
    has_ended, is_open = ends_at <= columns.now, columns.is_open[question]
    # `review` asks on the last day, so a range given then that starts later says "not yet" too.
    said_not_yet = made.made_at[last] >= ends_at - DAY * (made.low[last] > high)
    is_late = is_open & has_ended & said_not_yet
    at_least = np.maximum(high + 1, (made.made_at[last] - zone) // DAY)
    truth, start = np.where(is_late, at_least, asked.outcome[question]), asked.asked_on[question] - 1
    low, is_known = made.low[first], ~np.isnan(truth)
    inside = 1.0 * ((low <= truth) & (truth <= high))
    sample = Sample(made.probability[first], inside, asked.batch[question], asked.title[question])
    widths = Evidence(sample, is_known & has_ended, np.zeros(len(first), bool), is_open & has_ended & ~is_late)
    return FirstRanges(widths, *(np.maximum(days - start, 1) for days in (low, high, truth)))


def find_lean(first: FirstRanges, looks: int) -> str | None:
    """Whether one end is overrun, or more than half come past the middle of the range, or before it.

    Waits are skewed, so "late" is measured from the arithmetic middle and "early" from the geometric one.
    """
    in_time = first.at_even_odds(first.truth <= (first.low + first.high) / 2)
    early = first.at_even_odds(first.truth < np.sqrt(first.low * first.high))
    return first.overrun_end(looks) or shift(in_time, looks, "too_low", None) or shift(early, looks, None, "too_high")


def typical_factor(first: FirstRanges) -> float:
    settled = first.where(first.widths.is_settled)
    return float(np.median(2 * settled.truth / (settled.low + settled.high)))


def score_dates(analysis: Analysis) -> Dates:
    first = first_dates(analysis)
    lean = find_lean(first, analysis.looks)
    return Dates(**vars(first.summary(analysis.looks, lean)), factor=typical_factor(first) if lean else None)
