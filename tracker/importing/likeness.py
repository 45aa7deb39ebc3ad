"""How well one row, which has no lasting id, fits one question that has had its title."""

from datetime import date, datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from tracker import clock
from tracker.formats.defaults import Defaults
from tracker.formats.reading import RowFacts, uid_from
from tracker.formats.tables.times import calendar_day
from tracker.formats.tables.uids import uid_as_read_plainly
from tracker.parsing.deadlines import deadline_in_title
from tracker.parsing.numbers import parse_probability
from tracker.questions.records import Entry
from tracker.questions.rules.timeline import MATCHED_ROW

_SOON = timedelta(days=31)  # Between writing a list and importing it.
_A_LIST_RUNS = timedelta(days=400)
_ZONE_STEP = timedelta(minutes=15)


class Row(NamedTuple):
    place: int
    entry: Entry  # As it would be added.
    stated: RowFacts

    @property
    def probability(self) -> float | None:
        return self.entry.forecasts[0].probability

    def former_uids(self, number: int) -> set[str]:
        """Those that 0.1.0 and 0.2.0 may have given the row that came `number`th with its title, time and id."""
        stated = self.stated
        times = {stated.created, None} if stated.was_read_undated else {stated.created}
        return {
            uid_from(title, when, stated.id, number)
            for title in {self.entry.title, stated.former_title}
            for when in times
        }


class Fit(Enum):
    SURE = auto()
    MAYBE = auto()
    NONE = auto()


def fit(row: Row, entry: Entry, defaults: Defaults) -> Fit:
    if row.entry.uid == entry.uid or any(
        each.field == MATCHED_ROW and each.new == row.entry.uid for each in entry.corrections
    ):
        return Fit.SURE
    in_time = fit_in_time(row, entry, defaults)
    if in_time is not Fit.SURE:
        return in_time
    has_same_date = row.stated.created and entry.batch is None
    return Fit.SURE if is_imported(entry) and (has_same_date or row.probability in probabilities(entry)) else Fit.MAYBE


def is_imported(entry: Entry) -> bool:
    """A typed forecast has a random uid, unless 0.1.0 stored it. It was then recorded as it was made, with a date."""
    return any(
        each.uid == "0000" and (entry.batch is not None or each.recorded_at != each.made_at) for each in entry.forecasts
    )


def titles(entry: Entry) -> set[str]:
    return {entry.title, *(each.old for each in entry.corrections if each.field == "title")}


def details(entry: Entry) -> set[object]:
    first = entry.forecasts[0]
    return {each for each in (first.why, first.belief.crowd) if each}


def deadlines(entry: Entry) -> frozenset[date]:
    former = (date.fromisoformat(each.old) for each in entry.corrections if each.field == "deadline" and each.old)
    return frozenset(filter(None, [entry.due, *former]))


def probabilities(entry: Entry) -> frozenset[float | None]:
    found = {each.probability for each in entry.forecasts}
    for old in (each.old for each in entry.corrections if each.field == "forecast"):
        found.add(old.get("probability") if isinstance(old, dict) else parse_probability(old.split()[0]))  # By 0.1.0.
    return frozenset(found)


def fit_in_time(row: Row, entry: Entry, defaults: Defaults) -> Fit:
    """Whether anything that is said about when disagrees."""
    created, is_dated = row.stated.created, entry.batch is None
    if created and _was_imported_without_its_date(row, entry):
        return Fit.SURE
    if created and is_dated:
        return _fit_of_times(row, entry)
    due, its_deadlines = row.stated.due or (None if created else defaults.by), deadlines(entry)
    has_same_deadline = bool(due and its_deadlines & {due, row.entry.due})
    if due and its_deadlines and not has_same_deadline:
        fit_of_deadlines = _fit_of_other_deadline(row, entry, due)
        if fit_of_deadlines is not Fit.SURE:
            return fit_of_deadlines
    if is_dated:
        is_another_day = defaults.at and row.entry.asked_on != entry.asked_on
        return Fit.NONE if is_another_day or (due and due < entry.asked_on and not has_same_deadline) else Fit.SURE
    # All that is known of a question that came with no date is that it was asked by the day of its import.
    if (created or defaults.at) and row.entry.asked_on > entry.asked_on:
        return Fit.NONE
    is_long_before = (created or defaults.at or due) and row.entry.asked_on < entry.asked_on - _SOON
    has_gone = due and due < entry.asked_on
    if (is_long_before or has_gone) and not has_same_deadline:
        return Fit.MAYBE
    return Fit.SURE


def _was_imported_without_its_date(row: Row, entry: Entry) -> bool:
    if not row.stated.was_read_undated:
        return False
    former = uid_from(row.entry.title, None, row.stated.id, 1)
    return entry.uid in (former, uid_as_read_plainly(row.entry, row.stated._replace(created=None)))


def _fit_of_times(row: Row, entry: Entry) -> Fit:
    created, gap = row.stated.created, row.entry.asked_at - entry.asked_at
    assert created
    if not isinstance(created, datetime):
        return Fit.SURE if created == entry.asked_on else Fit.NONE
    if not gap:
        return Fit.SURE
    # A time with no offset may have been read in another zone.
    if created.tzinfo or calendar_day(created) != entry.asked_on or gap % _ZONE_STEP:
        return Fit.NONE
    if entry.uid in row.former_uids(1) or entry.uid.partition("-")[0] == row.entry.uid.partition("-")[0]:
        return Fit.SURE
    return Fit.MAYBE if row.probability in probabilities(entry) else Fit.NONE


def _fit_of_other_deadline(row: Row, entry: Entry, due: date) -> Fit:
    if row.stated.due:  # The owner may have moved it.
        is_running = not entry.resolution and not entry.is_overdue(clock.now())
        return Fit.MAYBE if is_running and row.probability in probabilities(entry) else Fit.NONE
    # While the row was open, its title gave the deadline in place of --by.
    asked = clock.to_local(entry.asked_at)
    in_title = {deadline_in_title(words, asked) for words in (row.entry.title, row.entry.title.rpartition(" … ")[2])}
    is_this_list = entry.asked_on <= due <= entry.asked_on + _A_LIST_RUNS
    return Fit.SURE if is_this_list and in_title & deadlines(entry) else Fit.NONE
