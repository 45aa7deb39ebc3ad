"""A column of days or times. Its day order belongs to the whole column, never to one cell."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from tracker.errors import InputError, quoted
from tracker.formats.tables.outcomes import BLANKS
from tracker.formats.tables.table import Table
from tracker.parsing.days import MONTH, check_moment, check_year

_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])(.*)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)(.*)")
_CLOCK = r"\d:\d|\d ?[ap]\.?m\b"


def read_times(table: Table, column: int | None, order: str | None) -> list[date | None]:
    """Each is a bare day, or a datetime with the offset that the cell states, if any."""
    if column is None:
        return [None] * len(table.rows)
    order = _day_order(table, column, order)
    found = table.read(column, lambda text: _parse(text, order))
    days = list(map(bare_if_midnight, found))
    return found if any(isinstance(each, datetime) for each in days) else days


def bare_if_midnight(when: date | None) -> date | None:
    """Spreadsheets and pandas write bare days as midnights."""
    return when.date() if isinstance(when, datetime) and when.tzinfo is None and when.time() == time() else when


def _day_order(table: Table, column: int, given: str | None) -> str:
    examples: dict[str, str] = {}
    for text in dict.fromkeys(table.cells(column)):
        if parts := _YEAR_LAST.match(text):
            first, second = int(parts[1]), int(parts[3])
            if first != second and min(first, second) <= 12:
                examples.setdefault("dmy" if first > 12 else "mdy" if second > 12 else "either", text)
    settled: list[str] = [order for order in ("dmy", "mdy") if order in examples]
    if given or not examples or len(settled) == 1:
        return given or (settled or ["dmy"])[0]
    shown = " and ".join(table.cite(column, examples[order]) for order in settled or ["either"])
    raise InputError(
        f"The column {quoted(table.header[column])} has {shown}: the day or the month could come first.\n"
        "Settle it with --dates dmy or --dates mdy."
    )


def _parse(text: str, order: str) -> date | None:
    if text.lower() in BLANKS:
        return None
    try:
        when = _read(text, order)
    except InputError:
        raise
    except (ValueError, OverflowError):
        raise InputError(f"{quoted(text)} is not a date. Write it like 2026-03-25 or 25 March 2026.") from None
    return check_moment(when) if isinstance(when, datetime) and when.tzinfo else check_year(when)


def _read(text: str, order: str) -> date:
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
        return _spelled_out(text)
    else:
        return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)
    if not rest.strip(". "):
        return day
    try:  # Fatebook does not pad its seconds.
        return datetime.fromisoformat(f"{day}T{re.sub(r':(?=[0-9]$)', ':0', rest[1:].replace(' UTC', 'Z'))}")
    except ValueError:
        if not re.search(_CLOCK, rest.lower()):
            raise
        return _spelled_out(f"{day:%d %b %Y} {rest.lstrip('T, ')}")


def _spelled_out(text: str) -> date:
    from dateutil.parser import parse

    def zone(name: str | None, offset: int | None) -> tzinfo | None:
        if name and offset is None:
            raise InputError(f"The time zone in {quoted(text)} is ambiguous. Give an offset, such as +01:00.")
        return None if offset is None else timezone(timedelta(seconds=offset))

    # dateutil would read "GMT+1" the POSIX way, as one hour behind.
    cleaned = re.sub(r"(GMT|UTC)(?=[+-])|\(.*\)$", "", text)
    # It also fills in a missing day or year from its default, which a second default gives away.
    when, again = (parse(cleaned, default=day, tzinfos=zone) for day in (datetime(2000, 1, 1), datetime(2004, 3, 2)))
    if when != again:
        raise ValueError
    return when if re.search(_CLOCK, text.lower()) else when.date()


def day_in(when: date) -> date:
    """The calendar day as written, whatever the zone."""
    return when.date() if isinstance(when, datetime) else when
