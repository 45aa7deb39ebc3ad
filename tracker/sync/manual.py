"""Carry out the `sync` command: link the journal to a folder, sync with it now, or change the sync mode.

A link (`FolderLink`) is the journal's saved sync settings and state, and a `Ledger` is the open journal.
"""

import os
from contextlib import suppress
from pathlib import Path

from tracker.errors import FolderUnavailableError, InputError, UnconfirmedError, check_choice
from tracker.shell import command
from tracker.store.installation import computer_name, installation_id
from tracker.store.ledger import Ledger
from tracker.store.location import practice_path
from tracker.sync import own_additions, state, sync_file
from tracker.sync.fetching import fetch_files
from tracker.sync.folder import SyncFolder
from tracker.sync.results import SyncResult
from tracker.sync.rounds import SyncRound, send
from tracker.sync.state import FolderLink

MANUAL_TIMEOUT_SECONDS = 60
MODES = ("auto", "manual", "off")


def sync_now(
    ledger: Ledger,
    folder_path: str | os.PathLike[str] | None = None,
    *,
    dry_run: bool = False,
    force: bool = False,
    keep_restored: bool = False,
) -> SyncResult:
    """Fetch, merge and send, through `folder_path` or else the folder that is already linked."""
    store = ledger.store.file
    if ledger.path == practice_path(ledger.path):
        raise InputError("Practice stays on its computer. Leave --practice out.")
    with ledger.reading() as connection:
        saved_link = state.read_link(connection)
    if keep_restored and not (saved_link and saved_link.is_paused):
        raise InputError("Nothing has been restored since the last sync. Leave --keep-restored out.")
    folder = _open_linked_folder(saved_link) if folder_path is None else _open_given_folder(folder_path)
    is_first = not saved_link or saved_link.folder != str(folder.path)
    if is_first and not force:
        _confirm_new_folder(ledger, saved_link, folder)
    link = _link_to_folder(saved_link, folder.path, ledger.path)
    fetched, unwritable = fetch_files(folder, link, folder.files), None
    if not dry_run:
        try:  # Trying now lets a sync that could not send be refused whole.
            folder.check_writable(link.file, may_make=True)
        except FolderUnavailableError as error:
            unwritable = error
    with store.dry_run() if dry_run else store.write(create=True) as connection:
        current_link = state.read_link(connection)
        if current_link and current_link.is_paused and not link.is_paused:
            raise InputError("The journal was restored meanwhile, so nothing was synced. Run it again.")
        # What was added to the original was not added to this copy.
        if current_link and current_link.place != link.place:
            own_additions.forget_all(connection)
        link = _link_to_folder(current_link, folder.path, ledger.path)
        sync_round = SyncRound(connection, link, folder, fetched, is_first=is_first, is_manual_round=True)
        if is_first and not force:
            sync_round.require_shared_question()
        result = sync_round.plan(keep_restored=keep_restored)
        result.dry_run = dry_run
        must_send = not dry_run and sync_round.apply(store.backups)
        if must_send and unwritable:
            raise unwritable
    if must_send:
        send(store, folder)
    return result


def set_mode(ledger: Ledger, mode: str) -> Path:
    """Change the sync mode and return the folder's path. The folder is not touched."""
    mode = check_choice(mode, MODES, "The mode")
    with ledger.store.write() as connection:
        link = state.read_link(connection)
        if not link:
            raise _no_folder_yet()
        state.save_link(connection, None if mode == "off" else link._replace(is_manual=mode == "manual"))
    return Path(link.folder)


def files_with_deleted_text(ledger: Ledger, link: FolderLink) -> list[str]:
    """Return the names of other computers' files that still hold the text of a deleted question."""
    with ledger.reading() as connection:
        deleted_uids = set(state.synced_deletions(connection))
    folder, names = SyncFolder(Path(link.folder), MANUAL_TIMEOUT_SECONDS), []
    for name in sorted(folder.files.keys() - {link.file}):
        with suppress(InputError, OSError):
            lines = sync_file.parse_lines(sync_file.checked_body(folder.read(name)))
            versions = (
                each
                for uid in deleted_uids & lines.keys()
                for each in sync_file.parse_versions(uid, lines[uid].versions)
            )
            if any(each.entry for each in versions):
                names.append(name)
    return names


def _no_folder_yet() -> InputError:
    return InputError(f"Say which folder, the first time: {command('sync ~/Dropbox/tracker')}")


def _open_linked_folder(link: FolderLink | None) -> SyncFolder:
    if not link:
        raise _no_folder_yet()
    folder = SyncFolder(Path(link.folder), MANUAL_TIMEOUT_SECONDS)
    folder.require_files()
    return folder


def _open_given_folder(folder_path: str | os.PathLike[str]) -> SyncFolder:
    path = Path(folder_path).expanduser().resolve()
    if folder_path == "" or not (path if path.exists() else path.parent).is_dir():
        raise InputError(
            f"{folder_path or 'That'} is not a folder, and cannot be made. Check the path, and that it is mounted."
        )
    return SyncFolder(path, MANUAL_TIMEOUT_SECONDS)


def _confirm_new_folder(ledger: Ledger, before: FolderLink | None, folder: SyncFolder) -> None:
    """Raise `UnconfirmedError` if linking to this folder looks like a mistake."""
    if before:
        cause = f"This journal syncs through {before.folder}. Other computers will not hear of it in {folder.path}."
        raise UnconfirmedError(cause, "change folders")
    if ledger.path.is_relative_to(folder.path):
        cause = f"{folder.path} holds the journal itself, which a sync tool can ruin by carrying it."
        raise UnconfirmedError(cause, "use it all the same")
    if folder.is_empty and not ledger.store.exists():
        cause = f"There is no journal here yet, and {folder.path} holds no tracker file."
        if inner := folder.subfolder_in_use():
            cause += f" {inner} does."
        raise UnconfirmedError(cause, "start an empty journal with it")


def _link_to_folder(link: FolderLink | None, folder: Path, journal: Path) -> FolderLink:
    """Return the link for this folder and journal, forgetting the files seen if either has changed."""
    link, place = link or FolderLink("", "", ""), installation_id(journal)
    if link.place != place:  # A copy of a journal must not write to the original's file.
        link = link._replace(file=f"tracker-{computer_name()}-{place[:8]}.jsonl", place=place, seen={}, state=None)
    return link if link.folder == str(folder) else link._replace(folder=str(folder), seen={}, state=None)
