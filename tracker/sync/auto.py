"""Sync automatically as part of any command, and report the status of sync.

An automatic sync never fails the command, never creates the folder, and times out after a second. A link (`FolderLink`)
is the journal's saved sync settings and state, and a `Ledger` is the open journal.
"""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from tracker import clock
from tracker.errors import TrackerError
from tracker.store.ledger import Ledger
from tracker.sync import state
from tracker.sync.results import SyncResult, SyncStatus, other_computers, unheard_computers
from tracker.sync.state import FolderLink

if TYPE_CHECKING:
    from tracker.sync.folder import SyncFolder

AUTO_TIMEOUT_SECONDS = 1


def sync_mode(link: FolderLink, journal: Path) -> str:
    """Return "auto", "manual" or "paused", or "elsewhere" if this is a copy of the journal that was linked."""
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
        has_work = not link.is_noted or link.needs_sending or link.away_since or state.count_unsent(connection)
    ledger.has_synced = True
    from tracker.sync.folder import SyncFolder

    result, unavailable = SyncResult(Path(link.folder)), link.unavailable
    try:
        folder = SyncFolder(Path(link.folder), AUTO_TIMEOUT_SECONDS)
        folder.require_files()
        changed = _changed_files(folder, link)
        if only_send:
            changed = [name for name in changed if name == link.file]
        if not (changed or has_work or link.seen.keys() - folder.files.keys() or link.file not in folder.files):
            return result
        from tracker.sync.fetching import fetch_files
        from tracker.sync.rounds import SyncRound, send

        fetched = fetch_files(folder, link, changed)
        if only_send:
            fetched.unavailable |= {name: why for name, why in link.unavailable.items() if name != link.file}
        unavailable = fetched.unavailable
        with ledger.store.write() as connection:
            current_link = state.read_link(connection)
            if not current_link or current_link.is_paused or current_link.folder != link.folder:
                return result
            sync_round = SyncRound(connection, current_link, folder, fetched)
            merged, must_send = sync_round.plan(), sync_round.apply(ledger.store.file.backups)
        result = merged
        if must_send:
            send(ledger.store.file, folder)
    except TrackerError, OSError:
        if not link.away_since or unavailable != link.unavailable:
            away_since = link.away_since or clock.now().isoformat()
            with suppress(TrackerError), ledger.store.write() as connection:
                current_link = state.read_link(connection)
                state.save_link(
                    connection, current_link and current_link._replace(away_since=away_since, unavailable=unavailable)
                )
    return result


def _changed_files(folder: SyncFolder, link: FolderLink) -> list[str]:
    return [name for name in folder.files if folder.has_changed(name, link.seen.get(name))]


def sync_status(ledger: Ledger, *, check_folder: bool) -> SyncStatus | None:
    """Return the state of sync, or None with no folder. `check_folder` reads the folder too, and changes nothing."""
    with ledger.reading() as connection:
        link = state.read_link(connection)
        if not link:
            return None
        to_send = not link.is_noted or bool(state.count_unsent(connection))
    mode, to_fetch = sync_mode(link, ledger.path), False
    if check_folder and mode in ("auto", "manual"):
        link, to_fetch = _look_at_folder(link)
    away_since = datetime.fromisoformat(link.away_since) if link.away_since else None
    return SyncStatus(
        Path(link.folder), mode, other_computers(link), to_send, to_fetch, away_since, unheard_computers(link)
    )


def _look_at_folder(link: FolderLink) -> tuple[FolderLink, bool]:
    """Return the link with the files' present problems, and whether any file holds changes to fetch."""
    from tracker.sync.fetching import fetch_files
    from tracker.sync.folder import SyncFolder

    try:
        folder = SyncFolder(Path(link.folder), AUTO_TIMEOUT_SECONDS)
        folder.require_files()
        fetched = fetch_files(folder, link, _changed_files(folder, link))
    except TrackerError, OSError:
        return link, False
    return link._replace(seen=fetched.seen, unavailable=fetched.unavailable), bool(fetched.bodies.keys() - {link.file})
