"""Compute and cache the intermediate results that scores, calibration and conclusions share.

- The headline is the main Brier score. It covers yes/no questions, or choice questions if only those are scored.
- The evidence is what conclusions rest on: each question's first forecast, leaving out any that was replaced within a
  minute or made after the resolution.
- A series is a recurring or much repeated question, which is judged separately. The others are one-offs.
- A finding is the result of a test for miscalibration.
"""

from functools import cached_property

import numpy as np

from tracker.errors import check_choice
from tracker.questions.kinds.base import Measure
from tracker.questions.kinds.binary import BinaryKind
from tracker.questions.kinds.choice import ChoiceKind
from tracker.scoring.columns import BinaryForecasts, Bools, Columns, Floats, IndexGroups, Ints, find_runs
from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.conclusions.evidence import Evidence, first_forecasts, gather_evidence
from tracker.scoring.conclusions.series import SeriesFinding, find_series, judge_series
from tracker.scoring.conclusions.tags import TagFinding, judge_tags, lies_in_tags
from tracker.scoring.conclusions.trend import Trend, find_trend
from tracker.scoring.conclusions.verdict import Finding, judge_calibration
from tracker.scoring.methods import METHODS, QuestionScores, ScoredForecasts, score_forecasts


class Analysis:
    """Lazily computed views of one set of questions, under one of the scoring methods in `methods.py`."""

    def __init__(self, columns: Columns, method: str = "first") -> None:
        self.columns = columns
        self.method = check_choice(method, METHODS, "--method")

    @cached_property
    def graded(self) -> ScoredForecasts:
        """Return the score of each individual forecast that counts."""
        return score_forecasts(self.columns)

    @cached_property
    def scores(self) -> QuestionScores:
        """Return the score of every yes/no and choice question that has one."""
        return METHODS[self.method](self.graded)

    @cached_property
    def measure(self) -> int:
        """Return the measure of the headline score: yes/no, unless only choices have been scored."""
        scored = self.columns.questions.measure[self.graded.question]
        return Measure.OPTIONS if len(scored) and Measure.CHANCE not in scored else Measure.CHANCE

    @property
    def kind(self) -> str:
        return BinaryKind.name if self.measure == BinaryKind.measure else ChoiceKind.name

    def scores_of_measure(self, scores: QuestionScores, measure: int) -> QuestionScores:
        return scores.where(self.columns.questions.measure[scores.question] == measure)

    @cached_property
    def headline(self) -> QuestionScores:
        """Return the question scores that make up the headline score."""
        return self.scores if self.method == "fatebook" else self.scores_of_measure(self.scores, self.measure)

    @cached_property
    def binary(self) -> BinaryForecasts:
        """Return the yes/no forecasts behind the headline score. A method that blends forecasts uses all of them."""
        columns, graded = self.columns, self.graded
        chosen = {"first": graded.first, "last": graded.last}.get(self.method, slice(None))
        is_chosen = np.zeros(len(columns.measure), bool)
        is_chosen[graded.forecast[chosen]] = True
        return columns.binary.where((is_chosen & (columns.measure == self.measure))[columns.binary.forecast])

    @cached_property
    def first_forecasts(self) -> Ints:
        return first_forecasts(self.columns)

    @cached_property
    def _evidence_forecasts(self) -> Ints:
        """Return the indexes of the forecasts that count as evidence."""
        forecasts: Ints = self.first_forecasts[self.columns.has_brier_score[self.first_forecasts]]
        return forecasts

    @cached_property
    def evidence(self) -> Evidence:
        """Return the evidence for conclusions. Only a choice's first option counts as evidence."""
        columns, forecast, binary = self.columns, self._evidence_forecasts, self.columns.all_binary
        first_options, _ = find_runs(binary.forecast)
        row = _inverse_index(binary.forecast[first_options], len(columns.measure))[forecast]
        chance, outcome = binary.probability[first_options[row]], binary.outcome[first_options[row]]
        return gather_evidence(columns, forecast, chance, outcome == 1)

    @cached_property
    def crowd(self) -> Floats:
        """Return the crowd's probability for each forecast in `evidence`."""
        return self.columns.forecasts.crowd[self._evidence_forecasts]

    @cached_property
    def evidence_questions(self) -> Ints:
        """Return the question index of each forecast in `evidence`."""
        return self.columns.forecasts.question[self._evidence_forecasts]

    @cached_property
    def in_headline(self) -> Bools:
        """Flag the forecasts in `evidence` that are of the headline's kind."""
        is_of_the_kind: Bools = self.columns.measure[self._evidence_forecasts] == self.measure
        return is_of_the_kind

    @cached_property
    def series(self) -> IndexGroups:
        """Return the members of each series, as indexes into `evidence`."""
        found = find_series(self.columns, self.columns.questions.measure == self.measure)
        return {key: self._in_evidence(members) for key, members in found.items()}

    @cached_property
    def is_one_off(self) -> Bools:
        """Flag the forecasts in `evidence` that are in no series. The overall verdict rests on these."""
        is_one_off = self.in_headline.copy()
        for members in self.series.values():
            is_one_off[members] = False
        return is_one_off

    @cached_property
    def _evidence_index(self) -> Ints:
        return _inverse_index(self.evidence_questions, len(self.columns.questions.id))

    def sample_of(self, scores: QuestionScores) -> Sample:
        """Return the first forecast of each question in `scores`."""
        return self.evidence.sample.where(self._evidence_index[scores.question])

    def _in_evidence(self, questions: Ints) -> Ints:
        indexes = self._evidence_index[questions]
        return np.sort(indexes[indexes >= 0])

    @cached_property
    def tags(self) -> IndexGroups:
        """Return each tag's one-off questions, as indexes into `evidence`."""
        indexes = {tag: self._in_evidence(members) for tag, members in self.columns.tags.items()}
        return {tag: indexes_of_tag[self.is_one_off[indexes_of_tag]] for tag, indexes_of_tag in indexes.items()}

    @property
    def test_count(self) -> int:
        """Return the multiple-testing factor: the number of tags if the questions were chosen by tag, else 1."""
        return max(self.columns.tags_in_use, 1) if self.columns.is_chosen_by_tag else 1

    @cached_property
    def finding(self) -> Finding:
        return judge_calibration(self.evidence.where(self.is_one_off), self.test_count)

    @cached_property
    def series_findings(self) -> list[SeriesFinding]:
        """Return a finding for each series under its latest title, longest series first."""
        titles, longest_first = self.columns.questions.name, sorted(self.series.values(), key=len, reverse=True)
        return [
            judge_series(titles[self.evidence_questions[members[-1]]], self.evidence.where(members), len(self.series))
            for members in longest_first
            if len(members)
        ]

    @cached_property
    def tag_findings(self) -> list[TagFinding]:
        return judge_tags(self.evidence, self.tags, self.columns.tags_in_use)

    @cached_property
    def lies_in_tags(self) -> bool:
        """Return whether the bias is confined to the tags in `tag_findings`."""
        return lies_in_tags(self.evidence, self.is_one_off, self.tags, self.tag_findings)

    @cached_property
    def trend(self) -> Trend:
        return find_trend(self.evidence.where(self.in_headline))


def _inverse_index(members: Ints, size: int) -> Ints:
    """Return the position in `members` of each number below `size`, or −1 if it is absent."""
    indexes = np.full(size, -1)
    indexes[members] = np.arange(len(members))
    return indexes
