"""Taking the journal away. Each format is imported on first use, to keep logging quick."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.errors import InputError, one_of, quoted
from tracker.journal.output_files import check_output, write_output
from tracker.questions.filters import Filter
from tracker.store import entries
from tracker.store.filtering import condition
from tracker.store.ledger import Ledger
from tracker.store.sqlite import driver_of, edition

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("json", "csv", "ics")


def export(ledger: Ledger, format: str, where: Filter) -> Iterator[str]:
    format = one_of(format, FORMATS, "--format")
    with ledger.reading() as connection:
        if format == "csv":  # Only this one needs pandas.
            from tracker.formats import own_csv
            from tracker.store.arrays import read_tables

            return own_csv.write(own_csv.frame(read_tables(connection, where)))
        from tracker.formats import ics, own_json

        found = entries.load(connection, condition(where))
        return own_json.write(found) if format == "json" else ics.write(found, edition(driver_of(connection)))


def export_file(ledger: Ledger, path: str | os.PathLike[str], format: str | None, where: Filter, force: bool) -> Path:
    implied = Path(path).suffix.lower().removeprefix(".")
    if not format and implied not in FORMATS:
        check_output(path, ledger.path, force=True)
        raise InputError(f"The name {quoted(path)} implies no format. Give --format {'|'.join(FORMATS)}.")
    return write_output(path, export(ledger, format or implied, where), ledger.path, force=force)


def to_frame(ledger: Ledger, where: Filter) -> pd.DataFrame:
    from tracker.formats import own_csv
    from tracker.scoring.per_question import briers
    from tracker.store.arrays import read_tables
    from tracker.store.columns import read_columns

    with ledger.reading() as connection:
        table = own_csv.frame(read_tables(connection, where))
        return table.assign(brier=table["id"].map(briers(read_columns(connection, where))).astype(float))
