"""Holds the default deadline, date asked and tags that `import --by`, `--at` and `--tag` give to imported rows."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple, Self

from tracker import clock
from tracker.parsing.text import clean_tags
from tracker.questions.records import Entry
from tracker.questions.rules import edits, lifecycle


class Defaults(NamedTuple):
    by: date | None = None
    at: date | datetime | None = None  # As it was written: a bare day, or a time that may have no offset.
    tags: tuple[str, ...] = ()

    @classmethod
    def of(cls, by: str | date | None, at: str | date | None, tags: str | Iterable[str]) -> Self:
        """Parse the values of --by (the deadline), --at (when the questions were asked) and --tag."""
        asked = None if at is None else clock.parse_past(at)
        if by is None:
            due = None
        elif asked:
            due = clock.parse_deadline(by, clock.first_moment(asked))
        else:
            due = clock.parse_deadline(by, not_before=date.min)
        return cls(due, asked, clean_tags(tags))

    def apply_to(self, entry: Entry) -> Entry:
        """Return the entry with the default deadline and tags. The sheet reader applies `at` itself."""
        if self.by and not entry.due and self.by >= entry.asked_on:
            entry = entry._replace(**lifecycle.deadline_fields(self.by))
        # Record the tags as the user's own edit, so that importing the file again does not remove them.
        return edits.retag(entry, self.tags, (), clock.now()) if self.tags else entry


NO_DEFAULTS = Defaults()
