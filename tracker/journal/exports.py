"""Export the journal as JSON, CSV, iCalendar or a pandas frame.

Each format's module is imported on first use, to keep start-up quick.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from tracker.errors import InputError, check_choice, quoted
from tracker.journal.output_files import check_output, write_output
from tracker.questions.filters import Filter
from tracker.store import entries, schema
from tracker.store.filtering import filter_clause
from tracker.store.ledger import Ledger
from tracker.store.packed import Selection, fetch_ahead
from tracker.store.sqlite import change_counter, driver_of

if TYPE_CHECKING:
    import pandas as pd

    from tracker.formats.catalog import SheetToCorrect
    from tracker.formats.defaults import Defaults
    from tracker.formats.reading import Reading

FORMATS = ("json", "csv", "ics")


def export_text(ledger: Ledger, format: str, where: Filter) -> Iterator[str]:
    format = check_choice(format, FORMATS, "--format")
    with ledger.reading() as connection:
        if format == "csv":  # Only this one needs pandas.
            table = _read_frame(connection, where)
            from tracker.formats import own_csv

            return own_csv.write(table)
        found = entries.iter_entries(connection, filter_clause(where))
        if format == "ics":
            from tracker.formats import ics

            return iter(list(ics.write(found, change_counter(driver_of(connection)))))
        from tracker.formats import own_json

        # It is all made now, so that a slow reader holds no lock. As bytes it takes half the memory.
        return map(bytes.decode, list(own_json.write(found)))


def export_file(ledger: Ledger, path: str | os.PathLike[str], format: str | None, where: Filter, force: bool) -> Path:
    implied = Path(path).suffix.lower().removeprefix(".")
    if not format and implied not in FORMATS:
        check_output(path, ledger.path, force=True)
        raise InputError(f"The name {quoted(path)} implies no format. Give --format {'|'.join(FORMATS)}.")
    return write_output(path, export_text(ledger, format or implied, where), ledger.path, force=force)


def to_frame(ledger: Ledger, where: Filter) -> pd.DataFrame:
    from tracker.scoring.per_question import brier_by_id
    from tracker.store.columns import read_columns

    with ledger.reading() as connection:
        table = _read_frame(connection, where)
        return table.assign(brier=table["id"].map(brier_by_id(read_columns(connection, where))).astype(float))


def _read_frame(connection: Connection, where: Filter) -> pd.DataFrame:
    tables = (schema.questions, schema.forecasts, schema.options, schema.resolutions, schema.tags)
    with fetch_ahead(connection, filter_clause(where), map(Selection.of, tables)) as fetched:
        from tracker.formats import own_csv
        from tracker.store.arrays import parse_table

        arrays = {table.name: parse_table(packed) for table, packed in zip(tables, fetched, strict=True)}
    return own_csv.build_frame(arrays)


def write_sheet_to_correct(
    source: Path, output_path: str, reading: Reading | None, defaults: Defaults, journal: Path, force: bool
) -> tuple[Path, SheetToCorrect]:
    """Convert a file to a sheet that the user can correct before importing, and write it to `output_path`."""
    from tracker.formats.catalog import convert_to_sheet

    if check_output(output_path, journal, force=force) == source.expanduser().resolve():
        raise InputError("That is the file being read. Give the sheet another name.")
    sheet = convert_to_sheet(source, reading, defaults)
    return write_output(output_path, [sheet.text], journal, force=force), sheet
