"""Transactions on a journal: checked on the way in, backed up once a day, all or nothing."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from tracker.errors import DamagedError, InputError, JournalError, TrackerError
from tracker.questions.filters import Filter
from tracker.shell import command
from tracker.store import upgrades
from tracker.store.backups import Backups
from tracker.store.errors import translate_errors
from tracker.store.health import check_file, check_pages, revision_of
from tracker.store.schema import REVISION, metadata
from tracker.store.sqlite import connection_to, driver_of, transaction

if TYPE_CHECKING:
    from tracker.scoring.columns import Columns

# Up to this size, reading the whole file takes a few milliseconds, so every command checks its pages.
ALWAYS_CHECKED_BYTES = 2**20


class MemoryStore:
    """A store that is never saved. `path` is the real journal, which nothing that it writes may replace."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection = connection_to(None)
        metadata.create_all(self._connection)
        self.filling: Callable[[], object] | None = None  # Puts a file's questions in, at the first use.
        self.columns: Callable[[Filter], Columns] | None = None  # Gives them for scoring without storing them.

    def _load_if_needed(self) -> None:
        filling, self.filling, self.columns = self.filling, None, None
        if filling:
            filling()

    def exists(self) -> bool:
        return True

    @property
    def file(self) -> FileStore:
        raise InputError("This journal lives in memory, so it has no file to look after. Import into a real one.")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        self._load_if_needed()
        yield self._connection

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Connection]:
        self._load_if_needed()
        self._connection.exec_driver_sql("BEGIN")
        try:
            yield self._connection
            self._connection.commit()
        finally:
            self._connection.rollback()

    def back_up_before(self, event: str) -> None:
        """Do nothing, as a journal in memory has no file to back up."""

    def close(self) -> None:
        self._connection.close()


class FileStore:
    """A store in a file. Each transaction has a connection of its own, so no lock outlives it."""

    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self.path = path
        self.backups = Backups(path)
        self._notify = notify
        self._pages_checked = False

    def exists(self) -> bool:
        with translate_errors(self.path):
            return self.path.exists()

    @property
    def file(self) -> FileStore:
        return self

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction("DEFERRED") if self.exists() else self._empty_journal()

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Connection]:
        """Open a write transaction. With `create`, start a journal if there is none."""
        if not create and not self.exists():
            with self._empty_journal() as connection:
                yield connection
            return
        with translate_errors(self.path):
            is_new = not self.exists() and upgrades.create(self.path, before=self._keep_earlier_backups)
        if is_new:
            self._notify(f"Started a new journal at {self.path}")
        with self._transaction("IMMEDIATE") as connection:
            if not is_new:
                self._take_daily_backup(connection)
            yield connection
        if is_new:  # Only now is there anything to keep.
            with self._transaction("IMMEDIATE") as connection:
                self._take_daily_backup(connection)

    @contextmanager
    def dry_run(self) -> Iterator[Connection]:
        """Open a write transaction that is always rolled back."""
        with self._transaction("IMMEDIATE") if self.exists() else self._empty_journal() as connection:
            yield connection
            driver_of(connection).rollback()

    def back_up_before(self, event: str) -> None:
        self.backups.take_before(event)

    def close(self) -> None:
        """Do nothing, as no connection is held open between transactions."""

    @contextmanager
    def diagnosing_errors(self) -> Iterator[None]:
        """Explain any error in the block. It is reported as damage only if the file then fails its checks."""
        try:
            try:
                with translate_errors(self.path):
                    yield
            except TrackerError, MemoryError:
                raise
            except Exception as error:
                check_file(self.path)
                if isinstance(error, sqlite3.Error):
                    raise JournalError(
                        f"SQLite {sqlite3.sqlite_version} would not run a statement ({str(error)[:80]}).\n"
                        "The journal passes every check and is unchanged, so keep it, and report this as a bug."
                    ) from error
                raise
        except DamagedError as error:
            if backup := self.backups.newest_valid():
                raise DamagedError(
                    f"{error}\nBring back the newest good backup: {command('restore', backup)}"
                ) from error
            raise DamagedError(f"{error}\nIt has no backup. Check the path, or move it away to start anew.") from error

    @contextmanager
    def _empty_journal(self) -> Iterator[Connection]:
        with closing(MemoryStore(self.path)) as memory, memory.write() as connection:
            yield connection

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[Connection]:
        with self.diagnosing_errors(), transaction(self.path) as connection:
            driver = driver_of(connection)
            driver.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA")
            if mode == "IMMEDIATE":  # A large cache speeds an import, but a scan is faster without one.
                driver.execute("PRAGMA cache_size = -65536")
            driver.execute(f"BEGIN {mode}")
            if revision_of(driver, self.path) != REVISION:
                driver.rollback()
                self._upgrade()
                driver.execute(f"BEGIN {mode}")
            if not self._pages_checked and self._is_small():
                check_pages(driver, self.path)
            self._pages_checked = True
            yield connection

    def _is_small(self) -> bool:
        return self.path.stat().st_size <= ALWAYS_CHECKED_BYTES

    def _upgrade(self) -> None:
        kept: list[Path] = []
        upgrades.upgrade(self.path, before=lambda: kept.append(self.backups.take_before("upgrade")))
        if kept:
            self._notify(f"Upgraded the journal. Its old version is kept as {kept[0]}")

    def _keep_earlier_backups(self) -> None:
        if kept := self.backups.set_aside():
            self._notify(f"A journal was here before. To go back to it: {command('restore --force', kept[0].name)}")

    def _take_daily_backup(self, connection: Connection) -> None:
        if not self.backups.daily_is_due():
            return
        # A damaged copy must never push out a good one.
        if self._is_small():
            check_file(self.path)
        else:
            check_pages(driver_of(connection), self.path, quick=True)
        try:
            with translate_errors(self.backups.folder):
                self.backups.take_daily()
        except JournalError as error:  # The entry being written matters more than the copy.
            self._notify(f"Today's backup was not taken. {error}")


type Store = FileStore | MemoryStore
