"""How to read a file, and what reading it gave."""

import hashlib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.errors import InputError, one_of
from tracker.records import Entry

_CHOICES = {"scale": ("percent", "fraction"), "dates": ("dmy", "mdy"), "right_means": ("happened", "called-it")}


@dataclass
class Reading:
    """Answers to what a file may leave open. Each is the command-line option of the same name."""

    map: Mapping[str, str] = field(default_factory=dict)
    scale: str | None = None
    dates: str | None = None
    right_means: str | None = None
    me: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    skip_bad: bool = False

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) is not None:
                setattr(self, name, one_of(value, choices, f"--{name.replace('_', '-')}"))

    def refuse_map(self, format: str) -> None:
        if self.map:
            raise InputError(f"This is {format}, whose columns are known. Leave --map out.")


class BadRow(NamedTuple):
    line: int
    problem: str


class Hints(NamedTuple):
    """What a file that is not tracker's own leaves unsure about a question."""

    is_known_by_title_alone: bool = False
    resolution_is_dated: bool = True
    other_forms: tuple[str, ...] = ()  # Its uids in an export that joined or split its options otherwise.


@dataclass
class Contents:
    format: str
    entries: list[Entry]
    columns: dict[str, str] = field(default_factory=dict)  # What each field was taken from.
    remarks: list[str] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    lookalikes: list[list[Entry]] = field(default_factory=list)  # Told apart only by their place in the file.
    hints: dict[str, Hints] = field(default_factory=dict)  # By uid.
    markets: list[tuple[float, float]] | None = None  # In place of questions: each one's price and bettors.


def uid_from(*stated: object) -> str:
    """The same for the same facts, so that a question is known again when its file comes back."""
    text = unicodedata.normalize("NFC", "\0".join(map(str, stated)))
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
