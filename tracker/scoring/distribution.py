"""Describe how stated probabilities are distributed, with a histogram and a logit-normal fit."""

from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from tracker.scoring.conclusions.alternatives import logit

BINS = 20
QQ_POINTS = 100
LOWEST, HIGHEST = 0.01, 0.99


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    count: int
    fitted: float | None  # How many the fit expects.


@dataclass(frozen=True)
class Quantile:
    """A point of the Q-Q plot: the logit that the fit expects, and the one observed at the same rank."""

    fitted: float
    observed: float


@dataclass(frozen=True)
class Distribution:
    """The result of `tracker distribution`. Probabilities outside 1% to 99% are counted as `dropped`."""

    count: int
    dropped: int
    mean: float | None = None
    mu: float | None = None
    sigma: float | None = None
    best_constant: float | None = None
    best_constant_brier: float | None = None
    expected_brier: float | None = None
    histogram: list[Bin] = field(default_factory=list)
    qq: list[Quantile] = field(default_factory=list)
    own_brier: float | None = None  # The forecaster's actual score, if any question is resolved.


def fit_distribution(probabilities: ArrayLike) -> Distribution:
    """Fit a logit-normal by maximum likelihood: the mean and standard deviation of the logits."""
    all_probabilities = np.asarray(probabilities, float)
    kept = np.sort(all_probabilities[(all_probabilities >= LOWEST) & (all_probabilities <= HIGHEST)])
    count = len(kept)
    if not count:
        return Distribution(0, len(all_probabilities))
    logits, average = logit(kept), float(kept.mean())
    mu, sigma = float(logits.mean()), float(logits.std()) if kept[0] < kept[-1] else 0.0

    counts = np.bincount(np.floor(kept * BINS + 1e-12).astype(int), minlength=BINS).tolist()
    fitted: list[float | None] = [None] * BINS
    if sigma:
        cdf_at_edges = [NormalDist(mu, sigma).cdf(edge) for edge in logit(np.arange(1.0, BINS) / BINS)]
        fitted = (np.diff([0, *cdf_at_edges, 1]) * count).tolist()
    ranks = np.rint(np.linspace(0, count - 1, min(count, QQ_POINTS))).astype(int).tolist()
    return Distribution(
        count=count,
        dropped=len(all_probabilities) - count,
        mean=average,
        mu=mu,
        sigma=sigma,
        best_constant=average,
        best_constant_brier=average * (1 - average),
        expected_brier=float((kept * (1 - kept)).mean()),
        histogram=[Bin(n / BINS, (n + 1) / BINS, counts[n], fitted[n]) for n in range(BINS)],
        qq=[Quantile(mu + sigma * NormalDist().inv_cdf((r + 0.5) / count), float(logits[r])) for r in ranks],
    )
