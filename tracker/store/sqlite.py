"""Connections to a journal, and the ids that it has given out."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine

from tracker.errors import JournalError
from tracker.parsing.text import fold_text
from tracker.store.location import sqlite_uri

OLDEST_SQLITE = (3, 30)
BUSY_TIMEOUT_SECONDS = 15

# The command line sets this, so that `packed.py` may read on a second thread. A Python program may have threads of its
# own, and needs SQLite to refuse a connection that they share by mistake.
may_share_connections = ContextVar("may_share_connections", default=False)


def connect(path: Path | None) -> sqlite3.Connection:
    """Open a file that exists, or a database in memory. Transactions are the caller's to begin."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise JournalError(f"This Python has SQLite {sqlite3.sqlite_version}. Use one with {needed} or later.")
    uri = sqlite_uri(path, "rw") if path else ":memory:"
    driver = sqlite3.connect(
        uri,
        uri=True,
        isolation_level=None,
        timeout=BUSY_TIMEOUT_SECONDS,
        check_same_thread=not may_share_connections.get(),
    )
    driver.execute("PRAGMA fullfsync = ON")  # On macOS, nothing less survives a power cut.
    driver.create_function("fold", 1, lambda text: text and fold_text(text), deterministic=True)
    return driver


# One engine serves every file, since it keeps the statements that it has compiled.
_opening: ContextVar[Path | None] = ContextVar("opening")
_ENGINE = create_engine("sqlite://", creator=lambda: connect(_opening.get()), poolclass=NullPool, hide_parameters=True)


def connection_to(path: Path | None) -> Connection:
    """Return a SQLAlchemy connection to a file, or to a database in memory."""
    _opening.set(path)
    return _ENGINE.connect()


@contextmanager
def transaction(path: Path) -> Iterator[Connection]:
    with connection_to(path) as connection, connection.begin():
        yield connection


def driver_of(connection: Connection) -> sqlite3.Connection:
    driver: sqlite3.Connection = connection.connection.driver_connection  # type: ignore[assignment]
    return driver


def copy_database(source: sqlite3.Connection, target: Path) -> None:
    with closing(connect(target)) as destination:
        source.backup(destination)


def lock_until_closed(driver: sqlite3.Connection) -> None:
    driver.executescript("BEGIN EXCLUSIVE; PRAGMA locking_mode = EXCLUSIVE; COMMIT")


def highest_ids(driver: sqlite3.Connection) -> dict[str, int]:
    """Return the highest id that each table has ever given out."""
    return dict(driver.execute("SELECT name, seq FROM sqlite_sequence"))


def reserve_ids(driver: sqlite3.Connection, highest: dict[str, int]) -> None:
    """Make sure that no id up to those in `highest` is given out again."""
    for table, current in (highest | highest_ids(driver)).items():
        driver.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        driver.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, max(current, highest.get(table, 0))))


def change_counter(driver: sqlite3.Connection) -> int:
    """Return a number that rises with every change to the journal. It is the id of the undo step, where one is made."""
    return highest_ids(driver).get("undo_steps", 0)


def advance_change_counter(driver: sqlite3.Connection) -> int:
    """Count a change that makes no undo step."""
    reserve_ids(driver, {"undo_steps": change_counter(driver) + 1})
    return change_counter(driver)
