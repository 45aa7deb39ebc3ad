"""What the four commands of figures work out, from a journal's columns or a file's."""

from tracker.errors import one_of
from tracker.scoring.analysis import Analysis
from tracker.scoring.calibration import Calibration, calibrate
from tracker.scoring.columns import Columns
from tracker.scoring.distribution import Distribution, describe
from tracker.scoring.groups import members_by
from tracker.scoring.history import History, trace
from tracker.scoring.summary import Score, summarize


def score(columns: Columns, method: str = "first", group: str | None = None) -> Score:
    return summarize(Analysis(columns, method), members_by(columns, group) if group else None)


def calibration(columns: Columns, per: str | None = None, method: str = "first") -> Calibration:
    return calibrate(Analysis(columns, one_of(method, ("first", "last", "every"), "--method")), per)


def history(columns: Columns, method: str = "first") -> History:
    return trace(Analysis(columns, method))


def distribution(columns: Columns) -> Distribution:
    return describe(columns.all_calls.probability)
