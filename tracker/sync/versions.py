"""Model the versions of a question that different computers hold, and decide which are still current.

- A part is a piece of a question that can change on its own: a field, or one tag, forecast, note or correction.
- A change is one edit. Its id is a digest of the earlier changes and the result, so no clock is needed.
- A version is a snapshot of the question with the ids of all the changes that it has seen. It supersedes any version
  whose changes are all among those.

So `latest_versions` is commutative, associative and idempotent. If it leaves several, `merge.py` combines them.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tracker.questions.digests import digest, fingerprint
from tracker.questions.records import Entry

_SPECIAL_FIELDS = ("id", "uid", "kind", "asked_at", "asked_on", "batch", "due", "closes_at")
_COLLECTIONS = ("tags", "forecasts", "notes", "corrections")
FIELDS = [name for name in Entry._fields if name not in (*_SPECIAL_FIELDS, *_COLLECTIONS)]  # Each changes on its own.
_UNDONE = "undone"
type Parts = dict[str, Any]


class Version(NamedTuple):
    """A snapshot of a question, with the ids of the changes that led to it."""

    seen: frozenset[str]
    entry: Entry | None = None  # None if the question was deleted.
    set_by: Mapping[str, str] = {}  # The change that last set each part. The key "" is the default.

    def change_of(self, part: str) -> str:
        """Return the id of the change that last set this part."""
        return self.set_by.get(part) or self.set_by[""]


def mark_undone(deletion: Version) -> Version:
    """Mark a deletion as an undone add. Unlike a deleted question, that one may be imported again."""
    return deletion._replace(set_by={"": _UNDONE})


def is_undone(version: Version) -> bool:
    return version.set_by.get("") == _UNDONE


def parts_of(entry: Entry) -> Parts:
    """Split a question into its parts, keyed by names such as "title", "tag work" or "forecast UID"."""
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
    """Return the versions that no other supersedes, in an order that is the same on every computer."""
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
    """Return the version for an unsent change that was found in a restored backup.

    The change may have been sent and reverted after the backup was made. So this version supersedes nothing, and any
    version that has seen the change supersedes it.
    """
    change = _hash_change(earlier, entry)
    return Version(frozenset([change]), entry and entry._replace(id=0), {"": change} if entry else {})


def next_version(earlier: Sequence[Version], entry: Entry | None) -> Version:
    """Return the version that replaces `earlier`, now that the journal holds `entry`."""
    change = _hash_change(earlier, entry)
    seen = frozenset([change]).union(*(version.seen for version in earlier))
    if entry is None:
        return Version(seen)
    earlier_parts = [(version, parts_of(version.entry)) for version in earlier if version.entry]
    set_by = {}
    for part, value in parts_of(entry).items():
        changes = {
            version.change_of(part) for version, parts in earlier_parts if part in parts and parts[part] == value
        }
        set_by[part] = changes.pop() if len(changes) == 1 else change
    default_change = Counter(set_by.values()).most_common(1)[0][0]
    exceptions = {part: each for part, each in set_by.items() if each != default_change}
    return Version(seen, entry._replace(id=0), {"": default_change} | exceptions)
