"""Test whether the forecaster's Brier score is significantly better or worse than the crowd's.

Two forecasts have the same expected score exactly when the true chance is their midpoint. So each side is tested by a
likelihood ratio against the midpoint, using probabilities a quarter, a half and all of the way to its own.
"""

import math
from dataclasses import replace

import numpy as np

from tracker.scoring.columns import Floats
from tracker.scoring.conclusions.alternatives import Sample, log_mixture
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.dependence import design_effect

LOG_THRESHOLD = math.log(40)  # At most 2.5% false alarms on each side.
_STEPS = np.array([[0.25], [0.5], [1.0]])


def compare_with_crowd(evidence: Evidence, crowd: Floats) -> str:
    """Return "better", "worse" or "unclear". `crowd` is NaN for a question with no crowd probability.

    The result must also hold when questions that may be an unrecorded NO are counted as NO.
    """
    has_crowd = ~np.isnan(crowd)
    own = evidence.where(has_crowd)
    theirs = replace(own, sample=replace(own.sample, probability=crowd[has_crowd]))
    if not own.is_settled.any():
        return "unclear"
    for verdict, side, rival in (("better", own, theirs), ("worse", theirs, own)):
        if min(map(_log_evidence_of_lead, side.extremes, rival.extremes, strict=True)) >= LOG_THRESHOLD:
            return verdict
    return "unclear"


def _log_evidence_of_lead(side: Sample, rival: Sample) -> float:
    """Return the log likelihood ratio that `side` forecasts better than `rival`, allowing for correlation."""
    midpoint = np.clip((side.probability + rival.probability) / 2, 1e-9, 1 - 1e-9)
    edge, residual = side.probability - midpoint, side.outcome - midpoint
    log_ratios = np.log(np.maximum(1 + _STEPS * edge * residual / (midpoint * (1 - midpoint)), 1e-9))
    discount = design_effect(log_ratios[0] - log_ratios[0].mean(), side.batch, side.title)
    return log_mixture(
        log_ratios.sum(axis=1) / max(discount, side.significant_discount), np.full(len(_STEPS), 1 / len(_STEPS))
    )
