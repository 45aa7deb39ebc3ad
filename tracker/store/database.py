"""Transactions on a journal: checked on the way in, backed up once a day, all or nothing."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path

from sqlalchemy import Connection

from tracker.errors import DamagedError, JournalError
from tracker.store import upgrades
from tracker.store.backups import Backups
from tracker.store.models import Model
from tracker.store.sqlite import check_pages, connect, driver_of, engine_for, plain_faults, revision_of

# Up to this size, reading the whole file takes a few milliseconds, so every command checks it.
# A larger journal is checked before the day's backup, and wherever a command reads it.
ALWAYS_CHECKED_BYTES = 2**20


class Memory:
    """A database that is never saved: for scoring a file, and for reading before there is a journal."""

    def __init__(self) -> None:
        self._connection = engine_for(lambda: connect(None)).connect()
        Model.metadata.create_all(self._connection)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        yield self._connection

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[Connection]:
        self._connection.exec_driver_sql("BEGIN")
        try:
            yield self._connection
            self._connection.commit()
        finally:
            self._connection.rollback()

    def close(self) -> None:
        self._connection.close()


class Database:
    """Each transaction has a connection of its own, so no lock outlives it."""

    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self.path = path
        self.backups = Backups(path)
        self._notify = notify
        self._engine = engine_for(lambda: connect(path))
        self._checked = False

    @cached_property
    def _empty(self) -> Memory:
        return Memory()

    def close(self) -> None:
        if empty := vars(self).pop("_empty", None):
            empty.close()

    def exists(self) -> bool:
        with plain_faults(self.path):
            return self.path.exists()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("DEFERRED") if self.exists() else self._empty.reading()

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[Connection]:
        """`create` starts a journal if there is none."""
        if not create and not self.exists():
            with self._empty.writing() as connection:
                yield connection
            return
        with plain_faults(self.path):
            is_new = not self.exists() and upgrades.create(self.path)
        if is_new:
            self._notify(f"Started a new journal at {self.path}")
        with self._transaction("IMMEDIATE") as connection:
            if not is_new and self.backups.daily_is_due():
                # A damaged copy must never push out a good one.
                check_pages(driver_of(connection), self.path, quick=True)
                self._take_daily_backup()
            yield connection
        if is_new:  # Only now is there anything to keep.
            self._take_daily_backup()

    @contextmanager
    def pointing_to_backups(self) -> Iterator[None]:
        try:
            with plain_faults(self.path):
                yield
        except DamagedError as error:
            if backup := self.backups.newest_good():
                raise DamagedError(f"{error}\nBring back the newest good backup: tracker restore {backup}") from error
            raise DamagedError(f"{error}\nIt has no backup. Check the path, or move it away to start anew.") from error

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[Connection]:
        with self.pointing_to_backups(), self._engine.begin() as connection:
            driver = driver_of(connection)
            driver.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA cache_size = -65536")
            driver.execute(f"BEGIN {mode}")
            if revision_of(driver, self.path) != upgrades.REVISION:
                driver.rollback()
                self._upgrade()
                driver.execute(f"BEGIN {mode}")
            if not self._checked and self.path.stat().st_size <= ALWAYS_CHECKED_BYTES:
                check_pages(driver, self.path)
            self._checked = True
            yield connection

    def _upgrade(self) -> None:
        kept: list[Path] = []
        upgrades.upgrade(self.path, before=lambda: kept.append(self.backups.take_before("upgrade")))
        if kept:
            self._notify(f"Upgraded the journal. Its old version is kept as {kept[0]}")

    def _take_daily_backup(self) -> None:
        try:
            with plain_faults(self.backups.folder):
                self.backups.take_daily()
        except JournalError as error:  # The entry being written matters more than the copy.
            self._notify(f"Today's backup was not taken. {error}")
