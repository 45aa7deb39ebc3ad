"""Anyone's own table of yes/no forecasts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache, partial
from typing import Any, NamedTuple

from tracker import clock
from tracker.changes.forecasting import known_forecasts, new_entry
from tracker.changes.refreshing import undated_resolution
from tracker.errors import InputError, listed, quoted
from tracker.formats.reading import Contents, Hints, Reading, uid_from
from tracker.formats.tables import headers
from tracker.formats.tables.chances import read_chances, scale_of
from tracker.formats.tables.outcomes import OPEN, RIGHT, WRONG, parse_outcome, what_happened
from tracker.formats.tables.table import Table
from tracker.formats.tables.times import bare_if_midnight, day_in, read_times
from tracker.parsing.text import clean_note, clean_tags, clean_title
from tracker.records import NO_BATCH, Belief, Entry, Resolution

_JUDGING_HEADERS = ("correct", "right", "was i right")


class Row(NamedTuple):
    """What one row states. A field is None if it is blank, or if it made the row bad."""

    number: int
    title: str | None
    probability: float | None
    crowd: float | None
    outcome: str | None
    created: date | None
    due: date | None
    resolved: date | None
    tags: tuple[str, ...] | None
    why: str | None
    id: str
    uuid: str


class Sheet:
    def __init__(self, table: Table, reading: Reading, needs: str | None = None) -> None:
        self.table, self.reading, self.now = table, reading, clock.now()
        self.columns = headers.assign(table, dict(reading.map))
        for field in ("probability", needs):
            if field and field not in self.columns:
                raise headers.missing(table, field)
        named = {field: " + ".join(table.header[at] for at in found) for field, found in self.columns.items()}
        self.contents = Contents("a table", [], named)
        self.first_rows: list[int] = []  # One for each entry.
        # Days repeat down a column, and finding a local midnight is slow.
        self._start = cache(clock.earliest)
        self._end = cache(partial(clock.latest, present=self.now))

    def read(self) -> Contents:
        alike: dict[object, list[Entry]] = defaultdict(list)
        for stated, uid, group in self._questions(self._rows()):
            if rows := self._sound(group):
                self.contents.entries.append(entry := self._entry(uid, group[0].created, rows))
                alike[stated].append(entry)
                self.first_rows.append(rows[0].number)
        self.contents.lookalikes = [group for group in alike.values() if len(group) > 1]
        self.contents.remarks = list(self._remarks())
        self.contents.bad_rows = self.table.bad_rows()
        return self.contents

    def _remarks(self) -> Iterator[str]:
        used = {at for found in self.columns.values() for at in found}
        if unused := [name for at, name in enumerate(self.table.header) if name and at not in used]:
            yield f"Not used: {listed(unused)}. --map FIELD=COLUMN takes one."
        if "outcome" not in self.columns:
            yield "No column looks like the outcome, so every question is open."
        # An unticked checkbox is saved as FALSE.
        running = (each.resolution for each in self.contents.entries if each.due and not each.is_overdue(self.now))
        if early := sum(each.outcome == "no" for each in running if each):
            yield f"Resolved NO before the deadline: {early:,}. Leave an open question's outcome blank."

    def _column(self, field: str) -> int | None:
        return self.columns[field][0] if field in self.columns else None

    def _joined(self, field: str, between: str) -> list[str]:
        parts = [self.table.cells(at) for at in self.columns.get(field, [None])]
        return parts[0] if len(parts) == 1 else [between.join(filter(None, each)) for each in zip(*parts, strict=True)]

    def _rows(self) -> Iterator[Row]:
        table, column = self.table, self._column
        scale = self.reading.scale or scale_of(table, column("probability"))
        crowd_scale = scale_of(table, column("crowd"), self.reading.scale)
        for field, its_scale in (("probability", scale), ("crowd", crowd_scale)):
            if field in self.columns:
                self.contents.columns[field] += ", in percent" if its_scale == "percent" else ", as fractions"
        untitled = [f"{table.line_word.title()} {line}" for line in table.lines] if column("title") is None else None
        return map(
            Row,
            range(len(table.rows)),
            untitled or table.read(column("title"), clean_title, self._joined("title", " / ")),
            read_chances(table, column("probability"), scale, blanks=()),
            read_chances(table, column("crowd"), crowd_scale),
            self._outcomes(),
            *(read_times(table, column(field), self.reading.dates) for field in ("created", "due", "resolved")),
            table.read(column("tags"), clean_tags, self._joined("tags", ",")),
            table.read(column("why"), partial(clean_note, what="reason"), self._joined("why", "\n")),
            table.cells(column("id")),
            table.cells(headers.find(table, "uuid")),
        )

    def _outcomes(self) -> list[str | None]:
        column = self._column("outcome")
        outcomes = self.table.read(column, parse_outcome)
        # Under the header "Correct?", a yes says that the forecaster was right, not that it happened.
        if column is not None and headers.plain(self.table.header[column]) in _JUDGING_HEADERS:
            return [{"yes": RIGHT, "no": WRONG}.get(outcome or "", outcome) for outcome in outcomes]
        return outcomes

    def _questions(self, rows: Iterator[Row]) -> Iterator[tuple[object, str, list[Row]]]:
        """Bad rows are counted too, so that mending one later changes no other question's uid."""
        groups: dict[str | int, list[Row]] = defaultdict(list)
        for row in rows:
            groups[row.id if row.id and row.created else row.number].append(row)
        seen: Counter[tuple[object, ...]] = Counter()
        for group in groups.values():
            if len(group) > 1:
                group.sort(key=lambda row: self._start(row.created))
            first = group[0]
            stated = (first.uuid,) if first.uuid else (first.title, bare_if_midnight(first.created), first.id)
            seen[stated] += 1
            yield stated, uid_from(*stated, seen[stated]), group

    def _sound(self, rows: list[Row]) -> list[Row]:
        """The rows that make sense, alone and beside the others of their question."""
        sound: list[Row] = []
        for row in rows:
            if row.number in self.table.problems:
                continue
            if objection := self._objection(row, sound):
                field, problem = objection
                value = quoted(self.table.rows[row.number][self.columns[field][0]])
                self.table.reject(row.number, f"{value} {problem}", self._column(field))
            else:
                sound.append(row)
        return sound

    def _objection(self, row: Row, earlier: list[Row]) -> tuple[str, str] | None:
        for field, when in (("created", row.created), ("resolved", row.outcome != OPEN and row.resolved)):
            if when and self._start(when) > self.now:
                return field, "is in the future. If that column is the deadline, say --map due=COLUMN."
        asked = (earlier[0] if earlier else row).created
        if asked and row.resolved and row.outcome != OPEN and self._end(row.resolved) < self._start(asked):
            return "resolved", "is before the forecast was made. Correct one of the two dates."
        if earlier and row.title != earlier[0].title and "title" in self.columns:
            return "id", "is also the id of another title. Give each its own, or ignore ids with --map id=."
        if earlier and row.outcome != OPEN and _latest(earlier, "outcome") not in (None, row.outcome):
            return "outcome", "is not the outcome on another row with this id. Make them agree."
        return None

    def _entry(self, uid: str, created: date | None, rows: list[Row]) -> Entry:
        """`created` is the question's earliest time, even if the row that gives it is bad."""
        first, now = rows[0], self.now
        stated = first if len(rows) == 1 else _combined(rows)
        past = [created] if created else [first.due, first.outcome != OPEN and first.resolved]
        asked_at = min([now, *(self._start(when) for when in past if when)])
        forecasts = known_forecasts(
            (Belief(row.probability, row.crowd), self._start(row.created) if row.created else asked_at, now, row.why)
            for row in rows
        )
        # On a question that is still open, a "resolution date" can only be when it is expected.
        deadline = stated.due or (stated.resolved if stated.outcome in (None, OPEN) else None)
        due = deadline and day_in(deadline)
        batch = None if asked_at != now else int(uid_from(first.id)[:12], 16) + 1 if first.id else NO_BATCH
        entry = new_entry(
            uid, first.title or "", "binary", forecasts, asked_at=asked_at, due=due, tags=stated.tags or (), batch=batch
        )
        is_dated = bool(stated.resolved and self._end(stated.resolved) >= asked_at)
        self.contents.hints[uid] = Hints(not (created or first.id or first.uuid), is_dated)
        if stated.outcome in (None, OPEN):
            return entry
        resolved_at = self._end(stated.resolved) if is_dated and stated.resolved else undated_resolution(entry, now)
        return entry._replace(resolution=Resolution(self._outcome(stated), resolved_at, now))

    def _outcome(self, row: Row) -> str:
        if row.outcome not in (RIGHT, WRONG):
            return str(row.outcome)
        if outcome := what_happened(row.outcome, row.probability or 0, self.reading.right_means):
            return outcome
        raise InputError(
            f"{self.table.line_word.title()} {self.table.lines[row.number]} is marked {row.outcome} at 50% or less: "
            'does "right" mean that it happened, or that you called it?\n'
            "Settle it with --right-means happened or --right-means called-it."
        )


def _combined(rows: list[Row]) -> Row:
    latest = Row(*(_latest(rows, field) for field in Row._fields))
    return latest._replace(tags=clean_tags({tag for row in rows for tag in row.tags or ()}))


def _latest(rows: list[Row], field: str) -> Any:
    """The last value that a question's rows give for a field."""
    blanks = (None, OPEN) if field == "outcome" else (None,)
    return next((value for row in reversed(rows) if (value := getattr(row, field)) not in blanks), None)
