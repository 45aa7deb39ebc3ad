"""Sync as part of any command. It never fails the command, never makes the folder, and waits a second at most."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tracker import clock
from tracker.errors import TrackerError
from tracker.store.ledger import Ledger
from tracker.sync import state
from tracker.sync.results import SyncResult, SyncStatus, other_computers
from tracker.sync.state import FolderLink

AUTO_TIMEOUT_SECONDS = 1


def sync_mode(link: FolderLink, journal: Path) -> str:
    from tracker.store.installation import installation_id

    if link.place != installation_id(journal):
        return "elsewhere"
    return "paused" if link.is_paused else "manual" if link.is_manual else "auto"


def auto_sync(ledger: Ledger, *, only_send: bool = False) -> SyncResult | None:
    """Sync if the journal syncs automatically, and return what was done. Otherwise return None."""
    if not ledger.store.exists():
        return None
    with ledger.reading() as connection:
        link = state.read_link(connection)
        if not link or sync_mode(link, ledger.path) != "auto":
            return None
        has_work = not link.is_noted or link.away_since or state.count_unsent(connection)
    from tracker.sync.folder import SyncFolder

    try:
        folder = SyncFolder(Path(link.folder), AUTO_TIMEOUT_SECONDS)
        folder.require_files()
        changed = [name for name in folder.files if folder.has_changed(name, link.seen.get(name))]
        if only_send:
            changed = [name for name in changed if name == link.file]
        if not (changed or has_work or link.file not in folder.files):
            return SyncResult(folder.path)
        from tracker.sync.rounds import SyncRound

        with ledger.store.write() as connection:
            work = SyncRound(connection, state.read_link(connection) or link, folder)
            work.read(changed)
            result = work.plan()
            work.apply(ledger.store.file.backups)
        return result
    except TrackerError, OSError:
        if not link.away_since:
            with suppress(TrackerError), ledger.store.write() as connection:
                latest = state.read_link(connection)
                state.save_link(connection, latest and latest._replace(away_since=clock.now().isoformat()))
        return SyncResult(Path(link.folder))


def sync_status(ledger: Ledger, *, check_folder: bool) -> SyncStatus | None:
    """Return the state of sync, or None with no folder. `check_folder` also looks for news in manual mode."""
    with ledger.reading() as connection:
        link = state.read_link(connection)
        if not link:
            return None
        to_send = not link.is_noted or bool(state.count_unsent(connection))
    mode, away_since = (
        sync_mode(link, ledger.path),
        datetime.fromisoformat(link.away_since) if link.away_since else None,
    )
    to_fetch = check_folder and mode == "manual" and _has_news(link)
    return SyncStatus(Path(link.folder), mode, other_computers(link), to_send, to_fetch, away_since)


def _has_news(link: FolderLink) -> bool:
    """Return whether any file holds changes to fetch, rather than just an echo of this journal's own."""
    from tracker.sync.folder import SyncFolder
    from tracker.sync.sync_file import MAX_HEADER_BYTES, read_header

    try:
        folder = SyncFolder(Path(link.folder), AUTO_TIMEOUT_SECONDS)
        changed = (name for name in folder.files if folder.has_changed(name, link.seen.get(name)))
        return any(read_header(folder.read(name, MAX_HEADER_BYTES)).state != link.state for name in changed)
    except TrackerError, OSError:
        return False
