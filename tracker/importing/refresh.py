"""Updates a stored question from a newer version of the spreadsheet or export that it was imported from.

"Ours" is the stored question, and "theirs" is the file's. The question's history of corrections shows whether the user
or the file last changed a field. A forecast or an outcome is replaced only with `prefer_file`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any

from tracker.errors import AmbiguousFileError, InputError, quoted
from tracker.formats.reading import Hints
from tracker.formats.tables.missing_values import default_resolution_time, may_be_unticked, unticked_cause
from tracker.questions.kinds import KINDS
from tracker.questions.records import (
    FILE,
    TEXT_FIELDS,
    Entry,
    Forecast,
    Note,
    as_moment,
    to_iso,
    to_microseconds,
)
from tracker.questions.rules import edits, lifecycle
from tracker.questions.rules.timeline import FILE_NOTE, describe_value, record_correction
from tracker.scoring.columns import NEVER


class Refresh:
    """Applies a file's version of a question to the stored one, giving `entry` and the remaining `conflicts`."""

    def __init__(
        self, ours: Entry, theirs: Entry, hints: Hints, now: datetime, tags_in_use: set[str], *, prefer_file: bool
    ) -> None:
        if not hints.has_own_deadline:
            theirs = theirs._replace(due=None, closes_at=None)
        if hints.unticked and not ours.resolution and may_be_unticked(_closing_time(ours), to_microseconds(now)):
            if hints.unticked != "open":
                raise AmbiguousFileError(unticked_cause(quoted(ours.title)))
            theirs = theirs._replace(resolution=None)
        self.entry, self.conflicts = ours, list[str]()
        self._theirs, self._now, self._prefer_file = theirs, now, prefer_file
        if ours.kind != theirs.kind:
            self.conflicts.append(f"kind ({theirs.kind})")
            return
        self._merge_fields()
        self._merge_tags(tags_in_use)
        self._merge_forecasts()
        self._merge_outcome(hints.resolution_is_dated)
        self._merge_notes()

    def _settle_conflict(self, difference: str) -> bool:
        """Return True if the file's value is preferred. Otherwise record the conflict and return False."""
        if not self._prefer_file:
            self.conflicts.append(difference)
        return self._prefer_file

    def _settle_field(self, field: str, ours: Any, theirs: Any) -> bool:
        """Return whether to use the file's value for a field. If the user also edited it, record a conflict."""
        if theirs in (None, ours):
            return False
        changes = [each for each in self.entry.corrections if each.field == field]
        if not changes or changes[-1].source == FILE:
            return True
        is_stale = any(each.old == theirs for each in changes)
        return not is_stale and self._settle_conflict(f"{field} ({quoted(describe_value(self.entry, field, theirs))})")

    def _merge_fields(self) -> None:
        for field in TEXT_FIELDS:
            value = getattr(self._theirs, field)
            if self._settle_field(field, getattr(self.entry, field), value):
                self.entry = edits.correct_text(self.entry, field, value, self._now, FILE)
        deadline_from_forecast = KINDS[self.entry.kind].deadline(self.entry.belief)
        if not deadline_from_forecast and self._settle_field(
            "deadline", to_iso(self.entry.due), to_iso(self._theirs.due)
        ):
            self.entry = edits.move_deadline(self.entry, self._theirs.due, self._now, FILE)

    def _merge_tags(self, in_use: set[str]) -> None:
        """Take the file's tags, keeping any that the user has since added or removed."""
        tags, ours = set(self._theirs.tags), set(self.entry.tags)
        changes = [each for each in self.entry.corrections if each.field == "tags"]
        for each in changes:
            if each.source != FILE:
                tags = (tags | (set(each.new) - set(each.old))) - (set(each.old) - set(each.new))
        if not self._theirs.tags or tags == ours:
            return
        # 0.1.0 kept no record of renaming a tag, which took its old name off every question.
        may_be_renamed = "-" not in self.entry.uid and ours - tags and tags - in_use
        if not may_be_renamed or self._settle_conflict(f"the tags ({', '.join(self._theirs.tags)})"):
            self.entry = edits.retag(self.entry, tags, ours - tags, self._now, FILE)

    def _merge_forecasts(self) -> None:
        added, describe = [], KINDS[self.entry.kind].describe
        try:
            for theirs, ours in list(_pair_forecasts(self.entry, self._theirs, self._now)):
                if ours is None:
                    added.append(theirs)
                elif ours.belief != theirs.belief and self._settle_conflict(f"a forecast ({describe(theirs.belief)})"):
                    place = self.entry.forecasts.index(ours)
                    self.entry = edits.correct_forecast(self.entry, place, theirs.belief, self._now, FILE)
            if added and (not self.entry.resolution or self._settle_conflict("having more forecasts")):
                used_uids = {each.uid for each in self.entry.forecasts}
                added = [
                    each._replace(uid=f"{each.uid}-{len(used_uids)}") if each.uid in used_uids else each
                    for each in added
                ]
                self.entry = lifecycle.with_forecasts(self.entry, [*self.entry.forecasts, *added])
                self.entry = self.entry._replace(amended=self.entry.amended or self._theirs.amended)
        except InputError:
            self.conflicts.append("its options")

    def _merge_outcome(self, is_dated: bool) -> None:
        entry, resolution = self.entry, self._theirs.resolution
        if not resolution or (entry.resolution and entry.resolution.outcome == resolution.outcome):
            return
        difference = f"the outcome ({KINDS[entry.kind].describe_outcome(resolution.outcome)})"
        is_unknown_option = resolution.outcome in set(self._theirs.belief.options or ()) - set(
            entry.belief.options or ()
        )
        if is_unknown_option or self.conflicts:  # A row that differs in something else may be another question.
            self.conflicts.append(difference)
        elif not entry.was_ever_resolved or self._settle_conflict(difference):
            if not is_dated or resolution.resolved_at < entry.asked_at:
                resolution = resolution._replace(resolved_at=_default_resolved_at(entry, self._now))
            entry = lifecycle.reopen_entry(entry, self._now, FILE) if entry.resolution else entry
            self.entry = entry._replace(resolution=resolution, snoozed_until=None)

    def _merge_notes(self) -> None:
        ours, theirs = self.entry, self._theirs
        # A reason that was filled in afterwards is kept, but not passed off as given at the time.
        reasons = [Note(each.why, self._now) for each in theirs.forecasts if each.why]
        known, notes = {note.text for note in ours.notes} | {each.why for each in ours.forecasts}, list(ours.notes)
        for note in {note.text: note for note in (*reasons, *theirs.notes) if note.text not in known}.values():
            if note.made_at != theirs.asked_at or theirs.batch is not None:
                notes.append(Note(note.text, self._now))
                ours = record_correction(ours, FILE_NOTE, None, note.text, self._now, FILE)
                continue
            # Fatebook's comments are one note, which grows from one export to the next.
            same_thread = [old for old in ours.notes if old.made_at == note.made_at and old not in theirs.notes]
            if not any(old.text.startswith(note.text) for old in same_thread):
                notes = [old for old in notes if old not in same_thread or not note.text.startswith(old.text)] + [note]
        self.entry = edits.with_notes(ours, notes)


def _closing_time(entry: Entry) -> int:
    return to_microseconds(entry.closes_at) if entry.closes_at else NEVER


def _default_resolved_at(entry: Entry, now: datetime) -> datetime:
    last, has_updates = to_microseconds(entry.forecasts[-1].made_at), len(entry.forecasts) > 1
    return as_moment(int(default_resolution_time(last, _closing_time(entry), has_updates, to_microseconds(now))))


def _pair_forecasts(ours: Entry, theirs: Entry, now: datetime) -> Iterator[tuple[Forecast, Forecast | None]]:
    """Return each of the file's forecasts, and the journal's that was made at the same time, if any."""
    first_imported = [each for each in ours.forecasts if each.uid == theirs.forecasts[0].uid]
    if first_imported and len(theirs.forecasts) == 1 and theirs.forecasts[0].made_at == theirs.asked_at:
        yield theirs.forecasts[0], first_imported[0]
        return
    # Times shift if the file gives none, or local ones that were read in another zone before.
    # Two zones may also change their clocks on different days.
    shift = ours.asked_at - theirs.asked_at
    tolerance = timedelta(hours=1) if shift else timedelta()
    unmatched, time_of = list(ours.forecasts), attrgetter("made_at")
    for forecast in theirs.forecasts:
        made_at = forecast.made_at + shift
        first = bisect_left(unmatched, made_at - tolerance, key=time_of)
        same_time = range(first, bisect_right(unmatched, made_at + tolerance, key=time_of))
        place = next((at for at in same_time if unmatched[at].belief == forecast.belief), first)
        yield forecast._replace(made_at=min(made_at, now)), unmatched.pop(place) if same_time else None
