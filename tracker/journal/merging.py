"""What a file adds to the journal, and changes in it."""

from dataclasses import dataclass, field

from sqlalchemy import Connection

from tracker import clock
from tracker.changes.refreshing import Refresh
from tracker.errors import quoted
from tracker.formats.reading import Contents, Hints
from tracker.journal.matching import pair_lookalikes
from tracker.kinds import KINDS
from tracker.records import Entry
from tracker.store import entries, listing


@dataclass
class Plan:
    new: list[Entry] = field(default_factory=list)
    changed: list[Entry] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    deleted: int = 0
    namesakes: int = 0  # Titles of new questions that the journal has already.


def plan_merge(connection: Connection, contents: Contents) -> Plan:
    if entries.next_id(connection) == 1:
        # Only a journal that has never given out an id can take those of an export.
        if len({entry.id for entry in contents.entries} - {0}) == len(contents.entries):
            return Plan(sorted(contents.entries, key=lambda entry: entry.id))
        return Plan([entry._replace(id=0) for entry in contents.entries])
    plan, deleted, now = Plan(), entries.deleted_uids(connection), clock.now()
    other_forms: set[str] = set()
    paired = pair_lookalikes(connection, contents)
    for chunk in entries.chunks(contents.entries):
        known = entries.by_uid(connection, (paired.get(entry.uid, entry.uid) for entry in chunk))
        for entry in chunk:
            hints, uid = contents.hints.get(entry.uid, Hints()), paired.get(entry.uid, entry.uid)
            if ours := known.get(uid):
                if hints.is_known_by_title_alone and _may_be_another(ours, entry):
                    stated = f"a forecast ({KINDS[entry.kind].describe(entry.belief)})"
                    outcome = f", the outcome ({str(entry.resolution.outcome).upper()})" if entry.resolution else ""
                    plan.conflicts.append(f"{_name(ours)}: the file differs in {stated}{outcome}")
                    continue
                refresh = Refresh(ours, entry, now, prefer_file=False, is_dated=hints.resolution_is_dated)
                plan.changed += [refresh.entry] * (refresh.entry != ours)
                if refresh.conflicts:
                    plan.conflicts.append(f"{_name(ours)}: the file differs in {', '.join(refresh.conflicts)}")
            elif uid in deleted or (hints.other_forms and deleted.issuperset(hints.other_forms)):
                plan.deleted += 1
            else:
                plan.new.append(entry._replace(id=0, uid=uid))
                other_forms.update(hints.other_forms)
    for old in entries.by_uid(connection, other_forms).values():
        plan.conflicts.append(f"{_name(old)}: the file now divides its options differently, so you may delete it")
    plan.namesakes = listing.count_titles(connection, {entry.title for entry in plan.new})
    return plan


def _may_be_another(ours: Entry, theirs: Entry) -> bool:
    is_edited = any(each.field == "forecast" for each in ours.corrections)
    return ours.forecasts[0].probability != theirs.forecasts[0].probability and not is_edited


def _name(entry: Entry) -> str:
    return f"#{entry.id} {quoted(entry.title)}"
