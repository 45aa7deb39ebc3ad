"""Record which forecasts, notes and outcomes were added on this computer.

After a backup is restored, `sync --keep-restored` may remove only these, and never another computer's additions. Each
is stored as a key: a digest of its part name and of the change that set it (see `versions.py`).
"""

from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlalchemy import Connection, select

from tracker.questions.digests import digest_of_text
from tracker.store.filtering import is_in
from tracker.store.schema import own_additions
from tracker.sync.versions import Version, parts_of


def additions_in(version: Version) -> dict[str, str]:
    """Return the key of each forecast, note and outcome in a version, by part name."""
    parts = parts_of(version.entry) if version.entry else {}
    return {
        part: digest_of_text(f"{version.change_of(part)} {part}")
        for part, value in parts.items()
        if value and part.startswith(("forecast ", "note ", "resolution"))
    }


def record_own(
    connection: Connection, changes: Sequence[tuple[Sequence[Version], Version]], *, is_new_work: bool
) -> None:
    """Record what some local changes added. Each change is a pair of the replaced versions and the new one.

    Editing a part does not make it this computer's. Nor does bringing it back by undo, when `is_new_work` is false.
    """
    pairs = [([additions_in(each) for each in earlier], additions_in(version)) for earlier, version in changes]
    own = find_own(connection, (key for earlier, _ in pairs for keys in earlier for key in keys.values()))
    save_keys(connection, [key for earlier, keys in pairs for key in _own_keys(keys, earlier, own, is_new_work)])


def _own_keys(keys: dict[str, str], earlier: list[dict[str, str]], own: set[str], is_new_work: bool) -> Iterator[str]:
    for part, key in keys.items():
        before = {each[part] for each in earlier if part in each}
        if own.issuperset(before) if before else is_new_work:
            yield key


def find_own(connection: Connection, keys: Iterable[str]) -> set[str]:
    """Return those of the keys that were added on this computer."""
    return set(connection.scalars(select(own_additions.c.key).where(is_in(own_additions.c.key, keys))))


def all_keys(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(own_additions.c.key)).all()


def save_keys(connection: Connection, keys: Collection[str]) -> None:
    if keys:
        connection.execute(own_additions.insert().prefix_with("OR IGNORE"), [{"key": key} for key in keys])


def forget_all(connection: Connection) -> None:
    connection.execute(own_additions.delete())
