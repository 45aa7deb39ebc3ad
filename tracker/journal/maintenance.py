"""Back up, restore, check (`doctor`) and purge the journal's file. A `Ledger` is the open journal."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from tracker.errors import InputError, JournalError, UnconfirmedError
from tracker.journal.output_files import check_output, report_path, starts_with
from tracker.shell import inline_command
from tracker.store import copies, entries
from tracker.store.backups import AUTOMATIC, is_good
from tracker.store.errors import translate_errors
from tracker.store.files import SQLITE_HEADER
from tracker.store.health import check_file
from tracker.store.ledger import Ledger
from tracker.store.restore import restore_backup
from tracker.store.sqlite import driver_of
from tracker.sync import arrivals, auto, state
from tracker.sync.results import SyncResult, SyncStatus


@dataclass(frozen=True)
class Backup:
    path: Path
    good: bool


@dataclass(frozen=True)
class Health:
    """The result of `doctor`: the state of the journal, its backups and its sync."""

    path: Path
    exists: bool
    questions: int | None
    problem: str | None
    backup_folder: Path
    backups: list[Backup]  # Newest first.
    sync: SyncStatus | None


@dataclass(frozen=True)
class Restored:
    """The result of `restore`."""

    path: Path
    kept: Path | None  # Where the file that it replaced is.
    sync_is_paused: bool


@dataclass(frozen=True)
class Purged:
    """The result of `purge`."""

    backups_removed: int
    manual_backups: list[str]  # The names of the removed backups that were not automatic.
    sync: SyncResult | None = None


def create_backup(ledger: Ledger, file: str | os.PathLike[str] | None = None, *, force: bool = False) -> Path:
    _check_and_count(ledger)
    if not file or Path(file).is_dir():
        name = ledger.store.file.backups.new_path("manual")
        file = Path(file) / name.name if file else name
    target = check_output(file, ledger.path, force=force)
    if starts_with(target, SQLITE_HEADER) and not copies.is_unused_backup(target):
        raise InputError(f"{target} is a journal or a database in use, not a backup. Choose another name.")
    with ledger.store.read() as connection:
        copies.save_backup(driver_of(connection), target)
    return target


def restore_journal(ledger: Ledger, file: str | os.PathLike[str], *, force: bool) -> Restored:
    """Replace the journal with a backup, and pause sync. `force` accepts a backup of an unrelated journal."""
    from tracker.sync import own_additions
    from tracker.sync.change_tracking import pause_for_restore

    source, backups = Path(file).expanduser(), ledger.store.file.backups
    link, uids, is_readable = None, set[str](), False
    own_keys: Sequence[str] = ()
    with suppress(JournalError), ledger.reading() as connection:
        link, uids = state.read_link(connection), {*entries.all_uids(connection), *entries.deleted_uids(connection)}
        own_keys, is_readable = own_additions.all_keys(connection), ledger.store.exists()

    def prepare(connection: Connection) -> None:
        backup_uids = entries.all_uids(connection)
        if uids and backup_uids and uids.isdisjoint(backup_uids) and not force:
            cause = f"{source.name} shares no question with the journal at {ledger.path}."
            raise UnconfirmedError(cause, "put it in that journal's place")
        pause_for_restore(connection, link, live_is_known=is_readable)
        own_additions.save_keys(connection, own_keys)

    with translate_errors(ledger.path):
        kept = restore_backup(backups, (source if source.exists() else backups.folder / source).resolve(), prepare)
    status = auto.sync_status(ledger, check_folder=False)
    return Restored(ledger.path, kept, bool(status and status.mode == "paused"))


def check_health(ledger: Ledger) -> Health:
    count, problem, sync, backups = None, None, None, ledger.store.file.backups
    try:
        if ledger.store.exists():
            count, sync = _check_and_count(ledger), auto.sync_status(ledger, check_folder=True)
    except JournalError as error:
        problem = str(error)
    found = [Backup(path, is_good(path)) for path in backups.all()]
    return Health(ledger.path, ledger.store.exists(), count, problem, backups.folder, found, sync)


def purge_journal(ledger: Ledger, *, dry_run: bool = False) -> Purged:
    """Erase deleted text. A synced journal syncs first, which removes the text from its own sync file."""
    _check_and_count(ledger)
    backups, sync = ledger.store.file.backups, None
    if dry_run:
        removed = backups.all()
    else:
        sync = _purge_sync_versions(ledger)
        with ledger.store.write() as connection:  # These hold the former titles of questions.
            arrivals.mark_told(connection, arrivals.read_untold(connection))
        removed = copies.purge_backups(backups, [ledger.path.parent, Path.cwd(), *([sync.folder] if sync else [])])
        report_path(ledger.path).unlink(missing_ok=True)
    return Purged(len(removed), [path.name for path in removed if not path.name.startswith(AUTOMATIC)], sync)


def _purge_sync_versions(ledger: Ledger) -> SyncResult | None:
    """Take deleted text out of what sync remembers, and out of the journal's own file in the folder."""
    from tracker.sync import manual
    from tracker.sync.change_tracking import track_changes

    with ledger.store.write() as connection:
        link = state.read_link(connection)
        mode = link and auto.sync_mode(link, ledger.path)
        if mode == "paused":
            raise InputError(f"Sync is paused since a restore. Run {inline_command('sync')} first.")
        track_changes(connection, state.removed_uids(connection))
    if not link or mode == "elsewhere":
        return None
    result = manual.sync_now(ledger)
    result.deleted_text_in = manual.files_with_deleted_text(ledger, link)
    return result


def _check_and_count(ledger: Ledger) -> int:
    """Check the journal from end to end, and return how many questions it holds."""
    if not ledger.store.file.exists():
        raise InputError(f"There is no journal at {ledger.path} yet. {inline_command('add')} starts one.")
    with ledger.store.file.diagnosing_errors():
        check_file(ledger.path)
    with ledger.store.read() as connection:
        return entries.count_all(connection)
