"""A line's words as a question, by the parser and the rules of `add`."""

import re
from datetime import date, datetime

from tracker import clock
from tracker.errors import InputError
from tracker.parsing.numbers import parse_probability
from tracker.parsing.question_line import QuestionLine, parse_question_line
from tracker.parsing.titles import without_markup
from tracker.questions.kinds.choice import parse_options
from tracker.questions.records import Belief, Entry
from tracker.questions.rules import creation, lifecycle
from tracker.questions.typed import belief_and_unit

_OPTIONS = ("by", "due", "why", "criteria", "unit", "tag", "range", "confidence", "crowd", "option")
_KNOWN = "|".join(_OPTIONS)
_AN_OPTION = rf" (?:--|—(?=(?:{_KNOWN}) ))([a-z]+)[ =]"  # A phone's keyboard turns two hyphens into a dash.
_QUOTES = '"“”„'


def entry_of(words: str, when: date | datetime, uid: str) -> Entry:
    """Its uids follow from the line, so two computers that take it agree."""
    if re.match(r"(?i)\[x\] |~~", words):
        raise InputError("It is ticked or struck out.")
    text, *rest = re.split(_AN_OPTION, words)
    given: dict[str, list[str]] = {}
    for name, value in zip(rest[::2], rest[1::2], strict=True):
        if name not in _OPTIONS:
            raise InputError(f"An inbox line cannot have --{name}.")
        given.setdefault("by" if name == "due" else name, []).append(value.strip(f" '{_QUOTES}"))
    one = {name: values[-1] for name, values in given.items()}
    now = clock.reference_time(when)
    typed = _read(without_markup(text), now, has_forecast="range" in given or "option" in given)
    if typed.by and "by" in one:
        raise InputError("It gives two deadlines.")
    crowd, confidence = (parse_probability(one[name]) if name in one else None for name in ("crowd", "confidence"))
    stated = Belief(crowd=crowd, options=parse_options(given.get("option", ())) or None, confidence=confidence)
    belief, unit = belief_and_unit(typed._replace(range=typed.range or one.get("range")), stated, now, one.get("unit"))
    if belief.is_empty:
        raise InputError("It has no probability that is plainly set apart from the question.")
    entry = creation.build_question(
        typed.title,
        belief,
        by=typed.by or one.get("by"),
        at=when,
        tags=[*typed.tags, *given.get("tag", ())],
        why=one.get("why"),
        criteria=one.get("criteria"),
        unit=unit,
    )
    first = entry.forecasts[0]
    forecasts = lifecycle.forecasts_with_stable_uids([(first.belief, first.made_at, first.recorded_at, first.why)])
    return entry._replace(uid=uid, forecasts=forecasts)


def _read(text: str, now: datetime, *, has_forecast: bool) -> QuestionLine:
    """As in a list, if punctuation sets the probability off, and otherwise as a shell would pass it."""
    arguments = [
        quoted or word
        for quoted, word in re.findall(rf"^[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}](?= \d| \+|$)|(\S+)", text)
    ]
    if arguments == text.split():
        whole = parse_question_line([text], now, has_forecast=has_forecast)
        if whole.probability is not None:
            return whole
    return parse_question_line(arguments, now, has_forecast=has_forecast)
