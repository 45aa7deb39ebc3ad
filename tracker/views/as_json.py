"""Results as JSON. Scripts rely on these keys: add to them, and never take one away."""

import json
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

from tracker import clock
from tracker.records import Entry, Question
from tracker.views import conclusions


def dumps(result: object) -> str:
    return json.dumps(plain(result), allow_nan=False)


def plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, datetime):
        return clock.local(value).isoformat(timespec="seconds")
    if isinstance(value, date | Path):
        return str(value)
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    # By name, so that printing a question does not import the scoring classes, and numpy with them.
    if shape := _SHAPES.get(type(value).__name__):
        return plain(shape(value))
    if is_dataclass(value) or hasattr(value, "_asdict"):
        return plain(_fields(value))
    return [plain(each) for each in value]


def _fields(record: Any) -> dict[str, Any]:
    names = [field.name for field in fields(record)] if is_dataclass(record) else record._fields
    return {name: getattr(record, name) for name in names}


def _question(question: Question) -> dict[str, Any]:
    own = question._asdict()
    belief: dict[str, Any] = own.pop("belief").as_json()
    return {key: own.pop(key) for key in ("id", "title", "kind")} | {"status": question.status} | belief | own


def _timeline(shown: Any) -> dict[str, Any]:
    entry: Entry = shown.entry
    forecasts = [
        each.belief.as_json()
        | {"made_at": each.made_at, "recorded_at": each.recorded_at, "why": each.why, "uncounted": reason}
        for each, reason in zip(entry.forecasts, shown.uncounted, strict=True)
    ]
    rest = ("uid", "asked_at", "criteria", "amended", "resolution", "notes", "corrections")
    return _question(shown.question) | {"forecasts": forecasts} | {key: getattr(entry, key) for key in rest}


def _sampled_entry(entry: Entry) -> dict[str, Any]:
    own = {key: getattr(entry, key) for key in ("title", "kind", "asked_at", "due", "tags")}
    return own | entry.belief.as_json() | {"outcome": entry.resolution and entry.resolution.outcome}


_SHAPES: dict[str, Any] = {
    "Question": _question,
    "Timeline": _timeline,
    "Entry": _sampled_entry,
    "Foreign": _sampled_entry,
    "Score": lambda score: _fields(score) | {"advice": conclusions.verdict(score)},
    "History": lambda history: {
        "points": history.points,
        "baseline": history.baseline,
        "trend": history.trend,
        "trend_cause": history.trend_cause,
    },
    "Today": lambda today: {
        "due": today.due,
        "due_count": today.due.total,
        "coming": today.coming,
        "coming_count": today.coming.total,
        "streak": today.overview.activity.streak,
        "activity": today.overview.activity.daily[-14:],
        "score": today.overview.score,
    },
}
