"""What a file adds to the journal. It only ever adds: where the two disagree, the journal stays."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import Connection, select

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.formats.reading import Contents
from tracker.journal.filters import among
from tracker.kinds import KINDS
from tracker.records import NO_BATCH, Entry, Forecast, Note, Resolution
from tracker.store import entries
from tracker.store.models import questions

CHUNK = 5_000
Progress = Callable[[int, int], None]


@dataclass
class Plan:
    new: list[Entry] = field(default_factory=list)
    forecasts: list[tuple[int, Forecast]] = field(default_factory=list)
    resolutions: list[tuple[int, Resolution]] = field(default_factory=list)
    notes: list[tuple[int, Note]] = field(default_factory=list)
    amended: list[int] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    deleted: int = 0
    namesakes: int = 0  # Titles of new questions that the journal has already.

    @property
    def updated(self) -> int:
        return len({number for number, _ in (*self.forecasts, *self.resolutions, *self.notes)})


def plan_merge(connection: Connection, contents: Contents) -> Plan:
    plan, deleted = Plan(), entries.deleted_uids(connection)
    is_first = entries.next_id(connection) == 1
    if not is_first:
        _pair_lookalikes(connection, contents)
    for chunk in _chunks(contents.entries):
        known = {} if is_first else _by_uid(connection, [entry.uid for entry in chunk])
        for entry in chunk:
            if entry.uid in known:
                _merge(plan, known[entry.uid], entry, entry.uid in contents.undated_resolutions)
            elif entry.uid in deleted or contents.split_from.get(entry.uid) in deleted:
                plan.deleted += 1
            else:
                plan.new.append(entry)
    if wholes := {contents.split_from[entry.uid] for entry in plan.new if entry.uid in contents.split_from}:
        for whole in _by_uid(connection, list(wholes)).values():
            plan.conflicts.append(f"{_name(whole)}: its options are now separate questions; you may delete it")
    if not is_first:
        new_titles = {entry.title for entry in plan.new}
        plan.namesakes = len(
            set(connection.scalars(select(questions.c.title).where(among(questions.c.title, new_titles))))
        )
    # Only a journal that has never given out an id can take those of an export.
    if is_first and len({entry.id for entry in plan.new} - {0}) == len(plan.new):
        plan.new.sort(key=lambda entry: entry.id)
    else:
        for entry in plan.new:
            entry.id = 0
    return plan


def carry_out(connection: Connection, plan: Plan, progress: Progress = lambda done, total: None) -> None:
    for number, chunk in enumerate(_chunks(plan.new)):
        entries.insert(connection, chunk)
        progress(number * CHUNK + len(chunk), len(plan.new))
    entries.add_forecasts(connection, plan.forecasts)
    entries.resolve(connection, plan.resolutions)
    entries.add_notes(connection, plan.notes)
    for question_id in plan.amended:
        entries.change(connection, question_id, amended=True)


def _pair_lookalikes(connection: Connection, contents: Contents) -> None:
    """Rows with one title may have been moved or added to, so each takes the uid of the question it resembles."""
    known = _by_uid(connection, [entry.uid for group in contents.lookalikes for entry in group])
    undated = contents.undated_resolutions

    def opening(entry: Entry) -> object:
        return entry.forecasts[0].probability

    def whole(entry: Entry) -> object:
        return opening(entry), entry.resolution and entry.resolution.outcome

    for rows in contents.lookalikes:
        uids = [entry.uid for entry in rows]
        is_undated = [uid in undated for uid in uids]
        paired: dict[int, str] = {}
        for likeness in (whole, opening):
            waiting: dict[object, deque[str]] = defaultdict(deque)
            taken = set(paired.values())
            for uid in uids:
                if uid in known and uid not in taken:
                    waiting[likeness(known[uid])].append(uid)
            for place, entry in enumerate(rows):
                if place not in paired and (queue := waiting[likeness(entry)]):
                    paired[place] = queue.popleft()
        taken = set(paired.values())
        spare = (uid for uid in uids if uid not in taken)
        for place, entry in enumerate(rows):
            entry.uid = paired.get(place) or next(spare)
            (undated.add if is_undated[place] else undated.discard)(entry.uid)


def _chunks(whole: list[Entry]) -> Iterator[list[Entry]]:
    return (whole[start : start + CHUNK] for start in range(0, len(whole), CHUNK))


def _by_uid(connection: Connection, uids: list[str]) -> dict[str, Entry]:
    return {entry.uid: entry for entry in entries.load(connection, among(questions.c.uid, uids))}


def _name(entry: Entry) -> str:
    return f"#{entry.id} {quoted(entry.title)}"


def _merge(plan: Plan, ours: Entry, theirs: Entry, resolution_is_undated: bool) -> None:
    stated = {name: getattr(theirs, name) for name in ("title", "due", "kind")}
    differences = [
        f"{name} ({quoted(value)})" for name, value in stated.items() if value not in (None, getattr(ours, name))
    ]
    if set(theirs.tags) - set(ours.tags):
        differences.append("tags")
    added = _new_forecasts(ours, theirs, differences) if ours.kind == theirs.kind else []
    if ours.kind == theirs.kind:
        history = sorted([*ours.forecasts, *added], key=lambda each: each.made_at)
        plan.forecasts += [(ours.id, each) for each in added]
        if added and (ours.was_ever_resolved or theirs.amended):
            plan.amended.append(ours.id)
        # With nothing but a title to go by, another probability may well mean another question.
        is_doubtful = theirs.batch == NO_BATCH and ours.forecasts[0].belief != theirs.forecasts[0].belief
        if (
            is_doubtful
            and theirs.resolution
            and not ours.resolution
            and not any(c.field == "forecast" for c in ours.corrections)
        ):
            differences.append("the outcome")
        elif resolution := _new_resolution(ours, theirs, history, differences):
            if resolution_is_undated or resolution.resolved_at < ours.asked_at:
                resolution = resolution._replace(resolved_at=max(resolution.resolved_at, history[-1].made_at))
            plan.resolutions.append((ours.id, resolution))
    # A reason that was filled in afterwards is kept, but not passed off as given at the time.
    reasons = [Note(each.why, clock.now()) for each in theirs.forecasts if each.why and ours.kind == theirs.kind]
    noted = {note.text for note in ours.notes} | {each.why for each in (*ours.forecasts, *added)}
    plan.notes += {note.text: (ours.id, note) for note in (*reasons, *theirs.notes) if note.text not in noted}.values()
    if differences:
        plan.conflicts.append(f"{_name(ours)}: the file differs in {', '.join(dict.fromkeys(differences))}")


def _new_forecasts(ours: Entry, theirs: Entry, differences: list[str]) -> list[Forecast]:
    # Times shift if the file gives none, or local ones that were read in another zone before.
    # Two zones may also change their clocks on different days.
    shift = ours.asked_at - theirs.asked_at
    tolerance = timedelta(hours=1) if shift else timedelta()
    unmatched, added = list(ours.forecasts), []
    for forecast in theirs.forecasts:
        made_at = forecast.made_at + shift
        same_time = [each for each in unmatched if abs(each.made_at - made_at) <= tolerance]
        if not same_time:
            added.append(forecast._replace(made_at=min(made_at, clock.now())))
            continue
        match = next((each for each in same_time if each.belief == forecast.belief), same_time[0])
        unmatched.remove(match)
        if match.belief != forecast.belief:
            differences.append(f"a forecast ({KINDS[theirs.kind].describe(forecast.belief)})")
    if added and (ours.resolution or not _is_one_question(ours.kind, [*ours.forecasts, *added])):
        differences.append("having more forecasts")
        return []
    return added


def _is_one_question(kind: str, forecasts: list[Forecast]) -> bool:
    try:
        KINDS[kind].check_history([each.belief for each in sorted(forecasts, key=lambda each: each.made_at)])
    except InputError:
        return False
    return True


def _new_resolution(ours: Entry, theirs: Entry, history: list[Forecast], differences: list[str]) -> Resolution | None:
    resolution = theirs.resolution
    if not resolution or (ours.resolution and ours.resolution.outcome == resolution.outcome):
        return None
    names_a_lost_option = resolution.outcome in set(theirs.belief.options or ()) - set(history[-1].belief.options or ())
    if ours.was_ever_resolved or names_a_lost_option:
        differences.append("the outcome")
        return None
    return resolution
