"""Questions as they stand, by id."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache, partial
from typing import TypeVar

from sqlalchemy import ColumnElement, Connection, func, select

from tracker.errors import UnknownQuestionError
from tracker.journal.filters import among
from tracker.records import Belief, Entry, Question
from tracker.store import entries
from tracker.store.models import forecasts, options, questions, resolutions, tags

T = TypeVar("T", Belief, Question)


def entry(connection: Connection, question_id: int) -> Entry:
    question_id = operator.index(question_id)  # SQLite would take a numpy integer for a blob.
    found = entries.load(connection, questions.c.id == question_id) if 0 < question_id < 2**63 else []
    if not found:
        raise UnknownQuestionError(question_id)
    return found[0]


def question(connection: Connection, question_id: int) -> Question:
    found = standing(connection, [question_id], {})[0]
    if found.outcome is None:
        return found
    return found._replace(brier=briers(connection, questions.c.id == question_id).get(question_id))


def briers(connection: Connection, which: ColumnElement[bool]) -> dict[int, float]:
    # Imported here so that a command that shows no score does not load numpy.
    from tracker.journal.arrays import Arrays
    from tracker.scoring.analysis import Analysis

    analysis = Analysis(Arrays(connection, which).record)
    scores = analysis.scores
    return dict(zip(analysis.record.questions.id[scores.question].tolist(), scores.brier.tolist(), strict=True))


def uncounted(connection: Connection, question_id: int) -> list[str | None]:
    """For each forecast: "slip", "hindsight", or None if it stands."""
    from tracker.journal.arrays import Arrays

    record = Arrays(connection, questions.c.id == question_id).record
    marks = zip(record.slip, record.hindsight, strict=True)
    return ["hindsight" if late else "slip" if slip else None for slip, late in marks]


def standing(connection: Connection, ids: Sequence[int], scores: Mapping[int, float]) -> list[Question]:
    """In the order of `ids`."""
    q, f, r = questions.c, forecasts.c, resolutions.c
    joined_tags = select(func.group_concat(tags.c.name)).where(tags.c.question_id == q.id).scalar_subquery()
    query = (
        select(q.id, q.title, q.kind, q.unit, q.asked_on, q.due, q.snoozed_until)
        .add_columns(joined_tags, func.coalesce(r.outcome, r.value))
        .add_columns(f.probability, f.crowd, f.low, f.high, f.confidence)
        .join_from(questions, forecasts, f.id == entries.of_latest_forecast("id", q.id))
        .outerjoin(resolutions, r.question_id == q.id)
        .where(among(q.id, ids))
    )
    # The driver's own rows, as converting each in turn would double the cost of a long list.
    rows = connection.execute(query).cursor.fetchall()
    if not rows:
        return []
    numbers, titles, kinds, units, *days, joined, outcomes, chance, crowd, low, high, confidence = zip(
        *rows, strict=True
    )
    named = _latest_options(connection, [n for n, p, end in zip(numbers, chance, low, strict=True) if p is end is None])
    beliefs = _records(Belief, chance, crowd, map(named.get, numbers), low, high, confidence)
    day = cache(lambda text: text and date.fromisoformat(text))
    labels = map(cache(lambda names: tuple(sorted(names.split(","))) if names else ()), joined)
    dates = (map(day, column) for column in days)
    built = _records(
        Question, numbers, titles, kinds, beliefs, units, *dates, labels, outcomes, map(scores.get, numbers)
    )
    return list(map(dict(zip(numbers, built, strict=True)).__getitem__, ids))


def _records(record: type[T], *columns: Iterable[object]) -> Iterator[T]:
    return map(partial(tuple.__new__, record), zip(*columns, strict=True))


def _latest_options(connection: Connection, ids: list[int]) -> dict[int, dict[str, float]]:
    """A later forecast lists every option of an earlier one, so it overwrites them all."""
    found: dict[int, dict[str, float]] = defaultdict(dict)
    if ids:
        o = options.c
        query = select(o.question_id, o.name, o.probability).join(forecasts).where(among(o.question_id, ids))
        for row in connection.execute(query.order_by(forecasts.c.made_at, o.forecast_id, o.id)):
            found[row[0]][row[1]] = row[2]
    return found
