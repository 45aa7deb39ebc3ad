"""Corrects a question's text, deadline, forecasts or tags, and adds notes to it.

Each function returns a changed copy of an `Entry`, which is a question with its whole history. A correction keeps the
old value in that history, and its `source` says whether an import or a sync made it.
"""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from tracker.errors import InputError, quoted_list
from tracker.parsing.text import MAX_TAGS, clean_note, clean_tags
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Entry, Note, to_iso
from tracker.questions.rules.lifecycle import (
    deadline_fields,
    mark_amended,
    refuse_explicit_deadline,
    require_range_not_past,
    with_forecasts,
)
from tracker.questions.rules.timeline import forecast_value, record_correction
from tracker.shell import inline_command


def correct_text(entry: Entry, field: str, value: Any, now: datetime, source: str | None = None) -> Entry:
    """Replace a text field, and record its old value in the timeline."""
    return record_correction(entry, field, getattr(entry, field), value, now, source)._replace(**{field: value})


def move_deadline(entry: Entry, due: date | None, now: datetime, source: str | None = None) -> Entry:
    if due == entry.due:
        return entry
    refuse_explicit_deadline(entry.kind, entry.belief)
    moved = record_correction(entry, "deadline", to_iso(entry.due), to_iso(due), now, source)
    moved = moved._replace(**deadline_fields(due), snoozed_until=None)
    return mark_amended(moved) if len(entry.forecasts) > 1 else moved  # It moves their weights in time.


def correct_forecast(entry: Entry, index: int, stated: Belief, now: datetime, source: str | None = None) -> Entry:
    """Correct the forecast at `index`. Parts that `stated` leaves out stay as they are."""
    old = entry.forecasts[index]
    changed_fields = {field: value for field, value in stated._asdict().items() if value is not None}
    new = old._replace(belief=KINDS[entry.kind].complete_belief(old.belief._replace(**changed_fields), old.belief))
    if new == old:
        return entry
    require_range_not_past(entry.kind, new.belief, new.made_at)
    entry = record_correction(entry, "forecast", forecast_value(old), forecast_value(new), now, source)
    return with_forecasts(entry, (new if each is old else each for each in entry.forecasts))


def retag(
    entry: Entry, added: Iterable[str], removed: Iterable[str], now: datetime, source: str | None = None
) -> Entry:
    if absent := sorted(set(removed) - set(entry.tags)):
        raise InputError(
            f"#{entry.id} has no tag {quoted_list(absent)}. {inline_command('show', entry.id)} lists its tags."
        )
    tags = clean_tags({*entry.tags, *added} - set(removed), max(MAX_TAGS, len(entry.tags)))
    return record_correction(entry, "tags", list(entry.tags), list(tags), now, source)._replace(tags=tags)


def add_note(entry: Entry, text: str, now: datetime) -> Entry:
    cleaned = clean_note(text)
    if not cleaned:
        raise InputError("The note is empty. Give it a word or two.")
    return with_notes(entry, [*entry.notes, Note(cleaned, now)])


def with_notes(entry: Entry, notes: Iterable[Note]) -> Entry:
    """Return the entry with these notes in place of its own, in order of time and without duplicates."""
    return entry._replace(notes=tuple(sorted(dict.fromkeys(notes), key=lambda each: each.made_at)))
