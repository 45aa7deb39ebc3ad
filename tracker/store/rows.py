"""An entry's rows, column by named column, in both directions."""

from collections import namedtuple
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import Connection, Select, Table

from tracker.questions.kinds import KINDS
from tracker.questions.kinds.base import Kind
from tracker.questions.records import Belief, Correction, Entry, Forecast, Note, Resolution, as_number
from tracker.store.schema import questions

type Cells = dict[str, Sequence[Any]]  # The values of some rows, by the name of their column.
_OptionRow = namedtuple("_OptionRow", "question_id forecast_id name probability")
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


def insert_cells(connection: Connection, table: Table, cells: Cells) -> None:
    """Insert rows, converting a column at a time. SQLAlchemy goes row by row, which is slower."""
    dialect, columns = connection.dialect, dict[str, Iterable[Any]]()
    for column in table.c:
        values = cells.get(column.name, ())
        if values.count(None) < len(values):  # A null is slow to pass, too.
            convert = column.type.dialect_impl(dialect).bind_processor(dialect)
            columns[column.name] = map(convert, values) if convert else values
    statement = table.insert().compile(connection, column_keys=list(columns))
    connection.exec_driver_sql(str(statement), list(zip(*columns.values(), strict=True)))


def cells_of(records: Sequence[Any]) -> Cells:
    """Turn one or more named tuples into a column for each field."""
    return dict(zip(records[0]._fields, zip(*records, strict=True), strict=True))


def question_cells(entries: Sequence[Entry]) -> Cells:
    cells = cells_of(entries)
    status = ["resolved" if resolution else "open" for resolution in cells["resolution"]]
    return {name: cells[name] for name in _OWN_FIELDS} | {"status": status}


def forecast_cells(forecasts: Sequence[Forecast]) -> Cells:
    cells = cells_of(forecasts)
    cells |= cells_of(cells["belief"])
    for end in ("low", "high"):
        cells[end] = [None if point is None else as_number(point) for point in cells[end]]
    return cells


def option_cells(forecasts: Sequence[Forecast], ids: Sequence[int], question_ids: Sequence[int]) -> Cells | None:
    """Return the cells of these forecasts' options, or None if they have none."""
    options = [
        _OptionRow(question_id, forecast_id, name, probability)
        for forecast, forecast_id, question_id in zip(forecasts, ids, question_ids, strict=True)
        if forecast.belief.options
        for name, probability in forecast.belief.options.items()
    ]
    return cells_of(options) if options else None


def resolution_cells(resolutions: Sequence[Resolution]) -> Cells:
    cells = cells_of(resolutions)
    words = [outcome if isinstance(outcome, str) else None for outcome in cells["outcome"]]
    values = [None if isinstance(outcome, str) else as_number(outcome) for outcome in cells["outcome"]]
    return cells | {"outcome": words, "value": values}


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
