"""Classifies a title as plain, stating a deadline, or negated.

People overstate YES by a different amount for each wording, so advice on a forecast takes it into account.
"""

import re
from enum import IntEnum

from tracker.parsing.days import MONTH, UNIT, WEEKDAY

_NEGATION = re.compile(
    r"n['’]t\b|\b(?:(?<!\bor )not|no(?! later|\.? ?\d)|never|none|neither|nor|nobody|nothing|cannot|wont|dont|doesnt)\b"
)
_TIME_WORD = (
    rf"(?:{MONTH}|{UNIT}|{WEEKDAY}|[ap]\.?m|o['’]?clock|today|tonight|tomorrow|on|in|of|this|next|business|working)\b"
)
# As in "rises by 10%" or "wins by at least 3 goals".
_AMOUNT = (
    r"(?:(?:more|less) than |at (?:least|most) |over |about |[<>~] ?)?"
    rf"(?:[$£€]|half\b(?! past| an? )|[\d.,]+ ?(?:%|kg|lbs?\b)|[\d.]{{1,3}}\+? (?!{_TIME_WORD})[a-z])"
)
_DEADLINE = re.compile(rf"\b(?:(?:by|within) (?!{_AMOUNT})|before\b|no later than)")


class Wording(IntEnum):
    PLAIN = 0
    DEADLINE = 1  # It happens by, before or within some time.
    NEGATED = 2


def wording_of(title: str) -> Wording:
    """Classify a title. Scoring reads thousands, so cheap substring tests come before the regexes."""
    title = title.lower()
    if ("no" in title or "nt" in title or "ne" in title or "'" in title or "’" in title) and _NEGATION.search(title):
        return Wording.NEGATED
    may_have_a_deadline = "by " in title or "within " in title or "before" in title or "later" in title
    return Wording.DEADLINE if may_have_a_deadline and _DEADLINE.search(title) else Wording.PLAIN
