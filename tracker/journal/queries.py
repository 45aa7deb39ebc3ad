"""Lists of questions, finding one by name, and its timeline."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date

from tracker import clock
from tracker.errors import MOST_OFFERED, InputError, SeveralQuestionsError, one_of, quoted
from tracker.parsing.days import FORWARD, parse_span, say_day
from tracker.parsing.question_refs import LAST, parse_ids
from tracker.parsing.text import MAX_TITLE, clean_line
from tracker.questions.filters import EVERYTHING, Filter
from tracker.questions.records import Entry, Question
from tracker.questions.rules.recurrence import is_ready
from tracker.shell import mention
from tracker.store import listing
from tracker.store.filtering import condition
from tracker.store.ledger import Ledger, Which
from tracker.store.summaries import standing, standing_by_id, uncounted

STATUSES = ("open", "resolved", "all")
SORTS = ("due", "age", "probability", "score")
SERIES_SHOWN = 20
FEW_ANSWERS = 3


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


def matching(
    ledger: Ledger,
    where: Filter,
    status: str,
    probability: tuple[float, float] | None,
    sort: str | None,
    limit: int | None,
    due_by: str | date | None = None,
) -> Listing:
    status, sort = one_of(status, STATUSES, "The status"), sort and one_of(sort, SORTS, "--sort")
    which = condition(where)
    if due_by is not None:
        which &= listing.due_by(parse_span(str(due_by), clock.said_at(None), FORWARD).last)
    queries = listing.matching(which, status, probability, "due" if sort == "score" else sort)
    if sort != "score":
        return _list(ledger, queries, limit)
    from tracker.scoring.per_question import briers
    from tracker.store.columns import read_columns

    with ledger.reading() as connection:
        scores = briers(read_columns(connection, where))
        ids, total = listing.first_ids(connection, queries, None)
        worst_first = sorted(ids, key=lambda number: -scores.get(number, -1))[: limit or None]
        return Listing(standing_by_id(connection, worst_first), total)


def due(ledger: Ledger, where: Filter = EVERYTHING, limit: int | None = None) -> Listing:
    return _list(ledger, [listing.due(condition(where))], limit)


def coming(ledger: Ledger, limit: int) -> Listing:
    """Open questions that will come up on a later day, soonest first."""
    return _list(ledger, [listing.coming()], limit)


def idle(ledger: Ledger, where: Filter, limit: int) -> Listing:
    """Open questions that will never come up by themselves, and have had no forecast for a month."""
    return _list(ledger, [listing.idle(condition(where))], limit)


def ready(ledger: Ledger, where: Filter = EVERYTHING) -> Listing:
    with ledger.reading() as connection:
        latest = listing.latest_of_each_series(connection, condition(where))
        ids = [each.id for each in latest if is_ready(each.every, each.asked_on, each.uid, clock.today())]
        return Listing(standing_by_id(connection, ids), len(ids))


def series(ledger: Ledger, member: Entry) -> Listing:
    """The latest resolved questions of its series, latest first."""
    return _list(ledger, [listing.members(member.series, resolved=True)] if member.series else [], SERIES_SHOWN)


def _list(ledger: Ledger, queries: list[listing.Ids], limit: int | None) -> Listing:
    with ledger.reading() as connection:
        ids, total = listing.first_ids(connection, queries, limit or None)
        return Listing(standing_by_id(connection, ids), total)


def find(ledger: Ledger, name: str, status: str, *, newest_of_a_title: bool = False) -> list[int]:
    name = clean_line(name, "question's name", MAX_TITLE)
    ids = parse_ids(name)
    if ids is not None:
        return ids
    titles: dict[int, str] = {}
    days: dict[int, str] = {}
    with ledger.reading() as connection:
        if name.lower() == LAST and (newest := listing.newest_id(connection)):
            return [newest]
        with closing(listing.titled(connection, name, status)) as found:
            for number, title, asked_on in found:
                if not (newest_of_a_title and title in titles.values()):
                    titles[number], days[number] = title, say_day(asked_on)
                if len(titles) > MOST_OFFERED:
                    break
    if len(titles) > 1:
        raise SeveralQuestionsError(name, titles, days)
    if not titles:
        which = "question" if status == "all" else f"{status} question"
        raise InputError(f"No {which} has {quoted(name)} in its title. {mention('list --all')} shows the ids.")
    return list(titles)


def timeline(ledger: Ledger, which: Which) -> Timeline:
    entry = ledger.entry(which)
    with ledger.reading() as connection:
        return Timeline(standing(connection, [entry])[0], entry, uncounted(connection, entry))


def has_few_answers(ledger: Ledger) -> bool:
    """While it has, a score comes with its scale."""
    with ledger.reading() as connection:
        return listing.count_resolved(connection, most=FEW_ANSWERS) < FEW_ANSWERS


def tag_names(ledger: Ledger) -> list[str]:
    with ledger.reading() as connection:
        return listing.tag_names(connection)
