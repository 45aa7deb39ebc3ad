"""Sync as part of any command. It never fails the command, never makes the folder, and waits a second at most."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tracker import clock
from tracker.errors import TrackerError
from tracker.store.ledger import Ledger
from tracker.sync import state
from tracker.sync.results import Standing, Sync, others_in
from tracker.sync.state import Link

PATIENCE_SECONDS = 1


def mode_of(link: Link, journal: Path) -> str:
    from tracker.store.installation import place_of

    if link.place != place_of(journal):
        return "elsewhere"
    return "paused" if link.is_paused else "manual" if link.is_manual else "auto"


def keep_in_step(ledger: Ledger, *, only_send: bool = False) -> Sync | None:
    """None if the journal does not sync by itself. Otherwise what was done, which may be nothing."""
    if not ledger.store.exists():
        return None
    with ledger.reading() as connection:
        link = state.read_link(connection)
        if not link or mode_of(link, ledger.path) != "auto":
            return None
        has_work = not link.is_noted or link.away_since or state.count_unsent(connection)
    from tracker.sync.folder import Folder

    try:
        folder = Folder(Path(link.folder), PATIENCE_SECONDS)
        folder.require_files()
        changed = [name for name in folder.files if folder.has_changed(name, link.seen.get(name))]
        if only_send:
            changed = [name for name in changed if name == link.file]
        if not (changed or has_work or link.file not in folder.files):
            return Sync(folder.path)
        from tracker.sync.rounds import Round

        with ledger.store.write() as connection:
            work = Round(connection, state.read_link(connection) or link, folder)
            work.read(changed)
            result = work.plan()
            work.carry_out(ledger.store.file.backups)
        return result
    except TrackerError, OSError:
        if not link.away_since:
            with suppress(TrackerError), ledger.store.write() as connection:
                latest = state.read_link(connection)
                state.save_link(connection, latest and latest._replace(away_since=clock.now().isoformat()))
        return Sync(Path(link.folder))


def standing(ledger: Ledger, *, may_look: bool) -> Standing | None:
    """None if the journal has no folder. `may_look` lets it see whether one that is synced on request has news."""
    with ledger.reading() as connection:
        link = state.read_link(connection)
        if not link:
            return None
        to_send = not link.is_noted or bool(state.count_unsent(connection))
    mode, away_since = mode_of(link, ledger.path), datetime.fromisoformat(link.away_since) if link.away_since else None
    to_fetch = may_look and mode == "manual" and _has_news(link)
    return Standing(Path(link.folder), mode, others_in(link), to_send, to_fetch, away_since)


def _has_news(link: Link) -> bool:
    """A file that has changed only to echo this journal's own holds nothing to fetch."""
    from tracker.sync.folder import Folder
    from tracker.sync.sync_file import LONGEST_HEADER, read_header

    try:
        folder = Folder(Path(link.folder), PATIENCE_SECONDS)
        changed = (name for name in folder.files if folder.has_changed(name, link.seen.get(name)))
        return any(read_header(folder.read(name, LONGEST_HEADER)).state != link.state for name in changed)
    except TrackerError, OSError:
        return False
