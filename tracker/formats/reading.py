"""Defines the types that all file readers share: the user's options (`Reading`) and the result (`FileContents`).

A "list" is a text, Markdown or HTML file of predictions. A "mark" is a style, symbol or word in one that may show an
outcome. A "lasting id" is one that a question keeps in every export, unlike a row number.
"""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from tracker.errors import InputError, ListMark, check_choice
from tracker.formats.defaults import NO_DEFAULTS, Defaults
from tracker.parsing.outcomes import AMBIGUOUS, NO, YES
from tracker.questions.records import Entry

if TYPE_CHECKING:
    from tracker.scoring.columns import Columns

OPTION_CHOICES = {
    "scale": ("percent", "fraction"),
    "dates": ("dmy", "mdy"),
    "right_means": ("happened", "called-it"),
    "false_means": ("open", "no"),
}


@dataclass
class Reading:
    """The user's options for reading a file. Each field is the command-line option of the same name."""

    map: Mapping[str, str] = field(default_factory=dict)
    scale: str | None = None
    dates: str | None = None
    right_means: str | None = None
    me: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    skip_bad: bool = False
    false_means: str | None = None
    marks: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, choices in OPTION_CHOICES.items():
            value = getattr(self, name)
            if value is not None:
                setattr(self, name, check_choice(value, choices, f"--{name.replace('_', '-')}"))

    def refuse_me(self, format: str) -> None:
        """Raise InputError if --me was given, as this format does not name forecasters."""
        if self.me:
            raise InputError(f"This is {format}, with no column of forecaster, name, user or person. Leave --me out.")

    def refuse_map(self, format: str) -> None:
        """Raise InputError if --map was given, as this format has fixed columns."""
        if self.map:
            raise InputError(f"This is {format}, whose columns are known. Leave --map out.")


class BadRow(NamedTuple):
    line: int
    problem: str


class LeftOutLine(NamedTuple):
    number: int
    text: str


class ListAge(NamedTuple):
    """The evidence that a list was written long ago. `sign` is a phrase such as "its name says 2019"."""

    sign: str
    day: date | None = None  # When it was written, if that is known.

    @property
    def cause(self) -> str:
        return (
            f'This list is old, as {self.sign}. Say when it was made, so that words like "this year" count from then.'
        )

    @property
    def warning(self) -> str:
        return f"To add its questions, say when it was made with --at DAY, as {self.sign}."


class RowFacts(NamedTuple):
    """The values written in a row, before any defaults. They help to recognise a row that has no lasting id."""

    created: date | None  # As it was written: a bare day, or a time that may have no offset.
    due: date | None
    id: str
    former_title: str  # The title as release 0.2.0 parsed it, to match rows that it imported.


class Hints(NamedTuple):
    """A reader's notes for the importer on one question: how to recognise it, and which values were inferred."""

    stated: RowFacts | None = None  # What the row itself says. None if its uid comes from a lasting id.
    has_own_deadline: bool = True  # False if the deadline comes from its title or from --by.
    resolution_is_dated: bool = True
    unticked: str | None = None  # If its NO is a FALSE that may mean open: "open" if so, or "unsettled".
    uid_if_titled: Callable[[str], str] | None = None  # For a uid that holds the title besides the lasting id.
    other_forms: tuple[str, ...] = ()  # Its uids in an export that joined or split its options otherwise.


@dataclass
class LazyItems[T]:
    """Items that are made as they are needed, so that a million are never held at once."""

    count: int
    make: Callable[[], Iterator[T]]

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[T]:
        return self.make()


@dataclass
class FileContents:
    """Everything that was read from a file: its questions, its invalid rows, and messages for the user."""

    format: str
    entries: list[Entry] | LazyItems[Entry]
    columns: dict[str, str] = field(default_factory=dict)  # What each field was taken from.
    remarks: list[str] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    hints: list[Hints] | LazyItems[Hints] | None = None  # One for each entry, unless the file is tracker's own.
    counts: Counter[str] | None = None  # A count of each outcome, if the reader has that without building entries.
    left_out: Iterable[LeftOutLine] = ()  # The lines that are part of no question, bad rows included.
    guessed_words: list[str] = field(default_factory=list)  # Decoded as Windows-1252, which may be wrong.
    bad_marks: list[ListMark] = field(default_factory=list)  # Explaining these would fix some of the bad rows.
    age: ListAge | None = None  # Set for an old list that has no dates, and was given none.
    is_lossless: bool = False  # Whether it holds all that a journal does about each question.
    as_columns: Callable[[], Columns] | None = None  # Set if the reader can give columns without building entries.
    defaults: Defaults = NO_DEFAULTS
    path: str | None = None  # The full path. None for standard input, which is never the same file twice.
    file_date: date | None = None  # From its front matter or its name.
    markets: list[tuple[float, float]] | None = None  # In place of questions: each one's price and bettors.

    @property
    def is_correctable(self) -> bool:
        """Whether --to-sheet can take it. Another tool's export is read exactly, and needs no correcting."""
        return self.format in ("a table", "a list")

    @property
    def outcomes(self) -> dict[str, int]:
        """How many are yes, no, ambiguous and open, and how many have the answer of another kind of question."""
        counts = self.counts or Counter(_outcome_word(entry) for entry in self.entries)
        return {word: counts[word] for word in (YES, NO, AMBIGUOUS, "open", "other")}


def _outcome_word(entry: Entry) -> str:
    if not entry.resolution:
        return "open"
    outcome = entry.resolution.outcome
    return str(outcome) if outcome == AMBIGUOUS or entry.belief.probability is not None else "other"


def uid_from(*facts: object) -> str:
    """Hash some facts into a uid, so that a question is recognised when its file is imported again."""
    text = unicodedata.normalize("NFC", "\0".join(map(str, facts)))
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
