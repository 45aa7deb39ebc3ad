"""The timeline's record of replaced values.

| Field | Its values |
|---|---|
| title, criteria, unit, every, resolution note | Text |
| deadline, snooze; time | A day; the moment of a forecast |
| tags | A list |
| forecast | A belief, with the forecast's `uid` |
| resolution | `outcome` and `resolved_at` |
| note | Text that a file added as a note at that moment |
| row | The uid of a row that the user said is this question. Only 0.3 wrote these |

0.1.0 kept only the words of a forecast or a resolution, so those may be text too.
"""

from datetime import date, datetime
from typing import Any

from tracker import clock
from tracker.parsing.days import format_day
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Correction, Entry, Forecast, Resolution, to_iso

FILE_NOTE, MATCHED_ROW = "note", "row"


def record_correction(entry: Entry, field: str, old: Any, new: Any, now: datetime, source: str | None = None) -> Entry:
    if old == new:
        return entry
    return entry._replace(corrections=(*entry.corrections, Correction(field, old, new, now, source)))


def forecast_value(forecast: Forecast) -> dict[str, Any]:
    return {"uid": forecast.uid} | {key: each for key, each in forecast.belief.as_json().items() if each is not None}


def outcome_value(resolution: Resolution) -> dict[str, Any]:
    return {"outcome": to_iso(resolution.outcome), "resolved_at": to_iso(resolution.resolved_at)}


def describe_value(entry: Entry, field: str, value: Any) -> str | None:
    kind = KINDS[entry.kind]
    match field, value:
        case "deadline" | "snooze", str():
            return format_day(date.fromisoformat(value))
        case "time", str():
            return f"{clock.to_local(datetime.fromisoformat(value)):%Y-%m-%d %H:%M}"
        case "tags", list():
            return ", ".join(value) or None
        case "forecast", dict():
            return kind.describe(Belief.from_json(value), entry.unit)
        case "resolution", dict():
            day = clock.day_of(datetime.fromisoformat(value["resolved_at"]))
            return f"{kind.describe_outcome(value['outcome'], entry.unit)} on {format_day(day)}"
    return None if value is None else str(value)


def correction_to_json(entry: Entry | None, correction: Correction) -> dict[str, Any]:
    """Convert a correction to JSON, with its values also in words if `entry` is given."""
    own, field = correction._asdict(), correction.field
    words = {key: entry and describe_value(entry, field, own[key]) for key in ("old", "new")}
    return own | words | {"old_value": correction.old, "new_value": correction.new}
