"""The one set of filters that serves every command that lists, scores or exports."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Filter:
    """Questions with any of `tags`, none of `not_tags` and every word of `search`, asked between two days."""

    tags: str | Sequence[str] = ()
    not_tags: str | Sequence[str] = ()
    search: str = ""
    since: str | date | None = None
    until: str | date | None = None
    kind: str | None = None


EVERYTHING = Filter()
