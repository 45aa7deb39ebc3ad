"""The steps that several results share, each done once for a record."""

from functools import cached_property

import numpy as np

from tracker.errors import one_of
from tracker.kinds.base import Measure
from tracker.kinds.binary import Binary
from tracker.kinds.choice import Choice
from tracker.scoring.columns import Calls, Floats, Ints, Members, Record, runs
from tracker.scoring.evidence import Evidence, first_forecasts, gather
from tracker.scoring.methods import METHODS, Graded, QuestionScores, grade
from tracker.scoring.rivals import Sample
from tracker.scoring.tags import TagFinding, judge_tags, lies_in_tags
from tracker.scoring.trend import Trend, find_trend
from tracker.scoring.verdict import Finding, judge


class Analysis:
    def __init__(self, record: Record, method: str = "first") -> None:
        self.record = record
        self.method = one_of(method, METHODS, "--method")

    @cached_property
    def graded(self) -> Graded:
        return grade(self.record)

    @cached_property
    def scores(self) -> QuestionScores:
        """Of every yes/no and choice question that has one."""
        return METHODS[self.method](self.graded)

    @cached_property
    def measure(self) -> int:
        """That of the questions in the headline."""
        scored = self.record.questions.measure[self.graded.question]
        return Measure.OPTIONS if len(scored) and Measure.CHANCE not in scored else Measure.CHANCE

    @property
    def kind(self) -> str:
        return Binary.name if self.measure == Binary.measure else Choice.name

    def measured_by(self, scores: QuestionScores, measure: int) -> QuestionScores:
        return scores.where(self.record.questions.measure[scores.question] == measure)

    @cached_property
    def headline(self) -> QuestionScores:
        return self.scores if self.method == "fatebook" else self.measured_by(self.scores, self.measure)

    @cached_property
    def calls(self) -> Calls:
        """The forecasts behind the headline. A method that blends them takes every one."""
        record, graded = self.record, self.graded
        chosen = {"first": graded.first, "last": graded.last}.get(self.method, slice(None))
        is_chosen = np.zeros(len(record.measure), bool)
        is_chosen[graded.forecast[chosen]] = True
        return record.calls.where((is_chosen & (record.measure == self.measure))[record.calls.forecast])

    @cached_property
    def firsts(self) -> Ints:
        return first_forecasts(self.record)

    @cached_property
    def _spoken_for(self) -> Ints:
        """The forecasts in `evidence`."""
        forecasts: Ints = self.firsts[self.record.earns_brier[self.firsts]]
        return forecasts

    @cached_property
    def evidence(self) -> Evidence:
        """A choice speaks through its first option."""
        record, forecast, calls = self.record, self._spoken_for, self.record.all_calls
        leading, _ = runs(calls.forecast)
        call = _places(calls.forecast[leading], len(record.measure))[forecast]
        chance, outcome = calls.probability[leading[call]], calls.outcome[leading[call]]
        return gather(record, forecast, chance, outcome == 1, doubt=record.measure[forecast] == Measure.CHANCE)

    @cached_property
    def crowd(self) -> Floats:
        """Beside each forecast in `evidence`."""
        return self.record.forecasts.crowd[self._spoken_for]

    @cached_property
    def _place_in_evidence(self) -> Ints:
        return _places(self.record.forecasts.question[self._spoken_for], len(self.record.questions.id))

    def sample_of(self, scores: QuestionScores) -> Sample:
        """The first forecast of each question in `scores`."""
        return self.evidence.sample.where(self._place_in_evidence[scores.question])

    def _in_evidence(self, questions: Ints) -> Ints:
        places = self._place_in_evidence[questions]
        return np.sort(places[places >= 0])

    @cached_property
    def tags(self) -> Members:
        """As positions in `evidence`."""
        return {tag: self._in_evidence(members) for tag, members in self.record.tags.items()}

    @property
    def looks(self) -> int:
        return max(self.record.tags_in_use, 1) if self.record.is_chosen_by_tag else 1

    @cached_property
    def finding(self) -> Finding:
        return judge(self.evidence, self.looks)

    @cached_property
    def tag_findings(self) -> list[TagFinding]:
        return judge_tags(self.evidence, self.tags, self.record.tags_in_use)

    @cached_property
    def lies_in_tags(self) -> bool:
        return lies_in_tags(self.evidence, self.tags, self.tag_findings)

    @cached_property
    def trend(self) -> Trend:
        return find_trend(self.evidence)


def _places(members: Ints, size: int) -> Ints:
    """For each number below `size`, where it stands in `members`, or −1."""
    places = np.full(size, -1)
    places[members] = np.arange(len(members))
    return places
