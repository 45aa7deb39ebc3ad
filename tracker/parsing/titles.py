"""What a title plainly says besides the question: its tags, and a probability that punctuation sets off."""

import re

from tracker.parsing.text import clean_tags, clean_title

TAG = r"#\w*[^\W\d][\w/-]*|\+[^\W\d][\w/-]*"

_PERCENT = r"\d{1,3}(?:[.,]\d+)? ?(?:%|percent|per cent)"
_MARKED = rf"(?:{_PERCENT}|0?\.\d+)"
_ANY = rf"(?:{_MARKED}|100|\d\d?(?:\.\d+)?)"
_DASH = r"(?: -{1,2} | ?[–—] ?| -> | => | ?→ ?)"
_CHANCE = r"(?: (?:chance|likely|sure|confident|confidence))?"
# Each has the probability as `chance`, and the rest of the title as `title`.
_SET_OFF = (
    rf"(?P<title>.*\?) +(?P<chance>{_ANY}|\d+ ?(?:[/:]|in|out of) ?\d+){_CHANCE}\.?",
    rf"(?P<title>.*?\S)(?:(?<=\D): ?| ?: |{_DASH}| = )(?P<chance>{_MARKED}|100|\d?[05]|[3-9]\d){_CHANCE}\.?",
    rf"(?P<title>.*\S)[,;] (?P<chance>{_PERCENT}){_CHANCE}\.?",
    rf"(?P<title>.*[.!]) (?P<chance>{_PERCENT}){_CHANCE}\.?",
    rf"(?P<title>.*\S) ?[(\[](?P<chance>{_MARKED}){_CHANCE}[)\]]\.?",
    rf"[(\[](?P<chance>{_MARKED}){_CHANCE}[)\]]:? (?P<title>.+)",
    rf"(?P<chance>{_MARKED}){_CHANCE}(?:[:,] |{_DASH})(?P<title>\D.*)",
)
# A dash between two figures may make a range of them, unless the first is a threshold.
_FIGURE_AND_DASH = rf"(?<![\d.,])\d{{1,3}}(?:[.,]\d+)? ?%?{_DASH}"
_THRESHOLD = r"\b(?:than|over|above|under|below|least|most|exceeds?|beats?|tops?|hits?|reach(?:es)?) \S+$"


def title_and_tags(typed: str) -> tuple[str, tuple[str, ...]]:
    """Take `#words` and `+words` off both ends of a title. A `#123` stays, as it is someone's ticket number."""
    title = clean_title(typed)
    head = re.match(rf"(?:(?:{TAG})(?: +|$))*", title)
    start = head.end() if head else 0
    tail = re.search(rf"(?: +(?:{TAG}|#\d+))*$", title[start:])
    end = start + tail.start() if tail else len(title)
    marked = [*title[:start].split(), *title[end:].split()]
    numbers = [word for word in marked if word[1:].isdigit()]
    return clean_title(" ".join([title[start:end], *numbers])), clean_tags(
        word[1:] for word in marked if word not in numbers
    )


def title_and_chance(title: str) -> tuple[str, str | None]:
    """The title without a probability that is set off at its end or its start, and that probability as typed."""
    for pattern in _SET_OFF:
        if found := re.fullmatch(pattern, title, re.IGNORECASE):
            is_a_range = re.search(f"{_FIGURE_AND_DASH}$", title[: found.start("chance")])
            if not is_a_range or re.search(_THRESHOLD, found["title"], re.IGNORECASE):
                return found["title"], found["chance"]
    return title, None
