"""Lists of questions, and one question's timeline."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from tracker import clock
from tracker.changes.recurring import is_ready
from tracker.errors import MOST_OFFERED, InputError, SeveralQuestionsError, one_of, quoted
from tracker.filters import EVERYTHING, Filter
from tracker.journal.core import Core, Which, find, latest_of_series, standing, uncounted, with_scores
from tracker.parsing.names import LAST, parse_ids
from tracker.parsing.text import MAX_TITLE, clean_line
from tracker.records import Entry, Question
from tracker.store import listing
from tracker.store.entries import load
from tracker.store.filtering import condition

STATUSES = ("open", "resolved", "all")
SORTS = ("due", "age", "probability", "score")


class Listing(list[Question]):
    """The questions asked for, of `total` that match."""

    def __init__(self, found: Sequence[Question], total: int) -> None:
        super().__init__(found)
        self.total = total


@dataclass(frozen=True)
class Timeline:
    question: Question
    entry: Entry
    uncounted: list[str | None]  # One for each forecast.


class Browsing(Core):
    def questions(
        self,
        where: Filter = EVERYTHING,
        *,
        status: str = "open",
        probability: tuple[float, float] | None = None,
        sort: str | None = None,
        limit: int | None = None,
        scored: bool = True,
    ) -> Listing:
        """Open questions soonest first, then resolved ones latest first, unless `sort` says otherwise.

        A `limit` of 0 gives all. Without `scored`, every `brier` is None and a long list comes sooner.
        """
        status, sort = one_of(status, STATUSES, "The status"), sort and one_of(sort, SORTS, "--sort")
        queries = listing.matching(condition(where), status, probability, "due" if sort == "score" else sort)
        if sort != "score":
            return self._list(queries, limit, scored=scored)
        from tracker.journal.marks import briers
        from tracker.store.arrays import read_record

        with self._connection() as connection:
            scores, (ids, total) = briers(read_record(connection, where)), listing.first_ids(connection, queries, None)
            worst_first = sorted(ids, key=lambda number: -scores.get(number, -1))[: limit or None]
            return Listing(with_scores(connection, listing.standing(connection, worst_first)), total)

    def due(self, where: Filter = EVERYTHING, *, limit: int | None = None) -> Listing:
        """Open questions whose day has come, oldest first."""
        return self._list([listing.due(condition(where))], limit)

    def coming(self, where: Filter = EVERYTHING, *, limit: int | None = None) -> Listing:
        """Open questions that will come up on a later day, soonest first."""
        return self._list([listing.coming(condition(where))], limit)

    def idle(self, where: Filter = EVERYTHING, *, limit: int | None = None) -> Listing:
        """Open questions that will never come up by themselves, and have had no forecast for a month."""
        return self._list([listing.idle(condition(where))], limit)

    def ready(self, where: Filter = EVERYTHING) -> Listing:
        """The latest question of each series whose next period has begun."""
        with self._connection() as connection:
            latest = listing.latest_of_each_series(connection, condition(where))
            ids = [each.id for each in latest if is_ready(each.every, each.asked_on, clock.today())]
            return Listing(listing.standing(connection, ids) if ids else [], len(ids))

    def latest(self, question_id: Which) -> Entry:
        """The latest question of this one's series, or itself."""
        with self._connection() as connection:
            return latest_of_series(connection, find(connection, question_id))

    def series(self, question_id: Which, *, limit: int | None = 20) -> Listing:
        """The resolved questions of a recurring question's series, latest first."""
        series = self.entry(question_id).series
        return self._list([listing.members(series, resolved=True)] if series else [], limit, scored=True)

    def find(self, name: str, status: str = "all", *, newest_of_a_title: bool = False) -> list[int]:
        """The ids that `12`, `1,2,5-9` or `last` name, or of the one question of `status` with these words."""
        if (ids := parse_ids(name := clean_line(name, "question's name", MAX_TITLE))) is not None:
            return ids
        titles: dict[int, str] = {}
        with self._connection() as connection:
            if name.lower() == LAST and (newest := listing.newest_id(connection)):
                return [newest]
            with closing(listing.titled(connection, name, status)) as found:
                for number, title in found:
                    if not (newest_of_a_title and title in titles.values()):
                        titles[number] = title
                    if len(titles) > MOST_OFFERED:
                        break
        if len(titles) > 1:
            raise SeveralQuestionsError(name, titles)
        if not titles:
            which = "question" if status == "all" else f"{status} question"
            raise InputError(f"No {which} has {quoted(name)} in its title. `tracker list --all` shows the ids.")
        return list(titles)

    def entry(self, question_id: Which) -> Entry:
        """Everything that is stored about a question."""
        with self._connection() as connection:
            return find(connection, question_id)

    def entries(self, where: Filter = EVERYTHING) -> list[Entry]:
        """Everything that is stored about each question, in order of id."""
        with self._connection() as connection:
            return load(connection, condition(where))

    def show(self, question_id: Which) -> Timeline:
        """A question as it stands, with its history and the forecasts that do not count."""
        with self._connection() as connection:
            entry = find(connection, question_id)
            return Timeline(standing(connection, entry), entry, uncounted(connection, entry))

    def tag_names(self) -> list[str]:
        """In alphabetical order."""
        with self._connection() as connection:
            return listing.tag_names(connection)

    def _list(self, queries: list[listing.Ids], limit: int | None, *, scored: bool = False) -> Listing:
        with self._connection() as connection:
            ids, total = listing.first_ids(connection, queries, limit or None)
            found = listing.standing(connection, ids) if ids else []
            return Listing(with_scores(connection, found) if scored else found, total)
