"""Score date questions ("when will…?") by their first range, and test whether things take longer than forecast.

Days are counted from the asking, which is day 1. A lean is a proven tendency for ranges to be too early ("too_low") or
too late ("too_high").
"""

from dataclasses import dataclass

import numpy as np

from tracker.questions.kinds.base import Measure
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import DAY, NEVER, find_runs
from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.conclusions.ranges import FirstRanges, RangeSummary, detect_shift


@dataclass(frozen=True)
class DateSummary(RangeSummary):
    factor: float | None  # With a lean: how many times as long as the middle of the range things typically take.


def first_dates(analysis: Analysis) -> FirstRanges:
    """Return each date question's first range. If one is known to have overrun, its truth is the earliest day left."""
    columns, forecasts, questions = analysis.columns, analysis.columns.forecasts, analysis.columns.questions
    first = analysis.first_forecasts[columns.measure[analysis.first_forecasts] == Measure.DAY]
    question, high = forecasts.question[first], forecasts.high[first]
    starts, lengths = find_runs(forecasts.question)
    last = (starts + lengths - 1)[question]
    closes_at = questions.closes_at[question]
    zone_offset = np.where(closes_at < NEVER, closes_at - (questions.due[question] + 1) * DAY, 0)
    ends_at = (high + 1) * DAY + zone_offset
    has_ended, is_open = ends_at <= columns.now, columns.is_open[question]
    # `review` asks on the last day, so a range given then that starts later says "not yet" too.
    said_not_yet = forecasts.made_at[last] >= ends_at - DAY * (forecasts.low[last] > high)
    is_late = is_open & has_ended & said_not_yet
    at_least = np.maximum(high + 1, (forecasts.made_at[last] - zone_offset) // DAY)
    truth, start = np.where(is_late, at_least, questions.outcome[question]), questions.asked_on[question] - 1
    low, is_known = forecasts.low[first], ~np.isnan(truth)
    inside = 1.0 * ((low <= truth) & (truth <= high))
    sample = Sample(forecasts.probability[first], inside, questions.batch[question], questions.title[question])
    widths = Evidence(
        sample, is_known, is_known & has_ended, np.zeros(len(first), bool), is_open & has_ended & ~is_late
    )
    return FirstRanges(widths, *(np.maximum(days - start, 1) for days in (low, high, truth)))


def find_lean(first: FirstRanges, test_count: int) -> str | None:
    """Return the lean, if one end is overrun or more than half of the days fall on one side of the middle.

    Waits are skewed, so "late" is measured from the arithmetic middle and "early" from the geometric one.
    """
    in_time = first.at_even_odds(first.truth <= (first.low + first.high) / 2)
    early = first.at_even_odds(first.truth < np.sqrt(first.low * first.high))
    return (
        first.find_overrun_end(test_count)
        or detect_shift(in_time, test_count, "too_low", None)
        or detect_shift(early, test_count, None, "too_high")
    )


def typical_factor(first: FirstRanges) -> float:
    """Return the median ratio of the actual wait to the middle of the forecast range."""
    settled = first.where(first.widths.is_settled)
    return float(np.median(2 * settled.truth / (settled.low + settled.high)))


def score_dates(analysis: Analysis) -> DateSummary:
    first = first_dates(analysis)
    lean = find_lean(first, analysis.test_count)
    return DateSummary(**vars(first.summary(analysis.test_count, lean)), factor=typical_factor(first) if lean else None)
