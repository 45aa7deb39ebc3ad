"""The one way to open a journal's file, so that sync hears of every change."""

from collections.abc import Callable
from pathlib import Path

from tracker.store.database import FileStore
from tracker.store.ledger import Ledger
from tracker.sync.state import track_if_linked


def open_ledger(path: Path, notify: Callable[[str], None] = lambda _: None) -> Ledger:
    return Ledger(FileStore(path, notify), track_if_linked)
