"""95% intervals, widened where questions move together."""

import math

import numpy as np

from tracker.scoring.columns import Floats
from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.dependence import FEW_BATCHES, count_batches, design_effect
from tracker.scoring.methods import QuestionScores

Z95 = 1.959963984540054


def wilson_interval(share: float, count: float) -> tuple[float, float]:
    """Return wilson's interval for a share of `count` independent trials."""
    pull = Z95**2 / count
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + sign * reach) / (1 + pull) for sign in (-1, 1))
    return max(0.0, min(low, share)), min(1.0, max(high, share))


def variance_inflation(residuals: Floats, sample: Sample) -> float:
    """Return the factor on the variance of a mean score, for questions that move together.

    Residuals cancel within a lone batch, so with few batches the outcomes in `sample` must show it instead.
    """
    effect = design_effect(residuals, sample.batch, sample.title)
    return max(effect, sample.significant_discount) if count_batches(sample.batch) < FEW_BATCHES else effect


def brier_interval(scores: QuestionScores, sample: Sample) -> tuple[float, float] | None:
    """Return a normal interval after adding one best and one worst score, which stand for surprises not yet seen.

    Questions that move together are worth fewer, so the two added scores then weigh more.
    """
    if not len(scores.brier):
        return None
    weight = scores.weight / scores.weight.mean()
    headline = float((weight * scores.brier).mean())
    effect = variance_inflation(weight * (scores.brier - headline), sample)
    values, weights = np.append(scores.brier, [0, scores.worst]), np.append(weight, [effect, effect])
    centre = (weights * values).sum() / weights.sum()
    squares = (weights * (values - centre)) ** 2
    reach = Z95 * math.sqrt(squares[:-2].sum() * effect + squares[-2:].sum()) / weights.sum()
    low, high = min(centre - reach, headline), max(centre + reach, headline)
    return float(max(low, 0)), float(min(high, scores.worst))
