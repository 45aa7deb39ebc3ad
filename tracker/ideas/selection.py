"""Chooses ideas for new questions from ideas.csv: a mix of likely and unlikely things that changes every week.

The `horizon` is how far ahead they look: "week", "month" or "year". The `Ledger` is the object that reads and writes
the journal.
"""

import csv
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from tracker import clock
from tracker.errors import check_choice
from tracker.store import entries, listing
from tracker.store.ledger import Ledger

BLANK = "___"
COUNTS = {"week": 5, "month": 5, "year": 20}
_MIX = ("likely", "even", "unlikely", "other", "even")  # "other" is a range or a date.
_FIRST_MIX = ("unlikely", "even", "likely")
_FRIDAY, _SHORTEST_PERIOD = 4, timedelta(days=7)


class Idea(NamedTuple):
    """A suggested question. Its text may have a `BLANK` for the user to fill in."""

    text: str
    due: date  # For a date question, only a guide: its own range sets its deadline.
    tag: str
    kind: str
    unit: str | None


class _Template(NamedTuple):
    """One row of ideas.csv."""

    horizon: str
    sort: str  # How likely it is, or else the kind of question.
    tag: str
    text: str
    unit: str


def list_ideas(ledger: Ledger, horizon: str) -> list[Idea]:
    horizon = check_choice(horizon, COUNTS, "The period")
    return list(islice(iter_ideas(ledger, horizon), COUNTS[horizon]))


def iter_ideas(ledger: Ledger, horizon: str) -> Iterator[Idea]:
    """Yield every idea that is not open already, best first. A first week starts with today and tomorrow."""
    today = clock.today()
    with ledger.reading() as connection:
        is_first_week = horizon == "week" and not entries.count_all(connection)
    if is_first_week:
        yield from _first_ideas(ledger, today)
    due = _deadline(horizon, today)
    day = f"{due:%A}" if horizon == "week" else f"{due.day} {due:%B}" + (f" {due.year}" if horizon == "year" else "")
    for template in _iter_templates(ledger, horizon, _FIRST_MIX if is_first_week else _MIX, today):
        yield _build_idea(template, due, day)


def _first_ideas(ledger: Ledger, today: date) -> Iterator[Idea]:
    """Yield one idea for today and one for tomorrow, so that a new user soon has a result."""
    templates = _iter_templates(ledger, "day", ("likely", "even"), today)
    for days_ahead, (day, template) in enumerate(zip(("today", "tomorrow"), templates, strict=False)):
        yield _build_idea(template, today + timedelta(days=days_ahead), day)


def _build_idea(template: _Template, due: date, day: str) -> Idea:
    kind = template.sort if template.sort in ("range", "date") else "binary"
    return Idea(template.text.format(day=day), due, template.tag, kind, template.unit or None)


def _deadline(horizon: str, today: date) -> date:
    """Return Friday, or the end of the month or the year. If that is too near, return a later day."""
    if horizon == "week":
        days_to_friday = (_FRIDAY - today.weekday()) % 7
        return today + timedelta(days=days_to_friday if days_to_friday >= 3 else 6)
    soon = today + (_SHORTEST_PERIOD if horizon == "month" else timedelta(days=31))
    if horizon == "year":
        return date(soon.year, 12, 31)
    return soon + relativedelta(day=31)  # This stops at the last day of a shorter month.


def _iter_templates(ledger: Ledger, horizon: str, mix: tuple[str, ...], today: date) -> Iterator[_Template]:
    """Yield the templates that are not open already, taking one from each category in `mix` in turn.

    Each category is rotated by the week's number, so that the ideas change from week to week.
    """
    queues = defaultdict[str, deque[_Template]](deque)
    with Path(__file__).with_name("ideas.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["horizon"] == horizon:
                queues[row["sort"] if row["sort"] in _MIX else "other"].append(_Template(**row))
    week = (today.toordinal() - 1) // 7
    for sort, queue in queues.items():
        queue.rotate(-week * _MIX.count(sort))
    for sort in cycle(mix):
        while queues[sort] and _is_open(ledger, queues[sort][0]):
            queues[sort].popleft()
        if queues[sort]:
            yield queues[sort].popleft()
        elif not any(queues[each] for each in mix):
            return


def _is_open(ledger: Ledger, template: _Template) -> bool:
    """Return whether an open question has a title that fits the template."""
    parts = re.split(rf"{BLANK}|\{{day\}}", template.text)
    pattern = re.compile(".+".join(map(re.escape, parts)), re.IGNORECASE)
    with (
        ledger.reading() as connection,
        closing(listing.find_by_title(connection, max(parts, key=len).strip(" ?"), "open")) as matches,
    ):
        return any(pattern.fullmatch(title) for _, title, _ in matches)
