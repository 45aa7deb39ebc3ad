"""Compute the results of the `score`, `calibration`, `history` and `distribution` commands from `Columns`."""

from dataclasses import replace

from tracker.errors import check_choice
from tracker.questions.kinds.base import Measure
from tracker.scoring.analysis import Analysis
from tracker.scoring.calibration import Calibration, calibrate
from tracker.scoring.columns import Columns, mean_or_none
from tracker.scoring.distribution import Distribution, fit_distribution
from tracker.scoring.groups import group_questions
from tracker.scoring.history import History, build_history
from tracker.scoring.summary import Score, summarize


def compute_score(columns: Columns, method: str = "first", group: str | None = None) -> Score:
    return summarize(Analysis(columns, method), group_questions(columns, group) if group else None)


def compute_calibration(columns: Columns, per: str | None = None, method: str = "first") -> Calibration:
    return calibrate(Analysis(columns, check_choice(method, ("first", "last", "every"), "--method")), per)


def compute_history(columns: Columns, method: str = "first") -> History:
    return build_history(Analysis(columns, method))


def compute_distribution(columns: Columns) -> Distribution:
    analysis = Analysis(columns)
    own_scores = analysis.scores_of_measure(analysis.scores, Measure.CHANCE).brier
    return replace(fit_distribution(columns.all_binary.probability), own_brier=mean_or_none(own_scores))
