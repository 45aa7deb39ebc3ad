"""Bringing forecasts in and taking them away. Formats are imported on first use, to keep logging quick."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tracker.errors import InputError, one_of, quoted
from tracker.journal import rows
from tracker.journal.core import Core
from tracker.journal.filters import EVERYTHING, Filter
from tracker.journal.outputs import check_output, write_output
from tracker.store import entries
from tracker.store.database import Memory

if TYPE_CHECKING:
    import pandas as pd

    from tracker.formats.reading import BadRow, Contents, Reading
    from tracker.records import Entry

SAMPLE = 5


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


def _read(path: str | os.PathLike[str], reading: Reading | None, needs: str | None) -> Contents:
    from tracker.formats.catalog import read_file
    from tracker.formats.reading import Reading

    return read_file(Path(path).expanduser(), reading or Reading(), needs)


class Transfers(Core):
    @classmethod
    def from_file(cls, path: str | os.PathLike[str], reading: Reading | None = None) -> Self:
        """A journal of one file's questions that lives in memory. It gives the same answers as importing."""
        return cls().of_file(path, reading, "outcome")[0]

    def of_file(
        self, path: str | os.PathLike[str], reading: Reading | None, needs: str | None
    ) -> tuple[Self, Imported]:
        return self.in_memory(_read(path, reading, needs))

    def in_memory(self, contents: Contents) -> tuple[Self, Imported]:
        """It keeps this journal's path, only so that nothing it writes can replace that file."""
        journal = type(self)(self.path)
        journal._store = Memory(self.path)
        return journal, journal.take(contents, "a file")

    def import_file(
        self,
        path: str | os.PathLike[str],
        reading: Reading | None = None,
        *,
        dry_run: bool = False,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Imported:
        """Add what is new in a file: all or nothing, after a backup, as one undo step."""
        contents = _read(path, reading, needs="title")
        return self.take(contents, quoted(Path(path).name.encode(errors="replace").decode()), dry_run, progress)

    def take(
        self,
        contents: Contents,
        name: str,
        dry_run: bool = False,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Imported:
        from tracker.journal.merging import carry_out, plan_merge

        if dry_run:
            with self._store.read() as connection:
                plan = plan_merge(connection, contents)
        else:
            with self._step(create=bool(contents.entries)) as (connection, step):
                plan = plan_merge(connection, contents)
                has_something_to_lose = entries.next_id(connection) > 1 and not isinstance(self._store, Memory)
                if has_something_to_lose and (plan.new or plan.updated):
                    self._store.back_up_before("import")
                carry_out(connection, plan, progress)
                step.description = f"import {name} ({len(plan.new):,} added, {plan.updated:,} updated)"
        counts = {
            "Not brought back, as you deleted them": plan.deleted,
            "Added as new, though the journal has a question of that title": plan.namesakes,
        }
        return Imported(
            added=len(plan.new),
            updated=plan.updated,
            unchanged=len(contents.entries) - len(plan.new) - plan.updated,
            skipped=len(contents.bad_rows),
            dry_run=dry_run,
            format=contents.format,
            columns=contents.columns,
            remarks=contents.remarks + [f"{what}: {count:,}." for what, count in counts.items() if count],
            conflicts=plan.conflicts,
            bad_rows=contents.bad_rows,
            sample=contents.entries[:SAMPLE],
        )

    def export(self, format: str = "json", where: Filter = EVERYTHING) -> Iterator[str]:
        """The journal as json, csv or ics, in pieces of text."""
        from tracker.formats.catalog import WRITERS

        write = WRITERS[one_of(format, WRITERS, "--format")]
        with self._store.read() as connection:
            return write(entries.load(connection, where.condition()))

    def export_file(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        where: Filter = EVERYTHING,
        *,
        force: bool = False,
    ) -> Path:
        from tracker.formats.catalog import WRITERS

        implied = Path(path).suffix.lower().removeprefix(".")
        if not format and implied not in WRITERS:
            check_output(path, self.path, force=True)
            raise InputError(f"The name {quoted(path)} implies no format. Give --format {'|'.join(WRITERS)}.")
        return write_output(path, self.export(format or implied, where), self.path, force=force)

    def to_frame(self, where: Filter = EVERYTHING) -> pd.DataFrame:
        """One row a forecast: the columns of the CSV export, and its question's `brier`."""
        from tracker.formats.own_csv import frame

        with self._store.read() as connection:
            table = frame(entries.load(connection, where.condition()))
            return table.assign(brier=table["id"].map(rows.briers(connection, where.condition())).astype(float))
