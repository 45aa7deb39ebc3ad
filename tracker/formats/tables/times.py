"""Parses a column of dates or times, deciding once for the whole column whether the day or the month comes first."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import partial

from tracker.errors import InputError, quoted
from tracker.formats.tables.outcomes import BLANKS
from tracker.formats.tables.table import Factorized, Table
from tracker.parsing.days import MONTH, check_moment, check_year, strip_zone_name

_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])(.*)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)(.*)")
_ISO_TIME = re.compile(r"20\d\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?")
_CLOCK = r"\d:\d|\d ?[ap]\.?m\b"


def read_times(table: Table, column: int | None, order: str | None) -> Factorized[date | None]:
    """Parse a column into bare days, or into datetimes with the offset that each cell states."""
    texts = table.distinct(column)
    order = order or _detect_day_order(table, column or 0, texts)
    parsed = table.parse(column, partial(_parse, order), texts)
    if any(isinstance(date_if_midnight(each), datetime) for each in parsed.values):
        return parsed
    return Factorized(parsed.codes, list(map(date_if_midnight, parsed.values)))


def date_if_midnight(when: date | None) -> date | None:
    """Turn a naive midnight into a date, as spreadsheets and pandas write bare days that way."""
    return when.date() if isinstance(when, datetime) and when.tzinfo is None and when.time() == time() else when


def _detect_day_order(table: Table, column: int, texts: Factorized[str]) -> str:
    """Return "dmy" or "mdy". If the column does not show which, record that in `table.unsettled`."""
    examples: dict[str, int] = {}
    for code, parts in enumerate(map(_YEAR_LAST.match, texts.values)):
        if not parts:
            continue
        first, second = int(parts[1]), int(parts[3])
        if first != second and min(first, second) <= 12:
            examples.setdefault("dmy" if first > 12 else "mdy" if second > 12 else "either", code)
    settled: list[str] = [order for order in ("dmy", "mdy") if order in examples]
    if examples and len(settled) != 1:
        rows = (int((texts.codes == examples[order]).argmax()) for order in settled or ["either"])
        shown = " and ".join(table.cite(column, row) for row in rows)
        table.unsettled["--dates ORDER"] = (
            f"The column {quoted(table.header[column])} has {shown}: "
            "is the day first (--dates dmy) or the month (--dates mdy)?"
        )
    return (settled or ["dmy"])[0]


def _parse(order: str, text: str) -> date | None:
    if usual := _ISO_TIME.fullmatch(text):  # A large file's commonest form needs none of the checks below.
        with suppress(ValueError):
            return datetime.fromisoformat(usual[0])
    if text.lower() in BLANKS:
        return None
    try:
        when = _parse_any_format(text, order)
    except InputError:
        raise
    except ValueError, OverflowError:
        raise InputError(f"{quoted(text)} is not a date. Write it like 2026-03-25 or 25 March 2026.") from None
    return check_moment(when) if isinstance(when, datetime) and when.tzinfo else check_year(when)


def _parse_any_format(text: str, order: str) -> date:
    if len(text) > 100:
        raise ValueError
    if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", text):  # Seconds or milliseconds since 1970.
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    if parts := _YEAR_FIRST.fullmatch(text):
        day, rest = date(int(parts[1]), int(parts[2]), int(parts[3])), parts[4]
    elif parts := _YEAR_LAST.fullmatch(text):
        month, day_of_month = map(int, (parts[3], parts[1]) if order == "dmy" else (parts[1], parts[3]))
        year = int(parts[4]) if len(parts[4]) == 4 else datetime.strptime(parts[4], "%y").year
        day, rest = date(year, month, day_of_month), parts[5]
    elif re.search(MONTH, text.lower()):
        return _parse_spelled_out(text)
    else:
        return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)
    if not rest.strip(". "):
        return day
    try:  # Fatebook does not pad its seconds.
        return datetime.fromisoformat(f"{day}T{re.sub(r':(?=[0-9]$)', ':0', rest[1:].replace(' UTC', 'Z'))}")
    except ValueError:
        if not re.search(_CLOCK, rest.lower()):
            raise
        return _parse_spelled_out(f"{day:%d %b %Y} {rest.lstrip('T, ')}")


def _parse_spelled_out(text: str) -> date:
    from dateutil.parser import parse

    def zone(name: str | None, offset: int | None) -> tzinfo | None:
        if name and offset is None:
            raise InputError(f"The time zone in {quoted(text)} is ambiguous. Give an offset, such as +01:00.")
        return None if offset is None else timezone(timedelta(seconds=offset))

    cleaned = strip_zone_name(re.sub(r"\(.*\)$", "", text))
    # dateutil fills in a missing day or year from its default, which a second default gives away.
    when, again = (parse(cleaned, default=day, tzinfos=zone) for day in (datetime(2000, 1, 1), datetime(2004, 3, 2)))
    if when != again:
        raise ValueError
    return when if re.search(_CLOCK, text.lower()) else when.date()


def calendar_day(when: date) -> date:
    """Return the calendar day as written, whatever the zone."""
    return when.date() if isinstance(when, datetime) else when
