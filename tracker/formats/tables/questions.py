"""Groups a table's rows into questions, and works out each one's outcome, deadline and times as numpy arrays.

Times are microseconds since 1970, and days are days since 1970.
"""

from datetime import date, datetime
from functools import cache

import numpy as np

from tracker import clock
from tracker.errors import quoted
from tracker.formats.defaults import Defaults
from tracker.formats.reading import Reading
from tracker.formats.tables.missing_values import default_resolution_time, may_be_unticked, unticked_cause
from tracker.formats.tables.outcomes import OPEN, RIGHT, WRONG
from tracker.formats.tables.rows import OUTCOME_CODES, SheetRows
from tracker.local_days import day_starts, local_days_of
from tracker.parsing.deadlines import deadline_in_title, find_time_words
from tracker.parsing.outcomes import NO, YES
from tracker.questions.records import as_moment, as_number, to_microseconds
from tracker.scoring.columns import NEVER, NO_DEADLINE, Bools, Ints, find_runs

_OPEN, _NO, _YES, _RIGHT, _WRONG = map(OUTCOME_CODES.index, (OPEN, NO, YES, RIGHT, WRONG))


class SheetQuestions:
    """A table's questions, as parallel arrays.

    Dated rows that share an id are the forecasts of one question, and any other row is a question by itself.
    `forecast_rows` lists the valid rows by question and time, `starts` and `lengths` give each question's slice of it,
    and `first` and `last` give its first and last row. `stated_due` is the deadline written in the file, while `due`
    may also come from the title or --by.
    """

    def __init__(self, rows: SheetRows, reading: Reading, defaults: Defaults, now: datetime) -> None:
        self.rows, self._reading, self._defaults, self.now = rows, reading, defaults, to_microseconds(now)
        self._default_asked_at = to_microseconds(clock.first_moment(defaults.at)) if defaults.at else self.now
        each = np.arange(len(rows.table))
        shared = np.flatnonzero(rows.id.array(bool, bool) & rows.created.is_given)
        _, first, same_id = np.unique(rows.id.codes[shared], return_index=True, return_inverse=True)
        self._group = each.copy() if len(shared) else each
        self._group[shared] = shared[first][same_id]
        self._order = np.lexsort((rows.created.start, self._group)) if len(shared) else each
        # Bad rows count here, so that fixing one later does not change when its question was asked.
        self.earliest_rows = self._order[find_runs(self._group[self._order])[0]]
        self._implied_due = self._implied_deadlines()
        self._reopen_unticked_rows()
        self._reject_inconsistent_rows()

        self.forecast_rows, self.starts, self.lengths = self._valid_rows()
        self.first = self.forecast_rows[self.starts]
        self.groups = np.searchsorted(self._group[self.earliest_rows], self._group[self.first])
        self.outcome = self._convert_right_and_wrong(self._last_row_where(rows.outcome != _OPEN))
        self._compute_times()

    def _valid_rows(self) -> tuple[Ints, Ints, Ints]:
        """Return the valid rows, sorted by question and time, with each question's start index and row count."""
        valid = self._order[self.rows.table.valid_rows()[self._order]]
        return valid, *find_runs(self._group[valid])

    def _last_row_where(self, is_given: Bools) -> Ints:
        """Return for each question, its last row that gives a value, or else its first."""
        if len(self.starts) == len(self.forecast_rows):
            return self.first
        indexes = np.where(is_given[self.forecast_rows], np.arange(len(self.forecast_rows)), 0)
        return self.forecast_rows[np.maximum(np.maximum.reduceat(indexes, self.starts), self.starts)]

    def _implied_deadlines(self) -> Ints:
        """Return each row's default deadline: that of its title while it may be open, or else --by."""
        rows, by = self.rows, self._defaults.by
        implied = np.broadcast_to(int(as_number(by)) if by else NO_DEADLINE, len(rows.table))
        if not rows.title:
            return implied
        implied = implied.copy()
        waiting = np.flatnonzero(((rows.outcome == _OPEN) | rows.is_unticked) & ~rows.due.is_given)
        first = self.earliest_rows[np.searchsorted(self._group[self.earliest_rows], self._group[waiting])]
        asked_at = np.where(rows.created.is_given[first], rows.created.start[first], self._default_asked_at)
        in_title = cache(_deadline_in_title)
        for row, code, moment in zip(
            waiting.tolist(), rows.title.codes[waiting].tolist(), asked_at.tolist(), strict=True
        ):
            if due := in_title(rows.title.values[code] or "", moment):
                implied[row] = as_number(due)
        return implied

    def _reopen_unticked_rows(self) -> None:
        """Treat a FALSE before its deadline as an unticked checkbox, and so as open, unless --false-means is no."""
        rows = self.rows
        if not rows.is_unticked.any() or self._reading.false_means == NO:
            return
        deadline = np.select(
            [rows.due.is_given, rows.resolved.is_given], [rows.due.day, rows.resolved.day], self._implied_due
        )
        may_be_open = rows.is_unticked & may_be_unticked(_closes_at(deadline), self.now)
        may_be_open &= ~rows.resolved.is_given | (rows.resolved.start > self.now)
        rows.outcome = np.where(may_be_open, _OPEN, rows.outcome)
        if may_be_open.any() and self._reading.false_means is None:
            rows.table.unsettled |= unticked_cause(rows.table.location(int(may_be_open.argmax())).title())

    def _reject_inconsistent_rows(self) -> None:
        """Reject rows with impossible dates, and rows that share an id but differ in title or outcome."""
        rows, is_answered = self.rows, self.rows.outcome != _OPEN
        for field, times, applies in (("created", rows.created, True), ("resolved", rows.resolved, is_answered)):
            ahead = np.flatnonzero(applies & times.is_given & (times.start > self.now))
            self._reject(ahead, field, "is in the future. If that column is the deadline, say --map due=COLUMN.")
        if not rows.created.is_given.any():
            return
        valid, starts, lengths = self._valid_rows()
        first = np.repeat(valid[starts], lengths)
        too_soon = (
            is_answered[valid] & rows.created.is_given[first] & (rows.resolved.end[valid] < rows.created.start[first])
        )
        self._reject(valid[too_soon], "resolved", "is before the forecast was made. Correct one of the two dates.")
        if rows.title and len(starts) < len(valid):
            titles = rows.title.array(lambda title: title, object)
            problem = "is also the id of another title. Give each its own, or ignore ids with --map id=."
            self._reject(valid[titles[valid] != titles[first]], "id", problem)
        valid = self._valid_rows()[0]
        answers = valid[is_answered[valid]]
        starts, lengths = find_runs(self._group[answers])
        differs = rows.outcome[answers] != np.repeat(rows.outcome[answers[starts]], lengths)
        self._reject(answers[differs], "outcome", "is not the outcome on another row with this id. Make them agree.")

    def _reject(self, bad: Ints, field: str, problem: str) -> None:
        table, column = self.rows.table, self.rows.column(field)
        for row in bad.tolist():
            table.reject(row, f"{quoted(table.cells(column)[row])} {problem}", column)

    def _convert_right_and_wrong(self, answer_rows: Ints) -> Ints:
        """Turn "right" and "wrong" into yes or no, which at 50% or less depends on what the author meant."""
        outcomes, table = self.rows.outcome[answer_rows], self.rows.table
        is_right_or_wrong = (outcomes == _RIGHT) | (outcomes == _WRONG)
        if not is_right_or_wrong.any():
            return outcomes
        chance = self.rows.probability[self.last]
        unclear = is_right_or_wrong & (chance <= 0.5)
        if self._reading.right_means is None and unclear.any():
            table.unsettled["--right-means MEANING"] = (
                f"{table.location(int(self.last[unclear.argmax()])).title()} is marked right or wrong at 50% or less: "
                'does "right" mean that it happened (--right-means happened) or that you called it '
                "(--right-means called-it)?"
            )
        bet_against = (chance < 0.5) & (self._reading.right_means == "called-it")
        return np.where(is_right_or_wrong, np.where((outcomes == _RIGHT) != bet_against, _YES, _NO), outcomes)

    @property
    def last(self) -> Ints:
        return self.forecast_rows[self.starts + self.lengths - 1]

    def _compute_times(self) -> None:
        rows, now, is_open = self.rows, self.now, self.outcome == _OPEN
        created = self.earliest_rows[self.groups]
        due, resolved = self._last_row_where(rows.due.is_given), self._last_row_where(rows.resolved.is_given)
        self.is_dated = rows.created.is_given[created]

        # On a question that is still open, a "resolution date" can only be when it is expected.
        self.stated_due = rows.due.day[due]
        expected = is_open & ~rows.due.is_given[due] & rows.resolved.is_given[resolved]
        if expected.any():
            self.stated_due = np.where(expected, rows.resolved.day[resolved], self.stated_due)
        by = int(as_number(self._defaults.by)) if self._defaults.by else NO_DEADLINE
        implied = np.where(is_open, self._implied_due[self.first], by)
        self.due = np.where(self.stated_due < NO_DEADLINE, self.stated_due, implied)

        # With no date of its own, a question was asked no later than the day of its deadline or of its answer.
        is_overdue = self.due < local_days_of(np.array([self._default_asked_at]))
        limits = (
            np.where(is_overdue, _closes_at(self.due - 1), NEVER),
            np.where(is_open, NEVER, rows.resolved.start[resolved]),
        )
        undated = np.minimum(np.minimum(*limits), self._default_asked_at)
        self.asked_at = np.minimum(np.where(self.is_dated, rows.created.start[created], undated), now)
        self.asked_on = local_days_of(self.asked_at)
        self.due = np.where((self.stated_due == NO_DEADLINE) & (self.due < self.asked_on), NO_DEADLINE, self.due)
        self.closes_at = _closes_at(self.due)
        self.made_at = np.where(
            rows.created.is_given[self.forecast_rows],
            rows.created.start[self.forecast_rows],
            np.repeat(self.asked_at, self.lengths),
        )

        self.resolution_is_dated = rows.resolved.is_given[resolved] & (rows.resolved.end[resolved] >= self.asked_at)
        last = self.made_at[self.starts + self.lengths - 1]
        unstated = default_resolution_time(last, self.closes_at, self.lengths > 1, now)
        self.resolved_at = np.select(
            [is_open, self.resolution_is_dated], [NEVER, rows.resolved.end[resolved]], unstated
        )


def _closes_at(due: Ints) -> Ints:
    """Return the moment at which each deadline day ends, or NEVER where there is no deadline."""
    closes_at, is_given = np.full(len(due), NEVER), due < NO_DEADLINE // 2
    closes_at[is_given] = day_starts(due[is_given] + 1)
    return closes_at


def _deadline_in_title(title: str, asked_at: int) -> date | None:
    if not find_time_words(title):
        return None
    asked = clock.to_local(as_moment(asked_at))
    # A nested item's own words follow its parent's.
    return deadline_in_title(title.rpartition(" … ")[2], asked) or deadline_in_title(title, asked)
