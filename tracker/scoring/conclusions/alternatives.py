"""Compute likelihood ratios that test stated probabilities against hypotheses of miscalibration.

An alternative is one such hypothesis: that the true log-odds are the stated ones, stretched or shifted. For a
calibrated forecaster, a weighted mean of the ratios ever reaches k with probability at most 1/k, however often it is
checked (Ville's inequality). A batch is a group of questions that may be correlated.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from tracker.scoring.columns import Bools, Floats, Ints, keeps_all, sum_by_label
from tracker.scoring.dependence import count_batches, design_effect

# (stretch, shift, prior weight): the alternative's log-odds are stretch × the stated ones + shift.
ALTERNATIVES: dict[str, list[tuple[float, float, float]]] = {
    "overconfident": [(-1, 0, 0.1), (-0.5, 0, 0.1), (0.1, 0, 2), (0.3, 0, 5), (0.5, 0, 27), (0.7, 0, 6), (0.85, 0, 1)],
    "underconfident": [(3, 0, 2), (2, 0, 13), (1.5, 0, 4), (1.2, 0, 1)],
    "too_high": [(1, -3, 0.1), (1, -2.2, 0.1), (1, -1.5, 2), (1, -0.8, 11), (1, -0.5, 3), (1, -0.2, 1)],
    "too_low": [(1, 3, 0.1), (1, 2.2, 0.1), (1, 1.5, 2), (1, 0.8, 11), (1, 0.5, 3), (1, 0.2, 1)],
}
BIAS = np.array([bias for bias, alternatives in ALTERNATIVES.items() for _ in alternatives])
STRETCH, SHIFT, _WEIGHT_PERCENT = np.array([each for alternatives in ALTERNATIVES.values() for each in alternatives]).T
WEIGHT = _WEIGHT_PERCENT / 100
# Extreme alternatives are used for residuals only when batches are large, where a gross bias would otherwise look
# like correlation. With small batches they would hide real correlation.
_IS_EXTREME, _LARGE_BATCH_SIZE = _WEIGHT_PERCENT < 1, 30

# Forecasts are tallied on a fine grid of log-odds, so the work does not grow with alternatives × forecasts.
_STEP, _HALF_WIDTH = 0.02, 690
LOG_ODDS = np.arange(-_HALF_WIDTH, _HALF_WIDTH + 1) * _STEP
# Each answer's ratio is capped, so that not even a wrong 100% can prove a bias alone.
_MAX_LOG_RATIO = np.log(10)


def logistic(log_odds: Floats) -> Floats:
    chance: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chance


def logit(chance: Floats) -> Floats:
    log_odds: Floats = np.log(chance / (1 - chance))
    return log_odds


@cache
def _alternative_tables() -> tuple[Floats, Floats, Floats]:
    """Return each alternative's probability at each grid point, and its log ratio after a YES and after a NO."""
    alternative = STRETCH[:, None] * LOG_ODDS + SHIFT[:, None]
    after_yes = np.logaddexp(0, -LOG_ODDS) - np.logaddexp(0, -alternative)
    after_no = after_yes + LOG_ODDS - alternative
    return logistic(alternative), np.minimum(after_yes, _MAX_LOG_RATIO), np.minimum(after_no, _MAX_LOG_RATIO)


@dataclass(frozen=True)
class Sample:
    """One yes/no forecast and its outcome for each question, in order of asking."""

    probability: Floats
    outcome: Floats
    batch: Ints
    title: Ints

    def __len__(self) -> int:
        return len(self.outcome)

    def where(self, keep: Bools | Ints) -> Sample:
        if keeps_all(keep):
            return self
        return Sample(self.probability[keep], self.outcome[keep], self.batch[keep], self.title[keep])

    @cached_property
    def _grid_point(self) -> Ints:
        steps = np.rint(logit(np.clip(self.probability, 1e-9, 1 - 1e-9)) / _STEP)
        points: Ints = np.clip(steps, -_HALF_WIDTH, _HALF_WIDTH).astype(np.int64) + _HALF_WIDTH
        return points

    @cached_property
    def tally(self) -> tuple[Floats, Floats]:
        """Return how many came true at each point of LOG_ODDS, and how many did not."""
        hits = sum_by_label(self._grid_point, self.outcome, len(LOG_ODDS))
        return hits, np.bincount(self._grid_point, minlength=len(LOG_ODDS)) - hits

    @cached_property
    def log_ratios_by_point(self) -> Floats:
        """Return log likelihood ratios that assume independence: a row per alternative, a column per grid point."""
        (hits, misses), (_, after_yes, after_no) = self.tally, _alternative_tables()
        return after_yes * hits + after_no * misses

    def cumulative_log_ratios(self, segments: int, band_starts: Ints) -> Floats:
        """Return running log ratios after each of several equal segments, indexed by segment, alternative, band."""
        _, after_yes, after_no = _alternative_tables()
        lengths = [len(each) for each in np.array_split(self.outcome, segments)]
        cell = np.repeat(np.arange(segments), lengths) * len(LOG_ODDS) + self._grid_point
        hits, misses = (
            sum_by_label(cell, counted, segments * len(LOG_ODDS)).reshape(segments, -1)
            for counted in (self.outcome, 1 - self.outcome)
        )
        bands = (slice(start, end) for start, end in pairwise([*band_starts, len(LOG_ODDS)]))
        by_band = [hits[:, band] @ after_yes[:, band].T + misses[:, band] @ after_no[:, band].T for band in bands]
        return np.stack(by_band, axis=-1).cumsum(axis=0)

    @cached_property
    def _residuals(self) -> Floats:
        """Return the residuals from the best alternative, so that a real bias is not mistaken for correlation."""
        log_ratios = self.log_ratios_by_point.sum(axis=1)
        if len(self) < _LARGE_BATCH_SIZE * count_batches(self.batch):
            log_ratios[_IS_EXTREME] = -np.inf
        best = int(log_ratios.argmax())
        residuals: Floats = self.outcome - _alternative_tables()[0][best][self._grid_point]
        return residuals

    @cached_property
    def discount(self) -> float:
        """Return the design effect, by which log ratios are divided to allow for correlated questions."""
        return design_effect(self._residuals, self.batch, self.title)

    @cached_property
    def significant_discount(self) -> float:
        """Return the design effect, counting only correlation that is statistically significant."""
        return design_effect(self._residuals, self.batch, self.title, if_clear=True)


def log_mixture(log_ratios: Floats, weights: Floats) -> float:
    """Return the log of the weighted mean ratio."""
    return float(np.logaddexp.reduce(log_ratios + np.log(weights)))
