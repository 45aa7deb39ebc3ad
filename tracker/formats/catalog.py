"""Every format, in the order that it is tried. A new one is a module and a line here."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tracker.errors import InputError
from tracker.formats import fatebook, ics, manifold, own_csv, own_json, predictionbook, spreadsheet
from tracker.formats.reading import Contents, Reading
from tracker.formats.source import Source
from tracker.formats.tables.grids import read_table
from tracker.formats.tables.table import Table
from tracker.records import Entry

# A reader gives None for a file that is not its own.
DOCUMENT_READERS: list[Callable[[Source], Contents | None]] = [own_json.read, manifold.read]
TABLE_READERS: list[Callable[[Table, Reading], Contents | None]] = [own_csv.read, fatebook.read, predictionbook.read]
# A writer also gets the journal's edition, a number that rises with every change.
WRITERS: dict[str, Callable[[Sequence[Entry], int], Iterator[str]]] = {
    "json": own_json.write,
    "csv": own_csv.write,
    "ics": ics.write,
}


def read_file(path: str | os.PathLike[str], reading: Reading | None, needs: str | None) -> Contents:
    """`needs` is a field that a table of no known format must have, besides the probability."""
    reading = reading or Reading()
    contents = _contents(Source(Path(path).expanduser(), reading), needs)
    if needs and contents.markets is not None:
        raise InputError(
            "These are Manifold's prices, not your forecasts. See them with `tracker distribution --file`,\n"
            "or record a price beside a forecast of your own with --crowd."
        )
    if contents.bad_rows and not reading.skip_bad:
        count = len(contents.bad_rows)
        which = "that row" if count == 1 else f"the {count:,} bad rows"
        raise InputError(f"{contents.bad_rows[0].problem}\nMend {which}, or take the rest with --skip-bad.")
    return contents


def _contents(source: Source, needs: str | None) -> Contents:
    for read_document in DOCUMENT_READERS:
        if contents := read_document(source):
            return contents
    table = read_table(source)
    for read in TABLE_READERS:
        if contents := read(table, source.reading):
            return contents
    return spreadsheet.Sheet(table, source.reading, needs).read()
