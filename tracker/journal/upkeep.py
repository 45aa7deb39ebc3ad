"""Looking after the file: backups, restoring, checking, and forgetting."""

import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select

from tracker.errors import DamagedError, InputError, JournalError
from tracker.journal.core import Core
from tracker.journal.outputs import check_output
from tracker.store import undo
from tracker.store.backups import is_good
from tracker.store.files import whole_file
from tracker.store.models import forecasts, questions, resolutions
from tracker.store.restore import restore
from tracker.store.sqlite import check_file, check_pages, connect, copy, driver_of, plain_faults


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


class Upkeep(Core):
    @property
    def report_path(self) -> Path:
        return self.path.with_name(f"{self.path.name}.report.html")

    def backup(self, file: str | os.PathLike[str] | None = None, *, force: bool = False) -> Path:
        """Copy the journal to `file`, or to its folder of backups, where the copy is never pruned."""
        self._require_journal()
        with self._file.reading() as connection:
            check_pages(driver_of(connection), self.path)
            if not file or Path(file).is_dir():
                name = self._file.backups.new_path("manual")
                file = Path(file) / name.name if file else name
            target = check_output(file, self.path, force=force)
            with plain_faults(target), whole_file(target) as draft:
                copy(driver_of(connection), draft)
        return target

    def restore(self, file: str | os.PathLike[str]) -> Path | None:
        """Put a backup in the journal's place. Returns where the file that it replaced is kept."""
        source, backups = Path(file).expanduser(), self._file.backups
        with plain_faults(self.path):
            return restore(backups, (source if source.exists() else backups.folder / source).resolve())

    def doctor(self) -> Health:
        count, problem, backups = None, None, self._file.backups
        try:
            count = self._check() if self._file.exists() else None
        except JournalError as error:
            problem = str(error)
        found = [Backup(path, is_good(path)) for path in backups.all()]
        return Health(self.path, self._file.exists(), count, problem, backups.folder, found)

    def purge(self) -> int:
        """Be rid of deleted text: forget undo, and replace all backups with a fresh one. Returns how many went."""
        self._require_journal()
        self._check()
        with self._file.writing() as connection:
            undo.forget(connection)
        with plain_faults(self.path), closing(connect(self.path)) as driver:
            driver.execute("VACUUM")
            self.report_path.unlink(missing_ok=True)
            return self._file.backups.start_afresh()

    def _require_journal(self) -> None:
        if not self._file.exists():
            raise InputError(f"There is no journal at {self.path} yet. `tracker add` starts one.")

    def _check(self) -> int:
        """Returns how many questions there are."""
        q = questions.c
        has_forecast = select(forecasts.c.id).where(forecasts.c.question_id == q.id).exists()
        has_resolution = select(resolutions.c.id).where(resolutions.c.question_id == q.id).exists()
        with self._file.pointing_to_backups():
            check_file(self.path)
        with self._file.reading() as connection:
            if odd := connection.scalar(select(q.id).where(~has_forecast | ((q.status == "open") == has_resolution))):
                raise DamagedError(f"{self.path} is damaged: question #{odd} has lost a forecast or a resolution.")
            return connection.execute(select(func.count()).select_from(questions)).scalar_one()
