"""The versions of one question that computers hold, and which of them are still current.

A change is named by a digest of what it replaced and what it left, so no clock or identity is needed. A version lists
the changes that it has seen, and replaces any version whose changes are all among them. So `current` is commutative,
associative and idempotent. `merge.py` makes one question of what it leaves.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tracker.questions.digests import digest, fingerprint
from tracker.questions.records import Entry

_SET_APART = ("id", "uid", "kind", "asked_at", "asked_on", "batch", "due", "closes_at")
_COLLECTIONS = ("tags", "forecasts", "notes", "corrections")
FIELDS = [name for name in Entry._fields if name not in (*_SET_APART, *_COLLECTIONS)]  # Each changes on its own.
_UNDONE = "undone"
type Parts = dict[str, Any]


class Version(NamedTuple):
    seen: frozenset[str]
    entry: Entry | None = None  # None if the question was deleted.
    set_by: Mapping[str, str] = {}  # The change that last set each part. "" stands for all that are not named.

    def change_of(self, part: str) -> str:
        return self.set_by.get(part) or self.set_by[""]


def mark_undone(deletion: Version) -> Version:
    """Mark a deletion as an undone add. Unlike a deleted question, that one may be imported again."""
    return deletion._replace(set_by={"": _UNDONE})


def is_undone(version: Version) -> bool:
    return version.set_by.get("") == _UNDONE


def parts_of(entry: Entry) -> Parts:
    """Return the things in a question that can change apart from each other."""
    parts = {name: getattr(entry, name) for name in FIELDS}
    parts["asked"] = entry.asked_at, entry.asked_on, entry.batch
    parts["deadline"] = entry.due and (entry.due, entry.closes_at)
    parts |= {f"tag {name}": name for name in entry.tags}
    parts |= {f"forecast {each.uid}": each for each in entry.forecasts}
    repeats = Counter[str]()
    for name, items in (("note", entry.notes), ("correction", entry.corrections)):
        for each in items:
            key = f"{name} {digest(each)}"
            repeats[key] += 1
            parts[f"{key} {repeats[key]}"] = each
    return parts


def latest_versions(versions: Iterable[Version]) -> list[Version]:
    distinct = {version.seen: version for version in versions}
    kept = (version for seen, version in distinct.items() if not any(seen < other for other in distinct))
    return sorted(kept, key=lambda version: sorted(version.seen))


def first_version(entry: Entry) -> Version:
    """Return a question's first version. It is named by its contents, so two copies of a journal agree on it."""
    entry = entry._replace(id=0)
    change = digest(entry)
    return Version(frozenset([change]), entry, {"": change})


def _hash_change(earlier: Sequence[Version], entry: Entry | None) -> str:
    return digest((sorted(change for version in earlier for change in version.seen), fingerprint(entry)))


def restored_version(earlier: Sequence[Version], entry: Entry | None) -> Version:
    """Return the version for a change that a backup had not sent, and that may since have been taken back.

    It replaces nothing, and if it was sent after all, whatever followed replaces it.
    """
    change = _hash_change(earlier, entry)
    return Version(frozenset([change]), entry and entry._replace(id=0), {"": change} if entry else {})


def next_version(earlier: Sequence[Version], entry: Entry | None) -> Version:
    """Return the version that replaces `earlier`, now that the journal holds `entry`."""
    change = _hash_change(earlier, entry)
    seen = frozenset([change]).union(*(version.seen for version in earlier))
    if entry is None:
        return Version(seen)
    local = [(version, parts_of(version.entry)) for version in earlier if version.entry]
    set_by = {}
    for part, value in parts_of(entry).items():
        changes = {version.change_of(part) for version, parts in local if part in parts and parts[part] == value}
        set_by[part] = changes.pop() if len(changes) == 1 else change
    usual = Counter(set_by.values()).most_common(1)[0][0]
    others = {part: each for part, each in set_by.items() if each != usual}
    return Version(seen, entry._replace(id=0), {"": usual} | others)
