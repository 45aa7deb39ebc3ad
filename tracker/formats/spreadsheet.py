"""Anyone's own table of yes/no forecasts, as entries for a journal or as columns to score at once."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from functools import cache, cached_property
from itertools import islice, repeat

import numpy as np

from tracker import clock
from tracker.errors import InputError, quoted, quoted_list
from tracker.formats.defaults import NO_DEFAULTS, Defaults
from tracker.formats.reading import FileContents, Hints, LazyItems, LeftOutLine, Reading, RowFacts, uid_from
from tracker.formats.tables import headers
from tracker.formats.tables.outcomes import OPEN
from tracker.formats.tables.probabilities import nan_to_none
from tracker.formats.tables.questions import SheetQuestions
from tracker.formats.tables.rows import OUTCOME_CODES, SheetRows
from tracker.formats.tables.table import Table
from tracker.formats.tables.times import date_if_midnight
from tracker.formats.tables.uids import lasting_ids, uids_of
from tracker.parsing.outcomes import NO, YES
from tracker.parsing.text import clean_note, clean_tags, fold_text
from tracker.questions.records import EPOCH, NO_BATCH, Belief, Entry, Forecast, Note, Resolution, as_day
from tracker.questions.rules.lifecycle import forecasts_with_stable_uids
from tracker.scoring import columns
from tracker.scoring.columns import BY_DAY, NEVER, NO_DEADLINE, NOT_REPEATED, Bools, Columns, IndexGroups, Ints
from tracker.scoring.groups import group_indexes

_AUTHOR_COLUMNS = ("forecaster", "user", "person", "name")


class Sheet:
    min_uuid_length = 16  # Anything shorter under "uuid" may be a row number, which another file has too.

    def __init__(
        self, table: Table, reading: Reading, needs: str | None = None, defaults: Defaults = NO_DEFAULTS
    ) -> None:
        if reading.me:
            table = _keep_rows_by(reading.me, table, reading)
        self.table, self._reading, self.defaults, self._now = table, reading, defaults, clock.now()
        self.rows = SheetRows(table, reading, needs, self._now)
        self.questions = SheetQuestions(self.rows, reading, defaults, self._now)

    def read(self) -> FileContents:
        count, bad_rows = len(self.questions.first), self.table.bad_rows()
        entries, hints = LazyItems(count, self._build_entries), LazyItems(count, self._build_hints)
        return FileContents(
            "a table",
            entries,
            self.rows.sources,
            list(self._build_remarks()),
            bad_rows,
            hints,
            left_out=LazyItems(len(bad_rows), self._bad_lines),
            as_columns=self._build_columns,
            counts=Counter(dict(zip(OUTCOME_CODES, np.bincount(self.questions.outcome).tolist(), strict=False))),
        )

    def _bad_lines(self) -> Iterator[LeftOutLine]:
        return (LeftOutLine(self.table.line_of(row), self.table.row_text(row)) for row in sorted(self.table.problems))

    def _build_remarks(self) -> Iterator[str]:
        used = {at for found in self.rows.columns.values() for at in found} | {headers.find_column(self.table, "uuid")}
        if unused := [name for at, name in enumerate(self.table.header) if name and at not in used]:
            yield f"Not used: {quoted_list(unused, most=50)}. --map FIELD=COLUMN takes one."
        whose = headers.find_column(self.table, *_AUTHOR_COLUMNS)
        if whose is not None and whose not in used and len(self.table.distinct(whose).values) > 1:
            yield f"Everyone under {quoted(self.table.header[whose])} is taken together. --me NAME picks one."
        if "outcome" not in self.rows.columns:
            yield "No column looks like the outcome, so every question is open."
        asked = self.questions
        is_running = (asked.now < asked.closes_at) & (asked.closes_at < NEVER)
        if early := int((is_running & (asked.outcome == OUTCOME_CODES.index(NO))).sum()):
            yield f"Resolved NO before the deadline: {early:,}. Leave an open question's outcome blank."

    @cached_property
    def _titles(self) -> list[str]:
        """Return each question's title."""
        first = self.questions.first
        if self.rows.title:
            return list(self.rows.title.array(str, object)[first].tolist())
        return [self.table.location(row).title() for row in first.tolist()]

    @cached_property
    def _unticked(self) -> Bools:
        """Flag each FALSE that has no deadline in the file, and so may be an unticked box."""
        asked = self.questions
        found: Bools = (
            self.rows.is_unticked[asked.last] & (asked.stated_due == NO_DEADLINE) & ~asked.resolution_is_dated
        )
        found &= (asked.outcome == OUTCOME_CODES.index(NO)) & (self._reading.false_means != NO)
        return found

    def _build_hints(self) -> Iterator[Hints]:
        rows, asked = self.rows, self.questions
        lines, meaning = self.table.list_lines, self._reading.false_means or "unsettled"
        own = asked.first, asked.earliest_rows[asked.groups], asked.stated_due
        flags = zip(asked.resolution_is_dated.tolist(), self._unticked.tolist(), lasting_ids(asked), strict=True)
        for title, row, earliest, due, (is_dated, is_unticked, uuid) in zip(
            self._titles, *map(_iter_ints, own), flags, strict=True
        ):
            stated = RowFacts(
                created=date_if_midnight(rows.created.written[earliest]),
                due=None if due == NO_DEADLINE else as_day(due),
                id=rows.id[row] or uuid,
                former_title=lines[row].former_title if lines else title,
            )
            is_known_by_id = len(uuid) >= self.min_uuid_length
            yield Hints(
                None if is_known_by_id else stated, bool(stated.due), is_dated, meaning if is_unticked else None
            )

    def _build_entries(self) -> Iterator[Entry]:
        rows, asked, now, day = self.rows, self.questions, self._now, cache(as_day)
        made, lines = asked.forecast_rows, self.table.list_lines
        beliefs = map(cache(Belief), rows.probability[made].tolist(), nan_to_none(rows.crowd[made]), strict=True)
        whys = rows.why.array(lambda why: why, object)[made].tolist()
        forecasts = zip(beliefs, map(_to_datetime, asked.made_at.tolist()), repeat(now), whys, strict=False)
        own = asked.first, asked.starts, asked.lengths, asked.asked_at, asked.asked_on, asked.due, asked.closes_at
        facts = zip(*map(_iter_ints, (*own, asked.outcome, asked.resolved_at)), strict=True)
        for uid, title, fact in zip(uids_of(asked, self._titles, self.defaults), self._titles, facts, strict=True):
            row, start, count, asked_at, asked_on, due, closes_at, outcome, resolved_at = fact
            history, tags = forecasts_with_stable_uids(islice(forecasts, count)), rows.tags[row] or ()
            if count > 1:
                its_rows = made[start : start + count].tolist()
                history = _named_as_written(history, [rows.created.written[each] for each in its_rows])
                tags = clean_tags({tag for each in its_rows for tag in rows.tags[each] or ()})
            note = clean_note(lines[row].note) if lines else None
            is_open = OUTCOME_CODES[outcome] == OPEN
            yield Entry(
                uid,
                title,
                "binary",
                _to_datetime(asked_at),
                day(asked_on),
                history,
                due=None if due == NO_DEADLINE else day(due),
                closes_at=None if due == NO_DEADLINE else _to_datetime(closes_at),
                tags=tags,
                criteria=rows.criteria[row],
                batch=batch_of(rows.id[row]) if asked_at == asked.now else None,
                resolution=None if is_open else Resolution(OUTCOME_CODES[outcome], _to_datetime(resolved_at), now),
                notes=(Note(note, now),) if note else (),
            )

    def _build_columns(self) -> Columns:
        rows, asked, made = self.rows, self.questions, self.questions.forecast_rows
        by_id = np.where(rows.id.array(bool, bool), rows.id.codes + 1, NO_BATCH)[asked.first]
        batch, question = (
            np.where(asked.asked_at == asked.now, by_id, BY_DAY),
            np.repeat(np.arange(len(by_id)), asked.lengths),
        )
        titles = rows.title.array(str, object)[asked.first] if rows.title else None
        questions = columns.binary_questions(
            np.array([{YES: 1, NO: 0}.get(word, np.nan) for word in OUTCOME_CODES])[asked.outcome],
            titles,
            **{name: getattr(asked, name) for name in ("asked_at", "asked_on", "due", "closes_at", "resolved_at")},
            batch=columns.number_batches(batch, asked.asked_on),
            title=np.full(len(batch), NOT_REPEATED) if titles is None else columns.number_titles(titles.tolist()),
        )
        forecasts = columns.binary_forecasts(question, asked.made_at, rows.probability[made], rows.crowd[made])
        tags = self._group_by_tag(question)
        return Columns(questions, forecasts, columns.NO_OPTIONS, asked.now, tags, len(tags), is_dated=BY_DAY in batch)

    def _group_by_tag(self, question: Ints) -> IndexGroups:
        found = defaultdict(list)
        if any(self.rows.tags.values):
            for code, indexes in group_indexes(self.rows.tags.codes[self.questions.forecast_rows]).items():
                for tag in self.rows.tags.values[code] or ():
                    found[tag].append(question[indexes])
        return {tag: np.unique(np.concatenate(found[tag])) for tag in sorted(found)}


def _keep_rows_by(me: str, table: Table, reading: Reading) -> Table:
    column = headers.find_column(table, *_AUTHOR_COLUMNS)
    if column is None:
        reading.refuse_me("a table or a list")
    names = table.distinct(column)
    is_mine = names.array(lambda name: fold_text(name) == fold_text(me.strip()), bool)
    if not is_mine.any():
        raise InputError(
            f"No row is by {quoted(me)}. Give --me one of {quoted_list(sorted(filter(None, names.values)))}."
        )
    header = ["" if at == column else name for at, name in enumerate(table.header)]  # Lest "name" pass for the title.
    return replace(table.where(is_mine), header=header)


def batch_of(row_id: str) -> int:
    """Return the batch number of a row that has no date."""
    return int(uid_from(row_id)[:12], 16) + 1 if row_id else NO_BATCH


def _named_as_written(forecasts: tuple[Forecast, ...], times: list[date | None]) -> tuple[Forecast, ...]:
    """Build forecast uids from times as the file wrote them, so that they do not depend on the time zone."""
    named = []
    for forecast, written in zip(forecasts, times, strict=True):
        ties, has_time, _ = forecast.uid.partition("-")
        is_local = has_time and not getattr(written, "tzinfo", None)
        named.append(forecast._replace(uid=f"{ties}-{written:%Y%m%d%H%M%S%f}") if is_local else forecast)
    return tuple(named)


def _to_datetime(microseconds: int) -> datetime:
    return EPOCH + microseconds * clock.TICK


def _iter_ints(column: Ints) -> Iterator[int]:
    for start in range(0, len(column), 10_000):
        yield from column[start : start + 10_000].tolist()
