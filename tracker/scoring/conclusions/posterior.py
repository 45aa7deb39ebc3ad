"""Compute a bias-corrected probability as a Bayesian posterior mean over models of miscalibration.

Each model stretches and shifts the stated log-odds, and is weighted by how well it fits the answers so far. The shift
depends on the wording of the title: plain, with a deadline, or negated.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from tracker.parsing.wording import Wording
from tracker.scoring.columns import Floats, Ints
from tracker.scoring.conclusions.alternatives import logistic, logit
from tracker.scoring.forecaster import Forecaster

ANSWER_WEIGHT = 0.5  # Each answer counts half, because real answers are correlated.
HALF_LIFE = 200  # Old answers fade, so that the estimate follows someone who improves.
CERTAINTY = 0.98  # What 100% counts as, lest a few wrong ones drag down every other probability.
SHIFT_FACTORS = {Wording.PLAIN: 0.8, Wording.DEADLINE: 2.0, Wording.NEGATED: 0.0}
_SAME_IN_ANY_WORDING = 0.15  # The prior chance that a person's own departure from the usual shift ignores wording.
_STEP = 0.05  # Answers are counted on a grid of log-odds with this spacing.


class Answers(NamedTuple):
    """Answers in the order that they became known."""

    said: Floats
    happened: Floats
    wording: Ints


class _Prior(NamedTuple):
    """The prior over miscalibration. Half is on "calibrated", which comes last, and half on stretches and shifts."""

    stretch: Floats
    shift: Floats  # A row for each wording.
    log_weight: Floats


@cache
def _build_prior(forecaster: Forecaster) -> _Prior:
    is_person = forecaster is Forecaster.PERSON
    axis = np.linspace(-4, 4, 17 if is_person else 33)  # In standard deviations.
    stretch_z, shift_z = (each.ravel() for each in np.meshgrid(axis, axis))
    weight = np.exp(-(stretch_z**2 + shift_z**2) / 2)
    if is_person:  # As found among PredictionBook's users.
        factor = np.array([SHIFT_FACTORS[each] for each in Wording])[:, None]
        stretch = np.tile(0.7 + 0.27 * stretch_z, 2)
        shift = np.hstack([factor * (-0.5 + 0.37 * shift_z), factor * -0.5 + 0.37 * shift_z])
        weight = np.append(weight * (1 - _SAME_IN_ANY_WORDING), weight * _SAME_IN_ANY_WORDING)
    else:
        stretch, shift = np.exp(0.5 * stretch_z), np.tile(0.5 * shift_z, (len(Wording), 1))
    return _Prior(np.append(stretch, 1), np.pad(shift, [(0, 0), (0, 1)]), np.log(np.append(weight / weight.sum(), 1)))


def posterior_mean(stated: Floats, wording: Ints, known: Ints, answers: Answers, forecaster: Forecaster) -> Floats:
    """Return the posterior mean for each of `stated`, given the first `known` answers."""
    prior = _build_prior(forecaster)
    answer_counts, row = np.unique(known, return_inverse=True)
    log_posterior = _log_likelihoods(answer_counts, answers, forecaster) + prior.log_weight
    weights = np.exp(log_posterior - log_posterior.max(axis=1, keepdims=True))[row]
    # People use few probabilities, so each pair of one and a wording is worked out once.
    _, first, pair = np.unique(stated + 2 * wording, return_index=True, return_inverse=True)
    log_odds = _log_odds(stated[first], forecaster)[:, None] * prior.stretch + prior.shift[wording[first]]
    chances = logistic(log_odds)[pair]
    chances[:, -1] = stated
    mean = np.vecdot(weights, chances) / weights.sum(axis=1)
    is_extreme = np.abs(mean - 0.5) > 0.49
    rounded: Floats = np.where(is_extreme, mean.round(4).clip(0.0001, 0.9999), mean.round(2))
    return rounded


def _log_odds(chance: Floats, forecaster: Forecaster) -> Floats:
    max_probability = 0.999 if forecaster is Forecaster.UNKNOWN else CERTAINTY  # A model may well mean 99.9%.
    limit = np.where((chance == 0) | (chance == 1), CERTAINTY, max_probability)
    return logit(np.clip(chance, 1 - limit, limit))


def _log_likelihoods(answer_counts: Ints, answers: Answers, forecaster: Forecaster) -> Floats:
    """Return log likelihoods, with a row for each of `answer_counts` and a column for each model in the prior."""
    prior, count = _build_prior(forecaster), answer_counts[-1]
    decay = 1.0 if forecaster is Forecaster.UNKNOWN else 0.5 ** (1 / HALF_LIFE)
    steps = np.rint(_log_odds(answers.said[:count], forecaster) / _STEP).astype(np.int64)
    cells = len(Wording) * steps + answers.wording[:count]
    categories, category = np.unique(2 * cells + answers.happened[:count].astype(np.int64), return_inverse=True)
    step, wording = np.divmod(categories // 2, len(Wording))
    alternative = (step * _STEP)[:, None] * prior.stretch + prior.shift[wording]
    # This is quicker than np.logaddexp, and the log-odds are far too small to overflow.
    by_category = -np.log(1 + np.exp(np.where(categories % 2, -1, 1)[:, None] * alternative))

    arrivals = np.diff(answer_counts, prepend=0)
    row = np.repeat(np.arange(len(answer_counts)), arrivals)
    weight = ANSWER_WEIGHT * decay ** (answer_counts[row] - 1 - np.arange(count))
    tally = np.bincount(row * len(categories) + category, weight, len(answer_counts) * len(categories)).reshape(
        len(answer_counts), len(categories)
    )
    for index in range(1, len(answer_counts)):
        tally[index] += tally[index - 1] * decay ** arrivals[index]
    fit: Floats = tally @ by_category
    return fit
