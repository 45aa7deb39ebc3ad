"""A whole entry as loose words: a title, and perhaps a probability, a deadline and tags.

Without quotes, a number at the end may belong to the question. It is taken for the probability only where the
word before it could not be leading up to a figure.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from typing import NamedTuple

from tracker.errors import InputError
from tracker.parsing.day_ranges import asks_for_amount, parse_any_range
from tracker.parsing.days import MONTH, try_parse_span
from tracker.parsing.numbers import format_percent, parse_probability
from tracker.parsing.quantities import USUAL_UNITS, normalize_unit
from tracker.parsing.text import MAX_TITLE, clean_tags
from tracker.parsing.titles import TAG, split_probability, split_tags
from tracker.shell import command

_FIGURE = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)"
_CHANCE = (
    rf"(?P<chance>(?P<figure>{_FIGURE})(?P<percent> ?%| percent| per cent)?"
    r"|[\d,]+ ?(?:[/:]|in|out of) ?[\d,]+)"
    r"(?: chance| likely| sure)?[.:,]?"
)
RANGE_SIGN = r"\.\.|\w ?[-–] ?[\w£$€]| to |±"
_ASKS_HOW_MUCH = r"(?i)how (?:many|much|long)\b"
_SHARE = r"\d\d?(?:\.\d+)?%?,?"
_LONGEST_CHANCE, _LONGEST_DEADLINE, _LONGEST_RANGE = 4, 9, 14
_DEADLINE_CUES = ("by", "due", "before", "until", "till", "within", "on", "in")
# Words that lead up to a figure of any sort, and those that lead up to a count or a label.
_BEFORE_A_FIGURE = (
    r"above|below|over|under|than|least|most|about|around|near|nearly|almost|exactly|only|just|past|beyond|between"
    r"|and|or|of|to|at|by|from|up|down|the|a|an|my|our|another|plus|minus|be|is|are|was|stays?|remains?|[-+<>=≥≤~x×]+"
    r"|(?:exceed|surpass|reach|hit|top|beat|break|cross|scor|ris|rais|fall|drop|grow|gain|los|increas|decreas|climb"
    r"|jump|cut|sav|get|averag|return|yield|poll|hav|tak|mak|giv|pay|earn|cost|spend|shrink|declin|keep|own)(?:e|es|s)?"
)
_BEFORE_A_COUNT = (
    r"in|on|for|with|all|first|last|next|chapter|page|level|version|v|number|no\.?|nr|№|room|floor|gate|route"
    r"|bus|line|size|age|aged|grade|round|season|episode|sprint|issue|pr|ticket|bug|step|part|phase|stage"
    r"|question|exercise|lesson|platform|rank|rating|windows|iphone|ios|android|python|java|node|gpt|mile|km"
    r"|(?:turn|weigh|run|walk|swim|read|writ|sell|buy|do|lift|bench|squat|eat|drink|see|count|invit|need)(?:e|es|s)?"
)
_BEFORE_A_LABEL = r"aged?|ages|in|of|for|with|from|rooms?|chapters?|pages?|levels?|grades?|years?|weeks?|steps?|size"
_OPENS_A_QUESTION = r"will|won't|is|are|do|does|can|i|i'll|i'm|we|we'll|it|he|she|they|the|my|our|there|that"
_RANGE_WANTED = "That asks for a range. End it in one such as 10-25, 1.2M..1.5M or March..May, or give --range."
_SMALL = 31  # Days, versions and counts are mostly no larger.


class QuestionLine(NamedTuple):
    title: str
    probability: float | None = None
    by: str | None = None
    tags: tuple[str, ...] = ()
    range: str | None = None


def parse_question_line(arguments: Sequence[str], today: date, *, has_forecast: bool = False) -> QuestionLine:
    """Split loose words into a question's parts. With `has_forecast`, no probability is looked for in the title."""
    is_tag = [len(arguments) > 1 and bool(re.fullmatch(TAG, each)) for each in arguments]
    words = [each for each, tag in zip(arguments, is_tag, strict=True) if not tag]
    tags = [each[1:] for each, tag in zip(arguments, is_tag, strict=True) if tag]
    if len(words) > MAX_TITLE:
        raise InputError(f"The title has {len(words):,} words. Shorten it to {MAX_TITLE:,} characters or fewer.")
    if len(words) == 1 and _match_probability(words):
        raise InputError("The title is empty. Put the question before its probability.")
    if not has_forecast:
        _refuse_options(words)
        if ranged := _with_range([*words, *(f"+{tag}" for tag in tags)], today):
            return ranged
    leading, words = _split_start(words)
    words, chance, by = _split_ending(words, today, is_needed=not leading and not has_forecast)
    title, title_tags = split_tags(" ".join(words))
    title, in_title = (title, None) if has_forecast else split_probability(title)
    title, inner_tags = split_tags(title)
    stated = list(dict.fromkeys(parse_probability(each) for each in (leading, in_title, chance) if each is not None))
    if len(stated) > 1:
        raise InputError(
            f"That gives two probabilities, {format_percent(stated[0])} and {format_percent(stated[1])}.\n"
            "Leave one out. If it belongs to the question, put it among the words, with no punctuation before it."
        )
    if stated and re.match(_ASKS_HOW_MUCH, title) and not _is_quoted(arguments[0]):
        raise InputError(f"{_RANGE_WANTED}\nIf it is a yes/no question, put it in quotes.")
    return QuestionLine(title, stated[0] if stated else None, by, clean_tags([*tags, *title_tags, *inner_tags]))


def _with_range(arguments: list[str], today: date) -> QuestionLine | None:
    """Parse a question about an amount or a day that ends in a range, and perhaps a confidence or a deadline."""
    text, tags = split_tags(" ".join(arguments))
    if not re.match(rf"{_ASKS_HOW_MUCH}|when\b", text):
        return None
    words = re.sub(r"(?<=\w)…(?=\w)", "..", text).split()  # A phone makes an ellipsis of dots.
    for start in range(max(2, len(words) - _LONGEST_RANGE), len(words)):
        for end in range(len(words), start, -1):
            title, ends, rest = (" ".join(part) for part in (words[:start], words[start:end], words[end:]))
            ends = ends.removesuffix(",")
            if not _is_a_range(ends, title, today):
                continue
            before = words[start - 1].lower()
            if re.fullmatch(_BEFORE_A_LABEL, before) and ends[0].isdigit():
                return None
            if not rest or (words[end].lower() in _DEADLINE_CUES and try_parse_span(rest, today)):
                return QuestionLine(title, by=rest or None, tags=tags, range=ends)
            if words[end].lower() == "at" and (chance := _match_probability(words[end + 1 :])):
                return QuestionLine(title, tags=tags, range=f"{ends} at {chance['chance']}")
            if chance := _match_probability(words[end:]):
                line = command("add", title, ends, "at", chance["chance"], *(f"+{tag}" for tag in tags))
                raise InputError(
                    f"That has a range and a probability. If it is your confidence, put at before it.\n{line}"
                )
    return None


def _is_a_range(text: str, title: str, today: date) -> bool:
    if not re.search(RANGE_SIGN, text) or text.endswith("?"):
        return False
    try:
        low, _, unit = parse_any_range(
            text, today if isinstance(today, datetime) else datetime.combine(today, time()), title
        )
    except InputError:
        return False
    if title.lower().startswith("when"):
        return isinstance(low, date)
    return not (isinstance(low, date) and asks_for_amount(title)) and normalize_unit(unit or "m") in USUAL_UNITS


def _refuse_options(words: list[str]) -> None:
    """Refuse a choice typed as loose words, such as `Who wins Arsenal 40 City 35`."""
    text = " ".join(words)
    if len(words) < 5 or not re.match(r"(?i)(?:who|which|what|where)\b", text):
        return
    found = re.search(rf"(?<= )[^\d\s]+ {_SHARE}(?: (?:[^\d\s]+ ){{1,3}}{_SHARE})+$", text)
    if found:
        pairs = re.findall(r"(\D+?) ([\d.]+)%?,? ?", found[0])
        options = [part for name, share in pairs for part in ("--option", f"{name.strip(':')}={share}")]
        line = command("add", text[: found.start()].strip(), *options)
        raise InputError(f"That looks like a choice, which takes an --option for each answer:\n{line}")


def _match_probability(words: Sequence[str]) -> re.Match[str] | None:
    return re.fullmatch(_CHANCE, " ".join(words).strip().lower())


def _is_quoted(word: str) -> bool:
    return " " in word.strip()


def _split_start(words: list[str]) -> tuple[str | None, list[str]]:
    """Return the probability that comes before the title, if any, and the other words."""
    for size in range(min(_LONGEST_CHANCE, len(words) - 1), 0, -1):
        if found := _match_probability(words[:size]):
            following = words[size]
            is_whole_title = _is_quoted(following) or (size + 1 == len(words) and not _match_probability([following]))
            opens = re.fullmatch(_OPENS_A_QUESTION, following.lower()) or (found["percent"] and following.istitle())
            is_a_year = float((found["figure"] or "0").replace(",", ".")) > 100
            if (is_whole_title or opens) and not is_a_year:
                return found["chance"], words[size:]
    return None, words


def _split_ending(words: list[str], today: date, *, is_needed: bool) -> tuple[list[str], str | None, str | None]:
    """Return the title's words, the probability after them, and the deadline after that."""
    for start, end, found in _probability_candidates(words):
        rest = " ".join(words[end:])
        if start == 1 and (_is_quoted(words[0]) or not rest):  # Nothing can run on from a title in quotes.
            return words[:1], found["chance"], rest or None
        is_a_deadline = rest and words[end].lower() in _DEADLINE_CUES and try_parse_span(rest, today)
        if (not rest or is_a_deadline) and _is_set_apart(words[start - 1], found, is_last=not rest):
            return words[:start], found["chance"], rest or None
        if not rest:
            break
    if is_needed and len(words) == 2 and not try_parse_span(words[1], today) and not split_probability(words[0])[1]:
        return words[:1], words[1], None
    return words, None, None


def _probability_candidates(words: Sequence[str]) -> Iterator[tuple[int, int, re.Match[str]]]:
    """Yield the start, end and match of each run of words near the end that looks like a probability."""
    nearest = max(1, len(words) - _LONGEST_CHANCE - _LONGEST_DEADLINE)
    for start in dict.fromkeys([1, *range(nearest, len(words))]):
        for end in range(min(start + _LONGEST_CHANCE, len(words)), start, -1):
            if found := _match_probability(words[start:end]):
                yield start, end, found


def precedes_a_number(word: str) -> bool:
    return bool(re.fullmatch(_BEFORE_A_FIGURE, word.lower()))


def _is_set_apart(before: str, found: re.Match[str], *, is_last: bool) -> bool:
    if before.endswith("?") or (_is_quoted(before) and is_last):
        return True
    figure = float((found["figure"] or "-1").replace(",", "."))
    if not 0 <= figure <= 100 or precedes_a_number(before):
        return False
    if found["percent"]:
        return True
    if re.fullmatch(MONTH, before.lower().rstrip(".")):
        return figure > _SMALL
    is_round = figure < 1 or (figure % 5 == 0 and (before == before.lower() or before.endswith("day")))
    return not re.fullmatch(_BEFORE_A_COUNT, before.lower()) and (figure > _SMALL or (is_round and is_last))


def why_no_probability(title: str) -> str:
    """Explain why no probability was found, and what to type instead."""
    if re.match(rf"{_ASKS_HOW_MUCH}|when (?:is|will|do|does)\b", title):
        return _RANGE_WANTED
    last = re.search(r"(?<!\S)(\d\d?(?:\.\d+)?) ?%?$", title)
    if last and not re.search(rf"(?i)\b(?:{MONTH}) \d\d?$", title):
        line = command("add", title[: last.start()].strip(), f"{last[1]}%")
        return f"{last[0]} may belong to the question. If it is the probability, type: {line}"
    if first := re.match(r"(\d\d?(?:\.\d+)?) ?%? (?=\D)", title):
        line = command("add", title[first.end() :], f"{first[1]}%")
        return f"{first[1]} may be the question's first word. If it is the probability, type: {line}"
    return f"Put it after the question, as in: {command('add', 'Will it rain tomorrow?', 70)}"
