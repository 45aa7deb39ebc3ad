"""Files that appear whole or not at all, readable by their owner alone."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SQLITE_OPENING = b"SQLite format 3"
SQLITE_SUFFIXES = ("", "-journal", "-wal", "-shm")  # A database, and the side files that belong to it.
DRAFTS = ".tracker-*.tmp*"  # What a killed command may leave.


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A private, empty file in the folder of `path`, which is gone afterwards unless it was moved."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".tracker-", suffix=".tmp")
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A draft that takes the place of `path` if the block succeeds."""
    with draft_beside(path) as draft:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
