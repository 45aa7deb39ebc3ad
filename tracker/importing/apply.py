"""Applies an import plan to the journal in one transaction and one undo step, after taking a backup."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from tracker.errors import InputError, quoted
from tracker.formats.reading import BadRow, FileContents
from tracker.importing.file_columns import columns_of
from tracker.importing.plan import NO_CHOICES, Choices, Doubt, Plan, plan_import
from tracker.questions.records import Entry
from tracker.scoring.forecaster import Forecaster
from tracker.store import entries, imported_rows
from tracker.store.database import MemoryStore
from tracker.store.ledger import Ledger
from tracker.store.sqlite import change_counter, driver_of

SAMPLE_SIZE, MAX_LISTED_WHOLE = 5, 200  # A dry run lists every row of a short file, and a sample of a long one.


@dataclass(frozen=True)
class Imported:
    """The report of an import, or of what a dry run would have done."""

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


class StalePlanError(InputError):
    def __init__(self) -> None:
        super().__init__("The journal has changed since that was shown, so nothing was imported. Run it again.")


def import_contents(
    ledger: Ledger,
    contents: FileContents,
    name: str,
    *,
    dry_run: bool = False,
    choices: Choices = NO_CHOICES,
    shown: Plan | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Imported:
    """Plan an import and apply it. If a plan was `shown` to the user, apply that or nothing."""
    plan = shown or make_plan(ledger, contents, choices)  # A refusal here leaves no new journal behind.
    if not dry_run:
        with ledger.step(create=bool(contents.entries)) as step:
            if change_counter(driver_of(step.connection)) != plan.counter:
                if shown:
                    raise StalePlanError
                plan = plan_import(step.connection, contents, choices)
            if entries.next_id(step.connection) > 1 and (plan.new or plan.changed):
                ledger.store.back_up_before("import")
            for number, chunk in enumerate(entries.chunks(plan.new)):
                step.insert([each.entry for each in chunk])
                imported_rows.insert_records(step.connection, [each.record for each in chunk if each.record])
                progress(number * entries.CHUNK + len(chunk), len(plan.new))
            step.save([after for _, after in plan.changed])
            imported_rows.replace_records(step.connection, plan.pairings)
            printable = quoted(name.encode(errors="replace").decode())
            step.description = f"import {printable} ({len(plan.new):,} added, {len(plan.changed):,} updated)"
    return summarize_plan(plan, contents, dry_run=dry_run)


def make_plan(ledger: Ledger, contents: FileContents, choices: Choices) -> Plan:
    with ledger.reading() as connection:
        return plan_import(connection, contents, choices)


def summarize_plan(plan: Plan, contents: FileContents, *, dry_run: bool) -> Imported:
    sample_size = MAX_LISTED_WHOLE if dry_run and len(contents.entries) <= MAX_LISTED_WHOLE else SAMPLE_SIZE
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
        sample=[contents.defaults.apply_to(each) for each in islice(contents.entries, sample_size)],
    )


def in_memory(contents: FileContents, real_journal: Path, forecaster: Forecaster = Forecaster.UNKNOWN) -> Ledger:
    """Return a temporary in-memory journal that holds one file's questions.

    Scores come straight from the file. The questions are inserted only when something else asks for them.
    """
    store = MemoryStore(real_journal)
    store.filling = partial(import_contents, Ledger(store), replace(contents, age=None, hints=None), "a file")
    store.columns = partial(columns_of, contents)
    return Ledger(store, forecaster=forecaster)
