"""Compute the figures of `tracker score`: Brier score, skill, comparisons and conclusions.

The headline score covers yes/no questions, or choice questions if only those are scored. Skill is 1 − the Brier score
divided by that of a baseline, by default even odds.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from tracker.questions.kinds.base import Measure
from tracker.questions.records import as_day
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import DAY, NO_DEADLINE, Floats, IndexGroups, mean_or_none
from tracker.scoring.conclusions import advice
from tracker.scoring.conclusions.crowd import compare_with_crowd
from tracker.scoring.conclusions.dates import DateSummary, score_dates
from tracker.scoring.conclusions.ranges import RangeSummary, score_ranges
from tracker.scoring.conclusions.series import SeriesFinding
from tracker.scoring.conclusions.tags import TagFinding
from tracker.scoring.conclusions.verdict import Finding
from tracker.scoring.intervals import brier_interval
from tracker.scoring.methods import METHODS, QuestionScores
from tracker.scoring.suggestions import SuggestMixin

RECENT_DAYS = 91


@dataclass(frozen=True)
class Group:
    """The score of one group of questions, such as a tag or a month."""

    name: str
    questions: int
    brier: float | None
    skill: float | None
    brier_interval: tuple[float, float] | None
    open: int
    total: int


@dataclass(frozen=True)
class Headline:
    """The mean Brier score of some questions, their skill, and the baseline score of even odds."""

    questions: int
    brier: float | None
    skill: float | None
    baseline: float | None


@dataclass(frozen=True)
class Crowd:
    """The user's and the crowd's Brier scores, on the forecasts that record a crowd probability."""

    questions: int
    own_brier: float | None
    brier: float | None


@dataclass(frozen=True)
class Score(SuggestMixin):
    """The result of `tracker score`. docs/scoring.md defines each figure, and one that has no data is None."""

    method: str
    kind: str  # The kind of the questions in the headline score.
    questions: int
    brier: float | None
    brier_interval: tuple[float, float] | None
    baseline: float | None
    first_brier: float | None
    time_brier: float | None
    updated: int
    recent_brier: float | None
    expected_brier: float | None
    skill: float | None
    skill_vs_base_rate: float | None
    skill_vs_crowd: float | None
    crowd_verdict: str
    crowd: Crowd
    base_rate: float | None
    log_loss: float | None
    accuracy: float | None
    profit_per_bet: float | None
    verdict: str
    finding: Finding
    tag_findings: list[TagFinding]
    lies_in_tags: bool
    series_findings: list[SeriesFinding]
    trend: str
    trend_cause: str | None
    open: int
    next_due: date | None  # The earliest deadline of an open question.
    unsettled: int
    overdue: int
    amended: int
    choices: Headline
    ranges: RangeSummary
    dates: DateSummary
    groups: list[Group]

    @cached_property
    def adjusted(self) -> advice.Tally:
        """Return how bias-corrected probabilities would have scored. This is slow, so it is computed on demand."""
        return advice.score_estimates(vars(self)["_analysis"])


def summarize(analysis: Analysis, members: IndexGroups | None = None) -> Score:
    columns, scores, graded = analysis.columns, analysis.headline, analysis.graded
    questions, forecasts = columns.questions, columns.forecasts
    recent = questions.resolved_at[scores.question] > columns.now - RECENT_DAYS * DAY
    in_headline = questions.measure[graded.question] == analysis.measure

    binary = analysis.scores_of_measure(scores, Measure.CHANCE)
    happened = questions.outcome[binary.question]
    base_rate = mean_or_none(happened)
    base_rate_scores = binary.worst * ((base_rate or 0) - happened) ** 2

    bets = analysis.binary.where(columns.measure[analysis.binary.forecast] == Measure.CHANCE)
    chance, outcome = bets.probability, bets.outcome
    with_crowd = columns.binary.where(~np.isnan(forecasts.crowd[columns.binary.forecast]))
    own_errors = (with_crowd.probability - with_crowd.outcome) ** 2
    crowd_errors = (forecasts.crowd[with_crowd.forecast] - with_crowd.outcome) ** 2

    soonest = int(questions.due[columns.is_open].min(initial=NO_DEADLINE))
    return Score(
        method=analysis.method,
        kind=analysis.kind,
        **vars(_build_headline(analysis, scores)),
        brier_interval=brier_interval(scores, analysis.sample_of(scores)),
        first_brier=mean_or_none(graded.brier[graded.first[in_headline]]),
        time_brier=mean_or_none(METHODS["time"](graded).brier[in_headline]),
        updated=int((graded.last > graded.first)[in_headline].sum()),
        recent_brier=mean_or_none(scores.brier[recent], scores.weight[recent]),
        expected_brier=mean_or_none(chance * (1 - chance)),
        skill_vs_base_rate=_skill_score(binary.brier, base_rate_scores, binary.weight),
        skill_vs_crowd=_skill_score(own_errors, crowd_errors),
        crowd=Crowd(len(set(with_crowd.question.tolist())), mean_or_none(own_errors), mean_or_none(crowd_errors)),
        crowd_verdict=compare_with_crowd(analysis.evidence, analysis.crowd),
        base_rate=base_rate,
        log_loss=mean_or_none(scores.log_loss, scores.weight),
        accuracy=mean_or_none((1 + np.sign((chance - 0.5) * (outcome - 0.5))) / 2),
        profit_per_bet=mean_or_none(outcome - chance),
        verdict=analysis.finding.verdict,
        finding=analysis.finding,
        tag_findings=analysis.tag_findings,
        lies_in_tags=analysis.lies_in_tags,
        series_findings=analysis.series_findings,
        trend=analysis.trend.direction,
        trend_cause=analysis.trend.cause,
        open=int(columns.is_open.sum()),
        next_due=None if soonest == NO_DEADLINE else as_day(soonest),
        unsettled=int(columns.is_early.sum()),
        overdue=int(columns.is_overdue.sum()),
        amended=int((columns.is_answered & questions.amended).sum()),
        choices=_build_headline(analysis, analysis.scores_of_measure(analysis.scores, Measure.OPTIONS)),
        ranges=score_ranges(analysis),
        dates=score_dates(analysis),
        groups=score_groups(analysis, members or {}),
        analysis=analysis,
    )


def score_groups(analysis: Analysis, members: IndexGroups) -> list[Group]:
    groups, is_scored = [], np.zeros(len(analysis.columns.is_open), bool)
    is_scored[analysis.headline.question] = True
    for name, positions in members.items():
        scores = analysis.headline.where(np.searchsorted(analysis.headline.question, positions[is_scored[positions]]))
        headline, interval = _build_headline(analysis, scores), brier_interval(scores, analysis.sample_of(scores))
        still_open = int(analysis.columns.is_open[positions].sum())
        groups.append(
            Group(name, headline.questions, headline.brier, headline.skill, interval, still_open, len(positions))
        )
    return groups


def _build_headline(analysis: Analysis, scores: QuestionScores) -> Headline:
    # Fatebook counts each option of a choice as a question.
    count = int(scores.weight.sum()) if analysis.method == "fatebook" else len(scores.brier)
    skill = _skill_score(scores.brier, scores.baseline, scores.weight)
    return Headline(
        count, mean_or_none(scores.brier, scores.weight), skill, mean_or_none(scores.baseline, scores.weight)
    )


def _skill_score(own: Floats, baseline: Floats, weights: Floats | None = None) -> float | None:
    """Return 1 − own score / the baseline's score, or None if the baseline is perfect. Above 0 beats it."""
    own_score, baseline_score = mean_or_none(own, weights), mean_or_none(baseline, weights)
    return (
        None
        if own_score is None or baseline_score is None or baseline_score < 1e-100
        else 1 - own_score / baseline_score
    )
