"""Works out what importing a file would add to the journal and change in it, without writing anything.

"Ours" is the stored version of a question, and "theirs" is the file's. `Hints` are the file reader's notes on how to
identify a question and which of its values were inferred.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

from sqlalchemy import Connection

from tracker import clock
from tracker.errors import OldListError, quoted_list
from tracker.formats.reading import FileContents, Hints, LazyItems, uid_from
from tracker.importing.matching import Matcher, was_asked_around
from tracker.importing.refresh import Refresh
from tracker.importing.rows import FileRow, build_record
from tracker.questions.records import FILE, Entry
from tracker.questions.rules.timeline import FILE_NOTE
from tracker.shell import inline_command
from tracker.store import entries
from tracker.store.imported_rows import RowRecord
from tracker.store.sqlite import change_counter, driver_of
from tracker.sync.merge import merge, new_conflicts
from tracker.sync.versions import first_version, latest_versions, parts_of

MAX_NAMED_IDS = 10
NEW = "new"


class Doubt(NamedTuple):
    """A row that may or may not be an existing question, which the user has to decide."""

    row: Entry
    candidates: list[Entry]  # Empty if it may be a question that was deleted.
    is_plain: bool  # Whether it has one candidate, and differs from that by a new outcome at most.


class Choices(NamedTuple):
    """The user's decisions on conflicts and on uncertain rows."""

    prefer_file: bool = False
    new: bool = False
    answers: Mapping[str, str] = {}  # For a row's uid: the uid of the question that it is, or NEW.


NO_CHOICES = Choices()


class NewQuestion(NamedTuple):
    entry: Entry
    record: RowRecord | None  # None if the file gives the question a permanent id.


@dataclass
class Plan:
    """Everything that an import would write, and what to tell the user about it."""

    counter: int  # The journal's change counter, which must be the same when the plan is applied.
    new: list[NewQuestion] | LazyItems[NewQuestion]
    changed: list[tuple[Entry, Entry]] = field(default_factory=list)  # Each before and after.
    pairings: list[RowRecord] = field(default_factory=list)  # New or changed records of stored questions.
    doubts: list[Doubt] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def plan_import(connection: Connection, contents: FileContents, choices: Choices) -> Plan:
    counter = change_counter(driver_of(connection))
    if entries.next_id(connection) == 1 and not entries.deleted_uids(connection):
        plan = Plan(counter, LazyItems(len(contents.entries), lambda: _all_new_questions(contents)))
    else:
        plan = _Planner(connection, contents, choices).build(counter)
    if contents.age and plan.new:
        # A list with outcomes carries the date when they were added, so do not suggest that for --at.
        is_graded = contents.outcomes["open"] < len(contents.entries)
        raise OldListError(contents.age.cause, None if is_graded or not contents.age.day else str(contents.age.day))
    return plan


def _with_hints(contents: FileContents) -> Iterator[tuple[Entry, Hints]]:
    return zip(contents.entries, contents.hints or repeat(Hints()), strict=False)


def _all_new_questions(contents: FileContents) -> Iterator[NewQuestion]:
    # Doing one step for a whole chunk, and then the next, is quicker than taking each row through all the steps.
    for chunk in entries.chunks(_with_hints(contents)):
        yield from [_new_question(entry, hints, contents) for entry, hints in chunk]


def _new_question(entry: Entry, hints: Hints, contents: FileContents) -> NewQuestion:
    record = hints.stated and build_record(entry, hints.stated, contents)
    return NewQuestion(contents.defaults.apply_to(entry), record)


class _Planner:
    """Plans an import into a journal that already has questions."""

    def __init__(self, connection: Connection, contents: FileContents, choices: Choices) -> None:
        self._contents, self._choices, self._now = contents, choices, clock.now()
        self._items = list(_with_hints(contents))
        self._rows = {
            position: FileRow(position, entry, hints.stated, build_record(entry, hints.stated, contents))
            for position, (entry, hints) in enumerate(self._items)
            if hints.stated
        }
        self._matcher = matcher = Matcher(connection, contents.path)
        self._tags_in_use = {tag for entry in matcher.stored.values() for tag in entry.tags}
        matcher.match_by_id({position: each for position, each in enumerate(self._items) if position not in self._rows})
        matcher.match_rows(list(self._rows.values()), self._changes_nothing)
        self._matches = matcher.matches
        self._candidate_counts = Counter(
            entry.uid for candidates in self._matches.doubts.values() for entry in candidates
        )

    def build(self, counter: int) -> Plan:
        new: list[NewQuestion] = []
        plan, matches = Plan(counter, new), self._matches
        for position, (theirs, hints) in enumerate(self._items):
            answer = self._chosen_match(position)
            if position in matches.known:
                self._plan_update(plan, position, matches.known[position], is_chosen=False)
            elif position in matches.doubts and answer is None:
                plan.doubts.append(self._build_doubt(position))
            elif answer not in (None, NEW):
                self._plan_update(plan, position, self._matcher.stored[str(answer)], is_chosen=True)
            elif position not in matches.deleted and position not in matches.unchanged:
                new.append(
                    _new_question(theirs._replace(id=0, uid=self._unused_uid(theirs.uid)), hints, self._contents)
                )
                for old in filter(None, map(self._matcher.stored.get, hints.other_forms)):
                    conflict = f"{old.label}: the file now divides its options differently, so you may delete it"
                    plan.conflicts.append(conflict)
        plan.conflicts = list(dict.fromkeys(plan.conflicts))
        plan.remarks += self._remarks(plan)
        return plan

    def _chosen_match(self, position: int) -> str | None:
        """Return the uid of the question that the user chose for an uncertain row, NEW, or None if undecided."""
        candidates = self._matches.doubts.get(position)
        if candidates is None:
            return None
        answer = self._choices.answers.get(self._items[position][0].uid, NEW if self._choices.new else None)
        if answer is None and self._choices.prefer_file and self._has_sole_candidate(position):
            return candidates[0].uid
        return answer if answer == NEW or any(each.uid == answer for each in candidates) else None

    def _has_sole_candidate(self, position: int) -> bool:
        """Return whether the row has exactly one candidate, which is no other row's candidate."""
        candidates = self._matches.doubts[position]
        return len(candidates) == 1 and self._candidate_counts[candidates[0].uid] == 1

    def _build_doubt(self, position: int) -> Doubt:
        row, candidates = self._rows[position], self._matches.doubts[position]
        is_plain = False
        if self._has_sole_candidate(position) and (not row.day or was_asked_around(candidates[0], row.day)):
            ours, refresh = candidates[0], self._refresh(position, candidates[0])
            # A remark that comes with the outcome does not count as a difference.
            without_grading = refresh.entry._replace(resolution=ours.resolution, snoozed_until=ours.snoozed_until)
            is_same = without_grading._replace(notes=ours.notes, corrections=ours.corrections) == ours
            is_plain = is_same and not refresh.conflicts
        return Doubt(row.entry, candidates, is_plain)

    def _refresh(self, position: int, ours: Entry, *, prefer_file: bool = False) -> Refresh:
        return Refresh(ours, *self._items[position], self._now, self._tags_in_use, prefer_file=prefer_file)

    def _changes_nothing(self, row: FileRow, entry: Entry) -> bool:
        refresh = self._refresh(row.position, entry)
        return refresh.entry == entry and not refresh.conflicts

    def _plan_update(self, plan: Plan, position: int, ours: Entry, *, is_chosen: bool) -> None:
        """Add to the plan what a row changes in its stored question. `is_chosen` means the user matched them."""
        theirs, prefer_file = self._items[position][0], self._choices.prefer_file or is_chosen
        if self._contents.is_lossless and ours.kind == theirs.kind:
            updated = _merge(ours, theirs, prefer_file)
            plan.remarks += [
                f"{ours.label} was changed on both sides: {each}." for each in new_conflicts(ours, updated)
            ]
        else:
            refresh = self._refresh(position, ours, prefer_file=prefer_file)
            updated = refresh.entry
            if refresh.conflicts:
                plan.conflicts.append(f"{ours.label}: the file differs in {', '.join(refresh.conflicts)}")
        if updated != ours:
            plan.changed.append((ours, updated))
        if position in self._rows:
            old, record = self._matches.records.get(position), self._rows[position].record
            if old:  # Options that were left out this time still say which import this was.
                options = ("file_date", "at_option", "by_option")
                record = old._replace(
                    **{name: new for name, new in record._asdict().items() if new or name not in options}
                )
            if (record := record._replace(question_uid=ours.uid)) != old:
                plan.pairings.append(record)

    def _unused_uid(self, uid: str) -> str:
        while uid in self._matcher.stored or uid in self._matcher.tombstones:  # Another file had an identical row.
            uid = f"{uid[:13]}{uid_from(uid)[:12]}"
        return uid

    def _remarks(self, plan: Plan) -> Iterator[str]:
        if corrected := sorted(after.id for before, after in plan.changed if _was_corrected(before, after)):
            ids = ", ".join(f"#{number}" for number in corrected[:MAX_NAMED_IDS])
            more = f" and {len(corrected) - MAX_NAMED_IDS:,} more" if len(corrected) > MAX_NAMED_IDS else ""
            yield f"Corrected from the file, as {inline_command('show')} tells: {ids}{more}."
        if deleted := sorted(self._matches.deleted):
            titles = quoted_list([self._items[position][0].title for position in deleted], most=3)
            yield f"Not brought back, as you deleted them: {titles}."
        stored_titles = {entry.title for entry in self._matcher.stored.values()}
        if namesakes := {each.entry.title for each in plan.new} & stored_titles:
            yield f"Added as new, though the journal has a question of that title: {len(namesakes):,}."


def _merge(ours: Entry, theirs: Entry, prefer_file: bool) -> Entry:
    """Merge a question from tracker's own JSON, by the rules of sync."""
    versions = first_version(ours), first_version(theirs)
    merged = (merge(latest_versions(versions), versions[1].entry if prefer_file else None) or ours)._replace(id=ours.id)
    return ours if parts_of(merged) == parts_of(ours) else merged


def _was_corrected(before: Entry, after: Entry) -> bool:
    return any(each.source == FILE and each.field != FILE_NOTE for each in after.corrections[len(before.corrections) :])
