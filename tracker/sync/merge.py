"""Merge the versions of a question that was edited on several computers into one question.

The merge is deterministic, so every computer gets the same result. It works part by part, where a part is a field or a
single tag, forecast, note or correction (see `versions.py`):

- Forecasts, notes and tags are all kept, unless a version that had seen one removed it.
- If a field has two values, one wins. The other is recorded as a conflict in the timeline, the question's history of
  corrections.
- Two different outcomes reopen the question.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from tracker.errors import quoted
from tracker.questions.digests import canonical_text
from tracker.questions.kinds import KINDS
from tracker.questions.records import CONFLICT, Correction, Entry, Forecast, Note, Resolution, to_iso
from tracker.questions.rules.edits import with_notes
from tracker.questions.rules.lifecycle import sort_forecasts
from tracker.questions.rules.timeline import FILE_NOTE, describe_value, forecast_value, outcome_value
from tracker.shell import inline_command
from tracker.sync.versions import FIELDS, Version, parts_of

_FIELDS_MERGED_SEPARATELY = ("series", "snoozed_until", "amended", "resolution")


class _Candidate(NamedTuple):
    """A value that one part could take in the merged question, and the version of the question that holds it."""

    value: Any
    entry: Entry


def merge(versions: Sequence[Version], preferred: Entry | None = None) -> Entry | None:
    """Merge versions into one question, or return None if all are deleted. `preferred` wins any conflict."""
    undeleted = [(version, version.entry) for version in versions if version.entry]
    if not undeleted:
        return None
    _, first = undeleted[0]
    if len(undeleted) == 1:
        return first
    return _Merge([(version, entry) for version, entry in undeleted if entry.kind == first.kind], preferred).entry()


def new_conflicts(before: Entry, after: Entry) -> Iterator[str]:
    """Describe the conflicts that `after` records and `before` does not."""
    known_conflicts = [(each.field, each.old, each.new) for each in before.corrections if each.source == CONFLICT]
    outcomes = []
    for each in after.corrections:
        if each.source != CONFLICT or (each.field, each.old, each.new) in known_conflicts:
            continue
        lost, kept = (describe_value(after, each.field, value) or "none" for value in (each.old, each.new))
        if each.field == "resolution":
            outcomes.append(lost)
        else:
            yield f"the {each.field} is {quoted(kept)}, and {quoted(lost)} is in the timeline"
    if outcomes:
        result = "" if after.resolution else f", so it is open again for {inline_command('review')}"
        yield f"it was resolved {' and '.join(outcomes)}{result}"


class _Merge:
    """The working state for merging two or more undeleted versions. `entry()` returns the result."""

    def __init__(self, undeleted: list[tuple[Version, Entry]], preferred: Entry | None) -> None:
        self._entries = [entry for _, entry in undeleted]
        self._preferred = preferred
        self._candidates = _surviving_candidates(undeleted)
        self._corrections: list[Correction] = [
            candidates[0].value for candidates in self._candidates_by_item("correction")
        ]
        self._notes: list[Note] = [candidates[0].value for candidates in self._candidates_by_item("note")]
        self._is_amended = any(candidate.value for candidate in self._candidates["amended"])

    def entry(self) -> Entry:
        fields = {
            name: self._choose_value(name, self._candidates[name])
            for name in FIELDS
            if name not in _FIELDS_MERGED_SEPARATELY
        }
        due, closes_at = self._choose_value("deadline", self._candidates["deadline"]) or (None, None)
        askings = [candidate.value for candidate in self._candidates["asked"]]
        asked_at, asked_on, batch = min(askings, key=lambda asking: (asking[0], canonical_text(asking)))
        forecasts = self._merge_forecasts()
        resolution, is_disputed = self._merge_resolutions()
        if is_disputed:
            snoozed_until = asked_on  # A past date brings it up in the next review.
        elif resolution:
            snoozed_until = None
        else:
            snoozed_until = self._choose_value("snooze", self._candidates["snoozed_until"])
        entry = self._entries[0]._replace(
            **fields,
            series=max((candidate.value for candidate in self._candidates["series"] if candidate.value), default=None),
            asked_at=asked_at,
            asked_on=asked_on,
            batch=batch,
            due=due,
            closes_at=closes_at,
            snoozed_until=snoozed_until,
            tags=tuple(
                sorted(
                    candidates[0].value
                    for candidates in self._candidates_by_item("tag")
                    if any(map(self._tag_survives, candidates))
                )
            ),
            forecasts=forecasts or self._entries[0].forecasts,
            resolution=resolution,
            amended=self._is_amended,
            corrections=tuple(sorted(self._corrections, key=lambda each: each.made_at)),
        )
        return KINDS[entry.kind].repair_after_merge(with_notes(entry, self._distinct_notes(entry)))

    def _candidates_by_item(self, part_type: str) -> Iterator[list[_Candidate]]:
        """Yield the candidates for each item of one type: "tag", "forecast", "note" or "correction"."""
        return (candidates for part, candidates in self._candidates.items() if part.startswith(f"{part_type} "))

    def _unshared_corrections(self, candidate: _Candidate, field: str) -> list[Correction]:
        """Return the corrections of this field that the candidate's version has and another version lacks."""
        return [each for other in self._entries for each in _corrections_missing_from(other, field, [candidate.entry])]

    def _is_outdated(self, field: str, candidate: _Candidate) -> bool:
        """Return whether another version's timeline shows that this value was replaced, as in an old export."""
        value = _to_timeline_value(field, candidate.value)
        if any(each.new == value or field == "resolution" for each in self._unshared_corrections(candidate, field)):
            return False
        replaced = [each.old for each in _corrections_missing_from(candidate.entry, field, self._entries)]
        kept_in_words = isinstance(value, dict) and any(isinstance(old, str) for old in replaced)  # 0.1.0's format.
        return value is None or value in replaced or kept_in_words

    def _choose_value(self, field: str, candidates: list[_Candidate]) -> Any:
        """Return the winning value of a field, and record each different value as a conflict.

        The preferred version wins, or else the one that corrected the field most recently.
        """

        def rank(candidate: _Candidate) -> tuple[bool, list[datetime], str]:
            latest_first = sorted((each.made_at for each in self._unshared_corrections(candidate, field)), reverse=True)
            return (
                candidate.entry == self._preferred,
                latest_first,
                canonical_text(_to_timeline_value(field, candidate.value)),
            )

        contenders = [candidate for candidate in candidates if not self._is_outdated(field, candidate)] or candidates
        # The sort is stable, so of equal values that were recorded at different times, the earliest wins.
        winner, *losers = sorted(sorted(contenders, key=_time_order_key), key=rank, reverse=True)
        if field == "deadline" and KINDS[winner.entry.kind].deadline(winner.entry.belief):
            return winner.value  # It follows from the forecasts, which have conflicts of their own.
        kept = _to_timeline_value(field, winner.value)
        for loser in losers:
            lost = _to_timeline_value(field, loser.value)
            if _without_padding(lost) != _without_padding(kept):
                self._record_conflict(field, lost, kept)
                if field == "forecast" and any(each.was_ever_resolved for each in self._entries):
                    self._is_amended = True
        return winner.value

    def _merge_forecasts(self) -> tuple[Forecast, ...]:
        """Return the merged forecasts in order. The reason given for a dropped forecast is kept as a note."""
        kept: list[Forecast] = []
        for forecast in sort_forecasts(
            self._choose_value("forecast", candidates) for candidates in self._candidates_by_item("forecast")
        ):
            if not any(self._is_duplicate_forecast(forecast, other) for other in kept[-1:]):
                kept.append(forecast)
        known_texts = {each.why for each in kept} | {each.text for each in self._notes}
        for lost in sorted(
            (candidate for candidates in self._candidates_by_item("forecast") for candidate in candidates),
            key=_time_order_key,
        ):
            if lost.value.why and lost.value.why not in known_texts:
                self._notes.append(Note(lost.value.why, lost.value.recorded_at))
                known_texts.add(lost.value.why)
        return tuple(kept)

    def _is_duplicate_forecast(self, forecast: Forecast, other: Forecast) -> bool:
        """Return whether two forecasts are the same but for their uids, as after importing a CSV without uids."""
        if (forecast.made_at, forecast.belief) != (other.made_at, other.belief):
            return False
        return not any({forecast.uid, other.uid} <= {each.uid for each in entry.forecasts} for entry in self._entries)

    def _distinct_notes(self, merged: Entry) -> list[Note]:
        """Return the notes without repeats.

        One file may have brought the same text to each computer at different times.
        """
        import_times = {each.made_at for each in self._corrections if each.field == FILE_NOTE}
        import_times |= {each.recorded_at for entry in self._entries for each in entry.forecasts}
        known_texts, notes = {each.why for each in merged.forecasts}, []
        for note in sorted(self._notes, key=lambda each: each.made_at):
            is_held_by_all = all(note in entry.notes for entry in self._entries)
            if is_held_by_all or note.made_at not in import_times or note.text not in known_texts:
                notes.append(note)
            known_texts.add(note.text)
        return notes

    def _was_reopened_elsewhere(self, candidate: _Candidate) -> bool:
        """Return whether another computer gave the same outcome and then reopened the question."""
        reopened = [each.entry for each in self._candidates["resolution"] if not each.value]
        taken_back = [
            each.old
            for each in _corrections_missing_from(candidate.entry, "resolution", reopened)
            if isinstance(each.old, dict)
        ]
        is_same = any(old["outcome"] == to_iso(candidate.value.outcome) for old in taken_back)
        return (
            is_same and candidate.entry != self._preferred and not self._unshared_corrections(candidate, "resolution")
        )

    def _merge_resolutions(self) -> tuple[Resolution | None, bool]:
        """Return the merged resolution, and whether the outcome is in dispute."""
        candidates = sorted(
            (candidate for candidate in self._candidates["resolution"] if candidate.value), key=_time_order_key
        )
        if len(self._candidates["resolution"]) > 1:
            candidates = [candidate for candidate in candidates if not self._is_outdated("resolution", candidate)]
        chosen = [candidate for candidate in candidates if candidate.entry == self._preferred] or candidates
        is_disputed = len({candidate.value.outcome for candidate in chosen}) > 1 or any(
            map(self._was_reopened_elsewhere, chosen)
        )
        kept: Resolution | None = chosen[0].value if chosen and not is_disputed else None
        for other in (candidate.value for candidate in candidates):
            if not kept or other.outcome != kept.outcome:
                self._record_conflict("resolution", outcome_value(other), None)
            if other.note and not (kept and kept.note == other.note):
                self._notes.append(Note(other.note, other.recorded_at))
        return kept, is_disputed

    def _tag_survives(self, tag: _Candidate) -> bool:
        """Return whether a tag is kept: its version added it anew, or no other version removed it."""
        if any(tag.value in each.new and tag.value not in each.old for each in self._unshared_corrections(tag, "tags")):
            return True
        lacking = [entry for entry in self._entries if tag.value not in entry.tags]
        return not any(tag.value in each.old for each in _corrections_missing_from(tag.entry, "tags", lacking))

    def _record_conflict(self, field: str, lost: Any, kept: Any) -> None:
        for each in self._corrections:
            if (each.field, each.old, each.new, each.source) == (field, lost, kept, CONFLICT):
                return
        # It is dated by the versions and not by the clock, so that every computer notes the same.
        times = [each.made_at for entry in self._entries for each in entry.corrections]
        times += [entry.forecasts[-1].made_at for entry in self._entries]
        times += [entry.resolution.recorded_at for entry in self._entries if entry.resolution]
        self._corrections.append(Correction(field, lost, kept, max(times), CONFLICT))


def _corrections_missing_from(entry: Entry, field: str, others: Iterable[Entry]) -> list[Correction]:
    theirs = (each for other in others for each in other.corrections)
    return [each for each in theirs if each.field == field and each not in entry.corrections]


def _surviving_candidates(undeleted: list[tuple[Version, Entry]]) -> dict[str, list[_Candidate]]:
    """Return the candidates for each part, leaving out values that some version has seen and then replaced."""
    versions_with_parts = [(version, entry, parts_of(entry)) for version, entry in undeleted]

    def was_replaced(part: str, change: str) -> bool:
        return any(
            change in version.seen and (part not in parts or version.change_of(part) != change)
            for version, _, parts in versions_with_parts
        )

    candidates = defaultdict(list)
    for version, entry, parts in versions_with_parts:
        for part, value in parts.items():
            if not was_replaced(part, version.change_of(part)):
                candidates[part].append(_Candidate(value, entry))
    _, _, any_parts = versions_with_parts[0]
    for part in any_parts:  # What every version holds cannot have been taken away.
        if part not in candidates and all(part in parts for _, _, parts in versions_with_parts):
            candidates[part] = [_Candidate(parts[part], entry) for _, entry, parts in versions_with_parts]
    return dict(candidates)


def _to_timeline_value(field: str, value: Any) -> Any:
    """Convert a field's value to the form in which a `Correction` stores it."""
    if value is None:
        return None
    match field:
        case "deadline":
            return to_iso(value[0])
        case "forecast":
            return forecast_value(value)
        case "resolution":
            return outcome_value(value)
    return to_iso(value)


def _without_padding(value: Any) -> Any:
    """Drop the options at 0%, which `repair_after_merge` may have added to a forecast."""
    if not isinstance(value, dict) or "options" not in value:
        return value
    return {each["name"].casefold(): each["probability"] for each in value["options"] if each["probability"]}


def _time_order_key(candidate: _Candidate) -> tuple[object, ...]:
    if isinstance(candidate.value, Forecast):
        return candidate.value.made_at, candidate.value.recorded_at, canonical_text(candidate.value)
    if isinstance(candidate.value, Resolution):
        return candidate.value.recorded_at, canonical_text(candidate.value)
    return (canonical_text(candidate.value),)
