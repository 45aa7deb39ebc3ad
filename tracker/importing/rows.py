"""Defines `FileRow`, a row that is being imported, and builds the `RowRecord` by which a later import recognises it."""

from datetime import date
from functools import lru_cache
from typing import NamedTuple

from tracker.formats.reading import FileContents, RowFacts
from tracker.formats.tables.times import calendar_day
from tracker.parsing.text import fold_text
from tracker.parsing.titles import normalize_title
from tracker.questions.digests import digest_of_text
from tracker.questions.records import Entry
from tracker.store.imported_rows import RowRecord


class FileRow(NamedTuple):
    """A row that carries no id from tracker, Fatebook or PredictionBook."""

    position: int  # Among the file's questions.
    entry: Entry  # As it would be added.
    facts: RowFacts
    record: RowRecord

    @property
    def day(self) -> date | None:
        """Return the day on which it was asked, if the row or --at says."""
        return calendar_day(self.facts.created) if self.facts.created else self.record.at_option


def title_key(title: str) -> str:
    """Return the same text for titles that differ only in case, accents, markup or a closing sign."""
    return fold_text(normalize_title(title)).rstrip("?.! ")


def build_record(entry: Entry, facts: RowFacts, contents: FileContents) -> RowRecord:
    """Return the record of what a row said and which file and options it came with. Its texts are hashed."""
    first, defaults = entry.forecasts[0], contents.defaults
    assert first.probability is not None
    return RowRecord(
        question_uid=entry.uid,
        path=contents.path,
        title_hash=digest_of_text(title_key(entry.title)),
        probability=first.probability,
        created=facts.created.isoformat() if facts.created else None,
        id_hash=_hash(facts.id),
        due=facts.due,
        reason_hash=_hash(first.why),
        tags_hash=_hash(",".join(entry.tags)),
        crowd=first.belief.crowd,
        file_date=contents.file_date,
        at_option=calendar_day(defaults.at) if defaults.at else None,
        by_option=defaults.by,
    )


@lru_cache(maxsize=1024)
def _hash(text: str | None) -> str | None:
    return digest_of_text(text) if text else None
