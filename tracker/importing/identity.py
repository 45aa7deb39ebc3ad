"""Which of the journal's questions a file is talking about. A question twice is a nuisance; two made one is a loss."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from sqlalchemy import Connection

from tracker.formats.defaults import Defaults
from tracker.formats.reading import Hints
from tracker.formats.spreadsheet import batch_of
from tracker.formats.tables.uids import uid_as_read_plainly
from tracker.importing.likeness import Fit, Row, details, fit_in_time, is_imported, probabilities, titles
from tracker.importing.pairing import pair_up
from tracker.parsing.titles import normalize_title
from tracker.questions.records import Entry
from tracker.store import entries
from tracker.store.filtering import EVERY_QUESTION

MOST_CANDIDATES, _MOST_COMPARED = 9, 100
_SAME_IMPORT = "it came in with questions that this file holds too"


@dataclass
class Matches:
    """Rows are given by their place in the file. Any that is in none of these is new."""

    known: dict[int, Entry] = field(default_factory=dict)
    doubts: dict[int, list[Entry]] = field(default_factory=dict)  # With the questions that each may be, if not deleted.
    deleted: set[int] = field(default_factory=set)


class Identifier:
    def __init__(self, connection: Connection, defaults: Defaults) -> None:
        self.held = {entry.uid: entry for entry in entries.load_entries(connection, EVERY_QUESTION)}
        self.deleted = entries.deleted_uids(connection)
        self._defaults, self._matches = defaults, Matches()

    def identify(self, found: list[tuple[Entry, Hints]]) -> Matches:
        self._by_lasting_id({place: each for place, each in enumerate(found) if not each[1].stated})
        rows = [Row(place, entry, hints.stated) for place, (entry, hints) in enumerate(found) if hints.stated]
        self._matches.deleted.update(row.place for row in rows if row.entry.uid in self.deleted)
        graves = self._graves(rows)
        left = self._by_title([row for row in rows if row.place not in self._matches.deleted], graves)
        self._under_another_title(self._among_the_deleted(left, graves))
        return self._matches

    def _by_lasting_id(self, found: dict[int, tuple[Entry, Hints]]) -> None:
        by_moment, in_file = defaultdict(list), {entry.uid for entry, _ in found.values()}
        for held in self.held.values() if found else ():
            by_moment[held.asked_at].append(held)
        for place, (entry, hints) in found.items():
            if entry.uid in self.held:
                self._matches.known[place] = self.held[entry.uid]
            elif entry.uid in self.deleted or (hints.other_forms and self.deleted.issuperset(hints.other_forms)):
                self._matches.deleted.add(place)
            elif hints.uid_if_titled:
                retitled = [
                    old for old in by_moment[entry.asked_at] if old.uid in map(hints.uid_if_titled, titles(old))
                ]
                if len(retitled) == 1 and retitled[0].uid not in in_file:
                    self._matches.known[place] = retitled[0]

    def _graves(self, rows: list[Row]) -> dict[str, list[str]]:
        """The uids of deleted questions that no row has, by their first half."""
        graves = defaultdict(list)
        for uid in self.deleted - {row.entry.uid for row in rows}:
            graves[uid.partition("-")[0]].append(uid)
        return dict(graves)

    def _by_title(self, rows: list[Row], graves: dict[str, list[str]]) -> list[tuple[Row, list[Entry]]]:
        """Gives the rows that are left, each with the questions that it may be."""
        rows_of, questions_of = defaultdict(list), defaultdict(list)
        for row in rows:
            rows_of[normalize_title(row.entry.title)].append(row)
        claimed = {entry.uid for entry in self._matches.known.values()}
        for entry in self.held.values() if rows else ():
            if entry.belief.probability is not None and entry.uid not in claimed:
                for title in {normalize_title(each) for each in titles(entry)}:
                    questions_of[title].append(entry)
        pairs, left = [], []
        for title, own in rows_of.items():
            pairing = pair_up(own, questions_of[title], self._defaults) if title in questions_of else None
            pairs += pairing.pairs if pairing else []
            left += pairing.left if pairing else [(row, []) for row in own]
        uses, rivals = Counter(entry.uid for _, entry in pairs), _Rivals(rows, [row for row, _ in left])
        for row, entry in pairs:
            may_be_deleted = _stem(row) in graves and not self._says_when(row) and not row.stated.created
            # Two rows may fit one question by two titles that it has had.
            if row.entry.uid == entry.uid or not (uses[entry.uid] > 1 or may_be_deleted or rivals.exist(row, entry)):
                self._matches.known[row.place] = entry
            else:
                left.append((row, [entry]))
        claimed = {entry.uid for entry in self._matches.known.values()}
        return [(row, [each for each in candidates if each.uid not in claimed]) for row, candidates in left]

    def _says_when(self, row: Row) -> bool:
        return not row.stated.created and bool(row.stated.due or self._defaults.at or self._defaults.by)

    def _among_the_deleted(self, left: list[tuple[Row, list[Entry]]], graves: dict[str, list[str]]) -> list[Row]:
        """Only its uid is known of a deleted question. Gives the rows that are still unaccounted for."""
        by_graves, unaccounted = defaultdict(list), []
        for row, candidates in left:
            its_graves = set(self._former_graves(row)) if self.deleted else set()
            if not self._says_when(row):
                its_graves.update(graves.get(_stem(row), ()))
            if its_graves:
                by_graves[frozenset(its_graves)].append((row, candidates))
            elif candidates or (self.deleted and uid_as_read_plainly(row.entry, row.stated) in self.deleted):
                self._matches.doubts[row.place] = candidates
            else:
                unaccounted.append(row)
        for shared, own in by_graves.items():
            for row, candidates in own:
                if len(own) <= len(shared) and not candidates:
                    self._matches.deleted.add(row.place)
                else:
                    self._matches.doubts[row.place] = candidates
        return unaccounted

    def _former_graves(self, row: Row) -> Iterator[str]:
        """Earlier releases numbered the rows of a title from 1, and a bad row that was skipped left a gap."""
        number = gaps = 0
        while gaps < 2:
            number += 1
            uids = row.former_uids(number)
            yield from uids & self.deleted
            gaps = 0 if any(uid in self.deleted or uid in self.held for uid in uids) else gaps + 1

    def _under_another_title(self, rows: list[Row]) -> None:
        """A row may be an imported question that no other row is, if they share two clues."""
        matches = self._matches
        if not rows:
            return
        claimed = {entry.uid for entry in matches.known.values()}
        imports = {entry.forecasts[0].recorded_at for entry in matches.known.values()}
        by_clues = defaultdict(list)
        for entry in self.held.values():
            if entry.uid in claimed or entry.belief.probability is None or not is_imported(entry):
                continue
            clues: list[object] = [entry.asked_on if entry.batch is None else entry.batch]
            clues += [_SAME_IMPORT] if entry.forecasts[0].recorded_at in imports else []
            for chance in probabilities(entry):
                for pair in combinations([*clues, chance], 2):
                    by_clues[pair].append(entry)
        for row in rows:
            stated = row.stated
            date_or_id = row.entry.asked_on if stated.created else batch_of(stated.id) or None
            pairs = combinations([date_or_id, _SAME_IMPORT, row.probability], 2)
            alike = (each for pair in pairs for each in by_clues.get(pair, [])[:_MOST_COMPARED])
            found = {each.uid: each for each in alike if fit_in_time(row, each, self._defaults) is not Fit.NONE}
            if found:
                matches.doubts[row.place] = list(found.values())[:MOST_CANDIDATES]


class _Rivals:
    """A row that differs from a question may have taken over its title, while the question's own row has another."""

    def __init__(self, rows: list[Row], left: list[Row]) -> None:
        self._rows, self._left = rows, left

    @cached_property
    def _stated(self) -> set[tuple[object, ...]]:
        """Many rows share their tags, so those count only on one that is left over."""
        found: set[tuple[object, ...]] = {(row.probability, row.entry.tags) for row in self._left}
        return found | {
            (row.probability, each) for row in self._rows for each in (*details(row.entry), row.stated.created)
        }

    def exist(self, row: Row, entry: Entry) -> bool:
        lacking = {*details(entry), entry.tags} - {*details(row.entry), row.entry.tags, ()}
        if row.probability not in probabilities(entry):
            lacking.add(row.stated.created)
        return any((entry.forecasts[0].probability, each) in self._stated for each in lacking)


def _stem(row: Row) -> str:
    return row.entry.uid.partition("-")[0]
