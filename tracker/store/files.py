"""Files that appear whole or not at all, readable by their owner alone; and reads that cannot hang."""

import errno
import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

SQLITE_HEADER = b"SQLite format 3"
SQLITE_SUFFIXES = ("", "-journal", "-wal", "-shm")  # A database, and the side files that belong to it.
TEMPORARY_FILES = ".tracker-*.tmp*"  # What a killed command may leave.


def path_key(path: Path) -> str:
    """Return the name by which the journal knows a file again."""
    return str(path.resolve()).encode(errors="backslashreplace").decode()


@contextmanager
def temporary_file_beside(path: Path) -> Iterator[Path]:
    """Yield a private, empty file in the folder of `path`, and remove it afterwards unless it was moved."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".tracker-", suffix=".tmp")
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary file that replaces `path` if the block succeeds."""
    with temporary_file_beside(path) as draft:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        _replace(draft, path)


def _replace(draft: Path, path: Path) -> None:
    """Replace a file, retrying briefly. On Windows this fails while a virus scanner or a cloud drive has it open."""
    for pause in (0.05, 0.1, 0.2, 0.4):
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(pause)
    draft.replace(path)


def with_timeout[T](seconds: float, work: Callable[[], T]) -> T:
    """Return the result of `work`, or raise TimeoutError. Reading a file on a cloud drive can hang."""
    results: list[T] = []
    errors: list[Exception] = []

    def attempt() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)

    worker = threading.Thread(target=attempt, daemon=True)  # A pool would wait for it when the program ends.
    worker.start()
    worker.join(max(seconds, 0))
    if results:
        return results[0]
    raise errors[0] if errors else TimeoutError(errno.ETIMEDOUT, "it took too long to answer")
