"""What a title plainly says besides the question: its tags and its deadline. In doubt, it says nothing."""

import re
from datetime import date, timedelta

from tracker.errors import InputError
from tracker.parsing.days import BACKWARD, COUNT, FORWARD, MONTHS, UNIT, WEEKDAYS, Span, parse_span
from tracker.parsing.text import clean_tags, clean_title

_LONGEST_PHRASE = 7
# "On 2 January", asked on the 6th, is more likely about last week than next year.
_RECENT = timedelta(days=45)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CUES = _words("by before until till on in within during")
_UNCUED = _words("today tonight tomorrow this next")
_PAST_TENSE = _words("was were did has had")
# After one of these, a day is a starting point or a yardstick: "higher than today".
_NOT_A_DEADLINE_AFTER = _words("than from since after as of vs versus like unlike starting the beyond")
_NOT_A_DEADLINE_BEFORE = _words("of after from before ago later earlier last next following")
# Only these may follow a bare year or month: "by 2030 votes" and "in March Madness" are not dates.
_JOINERS = _words("and or but if with without at to be as for in on unless than according while when")
_CHANGE = (
    r"\b(ris|rais|grow|increas|decreas|fall|drop|shrink|declin|cut|reduc|climb|jump|up|down|win|los|lead|trail"
    r"|beat|exceed|miss|differ|chang|mov|improv|expand|outnumber)(e|es|ed|s|n|ing)?\b"
)
_REPHRASINGS = (
    ("^till ", "until "),
    ("^during ", "in "),
    ("^(in|within) the next (?=(week|month|year)$)", "within a "),
    ("^(in|within) the next ", "within "),
    ("^this (morning|afternoon|evening)$", "today"),
)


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
        length, span = _longest_phrase(words, position, today)
        if span and _is_plain(words, position, position + length, span, today):
            days.add(span.last)
        position += length
    return day if len(days) == 1 and (day := days.pop()) >= today else None


def _longest_phrase(words: list[str], start: int, today: date) -> tuple[int, Span | None]:
    if words[start].lower() in _CUES | _UNCUED:
        for end in range(min(start + _LONGEST_PHRASE, len(words)), start, -1):
            if words[end - 1].lower() not in ("the", "of", ",", "."):
                try:
                    return end - start, parse_span(_in_grammar(words[start:end]), today, FORWARD)
                except InputError:
                    continue
    return 1, None


def _in_grammar(words: list[str]) -> str:
    phrase = " ".join(words).lower()
    for pattern, replacement in _REPHRASINGS:
        phrase = re.sub(pattern, replacement, phrase)
    return phrase


def _is_plain(words: list[str], start: int, end: int, span: Span, today: date) -> bool:
    before, phrase = [word.lower() for word in words[:start]], [word.lower() for word in words[start:end]]
    cue, last = phrase[0], phrase[-1]
    following, after_that = [*words[end : end + 2], "", ""][:2]
    ends_there = not following[:1].isalnum() or following.lower() in _JOINERS

    if following.lower() in _NOT_A_DEADLINE_BEFORE or following[:1].isdigit() or following in ("%", "+", "$"):
        return False
    if following in (",", "the") and after_that[:1].isdigit():
        return False
    if cue in _UNCUED:
        is_a_name = start > 0 and words[start].istitle() and words[start - 1][0].isupper()
        return not is_a_name and not _NOT_A_DEADLINE_AFTER.intersection(before[-1:])
    if re.fullmatch(rf"\w+ (the next )?(({COUNT}) ?)?({UNIT}|[a-z]{{1,3}})", " ".join(phrase)) and (
        last not in MONTHS and last not in WEEKDAYS and not last.startswith("eo")
    ):
        # A length of time: "within 10 days" is a deadline, "late by 2 weeks" and "in 5m" are not.
        counted = len(phrase) > 2 and re.fullmatch(UNIT, last) is not None
        return counted and cue in ("in", "within", "during")
    if last in ("sat", "sun") or (phrase[1:-1] == ["the"] and last != "weekend"):
        return False
    if cue == "on" and span.last - span.first > timedelta(days=1):
        return False
    if len(phrase) == 2 and last.isdigit():
        is_a_margin = cue == "by" and re.search(_CHANGE, " ".join(before))
        return ends_there and not is_a_margin and span.last.year < today.year + 100
    if last in MONTHS and not ends_there and following[0].isupper() and following != "I":
        return False
    return not _has_just_passed(phrase, span, today)


def _has_just_passed(phrase: list[str], span: Span, today: date) -> bool:
    """Whether a date with no year could as well be the one that has just gone by."""
    looks_ahead = phrase[0] in ("by", "before", "until", "till") and not any(w[0].isdigit() for w in phrase)
    if looks_ahead or span.last - today < timedelta(days=300):
        return False
    try:
        earlier = parse_span(_in_grammar(phrase), today, BACKWARD)
    except InputError:
        return False
    return timedelta(0) < today - earlier.last < _RECENT
