"""A column of probabilities. Its scale belongs to the whole column, never to one cell."""

import re
from collections.abc import Container
from decimal import Decimal

from tracker.errors import InputError, quoted
from tracker.formats.tables.headers import says_percent
from tracker.formats.tables.outcomes import BLANKS
from tracker.formats.tables.table import WORKBOOK_ROW, Table
from tracker.parsing.numbers import parse_probability

_NUMBER = re.compile(r"\+?(\d{1,30}\.?\d{0,60}|\.\d{1,60})([eE][-+]?\d{1,3})?")


def _number(text: str) -> str | None:
    return number if _NUMBER.fullmatch(number := text.replace(",", ".")) else None


def scale_of(table: Table, column: int | None, if_ambiguous: str | None = None) -> str:
    if column is None:
        return "fraction"
    texts = dict.fromkeys(table.cells(column))
    bare = {text: float(number) for text in texts if (number := _number(text))}
    large = next((text for text, value in bare.items() if 1 < value <= 100), None)
    small = next((text for text, value in bare.items() if 0 < value < 1), None)
    marked = next((text for text in texts if text.endswith("%")), None)
    if rating := re.search(r"(?:\b[01] ?(?:-|–|to)|out of|/) ?(?:[2-9]|10)\b", table.header[column]):
        name = quoted(table.header[column])
        raise InputError(f"The column {name} is a rating ({rating[0]}), not a probability. Turn it into percent first.")
    if says_percent(table.header[column]):
        # A workbook's cell that shows 70% holds 0.7, whatever its header says.
        if large or not small or table.line_word != WORKBOOK_ROW:
            return "percent"
        doubt = f"says percent but holds {table.cite(column, small)}"
    elif small and (other := large or marked):
        doubt = f"has both {table.cite(column, small)} and {table.cite(column, other)}"
    elif marked and not large and 1 in bare.values():
        doubt = f"has both {table.cite(column, marked)} and a bare 1"
    else:
        return "percent" if large or marked else "fraction"
    if if_ambiguous:
        return if_ambiguous
    raise InputError(
        f"The column {quoted(table.header[column])} {doubt}, so its scale is ambiguous.\n"
        "Settle it with --scale percent or --scale fraction."
    )


def read_chances(table: Table, column: int | None, scale: str, blanks: Container[str] = BLANKS) -> list[float | None]:
    def parse(text: str) -> float | None:
        if text.lower() in blanks:
            return None
        if not text:
            raise InputError("The probability is missing. Fill it in, or remove the row.")
        if (number := _number(text.removesuffix("%").rstrip())) is None:
            return parse_probability(text)  # Odds and ratios carry their own scale; the rest is refused.
        in_percent = scale == "percent" or text.endswith("%")
        chance = float(Decimal(number) / 100) if in_percent else float(number)
        if chance > 1:
            raise InputError(f"{quoted(text)} is not a probability from 0 to {'100%' if in_percent else 1}.")
        return chance

    return table.read(column, parse)
