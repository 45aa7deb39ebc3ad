"""The one way to open a journal's file, so that sync hears of every change."""

from collections.abc import Callable
from pathlib import Path

from tracker.store.database import Database
from tracker.store.ledger import Ledger
from tracker.sync.state import note_if_linked


def open_ledger(path: Path, notify: Callable[[str], None] = lambda _: None) -> Ledger:
    return Ledger(Database(path, notify), note_if_linked)
