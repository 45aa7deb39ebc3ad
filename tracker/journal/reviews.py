"""One reading of the journal, and every result that scoring makes of it."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import ColumnElement, Connection, select

from tracker import clock
from tracker.errors import one_of
from tracker.journal import rows
from tracker.journal.arrays import Arrays, local_days
from tracker.records import Entry
from tracker.scoring.activity import Activity, measure_activity
from tracker.scoring.analysis import Analysis
from tracker.scoring.calibration import Calibration, calibrate
from tracker.scoring.columns import Ints, Members
from tracker.scoring.distribution import Distribution, describe
from tracker.scoring.groups import PERIODS, by_period
from tracker.scoring.history import History, trace
from tracker.scoring.summary import Group, Score, score_groups, summarize
from tracker.store.models import questions

GROUPINGS = ("tag", "horizon", *PERIODS)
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
    is_dated: bool  # False if every question came from a file with no dates.
    calibration: Calibration
    distribution: Distribution
    by_tag: list[Group]
    by_horizon: list[Group]
    best: list[tuple[Entry, float]]
    surprises: list[tuple[Entry, float]]


class Review:
    def __init__(self, connection: Connection, which: ColumnElement[bool], method: str, by_tag: bool) -> None:
        self._connection, self._which = connection, which
        self._arrays = Arrays(connection, which, by_tag=by_tag)
        self._record = self._arrays.record
        self._analysis = Analysis(self._record, method)

    def score(self, grouping: str | None = None) -> Score:
        return summarize(self._analysis, self._members(grouping) if grouping else None)

    def calibration(self, per: str | None) -> Calibration:
        return calibrate(self._analysis, per)

    def history(self) -> History:
        return trace(self._analysis)

    def distribution(self) -> Distribution:
        return describe(self._record.all_calls.probability)

    def overview(self) -> Overview:
        activity = measure_activity(local_days(self._record.forecasts.made_at), clock.today())
        return Overview(len(self._record.questions.id), self.score(), self.history(), activity)

    def report(self) -> Report:
        analysis, scores = self._analysis, self._analysis.scores
        commonest_tags = sorted(self._members("tag").items(), key=lambda tag: -len(tag[1]))[:MOST_TAGS]
        has_dates = questions.c.batch.is_(None)
        # Only a forecast that beat an even split is a good call, and only one that lost to it a surprise.
        by_score = np.argsort(scores.brier, kind="stable")
        lead = (scores.baseline - scores.brier)[by_score]
        return Report(
            overview=self.overview(),
            is_dated=self._connection.scalar(select(questions.c.id).where(self._which, has_dates)) is not None,
            calibration=self.calibration(next((p for p in PERIODS if len(self._members(p)) <= MOST_PERIODS), "year")),
            distribution=self.distribution(),
            by_tag=score_groups(analysis, dict(commonest_tags)),
            by_horizon=score_groups(analysis, self._members("horizon")),
            best=self._highlights(by_score[lead > 1e-9]),
            surprises=self._highlights(by_score[lead < -1e-9][::-1]),
        )

    def _members(self, grouping: str) -> Members:
        grouping = one_of(grouping, GROUPINGS, "--group")
        if grouping in PERIODS:
            return by_period(self._record.questions.asked_on, grouping)
        return self._record.tags if grouping == "tag" else self._arrays.by_horizon()

    def _highlights(self, order: Ints) -> list[tuple[Entry, float]]:
        chosen = self._analysis.scores.where(order[:HIGHLIGHTS])
        ids = self._record.questions.id[chosen.question].tolist()
        return [(rows.entry(self._connection, n), brier) for n, brier in zip(ids, chosen.brier.tolist(), strict=True)]
