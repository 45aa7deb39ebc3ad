"""The steps that several results share, each done once for a record."""

from functools import cached_property

import numpy as np

from tracker.errors import one_of
from tracker.questions.kinds.base import Measure
from tracker.questions.kinds.binary import Binary
from tracker.questions.kinds.choice import Choice
from tracker.scoring.columns import Calls, Columns, Flags, Floats, Ints, Members, runs
from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.conclusions.evidence import Evidence, first_forecasts, gather
from tracker.scoring.conclusions.series import SeriesFinding, find_series, judge_series
from tracker.scoring.conclusions.tags import TagFinding, judge_tags, lies_in_tags
from tracker.scoring.conclusions.trend import Trend, find_trend
from tracker.scoring.conclusions.verdict import Finding, judge
from tracker.scoring.methods import METHODS, Graded, QuestionScores, grade


class Analysis:
    def __init__(self, columns: Columns, method: str = "first") -> None:
        self.columns = columns
        self.method = one_of(method, METHODS, "--method")

    @cached_property
    def graded(self) -> Graded:
        return grade(self.columns)

    @cached_property
    def scores(self) -> QuestionScores:
        """Of every yes/no and choice question that has one."""
        return METHODS[self.method](self.graded)

    @cached_property
    def measure(self) -> int:
        """That of the questions in the headline."""
        scored = self.columns.questions.measure[self.graded.question]
        return Measure.OPTIONS if len(scored) and Measure.CHANCE not in scored else Measure.CHANCE

    @property
    def kind(self) -> str:
        return Binary.name if self.measure == Binary.measure else Choice.name

    def measured_by(self, scores: QuestionScores, measure: int) -> QuestionScores:
        return scores.where(self.columns.questions.measure[scores.question] == measure)

    @cached_property
    def headline(self) -> QuestionScores:
        return self.scores if self.method == "fatebook" else self.measured_by(self.scores, self.measure)

    @cached_property
    def calls(self) -> Calls:
        """The forecasts behind the headline. A method that blends them takes every one."""
        columns, graded = self.columns, self.graded
        chosen = {"first": graded.first, "last": graded.last}.get(self.method, slice(None))
        is_chosen = np.zeros(len(columns.measure), bool)
        is_chosen[graded.forecast[chosen]] = True
        return columns.calls.where((is_chosen & (columns.measure == self.measure))[columns.calls.forecast])

    @cached_property
    def firsts(self) -> Ints:
        return first_forecasts(self.columns)

    @cached_property
    def _spoken_for(self) -> Ints:
        """The forecasts in `evidence`."""
        forecasts: Ints = self.firsts[self.columns.earns_brier[self.firsts]]
        return forecasts

    @cached_property
    def evidence(self) -> Evidence:
        """A choice speaks through its first option."""
        columns, forecast, calls = self.columns, self._spoken_for, self.columns.all_calls
        leading, _ = runs(calls.forecast)
        call = _places(calls.forecast[leading], len(columns.measure))[forecast]
        chance, outcome = calls.probability[leading[call]], calls.outcome[leading[call]]
        return gather(columns, forecast, chance, outcome == 1, doubt=columns.measure[forecast] == Measure.CHANCE)

    @cached_property
    def crowd(self) -> Floats:
        """Beside each forecast in `evidence`."""
        return self.columns.forecasts.crowd[self._spoken_for]

    @cached_property
    def question_of(self) -> Ints:
        """For each forecast in `evidence`, the position of its question."""
        return self.columns.forecasts.question[self._spoken_for]

    @cached_property
    def in_headline(self) -> Flags:
        """For each forecast in `evidence`. Choices are judged only where no yes/no question is scored."""
        is_of_the_kind: Flags = self.columns.measure[self._spoken_for] == self.measure
        return is_of_the_kind

    @cached_property
    def series(self) -> Members:
        """As positions in `evidence`."""
        found = find_series(self.columns, self.columns.questions.measure == self.measure)
        return {key: self._in_evidence(members) for key, members in found.items()}

    @cached_property
    def is_one_off(self) -> Flags:
        """For each forecast in `evidence`, whether the overall verdict rests on it."""
        is_one_off = self.in_headline.copy()
        for members in self.series.values():
            is_one_off[members] = False
        return is_one_off

    @cached_property
    def _place_in_evidence(self) -> Ints:
        return _places(self.question_of, len(self.columns.questions.id))

    def sample_of(self, scores: QuestionScores) -> Sample:
        """The first forecast of each question in `scores`."""
        return self.evidence.sample.where(self._place_in_evidence[scores.question])

    def _in_evidence(self, questions: Ints) -> Ints:
        places = self._place_in_evidence[questions]
        return np.sort(places[places >= 0])

    @cached_property
    def tags(self) -> Members:
        """Their one-off questions, as positions in `evidence`."""
        places = {tag: self._in_evidence(members) for tag, members in self.columns.tags.items()}
        return {tag: own[self.is_one_off[own]] for tag, own in places.items()}

    @property
    def looks(self) -> int:
        return max(self.columns.tags_in_use, 1) if self.columns.is_chosen_by_tag else 1

    @cached_property
    def finding(self) -> Finding:
        return judge(self.evidence.where(self.is_one_off), self.looks)

    @cached_property
    def series_findings(self) -> list[SeriesFinding]:
        """The longest comes first, under its latest title."""
        titles, longest_first = self.columns.questions.name, sorted(self.series.values(), key=len, reverse=True)
        return [
            judge_series(titles[self.question_of[own[-1]]], self.evidence.where(own), len(self.series))
            for own in longest_first
            if len(own)
        ]

    @cached_property
    def tag_findings(self) -> list[TagFinding]:
        return judge_tags(self.evidence, self.tags, self.columns.tags_in_use)

    @cached_property
    def lies_in_tags(self) -> bool:
        return lies_in_tags(self.evidence, self.is_one_off, self.tags, self.tag_findings)

    @cached_property
    def trend(self) -> Trend:
        return find_trend(self.evidence.where(self.in_headline))


def _places(members: Ints, size: int) -> Ints:
    """For each number below `size`, where it stands in `members`, or −1."""
    places = np.full(size, -1)
    places[members] = np.arange(len(members))
    return places
