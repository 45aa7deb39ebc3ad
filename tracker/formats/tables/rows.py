"""Parses each column of a user's own table into typed values, one for each row.

`questions.py` then groups those rows into questions.
"""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

import numpy as np

from tracker import clock
from tracker.errors import quoted_list
from tracker.formats.reading import Reading
from tracker.formats.tables import headers
from tracker.formats.tables.outcomes import OPEN, RIGHT, WRONG, parse_outcome
from tracker.formats.tables.probabilities import read_probabilities
from tracker.formats.tables.table import Factorized, Table, as_cells, factorize
from tracker.formats.tables.times import calendar_day, read_times
from tracker.parsing.outcomes import AMBIGUOUS, NO, YES
from tracker.parsing.text import clean_note, clean_tags, clean_title
from tracker.questions.records import as_number, to_microseconds
from tracker.scoring.columns import NEVER, NO_DEADLINE, Bools, Ints

OUTCOME_CODES = (OPEN, NO, YES, AMBIGUOUS, RIGHT, WRONG)  # Outcome arrays hold indexes into this.


@dataclass
class TimeColumn:
    """A column of dates or times, as parsed (`written`) and as arrays of microseconds or days since 1970."""

    written: Factorized[date | None]
    now: datetime

    @cached_property
    def is_given(self) -> Bools:
        return self.written.array(bool, bool)

    @cached_property
    def start(self) -> Ints:
        return self.written.array(lambda when: to_microseconds(clock.first_moment(when)) if when else NEVER, np.int64)

    @cached_property
    def end(self) -> Ints:
        """Return each time in microseconds, taking a bare day to mean its end."""
        ends = self.written.array(
            lambda when: to_microseconds(clock.last_moment(when, self.now)) if type(when) is date else NEVER, np.int64
        )
        return np.where(ends < NEVER, ends, self.start) if (ends < NEVER).any() else self.start

    @cached_property
    def day(self) -> Ints:
        return self.written.array(lambda when: as_number(calendar_day(when)) if when else NO_DEADLINE, np.int64)


class SheetRows:
    """The parsed columns of a table. A value is blank if its cell is empty or invalid."""

    def __init__(self, table: Table, reading: Reading, needs: str | None, now: datetime) -> None:
        self.table = table
        self.columns = headers.assign_columns(table, dict(reading.map), list(filter(None, ("probability", needs))))
        self.sources = headers.name_columns(table, self.columns)
        at = self.column
        self.title = (
            table.parse(at("title"), clean_title, self._join_columns("title", " / "))
            if "title" in self.columns
            else None
        )
        self.probability, scale = read_probabilities(table, at("probability"), reading.scale, is_forced=True, blanks=())
        self.crowd, crowd_scale = read_probabilities(table, at("crowd"), reading.scale)
        for field, its_scale in (("probability", scale), ("crowd", crowd_scale)):
            if field in self.columns:
                self.sources[field] += ", in percent" if its_scale == "percent" else ", as fractions"
        self.outcome, self.is_unticked = self._parse_outcomes()
        self.created, self.due, self.resolved = (
            TimeColumn(read_times(table, at(field), reading.dates), now) for field in ("created", "due", "resolved")
        )
        self.tags = table.parse(at("tags"), clean_tags, self._join_columns("tags", ","))
        self.why = table.parse(at("why"), lambda text: clean_note(text, "reason"), self._join_columns("why", "\n"))
        self.criteria = table.parse(at("criteria"), lambda text: clean_note(text, "criteria"))
        self.id, self.uuid = self._join_columns("id", " / "), table.distinct(headers.find_column(table, "uuid"))
        if "id" in self.columns and "created" not in self.columns and "created" not in reading.map:
            self._flag_repeated_ids()

    def _flag_repeated_ids(self) -> None:
        """Record an ambiguity if rows share an id and an unused column could hold the times of their forecasts."""
        has_id = self.id.array(bool, bool)
        times = headers.unused_times(self.table, self.columns)
        if times and len(np.unique(self.id.codes[has_id])) < has_id.sum():
            self.table.unsettled["--map created=COLUMN"] = (
                f"Some rows share an id, and {quoted_list(times)} holds times. "
                "If those rows are forecasts on one question, "
                "name that column. If each is a question of its own, give --map created= with no column."
            )

    def column(self, field: str) -> int | None:
        return self.columns[field][0] if field in self.columns else None

    def _join_columns(self, field: str, separator: str) -> Factorized[str]:
        parts = self.columns.get(field, [])
        if len(parts) < 2:
            return self.table.distinct(self.column(field))
        rows = zip(*map(self.table.cells, parts), strict=True)
        return factorize(as_cells(separator.join(filter(None, each)) for each in rows))

    def _parse_outcomes(self) -> tuple[Ints, Bools]:
        """Return each row's outcome code, and whether its cell says FALSE, as an unticked checkbox does."""
        column = self.column("outcome")
        texts = self.table.distinct(column)
        means_right_or_wrong = column is not None and headers.means_right_or_wrong(self.table.header[column])
        meant = {YES: RIGHT, NO: WRONG} if means_right_or_wrong else {}
        words = self.table.parse(column, parse_outcome, texts)
        codes = words.array(lambda word: OUTCOME_CODES.index(meant.get(word or "", word or OPEN)), np.int64)
        has_checkboxes = "" not in texts.values  # Where open rows are blank, FALSE is an answer.
        return codes, texts.array(lambda text: has_checkboxes and text.lower() == "false", bool)
