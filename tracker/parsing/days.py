"""Parses phrases for days and periods, such as `next friday`, `2w` or `March`, and refuses any others.

`_REPHRASINGS` normalize a phrase. The first pattern in `_RULES` that matches it then gives its `Span` of days.
"""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from tracker.errors import InputError, quoted

FORWARD, BACKWARD = 1, -1
YEARS = range(1900, 3000)


def _number_spellings(names: str, first: int) -> dict[str, int]:
    return {word: number for number, name in enumerate(names.split(), first) for word in (name, name[:3])}


MONTHS = _number_spellings(
    "january february march april may june july august september october november december", 1
) | {"sept": 9}
WEEKDAYS = _number_spellings("monday tuesday wednesday thursday friday saturday sunday", 0) | {
    "tues": 1,
    "weds": 2,
    "thur": 3,
    "thurs": 3,
}
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {"a": 1} | {word: number for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
_STEPS = {
    "min": relativedelta(minutes=1),
    "h": relativedelta(hours=1),
    "d": relativedelta(days=1),
    "w": relativedelta(weeks=1),
    "f": relativedelta(weeks=2),
    "m": relativedelta(months=1),
    "q": relativedelta(months=3),
    "y": relativedelta(years=1),
}
_SHIFTS = {"last": -1, "this": 0, "next": 1, "yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}

MONTH = "|".join(MONTHS)
WEEKDAY = "|".join(WEEKDAYS)
COUNT = r"\d{1,5}|" + "|".join(_COUNTS)
UNIT = "(?:day|week|fortnight|month|quarter|year)s?"
# The short spellings of each word, as a pattern.
ABBREVIATIONS = {
    "today": "tdy|2day",
    "tonight": "tonite",
    "tomorrow": "tmrw?|tmw|tmro|tomo|tomoz|2morr?ow?|tomorow|tommorr?ow",
    "next": "nxt",
    "week": "wks?",
    "weekend": "wknd|wkend",
    "month": "mos?|mths?|mnths?",
    "quarter": "qtr",
    "year": "yrs?",
}
_DAY_OF_MONTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
HOLIDAYS = {
    "christmas eve": "24 dec",
    "christmas": "25 dec",
    "new year eve": "31 dec",
    "new year": "1 jan",
    "halloween": "31 oct",
}
TIME_OF_DAY = (
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])m|(?P<hour24>[01]?\d|2[0-3]):[0-5]\d|noon|midday|midnight"
)
_YEAR = r"(?: (?P<year>\d{4}))?"
_LENGTH = rf"(?P<count>{COUNT})(?:(?<=\d)| ) ?(?P<unit>{UNIT}|[hdwmy]|hours?|hrs?|mins?|minutes?)"


class Span(NamedTuple):
    """A run of days, including both ends."""

    first: date
    last: date


class _RuleMatch(NamedTuple):
    """A rule's regex match (`words`), with the local time to count from and the direction to count in."""

    words: re.Match[str]
    now: datetime
    direction: int

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def week_day(self) -> date:
        """Return a day in the week that the words name. Looking ahead on a Sunday, "this week" is the coming one."""
        shift = _SHIFTS[self.words["which"] or "this"]
        return self.today + timedelta(days=1 if not shift and self.direction == FORWARD else 7 * shift)


def _one_day(day: date) -> Span:
    return Span(day, day)


def _whole_months(first: date, count: int) -> Span:
    return Span(first, first + relativedelta(months=count, days=-1))


def _monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _in_nearest_year(match: _RuleMatch, span_in: Callable[[int], Span]) -> Span:
    """Return the span in the stated year, or else in the nearest year in the search direction."""
    if year := match.words["year"]:
        return span_in(int(year))
    for distance in range(9):  # Leap days can be eight years apart.
        try:
            span = span_in(match.today.year + distance * match.direction)
        except ValueError:
            continue
        if span.last >= match.today if match.direction == FORWARD else span.first <= match.today:
            return span
    raise ValueError


def _read_nearby_day(match: _RuleMatch) -> Span:
    return _one_day(match.today + timedelta(days=_SHIFTS[match.words[0]]))


def _read_weekday(match: _RuleMatch) -> Span:
    which, weekday, today = match.words["which"], WEEKDAYS[match.words["name"]], match.today
    if which == "next":
        return _read_weekday_of_week(match)
    if which == "last":
        return _one_day(today - timedelta(days=(today.weekday() - weekday) % 7 or 7))
    return _one_day(today + timedelta(days=(weekday - today.weekday()) * match.direction % 7 * match.direction))


def _read_weekday_of_week(match: _RuleMatch) -> Span:
    return _one_day(_monday_of(match.week_day) + timedelta(days=WEEKDAYS[match.words["name"]]))


def _read_distance(match: _RuleMatch) -> Span:
    """Read a length of time from now, such as `2w` or `3 days ago`."""
    count = _COUNTS.get(match.words["count"]) or int(match.words["count"])
    direction = BACKWARD if match.words["ago"] else FORWARD if match.words["ahead"] else match.direction
    unit = match.words["unit"]
    step = _STEPS["min" if unit.startswith("min") else unit[0]]
    return _one_day((match.now + step * (count * direction)).date())


def _read_time_of_day(match: _RuleMatch) -> Span:
    """Return the day on which a time such as 5pm next occurs, or last occurred if looking backward."""
    words = match.words
    if words["hour"] and not 1 <= int(words["hour"]) <= 12:
        raise ValueError
    hour = int(words["hour"]) % 12 + 12 * (words["half"] == "p") if words["hour"] else int(words["hour24"] or 12)
    minute = int(words[0][-2:] if words["hour24"] else words["minute"] or 0)
    is_to_come = words[0] == "midnight" or time(hour, minute) >= match.now.time()
    return _one_day(match.today + timedelta(days=(match.direction == FORWARD) - is_to_come))


def _read_day_of_month(match: _RuleMatch) -> Span:
    """Return the nearest day with this number, such as the 25th, in the search direction."""
    days = (match.today + timedelta(days=distance * match.direction) for distance in range(62))
    if day := next((day for day in days if day.day == int(match.words["day"])), None):
        return _one_day(day)
    raise ValueError


def _read_relative_period(match: _RuleMatch) -> Span:
    unit = match.words["unit"]
    day = match.today + _STEPS[unit[0]] * _SHIFTS[match.words["which"] or "this"]
    if unit[0] == "w":
        monday = _monday_of(day if unit == "weekend" else match.week_day)
        return Span(monday + timedelta(days=5 if unit == "weekend" else 0), monday + timedelta(days=6))
    length = {"m": 1, "q": 3, "y": 12}[unit[0]]
    return _whole_months(date(day.year, (day.month - 1) // length * length + 1, 1), length)


def _read_month(match: _RuleMatch) -> Span:
    month = MONTHS.get(match.words["month"]) or int(match.words["month"])
    return _in_nearest_year(match, lambda year: _whole_months(date(year, month, 1), 1))


def _read_quarter(match: _RuleMatch) -> Span:
    month = int(match.words["quarter"]) * 3 - 2
    return _in_nearest_year(match, lambda year: _whole_months(date(year, month, 1), 3))


def _read_year(match: _RuleMatch) -> Span:
    return _whole_months(date(int(match.words[0]), 1, 1), 12)


def _read_date(match: _RuleMatch) -> Span:
    month = MONTHS.get(match.words["month"]) or int(match.words["month"])
    span = _in_nearest_year(match, lambda year: _one_day(date(year, month, int(match.words["day"]))))
    weekday = match.words.groupdict().get("weekday")
    if weekday and WEEKDAYS[weekday] != span.first.weekday():
        raise InputError(f"{format_day(span.first)} is not a {weekday.title()}. Check the date or the weekday.")
    return span


def _read_numeric_date(match: _RuleMatch) -> Span:
    first, second = int(match.words["first"]), int(match.words["second"])
    if first != second and 0 < first <= 12 and 0 < second <= 12:
        raise InputError(
            f"{quoted(match.words[0])} is ambiguous: the day or the month could come first. "
            "Spell the month, or write YYYY-MM-DD."
        )
    month, day = sorted((first, second))
    return _in_nearest_year(match, lambda year: _one_day(date(year, month, day)))


# Compiled on first use by `re`, so a short phrase pays only for the rules that it reaches.
_RULES: list[tuple[str, Callable[[_RuleMatch], Span]]] = [
    ("today|tonight|tomorrow|yesterday", _read_nearby_day),
    (r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", _read_date),
    (rf"(?:(?P<which>this|next|last) )?(?P<name>{WEEKDAY})", _read_weekday),
    (rf"(?P<name>{WEEKDAY}) (?P<which>this|next|last) week", _read_weekday_of_week),
    (rf"(?P<ahead>in |within |\+)?{_LENGTH}(?P<ago> ago)?", _read_distance),
    ("(?:(?P<which>this|next|last) )?(?P<unit>weekend|week|month|quarter|year)", _read_relative_period),
    (TIME_OF_DAY, _read_time_of_day),
    (r"(?P<day>\d\d?)(?:st|nd|rd|th)", _read_day_of_month),
    (rf"(?P<month>{MONTH}){_YEAR}", _read_month),
    (r"(?P<year>\d{4})-(?P<month>\d\d)", _read_month),
    (rf"q(?P<quarter>[1-4]){_YEAR}", _read_quarter),
    (r"(?P<year>\d{4})[- ]?q(?P<quarter>[1-4])", _read_quarter),
    (r"\d{4}", _read_year),
    (rf"(?:(?P<weekday>{WEEKDAY}) )?{_DAY_OF_MONTH}[ -]?(?P<month>{MONTH})(?:[ -](?P<year>\d{{4}}))?", _read_date),
    (rf"(?:(?P<weekday>{WEEKDAY}) )?(?P<month>{MONTH}) ?{_DAY_OF_MONTH}{_YEAR}", _read_date),
    (r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4})", _read_numeric_date),
    (rf"(?P<first>\d\d?)/(?P<second>\d\d?){_YEAR}", _read_numeric_date),
]
_SHORTHANDS = {"eod": "today", "end day": "today"} | {
    spelling: f"end {unit}"
    for unit in ("week", "month", "quarter", "year")
    for spelling in (f"eo{unit[0]}", f"{unit} end", f"{unit}-end")
}


_UNNAMED_TIME = re.sub(r"\?P<\w+>", "?:", TIME_OF_DAY)
# Other ways to say what the rules know, applied in turn.
_REPHRASINGS = (
    (r"\b(the|of)\b|,|(?<=[a-z])\.", " "),
    (r" +", " "),
    (r"^ | $", ""),
    (r"^(due )?((by|on) or before|on or by|no later than|by|on|until|till?|through|as|at|before(?= end )) |^due ", ""),
    *((rf"(?<![a-z])(?:{spellings})\b", word) for word, spellings in ABBREVIATIONS.items()),
    (r"^(?:during|throughout|over|for rest|rest) ", "in "),
    (r"^all (?=(?:week|weekend|month|year)$)", "this "),
    (r"^(?:all|late) ", "in "),
    (rf"^(?:in )?(?:mid|middle)[ -]?(?={MONTH})", "15 "),
    (r"^mid[ -]?(?=\d{4}$)", "30 jun "),
    (r"^(?:start|beginning) ", "start "),
    (r"^(?:in )?(?:a )?couple ", "in 2 "),
    (r"^(in|within) next (?=(week|month|year)$)", "within a "),
    (r"^(in|within) next ", "within "),
    (r"^(?:in )?(.+?)(?: from (?:now|today)|(?:['’]s?| ['’])? time)$", r"in \1"),
    (r"^this (morning|afternoon|evening)$", "today"),
    (rf"^before (?={_UNNAMED_TIME})", ""),
    (rf"^(?:{_UNNAMED_TIME}) (?:on )?| (?:(?:at|by) )?(?:{_UNNAMED_TIME})$", ""),
    (r"\bxmas\b", "christmas"),
    (r"\b(christmas|new year)(?:['’]?s)?(?: day)?\b", r"\1"),
    *((rf"\b{name}\b", day) for name, day in HOLIDAYS.items()),
)


def parse_span(text: str, today: date, direction: int) -> Span:
    """Return the days that a phrase covers. `direction` says which way `friday`, `March` and `3m` look.

    `today` may be the local time, which `5pm` and `in 12 hours` count from.
    """
    now = today if isinstance(today, datetime) else datetime.combine(today, time())
    try:
        span = _apply_rules(_rephrase(text), now, direction)
    except InputError:
        raise
    except ValueError, OverflowError:
        raise InputError(f"{quoted(text)} is not a day in the calendar. Check the date.") from None
    if span is None:
        raise InputError(f"{quoted(text)} is not a day that I know. Try friday, 2w, 15 March or 2027-03-15.")
    return Span(check_year(span.first), check_year(span.last))


def parse_past_period(text: str, today: date) -> Span:
    """Return the days that a phrase covers, looking back. A length of time, such as `30d`, ends with today.

    "Last month" is a month of the calendar, while "the last month" and "the past month" are lengths of time.
    """
    phrase = _rephrase(re.sub(rf"(?i)\b(?:past|the last|last(?= fortnight)) (?={UNIT})", "past 1 ", text))
    if length := re.fullmatch(rf"(?:(?:in )?(?:last|past) )?({_LENGTH})", phrase):
        day_before = parse_span(length[1], today, BACKWARD).first
        return Span(min(day_before + timedelta(days=1), today), today)
    return parse_span(text, today, BACKWARD)


def try_parse_span(text: str, today: date, direction: int = FORWARD) -> Span | None:
    try:
        return parse_span(text, today, direction)
    except InputError:
        return None


def _rephrase(text: str) -> str:
    phrase = " ".join(text[:200].lower().split())
    for pattern, replacement in _REPHRASINGS:
        phrase = re.sub(pattern, replacement, phrase)
    return phrase


def _apply_rules(phrase: str, today: datetime, direction: int) -> Span | None:
    phrase = _SHORTHANDS.get(phrase, phrase)
    for pattern, read in _RULES:
        if words := re.fullmatch(pattern, phrase):
            return read(_RuleMatch(words, today, direction))
    if within := re.fullmatch(rf"(.*(?:{MONTH}|q[1-4]).*) (this|next) year", phrase):
        return _apply_rules(f"{within[1]} {today.year + _SHIFTS[within[2]]}", today, direction)
    cue, _, rest = phrase.partition(" ")
    if cue in ("before", "start", "end", "in") and len(rest) < 50 and (span := _apply_rules(rest, today, direction)):
        days = {"before": span.first - timedelta(days=1), "start": span.first, "end": span.last}
        return _one_day(days[cue]) if cue in days else span
    return None


def parse_when(text: str, today: date) -> date | datetime:
    """Parse one past day, or an ISO time."""
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d", text.strip().upper()):
        try:
            moment = datetime.fromisoformat(text.strip().upper())
        except ValueError:
            raise InputError(f"{quoted(text)} is not a time. Write it like 2026-03-01T14:30.") from None
        return check_year(moment)
    span = parse_span(text, today, BACKWARD)
    if span.first != span.last:
        raise InputError(f"{quoted(text)} is a period, not one day. Give a day, such as {span.first}.")
    return span.first


def check_year[When: date](when: When) -> When:
    if when.year not in YEARS:
        raise InputError(f"The year {when.year} is out of range. Use one from {YEARS[0]} to {YEARS[-1]}.")
    return when


def check_moment[When: date](moment: When) -> When:
    """Check the year of a stored time, allowing a day either side for time zones."""
    return (
        moment
        if date(1899, 12, 31) <= date(moment.year, moment.month, moment.day) <= date(3000, 1, 1)
        else check_year(moment)
    )


def format_day(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}"


def strip_zone_name(text: str) -> str:
    """Turn "GMT+1" into "+1". dateutil would read it the POSIX way, as one hour behind."""
    return re.sub(r"(?i)(?:GMT|UTC)(?=[+-])", "", text)
