"""Plan and apply the changes that other computers' sync files bring to this journal.

Only the questions whose versions (see `versions.py`) differ are loaded. A question has one uid everywhere, but its id,
the number that the user types, may differ between computers.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from sqlalchemy import Connection

from tracker.errors import InputError
from tracker.questions.digests import fingerprint
from tracker.questions.records import Entry
from tracker.store import entries, saving
from tracker.store.sqlite import advance_change_counter, change_counter, driver_of
from tracker.sync import arrivals, state
from tracker.sync.merge import merge, new_conflicts
from tracker.sync.restored import describe_taken_back, keep_restored
from tracker.sync.results import computer_of
from tracker.sync.state import FolderLink, SyncRecord
from tracker.sync.sync_file import SyncLine, parse_versions, versions_text
from tracker.sync.versions import Version, is_undone, latest_versions

MAX_SKIPPED_IDS = 100_000  # Up to this many ids are skipped so that an arriving question can keep its own.


@dataclass
class JournalChanges:
    """What a sync does to this journal."""

    added: list[Entry] = field(default_factory=list)
    updated: list[Entry] = field(default_factory=list)
    deleted: list[Entry] = field(default_factory=list)
    renumbered: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.added or self.updated or self.deleted)


class IncomingChanges:
    """The lines of other computers' files, and what merging them would change here."""

    def __init__(self, connection: Connection, link: FolderLink) -> None:
        self._connection, self._own_file = connection, link.file
        self.unused_ids = set(link.unused_ids)
        self.changes = JournalChanges()
        self.sent_uids: set[str] = set()  # Those that --keep-restored changes for everyone.
        self.taken_back: list[str] = []
        self._files: dict[str, dict[str, tuple[int, list[Version]]]] = {}  # By uid: its id there, and its versions.
        self._synced: dict[str, SyncRecord] = {}
        self._local_entries: dict[str, Entry] = {}
        self._former_ids: dict[str, int] = {}
        self._versions: dict[str, list[Version]] = {}  # Only the questions whose versions change are here.
        self._rows: list[SyncRecord] = []

    @property
    def has_records_to_save(self) -> bool:
        return bool(self._rows)

    def add_file(self, name: str, lines: dict[str, SyncLine]) -> int:
        """Parse a file's lines. Return how many were refused, which holds up none of the others."""
        self._files[name] = {}
        for uid, line in lines.items():
            with suppress(InputError):
                self._files[name][uid] = line.question_id, parse_versions(uid, line.versions)
        return len(lines) - len(self._files[name])

    def plan(self, *, keeps_restored: bool = False, merge_again: Iterable[str] = ()) -> None:
        """Work out the changes. The questions in `merge_again` are merged anew, though nothing arrived for them."""
        connection, again = self._connection, set(merge_again)
        uids = again.union(*self._files.values())
        if not uids:
            return
        self._synced = state.read_synced(connection, uids)
        local_versions = {uid: parse_versions(uid, row.versions) for uid, row in self._synced.items()}
        for uid in sorted(uids):
            file_versions = [version for lines in self._files.values() if uid in lines for version in lines[uid][1]]
            versions = latest_versions([*file_versions, *local_versions.get(uid, ())])
            if versions != local_versions.get(uid) or uid in again:
                self._versions[uid] = versions
        self._local_entries = entries.load_by_uid(connection, self._versions)
        tombstones = state.read_tombstones(connection, self._versions.keys() - self._local_entries.keys())
        for uid, row in (self._synced | tombstones).items():
            if row.question_id:
                self._former_ids[uid] = row.question_id
        if keeps_restored:
            for uid in self._versions:
                self._keep_restored(uid, local_versions.get(uid, []), is_deleted=uid in tombstones)

        results = {uid: merge(versions) for uid, versions in self._versions.items()}
        ids = self._assign_ids([uid for uid, entry in results.items() if entry and uid not in self._local_entries])
        next_counter = change_counter(driver_of(connection)) + 1
        for uid, result in results.items():
            local, before = self._local_entries.get(uid), self._synced.get(uid)
            question_id = local.id if local else ids.get(uid) or self._former_ids.get(uid)
            result = result and result._replace(id=question_id or 0)
            self._record_change(local, result, local_versions.get(uid, []))
            changed_at = next_counter if result != local else before.changed_at if before else 0
            text = versions_text(self._versions[uid])
            is_unsent = bool(before and before.unsent) or uid in self.sent_uids
            self._rows.append(SyncRecord(uid, question_id, fingerprint(result), changed_at, text, is_unsent))

    def _keep_restored(self, uid: str, local_versions: list[Version], *, is_deleted: bool) -> None:
        """Add a version that makes the restored question override this computer's later changes."""
        versions, local, own_lines = self._versions[uid], self._local_entries.get(uid), self._files.get(self._own_file)
        sent_versions = own_lines[uid][1] if own_lines and uid in own_lines else []
        if own_lines is None:  # Without its own file, it cannot tell which versions it had.
            sent_versions = versions
        in_files = [version for lines in self._files.values() if uid in lines for version in lines[uid][1]]
        kept = self._versions[uid] = keep_restored(
            self._connection, versions, [*local_versions, *sent_versions], in_files, local, is_deleted=is_deleted
        )
        if kept != versions:
            self.sent_uids.add(uid)
            self.taken_back += filter(None, [describe_taken_back(merge(versions), merge(kept))])

    def _record_change(self, local: Entry | None, result: Entry | None, before: list[Version]) -> None:
        changes = self.changes
        if not result:
            if local:
                changes.deleted.append(local)
            return
        if not local:
            changes.added.append(result)
        elif result != local:
            changes.updated.append(result)
        changes.conflicts += (f"{result.label}: {each}" for each in self._describe_conflicts(local, result, before))

    def _describe_conflicts(self, local: Entry | None, result: Entry, before: list[Version]) -> Iterator[str]:
        deletions = [each for each in self._versions[result.uid] if not each.entry]
        if local:
            yield from new_conflicts(local, result)
            is_new_conflict = any(each not in before for each in deletions)
        else:
            is_new_conflict = bool(deletions) and result.uid in self._former_ids
        if is_new_conflict:
            yield "it was deleted or taken back on one computer and changed on another, so it stays"

    def _assign_ids(self, arriving: list[str]) -> dict[str, int]:
        """Assign ids to arrivals. Each keeps its earlier id here, or else its id elsewhere if that is unused here."""
        if not arriving:
            return {}
        highest = entries.next_id(self._connection) - 1
        limit, own_lines = highest + len(arriving) + MAX_SKIPPED_IDS, self._files.get(self._own_file, {})
        remote_ids = {
            uid: [(lines[uid][0], computer_of(name)) for name, lines in self._files.items() if uid in lines]
            for uid in arriving
        }
        # After a restore, a question's earlier id may survive only in the journal's own sync file.
        former_ids = {uid: self._former_ids.get(uid) or own_lines.get(uid, (0, []))[0] for uid in arriving}
        wanted = {*former_ids.values(), *(number for each in remote_ids.values() for number, _ in each)}
        taken, ids = entries.ids_in_use(self._connection, wanted), dict[str, int]()
        for uid, number in former_ids.items():
            if 0 < number <= limit and number not in taken:
                ids[uid] = number
                taken.add(number)

        in_order = sorted((uid for uid in arriving if uid not in ids), key=remote_ids.__getitem__)
        for uid in in_order:
            for number, _ in remote_ids[uid]:
                if number not in taken and (highest < number <= limit or number in self.unused_ids):
                    ids[uid] = number
                    taken.add(number)
                    break
        top = max(highest, *ids.values(), 0)
        self.unused_ids = self.unused_ids.union(range(highest + 1, top)) - taken
        for uid, number in zip([uid for uid in in_order if uid not in ids], count(top + 1), strict=False):
            ids[uid] = number
            for remote_id, computer in remote_ids[uid][:1]:
                self.changes.renumbered.append(f"{computer}'s #{remote_id} is #{number} here")
        return ids

    def apply(self) -> None:
        """Write the planned changes and their sync records to the journal."""
        if not self._rows:
            return
        connection, changes = self._connection, self.changes
        saving.delete_entries(connection, changes.deleted)
        saving.save_entries(connection, changes.updated)
        for chunk in entries.chunks(changes.added):
            saving.insert_entries(connection, chunk)
        was_undone_by_uid = {
            row.uid: all(map(is_undone, self._versions[row.uid])) for row in self._rows if not row.fingerprint
        }
        saving.mark_deleted(connection, (uid for uid, was_undone in was_undone_by_uid.items() if not was_undone))
        saving.unmark_deleted(connection, (each.uid for each in changes.deleted if was_undone_by_uid[each.uid]))
        for rows in entries.chunks(self._rows):
            state.save_synced(connection, rows)
        updated = [(self._local_entries[each.uid], each) for each in changes.updated]
        arrivals.record_arrivals(connection, changes.added, [*updated, *((each, None) for each in changes.deleted)])
        if changes:
            advance_change_counter(driver_of(connection))
