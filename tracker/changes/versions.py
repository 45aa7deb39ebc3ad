"""The versions of one question that computers hold, and which of them are still current.

Every change is marked by a digest of what it replaced and what it left, so no clock or identity is needed. A version
lists the marks that it has seen, and replaces any version whose marks are all among them. What is left of two lists
of versions is their merge, which is therefore commutative, associative and idempotent. `combining.py` makes one
question of it.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tracker.records import Entry

FIELDS = ("title", "criteria", "unit", "every", "series", "snoozed_until", "amended", "resolution")
Parts = dict[str, Any]


class Version(NamedTuple):
    seen: frozenset[str]
    entry: Entry | None = None  # None if the question was deleted.
    marks: Mapping[str, str] = {}  # The change that last set each part. "" stands for all that are not named.

    def mark(self, part: str) -> str:
        return self.marks.get(part) or self.marks[""]


def digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(errors="replace"), digest_size=8).hexdigest()


def fingerprint(entry: Entry | None) -> str | None:
    return entry and digest(entry._replace(id=0))


def parts_of(entry: Entry) -> Parts:
    """The things in a question that can change apart from each other."""
    parts = {name: getattr(entry, name) for name in FIELDS}
    parts["asked"] = entry.asked_at, entry.asked_on, entry.batch
    parts["deadline"] = entry.due and (entry.due, entry.closes_at)
    parts |= {f"tag {name}": name for name in entry.tags}
    parts |= {f"forecast {each.uid}": each for each in entry.forecasts}
    repeats = Counter[str]()
    for name, items in (("note", entry.notes), ("correction", entry.corrections)):
        for each in items:
            repeats[key := f"{name} {digest(each)}"] += 1
            parts[f"{key} {repeats[key]}"] = each
    return parts


def merge(versions: Iterable[Version]) -> list[Version]:
    distinct = {version.seen: version for version in versions}
    current = (version for seen, version in distinct.items() if not any(seen < other for other in distinct))
    return sorted(current, key=lambda version: sorted(version.seen))


def first_version(entry: Entry) -> Version:
    """Marked by its contents, so that two copies of a journal start out agreed."""
    mark = digest(entry := entry._replace(id=0))
    return Version(frozenset([mark]), entry, {"": mark})


def _mark(earlier: Sequence[Version], result: str | None) -> str:
    return digest((sorted(mark for version in earlier for mark in version.seen), result))


def restored_version(earlier: Sequence[Version], entry: Entry | None) -> Version:
    """For a change that a backup had yet to send, and that may since have been taken back.

    It replaces nothing, and if it was sent after all, whatever followed replaces it.
    """
    mark = _mark(earlier, fingerprint(entry))
    return Version(frozenset([mark]), entry and entry._replace(id=0), {"": mark} if entry else {})


def next_version(earlier: Sequence[Version], entry: Entry | None) -> Version:
    """The one that replaces `earlier`, now that the journal holds `entry`."""
    mark = _mark(earlier, fingerprint(entry))
    seen = frozenset([mark]).union(*(version.seen for version in earlier))
    if entry is None:
        return Version(seen)
    held = [(version, parts_of(version.entry)) for version in earlier if version.entry]
    marks = {}
    for part, value in parts_of(entry).items():
        set_by = {version.mark(part) for version, parts in held if part in parts and parts[part] == value}
        marks[part] = set_by.pop() if len(set_by) == 1 else mark
    usual = Counter(marks.values()).most_common(1)[0][0]
    return Version(
        seen, entry._replace(id=0), {"": usual} | {part: each for part, each in marks.items() if each != usual}
    )
