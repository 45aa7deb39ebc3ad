"""Validates entries read from tracker's own files, by the same rules as questions that the user types."""

from tracker.errors import InputError, check_choice
from tracker.parsing.text import MAX_MERGED, MAX_NOTE, MAX_TITLE, clean_line, clean_note, clean_tags, clean_title
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry, Forecast, Note
from tracker.questions.rules.lifecycle import sort_forecasts
from tracker.questions.rules.recurrence import parse_every
from tracker.questions.rules.timeline import correction_to_json


def validate_entry(entry: Entry) -> Entry:
    """Return a cleaned copy of the entry, or raise InputError.

    Times in the future are allowed, so that an export from a computer with a wrong clock still imports.
    """
    kind = KINDS[check_choice(entry.kind, KINDS, "The kind")]
    if not entry.forecasts:
        raise InputError("The question has no forecast. Give it one, or remove it.")
    if (entry.due is None) != (entry.closes_at is None):
        raise InputError("A deadline needs both its day and its closing time. Give both, or neither.")
    for number, limit in ((entry.id, 2**40), (entry.batch or 0, 2**60), (entry.amended + 0, 2)):
        if type(number) is not int or not 0 <= number < limit:
            raise InputError("The id, batch or amended mark is out of range. Export the file again.")
    if len({clean_line(each.uid, "uid") for each in entry.forecasts}) != len(entry.forecasts):
        raise InputError("Two forecasts have the same uid. Remove one of them.")

    forecasts: list[Forecast] = []
    for each in sort_forecasts(entry.forecasts):
        belief = kind.complete_belief(each.belief, forecasts[-1].belief if forecasts else None)
        forecasts.append(each._replace(belief=belief, why=clean_note(each.why, "reason")))
    kind.check_history([each.belief for each in forecasts], MAX_MERGED)
    if resolution := entry.resolution:
        outcome = kind.resolve(resolution.outcome, forecasts[-1].belief)
        resolution = resolution._replace(outcome=outcome, note=clean_note(resolution.note))
    entry = entry._replace(
        uid=clean_line(entry.uid, "uid"),
        title=clean_title(entry.title),
        kind=kind.name,
        forecasts=tuple(forecasts),
        criteria=clean_note(entry.criteria, "criteria"),
        unit=kind.check_unit(entry.unit),
        tags=clean_tags(entry.tags, MAX_MERGED),
        resolution=resolution,
        every=entry.every and parse_every(entry.every),
        series=(entry.series or entry.every)
        and clean_line(entry.series or entry.title.lower(), "series", 3 * MAX_TITLE),
        notes=tuple(Note(text, note.made_at) for note in entry.notes if (text := clean_note(note.text))),
    )
    for correction in entry.corrections:  # Each must be one that the timeline can show.
        shown = correction_to_json(entry, correction)
        (
            clean_line(correction.field, "correction"),
            *(clean_note(shown[key] and shown[key][:MAX_NOTE]) for key in ("old", "new", "source")),
        )
        if correction.field == "tags" and not all(isinstance(shown[key], list) for key in ("old_value", "new_value")):
            raise InputError("A correction of the tags does not hold two lists. Export the file again.")
    return entry


def sort_by_exported_id(exported: list[Entry]) -> list[Entry]:
    """Sort entries by their exported ids. If any id is missing or repeated, set them all to 0 instead."""
    if len({entry.id for entry in exported} - {0}) == len(exported):
        return sorted(exported, key=lambda entry: entry.id)
    return [entry._replace(id=0) for entry in exported]
