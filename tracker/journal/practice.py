"""The second journal, which holds answers to practice questions."""

from collections.abc import Iterator
from random import Random

from tracker import clock
from tracker.changes import forecasting
from tracker.journal.journal import Journal
from tracker.kinds import KINDS
from tracker.practice.drawing import Poser, posers
from tracker.records import NO_BATCH, Belief, Question
from tracker.store import entries


class Practice(Journal):
    def posers(self, kind: str | None = None, subject: str | None = None) -> Iterator[Poser]:
        with self._connection() as connection:
            return posers(entries.uids(connection), kind, subject, Random())

    def answer(self, poser: Poser, stated: Belief) -> Question:
        """Save the forecast and the truth as one step."""
        now = clock.now()
        forecast = forecasting.typed_forecast(KINDS[poser.kind].first_belief(stated), now, now, None)
        own = {"unit": poser.unit, "tags": (poser.topic.subject,), "batch": NO_BATCH}
        entry = forecasting.new_entry(poser.new_uid(), poser.title, poser.kind, (forecast,), **own)
        return self._ask(forecasting.resolve(entry, poser.outcome, now, now, poser.truth))
