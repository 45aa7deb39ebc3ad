"""Converts a file's questions to the numpy arrays (`Columns`) that scoring takes, so it is scored without an import."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from tracker.formats.reading import FileContents
from tracker.parsing.text import fold_text
from tracker.questions.filters import EVERYTHING, Filter
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry, as_number
from tracker.scoring.columns import Bools, Columns


def columns_of(contents: FileContents, where: Filter) -> Columns:
    """Return the scoring arrays for the file's questions that pass the filter."""
    columns = contents.as_columns() if contents.as_columns else _columns_from_entries(list(contents.entries))
    if where == EVERYTHING:
        return columns
    terms, questions = where.parse(), columns.questions
    keep = (as_number(terms.first) <= questions.asked_on) & (questions.asked_on <= as_number(terms.last))
    keep &= ~_has_any_tag(columns, terms.not_tags)
    if terms.tags:
        keep &= _has_any_tag(columns, terms.tags)
    if terms.kind:
        keep &= questions.measure == KINDS[terms.kind].measure
    if terms.words:
        texts = map(_searchable_text, contents.entries)
        keep &= np.fromiter((all(word in text for word in terms.words) for text in texts), bool)
    return replace(columns.where(keep), is_chosen_by_tag=bool(terms.tags))


def _columns_from_entries(file_entries: list[Entry]) -> Columns:
    """Build columns by storing the entries in memory, for formats that hold whole histories."""
    from tracker.store import entries, saving
    from tracker.store.columns import read_columns
    from tracker.store.database import MemoryStore

    with closing(MemoryStore(Path())) as store, store.write() as connection:
        for chunk in entries.chunks(file_entries):
            saving.insert_entries(connection, chunk)
        return read_columns(connection, EVERYTHING)


def _has_any_tag(columns: Columns, tags: tuple[str, ...]) -> Bools:
    """Return a mask of the questions that have at least one of the tags."""
    has_one = np.zeros(len(columns.questions.id), bool)
    for tag in columns.tags.keys() & tags:
        has_one[columns.tags[tag]] = True
    return has_one


def _searchable_text(entry: Entry) -> str:
    texts = [entry.title, entry.criteria, entry.resolution.note if entry.resolution else None]
    texts += [*entry.tags, *(entry.belief.options or ())]
    texts += [*(each.why for each in entry.forecasts), *(note.text for note in entry.notes)]
    return fold_text("\n".join(filter(None, texts)))
