"""The steps that several results share, each done once for a record."""

from functools import cached_property

import numpy as np

from tracker.errors import one_of
from tracker.scoring.columns import BINARY, RANGE, Floats, Record
from tracker.scoring.evidence import Firsts, Sample, first_calls, first_forecasts, readings
from tracker.scoring.methods import METHODS, Graded, QuestionScores, grade
from tracker.scoring.trend import trend
from tracker.scoring.verdict import Finding, judge


class Analysis:
    def __init__(self, record: Record, method: str = "time") -> None:
        self.record = record
        self.method = one_of(method, METHODS, "--method")

    @cached_property
    def graded(self) -> Graded:
        return grade(self.record)

    @cached_property
    def scores(self) -> QuestionScores:
        return METHODS[self.method](self.graded)

    @cached_property
    def briers(self) -> Floats:
        """One for every question, NaN where it has none."""
        briers = np.full(len(self.record.questions.id), np.nan)
        briers[self.scores.question] = self.scores.brier
        return briers

    @cached_property
    def firsts(self) -> Firsts:
        return first_forecasts(self.record)

    @cached_property
    def _calls(self) -> Sample:
        return first_calls(self.record, self.firsts)

    def calls_of(self, scores: QuestionScores) -> Sample:
        """The first yes/no forecast of each question in `scores`."""
        return self._calls.where(scores.question)

    @cached_property
    def readings(self) -> list[Sample]:
        firsts, kind = self.firsts, self.record.questions.kind[self.firsts.question]
        settled, pending = firsts.is_settled & (kind != RANGE), firsts.is_pending & (kind == BINARY)
        return readings(self._calls.where(firsts.question), settled, pending)

    @cached_property
    def finding(self) -> Finding:
        return judge(self.readings)

    @cached_property
    def trend(self) -> str:
        return trend(self.readings)
