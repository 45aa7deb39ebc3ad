"""What scoring says of single questions."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from tracker.records import Question
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import Record, runs
from tracker.store import entries
from tracker.store.arrays import read_questions


def briers(record: Record) -> dict[int, float]:
    """By the question's id."""
    scores = Analysis(record).scores
    return dict(zip(record.questions.id[scores.question].tolist(), scores.brier.tolist(), strict=True))


def mark(connection: Connection, found: Sequence[Question], resolved: Sequence[int]) -> list[Question]:
    """Give those that are resolved their score, and the forecast that is judged."""
    record = read_questions(connection, resolved)
    starts, lengths = runs(record.forecasts.question)
    counted = np.flatnonzero(record.counts)
    first = counted[runs(record.forecasts.question[counted])[0]]
    question = record.forecasts.question[first]
    places = dict(zip(record.questions.id[question].tolist(), (first - starts[question]).tolist(), strict=True))
    updated = entries.by_id(connection, record.questions.id[question[lengths[question] > 1]].tolist())
    scores = briers(record)

    def marked(each: Question) -> Question:
        scored = updated[each.id].forecasts[places[each.id]].belief if each.id in updated else each.belief
        return each._replace(brier=scores.get(each.id), scored=scored)

    return [marked(each) if each.id in places else each for each in found]


def uncounted(connection: Connection, question_id: int) -> list[str | None]:
    """For each forecast: "slip", "hindsight", or None if it stands."""
    record = read_questions(connection, [question_id])
    marks = zip(record.slip, record.hindsight, strict=True)
    return ["hindsight" if late else "slip" if slip else None for slip, late in marks]
