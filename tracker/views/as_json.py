"""Results as JSON. Scripts rely on these keys: add to them, and never take one away.

A record gives its fields. One that gives more or less has a function here, which its command names.
"""

import json
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tracker import clock
from tracker.questions.records import Belief, Entry, Question
from tracker.questions.rules.timeline import as_json as correction_json
from tracker.views import conclusions

if TYPE_CHECKING:
    from tracker.journal.advice import Advice
    from tracker.journal.queries import Timeline
    from tracker.journal.reports import Today
    from tracker.scoring.history import History
    from tracker.scoring.summary import Score

type Document = dict[str, Any]


def dumps(result: object) -> str:
    return json.dumps(_plain(result), allow_nan=False)


def _plain(value: Any) -> Any:
    match value:
        case None | str() | int() | float():
            return value
        case datetime():
            return clock.local(value).isoformat(timespec="seconds")
        case date() | Path():
            return str(value)
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case Belief():
            return value.as_json()
        case Question():
            return _plain(question(value))
        case Entry():
            return _plain(_sampled(value))
    if is_dataclass(value) or hasattr(value, "_asdict"):
        return _plain(_fields(value))
    return [_plain(each) for each in value]


def _fields(record: Any) -> Document:
    names = [field.name for field in fields(record)] if is_dataclass(record) else record._fields
    return {name: getattr(record, name) for name in names if not name.startswith("_")}


def question(shown: Question) -> Document:
    own = shown._asdict()
    belief: Document = own.pop("belief").as_json()
    return {key: own.pop(key) for key in ("id", "title", "kind")} | {"status": shown.status} | belief | own


def _sampled(entry: Entry) -> Document:
    own = {key: getattr(entry, key) for key in ("title", "kind", "asked_at", "due", "tags")} | {"id": entry.id or None}
    return own | entry.belief.as_json() | {"outcome": entry.resolution and entry.resolution.outcome}


def timeline(shown: Timeline) -> Document:
    entry = shown.entry
    forecasts = [
        each.belief.as_json()
        | {"made_at": each.made_at, "recorded_at": each.recorded_at, "why": each.why, "uncounted": reason}
        for each, reason in zip(entry.forecasts, shown.uncounted, strict=True)
    ]
    rest = {key: getattr(entry, key) for key in ("uid", "asked_at", "criteria", "amended", "resolution", "notes")}
    changes = [correction_json(entry, each) for each in entry.corrections]
    return question(shown.question) | {"forecasts": forecasts} | rest | {"corrections": changes}


def advice(given: Advice) -> Document:
    return {"adjusted": given.adjusted, "track_record": given.track_record}


def score(result: Score) -> Document:
    return _fields(result) | {"adjusted": result.adjusted, "advice": conclusions.verdict(result)}


def history(result: History) -> Document:
    return {key: getattr(result, key) for key in ("points", "baseline", "trend", "trend_cause")}


def today(glance: Today) -> Document:
    return {
        "due": glance.due,
        "due_count": glance.due.total,
        "coming": glance.coming,
        "coming_count": glance.coming.total,
        "idle_count": glance.idle.total,
        "ready": glance.ready,
        "sync": glance.sync,
        "inbox_count": glance.inbox_count,
        "inbox_problem": glance.inbox_problem,
        "streak": glance.overview.activity.streak,
        "activity": glance.overview.activity.daily[-14:],
        "score": score(glance.overview.score),
    }
