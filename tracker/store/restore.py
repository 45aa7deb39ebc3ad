"""Putting a backup in the journal's place, whatever state the journal is in."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection

from tracker.errors import DamagedError, InputError
from tracker.shell import inline_command
from tracker.store import upgrades
from tracker.store.backups import Backups, is_good
from tracker.store.errors import translate_errors
from tracker.store.files import SQLITE_SUFFIXES, temporary_file_beside
from tracker.store.health import check_file
from tracker.store.sqlite import (
    advance_change_counter,
    connect,
    copy_database,
    highest_ids,
    lock_until_closed,
    reserve_ids,
    transaction,
)


def restore_backup(backups: Backups, source: Path, prepare: Callable[[Connection], None]) -> Path | None:
    """Replace the journal with a backup, and return where the replaced file is kept, if there was one.

    `prepare` may change the copy before it takes the journal's place.
    """
    journal = backups.journal
    if not source.is_file():
        raise InputError(f"There is no file at {source}. {inline_command('doctor')} lists the backups.")
    if journal.exists() and source.samefile(journal):
        raise InputError(f"{source} is the journal itself. {inline_command('doctor')} lists the backups.")
    try:
        upgrades.refuse_newer(check_file(source), source)
    except DamagedError as error:
        raise DamagedError(
            f"{error}\nNothing was restored. {inline_command('doctor')} lists the good backups."
        ) from error

    journal.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with temporary_file_beside(journal) as draft:
        with closing(connect(source)) as original:
            copy_database(original, draft)
        upgrades.upgrade(draft, before=lambda: None)
        with transaction(draft) as connection:
            prepare(connection)
        if _is_readable(journal):
            return _overwrite(backups, draft)
        _reserve_ids_of(backups.all(), draft)
        kept = _set_aside(backups)
        draft.replace(journal)
        return kept


def _is_readable(journal: Path) -> bool:
    try:
        return journal.exists() and bool(check_file(journal))
    except DamagedError:
        return False


def _overwrite(backups: Backups, draft: Path) -> Path:
    with closing(connect(backups.journal)) as live, closing(connect(draft)) as restored:
        lock_until_closed(live)  # So that no entry lands between the two copies.
        kept = backups.take_before("restore", live)
        reserve_ids(restored, highest_ids(live))
        advance_change_counter(restored)
        restored.backup(live)
        return kept


def _reserve_ids_of(others: list[Path], draft: Path) -> None:
    """Reserve the ids used in other backups, which are the best record of them when the journal is unreadable."""
    with closing(connect(draft)) as restored:
        for path in filter(is_good, others):
            with closing(connect(path)) as other:
                reserve_ids(restored, highest_ids(other))
        advance_change_counter(restored)


def _set_aside(backups: Backups) -> Path | None:
    kept = backups.new_path("damaged") if backups.journal.exists() else None
    with translate_errors(backups.journal):
        # SQLite would replay a leftover side file into the restored journal.
        for suffix in SQLITE_SUFFIXES:
            path = Path(f"{backups.journal}{suffix}")
            if path.exists():
                path.chmod(0o600)
                path.replace(f"{kept or backups.new_path('damaged')}{suffix}")
    return kept
