"""Extracts tags and a probability from a title, and strips list markup from it.

A probability is extracted only if punctuation separates it from the question, as in "It rains: 70%".
"""

import re
import unicodedata
from functools import cache, lru_cache

from tracker.parsing.text import clean_tags, clean_title

TAG = r"#\w*[^\W\d][\w/-]*|\+[^\W\d][\w/-]*"

_PERCENT = r"\d{1,3}(?:[.,]\d+)? ?(?:%|percent|per cent)"
_MARKED = rf"(?:{_PERCENT}|0?\.\d+)"
_ANY = rf"(?:{_MARKED}|100|\d\d?(?:\.\d+)?)"
_DASH = r"(?: -{1,2} | ?[–—] ?| ?(?:-+>|=+>|[→⇒⟶➔]) ?)"
_CHANCE = r"(?: (?:chance|likely|sure|confident|confidence))?"
# Each has the probability as `chance`, and the rest of the title as `title`.
_PROBABILITY_PATTERNS = (
    rf"(?P<title>.*\?) +(?P<chance>{_ANY}|\d+ ?(?:[/:]|in|out of) ?\d+){_CHANCE}\.?",
    rf"(?P<title>.*?\S)(?=\W)(?:(?<=\D): ?| ?: |{_DASH}| = )(?P<chance>{_MARKED}|100|\d?[05]|[3-9]\d){_CHANCE}\.?",
    rf"(?P<title>.*\S)[,;] (?P<chance>{_PERCENT}){_CHANCE}\.?",
    rf"(?P<title>.*[.!]) (?P<chance>{_PERCENT}){_CHANCE}\.?",
    rf"(?P<title>.*\S) ?[(\[](?P<chance>{_MARKED}){_CHANCE}[)\]]\.?",
    rf"[(\[](?P<chance>{_MARKED}){_CHANCE}[)\]]:? (?P<title>.+)",
    rf"(?P<chance>{_MARKED}){_CHANCE}(?:[:,] |{_DASH})(?P<title>\D.*)",
)
_FIGURE_AND_DASH = r"(?<![\d.,])(?P<whole>\d{1,3})(?:[.,]\d+)? ?%?(?P<dash> -{1,2} | ?[–—] ?| ?(?:-+>|=+>|[→⇒⟶➔]) ?)$"
_THRESHOLD = r"(?:\b(?:than|over|above|under|below|least|most|exceeds?|beats?|tops?|hits?|reach(?:es)?) \S*|[<>≥≤±] ?)$"
_OPENS_A_RANGE = r"\b(?:between|from|by|of|is|be|at|about|around) \S*$"
_WIDEST_RANGE = 25  # In percentage points.

SYMBOL = r"[†‡※←-⇑⌀-⏿①-⯿🀀-🫿][\ufe0e\ufe0f\u200d🏻-🏿]*"
BULLET = (
    r"^(?:[•·◦‣▪●○–*+-] |[•◦‣▪]|[a-z][.)] |\(\d{1,3}\) |\d{1,3}[a-z]?[.)](?: |(?=[A-Z]))|\d{1,3}(?:\.\d{1,2})+\. )+"
)
_MARKUP_SIGN = re.compile(r"[\[{*~_\xa0]")
_SYMBOL = re.compile(SYMBOL)


def split_tags(typed: str) -> tuple[str, tuple[str, ...]]:
    """Take `#words` and `+words` off both ends of a title. A `#123` stays, as it is someone's ticket number."""
    title = clean_title(typed)
    if "#" not in title and "+" not in title:
        return title, ()
    head = re.match(rf"(?:(?:{TAG})(?: +|$))*", title)
    start = head.end() if head else 0
    tail = re.search(rf"(?: +(?:{TAG}|#\d+))*$", title[start:])
    end = start + tail.start() if tail else len(title)
    marked = [*title[:start].split(), *title[end:].split()]
    numbers = [word for word in marked if word[1:].isdigit()]
    return clean_title(" ".join([title[start:end], *numbers])), clean_tags(
        word[1:] for word in marked if word not in numbers
    )


@lru_cache(maxsize=8)  # A list's line is tried whole, and up to each of its figures.
def split_probability(title: str, *, in_list: bool = False) -> tuple[str, str | None]:
    """Return the title without its probability, and that probability as typed, or None if it has none.

    `in_list` says that the title is a line of an imported list.
    """
    for pattern in _compiled_probability_patterns():
        match = pattern.fullmatch(title)
        if match and not _may_be_a_range(title[: match.start("chance")], match["chance"], in_list):
            return match["title"], match["chance"]
    return title, None


@cache
def _compiled_probability_patterns() -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in _PROBABILITY_PATTERNS]


def _may_be_a_range(before: str, chance: str, in_list: bool) -> bool:
    """Return whether a dash between two numbers may form a range. In a list, a probability is more likely."""
    figure = re.search(_FIGURE_AND_DASH, before[-20:])
    if not figure:
        return False
    words = before[: -len(figure[0])]
    if re.search(_THRESHOLD, words, re.IGNORECASE):
        return False
    if not in_list or " " not in figure["dash"] or re.search(_OPENS_A_RANGE, words, re.IGNORECASE):
        return True
    return 0 < float(re.split(r"[^\d]", chance)[0] or 0) - float(figure["whole"]) < _WIDEST_RANGE


def _may_have_markup(title: str) -> bool:
    """Rule out, quickly, a title that starts with a plain capital and has none of the signs."""
    return not "A" <= title[:1] <= "Z" or bool(_MARKUP_SIGN.search(title))


def without_markup(title: str) -> str:
    """Remove the numbering, bullets, emphasis, anchors and link brackets that a document puts around a title."""
    if not _may_have_markup(title):
        return title
    title = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", title)
    title = re.sub(r" ?\{[#:][^{}]*\}|\*\*|~~|(?<!\w)__|__(?!\w)", "", title)
    title = re.sub(r"^[_*]+(?=\S)|(?<=[^\s_*])_+$", "", " ".join(title.split()))
    return re.sub(BULLET, "", title)


@lru_cache(maxsize=16)  # An import asks twice in a row for each title.
def normalize_title(title: str) -> str:
    """Return a title for comparison, without the symbols and numbering that imported titles may have."""
    title = unicodedata.normalize("NFC", title)
    if not (_may_have_markup(title) or "…" in title or _SYMBOL.search(title) or title.endswith(")")):
        return title
    parts = title.split(" … ")
    around = rf"^(?:{SYMBOL} ?)+|(?: ?{SYMBOL})+$| \((?:(?:did not|didn't) happen|happened)\)$"
    return " … ".join(without_markup(re.sub(around, "", without_markup(part))) or part for part in parts)
