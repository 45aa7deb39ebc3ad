"""An entry's rows, column by named column, in both directions."""

from collections import namedtuple
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Executable

from tracker.questions.kinds import KINDS
from tracker.questions.kinds.base import Kind
from tracker.questions.records import Belief, Correction, Entry, Forecast, Note, Resolution, as_number
from tracker.store.models import questions

type RowValues = dict[str, Any]
_OWN_FIELDS = [name for name in Entry._fields if name in questions.c]
_own_fields = attrgetter(*_OWN_FIELDS)


def fetch_tuples(connection: Connection, query: Executable) -> Iterator[Any]:
    """Return rows as named tuples, whose fields are read several times faster than those of SQLAlchemy's rows."""
    result = connection.execute(query)
    return map(_row_type(*result.keys())._make, chain.from_iterable(result.partitions(1_000)))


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
    forecasts: Iterable[tuple[Any, Iterable[Any]]],
    resolution: Any,
    tags: Iterable[Any],
    notes: Iterable[Any],
    corrections: Iterable[Any],
) -> Entry:
    """Build an entry from its rows. `forecasts` holds pairs of a forecast row and its option rows."""
    kind = KINDS[row.kind]
    fields = dict(zip(_OWN_FIELDS, _own_fields(row), strict=True))
    fields["forecasts"] = tuple(
        [
            Forecast(each.uid, to_belief(kind, each, options), each.made_at, each.recorded_at, each.why)
            for each, options in forecasts
        ]
    )
    if resolution:
        fields["resolution"] = Resolution(
            to_outcome(kind, resolution), resolution.resolved_at, resolution.recorded_at, resolution.note
        )
    if tags:
        fields["tags"] = tuple(sorted([each.name for each in tags]))
    if notes:
        fields["notes"] = tuple(Note(each.text, each.made_at) for each in notes)
    if corrections:
        fields["corrections"] = tuple(
            Correction(each.field, each.old, each.new, each.made_at, each.source) for each in corrections
        )
    return Entry(**fields)
