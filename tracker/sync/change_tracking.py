"""Each change gets its version as it is made, so that a copy or a backup of the journal holds the same one."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection

from tracker.questions.digests import canonical_text, digest_of_text, fingerprint
from tracker.questions.records import Entry
from tracker.store import entries
from tracker.store.models import deleted_questions
from tracker.sync import own_additions, state
from tracker.sync.merge import merge
from tracker.sync.state import FolderLink, SyncRecord
from tracker.sync.sync_file import parse_versions, versions_text
from tracker.sync.versions import Version, first_version, mark_undone, next_version, restored_version

_RESTORED = "restored"  # What 0.2.0 put in place of the fingerprint of a restored change that was unsent.


def track_changes(
    connection: Connection, uids: Iterable[str], *, as_restored: bool = False, is_new_work: bool = False
) -> None:
    for chunk in entries.chunks(uids):
        local, rows = entries.load_by_uid(connection, chunk), state.read_synced(connection, chunk)
        deletions = state.read_tombstones(connection, set(chunk) - local.keys()) if len(local) < len(chunk) else {}
        noted, changes = [], []
        for uid in chunk:
            entry, row, deletion = local.get(uid), rows.get(uid), deletions.get(uid)
            now = fingerprint(entry)
            if (row and _is_unchanged(row, entry, now)) or not (entry or row or deletion):
                continue
            earlier = parse_versions(row.uid, row.versions) if row else []
            versions = _next_versions(entry, row, earlier, deletion, as_restored)
            changes += [(earlier, each) for each in versions if each not in earlier]
            number = entry.id if entry else row.question_id if row else deletion and deletion.question_id
            noted.append(SyncRecord(uid, number, now, row.changed_at if row else 0, versions_text(versions), True))
        state.save_synced(connection, noted)
        own_additions.record_own(connection, changes, is_new_work=is_new_work)


def _is_unchanged(row: SyncRecord, entry: Entry | None, now: str | None) -> bool:
    if row.fingerprint == now or not entry:
        return row.fingerprint == now
    # 0.2.0 also escaped whatever its Python did not know to be printable.
    text = canonical_text(entry._replace(id=0))
    return not text.isprintable() and row.fingerprint == digest_of_text(
        "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    )


def _next_versions(
    entry: Entry | None, row: SyncRecord | None, earlier: list[Version], deletion: Any, as_restored: bool
) -> list[Version]:
    if not row:
        if entry:
            return [first_version(entry)]
        return [next_version([Version(frozenset(filter(None, [deletion.fingerprint])))], None)]
    if as_restored or row.fingerprint == _RESTORED:
        return [restored_version(earlier, entry)]
    if fingerprint(merge(earlier)) == fingerprint(entry):
        return earlier
    version = next_version(earlier, entry)
    return [version if entry or deletion else mark_undone(version)]


def pause_for_restore(connection: Connection, live: FolderLink | None, *, live_is_known: bool) -> None:
    """Pause sync in a backup that is about to be restored. It takes the live journal's link, if that could be read."""
    connection.execute(deleted_questions.update().values(fingerprint=None))  # They must remove nothing elsewhere.
    own = state.read_link(connection)
    if own and not own.is_noted:
        track_changes(connection, state.every_uid(connection), as_restored=True)
    link = live if live_is_known else own
    state.save_link(
        connection, link and link._replace(is_paused=True, is_noted=bool(own), seen={}, state=None, unused_ids=[])
    )
