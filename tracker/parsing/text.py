"""Validates and normalizes the user's text: titles, notes and tags."""

import re
import unicodedata
from collections.abc import Iterable

from tracker.errors import InputError, quoted

MAX_TITLE = 1_000
MAX_NOTE = 100_000
MAX_NAME = 200
MAX_TAGS = 100
MAX_MERGED = 10_000  # The most tags or options after a sync, whose merge can exceed the usual limits.

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_BREAKS = re.compile(r"[\t\r\n\xa0]+")
_ASCII_REPLACEMENTS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
_FOLDED = re.compile(f"[\u0300-\u036f{''.join(_ASCII_REPLACEMENTS)}]")  # It also matches combining accents.


def _validate_and_strip(text: str, field_name: str, limit: int) -> str:
    if not isinstance(text, str):
        raise InputError(f"The {field_name} must be text, not {quoted(text)}.")
    if len(text) > limit:
        raise InputError(f"The {field_name} has {len(text):,} characters. Shorten it to {limit:,} or fewer.")
    if _UNSTORABLE.search(text):
        raise InputError(f"The {field_name} holds bytes that are not text. Check its encoding and type it again.")
    return text.strip()


def clean_line(text: str, field_name: str, limit: int = MAX_NAME) -> str:
    """Trim text and put it on one line. Refuse it if it is empty or too long, calling it `field_name`."""
    line = _validate_and_strip(text, field_name, limit)
    if not line:
        raise InputError(f"The {field_name} is empty. Give it a word or two.")
    return line if line.isprintable() else _BREAKS.sub(" ", line)


def clean_title(text: str) -> str:
    return clean_line(text, "title", MAX_TITLE)


def clean_note(text: str | None, field_name: str = "note") -> str | None:
    """Check and trim free text. Return None if it is empty."""
    return (_validate_and_strip(text, field_name, MAX_NOTE).replace("\r\n", "\n") or None) if text else None


def clean_tags(tags: str | Iterable[str], most: int = MAX_TAGS) -> tuple[str, ...]:
    """Return distinct lower-case tags, sorted. Commas, semicolons and `#` separate several in one string."""
    typed = [tags] if isinstance(tags, str) else tags
    parts = (part for text in typed for part in re.split(r"[,;]|(?<!\S)#+", _validate_and_strip(text, "tag", MAX_NOTE)))
    names = {clean_line(unicodedata.normalize("NFC", part.lower()), "tag") for part in parts if part.strip()}
    if len(names) > most:
        raise InputError(f"That makes {len(names):,} tags. A question takes at most {MAX_TAGS}.")
    return tuple(sorted(names))


def fold_text(text: str) -> str:
    """Remove letter case and accents, for searching."""
    if text.isascii():
        return text.lower()
    plain = _FOLDED.sub(
        lambda match: _ASCII_REPLACEMENTS.get(match[0], ""), unicodedata.normalize("NFKD", text).casefold()
    )
    return unicodedata.normalize("NFC", plain)
