"""Record a new sync version of a question whenever it is changed on this computer.

Versions (see `versions.py`) are made at the time of the change and not when it is sent, so that a copy or a backup of
the journal holds the same ones. A fingerprint is a digest of a question's contents.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection

from tracker.questions.digests import canonical_text, digest_of_text, fingerprint
from tracker.questions.records import Entry
from tracker.store import entries
from tracker.store.schema import deleted_questions
from tracker.sync import own_additions, state
from tracker.sync.merge import merge
from tracker.sync.state import FolderLink, SyncRecord
from tracker.sync.sync_file import parse_versions, versions_text
from tracker.sync.versions import Version, first_version, mark_undone, next_version, restored_version

_RESTORED = "restored"  # In journals from release 0.2.0, the fingerprint of a restored, unsent change.


def track_changes(
    connection: Connection, uids: Iterable[str], *, as_restored: bool = False, is_new_work: bool = False
) -> None:
    """Save a new, unsent version of each of these questions that differs from its sync record.

    With `as_restored`, the changes come from a backup and replace no earlier version. With `is_new_work`, new
    forecasts, notes and outcomes are recorded as added on this computer.
    """
    for chunk in entries.chunks(uids):
        local, rows = entries.load_by_uid(connection, chunk), state.read_synced(connection, chunk)
        deletions = state.read_tombstones(connection, set(chunk) - local.keys()) if len(local) < len(chunk) else {}
        records, changes = [], []
        for uid in chunk:
            entry, row, deletion = local.get(uid), rows.get(uid), deletions.get(uid)
            current_fingerprint = fingerprint(entry)
            if (row and _is_unchanged(row, entry, current_fingerprint)) or not (entry or row or deletion):
                continue
            earlier = parse_versions(row.uid, row.versions) if row else []
            versions = _next_versions(entry, row, earlier, deletion, as_restored)
            changes += [(earlier, each) for each in versions if each not in earlier]
            question_id = entry.id if entry else row.question_id if row else deletion and deletion.question_id
            records.append(
                SyncRecord(
                    uid, question_id, current_fingerprint, row.changed_at if row else 0, versions_text(versions), True
                )
            )
        state.save_synced(connection, records)
        own_additions.record_own(connection, changes, is_new_work=is_new_work)


def _is_unchanged(row: SyncRecord, entry: Entry | None, current_fingerprint: str | None) -> bool:
    if row.fingerprint == current_fingerprint or not entry:
        return row.fingerprint == current_fingerprint
    # A fingerprint saved by release 0.2.0 is of text with the unprintable characters escaped.
    text = canonical_text(entry._replace(id=0))
    return not text.isprintable() and row.fingerprint == digest_of_text(
        "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    )


def _next_versions(
    entry: Entry | None, row: SyncRecord | None, earlier: list[Version], deletion: Any, as_restored: bool
) -> list[Version]:
    """Return a question's versions after a local change. `entry` is None if the question is gone."""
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
    """Pause sync in a backup that is about to be restored.

    The backup takes over `live`, the sync settings of the journal that it replaces, if those could be read.
    """
    connection.execute(deleted_questions.update().values(fingerprint=None))  # So that they delete nothing elsewhere.
    backup_link = state.read_link(connection)
    if backup_link and not backup_link.is_noted:
        track_changes(connection, state.every_uid(connection), as_restored=True)
    link = live if live_is_known else backup_link
    state.save_link(
        connection,
        link and link._replace(is_paused=True, is_noted=bool(backup_link), seen={}, state=None, unused_ids=[]),
    )
