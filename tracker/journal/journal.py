"""The Python interface. Each part has a module of its own."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from tracker.filters import EVERYTHING, Filter
from tracker.journal.advising import Advising
from tracker.journal.browsing import Browsing, Listing
from tracker.journal.editing import Editing
from tracker.journal.figures import Figures
from tracker.journal.forecasting import Forecasting
from tracker.journal.syncing import Waiting
from tracker.journal.transfers import Transfers
from tracker.journal.upkeep import Upkeep
from tracker.store import entries
from tracker.store.database import Memory

if TYPE_CHECKING:
    from tracker.journal.reports import Overview, Report
    from tracker.scoring.columns import Record


@dataclass(frozen=True)
class Today:
    due: Listing
    coming: Listing
    idle: Listing
    ready: Listing
    overview: Overview
    sync: Waiting | None


class Journal(Forecasting, Advising, Editing, Browsing, Figures, Transfers, Upkeep):
    """A forecast journal in one SQLite file. A probability is a number from 0 to 1.

    Every write is saved at once and is one undo step. A refusal raises `TrackerError` and changes nothing.
    """

    def today(self) -> Today:
        """What bare `tracker` shows."""
        from tracker.journal.reports import overview

        lists = self.due(limit=5), self.coming(limit=3), self.idle(limit=1), self.ready()
        return Today(*lists, overview(self._analysis(EVERYTHING)), self.waiting())

    def report(self, where: Filter = EVERYTHING, *, method: str = "first") -> Report:
        """All that goes on the report's page."""
        from tracker.journal.reports import report
        from tracker.scoring.analysis import Analysis
        from tracker.store.arrays import read_record

        with self._connection() as connection:
            return report(Analysis(read_record(connection, where), method), partial(entries.by_id, connection))

    def _record(self, where: Filter) -> Record:
        from tracker.store.arrays import read_record

        if isinstance(self._store, Memory) and self._store.record and where == EVERYTHING:
            return self._store.record()
        with self._connection() as connection:
            return read_record(connection, where)
