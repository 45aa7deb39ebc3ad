"""Parses the ways to name a question on the command line: ids, `last`, or words of its title."""

import re

from tracker.errors import InputError, quoted
from tracker.parsing.text import fold_text

LAST = "last"
MAX_IDS = 10_000
_RUN = r"#?(\d{1,15})(?:-#?(\d{1,15}))?"
_SPACED_LETTER = r"[^\W\u2e80-\U0010ffff]"  # Chinese and Japanese put no spaces between words.


def parse_ids(text: str) -> list[int] | None:
    """Parse `12`, `#12` or `1,2,5-9` into ids. Return None if the text is anything else."""
    ids: list[int] = []
    for part in text.strip().strip(",").split(","):
        run = re.fullmatch(_RUN, part.strip())
        if not run:
            return None
        first, last = int(run[1]), int(run[2] or run[1])
        if first > last or len(ids) + last - first >= MAX_IDS:
            raise InputError(f"{quoted(text)} runs backward, or over {MAX_IDS:,} ids. Write it like 1,2,5-9.")
        ids += range(first, last + 1)
    return list(dict.fromkeys(ids))


def is_id_list(text: str) -> bool:
    return parse_ids(text) is not None and bool(re.search("[,-]", text))


def contains_phrase(title: str, phrase: str) -> bool:
    """Return whether the title holds the phrase as whole words, so that "rain" does not match "train"."""
    pattern = r"\s+".join(map(re.escape, fold_text(phrase).split()))
    return bool(re.search(rf"(?<!{_SPACED_LETTER}){pattern}(?!{_SPACED_LETTER})", fold_text(title)))
