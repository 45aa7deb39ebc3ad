"""The journal as a data frame, one row a forecast, read a column at a time."""

import json
from collections import defaultdict

import numpy as np
import pandas as pd
from pandas.api.types import pandas_dtype
from sqlalchemy import ColumnElement, Connection, func, select, type_coerce
from sqlalchemy.types import NullType

from tracker.flat import COLUMNS, DAY, DAY_COLUMNS, MOMENT
from tracker.kinds.dates import Dates
from tracker.store.arrays import Query
from tracker.store.models import forecasts, options, questions, resolutions, tags


def read_frame(connection: Connection, which: ColumnElement[bool]) -> pd.DataFrame:
    own_tags = select(func.group_concat(tags.c.name, "; ")).where(tags.c.question_id == questions.c.id)
    of_questions = [each for each in questions.c if each.name in COLUMNS] + [own_tags.scalar_subquery().label("tags")]
    answers = [resolutions.c[name] for name in ("outcome", "value", "resolved_at")]
    asked = _read(connection, select(*of_questions, *answers).outerjoin_from(questions, resolutions).where(which))
    of_forecasts = [each for each in forecasts.c if each.name not in ("uid", "recorded_at")]
    made = _read(connection, select(*of_forecasts).join_from(forecasts, questions).where(which))
    made["options"] = made.pop("id").map(_options(connection, which))
    table = made.sort_values("question_id", kind="stable").merge(asked, left_on="question_id", right_on="id")
    is_date = table["kind"] == Dates.name
    for name, day_name in DAY_COLUMNS.items():
        table[day_name], table[name] = (
            pd.to_datetime(table[name].where(is_date).astype(float), unit="D"),
            table[name].mask(is_date),
        )
    return table[list(COLUMNS)].astype(COLUMNS)


def _read(connection: Connection, query: Query) -> pd.DataFrame:
    """The values come as they are stored, and each column is converted at once."""
    stored = query.with_only_columns(
        *(type_coerce(each, NullType).label(each.name) for each in query.selected_columns), maintain_column_froms=True
    )
    found = connection.execute(stored.order_by(query.selected_columns.id))
    table = pd.DataFrame(list(map(tuple, found.all())), columns=list(found.keys()), dtype=object)
    for name in table.columns:
        if COLUMNS.get(name) in (MOMENT, DAY):
            table[name] = np.array(table[name], "datetime64[us]" if COLUMNS[name] == MOMENT else DAY)
            table[name] = table[name].dt.tz_localize("UTC") if COLUMNS[name] == MOMENT else table[name]
        else:
            table[name] = table[name].astype(pandas_dtype(COLUMNS.get(name, "int64")))
    return table


def _options(connection: Connection, which: ColumnElement[bool]) -> dict[int, str]:
    found: dict[int, dict[str, float]] = defaultdict(dict)
    query = select(options.c.forecast_id, options.c.name, options.c.probability).join_from(options, questions)
    for number, name, chance in connection.execute(query.where(which).order_by(options.c.id)):
        found[number][name] = chance
    return {number: json.dumps(each, ensure_ascii=False) for number, each in found.items()}
