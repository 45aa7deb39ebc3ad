"""Test whether the Brier scores of first forecasts are improving or worsening over time."""

import math
from typing import NamedTuple

import numpy as np

from tracker.scoring.columns import Floats
from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.intervals import variance_inflation

MIN_TREND_QUESTIONS = 40
# Far above the usual 2, because people look again after every question. The bar is lowest at about a
# year's worth of questions and rises either side, which keeps the false alarms of all looks bounded.
STANDARD_ERRORS, LOWEST_AT = 3.15, 200


class Trend(NamedTuple):
    """The direction of a significant change in score. Its cause is "extremity" if forecasts moved to or from 50%."""

    direction: str = "unclear"  # Or improving, or worsening.
    cause: str | None = None  # "extremity" or "calibration", whichever makes more of the change.


def find_trend(evidence: Evidence) -> Trend:
    """Compare the earlier half of the questions with the later half.

    A trend must also hold when questions that may be an unrecorded NO are counted as NO.
    """
    settled = evidence.as_recorded
    if len(settled) < MIN_TREND_QUESTIONS:
        return Trend()
    changes = [_change_in_standard_errors(sample) for sample in evidence.extremes]
    threshold = math.sqrt(STANDARD_ERRORS**2 + 2.5 * abs(math.log(len(settled) / LOWEST_AT)))
    if max(changes) > -threshold and min(changes) < threshold:
        return Trend()
    # A calibrated forecast of p scores p(1 − p) on average, so that part moves with extremity alone.
    expected = _half_difference(settled.probability * (1 - settled.probability))
    cause = (
        "extremity"
        if expected / _half_difference((settled.probability - settled.outcome) ** 2) > 0.5
        else "calibration"
    )
    return Trend("improving" if changes[0] < 0 else "worsening", cause)


def _half_difference(values: Floats) -> float:
    return float(values[len(values) // 2 :].mean() - values[: len(values) // 2].mean())


def _change_in_standard_errors(sample: Sample) -> float:
    """Return the later half's mean score less the earlier half's, in standard errors."""
    scores, half = (sample.probability - sample.outcome) ** 2, len(sample) // 2
    earlier, later = scores[:half], scores[half:]
    residuals = np.concatenate([(earlier.mean() - earlier) / len(earlier), (later - later.mean()) / len(later)])
    effect = variance_inflation(residuals, sample)
    # Scores that never vary would make any change look certain, so allow for one surprise not yet seen.
    variance = (residuals**2).sum() * effect + (0.5 * effect / half) ** 2
    return _half_difference(scores) / math.sqrt(variance)
