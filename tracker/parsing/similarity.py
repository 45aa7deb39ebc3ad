"""Measures how alike two titles are, to notice when one may be a correction of the other."""

from difflib import SequenceMatcher

_MIN_SIMILARITY = 0.6  # Of a title with a typo to the corrected one.
_MAX_COMPARED_LENGTH = 200  # The time to compare grows with the square of the length.


def similarity(one: str, other: str) -> float:
    """Return a figure from 0 for nothing in common to 1 for the same text."""
    return _matcher(one, other).ratio()


def is_similar(one: str, other: str) -> bool:
    matcher = _matcher(one, other)
    return matcher.quick_ratio() >= _MIN_SIMILARITY and matcher.ratio() >= _MIN_SIMILARITY


def _matcher(one: str, other: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, one[:_MAX_COMPARED_LENGTH], other[:_MAX_COMPARED_LENGTH])
