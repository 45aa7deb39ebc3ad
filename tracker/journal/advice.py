"""What the journal has to say of one forecast. numpy is loaded only if there may be something."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from tracker.questions.kinds import KINDS
from tracker.questions.kinds.base import Measure
from tracker.questions.records import Entry
from tracker.scoring.forecaster import MIN_ANSWERS, RECENT_QUESTIONS, Forecaster
from tracker.store import listing
from tracker.store.ledger import Ledger

if TYPE_CHECKING:
    from tracker.scoring.conclusions.advice import TrackRecord

CONFIDENT = 0.8, 0.99
TIMES_TOLD_OF_OTHERS = 3


class Advice(NamedTuple):
    adjusted: float | None = None
    track_record: TrackRecord | None = None  # Set if it is worth a line on the screen.
    tells_of_others: bool = False  # Until then, whether to say how other people's confident forecasts fare.


def advice_for(ledger: Ledger, entry: Entry, *, needs_figure: bool = True) -> Advice:
    """Return the advice on a question's forecast. Without `needs_figure`, skip an estimate that would not be shown."""
    measure, stated = KINDS[entry.kind].measure, entry.belief.probability
    if measure == Measure.OPTIONS:
        return Advice()
    with ledger.reading() as connection:
        earlier = listing.asked_before(connection, entry, RECENT_QUESTIONS)
        is_early = sum(each.status == "resolved" for each in earlier) < MIN_ANSWERS
        tells_of_others = (
            is_early
            and ledger.forecaster is Forecaster.PERSON
            and CONFIDENT[0] <= (stated or 0) <= CONFIDENT[1]
            and listing.count_stated(connection, *CONFIDENT, TIMES_TOLD_OF_OTHERS + 1) <= TIMES_TOLD_OF_OTHERS
        )
        if is_early and (stated is None or not needs_figure):
            return Advice(tells_of_others=tells_of_others)
        from tracker.local_days import to_microseconds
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
    record = advice.estimate_probability(analysis, stated, entry.tags, entry.title, entry.series)
    assert isinstance(record.suggested, float)
    is_worth_saying = advice.is_worth_showing(stated, record.suggested, record.answers)
    return Advice(record.suggested, record if is_worth_saying else None, tells_of_others)
