"""The folder of automatic backups beside a journal."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tracker import clock
from tracker.errors import JournalError
from tracker.store.files import whole_file
from tracker.store.sqlite import check_file, connect, copy

DAILY_KEPT = 7
MONTHLY_KEPT = 12
EVENTS_KEPT = 10


class Backups:
    def __init__(self, journal: Path) -> None:
        self.journal = journal
        self.folder = journal.with_name(f"{journal.name}.backups")

    def all(self) -> list[Path]:
        """Newest first."""
        return sorted(self.folder.glob("*.db"), key=lambda path: (path.stat().st_mtime, path), reverse=True)

    def newest_good(self) -> Path | None:
        return next((path for path in self.all() if is_good(path)), None)

    def daily_is_due(self) -> bool:
        return not self._daily().exists()

    def take_daily(self) -> None:
        self._take(self._daily())
        dated = sorted(self.folder.glob("daily-????-??-??.db"), reverse=True)
        firsts_of_months = {path.stem[:-3]: path for path in dated}
        kept = {self._daily(), *dated[:DAILY_KEPT], *list(firsts_of_months.values())[:MONTHLY_KEPT]}
        for path in set(dated) - kept:
            path.unlink(missing_ok=True)

    def take_before(self, event: str, source: sqlite3.Connection | None = None) -> Path:
        """Each kind of event has its own allowance, so none pushes out another or the dated ones."""
        taken = self._take(self.new_path(f"before-{event}"), source)
        earlier = sorted(set(self.folder.glob(f"before-{event}-*.db")) - {taken}, reverse=True)
        for path in earlier[EVENTS_KEPT - 1 :]:
            path.unlink(missing_ok=True)
        return taken

    def new_path(self, label: str) -> Path:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        return self.folder / f"{label}-{clock.now().astimezone():%Y-%m-%d-%H%M%S-%f}.db"

    def start_afresh(self) -> int:
        """Replace every backup with one of the journal as it is. Returns how many there were."""
        count, fresh = len(self.all()), self._take(self._daily())
        for path in {*self.folder.glob("*.db*"), *self.folder.glob(".tracker-*")} - {fresh}:
            path.unlink()
        return count

    def _daily(self) -> Path:
        return self.folder / f"daily-{clock.today()}.db"

    def _take(self, target: Path, source: sqlite3.Connection | None = None) -> Path:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with closing(connect(self.journal)) as journal, whole_file(target) as draft:
            copy(source or journal, draft)
        return target


def is_good(path: Path) -> bool:
    try:
        check_file(path)
    except JournalError:
        return False
    return True
