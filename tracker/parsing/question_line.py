"""Splits a typed line such as `Will it rain 70 by friday +home` into a title, forecast, deadline, tags and reason.

Without quotes, a number at the end may belong to the question. It is taken for the probability only where the word
before it could not be leading up to a figure.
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

_FIGURE = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)"
_CHANCE = (
    rf"(?P<rough>~)?(?P<chance>(?P<figure>{_FIGURE})(?P<percent> ?%| percent| per cent)?"
    r"|[\d,]+ ?(?:[/:]|in|out of) ?[\d,]+)"
    r"(?: chance| likely| sure)?[.:,]?"
)
RANGE_SIGN = r"\.\.|\w ?[-–] ?[\w£$€]| to |±|^between .* and "
_ASKS_HOW_MUCH = r"(?i)how (?:many|much|long)\b"
_ASKS_FOR_A_RANGE = rf"{_ASKS_HOW_MUCH}|when\b"
_RANGE_OF_NUMBERS = r"[£$€]?[\d.,]*\d ?\w{0,7}(?:\.\.| ?[-–] ?| to )[£$€]?[\d.,]*\d ?[\w%]{0,7}"
_SHARE = r"\d\d?(?:\.\d+)?%?,?"
_MAX_PROBABILITY_WORDS, _MAX_DEADLINE_WORDS, _MAX_RANGE_WORDS = 4, 9, 14
_PROBABILITY_CUES = ("prob", "probably", "maybe")
_REASON_CUES = ("because", "bc", "b/c", "cos", "coz", "cuz", "-", "--", "–", "—")
_DEADLINE_CUES = ("by", "due", "before", "until", "till", "within", "on", "in")
# Words that lead up to a figure of any sort, and those that lead up to a count or a label.
_BEFORE_A_NUMBER = (
    r"above|below|over|under|than|least|most|about|around|near|nearly|almost|exactly|only|just|past|beyond|between"
    r"|and|or|of|to|at|by|from|up|down|the|a|an|my|our|another|plus|minus|be|is|are|was|stays?|remains?|[-+<>=≥≤~x×]+"
    r"|before|after|until|roughly|approx|approximately|further"
    r"|(?:exceed|surpass|reach|hit|top|beat|break|cross|scor|sav|get|averag|return|yield|poll|hav|tak|mak|giv|pay|earn"
    r"|cost|spend|keep|own|los)(?:e|es|s)?"
    r"|(?:ris|rais|fall|dropp?|grow|gain|increas|decreas|climb|jump|cut|shrink|declin|improv|worsen|expand|contract"
    r"|reduc|boost|lower|hik|dipp?|surg|soar|plung|plummet|spik|tumbl|slump|rebound|appreciat|depreciat|widen|narrow"
    r"|strengthen|weaken|accelerat|deteriorat|outperform|underperform|rall[iy]|inflat|fluctuat)(?:e|es|s|ed|ing)?"
    r"|rose|risen|fell|fallen|grew|grown|shrank|shrunk"
)
# These verbs of change have everyday meanings too, as in "will I move 40", so only a percent after one is in doubt.
_BEFORE_A_PERCENT = (
    r"(?:mov|chang|shift|swing|slipp?|slid|sink|crash|recover|slow|speed|lift|advanc|retreat|collaps|eas|doubl|halv"
    r"|var[iy]|differ|bounc|tank|div|leap|shed|add|correct|swell|trimm?|slash|overrun|overshoot)(?:e|es|s|ed|ing)?|sank"
)
_BEFORE_A_COUNT = (
    r"in|on|for|with|all|first|last|next|chapter|page|level|version|v|number|no\.?|nr|№|room|floor|gate|route"
    r"|bus|line|size|age|aged|grade|round|season|episode|sprint|issue|pr|ticket|bug|step|part|phase|stage"
    r"|question|exercise|lesson|platform|rank|rating|windows|iphone|ios|android|python|java|node|gpt|mile|km"
    r"|(?:turn|weigh|run|walk|swim|read|writ|sell|buy|do|lift|bench|squat|eat|drink|see|count|invit|need)(?:e|es|s)?"
)
_ENDS_IN_A_LABEL = (
    r"\b(?:aged?|ages|in|of|for|with|from|rooms?|chapters?|pages?|levels?|grades?|steps?|size"
    r"|(?<!this )(?<!next )(?<!last )(?<!per )(?<!the )(?<!\ba )(?:years?|weeks?))$"
)
_OPENS_A_QUESTION = r"will|won't|is|are|do|does|can|i|i'll|i'm|we|we'll|it|he|she|they|the|my|our|there|that"
_MAX_READINGS = 3
RANGE_WANTED = "That asks for a range. End it in one such as 10-25, 1.2M..1.5M or March..May, or give --range."
_SMALL = 31  # Days, versions and counts are mostly no larger.


class QuestionLine(NamedTuple):
    """The parts of a line, each still as it was typed."""

    title: str
    forecast: str | None = None  # A probability or a range.
    by: str | None = None
    tags: tuple[str, ...] = ()
    why: str | None = None

    def as_words(self) -> list[str]:
        """Return arguments for `add` that can only be read as this line."""
        forecast = self.forecast or ""
        if re.fullmatch(r"[1-9]\d*(?:[.,]\d+)?", forecast):
            forecast += "%"
        elif not re.match(_ASKS_FOR_A_RANGE, self.title):
            forecast = re.sub(r" to |(?<=\w) ?[-–] ?", "..", forecast, count=1)
        reason = ["-", self.why] if self.why else []
        return [self.title, forecast, *(self.by or "").split(), *reason, *(f"+{tag}" for tag in self.tags)]


class RephraseError(InputError):
    """A line must be typed another way. `words` are the arguments of `add` that were probably meant."""

    def __init__(self, cause: str, words: list[str]) -> None:
        self.words = words
        super().__init__(cause)


def parse_question_line(arguments: Sequence[str], today: date, *, has_forecast: bool = False) -> QuestionLine:
    """Split loose words into a question's parts. With `has_forecast`, no probability is looked for in the title."""
    words, tags = _split_tag_arguments(arguments)
    if len(words) > MAX_TITLE:
        raise InputError(f"The title has {len(words):,} words. Shorten it to {MAX_TITLE:,} characters or fewer.")
    if len(words) == 1 and _match_probability(words):
        raise InputError("The title is empty. Put the question before its probability.")
    if not has_forecast:
        if with_reason := _parse_with_reason(words, tags, today):
            has_second_reading = _parse_last_number(words, today) and not _is_quoted(words[0])
            return QuestionLine(" ".join(words), tags=clean_tags(tags)) if has_second_reading else with_reason
        _refuse_loose_choice(words, tags)
        if with_range := _parse_with_range(words, tags, today):
            return with_range
    return _parse_with_probability(words, tags, today, has_forecast=has_forecast)


def doubtful_readings(arguments: Sequence[str], today: date) -> list[QuestionLine]:
    """For a line with no clear forecast, return the ways to parse it that take one of its numbers as the forecast."""
    words, tags = _split_tag_arguments(arguments)
    text, title_tags = split_tags(" ".join(words))
    words, tags = text.split(), [*tags, *title_tags]
    readings = []
    for head, why in [*list(_reason_splits(words))[:_MAX_READINGS], (words, None)]:
        line = _parse_with_range(head, tags, today, is_doubtful=True) or _parse_last_number(head, today)
        if line:
            readings.append(line._replace(tags=clean_tags(tags), why=why))
    if not readings and (inner := re.fullmatch(r"(.*? [^\s,]+),? (\d\d?%|\d[05]|0?\.\d+),? (\D+)", text)):
        readings.append(QuestionLine(inner[1], inner[2], tags=clean_tags(tags), why=inner[3]))
    if not readings and (first := re.match(r"(\d\d?(?:\.\d+)?) ?(%?) (?=\D)", text)):
        readings.append(QuestionLine(text[first.end() :], first[1] + first[2], tags=clean_tags(tags)))
    return [line for line in readings if not (asks_for_range(line.title) and is_a_probability(line.forecast or ""))]


def split_forecast_text(words: Sequence[str], today: date) -> QuestionLine:
    """Split a new forecast for an existing question from the deadline and the reason that may follow it."""
    words = " ".join(words).split()
    # A dash may also join the ends of a range of days, as in "March - May".
    reasons = (split for split in _reason_splits(words) if not try_parse_span(split[1].split(" at ")[0], today))
    words, why = next(reasons, (words, None))
    for index in range(1, len(words)):
        if _is_a_deadline(words[index:], today) and not re.search(r"(?:\.\.|to|and|[-–])$", words[index - 1]):
            return QuestionLine("", " ".join(words[:index]), " ".join(words[index:]), why=why)
    return QuestionLine("", " ".join(words) or None, why=why)


def asks_for_range(title: str) -> bool:
    return bool(re.match(rf"{_ASKS_HOW_MUCH}|when (?:is|will|do|does)\b", title))


def is_a_probability(text: str) -> bool:
    """Return whether text has the form of a probability, whatever its value."""
    return _match_probability([text]) is not None


def _split_tag_arguments(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    is_tag = [len(arguments) > 1 and bool(re.fullmatch(TAG, each)) for each in arguments]
    words = [each for each, tag in zip(arguments, is_tag, strict=True) if not tag]
    return words, [each[1:] for each, tag in zip(arguments, is_tag, strict=True) if tag]


def _reason_splits(words: list[str]) -> Iterator[tuple[list[str], str]]:
    """Yield the words before each "because" or dash, and the text after it."""
    for index in range(1, len(words) - 1):
        cue, following = words[index].lower(), words[index + 1]
        if cue in _REASON_CUES and (
            cue[0].isalpha() or not re.match(r"[-£$€.]?\d", following) or _is_quoted(following)
        ):
            yield words[:index], " ".join(words[index if following == "of" else index + 1 :])


def _parse_with_reason(words: list[str], tags: list[str], today: date) -> QuestionLine | None:
    """Parse a line whose forecast is followed by a reason."""
    for head, why in _reason_splits(words):
        if not re.search(rf"\d|{RANGE_SIGN}", " ".join(head[-_MAX_RANGE_WORDS:])):
            continue
        if try_parse_span(why, today) and asks_for_range(" ".join(head)):  # As in "3 March - May".
            continue
        if with_range := _parse_with_range(head, tags, today):
            return with_range._replace(why=why)
        if _split_ending(head, today, is_needed=False)[1]:
            return _parse_with_probability(head, tags, today, has_forecast=False)._replace(why=why)
    return None


def _parse_with_probability(words: list[str], tags: list[str], today: date, *, has_forecast: bool) -> QuestionLine:
    is_quoted = bool(words) and _is_quoted(words[0])
    leading, words = _split_start(words)
    words, trailing, by = _split_ending(words, today, is_needed=not leading and not has_forecast)
    title, title_tags = split_tags(" ".join(words))
    title, in_title = (title, None) if has_forecast else split_probability(title)
    title, inner_tags = split_tags(title)
    typed = {parse_probability(each): each for each in (leading, in_title, trailing) if each is not None}
    if len(typed) > 1:
        first, second, *_ = map(format_percent, typed)
        raise InputError(
            f"That gives two probabilities, {first} and {second}.\n"
            "Leave one out. If it belongs to the question, put it among the words, with no punctuation before it."
        )
    if typed and re.match(_ASKS_HOW_MUCH, title) and not is_quoted:
        raise InputError(f"{RANGE_WANTED}\nIf it is a yes/no question, put it in quotes.")
    return QuestionLine(title, next(iter(typed.values()), None), by, clean_tags([*tags, *title_tags, *inner_tags]))


def _parse_with_range(
    arguments: list[str], tags: list[str], today: date, *, is_doubtful: bool = False
) -> QuestionLine | None:
    """Parse a question about an amount or a day that ends in a range, and perhaps a confidence or a deadline.

    With `is_doubtful`, also take a range that may be a label, as in "people aged 18-25".
    """
    text, title_tags = split_tags(" ".join(arguments))
    is_asked_for = re.match(_ASKS_FOR_A_RANGE, text)
    if not (is_asked_for or is_doubtful or (len(arguments) > 1 and _is_quoted(arguments[0]) and ".." in arguments[1])):
        return None
    all_tags = clean_tags([*tags, *title_tags])
    words = re.sub(r"(?<=\w)…(?=\w)", "..", text).split()  # A phone makes an ellipsis of dots.
    for start in range(max(2, len(words) - _MAX_RANGE_WORDS), len(words)):
        for end in range(len(words), start, -1):
            title, ends, rest = (" ".join(part) for part in (words[:start], words[start:end], words[end:]))
            ends = ends.removesuffix(",")
            if not (is_asked_for or re.fullmatch(_RANGE_OF_NUMBERS, ends)) or not _is_a_range(ends, title, today):
                continue
            if _may_be_a_label(ends, title) and title != arguments[0] and not is_doubtful:
                return None
            if not rest or _is_a_deadline(words[end:], today):
                return QuestionLine(title, ends, rest or None, all_tags)
            if words[end].lower() == "at" and (chance := _match_probability(words[end + 1 :])):
                return QuestionLine(title, f"{ends} at {chance['chance']}", tags=all_tags)
            if not is_doubtful and (chance := _match_probability(words[end:])):
                raise RephraseError(
                    "That has a range and a probability. If it is your confidence, put at before it.",
                    [title, ends, "at", chance["chance"], *(f"+{tag}" for tag in all_tags)],
                )
    return None


def _may_be_a_label(ends: str, title: str) -> bool:
    """Return whether a range may be part of the question, as in "tickets for 4-6" but not "sell for 350k-400k"."""
    if not (re.match(r"\d", ends) and re.search(_ENDS_IN_A_LABEL, title.lower())):
        return False
    is_a_price = re.fullmatch(r"(?i)how much .* (?:for|in)", title) and not re.search(r"\b(?:19|20)\d\d\b", ends)
    return not (is_a_price and re.search(r"\d{3}|\d[kKM]\b", ends))


def _is_a_deadline(words: Sequence[str], today: date) -> bool:
    return bool(words) and words[0].lower() in _DEADLINE_CUES and try_parse_span(" ".join(words), today) is not None


def _parse_last_number(words: list[str], today: date) -> QuestionLine | None:
    """Take the last number for the probability whatever word comes before it, unless it is a day of a month."""
    for start, end, match in _probability_candidates(words):
        if end < len(words) and not _is_a_deadline(words[end:], today):
            continue
        figure = _figure_of(match, default=0)
        is_a_day = re.fullmatch(MONTH, words[start - 1].lower()) and not match["percent"] and 1 <= figure <= _SMALL
        if 0 <= figure <= 100 and not is_a_day:
            return QuestionLine(" ".join(words[:start]), match["chance"], " ".join(words[end:]) or None)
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


def _refuse_loose_choice(words: list[str], tags: list[str]) -> None:
    """Refuse a choice typed as loose words, such as `Who wins Arsenal 40 City 35`."""
    text = " ".join(words)
    if len(words) < 5 or not re.match(r"(?i)(?:who|which|what|where)\b", text):
        return
    match = re.search(rf"(?<= )[^\d\s]+ {_SHARE}(?: (?:[^\d\s]+ ){{1,3}}{_SHARE})+$", text)
    if match:
        pairs = re.findall(r"(\D+?) ([\d.]+)%?,? ?", match[0])
        options = [part for name, share in pairs for part in ("--option", f"{name.strip(':')}={share}")]
        raise RephraseError(
            "That looks like a choice, which takes an --option for each answer:",
            [text[: match.start()].strip(), *options, *(f"+{tag}" for tag in tags)],
        )


def _match_probability(words: Sequence[str]) -> re.Match[str] | None:
    return re.fullmatch(_CHANCE, " ".join(words).strip().lower())


def _figure_of(match: re.Match[str], default: float) -> float:
    """Return the number in a matched probability, or `default` if it is not a single number, as 7/10 is not."""
    return float(match["figure"].replace(",", ".")) if match["figure"] else default


def _is_quoted(word: str) -> bool:
    """Return whether an argument has a space in it, and so must have been typed in quotes."""
    return " " in word.strip()


def _split_start(words: list[str]) -> tuple[str | None, list[str]]:
    """Return the probability that comes before the title, if any, and the other words."""
    for size in range(min(_MAX_PROBABILITY_WORDS, len(words) - 1), 0, -1):
        if match := _match_probability(words[:size]):
            following = words[size]
            is_whole_title = _is_quoted(following) or (size + 1 == len(words) and not _match_probability([following]))
            opens = re.fullmatch(_OPENS_A_QUESTION, following.lower()) or (match["percent"] and following.istitle())
            is_a_year = _figure_of(match, default=0) > 100
            if (is_whole_title or opens) and not is_a_year:
                return match["chance"], words[size:]
    return None, words


def _split_ending(words: list[str], today: date, *, is_needed: bool) -> tuple[list[str], str | None, str | None]:
    """Return the title's words, the probability after them, and the deadline after that."""
    for start, end, match in _probability_candidates(words):
        rest = " ".join(words[end:])
        if start == 1 and (_is_quoted(words[0]) or not rest):  # Nothing can run on from a title in quotes.
            return [words[0] if " " in words[0] else words[0].removesuffix(":")], match["chance"], rest or None
        if (not rest or _is_a_deadline(words[end:], today)) and _is_separate_from_title(
            words[start - 1], match, is_last=not rest
        ):
            title, after_punctuation = split_probability(" ".join(words[:end]))
            has_punctuation = after_punctuation == match["chance"] and not _is_quoted(words[start - 1])
            title_end = start - 1 if start > 1 and words[start - 1].lower() in _PROBABILITY_CUES else start
            return [title] if has_punctuation else words[:title_end], match["chance"], rest or None
        if not rest:
            break
    # Whatever follows a whole title was meant as its probability, and is refused as one if need be.
    follows_title = len(words) == 2 and (_is_quoted(words[0]) or words[0].endswith("?") or not words[1][:1].isalpha())
    if is_needed and follows_title and not try_parse_span(words[1], today) and not split_probability(words[0])[1]:
        return words[:1], words[1], None
    return words, None, None


def _probability_candidates(words: Sequence[str]) -> Iterator[tuple[int, int, re.Match[str]]]:
    """Yield the start, end and match of each run of words near the end that looks like a probability."""
    nearest = max(1, len(words) - _MAX_PROBABILITY_WORDS - _MAX_DEADLINE_WORDS)
    for start in dict.fromkeys([1, *range(nearest, len(words))]):
        for end in range(min(start + _MAX_PROBABILITY_WORDS, len(words)), start, -1):
            if match := _match_probability(words[start:end]):
                yield start, end, match


def precedes_a_number(word: str) -> bool:
    return bool(re.fullmatch(_BEFORE_A_NUMBER, word.lower()))


def _is_separate_from_title(before: str, match: re.Match[str], *, is_last: bool) -> bool:
    """Return whether a number is the forecast rather than part of the title, judging by the word `before` it."""
    if before.endswith("?") or (_is_quoted(before) and is_last):
        return True
    figure = _figure_of(match, default=-1)
    if not 0 <= figure <= 100 or match["rough"] or precedes_a_number(before):
        return False
    if match["percent"]:
        return not re.fullmatch(_BEFORE_A_PERCENT, before.lower())
    if re.fullmatch(MONTH, before.lower().rstrip(".")):
        return figure > _SMALL
    is_round = figure < 1 or (figure % 5 == 0 and (before == before.lower() or before.endswith("day")))
    return not re.fullmatch(_BEFORE_A_COUNT, before.lower()) and (figure > _SMALL or (is_round and is_last))
