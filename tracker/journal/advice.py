"""Suggest a better probability or range for one forecast, from the answers known when its question was asked.

numpy is imported only when there may be a suggestion, to keep start-up quick.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from tracker.questions.kinds import KINDS
from tracker.questions.kinds.base import Measure
from tracker.questions.records import Entry, to_microseconds
from tracker.scoring.forecaster import MIN_ANSWERS, RECENT_QUESTIONS
from tracker.store import listing
from tracker.store.ledger import Ledger

if TYPE_CHECKING:
    from tracker.scoring.conclusions.advice import TrackRecord


class Advice(NamedTuple):
    """The bias-corrected probability of a yes/no forecast, and the past results behind a suggestion."""

    adjusted: float | None = None
    track_record: TrackRecord | None = None  # None unless it is worth showing to the user.


def advice_for(ledger: Ledger, entry: Entry) -> Advice:
    measure, stated = KINDS[entry.kind].measure, entry.belief.probability
    if measure == Measure.OPTIONS:
        return Advice()
    with ledger.reading() as connection:
        earlier = listing.asked_before(connection, entry, RECENT_QUESTIONS)
        if stated is None and sum(each.status == "resolved" for each in earlier) < MIN_ANSWERS:
            return Advice()
        from tracker.scoring.analysis import Analysis
        from tracker.scoring.conclusions import advice, range_advice
        from tracker.store.columns import read_questions

        columns = read_questions(connection, [each.id for each in earlier])
    analysis = Analysis(
        replace(columns.before(to_microseconds(entry.asked_at), entry.id), forecaster=ledger.forecaster)
    )
    if stated is None:
        if measure == Measure.DAY:
            return Advice(track_record=range_advice.suggest_dates(analysis, entry.belief, entry.asked_on))
        return Advice(track_record=range_advice.suggest_range(analysis, entry.belief))
    record, is_shown = advice.estimate_probability(analysis, stated, entry.tags, entry.title, entry.series)
    assert isinstance(record.suggested, float)
    return Advice(record.suggested, record if is_shown else None)
