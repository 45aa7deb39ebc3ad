"""Writes and reads the CSV of `import --to-sheet`, in which the user corrects what was parsed from each line.

Its "marks" column lists the styles, symbols and words on a line that may show the outcome.
"""

import csv
import io
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np

from tracker.formats.formulas import escape_formula, unescape_formula
from tracker.formats.reading import FileContents, LeftOutLine
from tracker.formats.spreadsheet import Sheet
from tracker.formats.tables import headers
from tracker.formats.tables.rows import OUTCOME_CODES
from tracker.formats.tables.table import ListLine, Table, as_cells
from tracker.parsing.outcomes import AMBIGUOUS, NO, YES
from tracker.parsing.text import MAX_NOTE
from tracker.questions.records import as_day
from tracker.scoring.columns import NO_DEADLINE

_REQUIRED_COLUMNS = ("line", "title", "probability", "outcome", "created", "due", "tags")
_OPTIONAL_COLUMNS = ("resolved", "why", "criteria", "crowd", "id")
_SOURCE_COLUMNS = ("remarks", "marks", "full text")

type Row = dict[str, str]


def build_rows(sheet: Sheet) -> Iterator[Row]:
    """Yield a CSV row for each row of the source table. Values that are unreadable or ambiguous are left blank."""
    table, rows, questions, defaults = sheet.table, sheet.rows, sheet.questions, sheet.defaults
    outcomes, deadlines = rows.outcome.copy(), np.full(len(table), NO_DEADLINE)
    outcomes[questions.forecast_rows] = np.repeat(questions.outcome, questions.lengths)
    deadlines[questions.forecast_rows] = np.repeat(questions.due, questions.lengths)
    is_unsure = (rows.outcome != outcomes) & (rows.probability <= 0.5) & ("--right-means MEANING" in table.unsettled)
    has_scale, has_day_order = "--scale SCALE" not in table.unsettled, "--dates ORDER" not in table.unsettled
    for row in range(len(table)):
        line = table.list_lines[row] if table.list_lines else ListLine("", "", table.row_text(row))
        outcome = OUTCOME_CODES[outcomes[row]]
        has_outcome = outcome in (YES, NO, AMBIGUOUS) and not is_unsure[row]
        created = rows.created.written[row] or defaults.at
        # A title's deadline counts from the day of asking, which the user may be about to fill in.
        due = as_day(deadlines[row]) if (created or defaults.by) and deadlines[row] != NO_DEADLINE else None
        days = {
            "created": created,
            "due": rows.due.written[row] or due,
            "resolved": rows.resolved.written[row],
        }
        yield {
            "line": str(table.line_of(row)),
            "title": (rows.title[row] or "") if rows.title else "",
            "probability": _as_percent(rows.probability[row]) if has_scale else "",
            "outcome": outcome if has_outcome and not (table.list_lines and row in table.problems) else "",
            **{name: str(day) for name, day in days.items() if day and has_day_order},
            "tags": ", ".join(dict.fromkeys((*(rows.tags[row] or ()), *defaults.tags))),
            "why": rows.why[row] or "",
            "criteria": rows.criteria[row] or "",
            "crowd": _as_percent(rows.crowd[row]) if has_scale else "",
            "id": rows.id[row],
            "remarks": "\n".join(dict.fromkeys([*line.note.splitlines(), *line.beneath])),
            "marks": ", ".join(line.marks),
            "full text": line.text,
        }


def _as_percent(chance: float) -> str:
    return "" if math.isnan(chance) else f"{(Decimal(str(chance)) * 100).normalize():f}%"


def write(understood: Iterable[Row], left_out: Iterable[LeftOutLine]) -> tuple[str, int]:
    """Return the sheet as CSV text, and its number of rows."""
    rows = [*understood, *({"line": str(line.number), "full text": line.text} for line in left_out)]
    rows.sort(key=lambda row: int(row["line"]))
    header = [
        *_REQUIRED_COLUMNS,
        *(name for name in _OPTIONAL_COLUMNS if any(row.get(name) for row in rows)),
        *_SOURCE_COLUMNS,
    ]
    text = io.StringIO()
    text.write("\ufeff")  # Without this mark, Excel takes the text for Windows-1252.
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([escape_formula(row.get(name, "")[:MAX_NOTE]) for name in header] for row in rows)
    return text.getvalue(), len(rows)


def is_correction_sheet(table: Table) -> bool:
    return {"line", "probability", "marks", "full text"} <= set(map(headers.normalize_header, table.header))


def read(table: Table, read_sheet: Callable[[Table], FileContents]) -> FileContents:
    """Read a corrected sheet with `read_sheet`, skipping rows that still have no probability."""
    table = replace(
        table, columns=[as_cells(map(unescape_formula, table.cells(at))) for at in range(len(table.header))]
    )
    remarks, texts, chances = (
        table.cells(headers.find_column(table, name)) for name in ("remarks", "full text", "probability")
    )
    titles = table.cells(headers.find_column(table, "title"))
    table.list_lines = [ListLine(*each) for each in zip(remarks, titles, texts, strict=True)]
    table.header = [
        "" if headers.normalize_header(name) in ("line", *_SOURCE_COLUMNS) else name for name in table.header
    ]
    left_out = [LeftOutLine(table.line_of(row), texts[row]) for row in np.flatnonzero(chances == "").tolist()]
    contents = read_sheet(table.where(chances != ""))
    contents.columns["notes"] = "remarks"
    if left_out:
        contents.remarks.append(f"Rows passed over, as they have no probability: {len(left_out):,}.")
    return replace(contents, left_out=[*contents.left_out, *left_out])
