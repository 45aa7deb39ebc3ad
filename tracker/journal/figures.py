"""Scores, derived from the record on every call so that none can go stale.

The work is in `reviews`, which is imported on first use: logging and listing must not wait for numpy.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tracker.errors import one_of
from tracker.journal.core import Core
from tracker.journal.filters import EVERYTHING, Filter

if TYPE_CHECKING:
    from tracker.journal.reviews import Overview, Report, Review
    from tracker.scoring.calibration import Calibration
    from tracker.scoring.distribution import Distribution
    from tracker.scoring.history import History
    from tracker.scoring.summary import Score


class Figures(Core):
    def score(self, where: Filter = EVERYTHING, *, method: str = "first", group: str | None = None) -> Score:
        with self._review(where, method) as review:
            return review.score(group)

    def calibration(self, where: Filter = EVERYTHING, *, per: str | None = None, method: str = "first") -> Calibration:
        with self._review(where, one_of(method, ("first", "last", "every"), "--method")) as review:
            return review.calibration(per)

    def history(self, where: Filter = EVERYTHING, *, method: str = "first") -> History:
        with self._review(where, method) as review:
            return review.history()

    def distribution(self, where: Filter = EVERYTHING) -> Distribution:
        with self._review(where) as review:
            return review.distribution()

    def overview(self, where: Filter = EVERYTHING) -> Overview:
        with self._review(where) as review:
            return review.overview()

    def report(self, where: Filter = EVERYTHING, *, method: str = "first") -> Report:
        with self._review(where, method) as review:
            return review.report()

    @contextmanager
    def _review(self, where: Filter, method: str = "first") -> Iterator[Review]:
        from tracker.journal.reviews import Review

        with self._store.read() as connection:
            yield Review(connection, where.condition(), method, bool(where.tags))
