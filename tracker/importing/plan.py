"""What a file would add to the journal, and change in it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat
from typing import NamedTuple

from sqlalchemy import Connection

from tracker import clock
from tracker.errors import AmbiguousFileError, quoted, quoted_list
from tracker.formats.reading import FileContents, Hints, LazyItems, uid_from
from tracker.formats.tables.missing_values import may_be_unticked, unticked_cause
from tracker.importing.identity import Identifier, Matches
from tracker.importing.refresh import Refresh, closing_time
from tracker.local_days import to_microseconds
from tracker.questions.records import FILE, Entry
from tracker.questions.rules.timeline import FILE_NOTE, MATCHED_ROW, record_correction
from tracker.shell import inline_command
from tracker.store import entries
from tracker.sync.merge import merge, new_conflicts
from tracker.sync.versions import first_version, latest_versions, parts_of

MOST_NAMED = 10
NEW = "new"


class Doubt(NamedTuple):
    row: Entry
    candidates: list[Entry]  # Empty if it may be a question that was deleted.


class Choices(NamedTuple):
    """How to settle what the file and the journal leave open."""

    prefer_file: bool = False
    new: bool = False
    answers: Mapping[str, str] = {}  # By a row's uid: that of the question which it is, or NEW.


NO_CHOICES = Choices()


@dataclass
class Plan:
    new: list[Entry] | LazyItems[Entry]
    changed: list[Entry] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def plan_import(connection: Connection, contents: FileContents, choices: Choices) -> Plan:
    filled = partial(contents.defaults.apply_to, now=clock.now())
    if entries.next_id(connection) == 1 and not entries.deleted_uids(connection):
        return Plan(LazyItems(len(contents.entries), lambda: map(filled, contents.entries)))
    rows = list(zip(contents.entries, contents.hints or repeat(Hints()), strict=False))
    identifier = Identifier(connection, contents.defaults)
    matches, held = identifier.identify(rows), identifier.held
    chosen = _settle_doubts(matches, [entry.uid for entry, _ in rows], choices)

    new, plan = list[Entry](), Plan([])
    tags_in_use = {tag for entry in held.values() for tag in entry.tags}
    for place, (theirs, hints) in enumerate(rows):
        ours = matches.known.get(place)
        if ours and contents.is_lossless and ours.kind == theirs.kind:
            _merge(plan, ours, theirs, choices.prefer_file)
        elif ours:
            _refresh(
                plan, ours, theirs, hints, tags_in_use, prefer_file=choices.prefer_file, was_chosen=place in chosen
            )
        elif place in matches.doubts:
            plan.doubts.append(Doubt(theirs, matches.doubts[place]))
        elif place not in matches.deleted:
            uid = theirs.uid
            while uid in held or uid in identifier.deleted:  # One more of several twins.
                uid = f"{uid[:13]}{uid_from(uid)[:12]}"
            new.append(filled(theirs._replace(id=0, uid=uid)))
            for old in filter(None, map(held.get, hints.other_forms)):
                plan.conflicts.append(
                    f"{old.label}: the file now divides its options differently, so you may delete it"
                )
    plan.new, plan.conflicts = new, list(dict.fromkeys(plan.conflicts))

    corrected = [each.id for each in plan.changed if _was_corrected(held[each.uid], each)]
    if corrected:
        plan.remarks.append(f"Corrected from the file, as {inline_command('show')} tells: {_some(corrected)}.")
    if matches.deleted:
        titles = quoted_list([rows[place][0].title for place in sorted(matches.deleted)], most=3)
        plan.remarks.append(f"Not brought back, as you deleted them: {titles}.")
    if namesakes := {entry.title for entry in new} & {entry.title for entry in held.values()}:
        plan.remarks.append(f"Added as new, though the journal has a question of that title: {len(namesakes):,}.")
    return plan


def _settle_doubts(matches: Matches, uids: list[str], choices: Choices) -> set[int]:
    """Gives the rows that the user has said are known questions."""
    uses = Counter(entry.uid for candidates in matches.doubts.values() for entry in candidates)
    chosen = set()
    for place, candidates in list(matches.doubts.items()):
        answer = choices.answers.get(uids[place], NEW if choices.new else None)
        if answer is None and choices.prefer_file and len(candidates) == 1 and uses[candidates[0].uid] == 1:
            answer = candidates[0].uid
        for entry in candidates:
            if entry.uid == answer:
                matches.known[place] = entry
                chosen.add(place)
        if answer == NEW or place in chosen:
            del matches.doubts[place]
    return chosen


def _merge(plan: Plan, ours: Entry, theirs: Entry, prefer_file: bool) -> None:
    """For tracker's own JSON, by the rules of sync."""
    versions = first_version(ours), first_version(theirs)
    merged = (merge(latest_versions(versions), versions[1].entry if prefer_file else None) or ours)._replace(id=ours.id)
    if parts_of(merged) != parts_of(ours):
        plan.changed.append(merged)
    plan.remarks += [f"{ours.label} was changed on both sides: {each}." for each in new_conflicts(ours, merged)]


def _refresh(
    plan: Plan, ours: Entry, theirs: Entry, hints: Hints, tags_in_use: set[str], *, prefer_file: bool, was_chosen: bool
) -> None:
    now = clock.now()
    if not hints.has_own_deadline:
        theirs = theirs._replace(due=None, closes_at=None)
    if hints.unticked and not ours.resolution and may_be_unticked(closing_time(ours), to_microseconds(now)):
        if hints.unticked != "open":
            raise AmbiguousFileError(unticked_cause(quoted(ours.title)))
        theirs = theirs._replace(resolution=None)
    refresh = Refresh(
        ours, theirs, now, tags_in_use, prefer_file=prefer_file or was_chosen, is_dated=hints.resolution_is_dated
    )
    entry = record_correction(refresh.entry, MATCHED_ROW, None, theirs.uid, now, FILE) if was_chosen else refresh.entry
    if entry != ours:
        plan.changed.append(entry)
    if refresh.conflicts:
        plan.conflicts.append(f"{ours.label}: the file differs in {', '.join(refresh.conflicts)}")


def _was_corrected(before: Entry, after: Entry) -> bool:
    added = after.corrections[len(before.corrections) :]
    return any(each.source == FILE and each.field not in (MATCHED_ROW, FILE_NOTE) for each in added)


def _some(ids: list[int]) -> str:
    named = ", ".join(f"#{number}" for number in sorted(ids)[:MOST_NAMED])
    return f"{named} and {len(ids) - MOST_NAMED:,} more" if len(ids) > MOST_NAMED else named
