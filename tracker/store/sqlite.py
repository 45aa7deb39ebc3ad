"""Connections to a journal, the checks that it is one, and SQLite's faults in plain words."""

import errno
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from tracker.errors import DamagedError, JournalError
from tracker.parsing.text import fold

APPLICATION_ID = int.from_bytes(b"Brir")
PATIENCE_SECONDS = 15


def connect(path: Path | None) -> sqlite3.Connection:
    """Open a file that exists, or a database in memory. Transactions are the caller's to begin."""
    uri = f"{path.as_uri()}?mode=rw" if path else ":memory:"
    driver = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=PATIENCE_SECONDS)
    driver.create_function("fold", 1, lambda text: text and fold(text), deterministic=True)
    return driver


def engine_for(opener: Callable[[], sqlite3.Connection]) -> Engine:
    return create_engine("sqlite://", creator=opener, poolclass=NullPool, hide_parameters=True)


def driver_of(connection: Connection) -> sqlite3.Connection:
    driver: sqlite3.Connection = connection.connection.driver_connection  # type: ignore[assignment]
    return driver


def copy(source: sqlite3.Connection, target: Path) -> None:
    with closing(connect(target)) as destination:
        source.backup(destination)


def revision_of(driver: sqlite3.Connection, path: Path) -> str:
    """The journal's format. Call it in a transaction, so that the file's size holds still."""
    application, pages, page_size = (
        driver.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "page_count", "page_size")
    )
    size = path.stat().st_size
    if application != APPLICATION_ID:
        raise DamagedError(f"{path} is {'not a tracker journal' if size else 'an empty file'}.")
    if size % page_size or (size < pages * page_size and not Path(f"{path}-wal").exists()):
        raise DamagedError(f"{path} is damaged: it has been cut short.")
    return str(driver.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])


def check_pages(driver: sqlite3.Connection, path: Path, *, quick: bool = False) -> None:
    if driver.execute(f"PRAGMA {'quick' if quick else 'integrity'}_check(1)").fetchone() != ("ok",):
        raise DamagedError(f"{path} is damaged: it fails SQLite's integrity check.")


def check_file(path: Path) -> str:
    """Read a journal or a backup from end to end, and give its format."""
    with plain_faults(path), closing(connect(path)) as driver:
        driver.execute("BEGIN")
        revision = revision_of(driver, path)
        check_pages(driver, path)
        if driver.execute("PRAGMA foreign_key_check").fetchone():
            raise DamagedError(f"{path} is damaged: it has rows that belong to no question.")
        return revision


def highest_ids(driver: sqlite3.Connection) -> dict[str, int]:
    """The highest id that each table has ever given out."""
    return dict(driver.execute("SELECT name, seq FROM sqlite_sequence"))


def reserve_ids(driver: sqlite3.Connection, highest: dict[str, int]) -> None:
    """See that no id up to those in `highest` is given out again."""
    for table, current in (highest | highest_ids(driver)).items():
        driver.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        driver.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, max(current, highest.get(table, 0))))


@contextmanager
def plain_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise _explained(error.orig or error, path) from error
    except (sqlite3.Error, OSError) as error:
        raise _explained(error, path) from error


def _explained(error: BaseException, path: Path) -> JournalError:
    if isinstance(error, OSError):
        code = errno.errorcode.get(error.errno or 0, "")
    else:
        code = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").split("_")[1]
    match code:
        case "BUSY" | "LOCKED":
            return JournalError(f"{path} is locked by another program. Let it finish, then try again.")
        case "FULL" | "ENOSPC" | "EDQUOT" | "EFBIG":
            return JournalError(f"The disk that holds {path} is full. Free some space, then try again.")
        case "IOERR":
            return JournalError(f"The disk would not read or write {path}. It may be full; check it and retry.")
        case "READONLY" | "PERM" | "EROFS" | "EACCES" | "EPERM":
            return JournalError(f"{path} or its folder is read-only. Allow writing there, or use another path.")
        case "CANTOPEN":
            return JournalError(f"Cannot open {path}. Check that it is a file, and that you may write there.")
        case "NOTADB":
            return DamagedError(f"{path} is damaged, or is not a tracker journal.")
        case "CORRUPT" | "ERROR":
            return DamagedError(f"{path} is damaged ({str(error)[:60]}).")
    return JournalError(f"Cannot use {path}: {getattr(error, 'strerror', None) or error}. Nothing was changed.")
