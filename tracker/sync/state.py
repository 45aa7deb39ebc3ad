"""What a journal remembers of its folder, and of each question's versions."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, LargeBinary, cast, func, select, text, union

from tracker.store.filtering import among
from tracker.store.models import deleted_questions, questions, synced
from tracker.store.settings import read_setting, save_setting

_IS_UNSENT = text("unsent")  # As the partial index has it.


class Seen(NamedTuple):
    """A file in the folder, as it was when it was last read or written."""

    size: int
    changed_ns: int
    checksum: int | None = None
    problem: str | None = None  # Why it was passed over.


class Link(NamedTuple):
    """The journal's tie to a folder."""

    folder: str
    file: str  # The name of its own file there...
    place: str  # ...which holds only for this computer and path.
    seen: dict[str, Seen] = {}  # noqa: RUF012
    state: int | None = None  # Of its own file.
    unused_ids: list[int] = []  # noqa: RUF012  Passed over so that an arriving question could keep its id.
    is_noted: bool = False  # Whether every question's versions are up to date, so that only a change need be noted.
    is_manual: bool = False
    is_paused: bool = False  # By a restore.
    away_since: str | None = None


class Synced(NamedTuple):
    uid: str
    question_id: int | None
    fingerprint: str | None
    changed_at: int
    versions: str
    unsent: bool


def read_link(connection: Connection) -> Link | None:
    saved = read_setting(connection, "sync")
    return saved and Link(**saved | {"seen": {name: Seen(*each) for name, each in saved.get("seen", {}).items()}})


def save_link(connection: Connection, link: Link | None) -> None:
    save_setting(connection, "sync", link and link._asdict())


def note_if_linked(connection: Connection, uids: Collection[str]) -> None:
    link = read_link(connection)
    if link:
        from tracker.sync.change_tracking import note_changes

        note_changes(connection, uids)


def read_synced(connection: Connection, uids: Iterable[str]) -> dict[str, Synced]:
    query = select(*(synced.c[name] for name in Synced._fields)).where(among(synced.c.uid, uids))
    return {row.uid: Synced(*row) for row in connection.execute(query)}


def save_synced(connection: Connection, rows: Collection[Synced]) -> None:
    if rows:
        connection.execute(synced.insert().prefix_with("OR REPLACE"), [row._asdict() for row in rows])


def lines(connection: Connection) -> Iterator[tuple[int, bytes]]:
    """Each question's id, and the rest of its line in a sync file."""
    rest = cast(func.json_quote(synced.c.uid).concat(", ").concat(synced.c.versions).concat("]"), LargeBinary)
    with connection.execute(select(func.coalesce(synced.c.question_id, 0), rest)) as found:
        as_stored: Any = found.cursor
        yield from as_stored


def every_uid(connection: Connection) -> list[str]:
    return list(connection.scalars(union(*(select(table.c.uid) for table in (questions, synced, deleted_questions)))))


def no_longer_held(connection: Connection) -> list[str]:
    """The uids of questions that have gone, though their versions still hold their text."""
    is_gone = synced.c.uid.not_in(select(questions.c.uid))
    return list(connection.scalars(select(synced.c.uid).where(synced.c.fingerprint.is_not(None), is_gone)))


def deleted_uids(connection: Connection) -> list[str]:
    return list(connection.scalars(select(synced.c.uid).where(synced.c.fingerprint.is_(None))))


def count_unsent(connection: Connection, *, only_held: bool = False) -> int:
    query = select(func.count()).select_from(synced).where(_IS_UNSENT)
    return connection.execute(query.where(synced.c.fingerprint.is_not(None)) if only_held else query).scalar_one()


def mark_sent(connection: Connection) -> None:
    connection.execute(synced.update().where(_IS_UNSENT).values(unsent=False))


def deletions(connection: Connection, uids: Iterable[str]) -> dict[str, Any]:
    """By uid, rows with `question_id` and `fingerprint`."""
    return {
        row.uid: row
        for row in connection.execute(deleted_questions.select().where(among(deleted_questions.c.uid, uids)))
    }


def changed_since(connection: Connection, edition: int) -> list[int]:
    """The ids of the questions that a sync has changed."""
    changed = select(synced.c.question_id).where(synced.c.changed_at > edition, synced.c.question_id.is_not(None))
    return list(connection.scalars(changed))


def with_several_versions(connection: Connection) -> list[str]:
    return list(connection.scalars(select(synced.c.uid).where(func.json_array_length(synced.c.versions) > 1)))
