"""Loads a file and decodes it as text or JSON. Also defines the size limits that all readers enforce."""

import json
import math
import re
import sys
from contextlib import nullcontext
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from charset_normalizer import CharsetMatch, from_bytes

from tracker.errors import InputError, quoted
from tracker.formats.reading import Reading
from tracker.shell import inline_command
from tracker.store.files import SQLITE_HEADER, path_key

MAX_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**31
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 100_000_000
MAX_CELL_LENGTH = 2**17
MAX_NESTING = 20

_GARBLED = 0.6  # The library's "chaos" is near 0 for Western text, and about 1 for Cyrillic or Chinese.
_OPENS_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*(?:[\[{]|\]\s*\Z))')


def limit_error(what: str, limit: int) -> InputError:
    return InputError(f"The file is past the limit of {limit:,} {what}. Split it, or trim what is not needed.")


class SourceFile:
    """An input file's bytes, with its text and JSON decoded on demand. The path "-" is standard input."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self.name, self.suffix, self.reading = path.name, path.suffix.lower(), reading
        self.guessed_words: list[str] = []  # These words are right only if the file really is Windows-1252.
        try:
            with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
                size = 0 if str(path) == "-" else path.stat().st_size
                if size > MAX_BYTES:
                    raise limit_error("bytes", MAX_BYTES)
                self.data = file.read(size or MAX_BYTES + 1)  # A pipe has no size.
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        self.full_path = path_key(path) if str(path) != "-" and path.is_file() else None
        if len(self.data) > MAX_BYTES:
            raise limit_error("bytes", MAX_BYTES)
        if self.data.startswith(SQLITE_HEADER):
            raise InputError(
                f"{path} is a database. Open a journal with --db, or a backup with {inline_command('restore')}."
            )

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    @cached_property
    def text(self) -> str:
        encoding = self.reading.encoding
        try:
            text = self.data.decode(encoding) if encoding else self._decode()
        except LookupError, UnicodeError:
            raise InputError(f"The file cannot be read as {quoted(encoding)}. Check --encoding.") from None
        if text is None or "\0" in text:
            raise InputError("The file is not UTF-8, UTF-16 or Windows-1252 text. If it is text, give --encoding.")
        if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
            raise limit_error("lines", MAX_ROWS)
        return text.removeprefix("\ufeff")

    def _decode(self) -> str | None:
        best = _detect_encoding(self.data)
        if best is not None and best.encoding == "cp1252":
            unusual = re.finditer(r"[^\s,;\"]{0,20}[^\x00-\x7f\xa0£€‘’“”–—…°][^\s,;\"]{0,20}", str(best))
            self.guessed_words = list(dict.fromkeys(each[0] for each in islice(unusual, 50)))[:5]
        return None if best is None else str(best)

    @cached_property
    def documents(self) -> list[Any]:
        """Return the file's JSON value, or one for each of its lines; none if the file is not JSON."""
        if self.is_workbook or not (self.suffix.startswith(".json") or _OPENS_JSON.match(self.text)):
            return []
        if self.text.count("{") + self.text.count("[") > 4 * MAX_ROWS:
            raise limit_error("JSON objects and arrays", 4 * MAX_ROWS)
        values, decoder, non_space = [], json.JSONDecoder(), re.compile(r"\S")
        try:
            start = non_space.search(self.text)
            while start:
                value, end = decoder.raw_decode(self.text, start.start())
                values.append(value)
                start = non_space.search(self.text, end)
        except RecursionError:
            raise limit_error("levels of nesting", MAX_NESTING) from None
        except ValueError as error:
            raise InputError(f"The file is not valid JSON. {error}. Fix it or export it again.") from None
        return values


def _detect_encoding(data: bytes) -> CharsetMatch | None:
    # The library's score for odd-looking text would turn down symbols and emoji, or garble them as
    # Windows-1252. So no encoding is dropped for its looks, and that encoding comes last.
    candidates = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, preemptive_behaviour=False
    )
    best = min(candidates, key=lambda each: each.encoding == "cp1252", default=None)
    return None if best is None or (best.encoding == "cp1252" and best.chaos > _GARBLED) else best
