"""Carrying out an import: all or nothing, after a backup, as one undo step."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from tracker import clock
from tracker.errors import InputError, OldListError, quoted
from tracker.formats.reading import BadRow, FileContents, ListAge
from tracker.importing.file_columns import columns_of
from tracker.importing.plan import NO_CHOICES, Choices, Doubt, plan_import
from tracker.questions.records import Entry
from tracker.scoring.forecaster import Forecaster
from tracker.store import entries
from tracker.store.database import MemoryStore
from tracker.store.ledger import Ledger

SAMPLE, LISTED_WHOLE = 5, 200  # Rows that a dry run shows.


@dataclass(frozen=True)
class Imported:
    added: int
    updated: int
    unchanged: int
    in_doubt: int
    skipped: int  # Bad rows; the others count questions.
    outcomes: dict[str, int]  # Of all the file's questions.
    dry_run: bool
    format: str
    columns: dict[str, str]
    remarks: list[str]
    conflicts: list[str]
    doubts: list[Doubt]
    bad_rows: list[BadRow]
    sample: list[Entry]


class DoubtsError(InputError):
    def __init__(self, doubts: list[Doubt]) -> None:
        self.doubts = doubts
        super().__init__("Some rows may be questions that you have.")


def import_contents(
    ledger: Ledger,
    contents: FileContents,
    name: str,
    *,
    dry_run: bool = False,
    choices: Choices = NO_CHOICES,
    stops_at_doubts: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Imported:
    planned = partial(plan_import, contents=contents, choices=choices)
    age = contents.age
    if dry_run or age:  # A refusal must not leave a new journal.
        with ledger.reading() as connection:
            plan = planned(connection)
        if age and any(not each.resolution for each in plan.new):
            raise _old_list(contents, age)
    if not dry_run:
        with ledger.step(create=bool(contents.entries)) as step:
            plan = planned(step.connection)
            if stops_at_doubts and plan.doubts:
                raise DoubtsError(plan.doubts)
            if entries.next_id(step.connection) > 1 and (plan.new or plan.changed):
                ledger.store.back_up_before("import")
            for number, chunk in enumerate(entries.chunks(plan.new)):
                step.insert(chunk)
                progress(number * entries.CHUNK + len(chunk), len(plan.new))
            step.save(plan.changed)
            shown = quoted(name.encode(errors="replace").decode())
            step.description = f"import {shown} ({len(plan.new):,} added, {len(plan.changed):,} updated)"
    most_shown = LISTED_WHOLE if dry_run and len(contents.entries) <= LISTED_WHOLE else SAMPLE
    return Imported(
        added=len(plan.new),
        updated=len(plan.changed),
        unchanged=len(contents.entries) - len(plan.new) - len(plan.changed) - len(plan.doubts),
        in_doubt=len(plan.doubts),
        skipped=len(contents.bad_rows),
        outcomes=contents.outcomes,
        dry_run=dry_run,
        format=contents.format,
        columns=contents.columns,
        remarks=contents.remarks + plan.remarks,
        conflicts=plan.conflicts,
        doubts=plan.doubts,
        bad_rows=contents.bad_rows,
        sample=[contents.defaults.apply_to(each, clock.now()) for each in islice(contents.entries, most_shown)],
    )


def _old_list(contents: FileContents, age: ListAge) -> OldListError:
    """Return the error for an old list. A graded post is dated by its grading, so that day is not offered."""
    is_graded = contents.outcomes["open"] < len(contents.entries)
    cause = f'This list is old, as {age.sign}. Say when it was made, so that words like "this year" count from then.'
    return OldListError(cause, str(age.day) if age.day and not is_graded else None)


def in_memory(contents: FileContents, real_journal: Path, forecaster: Forecaster = Forecaster.UNKNOWN) -> Ledger:
    """Return an in-memory journal of one file. Its questions are stored only if more than scores is needed."""
    store = MemoryStore(real_journal)
    store.filling = partial(import_contents, Ledger(store), replace(contents, age=None), "a file")
    store.columns = partial(columns_of, contents)
    return Ledger(store, forecaster=forecaster)
