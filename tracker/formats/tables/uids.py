"""Computes a stable uid for each question in a table, so that it is recognised when the file is imported again.

A uid must not depend on the computer, its time zone or the order of the rows, and what is hashed must never change. The
outcome is left out, as it is filled in later. The id column may be only a row number, so it is used only to tell
identical rows apart.
"""

from collections import Counter
from datetime import date
from typing import NamedTuple

from tracker.formats.defaults import Defaults
from tracker.formats.reading import RowFacts, uid_from
from tracker.formats.tables.probabilities import nan_to_none
from tracker.formats.tables.questions import SheetQuestions
from tracker.formats.tables.times import date_if_midnight
from tracker.parsing.titles import normalize_title
from tracker.questions.records import Entry, as_number
from tracker.scoring.columns import NO_DEADLINE


class _RowKey(NamedTuple):
    title: str
    created: date | None
    probability: float | None
    due: int
    crowd: float | None
    why: str | None
    tags: str


def _uid(key: _RowKey, *rest: object) -> str:
    """Return a row's uid. Its first half stays the same if only the row's lesser details change."""
    title, created, *details = key
    written = created and str(created)  # Spelling a time is slow, so it is done once.
    stem = uid_from(normalize_title(title), written or key.probability)
    return f"{stem[:12]}-{uid_from(title, written, *details, *rest)[:12]}"


def uid_as_read_plainly(entry: Entry, facts: RowFacts) -> str:
    """Return the uid that a row with no duplicate gets without --at and --by."""
    first, due = entry.forecasts[0], int(as_number(facts.due)) if facts.due else NO_DEADLINE
    key = _RowKey(
        entry.title, facts.created, first.probability, due, first.belief.crowd, first.why, ",".join(entry.tags)
    )
    return _uid(key, None, None)


def lasting_ids(questions: SheetQuestions) -> list[str]:
    """Return each question's uuid, or "" if it has none to itself."""
    uuids = questions.rows.uuid.array(str, object)[questions.first].tolist()
    uses = Counter(uuids)
    return [uuid if uses[uuid] == 1 else "" for uuid in uuids]


def uids_of(questions: SheetQuestions, titles: list[str], defaults: Defaults) -> list[str]:
    rows, first = questions.rows, questions.first
    created = rows.created.written.array(date_if_midnight, object)[questions.earliest_rows[questions.groups]]
    whys = rows.why.array(lambda why: why, object)[first]
    tags = rows.tags.array(lambda names: ",".join(names or ()), object)[first]
    chances, crowds = rows.probability[first].tolist(), nan_to_none(rows.crowd[first])
    keys = list(map(_RowKey, titles, created, chances, questions.stated_due.tolist(), crowds, whys, tags, strict=True))

    uses, numbers, tiebreakers = Counter(keys), Counter[object](), {}
    duplicates = (index for index, key in enumerate(keys) if uses[key] > 1)
    for index in sorted(duplicates, key=questions.outcome.__getitem__):
        its_id = rows.id[first[index]]
        numbers[keys[index], its_id] += 1
        tiebreakers[index] = its_id, numbers[keys[index], its_id]
    return [
        uid_from(uuid, 1) if uuid else _uid(key, defaults.at, defaults.by, *tiebreakers.get(index, ()))
        for index, (uuid, key) in enumerate(zip(lasting_ids(questions), keys, strict=True))
    ]
