"""tracker's own CSV, and the data frame behind it: one row a forecast."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from tracker import clock
from tracker.changes.forecasting import known_forecasts
from tracker.errors import InputError, listed, quoted
from tracker.formats.checks import checked
from tracker.formats.reading import Contents, Reading
from tracker.formats.tables.chances import or_none, read_chances
from tracker.formats.tables.headers import find
from tracker.formats.tables.table import Table
from tracker.formats.tables.times import day_in, read_times
from tracker.parsing.numbers import parse_whole_number
from tracker.records import Belief, Entry, Forecast, Resolution

if TYPE_CHECKING:
    import pandas as pd

_TEXT, _CHANCE, _NUMBER, _DAY, _MOMENT = "str", "float64", "Float64", "datetime64[s]", "datetime64[us, UTC]"
COLUMNS = {
    "id": "int64",
    "title": _TEXT,
    "kind": _TEXT,
    "probability": _CHANCE,
    "crowd": _CHANCE,
    "options": _TEXT,
    "low": _NUMBER,
    "high": _NUMBER,
    "confidence": _CHANCE,
    "unit": _TEXT,
    "why": _TEXT,
    "made_at": _MOMENT,
    "asked_at": _MOMENT,
    "due": _DAY,
    "closes_at": _MOMENT,
    "outcome": _TEXT,
    "value": _NUMBER,
    "resolved_at": _MOMENT,
    "tags": _TEXT,
    "criteria": _TEXT,
    "batch": "Int64",
    "amended": "int64",
    "uid": _TEXT,
    "asked_on": _DAY,
    "earliest": _DAY,
    "latest": _DAY,
    "happened_on": _DAY,
    "every": _TEXT,
    "series": _TEXT,
}
_NOT_IN_FIRST_RELEASE = list(COLUMNS)[list(COLUMNS).index("asked_on") :]
# A spreadsheet would run this as a formula. An apostrophe in front makes it text; reading takes one off.
_FORMULA = r"(?='*[-=+@])"


def frame(entries: Sequence[Entry]) -> "pd.DataFrame":
    import pandas as pd

    rows = [_row(entry, forecast) for entry in entries for forecast in entry.forecasts]
    columns = zip(*rows, strict=True) if rows else [()] * len(COLUMNS)
    return pd.DataFrame(
        {name: pd.Series(values, dtype=kind) for (name, kind), values in zip(COLUMNS.items(), columns, strict=True)}
    )


def _row(entry: Entry, forecast: Forecast) -> tuple[Any, ...]:
    belief = forecast.belief
    outcome, resolved_at = (
        (entry.resolution.outcome, entry.resolution.resolved_at) if entry.resolution else (None, None)
    )
    points, word = (belief.low, belief.high, None if isinstance(outcome, str) else outcome), outcome
    (low, high, value), days = ((None,) * 3, points) if isinstance(belief.low, date) else (points, (None,) * 3)
    return (
        *(entry.id, entry.title, entry.kind, belief.probability, belief.crowd),
        belief.options and json.dumps(belief.options, ensure_ascii=False),
        *(low, high, belief.confidence, entry.unit, forecast.why),
        *(forecast.made_at, entry.asked_at, entry.due, entry.closes_at),
        *(word if isinstance(word, str) else None, value),
        *(resolved_at, "; ".join(entry.tags) or None, entry.criteria, entry.batch, entry.amended, entry.uid),
        *(entry.asked_on, *days, entry.every, entry.series),
    )


def write(entries: Sequence[Entry], edition: int) -> Iterator[str]:
    table = frame(entries)
    for name, kind in COLUMNS.items():
        if kind == _TEXT:
            table[name] = table[name].str.replace(re.compile(f"^{_FORMULA}"), "'", regex=True)
    yield table.to_csv(index=False, lineterminator="\r\n")


def read(table: Table, reading: Reading) -> Contents | None:
    columns = {name: find(table, name) for name in COLUMNS}
    if any(columns[name] is None for name in ("uid", "kind", "made_at", "asked_at")):
        return None
    if absent := [name for name, column in columns.items() if column is None and name not in _NOT_IN_FIRST_RELEASE]:
        raise InputError(f"This export of tracker's lacks the column {listed(absent)}. Export it again.")
    reading.refuse_map("tracker's own CSV")
    values = [_read_column(table, name, column, reading) for name, column in columns.items()]
    questions: dict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
    for number, cells in enumerate(zip(*values, strict=True)):
        row = dict(zip(COLUMNS, cells, strict=True))
        for number_name, day_name in (("low", "earliest"), ("high", "latest"), ("value", "happened_on")):
            row[number_name] = row[day_name] or row[number_name]
        for name in ("uid", "title", "kind", "made_at", "asked_at"):
            if row[name] is None:
                table.reject(number, "The cell is empty. Fill it in, or remove the row.", columns[name])
        if number not in table.problems:
            questions[row["uid"]][number] = row
    entries = []
    for rows in questions.values():
        try:
            entries.append(checked(_entry(list(rows.values()))))
        except InputError as error:
            for number in rows:
                table.reject(number, str(error))
    return Contents("tracker's CSV", entries, bad_rows=table.bad_rows())


def _read_column(table: Table, name: str, column: int | None, reading: Reading) -> Sequence[Any]:
    kind = COLUMNS[name]
    if kind == _CHANCE:
        return or_none(read_chances(table, column, reading.scale)[0])
    if kind.startswith("datetime"):
        convert = clock.earliest if kind == _MOMENT else day_in
        return [when and convert(when) for when in read_times(table, column, reading.dates).tolist()]

    def parse(text: str) -> object:
        if kind.lower() == "int64":
            return parse_whole_number(text.removesuffix(".0"), "a whole number")
        try:
            if name == "options":
                return dict(json.loads(text).items())
            return (
                float(text.replace(",", ".").replace("−", "-"))
                if kind == _NUMBER
                else re.sub(f"^'{_FORMULA}", "", text)
            )
        except (ValueError, AttributeError, RecursionError):
            raise InputError(f"{quoted(text)} is not as tracker wrote it. Export the file again.") from None

    return table.read(column, lambda text: parse(text) if text else None)


def _entry(rows: list[dict[str, Any]]) -> Entry:
    first, now = rows[0], clock.now()
    own = ("uid", "title", "kind", "asked_at", "due", "closes_at", "criteria", "unit", "batch", "every", "series")
    if any(row[name] != first[name] for row in rows[1:] for name in (*own, "outcome", "value")):
        raise InputError("Rows with this uid disagree about their question. Make them agree.")
    outcome = first["outcome"] or first["value"]
    in_time = sorted(rows, key=lambda row: row["made_at"])
    forecasts = known_forecasts(
        (Belief(*map(row.get, Belief._fields)), row["made_at"], now, row["why"]) for row in in_time
    )
    resolved_at = first["resolved_at"] or max(forecast.made_at for forecast in forecasts)
    return Entry(
        **{name: first[name] for name in own},
        id=first["id"] or 0,
        amended=bool(first["amended"]),
        asked_on=first["asked_on"] or clock.day_of(first["asked_at"]),
        forecasts=forecasts,
        tags=(first["tags"] or "",),
        resolution=None if outcome is None else Resolution(outcome, resolved_at, now),
    )
