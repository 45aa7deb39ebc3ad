"""Open a journal's file. All code must open it here, so that every change is tracked for sync."""

from collections.abc import Callable
from pathlib import Path

from tracker.store.database import FileStore
from tracker.store.ledger import Ledger
from tracker.sync.state import track_if_linked


def open_ledger(path: Path, notify: Callable[[str], None] = lambda _: None) -> Ledger:
    """Return the `Ledger` through which the journal at `path` is read and changed."""
    return Ledger(FileStore(path, notify), track_if_linked)
