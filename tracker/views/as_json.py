"""Converts results to JSON for `--json`. Scripts rely on these keys: add to them, and never take one away.

By default a dataclass or named tuple becomes an object of its public fields. A result that needs other keys has a
function here, which its command passes to `ctx.show`.
"""

import json
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tracker import clock
from tracker.questions.records import Belief, Entry, Question
from tracker.questions.rules.timeline import correction_to_json as correction_json
from tracker.views import conclusions

if TYPE_CHECKING:
    from tracker.journal.advice import Advice
    from tracker.journal.queries import Timeline
    from tracker.journal.recap import Recap
    from tracker.journal.reports import Dashboard
    from tracker.scoring.history import History
    from tracker.scoring.summary import Score

type JsonObject = dict[str, Any]


def dumps(result: object) -> str:
    return json.dumps(_to_json_value(result), allow_nan=False)


def _to_json_value(value: Any) -> Any:
    match value:
        case None | str() | int() | float():
            return value
        case datetime():
            return clock.to_local(value).isoformat(timespec="seconds")
        case date() | Path():
            return str(value)
        case dict():
            return {key: _to_json_value(each) for key, each in value.items()}
        case Belief():
            return value.as_json()
        case Question():
            return _to_json_value(question_json(value))
        case Entry():
            return _to_json_value(_entry_preview(value))
    if is_dataclass(value) or hasattr(value, "_asdict"):
        return _to_json_value(_public_fields(value))
    return [_to_json_value(each) for each in value]


def _public_fields(record: Any) -> JsonObject:
    names = [field.name for field in fields(record)] if is_dataclass(record) else record._fields
    return {name: getattr(record, name) for name in names if not name.startswith("_")}


def question_json(question: Question) -> JsonObject:
    values = question._asdict()
    belief: JsonObject = values.pop("belief").as_json()
    return {key: values.pop(key) for key in ("id", "title", "kind")} | {"status": question.status} | belief | values


def _entry_preview(entry: Entry) -> JsonObject:
    own = {key: getattr(entry, key) for key in ("title", "kind", "asked_at", "due", "tags")} | {"id": entry.id or None}
    return own | entry.belief.as_json() | {"outcome": entry.resolution and entry.resolution.outcome}


def timeline_json(timeline: Timeline) -> JsonObject:
    entry = timeline.entry
    forecasts = [
        each.belief.as_json()
        | {"made_at": each.made_at, "recorded_at": each.recorded_at, "why": each.why, "uncounted": reason}
        for each, reason in zip(entry.forecasts, timeline.uncounted, strict=True)
    ]
    rest = {key: getattr(entry, key) for key in ("uid", "asked_at", "criteria", "amended", "resolution", "notes")}
    changes = [correction_json(entry, each) for each in entry.corrections]
    return (
        question_json(timeline.question)
        | {"forecasts": forecasts}
        | rest
        | {"corrections": changes, "remaining_chance": timeline.remaining_chance}
    )


def recap_json(recap: Recap) -> JsonObject:
    surprises = [question_json(each.question) | {"why": each.why, "lessons": each.lessons} for each in recap.surprises]
    return _public_fields(recap) | {"surprises": surprises}


def advice_json(advice: Advice) -> JsonObject:
    return {"adjusted": advice.adjusted, "track_record": advice.track_record}


def score_json(result: Score) -> JsonObject:
    return _public_fields(result) | {"adjusted": result.adjusted, "advice": conclusions.describe_verdict(result)}


def history_json(result: History) -> JsonObject:
    return {key: getattr(result, key) for key in ("points", "baseline", "trend", "trend_cause")}


def dashboard_json(dashboard: Dashboard) -> JsonObject:
    return {
        "due": dashboard.due,
        "due_count": dashboard.due.total,
        "coming": dashboard.coming,
        "coming_count": dashboard.coming.total,
        "idle_count": dashboard.idle.total,
        "ready": dashboard.ready,
        "sync": dashboard.sync,
        "inbox_count": dashboard.inbox_count,
        "inbox_problem": dashboard.inbox_problem,
        "next": dashboard.next_command,
        "streak": dashboard.overview.activity.streak,
        "activity": dashboard.overview.activity.daily[-14:],
        "score": score_json(dashboard.overview.score),
    }
