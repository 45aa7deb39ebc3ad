"""What each row of anyone's own table states, a column at a time."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, partial

import numpy as np

from tracker import clock
from tracker.errors import listed
from tracker.formats.reading import Reading
from tracker.formats.tables import headers
from tracker.formats.tables.outcomes import OPEN, RIGHT, WRONG, parse_outcome
from tracker.formats.tables.probabilities import read_chances
from tracker.formats.tables.table import Coded, Table, as_cells, coded
from tracker.formats.tables.times import day_in, read_times
from tracker.local_days import microseconds
from tracker.parsing.outcomes import AMBIGUOUS, NO, YES
from tracker.parsing.text import clean_note, clean_tags, clean_title
from tracker.questions.records import as_number
from tracker.scoring.columns import NEVER, NO_DEADLINE, Flags, Ints

OUTCOMES = (OPEN, NO, YES, AMBIGUOUS, RIGHT, WRONG)  # A column of them holds their places here.


@dataclass
class Times:
    written: Coded[date | None]
    now: datetime

    @cached_property
    def is_given(self) -> Flags:
        return self.written.array(bool, bool)

    @cached_property
    def start(self) -> Ints:
        return self.written.array(lambda when: microseconds(clock.earliest(when)) if when else NEVER, np.int64)

    @cached_property
    def end(self) -> Ints:
        """The same as `start`, but for a bare day."""
        ends = self.written.array(
            lambda when: microseconds(clock.latest(when, self.now)) if type(when) is date else NEVER, np.int64
        )
        return np.where(ends < NEVER, ends, self.start) if (ends < NEVER).any() else self.start

    @cached_property
    def day(self) -> Ints:
        return self.written.array(lambda when: as_number(day_in(when)) if when else NO_DEADLINE, np.int64)


class Rows:
    """A value is blank if its cell is, or if it made the row bad."""

    def __init__(self, table: Table, reading: Reading, needs: str | None, now: datetime) -> None:
        self.table = table
        self.columns = headers.assign(table, dict(reading.map), list(filter(None, ("probability", needs))))
        self.sources = {field: " + ".join(table.header[at] for at in found) for field, found in self.columns.items()}
        at = self.column
        self.title = (
            table.parse(at("title"), clean_title, self._joined("title", " / ")) if "title" in self.columns else None
        )
        self.probability, scale = read_chances(table, at("probability"), reading.scale, is_forced=True, blanks=())
        self.crowd, crowd_scale = read_chances(table, at("crowd"), reading.scale)
        for field, its_scale in (("probability", scale), ("crowd", crowd_scale)):
            if field in self.columns:
                self.sources[field] += ", in percent" if its_scale == "percent" else ", as fractions"
        self.outcome, self.is_unticked = self._outcomes()
        self.created, self.due, self.resolved = (
            Times(read_times(table, at(field), reading.dates), now) for field in ("created", "due", "resolved")
        )
        self.tags = table.parse(at("tags"), clean_tags, self._joined("tags", ","))
        self.why = table.parse(at("why"), partial(clean_note, what="reason"), self._joined("why", "\n"))
        self.id, self.uuid = self._joined("id", " / "), table.distinct(headers.find(table, "uuid"))
        if "id" in self.columns and "created" not in self.columns and "created" not in reading.map:
            self._ask_about_repeated_ids()

    def _ask_about_repeated_ids(self) -> None:
        has_id = self.id.array(bool, bool)
        times = headers.unused_times(self.table, self.columns)
        if times and len(np.unique(self.id.codes[has_id])) < has_id.sum():
            self.table.unsettled["--map created=COLUMN"] = (
                f"Some rows share an id, and {listed(times)} holds times. If those rows are forecasts on one question, "
                "name that column. If each is a question of its own, give --map created= with no column."
            )

    def column(self, field: str) -> int | None:
        return self.columns[field][0] if field in self.columns else None

    def _joined(self, field: str, between: str) -> Coded[str]:
        parts = self.columns.get(field, [])
        if len(parts) < 2:
            return self.table.distinct(self.column(field))
        rows = zip(*map(self.table.cells, parts), strict=True)
        return coded(as_cells(between.join(filter(None, each)) for each in rows))

    def _outcomes(self) -> tuple[Ints, Flags]:
        """And whether each is a FALSE, as which an unticked checkbox is saved."""
        column = self.column("outcome")
        texts = self.table.distinct(column)
        is_judging = column is not None and headers.is_judging(self.table.header[column])
        meant = {YES: RIGHT, NO: WRONG} if is_judging else {}
        words = self.table.parse(column, parse_outcome, texts)
        codes = words.array(lambda word: OUTCOMES.index(meant.get(word or "", word or OPEN)), np.int64)
        return codes, texts.array(lambda text: text.lower() == "false", bool)
