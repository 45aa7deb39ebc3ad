"""Select the forecasts that tests for bias may use, allowing for outcomes that may have gone unrecorded.

People forget to record a NO, or move the deadline instead. So a conclusion must hold both as recorded and with the
doubtful questions counted as NO. The terms come from `columns.py`:

- Settled: answered, with no deadline still to come.
- Doubtful: either late (its first deadline passed and was moved) or pending (open, and overdue or undated).
- Standing forecast: one that was neither replaced within a minute nor made after the resolution.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tracker.scoring.columns import Bools, Columns, Floats, Ints, find_runs, keeps_all
from tracker.scoring.conclusions.alternatives import Sample


@dataclass(frozen=True)
class Evidence:
    """The first standing forecast of each question, with flags for how far its outcome can be trusted."""

    sample: Sample  # An open question has the outcome 0.
    is_answered: Bools  # This and the other flags are those of `Columns`.
    is_settled: Bools
    is_late: Bools
    is_pending: Bools

    def where(self, keep: Bools | Ints) -> Evidence:
        if keeps_all(keep):
            return self
        flags = self.is_answered, self.is_settled, self.is_late, self.is_pending
        return Evidence(self.sample.where(keep), *(each[keep] for each in flags))

    @cached_property
    def as_recorded(self) -> Sample:
        """Return the settled questions, with their recorded outcomes."""
        return self.sample.where(self.is_settled)

    @cached_property
    def late_as_no(self) -> Sample:
        """Return the settled and the late questions, with the late ones counted as NO."""
        return self._counting_as_no(self.is_late) if self.is_late.any() else self.as_recorded

    @cached_property
    def all_as_no(self) -> Sample:
        """Return the settled and the doubtful questions, with the doubtful ones counted as NO."""
        return self._counting_as_no(self.is_late | self.is_pending) if self.is_pending.any() else self.late_as_no

    @property
    def extremes(self) -> list[Sample]:
        """Return the samples in which a conclusion must hold: `as_recorded`, and `all_as_no` if that differs."""
        return [self.as_recorded] if self.all_as_no is self.as_recorded else [self.as_recorded, self.all_as_no]

    @cached_property
    def log_ratios(self) -> Floats:
        """Return conservative log likelihood ratios for the hypotheses of miscalibration in `alternatives.py`.

        There is a row for each hypothesis and a column for each stated log-odds on the grid. Each value is the minimum
        over `extremes`, divided by the larger design effect to allow for correlated questions.
        """
        least: Floats = np.min([sample.log_ratios_by_point for sample in self.extremes], axis=0)
        return least / max(sample.discount for sample in self.extremes)

    def _counting_as_no(self, doubtful: Bools) -> Sample:
        return replace(self.sample, outcome=self.sample.outcome * ~doubtful).where(self.is_settled | doubtful)


def first_forecasts(columns: Columns) -> Ints:
    """Return the first standing forecast of each question that has one, in order of asking."""
    standing, questions = np.flatnonzero(columns.is_standing), columns.questions
    forecast = standing[find_runs(columns.forecasts.question[standing])[0]]
    question = columns.forecasts.question[forecast]
    return forecast[np.lexsort((questions.asked_at[question], questions.asked_on[question]))]


def gather_evidence(columns: Columns, forecast: Ints, chance: Floats, came_true: Bools) -> Evidence:
    """Build the evidence from forecast indexes, with the probability and the outcome of each."""
    questions, question = columns.questions, columns.forecasts.question[forecast]
    sample = Sample(chance, 1.0 * came_true, questions.batch[question], questions.title[question])
    flags = columns.is_answered, columns.is_settled, columns.is_late, columns.is_pending
    return Evidence(sample, *(each[question] for each in flags))
