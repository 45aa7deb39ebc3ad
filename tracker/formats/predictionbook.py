"""Reads PredictionBook's CSV export. Its probabilities are the mean of all forecasters', not only the user's."""

from dataclasses import replace

from tracker.formats.reading import FileContents, Reading
from tracker.formats.spreadsheet import Sheet
from tracker.formats.tables.headers import find_column
from tracker.formats.tables.table import Table
from tracker.questions.records import Note

_COLUMNS = {
    "title": "description_with_group",
    "probability": "mean_confidence",
    "outcome": "outcome",
    "created": "created_at",
    "due": "deadline",
    "resolved": "last_judgement_at",
}
_PAGE_SIZE = 100
_SHARED_NOTE = "From PredictionBook: this probability is the mean of everyone who forecast, and may not be yours."


def read(table: Table, reading: Reading) -> FileContents | None:
    if None in (find_column(table, _COLUMNS["title"]), find_column(table, _COLUMNS["probability"])):
        return None
    present = {field: name for field, name in _COLUMNS.items() if find_column(table, name) is not None}
    known = replace(reading, map=present | dict(reading.map), scale=reading.scale or "percent", false_means="no")
    sheet = Sheet(table, known)
    sheet.min_uuid_length = 1
    contents, visibility = sheet.read(), sheet.table.cells(find_column(table, "visibility"))
    entries = [
        entry
        if shown_to.lower() == "visible_to_creator"
        else entry._replace(notes=(Note(_SHARED_NOTE, entry.asked_at),))
        for entry, shown_to in zip(contents.entries, visibility[sheet.questions.first], strict=True)
    ]
    remarks = ["PredictionBook exports only the mean of everyone's probabilities. Shared questions get a note of that."]
    if len(table) == _PAGE_SIZE:
        remarks.append(
            f"Its export holds only your newest {_PAGE_SIZE} predictions, and this has exactly {_PAGE_SIZE}. "
            "For the rest, add ?page_size=1000&page=1 to the export's address, then page=2 and so on."
        )
    return replace(contents, format="PredictionBook's export", entries=entries, remarks=remarks)
