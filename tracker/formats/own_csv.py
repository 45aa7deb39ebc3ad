"""Writes and reads tracker's own CSV export, and builds the pandas data frame with the same columns.

Each row is one forecast, and repeats the fields of its question.
"""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tracker import clock
from tracker.errors import InputError, quoted, quoted_list
from tracker.formats.formulas import FIRST_CHARACTERS, escape_formula, unescape_formula
from tracker.formats.reading import FileContents, Reading
from tracker.formats.tables.headers import find_column
from tracker.formats.tables.probabilities import nan_to_none, read_probabilities
from tracker.formats.tables.table import Table
from tracker.formats.tables.times import calendar_day, read_times
from tracker.formats.validation import sort_by_exported_id, validate_entry
from tracker.parsing.numbers import parse_whole_number
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Entry, Resolution
from tracker.questions.rules.lifecycle import forecasts_with_stable_uids
from tracker.scoring.columns import NEVER, NO_DEADLINE

TEXT, CHANCE, NUMBER, DAY, MOMENT = "str", "float64", "Float64", "datetime64[s]", "datetime64[us, UTC]"
COLUMNS = {
    "id": "int64",
    "title": TEXT,
    "kind": TEXT,
    "probability": CHANCE,
    "crowd": CHANCE,
    "options": TEXT,
    "low": NUMBER,
    "high": NUMBER,
    "confidence": CHANCE,
    "unit": TEXT,
    "why": TEXT,
    "made_at": MOMENT,
    "asked_at": MOMENT,
    "due": DAY,
    "closes_at": MOMENT,
    "outcome": TEXT,
    "value": NUMBER,
    "resolved_at": MOMENT,
    "tags": TEXT,
    "criteria": TEXT,
    "batch": "Int64",
    "amended": "int64",
    "uid": TEXT,
    "asked_on": DAY,
    "earliest": DAY,
    "latest": DAY,
    "happened_on": DAY,
    "every": TEXT,
    "series": TEXT,
    "forecast_uid": TEXT,
}
DAY_COLUMNS = {"low": "earliest", "high": "latest", "value": "happened_on"}  # Used instead by date questions.
_COPIED_FIELDS = [
    name for name in COLUMNS if name in Entry._fields and name not in ("id", "amended", "asked_on", "tags")
]
_ROWS_AT_ONCE = 20_000
_NOT_IN_FIRST_RELEASE = list(COLUMNS)[list(COLUMNS).index("asked_on") :]


def build_frame(tables: Mapping[str, Mapping[str, NDArray[Any]]]) -> pd.DataFrame:
    """Build the data frame, one row a forecast, from the journal's tables as arrays."""
    questions, forecasts, resolutions = (
        _to_typed_frame(tables[name]) for name in ("questions", "forecasts", "resolutions")
    )
    tags, options = defaultdict(list), defaultdict[int, dict[str, float]](dict)
    for question_id, name in sorted(_iter_rows(tables["tags"], "question_id", "name")):
        tags[question_id].append(name)
    for forecast_id, name, chance in _iter_rows(tables["options"], "forecast_id", "name", "probability"):
        options[forecast_id][name] = chance
    questions["tags"] = questions["id"].map({number: "; ".join(names) for number, names in tags.items()})
    forecasts["options"] = forecasts["id"].map(
        {number: json.dumps(each, ensure_ascii=False) for number, each in options.items()}
    )
    table = (
        forecasts.drop(columns="id")
        .rename(columns={"uid": "forecast_uid"})
        .sort_values("question_id", kind="stable")
        .merge(resolutions.drop(columns="id"), how="left", on="question_id")
        .merge(questions, left_on="question_id", right_on="id")
    )
    uses_dates = table["kind"].isin([name for name, kind in KINDS.items() if kind.uses_dates])
    for name, day_name in DAY_COLUMNS.items():
        table[day_name] = pd.to_datetime(table[name].where(uses_dates), unit="D")
        table[name] = table[name].mask(uses_dates)
    return table[list(COLUMNS)].astype(COLUMNS)


def _iter_rows(table: Mapping[str, NDArray[Any]], *names: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[name].tolist() for name in names), strict=True)


def _to_typed_frame(rows: Mapping[str, NDArray[Any]]) -> pd.DataFrame:
    """Convert arrays to a frame with real dates, and with nulls in place of the sentinel values."""
    columns: dict[str, Any] = {}
    for name, values in rows.items():
        if COLUMNS.get(name) == MOMENT:
            columns[name] = pd.Series(values.astype("M8[us]")).mask(values == NEVER).dt.tz_localize("UTC")
        elif COLUMNS.get(name) == DAY:
            columns[name] = pd.Series(values.astype("M8[D]")).mask(values == NO_DEADLINE)
        elif COLUMNS.get(name) == "Int64":
            columns[name] = pd.Series(values, dtype="Int64").mask(values < 0)
        else:
            columns[name] = pd.Series(values, dtype=values.dtype)
    return pd.DataFrame(columns)


def write(table: pd.DataFrame) -> Iterator[str]:
    yield ",".join(COLUMNS) + "\r\n"
    for start in range(0, len(table), _ROWS_AT_ONCE):
        part, text = table[start : start + _ROWS_AT_ONCE], io.StringIO()
        csv.writer(text).writerows(zip(*(_as_cells(part[name], kind) for name, kind in COLUMNS.items()), strict=True))
        yield text.getvalue()


def _as_cells(column: pd.Series[Any], kind: str) -> list[object]:
    """Format a column as CSV cells. `to_csv` would take five times as long over the times."""
    cells, is_given = np.full(len(column), "", object), column.notna().to_numpy()
    given = column[is_given]
    if kind == MOMENT:
        times = np.datetime_as_string(given.to_numpy("datetime64[us]")).tolist()
        cells[is_given] = [f"{each[:10]} {each[11:].removesuffix('.000000')}+00:00" for each in times]
    elif kind == TEXT:
        cells[is_given] = [escape_formula(text) if text[0] in FIRST_CHARACTERS else text for text in given.tolist()]
    else:
        cells[is_given] = np.datetime_as_string(given.to_numpy(), "D") if kind == DAY else given.to_numpy(object)
    return list(cells)


def read(table: Table, reading: Reading) -> FileContents | None:
    columns = {name: find_column(table, name) for name in COLUMNS}
    if any(columns[name] is None for name in ("uid", "kind", "made_at", "asked_at")):
        return None
    if absent := [name for name, column in columns.items() if column is None and name not in _NOT_IN_FIRST_RELEASE]:
        raise InputError(f"This export of tracker's lacks the column {quoted_list(absent)}. Export it again.")
    reading.refuse_map("tracker's own CSV")
    reading.refuse_me("tracker's own CSV")
    values = [_read_column(table, name, column, reading) for name, column in columns.items()]
    questions: dict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
    for number, cells in enumerate(zip(*values, strict=True)):
        row = dict(zip(COLUMNS, cells, strict=True))
        for number_name, day_name in DAY_COLUMNS.items():
            row[number_name] = row[day_name] or row[number_name]
        for name in ("uid", "title", "kind", "made_at", "asked_at"):
            if row[name] is None:
                table.reject(number, "The cell is empty. Fill it in, or remove the row.", columns[name])
        if number not in table.problems:
            questions[row["uid"]][number] = row
    entries = []
    for rows in questions.values():
        try:
            entries.append(validate_entry(_build_entry(list(rows.values()))))
        except InputError as error:
            for number in rows:
                table.reject(number, str(error))
    return FileContents("tracker's CSV", sort_by_exported_id(entries), bad_rows=table.bad_rows())


def _read_column(table: Table, name: str, column: int | None, reading: Reading) -> Sequence[Any]:
    kind = COLUMNS[name]
    if kind == CHANCE:
        return nan_to_none(read_probabilities(table, column, reading.scale)[0])
    if kind.startswith("datetime"):
        convert = clock.first_moment if kind == MOMENT else calendar_day
        return [when and convert(when) for when in read_times(table, column, reading.dates).tolist()]

    def parse(text: str) -> object:
        if kind.lower() == "int64":
            return parse_whole_number(text.removesuffix(".0"), "a whole number")
        try:
            if name == "options":
                return dict(json.loads(text).items())
            return float(text.replace(",", ".").replace("−", "-")) if kind == NUMBER else unescape_formula(text)
        except ValueError, AttributeError, RecursionError:
            raise InputError(f"{quoted(text)} is not as tracker wrote it. Export the file again.") from None

    return table.read(column, lambda text: parse(text) if text else None)


def _build_entry(rows: list[dict[str, Any]]) -> Entry:
    first, now = rows[0], clock.now()
    if any(row[name] != first[name] for row in rows[1:] for name in (*_COPIED_FIELDS, "outcome", "value")):
        raise InputError("Rows with this uid disagree about their question. Make them agree.")
    outcome = first["outcome"] or first["value"]
    by_time = sorted(rows, key=lambda row: row["made_at"])
    forecasts = forecasts_with_stable_uids(
        (Belief(*map(row.get, Belief._fields)), row["made_at"], now, row["why"]) for row in by_time
    )
    forecasts = tuple(
        each._replace(uid=row["forecast_uid"] or each.uid) for each, row in zip(forecasts, by_time, strict=True)
    )
    resolved_at = first["resolved_at"] or max(forecast.made_at for forecast in forecasts)
    return Entry(
        **{name: first[name] for name in _COPIED_FIELDS},
        id=first["id"] or 0,
        amended=bool(first["amended"]),
        asked_on=first["asked_on"] or clock.day_of(first["asked_at"]),
        forecasts=forecasts,
        tags=(first["tags"] or "",),
        resolution=None if outcome is None else Resolution(outcome, resolved_at, now),
    )
