"""Reads the inbox text file, and any conflicted copies that a cloud drive has left beside it."""

import re
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from tracker.errors import InputError
from tracker.store.files import with_timeout

MAX_BYTES = 2_000_000
HURRIED_SECONDS, PATIENT_SECONDS = 0.9, 10  # A cloud drive may have to fetch the file first.


class InboxFile(NamedTuple):
    name: str
    text: str
    changed_at: float


class InboxFiles(NamedTuple):
    path: Path
    files: list[InboxFile]
    neighbours: list[str]  # The names of other files that start like the inbox's, and were not read.


def read_files(path: Path, agreed: Container[str], seconds: float) -> InboxFiles:
    """Read the inbox, its obvious copies, and the other files named in `agreed`. Give up after `seconds`."""
    try:
        return with_timeout(seconds, lambda: _read_files(path, agreed))
    except OSError as error:
        raise InputError(f"The inbox {error.filename or path} cannot be read: {error.strerror}.") from error


def _read_files(path: Path, agreed: Container[str]) -> InboxFiles:
    files, neighbours = [_read_file(path)], []
    is_a_copy = re.compile(rf"(?i){re.escape(path.stem)}(?:\W.*conflict.*| ?\(\d+\)| \d){re.escape(path.suffix)}")
    for other in sorted(path.parent.iterdir()):
        if is_a_copy.fullmatch(other.name) or other.name in agreed:
            files.append(_read_file(other))
        elif other != path and other.name.lower().startswith(path.stem.lower()) and other.is_file():
            neighbours.append(other.name)
    return InboxFiles(path, files, neighbours)


def _read_file(path: Path) -> InboxFile:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"The inbox {path} is past the limit of {MAX_BYTES:,} bytes. Clear its old lines.")
    try:
        return InboxFile(path.name, data.decode("utf-8-sig"), path.stat().st_mtime)
    except UnicodeError:
        raise InputError(f"The inbox {path} is not UTF-8 text. Save it as plain text in UTF-8.") from None
