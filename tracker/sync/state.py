"""Read and write the sync state that is stored in the journal's database.

That is one `FolderLink`, with the settings and what was last seen in the folder, and a `SyncRecord` for each question,
with its versions (see `versions.py`).
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, LargeBinary, cast, func, select, text, union

from tracker.store.filtering import is_in
from tracker.store.schema import deleted_questions, questions, synced
from tracker.store.settings import read_setting, save_setting

_IS_UNSENT = text("unsent")  # SQLite uses the partial index only for this exact text.


class FileState(NamedTuple):
    """A file in the folder, as it was when it was last read or written."""

    size: int
    changed_ns: int
    checksum: int | None = None
    problem: str | None = None  # Why it was passed over.
    heard_at: str | None = None  # When its computer wrote the last version that could be read, or "" if none could.


class FolderLink(NamedTuple):
    """Which folder the journal syncs through, in which mode, and what was last seen there."""

    folder: str
    file: str  # The name of the journal's own file in the folder.
    place: str  # The installation id that may write that file.
    seen: dict[str, FileState] = {}  # noqa: RUF012
    state: int | None = None  # The `state` in the header of the journal's own file.
    unused_ids: list[int] = []  # noqa: RUF012  Ids that were skipped so that an arrival could keep its own.
    is_noted: bool = False  # Whether every question has an up-to-date `SyncRecord`.
    is_manual: bool = False
    is_paused: bool = False  # A restore pauses sync until the next manual one.
    away_since: str | None = None  # Since when the folder, or a file in it, has been unavailable.
    unavailable: dict[str, str] = {}  # noqa: RUF012  The reason for each temporary failure to read a file.

    @property
    def needs_sending(self) -> bool:
        """Whether the journal's own file must be written again."""
        return self.state is None


class SyncRecord(NamedTuple):
    """One question's row in the `synced` table."""

    uid: str
    question_id: int | None
    fingerprint: str | None  # A digest of the question's contents, or None if it is deleted.
    changed_at: int  # The journal's change counter when a sync last changed the question.
    versions: str  # As JSON.
    unsent: bool


def read_link(connection: Connection) -> FolderLink | None:
    saved = read_setting(connection, "sync")
    return saved and FolderLink(
        **saved | {"seen": {name: FileState(*each) for name, each in saved.get("seen", {}).items()}}
    )


def save_link(connection: Connection, link: FolderLink | None) -> None:
    save_setting(connection, "sync", link and link._asdict())


def track_if_linked(connection: Connection, uids: Collection[str]) -> None:
    """Record new versions of these changed questions, if the journal has a sync folder."""
    link = read_link(connection)
    if link:
        from tracker.sync.change_tracking import track_changes

        track_changes(connection, uids, is_new_work=True)


def read_synced(connection: Connection, uids: Iterable[str]) -> dict[str, SyncRecord]:
    query = select(*(synced.c[name] for name in SyncRecord._fields)).where(is_in(synced.c.uid, uids))
    return {row.uid: SyncRecord(*row) for row in connection.execute(query)}


def save_synced(connection: Connection, rows: Collection[SyncRecord]) -> None:
    if rows:
        connection.execute(synced.insert().prefix_with("OR REPLACE"), [row._asdict() for row in rows])


def sync_file_lines(connection: Connection) -> Iterator[tuple[int, bytes]]:
    """Return each question's id, and the rest of its line in a sync file."""
    rest = cast(func.json_quote(synced.c.uid).concat(", ").concat(synced.c.versions).concat("]"), LargeBinary)
    with connection.execute(select(func.coalesce(synced.c.question_id, 0), rest)) as found:
        as_stored: Any = found.cursor
        yield from as_stored


def every_uid(connection: Connection) -> list[str]:
    return list(connection.scalars(union(*(select(table.c.uid) for table in (questions, synced, deleted_questions)))))


def removed_uids(connection: Connection) -> list[str]:
    """Return the uids of questions that have gone, though their versions still hold their text."""
    is_gone = synced.c.uid.not_in(select(questions.c.uid))
    return list(connection.scalars(select(synced.c.uid).where(synced.c.fingerprint.is_not(None), is_gone)))


def synced_deletions(connection: Connection) -> list[str]:
    return list(connection.scalars(select(synced.c.uid).where(synced.c.fingerprint.is_(None))))


def count_unsent(connection: Connection, *, only_held: bool = False) -> int:
    """Count the questions with unsent changes. `only_held` leaves out the deleted ones."""
    query = select(func.count()).select_from(synced).where(_IS_UNSENT)
    return connection.execute(query.where(synced.c.fingerprint.is_not(None)) if only_held else query).scalar_one()


def mark_sent(connection: Connection) -> None:
    connection.execute(synced.update().where(_IS_UNSENT).values(unsent=False))


def read_tombstones(connection: Connection, uids: Iterable[str]) -> dict[str, Any]:
    """Return the `question_id` and `fingerprint` of each deleted question, by uid."""
    return {
        row.uid: row
        for row in connection.execute(deleted_questions.select().where(is_in(deleted_questions.c.uid, uids)))
    }


def changed_since(connection: Connection, counter: int) -> list[int]:
    """Return the ids of the questions that a sync has changed since the change counter had this value."""
    changed = select(synced.c.question_id).where(synced.c.changed_at > counter, synced.c.question_id.is_not(None))
    return list(connection.scalars(changed))


def with_several_versions(connection: Connection) -> list[str]:
    return list(connection.scalars(select(synced.c.uid).where(func.json_array_length(synced.c.versions) > 1)))
