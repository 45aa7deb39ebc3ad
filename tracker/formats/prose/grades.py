"""Parses grades: the words or symbols beside a prediction that tell how it turned out, such as "wrong" or a tick.

Text that is not a known outcome may still be a "mark", whose meaning the user gives with --marks.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.formats.prose.outline import Headings
from tracker.formats.tables.outcomes import SPELLED, TICKS
from tracker.parsing.titles import SYMBOL

_WORD = "|".join(sorted((word for word in SPELLED if len(word) > 1), key=len, reverse=True))
_OUTCOME = re.compile(rf"(?i)(?:([{TICKS}])\ufe0f?|({_WORD})(?=$|[^\w\s'’/%-]|\s+[^\w\s]|\s*\0|-\s))(.*)", re.S)
_QUALIFIED = (
    r"(?i)^\?|^, so\b|\b(?:edit|update|correction):"
    r"|^\W*(?:\w+\W+){0,2}?(?:but|though|although|however|except|ish|mostly|partly|partially|technically"
    r"|arguably|kind of|sort of|kinda|maybe|probably|so far|yet)\b"
)
_LABEL = (
    r"(?i)(?:outcome|result|resolution|resolved|verdict|grade|status|answer|actual)\W*?(?:[:=–—-]|(?<=resolved) ) *"
)
_GRADES_ITS_SECTION = (
    r"(?i)(?:\b(?:right|wrong|(?:in)?correct(?:ly)?|c[ao]me true|happened|hits|misses)|n[o'’]t happen)\W*$"
)
_EDGES = "\0 .,;:=>→⇒–—-([|"
_FEW_WORDS = r"[^\W\d_]+(?:[ '’/][^\W\d_]+){0,2}"


class Grade(NamedTuple):
    """The parsed text beside a prediction: a known outcome or a possible mark, and any comment in `remark`."""

    outcome: str = ""  # As the author wrote it.
    word: str = ""  # Or else a symbol or a few opening words, which may be a mark.
    remark: str = ""
    is_labelled: bool = False  # As in "Outcome: …".
    is_qualified: bool = False  # As in "happened, but…".


def read_grade(text: str) -> Grade:
    """Parse the words beside a prediction. A NUL in `text` marks the start of a link."""
    words = text.lstrip(_EDGES)
    label = re.match(_LABEL, words)
    if label:
        words = words[label.end() :].lstrip(_EDGES)
    if label and not words:  # It is yet to be filled in.
        return Grade(is_labelled=True)
    remark = text.lstrip(_EDGES.removesuffix("([|")).replace("\0", "").strip()
    if match := _OUTCOME.match(words):
        outcome, rest = match[1] or match[2], match[3].lstrip(")]")
        in_words = read_grade(rest[:200]) if match[1] and not re.match(rf"\W*[{TICKS}]", rest) else Grade()
        if in_words.outcome:  # Words say more than a tick.
            return in_words
        remark = remark if re.search(r"\w", rest) else ""
        return Grade(outcome, "", remark, bool(label), bool(re.search(_QUALIFIED, rest)))
    if ticked := re.match(rf"{_FEW_WORDS} ?([{TICKS}])", words):
        return Grade(ticked[1], "", remark, bool(label))
    opening = re.match(rf"(?:{SYMBOL})+|[*?!~]+(?!\w)|{_FEW_WORDS}(?=$| ?[\0.,;:!?()\]–—]| -| ?{SYMBOL})", words)
    word = opening[0].lower().replace("\ufe0f", "") if opening else ""
    return Grade("", word, remark, bool(label))


@lru_cache
def heading_outcome(heading: str) -> str:
    """Return the outcome of a heading that is only an outcome and perhaps a count, such as "Wrong (3)"."""
    grade = read_grade(re.sub(r" ?\([\d/ ]+\)$", "", heading))
    return "" if grade.remark else grade.outcome


def may_grade_its_section(heading: str) -> bool:
    """Return whether a heading may give the outcome of its lines, as "Things I got right" does."""
    return bool(re.search(_GRADES_ITS_SECTION, heading[-40:]))


@lru_cache
def heading_marks(headings: Headings) -> frozenset[str]:
    """Return the normalised text of each heading that may give the outcome of the lines under it."""
    return frozenset(
        " ".join(re.findall(r"[\w'’]+", words.lower())) for _, words in headings if may_grade_its_section(words)
    )
