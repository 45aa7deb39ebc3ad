"""Every format that can be read, in the order that it is tried. A new one is a module and a line here."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tracker.errors import BadRowsError, InputError, quoted_list
from tracker.formats import fatebook, manifold, own_csv, own_json, predictionbook, spreadsheet
from tracker.formats.defaults import NO_DEFAULTS, Defaults
from tracker.formats.reading import FileContents, Reading
from tracker.formats.source import SourceFile
from tracker.formats.tables.headers import NAMES
from tracker.formats.tables.loading import has_header, is_delimited, read_table
from tracker.formats.tables.table import Table
from tracker.shell import inline_command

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
    for read_document in DOCUMENT_READERS:
        if contents := read_document(source):
            source.reading.refuse_me(contents.format)
            return contents
    if source.suffix in _UNREADABLE:
        raise InputError(f"tracker cannot read {source.suffix[1:].upper()} files. {_READABLE}")
    if _may_be_prose(source):
        from tracker.formats.prose.document import ProseDocument

        document = ProseDocument(source, needs, defaults)
        if document.table is not None:
            # The document has named its columns by their fields already.
            reading = replace(source.reading, map={field: "" for field in NAMES if field not in document.table.header})
            found = spreadsheet.Sheet(document.table, reading, needs, defaults).read()
            return replace(
                found,
                format="a table" if document.columns else "a list",
                columns=document.columns,
                remarks=[*found.remarks, *document.remarks()],
                bad_marks=document.bad_marks,
                age=document.age,
                file_date=document.file_date,
            )
        if source.suffix in _PROSE or not is_delimited(source):
            raise InputError(f'The file holds no table, and no line like "It rains tomorrow: 70%". {_READABLE}')
    return _read_table_format(read_table(source), source.reading, needs, defaults)


def _may_be_prose(source: SourceFile) -> bool:
    if source.is_workbook or source.documents or source.suffix in (".csv", ".tsv"):
        return False
    return source.suffix in _PROSE or not has_header(source)


def _read_table_format(table: Table, reading: Reading, needs: str | None, defaults: Defaults) -> FileContents:
    for read in TABLE_READERS:
        if contents := read(table, reading):
            return contents
    return spreadsheet.Sheet(table, reading, needs, defaults).read()
