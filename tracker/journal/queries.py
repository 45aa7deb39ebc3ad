"""List and load questions for display, without changing the journal.

A `Ledger` is the open journal, an `Entry` is a question with its whole history, and a `Question` is its one-row
summary. A series is the repeated askings of a recurring question.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tracker import clock
from tracker.errors import check_choice
from tracker.parsing.days import FORWARD, parse_span
from tracker.questions.filters import EVERYTHING, Filter
from tracker.questions.records import Entry, Question, QuestionRef
from tracker.questions.rules.recurrence import is_ready
from tracker.questions.rules.staleness import remaining_chance
from tracker.store import listing
from tracker.store.filtering import filter_clause
from tracker.store.ledger import Ledger
from tracker.store.summaries import summarize_by_id, summarize_questions, uncounted_reasons

STATUSES = ("open", "resolved", "all")
SORTS = ("due", "age", "probability", "score")
SERIES_SHOWN = 20
FEW_ANSWERS = 3
SECOND_LOOKS = 3


class QuestionList(list[Question]):
    """A page of questions. `total` is how many match in all."""

    def __init__(self, found: Sequence[Question], total: int) -> None:
        super().__init__(found)
        self.total = total


@dataclass(frozen=True)
class Timeline:
    """A question with its whole history, as `show` displays it."""

    question: Question
    entry: Entry
    uncounted: list[str | None]  # For each forecast, why it is not scored, or None if it is.

    @property
    def remaining_chance(self) -> float | None:
        return remaining_chance(self.entry, clock.now())


def list_matching(
    ledger: Ledger,
    where: Filter,
    status: str,
    probability: tuple[float, float] | None,
    sort: str | None,
    limit: int | None,
    due_by: str | date | None = None,
) -> QuestionList:
    status, sort = check_choice(status, STATUSES, "The status"), sort and check_choice(sort, SORTS, "--sort")
    clause = filter_clause(where)
    if due_by is not None:
        clause &= listing.is_due_by(parse_span(str(due_by), clock.reference_time(None), FORWARD).last)
    queries = listing.select_matching(clause, status, probability, "due" if sort == "score" else sort)
    if sort != "score":
        return _run_id_queries(ledger, queries, limit)
    from tracker.scoring.per_question import brier_by_id
    from tracker.store.columns import read_columns

    with ledger.reading() as connection:
        scores = brier_by_id(read_columns(connection, where))
        ids, total = listing.first_ids(connection, queries, None)
        worst_first = sorted(ids, key=lambda number: -scores.get(number, -1))[: limit or None]
        return QuestionList(summarize_by_id(connection, worst_first), total)


def list_due(ledger: Ledger, where: Filter = EVERYTHING, limit: int | None = None) -> QuestionList:
    return _run_id_queries(ledger, [listing.select_due(filter_clause(where))], limit)


def list_upcoming(ledger: Ledger, limit: int) -> QuestionList:
    """Return the open questions that will be due for review on a later day, soonest first."""
    return _run_id_queries(ledger, [listing.select_upcoming()], limit)


def list_idle(ledger: Ledger, where: Filter, limit: int) -> QuestionList:
    """Return the open questions that will never fall due for review, and have had no forecast for a month."""
    return _run_id_queries(ledger, [listing.select_idle(filter_clause(where))], limit)


def list_second_looks(ledger: Ledger) -> list[Question]:
    """Return a few open yes/no questions that are at least halfway from their last forecast to the deadline."""
    with ledger.reading() as connection:
        return summarize_by_id(connection, connection.scalars(listing.select_second_looks().limit(SECOND_LOOKS)).all())


def list_ready(ledger: Ledger, where: Filter = EVERYTHING) -> QuestionList:
    """Return the latest question of each series whose next period has begun, so that it can be asked again."""
    with ledger.reading() as connection:
        latest = listing.latest_of_each_series(connection, filter_clause(where))
        ids = [each.id for each in latest if is_ready(each.every, each.asked_on, each.uid, clock.today())]
        return QuestionList(summarize_by_id(connection, ids), len(ids))


def list_series(ledger: Ledger, member: Entry) -> QuestionList:
    """Return the most recently resolved questions in the same series as `member`, latest first."""
    return _run_id_queries(
        ledger, [listing.select_series(member.series, resolved=True)] if member.series else [], SERIES_SHOWN
    )


def _run_id_queries(ledger: Ledger, queries: list[listing.IdQuery], limit: int | None) -> QuestionList:
    with ledger.reading() as connection:
        ids, total = listing.first_ids(connection, queries, limit or None)
        return QuestionList(summarize_by_id(connection, ids), total)


def load_timeline(ledger: Ledger, which: QuestionRef) -> Timeline:
    entry = ledger.entry(which)
    with ledger.reading() as connection:
        return Timeline(summarize_questions(connection, [entry])[0], entry, uncounted_reasons(connection, entry))


def has_few_answers(ledger: Ledger) -> bool:
    """Return whether the user is new enough that each score should be shown with its scale."""
    with ledger.reading() as connection:
        return listing.count_resolved(connection, limit=FEW_ANSWERS) < FEW_ANSWERS


def list_tag_names(ledger: Ledger) -> list[str]:
    with ledger.reading() as connection:
        return listing.tag_names(connection)
