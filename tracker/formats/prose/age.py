"""Detects that a list of predictions was written long ago, so that words like "this year" must not count from today."""

import re
from contextlib import suppress
from datetime import date, timedelta

from tracker import clock
from tracker.formats.prose.markup import FRONT_MATTER
from tracker.formats.reading import ListAge

OLD_AFTER = timedelta(days=31)


def detect_old_list(text: str, name: str, by: date | None) -> ListAge | None:
    """Return the evidence that a list is old, from its front matter, its name or `--by`, or None."""
    today = clock.today()
    written, years = find_written_date(text, name), re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", name)
    if written and written[0] < today - OLD_AFTER:
        day, source = written
        return ListAge(f"{source} says {day}", day)
    if not written and years and int(max(years)) < today.year:
        return ListAge(f"its name says {max(years)}")
    return ListAge(f"--by is {by}") if by and by < today - OLD_AFTER else None


def find_written_date(text: str, name: str) -> tuple[date, str] | None:
    """Return the date in a file's front matter or name, with a phrase that says which, or None."""
    front_matter = re.match(FRONT_MATTER, text)
    stated = front_matter and re.search(
        r"(?im)^(?:date|created|published|pubdate)\b\W*(\d{4}-\d\d-\d\d)", front_matter[0]
    )
    in_name = re.search(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)", name)
    with suppress(ValueError):
        if stated:
            return date.fromisoformat(stated[1]), "its front matter"
        if in_name:
            return date.fromisoformat(in_name[0]), "its name"
    return None
