"""Defines the filter by tag, words, date and kind that every command uses to list, score or export questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from tracker import clock
from tracker.errors import InputError, check_choice
from tracker.parsing.days import BACKWARD, Span, parse_span
from tracker.parsing.text import MAX_TITLE, clean_line, clean_tags, fold_text
from tracker.questions.kinds import KINDS

MAX_SEARCH_WORDS = 50


class ParsedFilter(NamedTuple):
    """A filter once it has been read and checked."""

    tags: tuple[str, ...]
    not_tags: tuple[str, ...]
    words: list[str]  # These have been through `fold_text`.
    first: date
    last: date
    kind: str | None


@dataclass(frozen=True)
class Filter:
    """Questions with any of `tags`, none of `not_tags` and every word of `search`, asked between two days."""

    tags: str | Sequence[str] = ()
    not_tags: str | Sequence[str] = ()
    search: str = ""
    since: str | date | None = None
    until: str | date | None = None
    kind: str | None = None

    def parse(self) -> ParsedFilter:
        first = date.min if self.since is None else _parse_past_span(self.since).first
        last = date.max if self.until is None else _parse_past_span(self.until).last
        if first > last:
            raise InputError(f"--since ({first}) is after --until ({last}). Swap them, or drop one.")
        words = fold_text(clean_line(self.search, "search", MAX_TITLE)).split() if self.search.strip() else []
        if len(words) > MAX_SEARCH_WORDS:
            raise InputError(f"The search has {len(words)} words. Use {MAX_SEARCH_WORDS} at most.")
        kind = None if self.kind is None else check_choice(self.kind, KINDS, "--kind")
        words = [word.lstrip("#+") or word for word in words]
        return ParsedFilter(clean_tags(self.tags), clean_tags(self.not_tags), words, first, last, kind)


def _parse_past_span(day: str | date) -> Span:
    return parse_span(day if isinstance(day, str) else f"{day:%Y-%m-%d}", clock.today(), BACKWARD)


EVERYTHING = Filter()
