"""Several results from one look at the journal, for the dashboard and the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from tracker import clock
from tracker.local_days import days_of
from tracker.records import Entry, as_day
from tracker.scoring.activity import Activity, measure_activity
from tracker.scoring.analysis import Analysis
from tracker.scoring.calibration import Calibration, calibrate
from tracker.scoring.columns import Ints
from tracker.scoring.distribution import Distribution, describe
from tracker.scoring.groups import PERIODS, members_by
from tracker.scoring.history import History, trace
from tracker.scoring.summary import Group, Score, score_groups, summarize

MOST_PERIODS = 8
MOST_TAGS = 15
HIGHLIGHTS = 5


@dataclass(frozen=True)
class Overview:
    total: int
    score: Score
    history: History
    activity: Activity


@dataclass(frozen=True)
class Report:
    overview: Overview
    is_dated: bool
    calibration: Calibration
    distribution: Distribution
    by_tag: list[Group]
    by_horizon: list[Group]
    best: list[tuple[Entry, float]]
    surprises: list[tuple[Entry, float]]
    period: tuple[date, date] | None  # The first and the last day of asking, if the questions have dates.


def overview(analysis: Analysis) -> Overview:
    record = analysis.record
    activity = measure_activity(days_of(record.forecasts.made_at), clock.today())
    return Overview(len(record.questions.id), summarize(analysis), trace(analysis), activity)


def report(analysis: Analysis, fetch: Callable[[Sequence[int]], dict[int, Entry]]) -> Report:
    record, scores = analysis.record, analysis.scores

    def highlights(order: Ints) -> list[tuple[Entry, float]]:
        chosen = scores.where(order[:HIGHLIGHTS])
        found = fetch(ids := record.questions.id[chosen.question].tolist())
        return [(found[number], brier) for number, brier in zip(ids, chosen.brier.tolist(), strict=True)]

    days = record.questions.asked_on
    commonest_tags = sorted(record.tags.items(), key=lambda tag: -len(tag[1]))[:MOST_TAGS]
    period = next((each for each in PERIODS if len(members_by(record, each)) <= MOST_PERIODS), "year")
    # Only a forecast that beat an even split is a good call, and only one that lost to it a surprise.
    by_score = np.argsort(scores.brier, kind="stable")
    lead = (scores.baseline - scores.brier)[by_score]
    return Report(
        overview=overview(analysis),
        is_dated=record.is_dated,
        calibration=calibrate(analysis, period),
        distribution=describe(record.all_calls.probability),
        by_tag=score_groups(analysis, dict(commonest_tags)),
        by_horizon=score_groups(analysis, members_by(record, "horizon")),
        best=highlights(by_score[lead > 1e-9]),
        surprises=highlights(by_score[lead < -1e-9][::-1]),
        period=(as_day(days.min()), as_day(days.max())) if record.is_dated and len(days) else None,
    )
