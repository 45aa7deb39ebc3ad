"""What a stated probability is worth: its mean over the ways of being miscalibrated, weighed by the answers so far."""

from functools import cache
from typing import NamedTuple

import numpy as np

from tracker.parsing.wording import Wording
from tracker.scoring.columns import Floats, Ints
from tracker.scoring.conclusions.alternatives import logistic, logit
from tracker.scoring.forecaster import Forecaster

ANSWER_WEIGHT = 0.5  # Real answers are related.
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
    across, down = (each.ravel() for each in np.meshgrid(axis, axis))
    weight = np.exp(-(across**2 + down**2) / 2)
    if is_person:  # As found among PredictionBook's users.
        factor = np.array([SHIFT_FACTORS[each] for each in Wording])[:, None]
        stretch = np.tile(0.7 + 0.27 * across, 2)
        shift = np.hstack([factor * (-0.5 + 0.37 * down), factor * -0.5 + 0.37 * down])
        weight = np.append(weight * (1 - _SAME_IN_ANY_WORDING), weight * _SAME_IN_ANY_WORDING)
    else:
        stretch, shift = np.exp(0.5 * across), np.tile(0.5 * down, (len(Wording), 1))
    return _Prior(np.append(stretch, 1), np.pad(shift, [(0, 0), (0, 1)]), np.log(np.append(weight / weight.sum(), 1)))


def posterior_mean(stated: Floats, wording: Ints, known: Ints, answers: Answers, forecaster: Forecaster) -> Floats:
    """Return the posterior mean for each of `stated`, given the first `known` answers."""
    prior = _build_prior(forecaster)
    moments, moment = np.unique(known, return_inverse=True)
    fit = _log_likelihoods(moments, answers, forecaster) + prior.log_weight
    weights = np.exp(fit - fit.max(axis=1, keepdims=True))[moment]
    chances = logistic(_log_odds(stated, forecaster)[:, None] * prior.stretch + prior.shift[wording])
    chances[:, -1] = stated
    mean = (weights * chances).sum(axis=1) / weights.sum(axis=1)
    is_extreme = np.abs(mean - 0.5) > 0.49
    rounded: Floats = np.where(is_extreme, mean.round(4).clip(0.0001, 0.9999), mean.round(2))
    return rounded


def _log_odds(chance: Floats, forecaster: Forecaster) -> Floats:
    most = 0.999 if forecaster is Forecaster.UNKNOWN else CERTAINTY  # A model may well mean 99.9%.
    limit = np.where((chance == 0) | (chance == 1), CERTAINTY, most)
    return logit(np.clip(chance, 1 - limit, limit))


def _log_likelihoods(moments: Ints, answers: Answers, forecaster: Forecaster) -> Floats:
    """Return a row for each count of answers in `moments`, and a column for each component of the prior."""
    prior, count = _build_prior(forecaster), moments[-1]
    fading = 1.0 if forecaster is Forecaster.UNKNOWN else 0.5 ** (1 / HALF_LIFE)
    steps = np.rint(_log_odds(answers.said[:count], forecaster) / _STEP).astype(np.int64)
    cells = len(Wording) * steps + answers.wording[:count]
    sorts, sort = np.unique(2 * cells + answers.happened[:count].astype(np.int64), return_inverse=True)
    step, wording = np.divmod(sorts // 2, len(Wording))
    alternative = (step * _STEP)[:, None] * prior.stretch + prior.shift[wording]
    by_sort = -np.logaddexp(0, np.where(sorts % 2, -1, 1)[:, None] * alternative)

    arrivals = np.diff(moments, prepend=0)
    row = np.repeat(np.arange(len(moments)), arrivals)
    weight = ANSWER_WEIGHT * fading ** (moments[row] - 1 - np.arange(count))
    tally = np.bincount(row * len(sorts) + sort, weight, len(moments) * len(sorts)).reshape(len(moments), len(sorts))
    for at in range(1, len(moments)):
        tally[at] += tally[at - 1] * fading ** arrivals[at]
    fit: Floats = tally @ by_sort
    return fit
