"""The Python interface. Each part has a module of its own."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tracker.journal.browsing import Browsing, Listing
from tracker.journal.editing import Editing
from tracker.journal.figures import Figures
from tracker.journal.forecasting import Forecasting
from tracker.journal.transfers import Transfers
from tracker.journal.upkeep import Upkeep

if TYPE_CHECKING:
    from tracker.journal.reviews import Overview


@dataclass(frozen=True)
class Today:
    due: Listing
    coming: Listing
    overview: Overview


class Journal(Forecasting, Editing, Browsing, Figures, Transfers, Upkeep):
    """A forecast journal in one SQLite file. A probability is a number from 0 to 1.

    Every write is saved at once and is one undo step. A refusal raises `TrackerError` and changes nothing.
    """

    def today(self) -> Today:
        return Today(self.due(limit=5), self.coming(limit=3), self.overview())
