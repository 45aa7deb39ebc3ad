"""The lines of the file and of its conflicted copies. Most are old, so nothing is interpreted here."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tracker.errors import InputError
from tracker.inbox.stamps import split_stamp
from tracker.questions.digests import digest_of_text
from tracker.store.files import with_timeout

MAX_BYTES = 2_000_000
PATIENCE_SECONDS = 0.9
_BULLET = re.compile(r"(?:[-*+•–] )?(?:\[ \] )?")
_HEADING = re.compile(r"(#{1,6})(?: |$)")


class Line(NamedTuple):
    text: str
    words: str  # Without its bullet and its stamp.
    day: str
    time: str
    heading: str  # The day of the date heading above it, if it has no day of its own.
    changed_at: float  # Of its file.
    words_key: str
    stamp_key: str  # Empty if nothing dates it.


def read_lines(path: Path) -> list[list[Line]]:
    """Those of each file."""
    try:
        return [
            list(_lines(text, changed_at)) for text, changed_at in with_timeout(PATIENCE_SECONDS, lambda: _texts(path))
        ]
    except OSError as error:
        raise InputError(f"The inbox {error.filename or path} cannot be read: {error.strerror}.") from error


def _texts(path: Path) -> list[tuple[str, float]]:
    is_a_copy = re.compile(rf"(?i){re.escape(path.stem)}(?:\W.*conflict.*| ?\(\d+\)| \d){re.escape(path.suffix)}")
    texts = []
    for each in [path, *sorted(other for other in path.parent.iterdir() if is_a_copy.fullmatch(other.name))]:
        with each.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"The inbox {each} is past the limit of {MAX_BYTES:,} bytes. Clear its old lines.")
        try:
            texts.append((data.decode("utf-8-sig"), each.stat().st_mtime))
        except UnicodeError:
            raise InputError(f"The inbox {each} is not UTF-8 text. Save it as plain text in UTF-8.") from None
    return texts


def _lines(text: str, changed_at: float) -> Iterator[Line]:
    heading, level = "", 0
    text = re.sub(r"\A---\r?\n(?:(?:\w+:|\s+-).*\n)*---", "", text)  # A note's properties.
    for line in text.splitlines():
        line = " ".join(line.split())
        marks = _HEADING.match(line)
        start = marks or _BULLET.match(line)
        day, time, words = split_stamp(line[start.end() if start else 0 :])
        if day and (marks or not words):
            heading, level = day, len(marks[1]) if marks else 1
        elif marks:
            heading = heading if len(marks[1]) > level else ""
        elif words.strip("-*_=•[] "):
            above = "" if day else heading
            stamp_key = digest_of_text(f"{day or above} {time}".lower()) if day or above or time else ""
            yield Line(line, words, day, time, above, changed_at, digest_of_text(words.lower()), stamp_key)
