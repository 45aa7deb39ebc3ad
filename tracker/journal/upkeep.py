"""Looking after the file: backups, restoring, checking, and forgetting."""

import os
from dataclasses import dataclass
from pathlib import Path

from tracker.errors import InputError, JournalError
from tracker.journal.outputs import check_output, report_path, starts_with
from tracker.journal.syncing import Sync, Syncing
from tracker.store import copies, entries
from tracker.store.backups import AUTOMATIC
from tracker.store.faults import plain_faults
from tracker.store.files import SQLITE_OPENING
from tracker.store.health import check_file, is_good
from tracker.store.restore import restore
from tracker.store.sqlite import driver_of


@dataclass(frozen=True)
class Backup:
    path: Path
    good: bool


@dataclass(frozen=True)
class Health:
    path: Path
    exists: bool
    questions: int | None
    problem: str | None
    backup_folder: Path
    backups: list[Backup]  # Newest first.


@dataclass(frozen=True)
class Purged:
    backups_removed: int
    manual_backups: list[str]  # The names of those among them that would otherwise have been kept for good.
    sync: Sync | None = None


class Upkeep(Syncing):
    def backup(self, file: str | os.PathLike[str] | None = None, *, force: bool = False) -> Path:
        """Copy the journal to `file`, or to its folder of backups, where the copy is never pruned."""
        self._check()
        if not file or Path(file).is_dir():
            name = self._store.file.backups.new_path("manual")
            file = Path(file) / name.name if file else name
        target = check_output(file, self.path, force=force)
        if starts_with(target, SQLITE_OPENING) and not copies.is_a_mere_copy(target):
            raise InputError(f"{target} is a journal or a database in use, not a backup. Choose another name.")
        with self._store.read() as connection:
            copies.save_copy(driver_of(connection), target)
        return target

    def restore(self, file: str | os.PathLike[str]) -> Path | None:
        """Put a backup in the journal's place. Returns where the file that it replaced is kept."""
        source, backups = Path(file).expanduser(), self._store.file.backups
        with plain_faults(self.path):
            return restore(backups, (source if source.exists() else backups.folder / source).resolve())

    def doctor(self) -> Health:
        """Read the journal and its backups from end to end."""
        count, problem, backups = None, None, self._store.file.backups
        try:
            count = self._check() if self.exists() else None
        except JournalError as error:
            problem = str(error)
        found = [Backup(path, is_good(path)) for path in backups.all()]
        return Health(self.path, self.exists(), count, problem, backups.folder, found)

    def purge(self, *, dry_run: bool = False) -> Purged:
        """Be rid of deleted text: forget undo, and replace all backups with a fresh one.

        A synced journal syncs first, which takes the text out of its own file in the folder.
        """
        self._check()
        backups, sync = self._store.file.backups, None
        if dry_run:
            removed = backups.all()
        else:
            sync = self._sync_in_full() if self.waiting() else None
            removed = copies.purge(backups, [self.path.parent, Path.cwd(), *([sync.folder] if sync else [])])
            report_path(self.path).unlink(missing_ok=True)
        return Purged(len(removed), [path.name for path in removed if not path.name.startswith(AUTOMATIC)], sync)

    def _check(self) -> int:
        """Returns how many questions there are."""
        if not self._store.file.exists():
            raise InputError(f"There is no journal at {self.path} yet. `tracker add` starts one.")
        with self._store.file.explaining_faults():
            check_file(self.path)
        with self._store.read() as connection:
            return entries.count_all(connection)
