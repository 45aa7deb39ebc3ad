"""The second journal, which holds answers to practice questions."""

from collections.abc import Iterator
from functools import partial
from random import Random

from tracker import clock
from tracker.practice.sampling import Poser, posers
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS
from tracker.questions.records import NO_BATCH, Belief, Question
from tracker.questions.rules import lifecycle
from tracker.store import entries, listing
from tracker.store.filtering import condition
from tracker.store.ledger import Ledger
from tracker.store.summaries import standing_by_id

REMEMBERED = 100


def next_posers(ledger: Ledger, kind: str | None = None, subject: str | None = None) -> Iterator[Poser]:
    with ledger.reading() as connection:
        return posers(entries.uids(connection), kind, subject, Random(), partial(_rights, ledger))


def _rights(ledger: Ledger) -> list[bool]:
    """Of the latest comparisons, oldest first. An answer of 50% is neither right nor wrong."""
    with ledger.reading() as connection:
        latest = listing.matching(condition(Filter(kind="binary")), "resolved", None, None)
        answered = standing_by_id(connection, listing.first_ids(connection, latest, REMEMBERED)[0])
    return [each.brier < 0.25 for each in reversed(answered) if each.brier is not None and each.probability != 0.5]


def answer(ledger: Ledger, poser: Poser, stated: Belief) -> Question:
    """Save the forecast and the truth as one step."""
    now = clock.now()
    forecast = lifecycle.typed_forecast(KINDS[poser.kind].first_belief(stated), now, now, None)
    own = {"unit": poser.unit, "tags": (poser.topic.subject,), "batch": NO_BATCH}
    entry = lifecycle.new_entry(poser.new_uid(), poser.title, poser.kind, (forecast,), **own)
    return ledger.add(lifecycle.resolve(entry, poser.outcome, now, now, poser.truth))
