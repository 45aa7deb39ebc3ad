"""The uids of a table's questions. Two rows get the same one only if they are the same row, read the same way.

It must not depend on the computer, its time zone or the order of the rows, and what goes into it must never change.
The outcome is left out, as it comes later, and so is the id unless nothing else differs, as it may be a row number.
"""

from collections import Counter
from collections.abc import Iterator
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


def _uid(said: _RowKey, *rest: object) -> str:
    """Return a row's uid. Its first half stays the same if only the row's lesser details change."""
    stem = uid_from(normalize_title(said.title), said.created or said.probability)
    return f"{stem[:12]}-{uid_from(*said, *rest)[:12]}"


def uid_as_read_plainly(entry: Entry, stated: RowFacts) -> str:
    """Return the uid that a row with no duplicate gets without --at and --by."""
    first, due = entry.forecasts[0], int(as_number(stated.due)) if stated.due else NO_DEADLINE
    said = _RowKey(
        entry.title, stated.created, first.probability, due, first.belief.crowd, first.why, ",".join(entry.tags)
    )
    return _uid(said, None, None)


def lasting_ids(questions: SheetQuestions) -> list[str]:
    """Return each question's uuid, or "" if it has none to itself."""
    uuids = questions.rows.uuid.array(str, object)[questions.first].tolist()
    uses = Counter(uuids)
    return [uuid if uses[uuid] == 1 else "" for uuid in uuids]


def uids_of(questions: SheetQuestions, titles: list[str], defaults: Defaults) -> Iterator[str]:
    rows, first = questions.rows, questions.first
    created = rows.created.written.array(date_if_midnight, object)[questions.earliest_rows[questions.groups]]
    whys = rows.why.array(lambda why: why, object)[first]
    tags = rows.tags.array(lambda names: ",".join(names or ()), object)[first]
    chances, crowds = rows.probability[first].tolist(), nan_to_none(rows.crowd[first])
    everything = list(
        map(_RowKey, titles, created, chances, questions.stated_due.tolist(), crowds, whys, tags, strict=True)
    )

    uses, numbers, apart = Counter(everything), Counter[object](), {}
    twins = (index for index, said in enumerate(everything) if uses[said] > 1)
    for index in sorted(twins, key=questions.outcome.__getitem__):
        its_id = rows.id[first[index]]
        numbers[everything[index], its_id] += 1
        apart[index] = its_id, numbers[everything[index], its_id]
    for index, (uuid, said) in enumerate(zip(lasting_ids(questions), everything, strict=True)):
        yield uid_from(uuid, 1) if uuid else _uid(said, defaults.at, defaults.by, *apart.get(index, ()))
