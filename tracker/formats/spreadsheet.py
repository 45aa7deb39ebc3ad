"""Reads a user's own table of yes/no forecasts into journal entries, or into numpy arrays (`Columns`) for scoring."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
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
from tracker.questions.records import NO_BATCH, Belief, Entry, Forecast, Note, Resolution, as_day, as_moment
from tracker.questions.rules.lifecycle import forecasts_with_stable_uids
from tracker.scoring import columns
from tracker.scoring.columns import BY_DAY, NEVER, NO_DEADLINE, NOT_REPEATED, Bools, Columns, IndexGroups, Ints
from tracker.scoring.groups import group_indexes

_AUTHOR_COLUMNS = ("forecaster", "user", "person", "name")


class Sheet:
    """Interprets a `Table` that has no fixed layout. `read` returns its contents.

    `reading` holds the user's options, and `needs` names a field that must have a column, besides the probability.
    """

    min_uuid_length = 16  # Anything shorter under "uuid" may be a row number, which another file has too.

    def __init__(
        self, table: Table, reading: Reading, needs: str | None = None, defaults: Defaults = NO_DEFAULTS
    ) -> None:
        if reading.me:
            table = _filter_by_author(reading.me, table, reading)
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
        used = {at for indexes in self.rows.columns.values() for at in indexes} | {
            headers.find_column(self.table, "uuid")
        }
        if unused := [name for at, name in enumerate(self.table.header) if name and at not in used]:
            yield f"Not used: {quoted_list(unused, most=50)}. --map FIELD=COLUMN takes one."
        author_column = headers.find_column(self.table, *_AUTHOR_COLUMNS)
        if (
            author_column is not None
            and author_column not in used
            and len(self.table.distinct(author_column).values) > 1
        ):
            yield f"Everyone under {quoted(self.table.header[author_column])} is taken together. --me NAME picks one."
        if "outcome" not in self.rows.columns:
            yield "No column looks like the outcome, so every question is open."
        sheet_questions = self.questions
        is_running = (sheet_questions.now < sheet_questions.closes_at) & (sheet_questions.closes_at < NEVER)
        if early := int((is_running & (sheet_questions.outcome == OUTCOME_CODES.index(NO))).sum()):
            yield f"Resolved NO before the deadline: {early:,}. Leave an open question's outcome blank."

    @cached_property
    def _titles(self) -> list[str]:
        """Return each question's title."""
        first = self.questions.first
        if self.rows.title:
            return list(self.rows.title.array(str, object)[first].tolist())
        return [self.table.location(row).title() for row in first.tolist()]

    @cached_property
    def _uids(self) -> list[str]:
        return uids_of(self.questions, self._titles, self.defaults)

    @cached_property
    def _unticked(self) -> Bools:
        """Flag each FALSE that has no deadline in the file, and so may be an unticked box."""
        sheet_questions = self.questions
        mask: Bools = (
            self.rows.is_unticked[sheet_questions.last]
            & (sheet_questions.stated_due == NO_DEADLINE)
            & ~sheet_questions.resolution_is_dated
        )
        mask &= (sheet_questions.outcome == OUTCOME_CODES.index(NO)) & (self._reading.false_means != NO)
        return mask

    def _build_hints(self) -> Iterator[Hints]:
        """Yield for each question the notes that the importer needs to match it with a stored one."""
        rows, sheet_questions = self.rows, self.questions
        lines, meaning = self.table.list_lines, self._reading.false_means or "unsettled"
        arrays = (
            sheet_questions.first,
            sheet_questions.earliest_rows[sheet_questions.groups],
            sheet_questions.stated_due,
        )
        flags = zip(
            sheet_questions.resolution_is_dated.tolist(),
            self._unticked.tolist(),
            lasting_ids(sheet_questions),
            strict=True,
        )
        for title, row, earliest, due, (is_dated, is_unticked, uuid) in zip(
            self._titles, *map(_iter_ints, arrays), flags, strict=True
        ):
            facts = RowFacts(
                created=date_if_midnight(rows.created.written[earliest]),
                due=None if due == NO_DEADLINE else as_day(due),
                id=rows.id[row] or uuid,
                former_title=lines[row].former_title if lines else title,
            )
            is_known_by_id = len(uuid) >= self.min_uuid_length
            yield Hints(None if is_known_by_id else facts, bool(facts.due), is_dated, meaning if is_unticked else None)

    def _build_entries(self) -> Iterator[Entry]:
        rows, sheet_questions, now = self.rows, self.questions, self._now
        forecast_rows, lines = sheet_questions.forecast_rows, self.table.list_lines
        beliefs = map(
            cache(Belief), rows.probability[forecast_rows].tolist(), nan_to_none(rows.crowd[forecast_rows]), strict=True
        )
        whys = rows.why.array(lambda why: why, object)[forecast_rows].tolist()
        forecasts = zip(beliefs, map(as_moment, sheet_questions.made_at.tolist()), repeat(now), whys, strict=False)
        arrays = (
            sheet_questions.first,
            sheet_questions.starts,
            sheet_questions.lengths,
            sheet_questions.asked_at,
            sheet_questions.asked_on,
            sheet_questions.due,
            sheet_questions.closes_at,
        )
        facts = zip(*map(_iter_ints, (*arrays, sheet_questions.outcome, sheet_questions.resolved_at)), strict=True)
        for uid, title, fact in zip(self._uids, self._titles, facts, strict=True):
            row, start, count, asked_at, asked_on, due, closes_at, outcome, resolved_at = fact
            history, tags = forecasts_with_stable_uids(islice(forecasts, count)), rows.tags[row] or ()
            if count > 1:
                its_rows = forecast_rows[start : start + count].tolist()
                history = _with_zone_independent_uids(history, [rows.created.written[each] for each in its_rows])
                tags = clean_tags({tag for each in its_rows for tag in rows.tags[each] or ()})
            note = clean_note(lines[row].note) if lines else None
            is_open = OUTCOME_CODES[outcome] == OPEN
            yield Entry(
                uid,
                title,
                "binary",
                as_moment(asked_at),
                as_day(asked_on),
                history,
                due=None if due == NO_DEADLINE else as_day(due),
                closes_at=None if due == NO_DEADLINE else as_moment(closes_at),
                tags=tags,
                criteria=rows.criteria[row],
                batch=batch_of(rows.id[row]) if asked_at == sheet_questions.now else None,
                resolution=None if is_open else Resolution(OUTCOME_CODES[outcome], as_moment(resolved_at), now),
                notes=(Note(note, now),) if note else (),
            )

    def _build_columns(self) -> Columns:
        rows, sheet_questions, forecast_rows = self.rows, self.questions, self.questions.forecast_rows
        by_id = np.where(rows.id.array(bool, bool), rows.id.codes + 1, NO_BATCH)[sheet_questions.first]
        batch, question = (
            np.where(sheet_questions.asked_at == sheet_questions.now, by_id, BY_DAY),
            np.repeat(np.arange(len(by_id)), sheet_questions.lengths),
        )
        titles = rows.title.array(str, object)[sheet_questions.first] if rows.title else None
        questions = columns.binary_questions(
            np.array([{YES: 1, NO: 0}.get(word, np.nan) for word in OUTCOME_CODES])[sheet_questions.outcome],
            titles,
            **{
                name: getattr(sheet_questions, name)
                for name in ("asked_at", "asked_on", "due", "closes_at", "resolved_at")
            },
            batch=columns.number_batches(batch, sheet_questions.asked_on),
            title=np.full(len(batch), NOT_REPEATED) if titles is None else columns.number_titles(titles.tolist()),
        )
        forecasts = columns.binary_forecasts(
            question, sheet_questions.made_at, rows.probability[forecast_rows], rows.crowd[forecast_rows]
        )
        tags = self._group_by_tag(question)
        return Columns(
            questions, forecasts, columns.NO_OPTIONS, sheet_questions.now, tags, len(tags), is_dated=BY_DAY in batch
        )

    def _group_by_tag(self, question: Ints) -> IndexGroups:
        by_tag = defaultdict(list)
        if any(self.rows.tags.values):
            for code, indexes in group_indexes(self.rows.tags.codes[self.questions.forecast_rows]).items():
                for tag in self.rows.tags.values[code] or ():
                    by_tag[tag].append(question[indexes])
        return {tag: np.unique(np.concatenate(by_tag[tag])) for tag in sorted(by_tag)}


def _filter_by_author(me: str, table: Table, reading: Reading) -> Table:
    column = headers.find_column(table, *_AUTHOR_COLUMNS)
    if column is None:
        reading.refuse_me("a table or a list")
    names = table.distinct(column)
    is_mine = names.array(lambda name: fold_text(name) == fold_text(me.strip()), bool)
    if not is_mine.any():
        raise InputError(
            f"No row is by {quoted(me)}. Give --me one of {quoted_list(sorted(filter(None, names.values)))}."
        )
    # The column loses its header, or "name" might be read as the title.
    header = ["" if at == column else name for at, name in enumerate(table.header)]
    return replace(table.where(is_mine), header=header)


def batch_of(row_id: str) -> int:
    """Return the batch number for a row that has no date. Undated rows with the same id share a batch."""
    return int(uid_from(row_id)[:12], 16) + 1 if row_id else NO_BATCH


def _with_zone_independent_uids(forecasts: tuple[Forecast, ...], times: list[date | None]) -> tuple[Forecast, ...]:
    """Build forecast uids from times as the file wrote them, so that they do not depend on the time zone."""
    named = []
    for forecast, written in zip(forecasts, times, strict=True):
        ties, has_time, _ = forecast.uid.partition("-")
        is_local = has_time and not getattr(written, "tzinfo", None)
        named.append(forecast._replace(uid=f"{ties}-{written:%Y%m%d%H%M%S%f}") if is_local else forecast)
    return tuple(named)


def _iter_ints(column: Ints) -> Iterator[int]:
    for start in range(0, len(column), 10_000):
        yield from column[start : start + 10_000].tolist()
