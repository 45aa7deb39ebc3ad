"""Finds the deadline in a question's title, such as "by Friday". If the wording is unclear, it finds none.

A phrase is a run of the title's words that `days.py` can parse, and its cue is its first word, such as "by".
"""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from tracker.parsing.days import (
    ABBREVIATIONS,
    BACKWARD,
    COUNT,
    HOLIDAYS,
    MONTH,
    MONTHS,
    TIME_OF_DAY,
    UNIT,
    WEEKDAY,
    Span,
    try_parse_span,
)

_MAX_PHRASE_WORDS = 9
# "On 2 January", asked on the 6th, is more likely about last week than next year.
_RECENT = timedelta(days=45)

# The words that a phrase may start with.
_LIMITS = ("by", "before", "until", "till", "til", "through", "as", "at", "no")
_WINDOWS = ("in", "within", "during", "throughout", "all", "over", "for")
_NEARBY_DAY = "|".join(f"{word}|{ABBREVIATIONS[word]}" for word in ("today", "tonight", "tomorrow"))
# "Sat", "sun" and "wed" are ordinary words too, so they count only after a cue such as "on".
_SHORT_WEEKDAY = "mon|tues?|weds|thu|thurs?|fri"
_UNCUED = rf"{_NEARBY_DAY}|this|next|nxt|{COUNT}|\w{{3,6}}day|{_SHORT_WEEKDAY}|eo[dwmqy]"
_SHORT_UNIT = "|".join(ABBREVIATIONS[unit] for unit in ("week", "month", "quarter", "year"))
_PAST_TENSE = ("was", "were", "did", "has", "had")

_DATE_WORD = rf"(?:{MONTH}|{WEEKDAY}|{UNIT}|q[1-4]|fy\d*|today|tomorrow|next|last|following)\b"
# Words on either side which show that the date is only part of a longer one, or is a start.
_CONTINUES = (
    rf"(?:(?:[,'’]|the|and|or|to) )?(?:\d|{_DATE_WORD})|[%+$]|[-–—] \d+(?! ?%)\b"
    r"|(?:and a|of|after|from|before|ago|later|earlier|once|et|onwards?|at the earliest)\b"
    r"|(?:, )?(?:or|and) (?:later|after|beyond)\b"
)
_BEGAN = rf"\b(?:{UNIT} before|(?:this time|or|q[1-4]|\d+(?:st|nd|rd|th)|(?:by|on|in|\d+) (?:{MONTH}|{WEEKDAY})) \w+)$"
# Words in front which make it a yardstick: "dearer than today", "double what they were in 2026".
_COMPARED = r"\b(?:than|from|since|after|as|of|vs|versus|like|unlike|starting|the|beyond|last|every|each|an?|per)$"
_AS_IT_WAS = (
    r"\b(?:than|what|as|where)(?: \w+){0,4} (?:is|are|was|were|do|does|did|has|have|had|costs?|stands?)$|\bthan$"
)
# Or the time of something else: "the bug I found today", "the lease signed on Friday", "if I start today".
_BYGONE = (
    r"\b(?:i|we|you|he|she|they) (?:\w+[^e]ed|found|bought|sent|met|made|got|saw|took|wrote|sold|paid|had|did)$"
    r"|\b(?:the|my|our) \w+ (?:\w+[^e]ed|sent|made|bought|sold|taken|written)$"
)
_CONDITION = (
    r"\b(?:if|when|after|once|unless|given|assuming|since|because|conditional)\b(?:(?!,|;|:|\bwill\b|\bthen\b).)*$"
)
_MARGIN = (
    r"\b(?:ris|rais|grow|increas|decreas|fall|drop|shrink|declin|cut|reduc|climb|jump|up|down|win|los|lead|trail"
    r"|beat|exceed|miss|differ|chang|mov|improv|expand|outnumber)(?:e|es|ed|s|n|ing)?\b"
)
# Only these may follow words that could be something else: "by 2030 votes", "on the 5th floor", "March Madness".
_ENDS = (
    r"$|\W|(?:and|or|but|if|with|without|at|to|as|for|in|on|by|unless|than|according|while|when|despite|against"
    r"|i|we|the|there|am|pm|eve|morning|afternoon|evening|night|too|again|instead)\b"
)
# These two are searched for in lower case.
_ABOUT_DAYS = (
    rf"\b(?=\w)(?:(?!(?:birth|holi|some|every|work)day)\w{{3,6}}day|{_NEARBY_DAY}|{_SHORT_WEEKDAY}"
    r"|(?:sat|sun|wed)(?=\W*$| (?:night|morning|eve|[ap]m))"
    rf"|soon|asap|20\d\d|q[1-4]|eo[dwmqy]|cob|easter|xmas|{'|'.join(HOLIDAYS)}|weekend|{ABBREVIATIONS['weekend']}"
    rf"|(?:{COUNT}|this|next|nxt|all|of|the|few|couple|mid)[ -]?(?:{UNIT}|{_SHORT_UNIT})|\d+w|in \d+[dy]"
    rf"|\d\d?[-/]\d\d?[-/]\d+|(?!24/7)[1-3]?\d/[1-3]?\d"
    r"|(?:by|before|until|till|on) (?:the )?(?:\d\d?[/.]\d\d?|\d\d?(?:st|nd|rd|th))"
    r"|(?:by|before|until|till|in|on|of|this|next|all|for|mid|early|late|end|\d\w*)[ -](?:the )?"
    rf"(?:{MONTH}|{WEEKDAY}|spring|summer|autumn|fall|winter)|(?:{MONTH}) \d\d?(?:st|nd|rd|th)?"
    r"|(?!may|mar\b|march)(?:" + MONTH + r")(?=\W*$))\b"
)
_ABOUT_HOURS = (
    r"\b(?:\d\d?(?:[:.]\d\d)? ?[ap]m|noon|midday|midnight|(?:in|within) (?:\d+|an|half an) ?(?:h|hrs?|hours?|m|min\w*)"
    r"|(?:by|before|until|till) (?:\d\d?:\d\d|breakfast|lunch\w*|dinner|bedtime|(?:the )?(?:morning|evening|end)))\b"
)


class _Phrase(NamedTuple):
    """Words of a title that the grammar of days can read, and those around them."""

    before: list[str]
    words: list[str]
    after: list[str]
    span: Span

    @property
    def cue(self) -> str:
        return self.words[0].lower()

    @property
    def rest(self) -> str:
        return _join_lower(self.words[1:])

    @property
    def stands_free(self) -> bool:
        """Return whether the next word leaves the phrase complete, unlike "votes" in "by 2030 votes"."""
        return not self.before or bool(re.match(_ENDS, _join_lower(self.after)))


class TitleDeadline(NamedTuple):
    """A deadline, and where each phrase that states it starts and ends in the title."""

    day: date
    phrases: list[tuple[int, int]]


def find_time_words(title: str) -> str | None:
    """Return the first words of a title that seem to name a time, whether or not they set a deadline."""
    return _find_words(_ABOUT_DAYS, title) or _find_words(_ABOUT_HOURS, title)


def _find_words(pattern: str, title: str) -> str | None:
    # Searching lower case takes a fifth of the time that ignoring case does. Only "İ" would change the length.
    match = re.search(pattern, title.replace("İ", "I").lower())
    return title[match.start() : match.end()] if match else None


def deadline_in_title(title: str, now: date) -> date | None:
    """Return the one deadline that `title` plainly states, unless it has passed. `now` is a day or the local time."""
    deadline = locate_deadline(title, now)
    return deadline.day if deadline else None


def locate_deadline(title: str, now: date) -> TitleDeadline | None:
    """Return the deadline that a title states and where it does so, or None if it states none or several."""
    today = now.date() if isinstance(now, datetime) else now
    # Quotations and the dot in "Dec. 1" are blanked out, in a way that keeps every word's position.
    plain = re.sub(r'"[^"]*"|“[^”]*”', lambda quotation: '"'.ljust(len(quotation[0])), title)
    plain = re.sub(rf"(?i)\b({MONTH}|{WEEKDAY})\.(?= ?\d)", r"\1 ", plain)
    tokens = list(re.finditer(r"\w+(?:[-/.:'’]\w+)*|[^\w\s]", plain))
    words = [token[0] for token in tokens]
    if not words or words[0].lower() in _PAST_TENSE:
        return None
    days: dict[date, list[tuple[int, int]]] = {}
    times: dict[date, list[tuple[int, int]]] = {}  # A time of day alone gives way to any day that is named.
    position = 0
    while position < len(words):
        phrase = _longest_phrase(words, position, now)
        if phrase and _names_a_time(phrase, today) and _is_about_the_question(phrase):
            if _is_a_fragment(phrase):
                return None
            extent = tokens[position].start(), tokens[position + len(phrase.words) - 1].end()
            (times if re.fullmatch(TIME_OF_DAY, phrase.rest) else days).setdefault(phrase.span.last, []).append(extent)
        position += len(phrase.words) if phrase else 1
    candidates = days or ({} if _find_words(_ABOUT_DAYS, title) else times)
    if len(candidates) != 1:
        return None
    deadline, years = TitleDeadline(*candidates.popitem()), re.findall(r"(?i)\b(?:in|of|during) (20\d\d)\b", title)
    return None if deadline.day < today or any(deadline.day.year < int(year) for year in years) else deadline


def _longest_phrase(words: list[str], start: int, now: date) -> _Phrase | None:
    if words[start].lower() in (*_LIMITS, *_WINDOWS, "on") or re.fullmatch(_UNCUED, words[start].lower()):
        for end in range(min(start + _MAX_PHRASE_WORDS, len(words)), start, -1):
            if words[end - 1].lower() not in ("the", "of", ",", ".") and (
                span := try_parse_span(_join_lower(words[start:end]), now)
            ):
                phrase = _Phrase(words[:start], words[start:end], words[end:], span)
                return phrase if _starts_like_a_deadline(phrase) else None
    return None


def _starts_like_a_deadline(phrase: _Phrase) -> bool:
    """Return whether a phrase starts like a deadline. "As", for example, does so only in "as of"."""
    needed = {
        "as": r"of (?!today)",
        "at": r"(the )?end of",
        "no": "later than",
        "through": r"(?!the \D+$)",
        "all": rf"(?:of )?(?:(?:this |next )?(?:week|weekend|month|year|{_SHORT_UNIT})|{MONTH})\b",
        "over": r"(?:the )?(?:next |(?:this )?weekend$)",
        "for": "the rest of",
    }
    if phrase.cue == "all" and _join_lower(phrase.before[-1:]) in ("we", "they", "you", "us", "them"):
        return False  # As in "they all march".
    if re.fullmatch(COUNT, phrase.cue):
        return bool(re.search(" from (now|today)$", phrase.rest))
    return bool(re.match(needed.get(phrase.cue, ""), phrase.rest))


def _join_lower(words: list[str]) -> str:
    return " ".join(words).lower()


def _is_a_fragment(phrase: _Phrase) -> bool:
    """Return whether the phrase is only part of a longer date, or names a start rather than an end."""
    after = _join_lower(phrase.after)
    continues = re.match(_CONTINUES, after) and not re.match(rf"(?:, )?(?:{TIME_OF_DAY})", after)
    return bool(continues or re.search(_BEGAN, _join_lower([*phrase.before, phrase.words[0]])))


def _is_about_the_question(phrase: _Phrase) -> bool:
    """Return whether the phrase dates the question itself, and not a condition, a comparison or a past event."""
    before, is_limit = _join_lower(phrase.before), phrase.cue in _LIMITS
    if re.search(_CONDITION, before) or (not is_limit and re.search(f"{_BYGONE}|{_AS_IT_WAS}", before)):
        return False
    is_one_occasion = phrase.cue not in _WINDOWS and (phrase.span.last - phrase.span.first).days < 7
    return is_limit or not is_one_occasion or phrase.stands_free or _is_a_fragment(phrase)


def _names_a_time(phrase: _Phrase, today: date) -> bool:
    """Return whether the phrase is a point in time, and not a name, an amount or a duration."""
    cue, rest, span, before = phrase.cue, phrase.rest, phrase.span, _join_lower(phrase.before).split(",")[-1]
    if cue not in (*_LIMITS, *_WINDOWS, "on"):
        is_a_name = phrase.words[0].istitle() and bool(phrase.before) and phrase.before[-1][0].isupper()
        return not is_a_name and not re.search(_COMPARED, before)
    if hours := re.fullmatch(rf"(the next )?({COUNT}) ?(?:hours?|hrs?|h)", rest):
        # "A marathon in 4 hours" is a pace.
        return cue in _WINDOWS and bool(hours[1] or (hours[2].isdigit() and int(hours[2]) >= 24))
    length = re.fullmatch(
        rf"(?:the next (?=\D+$)|(?:the next )?(?:{COUNT}|(?:a )?couple(?: of)?) ?)"
        rf"(?:({UNIT}|{_SHORT_UNIT}|w)|[dmy]|mins?|minutes?)",
        rest,
    )
    if length:
        # "Within 10 days" is a deadline; "late by 2 weeks" and "a mile in 5m" are not.
        return cue in _WINDOWS and length[1] is not None
    if re.fullmatch(TIME_OF_DAY, rest):
        return cue in _LIMITS and phrase.stands_free and not (rest[-1].isdigit() and re.search(_MARGIN, before))
    if re.fullmatch(r"\d\d?/\d\d?", rest):  # "Rise by 1/20" is a fraction.
        is_a_date = cue not in _WINDOWS and rest != "24/7" and not re.search(_MARGIN, before)
        return is_a_date and phrase.stands_free and not _has_just_passed(phrase, today)
    if re.fullmatch(r"(?:the )?\d\d?(?:st|nd|rd|th)|sat|sun", rest):
        return cue not in _WINDOWS and phrase.stands_free and phrase.words[-1] != "SAT"
    if cue == "all":
        return phrase.stands_free and not _has_just_passed(phrase, today)
    if (
        re.fullmatch(rf"\d\d?\w\w|(?:the )?(?:{UNIT}|{_SHORT_UNIT})|the (?!weekend|wknd)\w+", rest)
        and not rest.isdigit()
    ):
        return False
    if cue == "on" and (span.last - span.first).days > 1:
        return False
    if rest.isdigit():
        is_a_margin = cue == "by" and re.search(_MARGIN, before)
        is_a_year = phrase.stands_free or _join_lower(phrase.after[:1]) in ("be", "will")
        return is_a_year and not is_a_margin and span.last.year < today.year + 100
    if (rest in MONTHS or rest in HOLIDAYS) and not phrase.stands_free and phrase.after[0][0].isupper():
        return False
    return not _has_just_passed(phrase, today)


def _has_just_passed(phrase: _Phrase, today: date) -> bool:
    """Return whether a date with no year could as well be the one that has just gone by."""
    looks_ahead = phrase.cue in _LIMITS and not re.search(r"\d", _join_lower(phrase.words))
    if looks_ahead or phrase.span.last - today < timedelta(days=300):
        return False
    earlier = try_parse_span(_join_lower(phrase.words), today, BACKWARD)
    return earlier is not None and timedelta(0) < today - earlier.last < _RECENT
