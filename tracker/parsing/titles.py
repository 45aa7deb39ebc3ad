"""What a title plainly says besides the question: its tags and its deadline. In doubt, it says nothing."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from tracker.errors import InputError
from tracker.parsing.days import BACKWARD, COUNT, FORWARD, MONTH, MONTHS, UNIT, WEEKDAY, Span, parse_span
from tracker.parsing.text import clean_tags, clean_title

_LONGEST_PHRASE = 8
# "On 2 January", asked on the 6th, is more likely about last week than next year.
_RECENT = timedelta(days=45)

_LIMITS = ("by", "before", "until", "till")
_WINDOWS = ("in", "within", "during")
_UNCUED = ("today", "tonight", "tomorrow", "this", "next")
_PAST_TENSE = ("was", "were", "did", "has", "had")
_REPHRASINGS = (
    ("^till ", "until "),
    ("^during ", "in "),
    ("^(in|within) the next (?=(week|month|year)$)", "within a "),
    ("^(in|within) the next ", "within "),
    ("^this (morning|afternoon|evening)$", "today"),
)

_DATE_WORD = rf"(?:{MONTH}|{WEEKDAY}|{UNIT}|q[1-4]|fy\d*|today|tomorrow|next|last|following)\b"
# Words on either side which show that the date is only part of a longer one.
_CONTINUES = (
    rf"(?:(?:[,'’]|the|and|or|to) )?(?:\d|{_DATE_WORD})|[%+$]"
    r"|(?:and a|of|after|from|before|ago|later|earlier|once|et)\b"
)
_BEGAN = rf"\b(?:{UNIT} before|(?:this time|or|q[1-4]|\d+(?:st|nd|rd|th)|(?:by|on|in|\d+) (?:{MONTH}|{WEEKDAY})) \w+)$"
_TIME_OF_DAY = r"(?:, )?\d\d?(?::\d\d| ?[ap]m)"
# Words in front which make it a yardstick or a bygone: "dearer than today", "the bug I found today".
_COMPARED = r"\b(?:than|from|since|after|as|of|vs|versus|like|unlike|starting|the|beyond)$"
_BYGONE = r"\b(?:i|we|you|he|she|they) (?:\w+[^e]ed|found|bought|sent|met|made|got|saw|took|wrote|sold|paid|had|did)$"
_MARGIN = (
    r"\b(?:ris|rais|grow|increas|decreas|fall|drop|shrink|declin|cut|reduc|climb|jump|up|down|win|los|lead|trail"
    r"|beat|exceed|miss|differ|chang|mov|improv|expand|outnumber)(?:e|es|ed|s|n|ing)?\b"
)
# Only these may follow a bare year or month: "by 2030 votes" and "in March Madness" are not dates.
_ENDS = r"$|\W|(?:and|or|but|if|with|without|at|to|be|as|for|in|on|unless|than|according|while|when|i)\b"


class _Phrase(NamedTuple):
    """Words of a title that the grammar of days can read, and those around them."""

    before: list[str]
    words: list[str]
    after: list[str]
    span: Span


def title_and_tags(typed: str) -> tuple[str, tuple[str, ...]]:
    """Take `#words` off the end of a title. A `#123` stays, as it is someone's ticket number."""
    title = clean_title(typed)
    tags: list[str] = []
    numbers: list[str] = []
    while (last := title.rsplit(maxsplit=1)[-1:]) and re.fullmatch(r"#\w[\w/-]*", last[0]):
        (tags if re.search(r"[^\W\d]", last[0]) else numbers).append(last[0])
        title = title.rstrip().removesuffix(last[0])
    return clean_title(" ".join([title.rstrip(), *reversed(numbers)])), clean_tags(tags)


def deadline_in(title: str, today: date) -> date | None:
    """The one deadline that `title` plainly states, unless it has passed."""
    words = re.findall(r"\w+(?:[-/.:'’]\w+)*|[^\w\s]", re.sub(r'"[^"]*"|“[^”]*”', '"', title))
    if not words or words[0].lower() in _PAST_TENSE:
        return None
    days, position = set(), 0
    while position < len(words):
        phrase = _longest_phrase(words, position, today)
        if phrase and _is_a_deadline(phrase, today):
            if _is_a_fragment(phrase):
                return None
            days.add(phrase.span.last)
        position += len(phrase.words) if phrase else 1
    return day if len(days) == 1 and (day := days.pop()) >= today else None


def _longest_phrase(words: list[str], start: int, today: date) -> _Phrase | None:
    if words[start].lower() in (*_LIMITS, *_WINDOWS, *_UNCUED, "on"):
        for end in range(min(start + _LONGEST_PHRASE, len(words)), start, -1):
            if words[end - 1].lower() not in ("the", "of", ",", ".") and (span := _read(words[start:end], today)):
                return _Phrase(words[:start], words[start:end], words[end:], span)
    return None


def _read(words: list[str], today: date, direction: int = FORWARD) -> Span | None:
    text = _said(words)
    for pattern, replacement in _REPHRASINGS:
        text = re.sub(pattern, replacement, text)
    try:
        return parse_span(text, today, direction)
    except InputError:
        return None


def _said(words: list[str]) -> str:
    return " ".join(words).lower()


def _is_a_fragment(phrase: _Phrase) -> bool:
    after = _said(phrase.after)
    continues = re.match(_CONTINUES, after) and not re.match(_TIME_OF_DAY, after)
    return bool(continues or re.search(_BEGAN, _said([*phrase.before, phrase.words[0]])))


def _is_a_deadline(phrase: _Phrase, today: date) -> bool:
    before, after, span = _said(phrase.before), _said(phrase.after), phrase.span
    cue, _, rest = _said(phrase.words).partition(" ")
    if cue not in _LIMITS and re.search(_BYGONE, before):
        return False
    if cue in _UNCUED:
        is_a_name = phrase.words[0].istitle() and bool(phrase.before) and phrase.before[-1][0].isupper()
        return not is_a_name and not re.search(_COMPARED, before)
    if length := re.fullmatch(
        rf"(?:the next (?=\D+$)|(?:the next )?(?:{COUNT}) ?)(?:({UNIT})|[dwmy]|wks?|mo|yrs?)", rest
    ):
        # "Within 10 days" is a deadline; "late by 2 weeks" and "a mile in 5m" are not.
        return cue in _WINDOWS and length[1] is not None
    if re.fullmatch(rf"sat|sun|(?:the )?{UNIT}|the (?!weekend)\w+", rest) or (
        cue == "on" and (span.last - span.first).days > 1
    ):
        return False
    if rest.isdigit():
        is_a_margin = cue == "by" and re.search(_MARGIN, before)
        return bool(re.match(_ENDS, after)) and not is_a_margin and span.last.year < today.year + 100
    if rest in MONTHS and not re.match(_ENDS, after) and phrase.after[0][0].isupper():
        return False
    return not _has_just_passed(phrase, today)


def _has_just_passed(phrase: _Phrase, today: date) -> bool:
    """Whether a date with no year could as well be the one that has just gone by."""
    looks_ahead = phrase.words[0].lower() in _LIMITS and not re.search(r"\d", _said(phrase.words))
    if looks_ahead or phrase.span.last - today < timedelta(days=300):
        return False
    earlier = _read(phrase.words, today, BACKWARD)
    return earlier is not None and timedelta(0) < today - earlier.last < _RECENT
