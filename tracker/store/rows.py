"""Converts between records and the cells of their rows, a column at a time, which is quicker than row by row."""

from collections import namedtuple
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from sqlalchemy import Connection, Date, Select, Table

from tracker.questions.kinds.base import Kind
from tracker.questions.records import Belief, Entry, Forecast, Resolution, as_number
from tracker.store.schema import questions

type Cells = dict[str, Sequence[Any]]  # The values of some rows, by the name of their column.

_OWN_FIELDS = [name for name in Entry._fields if name in questions.c]
_OptionRow = namedtuple("_OptionRow", "question_id forecast_id name probability")
_plain_belief = lru_cache(maxsize=1024)(Belief)  # People use few probabilities.


def fetch_cells(connection: Connection, query: Select[Any], size: int) -> Iterator[Cells]:
    """Run a query, and yield the cells of up to `size` rows at a time."""
    dialect, columns = connection.dialect, query.selected_columns
    converters = [each.type.dialect_impl(dialect).result_processor(dialect, None) for each in columns]
    with connection.execute(query) as result:
        cursor: Any = result.cursor
        while batch := cursor.fetchmany(size):
            yield {
                name: list(map(convert, stored)) if convert else stored
                for name, convert, stored in zip(columns.keys(), converters, zip(*batch, strict=True), strict=True)
            }


def insert_cells(connection: Connection, table: Table, cells: Cells) -> None:
    """Insert rows, converting a column at a time. SQLAlchemy goes row by row, which is slower."""
    dialect, columns = connection.dialect, dict[str, Iterable[Any]]()
    for column in table.c:
        values = cells.get(column.name, ())
        if values.count(None) < len(values):  # A null is slow to pass, too.
            convert = column.type.dialect_impl(dialect).bind_processor(dialect)
            if convert and isinstance(column.type, Date):  # Many rows share a day, which is slow to spell.
                convert = cache(convert)
            columns[column.name] = map(convert, values) if convert else values
    statement = table.insert().compile(connection, column_keys=list(columns))
    connection.exec_driver_sql(str(statement), list(zip(*columns.values(), strict=True)))


def cells_of(records: Sequence[Any]) -> Cells:
    """Turn one or more named tuples into a column for each field."""
    return dict(zip(records[0]._fields, zip(*records, strict=True), strict=True))


def records_of[T: NamedTuple](record: type[T], cells: Cells) -> Iterator[T]:
    """Build a named tuple of each row, from the columns that have the names of its fields."""
    columns = [cells[name] for name in record._fields]
    return map(partial(tuple.__new__, record), zip(*columns, strict=True))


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


def to_options(cells: Cells) -> Iterator[tuple[str, float]]:
    return zip(cells["name"], cells["probability"], strict=True)


def to_forecasts(
    cells: Cells, kinds: Mapping[int, Kind], options: Mapping[int, Iterable[tuple[str, float]]]
) -> Iterator[Forecast]:
    """Build forecasts, given the kind of each question and the options of each forecast, by their ids."""
    beliefs = list(map(_plain_belief, cells["probability"], cells["crowd"], strict=True))
    # The few with no probability are choices or ranges, whose beliefs are built one by one.
    for row, probability in enumerate(cells["probability"]):
        if probability is not None:
            continue
        if cells["low"][row] is None:
            beliefs[row] = Belief(options=dict(options.get(cells["id"][row], ())))
        else:
            kind = kinds[cells["question_id"][row]]
            low, high = kind.from_number(cells["low"][row]), kind.from_number(cells["high"][row])
            beliefs[row] = Belief(low=low, high=high, confidence=cells["confidence"][row])
    return records_of(Forecast, cells | {"belief": beliefs})


def to_resolutions(cells: Cells, kinds: Mapping[int, Kind]) -> Iterator[Resolution]:
    outcomes = [
        word if value is None else kinds[question_id].from_number(value)
        for word, value, question_id in zip(cells["outcome"], cells["value"], cells["question_id"], strict=True)
    ]
    return records_of(Resolution, cells | {"outcome": outcomes})
