"""Reads the rows of one sheet from an XLSX or ODS workbook, and refuses a file that would take too much memory."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any
from xml.parsers import expat

from tracker.errors import InputError, quoted_list
from tracker.formats.source import MAX_COLUMNS, MAX_UNPACKED_BYTES, SourceFile, limit_error
from tracker.formats.tables.headers import HEADER_WITHIN, count_field_names
from tracker.formats.tables.table import NumberedCells, cell_text

# A sheet is held as a full rectangle, so one stray value in a far corner could take gigabytes.
MAX_EMPTY_CELLS, EMPTY_PER_FILLED = 5_000_000, 10
_FILLED_CELL = re.compile(rb' r=["\']([A-Z]{1,3})(\d{1,9})["\'][^<>/]{0,200}>')


def sheet_lines(source: SourceFile) -> Iterator[NumberedCells]:
    """Return the numbered rows of the sheet that --sheet names, or of the only sheet that has a header."""
    from python_calamine import CalamineError, CalamineWorkbook

    def lines(name: str) -> Iterator[NumberedCells]:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.width > MAX_COLUMNS:
            raise limit_error("columns", MAX_COLUMNS)
        rows: Iterable[list[Any]] = sheet.iter_rows(preserve_errors=True) if sheet.start else []
        return ((number, [cell_text(cell) for cell in row]) for number, row in enumerate(rows, 1))

    def has_header(name: str) -> bool:
        top = islice((row for _, row in lines(name) if any(row)), HEADER_WITHIN)
        return any(count_field_names(row, source.reading) > 1 for row in top)

    try:
        if source.data.startswith(b"PK"):
            _check_archive(source.data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        names = workbook.sheet_names
        if wanted := source.reading.sheet:
            names = [name for name in names if name.casefold() == wanted.casefold()]
        elif len(names) > 1:
            names = list(filter(has_header, names))
        if len(names) != 1:
            sheets = quoted_list(names or workbook.sheet_names)
            raise InputError(f"The workbook has the sheets {sheets}. Say which to read with --sheet NAME.")
        return lines(names[0])
    except (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError) as error:
        raise InputError(f"The workbook cannot be read ({error}). Save it again as XLSX, ODS or CSV.") from None


def _check_archive(data: bytes) -> None:
    """Raise InputError if the workbook is too large when unpacked, or has too many empty cells."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise limit_error("bytes when unpacked", MAX_UNPACKED_BYTES)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") or name == "content.xml":
                with archive.open(name) as part:
                    stored, width, height = (_ods_extent if name == "content.xml" else _xlsx_extent)(part)
                limit = max(MAX_EMPTY_CELLS, EMPTY_PER_FILLED * stored)
                if width * height - stored > limit:
                    reach = f"a sheet has values as far as row {height:,} and column {width:,}"
                    raise limit_error(f"empty or repeated cells ({reach})", limit)


def _xlsx_extent(sheet: IO[bytes]) -> tuple[int, int, int]:
    """Return how many values are stored, and the last column and row that have one."""
    stored = width = height = 0
    while chunk := sheet.read(2**22):
        if cells := _FILLED_CELL.findall(chunk):
            columns, rows = map(set, zip(*cells, strict=True))
            numbers = (sum((letter - 64) * 26**power for power, letter in enumerate(name[::-1])) for name in columns)
            stored, width, height = stored + len(cells), max(width, *numbers), max(height, *map(int, rows))
    return stored, width, height


def _ods_extent(content: IO[bytes]) -> tuple[int, int, int]:
    stored = width = height = row = column = 0

    def visit(tag: str, attributes: dict[str, str]) -> None:
        nonlocal stored, width, height, row, column
        if tag == "table:table":
            row = 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                stored, width, height = stored + 1, max(width, column), max(height, row)

    parser = expat.ParserCreate()
    parser.StartElementHandler = visit
    parser.ParseFile(content)
    return stored, width, height
