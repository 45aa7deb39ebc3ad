"""Corrections, notes, tags and deletion. A correction keeps the old value in the timeline."""

from collections.abc import Iterable, Mapping
from datetime import date

from tracker import clock
from tracker.errors import InputError, listed, quoted
from tracker.journal.core import Change, Core
from tracker.journal.deadlines import move_deadline, parse_deadline
from tracker.journal.forecasting import stated_belief
from tracker.kinds import KINDS
from tracker.parsing.text import clean_note, clean_tags
from tracker.parsing.titles import title_and_tags
from tracker.records import Belief, Note, Question
from tracker.store import entries


class Editing(Core):
    def edit(
        self,
        question_id: int,
        *,
        title: str | None = None,
        by: str | date | None = None,
        criteria: str | None = None,
        unit: str | None = None,
        tags: str | Iterable[str] = (),
        untag: str | Iterable[str] = (),
        probability: float | None = None,
        options: Mapping[str, float] | None = None,
        range: tuple[float, float] | None = None,
        confidence: float | None = None,
        crowd: float | None = None,
    ) -> Question:
        """Correct what is given. A probability, options or a range correct the latest forecast."""
        stated = stated_belief(probability, crowd, options, range, confidence)
        added, removed = set(clean_tags(tags)), set(clean_tags(untag))
        if (title, by, criteria, unit, stated) == (None, None, None, None, Belief()) and not added | removed:
            raise InputError("Say what to change, with --title, --by, --criteria, --tag, --untag or --probability.")
        with self._changing("edit", question_id) as change:
            entry = change.entry
            if title is not None:
                title, title_tags = title_and_tags(title)
                added.update(title_tags)
                _replace(change, "title", entry.title, title)
            if criteria is not None:
                _replace(change, "criteria", entry.criteria, clean_note(criteria, "criteria"))
            if unit is not None:
                _replace(change, "unit", entry.unit, KINDS[entry.kind].check_unit(unit))
            if by is not None:
                move_deadline(change, parse_deadline(by, clock.day_of(change.now), entry.asked_on))
            if stated != Belief():
                _correct_forecast(change, stated)
            _retag(change, added, removed)
            return change.result()

    def note(self, question_id: int, text: str) -> Question:
        if not (note := clean_note(text)):
            raise InputError("The note is empty. Give it a word or two.")
        with self._changing("note on", question_id) as change:
            entries.add_notes(change.connection, [(change.entry.id, Note(note, change.now))])
            return change.result()

    def delete(self, question_id: int) -> Question:
        """Returns the question as it was."""
        with self._changing("delete", question_id) as change:
            gone = change.result()
            entries.delete(change.connection, change.entry)
            return gone

    def rename_tag(self, old: str, new: str) -> int:
        """Rename a tag everywhere, or merge it into another. Returns how many questions had it."""
        names = clean_tags(old), clean_tags(new)
        if any(len(each) != 1 for each in names) or names[0] == names[1]:
            raise InputError("Give one tag and a different name for it. Tags ignore letter case.")
        (old,), (new,) = names
        with self._step() as (connection, step):
            if not (count := entries.rename_tag(connection, old, new)):
                raise InputError(f"No question has the tag {quoted(old)}. `tracker tags` lists them.")
            step.description = f"rename the tag {quoted(old)} to {quoted(new)}"
            return count


def _replace(change: Change, field: str, old: str | None, new: str | None) -> None:
    if new != old:
        change.keep_old(field, old, new)
        change.set(**{field: new})


def _correct_forecast(change: Change, stated: Belief) -> None:
    entry, kind = change.entry, KINDS[change.entry.kind]
    old = entry.belief
    new = kind.believe(
        Belief._make(was if given is None else given for given, was in zip(stated, old, strict=True)), old
    )
    kind.check_history([*(each.belief for each in entry.forecasts[:-1]), new])
    if new != old:
        change.keep_old("forecast", kind.describe(old, entry.unit), kind.describe(new, entry.unit))
        entries.correct_latest_forecast(change.connection, entry.id, new)
        change.alters_score()


def _retag(change: Change, added: set[str], removed: set[str]) -> None:
    entry, old = change.entry, set(change.entry.tags)
    if absent := sorted(removed - old):
        raise InputError(f"#{entry.id} has no tag {listed(absent)}. `tracker show {entry.id}` lists its tags.")
    new = set(clean_tags((old | added) - removed))
    if new != old:
        change.keep_old("tags", ", ".join(sorted(old)) or None, ", ".join(sorted(new)) or None)
        entries.remove_tags(change.connection, entry.id, old - new)
        entries.add_tags(change.connection, [(entry.id, name) for name in sorted(new - old)])
