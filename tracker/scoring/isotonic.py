"""Fit isotonic regression, and use it to split the Brier score into its CORP components.

CORP (consistent, optimally binned, reproducible, pool-adjacent-violators) needs no choice of buckets.
"""

from dataclasses import dataclass

import numpy as np

from tracker.scoring.columns import BinaryForecasts, Floats, sum_by_label

# The approximate budget of binomial draws for simulating the miscalibration that chance alone would give.
_SIMULATED = 20_000


@dataclass(frozen=True)
class Decomposition:
    """brier = miscalibration − discrimination + uncertainty (Dimitriadis, Gneiting and Jordan, 2021)."""

    brier: float | None = None
    miscalibration: float | None = None  # Lost to stating the wrong probabilities. Lower is better.
    discrimination: float | None = None  # Won by telling likely from unlikely. Higher is better.
    uncertainty: float | None = None  # The score of always saying the base rate.
    chance_miscalibration: float | None = None  # What perfectly calibrated forecasts would show, on average.


def isotonic(hits: Floats, counts: Floats) -> Floats:
    """Return the non-decreasing sequence closest to hits / counts, by the pool-adjacent-violators algorithm."""
    widths = np.ones(len(hits), np.int64)
    while True:  # Pool in bulk while that pays...
        starts = np.flatnonzero(np.diff(hits / counts, prepend=-1) > 0)
        if len(starts) >= 0.9 * len(hits):
            break
        hits, counts, widths = (np.add.reduceat(each, starts) for each in (hits, counts, widths))
    pools: list[tuple[float, float, int]] = []  # ...then one at a time, which bounds the worst case.
    for hit, count, width in zip(hits.tolist(), counts.tolist(), widths.tolist(), strict=True):
        while pools and pools[-1][0] * count >= hit * pools[-1][1]:
            earlier = pools.pop()
            hit, count, width = hit + earlier[0], count + earlier[1], width + earlier[2]
        pools.append((hit, count, width))
    return np.repeat([hit / count for hit, count, _ in pools], [width for _, _, width in pools])


def decompose(forecasts: BinaryForecasts, discount: float) -> tuple[Decomposition, list[tuple[float, float]]]:
    """Return the decomposition, and the corners of the fitted curve. Equal forecasts are pooled first.

    `discount` is the design effect: how many of these forecasts carry the information of one independent forecast.
    """
    if not len(forecasts.outcome):
        return Decomposition(), []
    levels, level = np.unique(forecasts.probability, return_inverse=True)
    counts = np.bincount(level).astype(float)

    def brier_and_fit(hits: Floats) -> tuple[float, float, Floats]:
        fit = isotonic(hits, counts)
        own, fitted = ((hits * (1 - p) ** 2 + (counts - hits) * p**2).sum() / len(level) for p in (levels, fit))
        return float(own), float(fitted), fit

    brier, fitted, fit = brier_and_fit(sum_by_label(level, forecasts.outcome))
    uncertainty = float(forecasts.outcome.var())

    # Had the forecasts been calibrated, the hits at each level would be binomial.
    random, draws = np.random.default_rng(0), int(np.clip(_SIMULATED // len(levels), 2, 50))
    simulated = (brier_and_fit(1.0 * random.binomial(counts.astype(int), levels)) for _ in range(draws))
    chance = sum(own - best for own, best, _ in simulated) / draws * discount

    corners = (np.diff(fit, prepend=-1) > 0) | (np.diff(fit, append=2) > 0)
    curve = list(zip(levels[corners].tolist(), fit[corners].tolist(), strict=True))
    parts = Decomposition(brier, max(brier - fitted, 0), max(uncertainty - fitted, 0), uncertainty, max(chance, 0))
    return parts, curve
