"""The figures of `tracker score`."""

from dataclasses import dataclass

import numpy as np

from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import BINARY, DAY, Floats, mean
from tracker.scoring.groups import Members
from tracker.scoring.intervals import brier_interval
from tracker.scoring.methods import QuestionScores
from tracker.scoring.ranges import Ranges, score_ranges
from tracker.scoring.verdict import Finding

RECENT_DAYS = 91


@dataclass(frozen=True)
class Group:
    name: str
    questions: int
    brier: float | None
    skill: float | None
    brier_interval: tuple[float, float] | None
    open: int
    total: int


@dataclass(frozen=True)
class Score:
    """docs/scoring.md defines each figure. One that has no data is None."""

    method: str
    questions: int
    brier: float | None
    brier_interval: tuple[float, float] | None
    baseline: float | None
    first_brier: float | None
    recent_brier: float | None
    expected_brier: float | None
    skill: float | None
    skill_vs_base_rate: float | None
    skill_vs_crowd: float | None
    base_rate: float | None
    log_loss: float | None
    accuracy: float | None
    profit_per_bet: float | None
    verdict: str
    finding: Finding
    trend: str
    open: int
    unsettled: int
    overdue: int
    amended: int
    ranges: Ranges
    groups: list[Group]


def summarize(analysis: Analysis, members: Members | None = None) -> Score:
    record, scores, graded = analysis.record, analysis.scores, analysis.graded
    questions, forecasts = record.questions, record.forecasts
    answered = ~np.isnan(questions.outcome)
    recent = questions.resolved_at[scores.question] > record.now - RECENT_DAYS * DAY

    binary = scores.where(questions.kind[scores.question] == BINARY)
    happened = questions.outcome[binary.question]
    base_rate = mean(happened)
    base_rate_scores = binary.worst * ((base_rate or 0) - happened) ** 2

    bets = np.flatnonzero(record.counts & (record.kind == BINARY))
    chance, crowd = forecasts.probability[bets], forecasts.crowd[bets]
    outcome, with_crowd = questions.outcome[forecasts.question[bets]], ~np.isnan(crowd)

    return Score(
        method=analysis.method,
        questions=_count(analysis, scores),
        brier=mean(scores.brier, scores.weight),
        brier_interval=brier_interval(scores, analysis.calls_of(scores)),
        baseline=mean(scores.baseline, scores.weight),
        first_brier=mean(graded.brier[graded.first]),
        recent_brier=mean(scores.brier[recent], scores.weight[recent]),
        expected_brier=mean(chance * (1 - chance)),
        skill=_skill(scores.brier, scores.baseline, scores.weight),
        skill_vs_base_rate=_skill(binary.brier, base_rate_scores, binary.weight),
        skill_vs_crowd=_skill((chance - outcome)[with_crowd] ** 2, (crowd - outcome)[with_crowd] ** 2),
        base_rate=base_rate,
        log_loss=mean(scores.log_loss, scores.weight),
        accuracy=mean((1 + np.sign((chance - 0.5) * (outcome - 0.5))) / 2),
        profit_per_bet=mean(outcome - chance),
        verdict=analysis.finding.verdict,
        finding=analysis.finding,
        trend=analysis.trend,
        open=int(record.is_open.sum()),
        unsettled=int((answered & record.is_running).sum()),
        overdue=int((record.is_open & record.has_closed).sum()),
        amended=int((answered & questions.amended).sum()),
        ranges=score_ranges(record, analysis.firsts),
        groups=score_groups(analysis, members or {}),
    )


def score_groups(analysis: Analysis, members: Members) -> list[Group]:
    groups = []
    for name, positions in members.items():
        scored = positions[~np.isnan(analysis.briers[positions])]
        scores = analysis.scores.where(np.searchsorted(analysis.scores.question, scored))
        groups.append(
            Group(
                name,
                _count(analysis, scores),
                mean(scores.brier, scores.weight),
                _skill(scores.brier, scores.baseline, scores.weight),
                brier_interval(scores, analysis.calls_of(scores)),
                int(analysis.record.is_open[positions].sum()),
                len(positions),
            )
        )
    return groups


def _count(analysis: Analysis, scores: QuestionScores) -> int:
    """Fatebook counts each option of a choice as a question."""
    return int(scores.weight.sum()) if analysis.method == "fatebook" else len(scores.brier)


def _skill(own: Floats, rival: Floats, weights: Floats | None = None) -> float | None:
    """1 − own score / the rival's. Above 0 beats the rival; a perfect rival cannot be compared with."""
    own_score, rival_score = mean(own, weights), mean(rival, weights)
    return None if own_score is None or rival_score is None or rival_score < 1e-100 else 1 - own_score / rival_score
