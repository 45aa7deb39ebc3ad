"""Draw practice questions and save the answers, in a practice journal that is separate from the user's own.

The `Ledger` passed to these functions is that practice journal.
"""

from collections.abc import Iterator
from functools import partial
from random import Random

from tracker import clock
from tracker.practice.sampling import PracticeQuestion, sample_questions
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS
from tracker.questions.records import NO_BATCH, Belief, Question
from tracker.questions.rules import lifecycle
from tracker.store import entries, listing
from tracker.store.filtering import filter_clause
from tracker.store.ledger import Ledger
from tracker.store.summaries import summarize_by_id

REMEMBERED = 100


def next_questions(ledger: Ledger, kind: str | None = None, subject: str | None = None) -> Iterator[PracticeQuestion]:
    """Yield questions without end, preferring unused facts and adapting the difficulty to recent results."""
    with ledger.reading() as connection:
        return sample_questions(entries.all_uids(connection), kind, subject, Random(), partial(_recent_results, ledger))


def _recent_results(ledger: Ledger) -> list[bool]:
    """Return whether each recent comparison was answered rightly, oldest first. Answers of 50% are left out."""
    with ledger.reading() as connection:
        latest = listing.select_matching(filter_clause(Filter(kind="binary")), "resolved", None, None)
        answered = summarize_by_id(connection, listing.first_ids(connection, latest, REMEMBERED)[0])
    return [each.brier < 0.25 for each in reversed(answered) if each.brier is not None and each.probability != 0.5]


def save_answer(ledger: Ledger, practice_question: PracticeQuestion, belief: Belief) -> Question:
    """Save the user's forecast as a question that is already resolved, in one undo step."""
    now = clock.now()
    forecast = lifecycle.new_forecast(KINDS[practice_question.kind].validate_first(belief), now, now, None)
    fields = {"unit": practice_question.unit, "tags": (practice_question.topic.subject,), "batch": NO_BATCH}
    entry = lifecycle.new_entry(
        practice_question.new_uid(), practice_question.title, practice_question.kind, (forecast,), **fields
    )
    return ledger.add(lifecycle.resolve_entry(entry, practice_question.outcome, now, now, practice_question.truth))
