"""Corrections, notes, tags and deletion."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Unpack

from tracker import clock
from tracker.changes import editing, recurring
from tracker.errors import InputError, quoted
from tracker.filters import Filter
from tracker.journal.core import Core, Which, find, first_counted, latest_of_series, naming, standing
from tracker.kinds import KINDS
from tracker.parsing.text import clean_note, clean_tags
from tracker.parsing.titles import title_and_tags
from tracker.records import Belief, BeliefParts, Entry, Question
from tracker.store import entries
from tracker.store.filtering import condition


class Editing(Core):
    def edit(
        self,
        question_id: Which,
        *,
        title: str | None = None,
        by: str | date | None = None,
        criteria: str | None = None,
        unit: str | None = None,
        tags: str | Iterable[str] = (),
        untag: str | Iterable[str] = (),
        probability: float | Belief | None = None,
        first: bool = False,
        every: str | None = None,
        **parts: Unpack[BeliefParts],
    ) -> Question:
        """Correct what is given. A probability, options or a range correct the latest forecast, or the `first`."""
        stated, added, removed = Belief.of(probability, **parts), clean_tags(tags), clean_tags(untag)
        if first and stated == Belief():
            raise InputError("Give what the first forecast should have been, as in --first 75.")
        if (title, by, criteria, unit, every, stated) == (
            None,
            None,
            None,
            None,
            None,
            Belief(),
        ) and not added + removed:
            raise InputError("Say what to change, with --title, --by, --criteria, --tag, --untag or --probability.")
        new_title, title_tags = (None, ()) if title is None else title_and_tags(title)

        def change(entry: Entry, now: datetime) -> Entry:
            if new_title:
                entry = editing.correct(entry, "title", new_title, now)
            if criteria is not None:
                entry = editing.correct(entry, "criteria", clean_note(criteria, "criteria"), now)
            if unit is not None:
                entry = editing.correct(entry, "unit", KINDS[entry.kind].check_unit(unit), now)
            if every is not None:
                entry = recurring.repeat(entry, recurring.parse_every(every), now)
            if by is not None:
                entry = editing.move_deadline(entry, clock.deadline(by, now, entry.asked_on), now)
            if stated != Belief():
                with self._connection() as connection:
                    place = first_counted(connection, entry) if first else -1
                entry = editing.correct_forecast(entry, place, stated, now)
            return editing.retag(entry, added + title_tags, removed, now)

        with self._step() as step:
            edited = self._change("edit", question_id, change)
            if every is not None:  # Whichever member was named, the series goes by its latest.
                latest = latest_of_series(step.connection, find(step.connection, question_id))
                step.save([recurring.repeat(latest, edited.every, clock.now())])
            return edited

    def note(self, question_id: Which, text: str) -> Question:
        """Add a note, which changes no forecast and no score."""
        return self._change("note on", question_id, lambda entry, now: editing.note(entry, text, now))

    def delete(self, question_id: Which) -> Question:
        """Returns the question as it was."""
        with self._step() as step:
            entry = find(step.connection, question_id)
            gone, step.description = standing(step.connection, entry), naming("delete", entry)
            step.delete([entry])
            return gone

    def rename_tag(self, old: str, new: str) -> int:
        """Rename a tag everywhere, or merge it into another. Returns how many questions had it."""
        names = clean_tags(old), clean_tags(new)
        if any(len(each) != 1 for each in names) or names[0] == names[1]:
            raise InputError("Give one tag and a different name for it. Tags ignore letter case.")
        (old,), (new,) = names
        with self._step() as step:
            if not (tagged := entries.load(step.connection, condition(Filter(tags=old)))):
                raise InputError(f"No question has the tag {quoted(old)}. `tracker tags` lists them.")
            now = clock.now()
            step.save([editing.retag(entry, [new], [old], now) for entry in tagged])
            step.description = f"rename the tag {quoted(old)} to {quoted(new)}"
            return len(tagged)
