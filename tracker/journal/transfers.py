"""Bringing forecasts in and taking them away. Formats are imported on first use, to keep logging quick."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

from tracker.errors import InputError, one_of, quoted
from tracker.filters import EVERYTHING, Filter
from tracker.journal.core import Core
from tracker.journal.outputs import check_output, write_output
from tracker.store import entries
from tracker.store.database import Memory
from tracker.store.filtering import condition
from tracker.store.location import journal_path
from tracker.store.sqlite import driver_of, edition

if TYPE_CHECKING:
    import pandas as pd

    from tracker.changes.filling import Filling
    from tracker.formats.reading import BadRow, Contents, Reading
    from tracker.records import Entry

SAMPLE = 5
FORMATS = ("json", "csv", "ics")


class HowToImport(TypedDict, total=False):
    dry_run: bool
    prefer_file: bool  # In a conflict.
    new: bool  # Whether rows in doubt are new questions.
    progress: Callable[[int, int], None]


@dataclass(frozen=True)
class Imported:
    added: int
    updated: int
    unchanged: int
    skipped: int  # Bad rows; the others count questions.
    dry_run: bool
    format: str
    columns: dict[str, str]
    remarks: list[str]
    conflicts: list[str]
    bad_rows: list[BadRow]
    sample: list[Entry]


class Transfers(Core):
    @classmethod
    def from_file(cls, path: str | os.PathLike[str], reading: Reading | None = None) -> Self:
        """A journal of one file's questions that lives in memory. It gives the same answers as importing."""
        from tracker.formats.catalog import read_file

        return cls.from_contents(read_file(path, reading, needs="outcome"), journal_path())

    @classmethod
    def from_contents(cls, contents: Contents, real_journal: Path) -> Self:
        """Like `from_file`. The questions are stored only once something needs more than their scores."""
        journal = cls(store := Memory(real_journal))
        store.filling = partial(cls(store).import_contents, contents, "a file")
        store.record = contents.record
        return journal

    def import_file(
        self,
        path: str | os.PathLike[str],
        reading: Reading | None = None,
        *,
        by: str | date | None = None,
        at: str | date | None = None,
        tags: str | Iterable[str] = (),
        **how: Unpack[HowToImport],
    ) -> Imported:
        """Add what is new in a file: all or nothing, after a backup, as one undo step.

        `by`, `at` and `tags` fill in what new rows do not say.
        """
        from tracker.changes.filling import Filling
        from tracker.formats.catalog import read_file

        name, filling = quoted(Path(path).name.encode(errors="replace").decode()), Filling(by, at, tags)
        return self.import_contents(read_file(path, reading, needs="title"), name, filling, **how)

    def import_contents(
        self,
        contents: Contents,
        name: str,
        filling: Filling | None = None,
        *,
        dry_run: bool = False,
        prefer_file: bool = False,
        new: bool = False,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Imported:
        """Like `import_file`, for questions that have been read or made already."""
        from tracker.changes.filling import Filling
        from tracker.journal.merging import plan_merge

        planned = partial(
            plan_merge, contents=contents, filling=filling or Filling(), prefer_file=prefer_file, as_new=new
        )
        if dry_run or (contents.has_unticked and not self.exists()):  # A refusal must not leave a new journal.
            with self._connection() as connection:
                plan = planned(connection)
        if not dry_run:
            with self._step(create=bool(contents.entries)) as step:
                plan = planned(step.connection)
                if entries.next_id(step.connection) > 1 and (plan.new or plan.changed):
                    self._store.back_up_before("import")
                for number, chunk in enumerate(entries.chunks(plan.new)):
                    step.insert(chunk)
                    progress(number * entries.CHUNK + len(chunk), len(plan.new))
                step.save(plan.changed)
                step.description = f"import {name} ({len(plan.new):,} added, {len(plan.changed):,} updated)"
        return Imported(
            added=len(plan.new),
            updated=len(plan.changed),
            unchanged=len(contents.entries) - len(plan.new) - len(plan.changed),
            skipped=len(contents.bad_rows),
            dry_run=dry_run,
            format=contents.format,
            columns=contents.columns,
            remarks=contents.remarks + plan.remarks,
            conflicts=plan.conflicts,
            bad_rows=contents.bad_rows,
            sample=list(islice(plan.new or contents.entries, SAMPLE)),
        )

    def export(self, format: str = "json", where: Filter = EVERYTHING) -> Iterator[str]:
        """The journal as json, csv or ics, in pieces of text."""
        format, which = one_of(format, FORMATS, "--format"), condition(where)
        with self._connection() as connection:
            if format == "csv":  # Only this one needs pandas.
                from tracker.formats import own_csv
                from tracker.store.frames import read_frame

                return own_csv.write(read_frame(connection, which))
            from tracker.formats import ics, own_json

            found = entries.load(connection, which)
            return own_json.write(found) if format == "json" else ics.write(found, edition(driver_of(connection)))

    def export_file(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        where: Filter = EVERYTHING,
        *,
        force: bool = False,
    ) -> Path:
        """Write an export whole or not at all. Its format is that of the name's ending, unless given."""
        implied = Path(path).suffix.lower().removeprefix(".")
        if not format and implied not in FORMATS:
            check_output(path, self.path, force=True)
            raise InputError(f"The name {quoted(path)} implies no format. Give --format {'|'.join(FORMATS)}.")
        return write_output(path, self.export(format or implied, where), self.path, force=force)

    def to_frame(self, where: Filter = EVERYTHING) -> pd.DataFrame:
        """One row a forecast: the columns of the CSV export, and its question's `brier`."""
        from tracker.journal.marks import briers
        from tracker.store.arrays import read_record
        from tracker.store.frames import read_frame

        with self._connection() as connection:
            table = read_frame(connection, condition(where))
            return table.assign(brier=table["id"].map(briers(read_record(connection, where))).astype(float))
