"""The folder of automatic backups beside a journal. A backup is never overwritten."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path

from tracker import clock
from tracker.errors import JournalError
from tracker.store.files import atomic_write
from tracker.store.health import check_file
from tracker.store.sqlite import connect, copy_database
from tracker.store.upgrades import refuse_newer

DAILY_KEPT = 7
MONTHLY_KEPT = 12
EVENTS_KEPT = 10
SYNCS_KEPT = 3
AUTOMATIC = ("daily-", "before-")  # The others stay until the user removes them.


class Backups:
    def __init__(self, journal: Path) -> None:
        self.journal = journal
        self.folder = journal.with_name(f"{journal.name}.backups")

    def all(self) -> list[Path]:
        """Return the backups, newest first. One dated in the future is of unknown age, so it comes last."""
        soon = (clock.now() + timedelta(days=1)).timestamp()
        times = {path: path.lstat().st_mtime for path in self.folder.glob("*.db")}
        return sorted(times, key=lambda path: (times[path] < soon, times[path], path), reverse=True)

    def newest_valid(self) -> Path | None:
        return next(filter(is_good, self.all()), None)

    def daily_is_due(self) -> bool:
        return not self.daily().exists()

    def take_daily(self) -> None:
        dated = self._up_to(self._take(self.daily()), "daily-????-??-??.db")
        firsts_of_months = {path.stem[:-3]: path for path in dated}
        for path in set(dated) - {*dated[:DAILY_KEPT], *list(firsts_of_months.values())[:MONTHLY_KEPT]}:
            path.unlink(missing_ok=True)

    def take_before(self, event: str, source: sqlite3.Connection | None = None) -> Path:
        """Back up before an event. Each kind of event keeps its own number of backups, so none pushes out another."""
        taken = self._take(self.new_path(f"before-{event}"), source)
        for path in self._up_to(taken, f"before-{event}-*.db")[EVENTS_KEPT:]:
            path.unlink(missing_ok=True)
        return taken

    def take_before_sync(self, *, once_a_day: bool) -> None:
        """Back up before a sync. The first backup of each day is kept apart from the latest few."""
        if once_a_day and any(self.folder.glob(f"before-sync-{clock.today()}-*.db")):
            return
        taken = self._up_to(self._take(self.new_path("before-sync")), "before-sync-*.db")
        firsts_of_days = {path.stem[: len("before-sync-2027-01-01")]: path for path in taken}
        for path in set(taken) - {*taken[:SYNCS_KEPT], *list(firsts_of_days.values())[:EVENTS_KEPT]}:
            path.unlink(missing_ok=True)

    def set_aside(self) -> list[Path]:
        """Rename the backups of a journal that has gone, so that those of a new journal never replace them."""
        automatic = [path for path in self.all() if path.name.startswith(AUTOMATIC)]
        return [path.rename(self.new_path(f"earlier-{path.stem}-until")) for path in automatic]

    def new_path(self, label: str) -> Path:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        times = (clock.to_local(clock.now()) + clock.TICK * step for step in count())
        names = (self.folder / f"{label}-{time:%Y-%m-%d-%H%M%S-%f}.db" for time in times)
        return next(path for path in names if not path.exists())

    def _up_to(self, newest: Path, pattern: str) -> list[Path]:
        """Return the matching backups up to `newest`, newest first."""
        return sorted((path for path in self.folder.glob(pattern) if path <= newest), reverse=True)

    def daily(self) -> Path:
        return self.folder / f"daily-{clock.today()}.db"

    def _take(self, target: Path, source: sqlite3.Connection | None = None) -> Path:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with closing(connect(self.journal)) as journal, atomic_write(target) as draft:
            copy_database(source or journal, draft)
        return target


def is_good(path: Path) -> bool:
    try:
        refuse_newer(check_file(path), path)
    except JournalError:
        return False
    return True
