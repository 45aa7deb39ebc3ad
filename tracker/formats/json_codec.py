"""Converts a question (`Entry`) to a JSON object and back, for exports and for sync."""

import json
from datetime import UTC, date, datetime
from typing import Any

import orjson

from tracker.parsing.days import BACKWARD, check_moment, check_year, parse_span
from tracker.questions.records import EPOCH, Belief, Correction, Entry, Forecast, Note, Resolution
from tracker.questions.rules import timeline
from tracker.questions.rules.lifecycle import forecasts_with_stable_uids

VERSION = 2  # The JSON export and the sync file share this version number.
MALFORMED_ERRORS = (KeyError, TypeError, ValueError, AttributeError, OverflowError)
_PRINTABLE_ASCII = bytes(range(0x20, 0x7F))  # Dropping these first leaves little to check.
_MOMENTS = ("asked_at", "closes_at", "made_at", "recorded_at", "resolved_at")
_DAYS = ("asked_on", "due", "snoozed_until")


def encode_json(document: object) -> bytes:
    """Return JSON in UTF-8, in which anything that a terminal would act on is escaped."""
    encoded = orjson.dumps(document)
    if encoded.translate(None, delete=_PRINTABLE_ASCII).decode().isprintable():
        return encoded
    return json.dumps(orjson.loads(encoded), separators=(",", ":")).encode()


def to_document(entry: Entry, *, in_words: bool = True) -> dict[str, Any]:
    """Convert an entry to a JSON object.

    `in_words` adds readable descriptions of its corrections. Sync turns that off, as they depend on the time zone.
    """
    document: dict[str, Any] = {"id": entry.id}
    document.update(
        zip(entry._fields, entry, strict=True),
        forecasts=[
            dict(each.belief.as_json(), made_at=each.made_at, recorded_at=each.recorded_at, why=each.why, uid=each.uid)
            for each in entry.forecasts
        ],
        resolution=entry.resolution and entry.resolution._asdict(),
        notes=[note._asdict() for note in entry.notes],
        corrections=[timeline.correction_to_json(entry if in_words else None, each) for each in entry.corrections],
    )
    return document


def from_document(document: dict[str, Any]) -> Entry:
    parts = _parse_times(document)
    resolution = parts.get("resolution")
    children: dict[str, Any] = {
        "tags": tuple(parts.get("tags", ())),
        "forecasts": _parse_forecasts([_parse_times(each) for each in parts["forecasts"]]),
        "resolution": Resolution(**_parse_times(resolution)) if resolution else None,
        "notes": tuple(Note(**_parse_times(each)) for each in parts.get("notes", ())),
        "corrections": tuple(_parse_correction(_parse_times(each)) for each in parts.get("corrections", ())),
    }
    return Entry(**parts | children)


def _parse_forecasts(documents: list[dict[str, Any]]) -> tuple[Forecast, ...]:
    """Parse a question's forecasts, making up stable uids for version 1, which stored none."""
    documents.sort(key=lambda each: each["made_at"])
    fields = ((Belief.from_json(each), each["made_at"], each["recorded_at"], each.get("why")) for each in documents)
    pairs = zip(forecasts_with_stable_uids(fields), documents, strict=True)
    return tuple(forecast._replace(uid=each.get("uid", forecast.uid)) for forecast, each in pairs)


def _parse_correction(parts: dict[str, Any]) -> Correction:
    def value(key: str) -> Any:
        if f"{key}_value" in parts:
            return parts[f"{key}_value"]
        words = parts[key]  # All that version 1 has.
        if parts["field"] == "tags":
            return words.split(", ") if words else []
        return str(parse_span(words, EPOCH.date(), BACKWARD).last) if parts["field"] == "deadline" and words else words

    return Correction(parts["field"], value("old"), value("new"), parts["made_at"], parts.get("source"))


def _parse_times(document: dict[str, Any]) -> dict[str, Any]:
    parts = dict(document.items())
    for key, text in document.items():
        if text is None and key in ("closes_at", "due", "snoozed_until"):
            continue
        if key in _MOMENTS:
            parts[key] = check_moment(datetime.fromisoformat(text).astimezone(UTC))
        elif key in _DAYS:
            parts[key] = check_year(date.fromisoformat(text))
    return parts
