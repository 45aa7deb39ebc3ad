"""What a file adds to the journal. It only ever adds: where the two disagree, the journal stays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.formats.reading import Contents, Foreign
from tracker.journal.filters import among
from tracker.journal.matching import by_uid, pair_forecasts, pair_lookalikes
from tracker.kinds import KINDS
from tracker.records import Entry, Forecast, Note, Resolution
from tracker.store import entries
from tracker.store.models import questions

CHUNK = 5_000


@dataclass
class Plan:
    new: list[Entry] = field(default_factory=list)
    forecasts: list[tuple[int, Forecast]] = field(default_factory=list)
    resolutions: list[tuple[int, Resolution]] = field(default_factory=list)
    notes: list[tuple[int, Note]] = field(default_factory=list)
    outgrown_notes: list[tuple[int, Note]] = field(default_factory=list)
    amended: list[int] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    deleted: int = 0
    namesakes: int = 0  # Titles of new questions that the journal has already.

    @property
    def updated(self) -> int:
        return len({number for number, _ in (*self.forecasts, *self.resolutions, *self.notes)})


def plan_merge(connection: Connection, contents: Contents) -> Plan:
    plan, is_first = Plan(), entries.next_id(connection) == 1
    if is_first:
        plan.new = list(contents.entries)
    else:
        _compare(connection, contents, plan)
    # Only a journal that has never given out an id can take those of an export.
    if is_first and len({entry.id for entry in plan.new} - {0}) == len(plan.new):
        plan.new.sort(key=lambda entry: entry.id)
    else:
        for entry in plan.new:
            entry.id = 0
    return plan


def carry_out(connection: Connection, plan: Plan, progress: Callable[[int, int], None]) -> None:
    for number, chunk in enumerate(_chunks(plan.new)):
        entries.insert(connection, chunk)
        progress(number * CHUNK + len(chunk), len(plan.new))
    entries.add_forecasts(connection, plan.forecasts)
    entries.resolve(connection, plan.resolutions)
    for question_id, note in plan.outgrown_notes:
        entries.remove_note(connection, question_id, note)
    entries.add_notes(connection, plan.notes)
    for question_id in plan.amended:
        entries.change(connection, question_id, amended=True)


def _chunks(whole: list[Entry]) -> Iterator[list[Entry]]:
    return (whole[start : start + CHUNK] for start in range(0, len(whole), CHUNK))


def _compare(connection: Connection, contents: Contents, plan: Plan) -> None:
    deleted = entries.deleted_uids(connection)
    other_forms: set[str] = set()
    pair_lookalikes(connection, contents.lookalikes)
    for chunk in _chunks(contents.entries):
        known = by_uid(connection, (entry.uid for entry in chunk))
        for entry in chunk:
            forms = entry.other_forms if isinstance(entry, Foreign) else ()
            if entry.uid in known:
                _Merge(plan, known[entry.uid], entry).run()
            elif entry.uid in deleted or (forms and deleted.issuperset(forms)):
                plan.deleted += 1
            else:
                plan.new.append(entry)
                other_forms.update(forms)
    for old in by_uid(connection, other_forms).values():
        plan.conflicts.append(f"{_name(old)}: the file now divides its options differently, so you may delete it")
    titles = select(questions.c.title).where(among(questions.c.title, {entry.title for entry in plan.new}))
    plan.namesakes = len(set(connection.scalars(titles)))


def _name(entry: Entry) -> str:
    return f"#{entry.id} {quoted(entry.title)}"


class _Merge:
    """One question, as the journal has it and as the file does."""

    def __init__(self, plan: Plan, ours: Entry, theirs: Entry) -> None:
        self.plan, self.ours, self.theirs = plan, ours, theirs
        self.differences: list[str] = []

    def run(self) -> None:
        ours, theirs = self.ours, self.theirs
        for name in ("title", "kind", "due", "criteria", "unit"):
            if (value := getattr(theirs, name)) not in (None, getattr(ours, name)):
                self.differences.append(f"{name} ({quoted(value)})")
        if missing := sorted(set(theirs.tags) - set(ours.tags)):
            self.differences.append(f"tags ({', '.join(missing)})")
        if ours.kind == theirs.kind:
            history = self._take_forecasts()
            self._take_resolution(history)
            self._take_notes(history)
        if self.differences:
            self.plan.conflicts.append(f"{_name(ours)}: the file differs in {', '.join(self.differences)}")

    def _take_forecasts(self) -> list[Forecast]:
        """Returns all that the question will then have."""
        ours, kind, added = self.ours, KINDS[self.ours.kind], []
        for forecast, match in pair_forecasts(ours, self.theirs):
            if match is None:
                added.append(forecast)
            elif match.belief != forecast.belief:
                self.differences.append(f"a forecast ({kind.describe(forecast.belief)})")
        if not added:
            return ours.forecasts
        history = sorted([*ours.forecasts, *added], key=lambda each: each.made_at)
        if ours.resolution or not _is_one_question(ours.kind, history):
            self.differences.append("having more forecasts")
            return ours.forecasts
        self.plan.forecasts += [(ours.id, each) for each in added]
        if ours.was_ever_resolved or self.theirs.amended:
            self.plan.amended.append(ours.id)
        return history

    def _take_resolution(self, history: list[Forecast]) -> None:
        ours, theirs, resolution = self.ours, self.theirs, self.theirs.resolution
        if not resolution or (ours.resolution and ours.resolution.outcome == resolution.outcome):
            return
        lost_options = set(theirs.belief.options or ()) - set(history[-1].belief.options or ())
        if ours.was_ever_resolved or resolution.outcome in lost_options or self._may_be_another_question():
            self.differences.append(f"the outcome ({KINDS[ours.kind].describe_outcome(resolution.outcome)})")
            return
        is_undated = isinstance(theirs, Foreign) and not theirs.resolution_is_dated
        if is_undated or resolution.resolved_at < ours.asked_at:
            resolution = resolution._replace(resolved_at=max(resolution.resolved_at, history[-1].made_at))
        self.plan.resolutions.append((ours.id, resolution))

    def _may_be_another_question(self) -> bool:
        """With only a title to go by, a probability that the journal never held casts doubt on the match."""
        return (
            isinstance(self.theirs, Foreign)
            and self.theirs.is_known_by_title_alone
            and self.ours.forecasts[0].probability != self.theirs.forecasts[0].probability
            and not any(each.field == "forecast" for each in self.ours.corrections)
        )

    def _take_notes(self, history: list[Forecast]) -> None:
        ours, theirs = self.ours, self.theirs
        # A reason that was filled in afterwards is kept, but not passed off as given at the time.
        reasons = [Note(each.why, clock.now()) for each in theirs.forecasts if each.why]
        known = {note.text for note in ours.notes} | {each.why for each in history}
        for note in {note.text: note for note in (*reasons, *theirs.notes) if note.text not in known}.values():
            # Fatebook's comments are one note, which grows from one export to the next.
            same_thread = [old for old in ours.notes if old.made_at == note.made_at and old not in theirs.notes]
            if not any(old.text.startswith(note.text) for old in same_thread):
                self.plan.notes.append((ours.id, note))
                self.plan.outgrown_notes += [(ours.id, old) for old in same_thread if note.text.startswith(old.text)]


def _is_one_question(kind: str, history: list[Forecast]) -> bool:
    try:
        KINDS[kind].check_history([each.belief for each in history])
    except InputError:
        return False
    return True
