"""Writes and reads tracker's own JSON export, which holds every question with its whole history."""

from collections.abc import Iterable, Iterator
from itertools import batched
from typing import TYPE_CHECKING

from tracker.errors import InputError, quoted
from tracker.formats.json_codec import MALFORMED_ERRORS, VERSION, encode_json, from_document, to_document
from tracker.formats.reading import BadRow, FileContents
from tracker.formats.validation import sort_by_exported_id, validate_entry
from tracker.questions.records import Entry

if TYPE_CHECKING:
    from tracker.formats.source import SourceFile

FORMAT = "forecast-tracker"
_QUESTIONS_PER_CHUNK = 100


def write(entries: Iterable[Entry]) -> Iterator[bytes]:
    """Yield the export with one question a line, so that two exports can be compared with diff."""
    yield f'{{"format": "{FORMAT}", "version": {VERSION}, "questions": ['.encode()
    for number, batch in enumerate(batched(entries, _QUESTIONS_PER_CHUNK, strict=False)):
        documents = [to_document(entry) for entry in batch]  # One step at a time is quicker than both for each.
        yield (b",\n" if number else b"\n") + b",\n".join(map(encode_json, documents))
    yield b"\n]}\n"


def read(source: SourceFile) -> FileContents | None:
    export = source.documents[0] if source.documents else None
    if not isinstance(export, dict) or export.get("format") != FORMAT:
        return None
    if export.get("version") not in range(1, VERSION + 1):
        version = quoted(export.get("version"))
        raise InputError(
            f"The export has version {version}, not a number up to {VERSION}. If it is from a newer release, upgrade."
        )
    if len(source.documents) > 1 or not isinstance(export.get("questions"), list):
        raise InputError('The file is not one export with one list of "questions". Export it again.')
    entries: dict[str, Entry] = {}
    bad_rows = []
    for number, document in enumerate(export["questions"], 1):
        try:
            entry = validate_entry(from_document(document))
            if entry.uid in entries:
                raise InputError("An earlier question has the same uid. Remove one of them.")
        except MALFORMED_ERRORS as error:
            problem = error if isinstance(error, InputError) else f"A field is missing or wrong: {quoted(error)}."
            bad_rows.append(BadRow(number, f"Question {number} of the file: {problem}"))
        else:
            entries[entry.uid] = entry
    return FileContents(
        "tracker's JSON", sort_by_exported_id(list(entries.values())), bad_rows=bad_rows, is_lossless=True
    )
