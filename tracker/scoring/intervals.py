"""Compute 95% confidence intervals for proportions and Brier scores, allowing for correlated questions.

A batch is a group of questions that may be correlated, usually those asked on one day.
"""

import math

import numpy as np

from tracker.scoring.columns import Floats
from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.dependence import FEW_BATCHES, count_batches, design_effect
from tracker.scoring.methods import QuestionScores

Z95 = 1.959963984540054


def wilson_interval(share: float, count: float) -> tuple[float, float]:
    """Return the Wilson score interval for a proportion of `count` independent trials."""
    shrinkage = Z95**2 / count
    margin = math.sqrt(shrinkage * share * (1 - share) + shrinkage**2 / 4)
    low, high = ((share + shrinkage / 2 + sign * margin) / (1 + shrinkage) for sign in (-1, 1))
    return max(0.0, min(low, share)), min(1.0, max(high, share))


def variance_inflation(residuals: Floats, sample: Sample) -> float:
    """Return the factor by which correlation between questions inflates the variance of a mean score.

    Residuals from the mean cancel within a single batch, so with few batches the outcomes in `sample` are used too.
    """
    effect = design_effect(residuals, sample.batch, sample.title)
    return max(effect, sample.significant_discount) if count_batches(sample.batch) < FEW_BATCHES else effect


def brier_interval(scores: QuestionScores, sample: Sample) -> tuple[float, float] | None:
    """Return a normal interval for the mean Brier score, or None if there are no scores.

    One best and one worst score are added as pseudo-observations, to allow for surprises not yet seen. They weigh more
    when the questions are correlated.
    """
    if not len(scores.brier):
        return None
    weight = scores.weight / scores.weight.mean()
    mean_brier = float((weight * scores.brier).mean())
    effect = variance_inflation(weight * (scores.brier - mean_brier), sample)
    values, weights = np.append(scores.brier, [0, scores.worst]), np.append(weight, [effect, effect])
    centre = (weights * values).sum() / weights.sum()
    squares = (weights * (values - centre)) ** 2
    margin = Z95 * math.sqrt(squares[:-2].sum() * effect + squares[-2:].sum()) / weights.sum()
    low, high = min(centre - margin, mean_brier), max(centre + margin, mean_brier)
    return float(max(low, 0)), float(min(high, scores.worst))
