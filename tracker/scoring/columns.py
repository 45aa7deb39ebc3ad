"""Hold questions and forecasts as numpy columns, and flag which of them count towards scores and conclusions.

- A forecast is standing unless it is a slip (replaced within a minute) or hindsight (made after the resolution).
- A question is settled once it is answered and has no deadline still to come.
- A question is doubtful if it may be a NO that was never recorded: see `is_late` and `is_pending`.
- A batch is a group of questions whose outcomes may be correlated, usually those asked on one day.
- A measure says how a kind of question is scored: as a chance, options, a quantity or a day.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tracker.questions.kinds.base import Measure
from tracker.questions.records import NO_BATCH, has_closed
from tracker.scoring.forecaster import Forecaster

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.int64]
type Bools = NDArray[np.bool_]
type TextArray = NDArray[np.object_]
type IndexGroups = dict[str, Ints]  # The positions of the questions in each group.

# Times are microseconds since 1970; days are days since 1970.
SECOND = 10**6
DAY = 86_400 * SECOND
NEVER = 2**62
SLIP = 60 * SECOND
BY_DAY = -1
NOT_REPEATED = -1
NO_DEADLINE = 2**31


@dataclass(frozen=True)
class QuestionColumns:
    """Parallel arrays with one item for each question."""

    id: Ints
    measure: Ints
    asked_at: Ints
    asked_on: Ints
    due: Ints  # NO_DEADLINE with none.
    closes_at: Ints  # NEVER with no deadline.
    first_closes_at: Ints  # From `first_deadlines`.
    resolved_at: Ints  # NEVER while open.
    outcome: Floats  # 1 or 0, or a range's number. NaN if open or ambiguous. A choice's is in its options.
    batch: Ints  # From `number_batches`.
    title: Ints  # From `number_titles`.
    amended: Bools
    name: TextArray  # Its title.
    series: TextArray  # None unless it recurs.


@dataclass(frozen=True)
class ForecastColumns:
    """Forecasts in order of question, then of time. A field that does not apply is NaN."""

    question: Ints
    made_at: Ints
    probability: Floats  # The probability of YES, or that the range holds the truth.
    crowd: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class OptionColumns:
    """The options of choice forecasts, in order of forecast, then of their place in it."""

    forecast: Ints
    probability: Floats
    won: Bools


@dataclass(frozen=True)
class BinaryForecasts:
    """Yes/no forecasts: those of binary questions, and one for each option of a choice."""

    forecast: Ints
    question: Ints
    series: Ints  # The same for all the forecasts of one binary question, or of one option.
    probability: Floats
    outcome: Floats

    def where(self, keep: Bools | Ints) -> BinaryForecasts:
        return self if keeps_all(keep) else BinaryForecasts(*(column[keep] for column in vars(self).values()))


@dataclass(frozen=True)
class Columns:
    """The input to all scoring: the questions, their forecasts, and the options of choice forecasts."""

    questions: QuestionColumns
    forecasts: ForecastColumns
    options: OptionColumns
    now: int
    tags: IndexGroups = field(default_factory=dict)
    tags_in_use: int = 0  # The number of tags in the whole journal, to correct for multiple testing.
    is_chosen_by_tag: bool = False
    is_dated: bool = True  # False if every question came from a file with no dates.
    forecaster: Forecaster = Forecaster.UNKNOWN

    def where(self, keep: Bools) -> Columns:
        """Return only the flagged questions."""
        if keeps_all(keep):
            return self
        index = np.cumsum(keep) - 1
        is_made = keep[self.forecasts.question]
        forecasts = ForecastColumns(*(column[is_made] for column in vars(self.forecasts).values()))
        options = OptionColumns(*(column[is_made[self.options.forecast]] for column in vars(self.options).values()))
        return replace(
            self,
            questions=QuestionColumns(*(column[keep] for column in vars(self.questions).values())),
            forecasts=replace(forecasts, question=index[forecasts.question]),
            options=replace(options, forecast=(np.cumsum(is_made) - 1)[options.forecast]),
            tags={tag: index[members[keep[members]]] for tag, members in self.tags.items() if keep[members].any()},
        )

    def before(self, moment: int, question_id: int) -> Columns:
        """Return the record as it stood when this question was asked. At equal times, the lower id comes first."""

        def came_first(times: Ints, ids: Ints) -> Bools:
            earlier: Bools = (times < moment) | ((times == moment) & (ids < question_id))
            return earlier

        asked = self.questions
        is_known = came_first(asked.resolved_at, asked.id)
        resolved_at, outcome = np.where(is_known, asked.resolved_at, NEVER), np.where(is_known, asked.outcome, np.nan)
        then = replace(self, questions=replace(asked, resolved_at=resolved_at, outcome=outcome), now=moment)
        return then.where(came_first(asked.asked_at, asked.id))

    @cached_property
    def hindsight(self) -> Bools:
        return self.forecasts.made_at > self.questions.resolved_at[self.forecasts.question]

    @cached_property
    def slip(self) -> Bools:
        """Flag the forecasts that were replaced within a minute, by one that was not made after the resolution."""
        replaced = np.zeros(len(self.hindsight), bool)
        soon = np.diff(self.forecasts.made_at) < SLIP
        replaced[:-1] = soon & (np.diff(self.forecasts.question) == 0) & ~self.hindsight[1:]
        return replaced

    @cached_property
    def is_standing(self) -> Bools:
        return ~(self.slip | self.hindsight)

    @cached_property
    def answered(self) -> Bools:
        """Return for each forecast, whether its question has an outcome to score it by."""
        return self.is_answered[self.forecasts.question]

    @cached_property
    def counts(self) -> Bools:
        """Flag the forecasts that are scored: the standing ones whose question has an outcome."""
        return self.is_standing & self.answered

    @cached_property
    def measure(self) -> Ints:
        return self.questions.measure[self.forecasts.question]

    @cached_property
    def has_brier_score(self) -> Bools:
        return np.isin(self.measure, (Measure.CHANCE, Measure.OPTIONS))

    @cached_property
    def is_open(self) -> Bools:
        return self.questions.resolved_at >= NEVER

    @cached_property
    def is_answered(self) -> Bools:
        """Flag the questions that have an outcome, other than ambiguous."""
        return ~np.isnan(self.questions.outcome)

    @cached_property
    def is_overdue(self) -> Bools:
        overdue: Bools = self.is_open & has_closed(self.questions.closes_at, self.now)
        return overdue

    # The next four flags say how far each question can be trusted as evidence. Nothing else works that out.

    @cached_property
    def is_settled(self) -> Bools:
        """Flag the questions that are answered, and have no deadline still to come."""
        return self.is_answered & ~self._is_running

    @cached_property
    def is_late(self) -> Bools:
        """Flag the questions whose first deadline passed unanswered and was moved. Each may really be a NO."""
        missed: Bools = self.questions.first_closes_at <= np.minimum(self.questions.resolved_at, self.now)
        return missed & self._can_miss & (self.is_open | self.is_answered)

    @cached_property
    def is_pending(self) -> Bools:
        """Flag the open questions that are overdue or have no deadline, unless late. Each may be a forgotten NO."""
        return self.is_open & self._can_miss & ~self._is_running & ~self.is_late

    @cached_property
    def is_early(self) -> Bools:
        """Flag the questions answered before a deadline that is still to come, unless late. They tend to be YES."""
        return self.is_answered & self._is_running & ~self.is_late

    @cached_property
    def _is_running(self) -> Bools:
        """Flag the questions whose deadline is still to come."""
        running: Bools = ~has_closed(self.questions.closes_at, self.now) & (self.questions.closes_at < NEVER)
        return running

    @cached_property
    def _can_miss(self) -> Bools:
        """Flag the questions that can fail by running out of time, which is all but choice questions."""
        can_miss: Bools = self.questions.measure != Measure.OPTIONS
        return can_miss

    @cached_property
    def all_binary(self) -> BinaryForecasts:
        """Return every yes/no forecast, and each option of a choice as one more, whether or not it is scored."""
        binary, options = np.flatnonzero(self.measure == Measure.CHANCE), self.options
        if len(binary) == len(self.measure):
            question = self.forecasts.question
            return BinaryForecasts(
                binary, question, question, self.forecasts.probability, self.questions.outcome[question]
            )
        forecast = np.concatenate([binary, options.forecast])
        question = self.forecasts.question[forecast]
        starts, lengths = find_runs(options.forecast)
        index = np.arange(len(options.forecast)) - np.repeat(starts, lengths)
        return BinaryForecasts(
            forecast,
            question,
            question + len(self.questions.id) * np.concatenate([np.zeros_like(binary), index]),
            np.concatenate([self.forecasts.probability[binary], options.probability]),
            np.concatenate([self.questions.outcome[question[: len(binary)]], options.won]),
        )

    @cached_property
    def binary(self) -> BinaryForecasts:
        """Return the forecasts of `all_binary` that are scored."""
        return self.all_binary.where(self.counts[self.all_binary.forecast])


NO_OPTIONS = OptionColumns(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, bool))


def binary_questions(outcome: Floats, names: TextArray | None = None, **known: Ints) -> QuestionColumns:
    """Build columns of yes/no questions. Unless `known` says otherwise, they are unrelated and settled at once."""
    size = len(outcome)
    defaults = {"measure": Measure.CHANCE, "due": NO_DEADLINE, "closes_at": NEVER, "first_closes_at": NEVER}
    defaults |= {"title": NOT_REPEATED, "asked_at": 0, "asked_on": 0, "resolved_at": 0}
    columns = {name: np.broadcast_to(np.int64(value), size) for name, value in defaults.items() if name not in known}
    columns |= {"id": np.arange(1, size + 1), "batch": np.arange(size)} | known
    nothing = np.broadcast_to(np.array(None), size)
    names = nothing if names is None else names
    return QuestionColumns(**columns, outcome=outcome, amended=np.zeros(size, bool), name=names, series=nothing)


def binary_forecasts(question: Ints, made_at: Ints, probability: Floats, crowd: Floats) -> ForecastColumns:
    no_range = np.broadcast_to(np.nan, len(question))
    return ForecastColumns(question, made_at, probability, crowd, no_range, no_range)


def keeps_all(keep: Bools | Ints) -> bool:
    """Return whether a mask selects every row. Copying a million rows for nothing would double time and memory."""
    return keep.dtype == bool and bool(keep.all())


def find_runs(labels: Ints) -> tuple[Ints, Ints]:
    """Return where each run of equal labels starts, and its length."""
    is_start = np.ones(len(labels), bool)
    is_start[1:] = labels[1:] != labels[:-1]
    starts = np.flatnonzero(is_start)
    return starts, np.diff(starts, append=len(labels)) if len(starts) < len(labels) else np.broadcast_to(1, len(starts))


def sum_by_label(labels: Ints, values: Floats | Bools, size: int = 0) -> Floats:
    return np.bincount(labels, values, size).astype(float, copy=False)


def mean_or_none(values: Floats | Bools, weights: Floats | None = None) -> float | None:
    """Return the weighted mean, or None if there are no values."""
    if not len(values):
        return None
    return float(values.mean() if weights is None else (values * weights).sum() / weights.sum())


def number_batches(stated: Ints, asked_on: Ints) -> Ints:
    """Number the batches from 0. `stated` is a shared label, NO_BATCH, or BY_DAY to go by the day of asking."""
    if (stated == NO_BATCH).all():
        return np.arange(len(stated))
    alone = -1 - np.arange(len(stated))
    labels = np.where(stated == BY_DAY, 2**61 + asked_on, np.where(stated == NO_BATCH, alone, stated))
    return np.unique(labels, return_inverse=True)[1]


def number_titles(titles: Iterable[str]) -> Ints:
    """Give equal titles the same number, ignoring case. A title that occurs once gets NOT_REPEATED."""
    hashes = np.fromiter(map(hash, map(str.lower, titles)), np.int64)  # So that no second copy of each is kept.
    # Most titles occur once, so a plain sort picks out the few that are worth numbering.
    in_order = np.sort(hashes)
    repeated = np.flatnonzero(np.isin(hashes, in_order[1:][in_order[1:] == in_order[:-1]]))
    _, first_seen, title = np.unique(hashes[repeated], return_index=True, return_inverse=True)
    numbers = np.full(len(hashes), NOT_REPEATED)
    numbers[repeated] = repeated[first_seen][title]
    return numbers


def first_deadlines(asked_at: Ints, question: Ints, changed_at: Ints, closed_at: Ints) -> Ints:
    """Return each question's closing time before its deadline was first moved, or NEVER if it was not moved.

    `question`, `changed_at` and `closed_at` have an item for each change of a deadline, oldest first. A change within a
    day of asking counts as a correction and not a move, unless the deadline had already passed.
    """
    is_move = (changed_at > asked_at[question] + DAY) | (changed_at >= closed_at)
    moved, first = np.unique(question[is_move], return_index=True)
    closes_at = np.full(len(asked_at), NEVER)
    closes_at[moved] = closed_at[is_move][first]
    return closes_at
