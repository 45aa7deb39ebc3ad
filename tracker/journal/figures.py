"""Scores, derived from the record on every call so that none can go stale.

Scoring is imported on first use: logging and listing must not wait for numpy.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.errors import one_of
from tracker.filters import EVERYTHING, Filter

if TYPE_CHECKING:
    from tracker.scoring.analysis import Analysis
    from tracker.scoring.calibration import Calibration
    from tracker.scoring.columns import Record
    from tracker.scoring.distribution import Distribution
    from tracker.scoring.history import History
    from tracker.scoring.summary import Score


class Figures(ABC):
    @abstractmethod
    def _record(self, where: Filter) -> Record: ...

    def score(self, where: Filter = EVERYTHING, *, method: str = "first", group: str | None = None) -> Score:
        """The Brier score, skill and conclusions, under the names of `tracker score --json`.

        `method` says how updates are scored. `group` adds a score for each tag, horizon, month, quarter or year.
        """
        from tracker.scoring.groups import members_by
        from tracker.scoring.summary import summarize

        analysis = self._analysis(where, method)
        return summarize(analysis, members_by(analysis.record, group) if group else None)

    def calibration(self, where: Filter = EVERYTHING, *, per: str | None = None, method: str = "first") -> Calibration:
        """How often each probability came true; with `per`, also in each month, quarter or year."""
        from tracker.scoring.calibration import calibrate

        return calibrate(self._analysis(where, one_of(method, ("first", "last", "every"), "--method")), per)

    def history(self, where: Filter = EVERYTHING, *, method: str = "first") -> History:
        """The score as it stood after each resolution."""
        from tracker.scoring.history import trace

        return trace(self._analysis(where, method))

    def distribution(self, where: Filter = EVERYTHING) -> Distribution:
        """How the stated probabilities are spread."""
        from tracker.scoring.distribution import describe

        return describe(self._record(where).all_calls.probability)

    def _analysis(self, where: Filter, method: str = "first") -> Analysis:
        from tracker.scoring.analysis import Analysis

        return Analysis(self._record(where), method)


class FileFigures(Figures):
    """Those of one file, with no database. A filter needs one, so it takes none."""

    def __init__(self, record: Callable[[], Record]) -> None:
        self._read = record

    def _record(self, where: Filter) -> Record:
        assert where == EVERYTHING
        return self._read()
