"""The two steps of a sync: `SyncRound` merges the fetched files in one transaction, and `send` writes this journal's.

No database lock is held while the file is written. A link (`FolderLink`) is the journal's saved sync settings and
state. A version is one saved state of a question.
"""

from dataclasses import dataclass

from sqlalchemy import Connection

from tracker import clock
from tracker.errors import FolderUnavailableError, InputError, UnconfirmedError
from tracker.store import entries, listing
from tracker.store.backups import Backups
from tracker.store.database import FileStore
from tracker.store.sqlite import change_counter, driver_of
from tracker.sync import state, sync_file
from tracker.sync.change_tracking import track_changes
from tracker.sync.exchange import IncomingChanges
from tracker.sync.fetching import FetchedFiles
from tracker.sync.folder import SyncFolder
from tracker.sync.results import SyncResult, computer_of, file_problems, other_computers
from tracker.sync.state import FolderLink

_SEND_ATTEMPTS = 3


@dataclass
class SyncRound:
    """The merging step of a sync. Call `plan` to see what would change, then `apply` to save it."""

    connection: Connection
    link: FolderLink
    folder: SyncFolder
    fetched: FetchedFiles
    is_first: bool = False  # Whether this is the journal's first sync with this folder.
    is_manual_round: bool = False  # False for an automatic sync.

    def __post_init__(self) -> None:
        self._incoming = IncomingChanges(self.connection, self.link)
        self._file_states, self._sources, self._shares_a_question = dict(self.fetched.seen), list[str](), False
        self._merge_again: list[str] = []
        self._sent_since_backup: set[str] = set()
        if not self.link.is_noted:
            self._start_tracking()
        own_lines = {rest for _, rest in state.sync_file_lines(self.connection)} if self.fetched.bodies else set()
        for name, body in self.fetched.bodies.items():
            try:
                self._add_file(name, body, own_lines)
            except InputError as error:
                self._file_states[name] = self._file_states[name]._replace(problem=str(error))

    def _start_tracking(self) -> None:
        """Start tracking every question. After a restore, skip those that were sent since the backup was made."""
        if self.link.is_paused:
            self._sent_since_backup = set(sync_file.parse_lines(self.fetched.bodies.get(self.link.file, b"")))
        uids = (uid for uid in state.every_uid(self.connection) if uid not in self._sent_since_backup)
        track_changes(self.connection, uids, is_new_work=not self.link.is_paused)
        self._merge_again = state.with_several_versions(self.connection)  # A merge by 0.2.0 may be incomplete.

    def _add_file(self, name: str, body: bytes, own_lines: set[bytes]) -> None:
        lines = sync_file.parse_lines(body, own_lines)
        if lines:
            self._sources.append(computer_of(self.fetched.writers[name]))
        if self.is_first:
            self._shares_a_question |= len(lines) < body.count(b"\n") or bool(state.read_synced(self.connection, lines))
        if refused := self._incoming.add_file(name, lines):
            raise InputError(f"{refused:,} of its questions cannot be read, though the others were taken")

    def require_shared_question(self) -> None:
        """Raise `UnconfirmedError` if the folder seems to hold an unrelated journal."""
        local = entries.count_all(self.connection)
        if self._sources and local and not self._shares_a_question:
            cause = f"{self.folder.path} holds a journal that shares no question with the {local:,} here."
            raise UnconfirmedError(cause, "make them one journal on every computer")

    def plan(self, *, keep_restored: bool = False) -> SyncResult:
        """Work out the merge, and return a summary of what `apply` will do."""
        link = self.link._replace(seen=self._file_states, unavailable=self.fetched.unavailable)
        if problem := link.unavailable.get(link.file):  # It may hold what the journal has lost.
            raise FolderUnavailableError(f"Nothing was synced, as {link.file} is needed and {problem}.")
        self._incoming.plan(keeps_restored=keep_restored, merge_again=self._merge_again)
        changes = self._incoming.changes
        arrivals = {"added": changes.added, "updated": changes.updated, "deleted": changes.deleted}
        closing = [*changes.deleted, *(each for each in changes.updated if each.resolution)]
        return SyncResult(
            self.folder.path,
            self.is_first,
            sent=state.count_unsent(self.connection, only_held=self.is_first) + len(self._incoming.sent_uids),
            added=len(changes.added),
            updated=len(changes.updated),
            deleted=len(changes.deleted),
            arrivals=[f"{each.label} {verb}" for verb, found in arrivals.items() for each in found],
            sources=list(dict.fromkeys(self._sources)),
            namesakes=listing.open_namesakes(self.connection, changes.added, closing),
            renumbered=changes.renumbered,
            conflicts=changes.conflicts,
            passed_over=[f"{name}: {problem}" for name, problem in file_problems(link).items()],
            others=other_computers(link),
            was_paused=self.link.is_paused,
            taken_back=self._incoming.taken_back,
        )

    def apply(self, backups: Backups) -> bool:
        """Save the merged changes. Return whether the journal's own file must now be written."""
        incoming, link = self._incoming, self.link
        if incoming.changes and entries.next_id(self.connection) > 1:
            backups.take_before_sync(once_a_day=not (self.is_manual_round or incoming.changes.deleted))
        incoming.apply()
        track_changes(self.connection, self._sent_since_backup)
        own_file = self._file_states.get(link.file)
        is_intact = (
            own_file and not own_file.problem and link.seen.get(link.file, own_file).checksum == own_file.checksum
        )
        if incoming.has_records_to_save or not is_intact or state.count_unsent(self.connection):
            link = link._replace(state=None)
        link = link._replace(
            seen=self._file_states, unavailable=self.fetched.unavailable, unused_ids=sorted(incoming.unused_ids)
        )
        link = link._replace(is_noted=True, is_paused=False)
        if not link.needs_sending:
            link = _with_away_since(link)
        if link != state.read_link(self.connection):
            state.save_link(self.connection, link)
        return link.needs_sending


def send(store: FileStore, folder: SyncFolder) -> None:
    """Write the journal's own file. If another command changed the journal meanwhile, write it again."""
    for _ in range(_SEND_ATTEMPTS):
        with store.read() as connection:
            link, counter = state.read_link(connection), change_counter(driver_of(connection))
            if not link or link.is_paused:
                return
            header, chunks = sync_file.encode_file(link.file, state.sync_file_lines(connection))
        written = folder.write(link.file, chunks)._replace(checksum=header.checksum, heard_at=header.written_at)
        with store.write() as connection:
            current_link = state.read_link(connection)
            if (current_link, change_counter(driver_of(connection))) == (link, counter):
                state.mark_sent(connection)
                sent = link._replace(seen=link.seen | {link.file: written}, state=header.state)
                state.save_link(connection, _with_away_since(sent))
                return
            state.save_link(connection, current_link and current_link._replace(state=None))


def _with_away_since(link: FolderLink) -> FolderLink:
    """Return the link with `away_since` set while any file is unavailable, and cleared otherwise."""
    return link._replace(away_since=(link.away_since or clock.now().isoformat()) if link.unavailable else None)
