"""Detects a file's format and reads it, by trying each known reader in order.

To add a format, list its `read` function here. `Reading` holds the user's options for reading the file.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tracker.errors import BadRowsError, InputError, quoted_list
from tracker.formats import correction_sheet, fatebook, manifold, own_csv, own_json, predictionbook
from tracker.formats.defaults import NO_DEFAULTS, Defaults
from tracker.formats.reading import FileContents, Reading
from tracker.formats.source import SourceFile
from tracker.formats.spreadsheet import Sheet
from tracker.formats.tables.delimited import has_header, is_delimited
from tracker.formats.tables.loading import read_table
from tracker.formats.tables.table import Table
from tracker.shell import inline_command

if TYPE_CHECKING:
    from tracker.formats.prose.document import ProseDocument

# A reader gives None for a file that is not its own.
DOCUMENT_READERS: list[Callable[[SourceFile], FileContents | None]] = [own_json.read, manifold.read]
TABLE_READERS: list[Callable[[Table, Reading], FileContents | None]] = [
    own_csv.read,
    fatebook.read,
    predictionbook.read,
]

OTHER_ENCODINGS = "mac_roman or cp1250"
_PROSE = (".md", ".markdown", ".html", ".htm")
_UNREADABLE = (".yaml", ".yml", ".toml", ".xml", ".ics")
_READABLE = "It reads CSV, XLSX, ODS, JSON, and lists or tables in Markdown, HTML or text."


def read_file(
    path: str | os.PathLike[str], reading: Reading | None, needs: str | None, defaults: Defaults = NO_DEFAULTS
) -> FileContents:
    """Read a file of any known format. `needs` is a field that a plain table must have, besides the probability."""
    reading = reading or Reading()
    source = SourceFile(Path(path).expanduser(), reading)
    contents = _read_contents(source, needs, defaults)
    if words := source.guessed_words:
        remark = (
            f"Read as Windows-1252: {quoted_list(words)}. "
            f"If that is garbled, give --encoding, such as {OTHER_ENCODINGS}."
        )
        contents = replace(contents, guessed_words=words, remarks=[*contents.remarks, remark])
    if needs and contents.markets is not None:
        raise InputError(
            f"These are Manifold's prices, not your forecasts. See them with {inline_command('distribution --file')},\n"
            "or record a price beside a forecast of your own with --crowd."
        )
    if contents.bad_rows and not reading.skip_bad:
        aside = contents.age.warning if contents.age else ""
        raise BadRowsError([row.problem for row in contents.bad_rows], contents.bad_marks, aside)
    return replace(contents, defaults=defaults, path=source.full_path)


def _read_contents(source: SourceFile, needs: str | None, defaults: Defaults) -> FileContents:
    if contents := _read_known_document(source):
        return contents
    if document := _read_prose(source, needs, defaults):
        if document.table is None:
            raise InputError(f'The file holds no table, and no line like "It rains tomorrow: 70%". {_READABLE}')
        from_table = document.as_sheet().read()
        return replace(
            from_table,
            format="a table" if document.columns else "a list",
            columns=document.columns,
            remarks=[*from_table.remarks, *document.remarks()],
            left_out=sorted([*from_table.left_out, *document.left_out()]),
            bad_marks=document.bad_marks,
            age=document.age,
            file_date=document.file_date,
        )
    table = read_table(source, parse_numbers=needs != "title")

    def read_sheet(table: Table) -> FileContents:
        return Sheet(table, source.reading, needs, defaults).read()

    if correction_sheet.is_correction_sheet(table):
        return correction_sheet.read(table, read_sheet)
    return _read_known_table(table, source.reading) or read_sheet(table)


class SheetToCorrect(NamedTuple):
    """The CSV text that `import --to-sheet` writes, with its number of rows."""

    text: str
    rows: int
    needs_dates: bool  # The list is old, and nothing says when it was made.


def convert_to_sheet(path: str | os.PathLike[str], reading: Reading | None, defaults: Defaults) -> SheetToCorrect:
    """Convert a list or a plain table to a CSV for the user to correct. Unclear values are left blank."""
    return _convert_to_sheet(SourceFile(Path(path).expanduser(), reading or Reading()), defaults)


def _convert_to_sheet(source: SourceFile, defaults: Defaults) -> SheetToCorrect:
    known = _read_known_document(source)
    if not known and (document := _read_prose(source, "title", defaults)):
        if document.age and document.age.day and not document.is_graded:  # If graded, its date is that of the outcomes.
            return _convert_to_sheet(source, defaults._replace(at=document.age.day))
        rows = correction_sheet.build_rows(document.as_sheet()) if document.table else ()
        return SheetToCorrect(*correction_sheet.write(rows, document.left_out(with_percent=True)), bool(document.age))
    if known := known or _read_known_table(table := read_table(source), source.reading):
        raise InputError(f"This is {known.format}, whose columns are known. Import it without --to-sheet.")
    rows = correction_sheet.build_rows(Sheet(table, source.reading, "title", defaults))
    return SheetToCorrect(*correction_sheet.write(rows, ()), needs_dates=False)


def _read_known_document(source: SourceFile) -> FileContents | None:
    for read in DOCUMENT_READERS:
        if contents := read(source):
            source.reading.refuse_me(contents.format)
            return contents
    if source.suffix in _UNREADABLE:
        raise InputError(f"tracker cannot read {source.suffix[1:].upper()} files. {_READABLE}")
    return None


def _read_known_table(table: Table, reading: Reading) -> FileContents | None:
    return next(filter(None, (read(table, reading) for read in TABLE_READERS)), None)


def _read_prose(source: SourceFile, needs: str | None, defaults: Defaults) -> ProseDocument | None:
    """Return the file as a document, or None if it is a table."""
    if source.is_workbook or source.documents or source.suffix in (".csv", ".tsv"):
        return None
    if source.suffix not in _PROSE and has_header(source):
        return None
    from tracker.formats.prose.document import ProseDocument

    document = ProseDocument(source, needs, defaults)
    return None if document.table is None and source.suffix not in _PROSE and is_delimited(source) else document
