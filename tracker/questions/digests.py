"""Hashes of values, which every computer and every release must compute alike.

The text that is hashed is spelled out here, so that no interpreter, class name or field order can change it. It looks
like Python's `repr` because journals and sync folders already hold digests of that. Never change what it gives.
"""

import hashlib
import re
from datetime import UTC, date, datetime
from typing import Any

from tracker.questions.records import Belief, Correction, Entry, Forecast, Note, Resolution

_RECORDS: dict[type, tuple[str, list[str]]] = {
    record: (name, fields.split())
    for record, name, fields in (
        (Belief, "Belief", "probability crowd options low high confidence"),
        (Forecast, "Forecast", "uid belief made_at recorded_at why"),
        (Resolution, "Resolution", "outcome resolved_at recorded_at note"),
        (Note, "Note", "text made_at"),
        (Correction, "Correction", "field old new made_at source"),
        (
            Entry,
            "Entry",
            "uid title kind asked_at asked_on forecasts id due closes_at snoozed_until criteria unit tags batch "
            "amended every series resolution notes corrections",
        ),
    )
}
# Controls and invisible spaces, by number and never by the interpreter's tables of Unicode.
_ESCAPED = re.compile(r"[\\\x00-\x1f\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u205f-\u2064\u3000\ufeff]")


def digest(value: object) -> str:
    return digest_of_text(canonical_text(value))


def digest_of_text(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def fingerprint(entry: Entry | None) -> str | None:
    """Hash a question without its id, so that the result is the same on every computer."""
    return entry and digest(entry._replace(id=0))


def canonical_text(value: Any) -> str:
    match value:
        case None | int() | float():
            return str(value)
        case str():
            return _canonical_string(value)
        case datetime():
            return _canonical_datetime(value.astimezone(UTC))
        case date():
            return f"datetime.date({value.year}, {value.month}, {value.day})"
        case list():
            return f"[{', '.join(map(canonical_text, value))}]"
        case dict():
            return (
                "{" + ", ".join(f"{canonical_text(key)}: {canonical_text(each)}" for key, each in value.items()) + "}"
            )
    if type(value) in _RECORDS:
        return _canonical_record(value)
    items = ", ".join(map(canonical_text, value))
    return f"({items},)" if len(value) == 1 else f"({items})"


def _canonical_record(value: Any) -> str:
    name, fields = _RECORDS[type(value)]
    if len(value) > len(fields):  # A field that is added later counts only where it is set.
        fields = fields + sorted(each for each in value._fields if each not in fields and getattr(value, each))
    return f"{name}({', '.join([f'{field}={canonical_text(getattr(value, field))}' for field in fields])})"


def _canonical_string(text: str) -> str:
    escaped = _ESCAPED.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    if "'" in text and '"' not in text:
        return f'"{escaped}"'
    return "'" + escaped.replace("'", "\\'") + "'"


def _canonical_datetime(moment: datetime) -> str:
    parts = f"{moment.year}, {moment.month}, {moment.day}, {moment.hour}, {moment.minute}"
    if moment.second or moment.microsecond:
        parts += f", {moment.second}"
    if moment.microsecond:
        parts += f", {moment.microsecond}"
    return f"datetime.datetime({parts}, tzinfo=datetime.timezone.utc)"
