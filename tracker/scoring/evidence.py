"""How strongly outcomes speak against the probabilities that were stated for them.

The measure is a likelihood ratio against a fixed list of rivals, each a way of being miscalibrated.
For a calibrated forecaster a weighted mean of such ratios ever reaches k with probability at most
1/k, however often it is looked at (Ville's inequality).
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from tracker.scoring.columns import Flags, Floats, Ints, Record, runs, sums

# (stretch, shift, prior weight): the rival's log-odds are stretch × the stated ones + shift.
RIVALS: dict[str, list[tuple[float, float, float]]] = {
    "overconfident": [(-1, 0, 0.1), (-0.5, 0, 0.1), (0.1, 0, 2), (0.3, 0, 5), (0.5, 0, 27), (0.7, 0, 6), (0.85, 0, 1)],
    "underconfident": [(3, 0, 2), (2, 0, 13), (1.5, 0, 4), (1.2, 0, 1)],
    "too_high": [(1, -3, 0.1), (1, -2.2, 0.1), (1, -1.5, 2), (1, -0.8, 11), (1, -0.5, 3), (1, -0.2, 1)],
    "too_low": [(1, 3, 0.1), (1, 2.2, 0.1), (1, 1.5, 2), (1, 0.8, 11), (1, 0.5, 3), (1, 0.2, 1)],
}
FAULT = np.array([fault for fault, rivals in RIVALS.items() for _ in rivals])
STRETCH, SHIFT, _PARTS = np.array([rival for rivals in RIVALS.values() for rival in rivals]).T
WEIGHT = _PARTS / 100
# These keep a gross fault in a long list from passing for a shared fate. In small batches it is the
# other way about: they would explain a shared fate away.
_FAR_FETCHED, _LONG_LIST = _PARTS < 1, 30

# Forecasts are tallied on a fine grid of log-odds, so the work does not grow with rivals × forecasts.
_STEP, _HALF_WIDTH = 0.02, 690
LOG_ODDS = np.arange(-_HALF_WIDTH, _HALF_WIDTH + 1) * _STEP
# No single answer, not even to a wrong 100%, may settle the matter alone.
_MOST_FROM_ONE = np.log(10)


def logistic(log_odds: Floats) -> Floats:
    chance: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chance


def logit(chance: Floats) -> Floats:
    log_odds: Floats = np.log(chance / (1 - chance))
    return log_odds


@cache
def _rival_tables() -> tuple[Floats, Floats, Floats]:
    """At each grid point: each rival's probability, and its log ratio after a YES and after a NO."""
    rival = STRETCH[:, None] * LOG_ODDS + SHIFT[:, None]
    after_yes = np.logaddexp(0, -LOG_ODDS) - np.logaddexp(0, -rival)
    after_no = after_yes + LOG_ODDS - rival
    return logistic(rival), np.minimum(after_yes, _MOST_FROM_ONE), np.minimum(after_no, _MOST_FROM_ONE)


def design_effect(residuals: Floats, batch: Ints, *, if_clear: bool = False) -> float:
    """How many questions are worth one independent one, judging by how batches move together.

    With `if_clear`, an excess that chance could give among this many batches is taken for none.
    """
    spread = float((residuals**2).sum())
    if spread < 1e-18:
        return 1.0
    effect = float((sums(batch, residuals) ** 2).sum()) / spread
    return effect if effect > 1 + (3 * (2 / count_batches(batch)) ** 0.5 if if_clear else 0) else 1.0


def count_batches(batch: Ints) -> int:
    return int(np.count_nonzero(np.bincount(batch)))


@dataclass(frozen=True)
class Sample:
    """One yes/no forecast a question."""

    probability: Floats
    outcome: Floats
    batch: Ints

    def __len__(self) -> int:
        return len(self.outcome)

    def where(self, keep: Flags | Ints) -> "Sample":
        return Sample(self.probability[keep], self.outcome[keep], self.batch[keep])

    @cached_property
    def _grid_point(self) -> Ints:
        steps = np.rint(logit(np.clip(self.probability, 1e-9, 1 - 1e-9)) / _STEP)
        points: Ints = np.clip(steps, -_HALF_WIDTH, _HALF_WIDTH).astype(np.int64) + _HALF_WIDTH
        return points

    @cached_property
    def tally(self) -> tuple[Floats, Floats]:
        """How many came true at each point of LOG_ODDS, and how many did not."""
        hits = sums(self._grid_point, self.outcome, len(LOG_ODDS))
        return hits, np.bincount(self._grid_point, minlength=len(LOG_ODDS)) - hits

    @cached_property
    def _gains(self) -> Floats:
        (hits, misses), (_, after_yes, after_no) = self.tally, _rival_tables()
        return after_yes * hits + after_no * misses

    @cached_property
    def _residuals(self) -> Floats:
        """Taken from the best rival, so that a real fault is not mistaken for a shared fate."""
        gains = self._gains.sum(axis=1)
        if len(self) < _LONG_LIST * count_batches(self.batch):
            gains[_FAR_FETCHED] = -np.inf
        best = int(gains.argmax())
        residuals: Floats = self.outcome - _rival_tables()[0][best][self._grid_point]
        return residuals

    @cached_property
    def discount(self) -> float:
        return design_effect(self._residuals, self.batch)

    @cached_property
    def clear_discount(self) -> float:
        return design_effect(self._residuals, self.batch, if_clear=True)

    @cached_property
    def log_ratios(self) -> Floats:
        """Discounted; a row for each rival and a column for each point of LOG_ODDS."""
        return self._gains / self.discount


@dataclass(frozen=True)
class Firsts:
    """The first standing forecast of each question, in order of asking: all that conclusions may use."""

    forecast: Ints
    question: Ints
    is_settled: Flags  # Answered, with no deadline still to come.
    is_pending: Flags  # Open, though overdue or with no deadline: perhaps a NO that was never recorded.


def first_forecasts(record: Record) -> Firsts:
    standing, questions = np.flatnonzero(record.stands), record.questions
    forecast = standing[runs(record.forecasts.question[standing])[0]]
    question = record.forecasts.question[forecast]
    order = np.lexsort((questions.asked_at[question], questions.asked_on[question]))
    forecast, question = forecast[order], question[order]
    has_stopped = ~record.is_running[question]
    return Firsts(forecast, question, record.answered[forecast] & has_stopped, record.is_open[question] & has_stopped)


def first_calls(record: Record, firsts: Firsts) -> Sample:
    """The yes/no forecast that speaks for each question: for a choice, its first option. Open is NO."""
    calls, is_first = record.all_calls, np.zeros(len(record.kind), bool)
    is_first[firsts.forecast] = True
    leading = runs(calls.forecast)[0]
    leading = leading[is_first[calls.forecast[leading]]]
    chance, outcome = np.zeros((2, len(record.questions.id)))
    chance[calls.question[leading]] = calls.probability[leading]
    outcome[calls.question[leading]] = calls.outcome[leading] == 1
    return Sample(chance, outcome, record.questions.batch)


def readings(sample: Sample, is_settled: Flags, is_pending: Flags) -> list[Sample]:
    """The settled questions, and those with the pending ones too. A conclusion must hold in each."""
    return [sample.where(is_settled), *([sample.where(is_settled | is_pending)] if is_pending.any() else [])]


def mixture(log_ratios: Floats, weights: Floats) -> float:
    """The log of the weighted mean ratio."""
    return float(np.logaddexp.reduce(log_ratios + np.log(weights)))
