"""Pairs the rows of a re-imported file with the `RowRecord`s that were saved when it was imported before.

"Namesakes" are rows with the same title, first probability and date. Their "details" (id, deadline, reason, tags and
crowd probability) tell them apart, and "twins" share those too. A row is left unpaired if a wrong guess could change
the wrong question.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from operator import eq

from tracker.importing.rows import FileRow
from tracker.questions.records import Entry
from tracker.store.imported_rows import RowRecord

MAX_COMPARISONS = 250_000

type Details = tuple[object, ...]
type Pair = tuple[FileRow, RowRecord]


def pair_with_records(rows: Sequence[FileRow], records: Sequence[RowRecord], stored: Mapping[str, Entry]) -> list[Pair]:
    """Pair rows with records of the same title, first probability and date, if nothing else disagrees."""
    namesakes: dict[object, tuple[list[FileRow], list[RowRecord]]] = defaultdict(lambda: ([], []))
    for row in rows:
        namesakes[row.record.title_hash, row.record.probability, row.record.created][0].append(row)
    for record in records:
        namesakes[record.title_hash, record.probability, record.created][1].append(record)
    pairs = []
    for own_rows, own_records in namesakes.values():
        if len(own_rows) == len(own_records) == 1:
            pairs.append((own_rows[0], own_records[0]))
        elif own_rows and own_records:
            pairs += _pair_namesakes(own_rows, own_records, stored)
    pairs = [(row, record) for row, record in pairs if not _is_another_question(row.record, record)]
    return _drop_contested_pairs(pairs, rows)


def _is_another_question(new: RowRecord, old: RowRecord) -> bool:
    """Return whether two records differ in a field that identifies the question.

    The deadline, --at and --by count only if the row has no date of its own.
    """
    names = ("id_hash", "file_date") if new.created else ("id_hash", "file_date", "due", "at_option", "by_option")
    return _disagree([getattr(new, name) for name in names], [getattr(old, name) for name in names])


def _disagree(ours: Sequence[object], theirs: Sequence[object]) -> bool:
    """Return whether the sequences differ at any position where both have a value."""
    return any(None not in pair and pair[0] != pair[1] for pair in zip(ours, theirs, strict=True))


def _details(record: RowRecord) -> Details:
    return record.id_hash, record.due, record.reason_hash, record.tags_hash, record.crowd


def _pair_namesakes(rows: list[FileRow], records: list[RowRecord], stored: Mapping[str, Entry]) -> Iterator[Pair]:
    """Pair rows with records by their details, best agreement first. Ties are left unpaired."""
    twin_rows, twin_records = defaultdict(list), defaultdict(list)
    for row in rows:
        twin_rows[_details(row.record)].append(row)
    for record in records:
        if not _is_from_another_version(record, rows[0].record):
            twin_records[_details(record)].append(record)
    for details in [each for each in twin_rows if each in twin_records]:
        yield from _pair_twins(twin_rows.pop(details), twin_records.pop(details), stored)
    if len(twin_rows) * len(twin_records) > MAX_COMPARISONS:
        return

    by_agreement = defaultdict(list)
    for ours, theirs in product(twin_rows, twin_records):
        if not _disagree(ours, theirs):
            by_agreement[sum(map(eq, ours, theirs, strict=True))].append((ours, theirs))
    for agreement in sorted(by_agreement, reverse=True):
        free = [
            (ours, theirs) for ours, theirs in by_agreement[agreement] if ours in twin_rows and theirs in twin_records
        ]
        row_uses, record_uses = Counter(ours for ours, _ in free), Counter(theirs for _, theirs in free)
        for ours, theirs in free:
            if row_uses[ours] == record_uses[theirs] == 1:
                yield from _pair_twins(twin_rows[ours], twin_records[theirs], stored)
        for ours, theirs in free:
            twin_rows.pop(ours, None)
            twin_records.pop(theirs, None)


def _is_from_another_version(old: RowRecord, new: RowRecord) -> bool:
    """Return whether a record comes from a version of the file with another date or other options."""
    return _is_another_question(new._replace(id_hash=None, due=None), old)


def _pair_twins(rows: list[FileRow], records: list[RowRecord], stored: Mapping[str, Entry]) -> Iterator[Pair]:
    """Pair rows that differ at most in their outcomes.

    Nothing is paired if the stored questions were edited or deleted and a new outcome could land on the wrong one.
    """
    entries = {record: stored.get(record.question_uid) for record in records}
    is_diverged = any(
        not entry or entry.notes or entry.corrections or len(entry.forecasts) > len(rows[0].entry.forecasts)
        for entry in entries.values()
    )
    outcomes = Counter(_outcome(row.entry) for row in rows)
    has_new_outcome = bool(outcomes - Counter(map(_outcome, entries.values())))
    if (
        is_diverged
        and has_new_outcome
        and len(rows) + len(records) > 2
        and (len(outcomes) > 1 or len(rows) < len(records))
    ):
        return
    # Pair those with the same outcome first, then the rest in order.
    keys: list[Callable[[Entry | None], object]] = [_outcome, lambda _: None]
    for key in keys:
        waiting = defaultdict[object, deque[RowRecord]](deque)
        for record, entry in entries.items():
            waiting[key(entry)].append(record)
        unpaired = []
        for row in rows:
            if queue := waiting[key(row.entry)]:
                del entries[queue[0]]
                yield row, queue.popleft()
            else:
                unpaired.append(row)
        rows = unpaired


def _outcome(entry: Entry | None) -> object:
    return entry.outcome if entry else None


def _drop_contested_pairs(pairs: list[Pair], rows: Sequence[FileRow]) -> list[Pair]:
    """Drop each pair whose record has a detail that its row now lacks and another row has.

    That other row may be the real match, with its title or probability edited.
    """
    unchanged = {row.position for row, record in pairs if _details(row.record) == _details(record)}
    elsewhere = {
        (clue, detail)
        for row in rows
        if row.position not in unchanged
        for clue in (row.record.probability, row.record.title_hash)
        for detail in _details(row.record)
    }
    return [
        (row, record)
        for row, record in pairs
        if not any(
            old not in (None, new) and not elsewhere.isdisjoint([(record.probability, old), (record.title_hash, old)])
            for new, old in zip(_details(row.record), _details(record), strict=True)
        )
    ]
