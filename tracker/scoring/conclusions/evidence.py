"""What a conclusion may rest on, and the ways in which the doubtful questions could have gone."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tracker.scoring.columns import Columns, Flags, Floats, Ints, keeps_all, runs
from tracker.scoring.conclusions.alternatives import Sample


@dataclass(frozen=True)
class Evidence:
    """The first standing forecast of each question. A question in doubt may be a NO that was never recorded."""

    sample: Sample  # An open question has the outcome 0.
    is_settled: Flags  # Answered, with no deadline still to come.
    is_late: Flags  # In doubt: its first deadline went by unanswered, and was moved.
    is_pending: Flags  # In doubt: open, though overdue or with no deadline.

    def where(self, keep: Flags | Ints) -> Evidence:
        if keeps_all(keep):
            return self
        return Evidence(self.sample.where(keep), self.is_settled[keep], self.is_late[keep], self.is_pending[keep])

    @cached_property
    def as_recorded(self) -> Sample:
        return self.sample.where(self.is_settled)

    @cached_property
    def late_as_no(self) -> Sample:
        """The settled questions, each judged at its first deadline."""
        return self._counting_as_no(self.is_late) if self.is_late.any() else self.as_recorded

    @cached_property
    def all_as_no(self) -> Sample:
        return self._counting_as_no(self.is_late | self.is_pending) if self.is_pending.any() else self.late_as_no

    @property
    def extremes(self) -> list[Sample]:
        """Every way of settling the doubt lies between these."""
        return [self.as_recorded] if self.all_as_no is self.as_recorded else [self.as_recorded, self.all_as_no]

    @cached_property
    def log_ratios(self) -> Floats:
        """What each rival gains at each probability, if the doubtful questions go as badly for it as they can."""
        least: Floats = np.min([sample.gains for sample in self.extremes], axis=0)
        return least / max(sample.discount for sample in self.extremes)

    def _counting_as_no(self, doubtful: Flags) -> Sample:
        return replace(self.sample, outcome=self.sample.outcome * ~doubtful).where(self.is_settled | doubtful)


def first_forecasts(columns: Columns) -> Ints:
    """The first standing forecast of each question that has one, in order of asking."""
    standing, questions = np.flatnonzero(columns.stands), columns.questions
    forecast = standing[runs(columns.forecasts.question[standing])[0]]
    question = columns.forecasts.question[forecast]
    return forecast[np.lexsort((questions.asked_at[question], questions.asked_on[question]))]


def gather(columns: Columns, forecast: Ints, chance: Floats, came_true: Flags, *, doubt: Flags | bool) -> Evidence:
    """The evidence of these forecasts. `doubt` marks those that can be left open for want of a NO."""
    questions, question = columns.questions, columns.forecasts.question[forecast]
    has_stopped, is_open = ~columns.is_running[question], columns.is_open[question]
    is_settled = columns.answered[forecast] & has_stopped
    is_late = doubt & columns.ran_late[question] & (is_open | columns.answered[forecast])
    sample = Sample(chance, 1.0 * came_true, questions.batch[question], questions.title[question])
    return Evidence(sample, is_settled, is_late, doubt & is_open & has_stopped & ~is_late)
