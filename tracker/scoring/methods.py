"""Score each forecast, then combine a question's forecasts into one score by one of five methods.

"first" and "last" take one forecast, "time" weights each by how long it was in force, "every" counts each equally, and
"fatebook" reproduces the scoring of the Fatebook website.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tracker.questions.kinds.base import Measure
from tracker.scoring.columns import DAY, Bools, Columns, Floats, Ints, find_runs, keeps_all, sum_by_label

COIN = 0.25
LOG_FLOOR = 1e-6


@dataclass(frozen=True)
class QuestionScores:
    """The scored yes/no and choice questions."""

    question: Ints
    brier: Floats
    baseline: Floats  # What an even split would have scored.
    log_loss: Floats
    weight: Floats  # How many times the question counts in a mean.
    worst: float = 1  # The top of the scale.

    def where(self, keep: Bools | Ints) -> QuestionScores:
        if keeps_all(keep):
            return self
        columns = {name: column[keep] for name, column in vars(self).items() if name != "worst"}
        return QuestionScores(**columns, worst=self.worst)


@dataclass(frozen=True)
class ScoredForecasts:
    """The scores of individual forecasts on yes/no and choice questions, ordered by question."""

    columns: Columns
    forecast: Ints
    brier: Floats
    log_loss: Floats
    question: Ints  # This and the later fields have one item for each question.
    first: Ints
    last: Ints
    baseline: Floats

    def scores(self, shares: Floats, weight: Floats | None = None) -> QuestionScores:
        """Return each question's mean over its forecasts, which are weighted by `shares`."""
        total, brier, loss = (np.add.reduceat(shares * each, self.first) for each in (1, self.brier, self.log_loss))
        weight = np.ones(len(total)) if weight is None else weight
        return QuestionScores(self.question, brier / total, self.baseline, loss / total, weight)

    def only(self, chosen: Ints) -> QuestionScores:
        """Return question scores that each come from one forecast, whose index is in `chosen`."""
        weight = np.broadcast_to(1.0, len(chosen))
        return QuestionScores(self.question, self.brier[chosen], self.baseline, self.log_loss[chosen], weight)


def score_forecasts(columns: Columns) -> ScoredForecasts:
    """Score each forecast. A choice scores ½ Σ (p − o)² over its options and "other".

    A yes/no question is the choice of one option, YES, with NO as "other", which makes that (p − o)².
    """
    binary, size = columns.binary, len(columns.counts)
    counted = np.flatnonzero(columns.counts & columns.has_brier_score)

    def total(values: Floats) -> Floats:
        return sum_by_label(binary.forecast, values, size)[counted]

    option_count, named_won = total(np.ones(len(binary.forecast))), total(binary.outcome)
    other, other_won = 1 - total(binary.probability), 1 - named_won
    brier = (total((binary.probability - binary.outcome) ** 2) + (other - other_won) ** 2) / 2
    outcome_probability = total(binary.probability * binary.outcome) + other * other_won
    log_loss = -np.log(np.clip(outcome_probability, LOG_FLOOR, 1 - LOG_FLOOR))

    first, lengths = find_runs(columns.forecasts.question[counted])
    last = first + lengths - 1
    has_other = (other[first] > 5e-10) | (columns.measure[counted[first]] == Measure.CHANCE)
    share = 1 / (option_count[last] + has_other)
    baseline = np.where(has_other | (named_won[last] > 0), 1 - share, 1 + share) / 2
    question = columns.forecasts.question[counted[first]]
    return ScoredForecasts(columns, counted, brier, log_loss, question, first, last, baseline)


def _score_by_time(graded: ScoredForecasts) -> QuestionScores:
    if len(graded.first) == len(graded.brier):
        return _score_first(graded)
    questions, made_at, last = graded.columns.questions, graded.columns.forecasts.made_at[graded.forecast], graded.last
    closes_at, resolved_at = questions.closes_at[graded.question], questions.resolved_at[graded.question]
    end = np.where(made_at[last] <= closes_at, np.minimum(closes_at, resolved_at), resolved_at)
    until = np.roll(made_at, -1)
    until[last] = end
    duration = (until - made_at).astype(float)
    duration[last[end == made_at[graded.first]]] = 1
    return graded.scores(duration)


def _score_first(graded: ScoredForecasts) -> QuestionScores:
    return graded.only(graded.first)


def _score_last(graded: ScoredForecasts) -> QuestionScores:
    return graded.only(graded.last)


def _score_every(graded: ScoredForecasts) -> QuestionScores:
    return graded.scores(np.ones(len(graded.brier)), weight=graded.last - graded.first + 1.0)


def _score_as_fatebook(graded: ScoredForecasts) -> QuestionScores:
    """Score as Fatebook does: forecasts replaced within a minute count, and each option is its own question."""
    columns = graded.columns
    binary = columns.all_binary.where((columns.answered & ~columns.hindsight)[columns.all_binary.forecast])
    binary = binary.where(np.argsort(binary.series, kind="stable"))
    asked_at = columns.questions.asked_at[binary.question]
    made_at = np.maximum(columns.forecasts.made_at[binary.forecast] - asked_at, 0)
    lifetime = columns.questions.resolved_at[binary.question] - asked_at
    starts, _ = find_runs(binary.series)
    by_series = _daily_scores(binary.series, made_at, lifetime, binary.probability, binary.outcome)

    timed = _score_by_time(graded)
    options = np.bincount(binary.question[starts])[timed.question].astype(float)
    brier = sum_by_label(binary.question[starts], by_series)[timed.question] / options
    return QuestionScores(timed.question, brier, np.full(len(brier), 2 * COIN), timed.log_loss, options, 2)


def _daily_scores(series: Ints, made_at: Ints, life: Ints, chance: Floats, outcome: Floats) -> Floats:
    """Return fatebook's score of each series: Σ length × 2(m − outcome)² / life, over the 24-hour spans since asking.

    m is the span's time-weighted mean probability. In the span of the first forecast, the time before it goes to that
    span's last forecast. `made_at` and `life` count from the asking. The rule is that of Fatebook's own code.
    """
    first, lengths = find_runs(series)
    last = first + lengths - 1

    def next_or_end(times: Ints) -> Ints:
        following = np.roll(times, -1)
        following[last] = life[last]
        return following

    span = np.minimum(made_at, np.maximum(life - 1, 0)) // DAY
    span_start, span_end = span * DAY, np.minimum((span + 1) * DAY, life)
    span_first, in_span = find_runs(series * 2**20 + span)  # The first forecast of each span that has one.
    span_last, opens_series = span_first + in_span - 1, np.isin(span_first, first)

    carried_in = np.where(opens_series, chance[span_last], chance[span_first - 1]) * (made_at - span_start)[span_first]
    stated_within = np.add.reduceat(chance * (np.minimum(next_or_end(made_at), span_end) - made_at), span_first)
    length = (span_end - span_start)[span_first]
    own_span = length * ((carried_in + stated_within) / np.maximum(length, 1) - outcome[span_first]) ** 2
    # Nothing changes in the spans that follow until the next forecast, so they are summed in one go.
    quiet_spans = (next_or_end(span_start) - span_end)[span_last] * (chance - outcome)[span_last] ** 2

    total = np.add.reduceat(own_span + quiet_spans, np.flatnonzero(opens_series))
    return 2 * np.where(life[last] > 0, total / np.maximum(life[last], 1), (chance - outcome)[last] ** 2)


METHODS: dict[str, Callable[[ScoredForecasts], QuestionScores]] = {
    "first": _score_first,
    "time": _score_by_time,
    "last": _score_last,
    "every": _score_every,
    "fatebook": _score_as_fatebook,
}
