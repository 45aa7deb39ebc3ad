"""tracker's own JSON: everything about every question."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields
from datetime import UTC, date, datetime
from typing import Any

from tracker.errors import InputError, quoted
from tracker.formats.checks import checked
from tracker.formats.reading import BadRow, Contents
from tracker.formats.source import Source
from tracker.parsing.days import check_year
from tracker.records import Belief, Correction, Entry, Forecast, Note, Resolution

FORMAT, VERSION = "forecast-tracker", 1
_MOMENTS = ("asked_at", "closes_at", "made_at", "recorded_at", "resolved_at")
_DAYS = ("asked_on", "due", "snoozed_until")


def write(entries: Sequence[Entry]) -> Iterator[str]:
    """One question a line, so that two exports can be compared with diff."""
    encode = json.JSONEncoder(default=lambda when: when.isoformat(), allow_nan=False).encode
    yield f'{{"format": "{FORMAT}", "version": {VERSION}, "questions": ['
    for number, entry in enumerate(entries):
        yield f"{',' if number else ''}\n{encode(_document(entry))}"
    yield "\n]}\n"


def _document(entry: Entry) -> dict[str, Any]:
    def flat(forecast: Forecast) -> dict[str, Any]:
        own = forecast._asdict()
        del own["belief"]
        return forecast.belief.as_json() | own

    return (
        {"id": entry.id}
        | {field.name: getattr(entry, field.name) for field in fields(entry)}
        | {
            "forecasts": [flat(forecast) for forecast in entry.forecasts],
            "resolution": entry.resolution and entry.resolution._asdict(),
            "notes": [note._asdict() for note in entry.notes],
            "corrections": [correction._asdict() for correction in entry.corrections],
        }
    )


def read(source: Source) -> Contents | None:
    whole = source.documents[0] if source.documents else None
    if not isinstance(whole, dict) or whole.get("format") != FORMAT:
        return None
    if whole.get("version") != VERSION:
        version = quoted(whole.get("version"))
        raise InputError(
            f"The export has version {version}, not the number {VERSION}. If it is from a newer release, upgrade."
        )
    if len(source.documents) > 1 or not isinstance(whole.get("questions"), list):
        raise InputError('The file is not one export with one list of "questions". Export it again.')
    contents, uids = Contents("tracker's JSON", []), set()
    for number, document in enumerate(whole["questions"], 1):
        try:
            entry = checked(_entry(document))
            if entry.uid in uids:
                raise InputError("An earlier question has the same uid. Remove one of them.")
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            problem = error if isinstance(error, InputError) else f"A field is missing or wrong: {quoted(error)}."
            contents.bad_rows.append(BadRow(number, f"Question {number} of the file: {problem}"))
        else:
            uids.add(entry.uid)
            contents.entries.append(entry)
    return contents


def _entry(document: dict[str, Any]) -> Entry:
    def forecast(parts: dict[str, Any]) -> Forecast:
        if options := parts.get("options"):
            parts["options"] = {option["name"]: option["probability"] for option in options}
            if len(parts["options"]) != len(options):
                raise InputError("An option is given twice. Name each option once.")
        belief = Belief(*(parts.pop(field, None) for field in Belief._fields))
        return Forecast(belief, **parts)

    parts = _with_times(document)
    resolution = parts.get("resolution")
    children: dict[str, Any] = {
        "forecasts": [forecast(_with_times(each)) for each in parts["forecasts"]],
        "resolution": Resolution(**_with_times(resolution)) if resolution else None,
        "notes": [Note(**_with_times(each)) for each in parts.get("notes", ())],
        "corrections": [Correction(**_with_times(each)) for each in parts.get("corrections", ())],
    }
    return Entry(**parts | children)


def _with_times(document: dict[str, Any]) -> dict[str, Any]:
    parts = dict(document.items())
    for key, text in document.items():
        if text is None and key in ("closes_at", "due", "snoozed_until"):
            continue
        if key in _MOMENTS:
            parts[key] = check_year(datetime.fromisoformat(text).astimezone(UTC))
        elif key in _DAYS:
            parts[key] = check_year(date.fromisoformat(text))
    return parts
