"""Parses a range of days, such as `10 Jan..25 Jan`, and tells one from a range of numbers."""

import re
from datetime import date, datetime, timedelta

from tracker.errors import InputError, quoted
from tracker.parsing.days import BACKWARD, FORWARD, MONTH, WEEKDAY, WEEKDAYS, format_day, parse_span
from tracker.parsing.numbers import CURRENCIES
from tracker.parsing.quantities import parse_range, unit_in

_EXAMPLE = '"10 Jan..25 Jan"'
_DAY_ALONE = r"(?:the )?\d\d?(?:st|nd|rd|th)?"
_FROM_NOW = (
    r"\b(?:to(?:day|night|morr?ow)|tmrw?|this|next|last|in|within|end|eo[dwmqy])\b"
    r"|\d ?[dwy]\b|(?<![a-z])(?:day|week|month|year|wk|mo\b|yr|fortnight|quarter)"
)
_ABOUT_DAYS = (
    rf"\b(?:{MONTH}|{WEEKDAY}|q[1-4])\b|{_FROM_NOW}"
    rf"|\d(?:{MONTH}|(?:st|nd|rd|th)\b)|\d[-/]\d+[-/]\d|\d/\d|\d{{4}}-\d\d\b(?!$)|mas\b"
)
_TO = r"(?: ?(?:\.\.|[-–]) ?| to )"
_LENGTH = r"(?:(?:day|week|month|year|wk|yr)s?|[dwy]|mo)"
_LENGTHS = rf"\d+(?:\.\d+)?{_TO}\d+(?:\.\d+)? ?{_LENGTH}"
_LONG_GONE = timedelta(days=31)

type RangeEnds = tuple[float, float, str | None] | tuple[date, date, None]  # The third item is the unit.


def parse_any_range(text: str, now: datetime, title: str = "", unit: str | None = None) -> RangeEnds:
    """Parse a range as numbers if both ends can be, and otherwise as days. The title decides what `3-8 days` is."""
    typed = text[:400].lower()
    if re.fullmatch(_LENGTHS, typed):
        if re.match(r"(?i)when\b", title) and not unit:
            return *parse_day_range(text, now), None
        if not (unit or re.match(r"(?i)how\b", title)):
            raise InputError(f"{quoted(text)} may be an amount or days. Give plain numbers and a --unit, or 1w..2w.")
    elif re.search(_ABOUT_DAYS, typed) and not _is_an_amount_of_time(typed, title, unit):
        return *parse_day_range(text, now), None
    try:
        low, high = parse_range(text, unit)
    except InputError as error:
        if "is not a" not in str(error):
            raise
        raise InputError(f"{error}\nFor days, give {_EXAMPLE} or 1w..3w, in quotes if it has spaces.") from None
    range_unit = unit or unit_in(text)
    if (
        range_unit
        and range_unit not in CURRENCIES
        and ((re.match(r"(?i)when\b", title) and not unit) or re.fullmatch("(?i)[ap]m", range_unit))
    ):
        raise InputError(f"{quoted(text)} is not a range of days. Give one such as {_EXAMPLE} or 1w..3w.")
    return low, high, range_unit


def asks_for_amount(title: str) -> bool:
    return bool(re.match(r"(?i)how (?:long|many|much)\b(?!.*\b(?:until|till|before)\b)", title))


def _is_an_amount_of_time(typed: str, title: str, unit: str | None) -> bool:
    is_two_lengths = re.fullmatch(rf"[\d.]+ ?(?:{_LENGTH}|h|hours?){_TO}[\d.]+ ?{_LENGTH}", typed)
    return bool(is_two_lengths and (unit or asks_for_amount(title)))


def parse_day_range(text: str, now: datetime) -> tuple[date, date]:
    """Return the first and last day of a range.

    The late end is counted forward from now. An early end such as `10 Jan` is the last such day up to the late end.
    """
    if re.fullmatch(_LENGTHS, text[:400].lower()):  # In "3-8 days", one unit serves both ends.
        first, last, length = re.findall(r"[\d.]*\d|[a-z]+$", text.lower().replace("..", " "))
        text = f"{first} {length}..{last} {length}"
    early, late = _split_ends(text)
    high = parse_span(late, now, FORWARD).last
    if early.removeprefix("this ") in WEEKDAYS and late.removeprefix("this ") in WEEKDAYS:
        low = parse_span(early, now, FORWARD).first
        high = parse_span(late.removeprefix("this "), low, FORWARD).last
    elif re.search(_FROM_NOW, early):
        low = parse_span(early, now, FORWARD).first
    elif early in WEEKDAYS and " week" not in late and (coming := parse_span(early, now, FORWARD).first) <= high:
        low = coming  # "friday..end of month" does not start on the month's last Friday.
    else:
        span = parse_span(early, high, BACKWARD)
        if early in WEEKDAYS and span.first < now.date():
            raise InputError(f"{quoted(text)} would start on {format_day(span.first)}, which has gone. Start it today.")
        if span.last < now.date() - _LONG_GONE and not re.search(r"\d{4}", early):
            raise InputError(
                f"{quoted(text)} would start on {format_day(span.first)}. Put the early end first, or give its year."
            )
        low = span.first
    return low, high


def _split_ends(text: str) -> tuple[str, str]:
    typed = re.sub(r"^(?:from|between) ", "", " ".join(text[:400].lower().split()))
    for between in (r"\.\.| to | and ", r" [-–] |–", "-"):
        ends = [end.strip() for end in re.split(between, typed)]
        if len(ends) > 1:
            break
    if len(ends) != 2 or not all(ends) or "..." in typed:
        raise InputError(f"{quoted(text)} is not a range of days. Put two dots between its ends, as in {_EXAMPLE}.")
    if any(re.search(r"\d ?(?:m|h|hrs?|hours?|[ap]m)$|\d:\d", end) for end in ends):
        raise InputError(f"{quoted(text)} is not a range of days. For an amount, give plain numbers and a --unit.")
    early, late = ends
    # In "10..25 Jan" and "Jan 10..25", one month serves both ends.
    if re.fullmatch(_DAY_ALONE, early) and (month := re.search(rf"\b(?:{MONTH})\b.*?(?: \d{{4}})?$", late)):
        return f"{early} {re.sub(r' [0-9][0-9]?[a-z]*(?![0-9])', '', month[0])}", late
    if re.fullmatch(_DAY_ALONE, late) and (month := re.search(rf"\b(?:{MONTH})\b", early)):
        return early, f"{late} {month[0]}"
    if early.isdigit() and len(early) != 4:
        raise InputError(f"{quoted(text)} may be an amount or days. Give plain numbers and a --unit, or 1w..2w.")
    return early, late
