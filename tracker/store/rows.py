"""An entry's rows, column by named column, in both directions."""

from collections import namedtuple
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import Connection, Select

from tracker.questions.kinds import KINDS
from tracker.questions.kinds.base import Kind
from tracker.questions.records import Belief, Correction, Entry, Forecast, Note, Resolution, as_number
from tracker.store.models import questions

type RowValues = dict[str, Any]
_OWN_FIELDS = [name for name in Entry._fields if name in questions.c]
_own_fields = attrgetter(*_OWN_FIELDS)
_in_field_order = itemgetter(
    *map([*_OWN_FIELDS, "forecasts", "tags", "resolution", "notes", "corrections"].index, Entry._fields)
)


def fetch_tuples(connection: Connection, query: Select[Any]) -> Iterator[Any]:
    """Yield rows as named tuples, converting a column at a time. SQLAlchemy's own rows are slower to read."""
    dialect = connection.dialect
    converters = [each.type.dialect_impl(dialect).result_processor(dialect, None) for each in query.selected_columns]
    with connection.execute(query) as result:
        cursor: Any = result.cursor
        make_row = partial(tuple.__new__, _row_type(*result.keys()))
        while batch := cursor.fetchmany(500):
            pairs = zip(converters, zip(*batch, strict=True), strict=True)
            yield from map(
                make_row, zip(*[map(convert, cells) if convert else cells for convert, cells in pairs], strict=True)
            )


@cache
def _row_type(*names: str) -> Any:
    return namedtuple("Row", names)


def question_values(entry: Entry) -> RowValues:
    return dict(zip(_OWN_FIELDS, _own_fields(entry), strict=True), status="resolved" if entry.resolution else "open")


def forecast_values(forecast: Forecast) -> RowValues:
    belief = forecast.belief
    return {
        "uid": forecast.uid,
        "made_at": forecast.made_at,
        "recorded_at": forecast.recorded_at,
        "why": forecast.why,
        "probability": belief.probability,
        "crowd": belief.crowd,
        "low": None if belief.low is None else as_number(belief.low),
        "high": None if belief.high is None else as_number(belief.high),
        "confidence": belief.confidence,
    }


def option_values(forecast: Forecast) -> list[RowValues]:
    return [{"name": name, "probability": chance} for name, chance in (forecast.belief.options or {}).items()]


def resolution_values(resolution: Resolution) -> RowValues:
    word = resolution.outcome if isinstance(resolution.outcome, str) else None
    return resolution._asdict() | {"outcome": word, "value": None if word else as_number(resolution.outcome)}


_plain_belief = lru_cache(maxsize=1024)(Belief)  # People use few probabilities.


def to_belief(kind: Kind, row: Any, options: Iterable[Any]) -> Belief:
    if row.low is not None:
        return Belief(low=kind.from_number(row.low), high=kind.from_number(row.high), confidence=row.confidence)
    if row.probability is None:
        return Belief(options={option.name: option.probability for option in options})
    return _plain_belief(row.probability, row.crowd)


def to_outcome(kind: Kind, row: Any) -> Any:
    return row.outcome if row.value is None else kind.from_number(row.value)


def to_entry(
    row: Any,
    forecasts: list[Any],
    options: list[Any],
    resolutions: list[Any],
    tags: list[Any],
    notes: list[Any],
    corrections: list[Any],
) -> Entry:
    """Build an entry from a question's row, and its rows in the other tables."""
    kind, resolution = KINDS[row.kind], None
    options_of: dict[int, list[Any]] = {}
    for each in options:
        options_of.setdefault(each.forecast_id, []).append(each)
    history = [
        Forecast(each.uid, to_belief(kind, each, options_of.get(each.id, ())), each.made_at, each.recorded_at, each.why)
        for each in forecasts
    ]
    for each in resolutions:
        resolution = Resolution(to_outcome(kind, each), each.resolved_at, each.recorded_at, each.note)
    from_other_tables = (
        tuple(history),
        tuple(sorted([each.name for each in tags])),
        resolution,
        tuple([Note(each.text, each.made_at) for each in notes]),
        tuple([Correction(each.field, each.old, each.new, each.made_at, each.source) for each in corrections]),
    )
    return Entry._make(_in_field_order(_own_fields(row) + from_other_tables))
