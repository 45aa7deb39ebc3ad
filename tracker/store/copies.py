"""Copies of the journal that the user asks for, and being rid of old ones."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from tracker.errors import JournalError
from tracker.store.backups import Backups
from tracker.store.errors import plain_faults
from tracker.store.files import DRAFTS, whole_file
from tracker.store.health import revision_of
from tracker.store.models import REVISION
from tracker.store.sqlite import connect, copy, edition, lock_until_closed


def save_copy(journal: sqlite3.Connection, target: Path) -> None:
    with plain_faults(target), whole_file(target) as draft:
        copy(journal, draft)
        with closing(connect(draft)) as made:
            made.execute("REPLACE INTO settings VALUES ('copied_at_edition', ?)", (edition(made),))


def is_a_mere_copy(path: Path) -> bool:
    """Whether a database is a backup that has not been used as a journal since."""
    try:
        with plain_faults(path), closing(connect(path)) as other:
            if revision_of(other, path) < REVISION:  # These had no mark, but a journal has backups of its own.
                return not Backups(path).folder.exists()
            mark = other.execute("SELECT value FROM settings WHERE name = 'copied_at_edition'").fetchone()
            return bool(mark) and int(mark[0]) == edition(other)
    except JournalError, sqlite3.Error, UnicodeError:
        return False


def purge(backups: Backups, folders: Iterable[Path]) -> list[Path]:
    """Forget undo, and replace all backups with a fresh one. Gives those that went.

    The clean copy is made first, so that a full disk or a read-only folder stops it before anything is lost.
    `folders` are searched for the drafts of killed commands.
    """
    old = backups.all()
    with plain_faults(backups.folder), closing(connect(backups.journal)) as live:
        lock_until_closed(live)
        fresh = backups.new_path("purged")
        with whole_file(fresh) as draft, closing(connect(draft)) as clean:
            live.backup(clean)
            clean.executescript("DELETE FROM undo_images; DELETE FROM undo_steps; VACUUM")
            clean.backup(live)
        drafts = [path for folder in (backups.folder, *folders) for path in folder.glob(DRAFTS)]
        for path in {*backups.folder.glob("*.db*"), *drafts} - {fresh}:
            path.unlink(missing_ok=True)
        fresh.rename(backups.daily())
    return old
