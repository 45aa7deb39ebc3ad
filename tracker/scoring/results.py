"""Compute the results of the `score`, `calibration`, `history` and `distribution` commands from `Columns`.

Each function imports what it needs, so that the journal can be read while numpy loads.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from tracker.errors import check_choice
from tracker.questions.kinds.base import Measure

if TYPE_CHECKING:
    from tracker.scoring.calibration import Calibration
    from tracker.scoring.columns import Columns
    from tracker.scoring.distribution import Distribution
    from tracker.scoring.history import History
    from tracker.scoring.summary import Score


def compute_score(columns: Columns, method: str = "first", group: str | None = None) -> Score:
    from tracker.scoring.analysis import Analysis
    from tracker.scoring.groups import group_questions
    from tracker.scoring.summary import summarize

    return summarize(Analysis(columns, method), group_questions(columns, group) if group else None)


def compute_calibration(columns: Columns, per: str | None = None, method: str = "first") -> Calibration:
    from tracker.scoring.analysis import Analysis
    from tracker.scoring.calibration import calibrate

    return calibrate(Analysis(columns, check_choice(method, ("first", "last", "every"), "--method")), per)


def compute_history(columns: Columns, method: str = "first") -> History:
    from tracker.scoring.analysis import Analysis
    from tracker.scoring.history import build_history

    return build_history(Analysis(columns, method))


def compute_distribution(columns: Columns) -> Distribution:
    from tracker.scoring.analysis import Analysis
    from tracker.scoring.columns import mean_or_none
    from tracker.scoring.distribution import fit_distribution

    analysis = Analysis(columns)
    own_scores = analysis.scores_of_measure(analysis.scores, Measure.CHANCE).brier
    return replace(fit_distribution(columns.all_binary.probability), own_brier=mean_or_none(own_scores))
