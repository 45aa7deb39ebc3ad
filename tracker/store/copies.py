"""Manual backups, and purging old ones."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from tracker.errors import JournalError
from tracker.store.backups import Backups
from tracker.store.errors import translate_errors
from tracker.store.files import TEMPORARY_FILES, atomic_write
from tracker.store.health import revision_of
from tracker.store.schema import REVISION
from tracker.store.sqlite import change_counter, connect, copy_database, lock_until_closed


def save_backup(journal: sqlite3.Connection, target: Path) -> None:
    with translate_errors(target), atomic_write(target) as draft:
        copy_database(journal, draft)
        with closing(connect(draft)) as made:
            made.execute("REPLACE INTO settings VALUES ('copied_at_edition', ?)", (change_counter(made),))


def is_unused_backup(path: Path) -> bool:
    """Return whether a database is a backup that has not been used as a journal since."""
    try:
        with translate_errors(path), closing(connect(path)) as other:
            if revision_of(other, path) < REVISION:  # These had no mark, but a journal has backups of its own.
                return not Backups(path).folder.exists()
            mark = other.execute("SELECT value FROM settings WHERE name = 'copied_at_edition'").fetchone()
            return bool(mark) and int(mark[0]) == change_counter(other)
    except JournalError, sqlite3.Error, UnicodeError:
        return False


def purge_backups(backups: Backups, folders: Iterable[Path]) -> list[Path]:
    """Clear the undo history, replace all backups with a fresh one, and return those that were removed.

    The clean copy is made first, so that a full disk or a read-only folder stops it before anything is lost. `folders`
    are searched for the drafts of killed commands.
    """
    old = backups.all()
    with translate_errors(backups.folder), closing(connect(backups.journal)) as live:
        lock_until_closed(live)
        fresh = backups.new_path("purged")
        with atomic_write(fresh) as draft, closing(connect(draft)) as clean:
            live.backup(clean)
            clean.executescript("DELETE FROM undo_images; DELETE FROM undo_steps; VACUUM")
            clean.backup(live)
        drafts = [path for folder in (backups.folder, *folders) for path in folder.glob(TEMPORARY_FILES)]
        for path in {*backups.folder.glob("*.db*"), *drafts} - {fresh}:
            path.unlink(missing_ok=True)
        fresh.rename(backups.daily())
    return old
