"""Reads Fatebook's CSV export, in any of its three layouts.

Each row is one forecast. Other people's forecasts may be among them, and only the user's are kept.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import groupby
from typing import NamedTuple

from tracker import clock
from tracker.errors import InputError, WhoseForecastsError, quoted, quoted_list
from tracker.formats.reading import FileContents, Hints, Reading, uid_from
from tracker.formats.tables.headers import find_column
from tracker.formats.tables.outcomes import OPEN, RIGHT, WRONG, parse_outcome
from tracker.formats.tables.probabilities import nan_to_none, read_probabilities
from tracker.formats.tables.table import Table
from tracker.formats.tables.times import read_times
from tracker.parsing.outcomes import AMBIGUOUS
from tracker.parsing.text import MAX_TITLE, clean_line, clean_note, clean_tags, clean_title
from tracker.questions.kinds.choice import MAX_OPTIONS, OTHER, RESERVED, remainder
from tracker.questions.records import Belief, Entry, Forecast, Note, Resolution
from tracker.questions.rules.lifecycle import forecasts_with_stable_uids, new_entry

_HEADERS = {
    "title": ("Question title",),
    "option": ("Multiple choice option",),
    "author": ("Forecast created by",),
    "probability": ("Forecast (scale = 0-1)",),
    "forecast time": ("Forecast created at",),
    "created": ("Question created at",),
    "due": ("Question resolve by",),
    "outcome": ("Resolution", "Question resolution"),
    "resolved": ("Resolved at", "Question resolved at"),
    "score": ("Your Brier score for this question",),
    "criteria": ("Question notes",),
    "note": ("Question comments",),
    "tags": ("Question tags",),
}
_ESSENTIAL = ("title", "author", "probability", "forecast time", "created")


class FatebookRow(NamedTuple):
    title: str
    option: str
    author: str
    probability: float
    made_at: datetime
    asked_at: datetime
    due: datetime | None
    outcome: str
    resolved_at: datetime | None
    may_be_scored: bool
    criteria: str | None
    note: str | None
    tags: tuple[str, ...]


def read(table: Table, reading: Reading) -> FileContents | None:
    columns = {field: find_column(table, *names) for field, names in _HEADERS.items()}
    if columns["author"] is None or columns["created"] is None:
        return None
    if absent := [_HEADERS[field][0] for field in _ESSENTIAL if columns[field] is None]:
        raise InputError(f"This Fatebook export lacks the column {quoted_list(absent)}. Export it again.")
    reading.refuse_map("Fatebook's export")
    rows, bad_rows = _parse_rows(table, columns, reading), table.bad_rows()
    me = _choose_author(rows, reading.me)
    named = {field: table.header[at] for field, at in columns.items() if at is not None and field != "score"}
    entries, hints, remarks = [], [], [f"Took the forecasts of {me}, as fractions, with times in UTC."]

    questions: dict[tuple[datetime, str], list[FatebookRow]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.asked_at, row.made_at)):
        questions[row.asked_at, row.title].append(row)
    left_out = 0
    for all_rows in questions.values():
        mine = [row for row in all_rows if row.author == me and row.probability is not None]
        left_out += len(all_rows) - len(mine)
        for entry, option, other_forms in _build_entries(mine, all_rows) if mine else ():
            entries.append(entry)
            hints.append(Hints(uid_if_titled=partial(_question_uid, mine[0].asked_at, option), other_forms=other_forms))
    if left_out:
        remarks.append(f"Left out {left_out:,} rows that are other people's or hidden.")
    return FileContents("Fatebook's export", entries, named, remarks, bad_rows, hints)


def _question_uid(asked_at: datetime, option: str, title: str) -> str:
    """Return a question's uid. `option` is set if the question was made from one option of a choice."""
    if not option:
        return uid_from("fatebook", title, asked_at)
    return uid_from(_question_uid(asked_at, "", title.removesuffix(f": {option}")), option)


def _parse_rows(table: Table, columns: dict[str, int | None], reading: Reading) -> list[FatebookRow]:
    def times(field: str) -> list[datetime | None]:
        return [_to_utc(when) if when else None for when in read_times(table, columns[field], reading.dates).tolist()]

    rows = list(
        map(
            FatebookRow,
            table.read(columns["title"], clean_title),
            table.read(columns["option"], lambda text: text and clean_line(text, "option's name")),
            table.read(columns["author"], partial(unicodedata.normalize, "NFC")),
            nan_to_none(
                read_probabilities(table, columns["probability"], reading.scale, is_forced=True, blanks=[""])[0]
            ),
            times("forecast time"),
            times("created"),
            times("due"),
            table.read(columns["outcome"], parse_outcome),
            times("resolved"),
            # A tournament's export has no scores, so their absence there says nothing.
            (table.cells(columns["score"]) != "") | (columns["score"] is None),
            table.read(columns["criteria"], clean_note),
            table.read(columns["note"], clean_note),
            table.read(columns["tags"], clean_tags),
            strict=True,
        )
    )
    now = clock.now()
    for number, row in enumerate(rows):
        needed = {"forecast time": row.made_at, "created": row.asked_at}
        for field, when in (needed if row.outcome == OPEN else needed | {"resolved": row.resolved_at}).items():
            if when is None or (when > now and field != "resolved"):
                table.reject(number, "The time is missing or in the future. Export the file again.", columns[field])
        if row.outcome in (RIGHT, WRONG):
            table.reject(number, f"{quoted(row.outcome)} is not YES, NO or AMBIGUOUS.", columns["outcome"])
    valid_rows = (row for number, row in enumerate(rows) if number not in table.problems)
    return [row._replace(resolved_at=row.resolved_at and min(row.resolved_at, now)) for row in valid_rows]


def _to_utc(when: date) -> datetime:
    moment = when if isinstance(when, datetime) else datetime.combine(when, time())
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _choose_author(rows: list[FatebookRow], me: str | None) -> str:
    names = sorted({row.author for row in rows if row.author or row.probability is not None})  # Hidden ones have none.
    if me is None:
        if len(names) > 1:
            raise WhoseForecastsError(names)
        return "".join(names)
    matches = [me] if me in names else [name for name in names if name.casefold() == me.strip().casefold()]
    if len(matches) != 1:
        raise InputError(f"No forecast in the file is by {quoted(me)}. Give --me one of {quoted_list(names)}.")
    return matches[0]


def _build_entries(
    mine: list[FatebookRow], all_rows: list[FatebookRow]
) -> Iterator[tuple[Entry, str, tuple[str, ...]]]:
    """Yield the entries for one Fatebook question: one, or one for each option if the options are not exclusive.

    Each comes with the option that it was made from, if any, and the uids that the other arrangement would have.
    """
    first = mine[0]
    uid = _question_uid(first.asked_at, "", first.title)
    if not first.option:
        yield _build_binary(uid, first.title, mine), "", ()
        return
    # Someone else's row may be the only sign of the option that won.
    options = list({row.option: row for row in all_rows}.values())
    outcomes = [row.outcome for row in options]
    times = [row.resolved_at for row in options if row.resolved_at and row.outcome != OPEN]
    resolved_together = len(times) == len(options) and max(times) - min(times) < timedelta(minutes=1)
    is_void = (
        resolved_together
        and set(outcomes) <= {"no", AMBIGUOUS}
        and (AMBIGUOUS in outcomes or not any(row.may_be_scored for row in all_rows))
    )
    one_winner = resolved_together and outcomes.count("yes") <= 1 and AMBIGUOUS not in outcomes
    if (not times or one_winner or is_void) and (forecasts := _exclusive_forecasts(mine)):
        won = next((row.option for row in options if row.outcome == "yes"), OTHER)
        outcome = AMBIGUOUS if is_void else won if won in (forecasts[-1].belief.options or ()) else OTHER
        resolution = Resolution(outcome, max(times), clock.now()) if times else None
        choice = _build_entry(uid, first.title, "choice", first, forecasts, resolution)
        yield choice, "", tuple({uid_from(uid, row.option) for row in mine})
        return
    for option in dict.fromkeys(row.option for row in mine):
        rows = [row._replace(outcome=AMBIGUOUS) if is_void else row for row in mine if row.option == option]
        title = f"{first.title[: MAX_TITLE - len(option) - 2]}: {option}"
        yield _build_binary(uid_from(uid, option), title, rows), option, (uid,)


def _exclusive_forecasts(rows: list[FatebookRow]) -> tuple[Forecast, ...]:
    """Return a multiple-choice forecast for each change, or () if the options cannot be mutually exclusive."""
    latest_chances: dict[str, float] = {}
    forecasts = []
    for made_at, changes in groupby(rows, key=lambda row: row.made_at):
        latest_chances |= {row.option: row.probability for row in changes}
        if remainder(latest_chances) < 0 or len(latest_chances) > MAX_OPTIONS:
            return ()
        if named := {name: chance for name, chance in latest_chances.items() if name.casefold() != OTHER}:
            forecasts.append((Belief(options=named), made_at, clock.now(), None))
    names = {name.casefold() for name in named}
    return forecasts_with_stable_uids(forecasts) if len(names) == len(named) > 1 and names.isdisjoint(RESERVED) else ()


def _build_binary(uid: str, title: str, rows: list[FatebookRow]) -> Entry:
    now, last = clock.now(), rows[-1]
    forecasts = forecasts_with_stable_uids((Belief(row.probability), row.made_at, now, None) for row in rows)
    resolution = Resolution(last.outcome, last.resolved_at, now) if last.resolved_at and last.outcome != OPEN else None
    return _build_entry(uid, title, "binary", last, forecasts, resolution)


def _deadline_day(midnight: datetime) -> date:
    """Return the day of a deadline that is a midnight in an unstated zone, from UTC−10 to UTC+13:45."""
    return (midnight + timedelta(hours=13, minutes=45)).date()


def _build_entry(
    uid: str, title: str, kind: str, row: FatebookRow, forecasts: tuple[Forecast, ...], resolution: Resolution | None
) -> Entry:
    due = row.due and _deadline_day(row.due)
    asked_at = min(row.asked_at, forecasts[0].made_at, resolution.resolved_at if resolution else row.asked_at)
    notes = (Note(row.note, asked_at),) if row.note else ()
    return new_entry(
        uid,
        title,
        kind,
        forecasts,
        asked_at=asked_at,
        due=due,
        criteria=row.criteria,
        tags=row.tags,
        resolution=resolution,
        notes=notes,
    )
