"""Parses the text of an outcome cell, such as "yes", "wrong" or a tick."""

import re

from tracker.errors import InputError, quoted
from tracker.parsing.outcomes import AMBIGUOUS, NO, OUTCOME_WORDS, YES

RIGHT, WRONG, OPEN = "right", "wrong", "open"
BLANKS = frozenset(["", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "–", "—", "?"])

_SPELLINGS = {
    RIGHT: "right correct ✓ ✔ ✅ ☑",
    WRONG: "wrong incorrect ✗ ✘ ✕ ✖ ❌",
    OPEN: "open pending unresolved unknown tbd",
}
TICKS = "✓✔✅☑✗✘✕✖❌"
SPELLED = OUTCOME_WORDS | {word: outcome for outcome, words in _SPELLINGS.items() for word in words.split()}
SPELLED |= {"came true": YES, "did happen": YES}
SPELLED |= {f"{no} {verb}": NO for no in ("did not", "didn't", "didn’t") for verb in ("happen", "come true")}
REMARK = r"(?<=\S) (?:\(.*\)|[-–—] .*)$"  # As in "no (hurt my knee)".
_NUMBERS = {1.0: "yes", 0.0: "no", 0.5: AMBIGUOUS}


def parse_outcome(text: str) -> str:
    """Return YES, NO, AMBIGUOUS, RIGHT, WRONG or OPEN for a cell, or raise InputError."""
    word = re.sub(REMARK, "", text.lower()).removesuffix("\ufe0f")
    try:
        return OPEN if word in BLANKS else SPELLED.get(word) or _NUMBERS[float(word.replace(",", "."))]
    except KeyError, ValueError:
        raise InputError(f"{quoted(text)} is not an outcome. Use yes, no, ambiguous, or leave it blank.") from None


def is_outcome(text: str) -> bool:
    try:
        parse_outcome(text)
    except InputError:
        return False
    return True
