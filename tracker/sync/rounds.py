"""One round of sync: read the files that changed, merge their changes, then write this journal's file."""

from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy import Connection

from tracker import clock
from tracker.errors import FolderUnavailableError, InputError, UnconfirmedError
from tracker.store import entries, listing
from tracker.store.backups import Backups
from tracker.sync import state, sync_file
from tracker.sync.change_tracking import track_changes
from tracker.sync.exchange import IncomingChanges
from tracker.sync.folder import SyncFolder
from tracker.sync.results import SyncResult, computer_of, other_computers
from tracker.sync.state import FileState, FolderLink


@dataclass
class SyncRound:
    connection: Connection
    link: FolderLink
    folder: SyncFolder
    is_first: bool = False  # Whether this is the journal's first sync with this folder.
    is_manual_round: bool = False  # False for an automatic sync.
    _seen: dict[str, FileState] = field(default_factory=dict)
    _read_errors: dict[str, str] = field(
        default_factory=dict
    )  # The error for each file that may be readable next time.
    _sources: list[str] = field(default_factory=list)
    _shares_a_question: bool = False

    def __post_init__(self) -> None:
        self._incoming = IncomingChanges(self.connection, self.link)
        self._merge_again: list[str] = []
        self._seen = {name: seen for name, seen in self.link.seen.items() if name in self.folder.files}
        if not self.link.is_noted:
            track_changes(self.connection, state.every_uid(self.connection))
            self._merge_again = state.with_several_versions(self.connection)  # 0.2.0 may have lost part of one.

    @cached_property
    def _own_lines(self) -> set[bytes]:
        return {rest for _, rest in state.sync_file_lines(self.connection)}

    def read(self, names: list[str]) -> None:
        for name in sorted(names):
            stamp = self.folder.files[name]
            try:
                self._seen[name] = self._read(name, stamp)
            except OSError as error:
                self._read_errors[name] = f"it cannot be read ({error.strerror})"
            except InputError as error:
                if isinstance(error, sync_file.NewerFileError) and name == self.link.file:
                    raise InputError(f"{name} was written by a newer release. Upgrade tracker to sync.") from error
                self._seen[name] = stamp._replace(problem=str(error))

    def _read(self, name: str, stamp: FileState) -> FileState:
        header = sync_file.read_header(self.folder.read(name, sync_file.MAX_HEADER_BYTES))
        if header.file != name and header.file in self.folder.files:
            raise InputError(f"it is a copy of {header.file}, such as a sync tool makes in a conflict")
        before = self._seen.get(name)
        is_unchanged = before and (before.size, before.checksum) == (stamp.size, header.checksum)
        if not is_unchanged and (header.state != self.link.state or name == self.link.file):
            data = self.folder.read(name)
            lines = sync_file.parse_lines(data, self._own_lines)
            self._incoming.add_file(name, lines)
            if lines:
                self._sources.append(computer_of(header.file))
            if self.is_first:
                self._shares_a_question |= len(lines) < data.count(b"\n") - 1
                self._shares_a_question |= bool(state.read_synced(self.connection, lines))
        return stamp._replace(checksum=header.checksum)

    def require_shared_question(self) -> None:
        local = entries.count_all(self.connection)
        if self._sources and local and not self._shares_a_question:
            cause = f"{self.folder.path} holds a journal that shares no question with the {local:,} here."
            raise UnconfirmedError(cause, "make them one journal on every computer")

    def plan(self, *, keep_restored: bool = False) -> SyncResult:
        self._incoming.plan(keep_restored=keep_restored, merge_again=self._merge_again)
        changes = self._incoming.changes
        problems = {name: seen.problem for name, seen in self._seen.items() if seen.problem} | self._read_errors
        problems |= dict.fromkeys(self.folder.not_downloaded, "iCloud has not downloaded it yet")
        arrivals = {"added": changes.added, "updated": changes.updated, "deleted": changes.deleted}
        return SyncResult(
            self.folder.path,
            self.is_first,
            sent=state.count_unsent(self.connection, only_held=self.is_first),
            added=len(changes.added),
            updated=len(changes.updated),
            deleted=len(changes.deleted),
            arrivals=[f"{each.label} {verb}" for verb, found in arrivals.items() for each in found],
            sources=list(dict.fromkeys(self._sources)),
            namesakes=listing.open_namesakes(self.connection, changes.added),
            renumbered=changes.renumbered,
            conflicts=changes.conflicts,
            passed_over=[f"{name}: {problem}" for name, problem in sorted(problems.items())],
            others=other_computers(self.link._replace(seen=self._seen)),
            newest_before=listing.newest_id(self.connection) or 0,
            was_paused=self.link.is_paused,
        )

    def apply(self, backups: Backups) -> None:
        exchange, link, changes = self._incoming, self.link, self._incoming.changes
        if link.file in self._read_errors:  # It may hold what the journal has lost, so it must not be replaced.
            raise FolderUnavailableError(
                f"Nothing was synced, as {link.file} is needed and {self._read_errors[link.file]}."
            )
        if changes and entries.next_id(self.connection) > 1:
            backups.take_before_sync(once_a_day=not (self.is_manual_round or changes.deleted))
        exchange.apply()
        own = self._seen.get(link.file)
        own_file_is_intact = own and not own.problem and link.seen.get(link.file, own).checksum == own.checksum
        if (
            exchange.has_records_to_save
            or link.state is None
            or not own_file_is_intact
            or state.count_unsent(self.connection)
        ):
            # Should the journal then fail to save, the next sync reads this file back like any other.
            header, pieces = sync_file.encode_file(link.file, state.sync_file_lines(self.connection))
            written = self.folder.write(link.file, pieces, may_make=self.is_manual_round)
            self._seen[link.file], link = written._replace(checksum=header.checksum), link._replace(state=header.state)
            state.mark_sent(self.connection)
        away_since = (link.away_since or clock.now().isoformat()) if self._read_errors else None
        link = link._replace(seen=self._seen, unused_ids=sorted(exchange.unused_ids), away_since=away_since)
        link = link._replace(is_noted=True, is_paused=False)
        if link != state.read_link(self.connection):
            state.save_link(self.connection, link)
