"""The questions that a table's rows make, still as columns. Times are microseconds and days counts, from 1970."""

from datetime import datetime

import numpy as np

from tracker.errors import quoted
from tracker.formats.reading import Reading, unticked_cause
from tracker.formats.tables.outcomes import OPEN, RIGHT, WRONG
from tracker.formats.tables.rows import OUTCOMES, Rows
from tracker.local_days import days_of, microseconds, starts_of
from tracker.parsing.outcomes import NO, YES
from tracker.scoring.columns import NEVER, NO_DEADLINE, Flags, Ints, runs

_OPEN, _NO, _YES, _RIGHT, _WRONG = map(OUTCOMES.index, (OPEN, NO, YES, RIGHT, WRONG))


class Questions:
    """Rows that share an id and have times are the forecasts of one question. Any other row is one on its own."""

    def __init__(self, rows: Rows, reading: Reading, now: datetime) -> None:
        self.rows, self._reading, self.now = rows, reading, microseconds(now)
        each = np.arange(len(rows.table))
        shared = np.flatnonzero(rows.id.array(bool, bool) & rows.created.is_given)
        _, first, same_id = np.unique(rows.id.codes[shared], return_index=True, return_inverse=True)
        self._group = each.copy() if len(shared) else each
        self._group[shared] = shared[first][same_id]
        self._order = np.lexsort((rows.created.start, self._group)) if len(shared) else each
        # Bad rows count here, so that mending one later changes no question's uid.
        self.earliest_rows = self._order[runs(self._group[self._order])[0]]
        self._settle_unticked()
        self._reject_nonsense()

        self.forecast_rows, self.starts, self.lengths = self._sound()
        self.first = self.forecast_rows[self.starts]
        self.groups = np.searchsorted(self._group[self.earliest_rows], self._group[self.first])
        self.outcome = self._what_happened(self._latest(rows.outcome != _OPEN))
        self._work_out_times()

    def _sound(self) -> tuple[Ints, Ints, Ints]:
        """The rows that are not bad, by question and then by time; where each question's start; and how many."""
        sound = self._order[self.rows.table.is_sound()[self._order]]
        return sound, *runs(self._group[sound])

    def _latest(self, is_given: Flags) -> Ints:
        """For each question, its last row that gives a value, or else its first."""
        if len(self.starts) == len(self.forecast_rows):
            return self.first
        places = np.where(is_given[self.forecast_rows], np.arange(len(self.forecast_rows)), 0)
        return self.forecast_rows[np.maximum(np.maximum.reduceat(places, self.starts), self.starts)]

    def _settle_unticked(self) -> None:
        rows, today = self.rows, days_of(np.array([self.now]))[0]
        if not rows.is_unticked.any():
            return
        deadline = np.where(rows.due.is_given, rows.due.day, rows.resolved.day)
        may_be_open = rows.is_unticked & (deadline >= today) & (deadline < NO_DEADLINE)
        may_be_open &= ~rows.resolved.is_given | (rows.resolved.start > self.now)
        if may_be_open.any() and self._reading.false_means != NO:
            rows.outcome = np.where(may_be_open, _OPEN, rows.outcome)
            if self._reading.false_means is None:
                rows.table.unsettled |= unticked_cause(rows.table.place(int(may_be_open.argmax())).title())

    def _reject_nonsense(self) -> None:
        rows, is_answered = self.rows, self.rows.outcome != _OPEN
        for field, times, applies in (("created", rows.created, True), ("resolved", rows.resolved, is_answered)):
            ahead = np.flatnonzero(applies & times.is_given & (times.start > self.now))
            self._reject(ahead, field, "is in the future. If that column is the deadline, say --map due=COLUMN.")
        if not rows.created.is_given.any():
            return
        sound, starts, lengths = self._sound()
        first = np.repeat(sound[starts], lengths)
        too_soon = (
            is_answered[sound] & rows.created.is_given[first] & (rows.resolved.end[sound] < rows.created.start[first])
        )
        self._reject(sound[too_soon], "resolved", "is before the forecast was made. Correct one of the two dates.")
        if rows.title and len(starts) < len(sound):
            titles = rows.title.array(lambda title: title, object)
            problem = "is also the id of another title. Give each its own, or ignore ids with --map id=."
            self._reject(sound[titles[sound] != titles[first]], "id", problem)
        answers = (sound := self._sound()[0])[is_answered[sound]]
        starts, lengths = runs(self._group[answers])
        differs = rows.outcome[answers] != np.repeat(rows.outcome[answers[starts]], lengths)
        self._reject(answers[differs], "outcome", "is not the outcome on another row with this id. Make them agree.")

    def _reject(self, bad: Ints, field: str, problem: str) -> None:
        table, column = self.rows.table, self.rows.column(field)
        for row in bad.tolist():
            table.reject(row, f"{quoted(table.cells(column)[row])} {problem}", column)

    def _what_happened(self, answer_rows: Ints) -> Ints:
        """Turn "right" and "wrong" into yes or no, which at 50% or less depends on what the author meant."""
        said, table = self.rows.outcome[answer_rows], self.rows.table
        if not (is_judged := (said == _RIGHT) | (said == _WRONG)).any():
            return said
        chance = self.rows.probability[self.last]
        if self._reading.right_means is None and (unclear := is_judged & (chance <= 0.5)).any():
            table.unsettled["--right-means MEANING"] = (
                f"{table.place(int(self.last[unclear.argmax()])).title()} is marked right or wrong at 50% or less: "
                'does "right" mean that it happened (--right-means happened) or that you called it '
                "(--right-means called-it)?"
            )
        bet_against = (chance < 0.5) & (self._reading.right_means == "called-it")
        return np.where(is_judged, np.where((said == _RIGHT) != bet_against, _YES, _NO), said)

    @property
    def last(self) -> Ints:
        return self.forecast_rows[self.starts + self.lengths - 1]

    def _work_out_times(self) -> None:
        rows, now, is_open = self.rows, self.now, self.outcome == _OPEN
        created, due, resolved = (
            self.earliest_rows[self.groups],
            *(self._latest(t.is_given) for t in (rows.due, rows.resolved)),
        )
        self.is_dated = rows.created.is_given[created]
        earliest = np.minimum(rows.due.start[due], np.where(is_open, NEVER, rows.resolved.start[resolved]))
        self.asked_at = np.minimum(np.where(self.is_dated, rows.created.start[created], earliest), now)
        self.asked_on = days_of(self.asked_at)
        self.made_at = np.where(
            rows.created.is_given[self.forecast_rows],
            rows.created.start[self.forecast_rows],
            np.repeat(self.asked_at, self.lengths),
        )
        # On a question that is still open, a "resolution date" can only be when it is expected.
        self.due = rows.due.day[due]
        if (expected := is_open & ~rows.due.is_given[due] & rows.resolved.is_given[resolved]).any():
            self.due = np.where(expected, rows.resolved.day[resolved], self.due)
        self.closes_at = np.full(len(self.due), NEVER)
        self.closes_at[self.due < NO_DEADLINE] = starts_of(self.due[self.due < NO_DEADLINE] + 1)
        self.resolution_is_dated = rows.resolved.is_given[resolved] & (rows.resolved.end[resolved] >= self.asked_at)
        # The rule of `undated_resolution`, for a column.
        last = self.made_at[self.starts + self.lengths - 1]
        has_closed = (last < self.closes_at) & (self.closes_at <= now)
        undated = np.where(has_closed, self.closes_at - 1, np.where(self.lengths > 1, now, last))
        self.resolved_at = np.where(
            is_open, NEVER, np.where(self.resolution_is_dated, rows.resolved.end[resolved], undated)
        )
