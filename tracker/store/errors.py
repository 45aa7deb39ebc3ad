"""Disk and SQLite errors as plain messages."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from tracker.errors import DamagedError, JournalError


@contextmanager
def translate_errors(path: Path) -> Iterator[None]:
    """Turn known disk and SQLite errors into plain messages. Others pass unchanged, as they are no sign of damage."""
    try:
        yield
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = getattr(error, "orig", error)
        raise _to_journal_error(cause, path) or cause from None


def _to_journal_error(error: BaseException, path: Path) -> JournalError | None:
    if isinstance(error, OSError):
        code = errno.errorcode.get(error.errno or 0, "")
    else:
        code = getattr(error, "sqlite_errorname", "SQLITE_ERROR").split("_")[1]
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
        case "CORRUPT":
            return DamagedError(f"{path} is damaged ({str(error)[:60]}).")
    return JournalError(f"Cannot use {path}: {error.strerror}.") if isinstance(error, OSError) else None
