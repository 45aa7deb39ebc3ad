"""PredictionBook's CSV: a plain table, whose only probability is the mean of everyone's."""

from dataclasses import replace

from tracker.formats.reading import Contents, Reading
from tracker.formats.spreadsheet import Sheet
from tracker.formats.tables.headers import find
from tracker.formats.tables.table import Table
from tracker.records import Note

_COLUMNS = {
    "title": "description_with_group",
    "probability": "mean_confidence",
    "outcome": "outcome",
    "created": "created_at",
    "due": "deadline",
    "resolved": "last_judgement_at",
}
_SHARED = "From PredictionBook: this probability is the mean of everyone who forecast, and may not be yours."


def read(table: Table, reading: Reading) -> Contents | None:
    if None in (find(table, _COLUMNS["title"]), find(table, _COLUMNS["probability"])):
        return None
    present = {field: name for field, name in _COLUMNS.items() if find(table, name) is not None}
    sheet = Sheet(table, replace(reading, map=present | dict(reading.map), scale=reading.scale or "percent"))
    contents, visibility = sheet.read(), table.cells(find(table, "visibility"))
    for place, (entry, row) in enumerate(zip(contents.entries, sheet.first_rows, strict=True)):
        if visibility[row].lower() != "visible_to_creator":
            contents.entries[place] = entry._replace(notes=(Note(_SHARED, entry.asked_at),))
    remark = "PredictionBook exports only the mean of everyone's probabilities. Shared questions get a note of that."
    return replace(contents, format="PredictionBook's export", remarks=[remark])
