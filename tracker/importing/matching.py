"""Decides whether each row of an imported file is a stored question, a deleted one, a new one, or uncertain.

A match is certain only if the row has a permanent id, or an earlier import of the same file left a `RowRecord` for it.
A row that merely resembles a stored question is a "doubt" for the user to settle, unless it is dated and would change
nothing. A "tombstone" is the uid of a deleted question.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import chain, islice

from sqlalchemy import Connection

from tracker.formats.reading import Hints, uid_from
from tracker.formats.tables.uids import uid_as_read_plainly
from tracker.importing.rows import FileRow, title_key
from tracker.importing.same_file import pair_with_records
from tracker.parsing.similarity import is_similar
from tracker.questions.records import Entry
from tracker.store import entries
from tracker.store.filtering import EVERY_QUESTION
from tracker.store.imported_rows import RowRecord, load_records

MAX_CANDIDATES, _MAX_COMPARED = 9, 100
_MAX_IMPORT_DELAY = timedelta(days=31)  # How long before its import an undated list may have been written.


@dataclass
class Matches:
    """The result of matching, keyed by each row's position in the file. A row in none of these fields is new."""

    known: dict[int, Entry] = field(default_factory=dict)
    records: dict[int, RowRecord] = field(default_factory=dict)  # The import record that matched each known row.
    unchanged: set[int] = field(default_factory=set)
    # The candidate questions for each uncertain row. An empty list means that it may be a deleted question.
    doubts: dict[int, list[Entry]] = field(default_factory=dict)
    deleted: set[int] = field(default_factory=set)


class Matcher:
    """Matches one file's rows against the journal, and collects the results in `matches`."""

    def __init__(self, connection: Connection, path: str | None) -> None:
        self.stored = {entry.uid: entry for entry in entries.load_entries(connection, EVERY_QUESTION)}
        self.tombstones = entries.deleted_uids(connection)
        self.matches = Matches()
        self._own_records: dict[str, RowRecord] = {}
        self._other_records: dict[str, list[RowRecord]] = defaultdict(list)
        for record in load_records(connection):
            if path is None or record.path != path:
                self._other_records[record.question_uid].append(record)
            elif record.question_uid in self.stored or record.question_uid in self.tombstones:
                self._own_records[record.question_uid] = record
        self._claimed: set[str] = set()  # The uids of the questions that a row has already matched.

    def match_by_id(self, rows: dict[int, tuple[Entry, Hints]]) -> None:
        """Match rows from tracker, Fatebook or PredictionBook. Fatebook's id is the moment of asking."""
        by_moment, in_file = defaultdict(list), {entry.uid for entry, _ in rows.values()}
        for entry in self.stored.values() if rows else ():
            by_moment[entry.asked_at].append(entry)
        for position, (entry, hints) in rows.items():
            if entry.uid in self.stored:
                self.matches.known[position] = self.stored[entry.uid]
            elif entry.uid in self.tombstones or (hints.other_forms and self.tombstones.issuperset(hints.other_forms)):
                self.matches.deleted.add(position)
            elif hints.uid_if_titled:
                retitled = [old for old in by_moment[entry.asked_at] if old.uid in map(hints.uid_if_titled, old.titles)]
                if len(retitled) == 1 and retitled[0].uid not in in_file:
                    self.matches.known[position] = retitled[0]
        self._claimed.update(entry.uid for entry in self.matches.known.values())

    def match_rows(self, rows: list[FileRow], changes_nothing: Callable[[FileRow, Entry], bool]) -> None:
        """Match rows that have no permanent id: by import record, then by tombstone, then by content."""
        paired = self._match_own_records(rows)
        rows = [row for row in rows if row.position not in paired and not self._claim_tombstone(row)]
        if rows:
            self._match_unchanged(rows, changes_nothing)
            self._find_doubts([row for row in rows if row.position not in self.matches.unchanged])

    def _match_own_records(self, rows: list[FileRow]) -> set[int]:
        """Match rows to the records of earlier imports of this file, and return the matched rows' positions."""
        paired = set()
        for row, record in pair_with_records(rows, list(self._own_records.values()), self.stored):
            entry = self.stored.get(record.question_uid)
            if entry and _date_options_conflict(row, record, entry):
                continue
            paired.add(row.position)
            self._claimed.add(record.question_uid)
            if entry:
                self.matches.known[row.position], self.matches.records[row.position] = entry, record
            else:
                self.matches.deleted.add(row.position)
        return paired

    def _claim_tombstone(self, row: FileRow) -> bool:
        """Record the row as deleted if it has a deleted question's uid, and return whether it has.

        This covers questions that were imported from another path, or by a release that kept no import records.
        """
        for uid in _possible_uids(row) if self.tombstones else ():
            if uid in self.tombstones and uid not in self._claimed and not self._has_another_id(row, uid):
                self._claimed.add(uid)
                self.matches.deleted.add(row.position)
                return True
        return False

    def _match_unchanged(self, rows: list[FileRow], changes_nothing: Callable[[FileRow, Entry], bool]) -> None:
        """Record as unchanged each dated row that agrees with a stored question in everything."""
        alike = self._index_by_title(lambda entry: [(entry.forecasts[0].probability, entry.outcome, entry.asked_on)])
        for row in rows:
            key = title_key(row.entry.title), row.record.probability, row.entry.outcome
            groups = [alike.get((*key, day), []) for day in _day_and_neighbours(row.day)]
            for entry in islice(chain.from_iterable(map(reversed, groups)), _MAX_COMPARED):
                if entry.uid not in self._claimed and self._could_match(row, entry) and changes_nothing(row, entry):
                    self.matches.unchanged.add(row.position)
                    self._claimed.add(entry.uid)
                    break
            for group in groups:  # This keeps the work linear when many rows are alike.
                while group and group[-1].uid in self._claimed:
                    group.pop()

    def _find_doubts(self, rows: list[FileRow]) -> None:
        """Record the rows that resemble a stored or deleted question, with the candidates for each."""
        by_title = self._index_by_title(lambda entry: [(), (entry.asked_on if self._is_dated(entry) else None,)])
        vanished: dict[object, list[Entry]] = defaultdict(list)  # Imported from this file, but now unmatched.
        deleted_titles = set()
        for uid, record in self._own_records.items():
            if uid in self._claimed:
                continue
            if uid in self.stored:
                for clue in {record.id_hash, record.probability} - {None}:
                    vanished[clue].append(self.stored[uid])
            else:
                deleted_titles.add((record.title_hash, record.created))
        # The first half of a row's uid comes from its title, with its date or else its probability.
        unrecorded = self.tombstones - self._claimed - self._own_records.keys() - self._other_records.keys()
        deleted_stems = {uid.partition("-")[0] for uid in unrecorded}

        for row in rows:
            title = title_key(row.entry.title)
            keys = [(title, day) for day in (*_day_and_neighbours(row.day), None)] if row.day else [(title,)]
            candidates = self._candidates(row, chain.from_iterable(by_title.get(key, ()) for key in keys))
            if not candidates:
                same_clue = chain(vanished.get(row.record.id_hash, ()), vanished.get(row.record.probability, ()))
                candidates = self._candidates(row, same_clue, similar_to=title)
            may_be_deleted = (row.record.title_hash, row.record.created) in deleted_titles
            if candidates or may_be_deleted or row.entry.uid.partition("-")[0] in deleted_stems:
                self.matches.doubts[row.position] = candidates

    def _candidates(self, row: FileRow, nearby: Iterable[Entry], similar_to: str | None = None) -> list[Entry]:
        possible = {entry.uid: entry for entry in islice(nearby, _MAX_COMPARED) if self._could_match(row, entry)}
        similar = (
            each for each in possible.values() if similar_to is None or is_similar(similar_to, title_key(each.title))
        )
        return list(islice(similar, MAX_CANDIDATES))

    def _index_by_title(
        self, keys_of: Callable[[Entry], list[tuple[object, ...]]]
    ) -> dict[tuple[object, ...], list[Entry]]:
        """Index the unclaimed yes/no questions by each title that they have had, followed by each of these keys."""
        index = defaultdict(list)
        for entry in self.stored.values():
            if entry.uid not in self._claimed and entry.belief.probability is not None:
                for title in set(map(title_key, entry.titles)):
                    for key in keys_of(entry):
                        index[title, *key].append(entry)
        return index

    def _could_match(self, row: FileRow, entry: Entry) -> bool:
        """Return whether the row could be this question, judging by their dates and ids."""
        if self._has_another_id(row, entry.uid):
            return False
        is_from_another_file = entry.uid in self._other_records and entry.uid not in self._own_records
        if row.day and (self._is_dated(entry) or is_from_another_file):
            return row.entry.asked_at == entry.asked_at or was_asked_around(entry, row.day)
        if row.day:  # All that is known of an undated question is that it was asked by the day of its import.
            return row.day <= entry.asked_on
        # A file's own date may be that of its grading, so only an earlier one shows that it is another list.
        file_date = row.record.file_date
        return entry.uid in self._own_records or not file_date or file_date >= entry.asked_on - _MAX_IMPORT_DELAY

    def _is_dated(self, entry: Entry) -> bool:
        record = self._own_records.get(entry.uid)
        return bool(record.created or record.at_option) if record else entry.batch is None

    def _has_another_id(self, row: FileRow, uid: str) -> bool:
        """Return whether the question came only from other files, where its id differed from this row's."""
        ids = {each.id_hash for each in self._other_records.get(uid, ())} - {None}
        return bool(row.record.id_hash and ids) and row.record.id_hash not in ids and uid not in self._own_records


def was_asked_around(entry: Entry, day: date) -> bool:
    """Return whether a question was asked on this day. An undated one may have been written before its import."""
    return day == entry.asked_on or (
        entry.batch is not None and entry.asked_on - _MAX_IMPORT_DELAY <= day < entry.asked_on
    )


def _date_options_conflict(row: FileRow, record: RowRecord, entry: Entry) -> bool:
    """Return whether an --at or a --by that the earlier import lacked does not fit the question."""
    at, by = row.record.at_option, row.record.by_option
    if row.record.created:
        return False
    if at and not record.at_option and not was_asked_around(entry, at):
        return True
    return bool(by and not record.by_option and by < entry.asked_on)


def _possible_uids(row: FileRow) -> Iterator[str]:
    """Yield the uids that any release may have given the row. 0.1.0 and 0.2.0 numbered the rows of each title."""
    yield from (row.entry.uid, uid_as_read_plainly(row.entry, row.facts))
    for title in {row.entry.title, row.facts.former_title}:
        yield uid_from(title, row.facts.created, row.facts.id, 1)


def _day_and_neighbours(day: date | None) -> list[date]:
    """Return the day and those on either side, as a question may have been stored in another time zone."""
    return [day + timedelta(days=shift) for shift in (0, -1, 1)] if day else []
