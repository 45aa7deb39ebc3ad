"""An entry from one of tracker's own files, held to the rules of one that was typed."""

from dataclasses import replace
from datetime import timedelta

from tracker import clock
from tracker.errors import InputError, one_of
from tracker.kinds import KINDS
from tracker.parsing.text import clean_line, clean_note, clean_tags, clean_title
from tracker.records import Correction, Entry, Forecast, Note

CLOCKS_DIFFER_BY = timedelta(days=1)


def checked(entry: Entry) -> Entry:
    kind = KINDS[one_of(entry.kind, KINDS, "The kind")]
    if not entry.forecasts:
        raise InputError("The question has no forecast. Give it one, or remove it.")
    if (entry.due is None) != (entry.closes_at is None):
        raise InputError("A deadline needs both its day and its closing time. Give both, or neither.")
    for number, limit in ((entry.id, 2**40), (entry.batch or 0, 2**60), (entry.amended + 0, 2)):
        if type(number) is not int or not 0 <= number < limit:
            raise InputError("The id, batch or amended mark is out of range. Export the file again.")

    moments = [each.made_at for each in entry.forecasts] + ([entry.resolution.resolved_at] if entry.resolution else [])
    if min(moments) < entry.asked_at or max(moments) > clock.now() + CLOCKS_DIFFER_BY:
        raise InputError("A forecast or the resolution is dated before the question, or in the future. Correct it.")

    forecasts: list[Forecast] = []
    for each in sorted(entry.forecasts, key=lambda forecast: forecast.made_at):
        belief = kind.believe(each.belief, forecasts[-1].belief if forecasts else None)
        forecasts.append(Forecast(belief, each.made_at, each.recorded_at, clean_note(each.why, "reason")))
    kind.check_history([each.belief for each in forecasts])
    if resolution := entry.resolution:
        outcome = kind.resolve(resolution.outcome, forecasts[-1].belief)
        resolution = resolution._replace(outcome=outcome, note=clean_note(resolution.note))
    return replace(
        entry,
        uid=clean_line(entry.uid, "uid"),
        title=clean_title(entry.title),
        kind=kind.name,
        forecasts=forecasts,
        criteria=clean_note(entry.criteria, "criteria"),
        unit=kind.check_unit(entry.unit),
        tags=clean_tags(entry.tags),
        resolution=resolution,
        notes=[Note(text, note.made_at) for note in entry.notes if (text := clean_note(note.text))],
        corrections=[
            Correction(clean_line(field, "correction"), clean_note(old), clean_note(new), made_at)
            for field, old, new, made_at in entry.corrections
        ],
    )
