"""Parses a column of probabilities, deciding once for the whole column whether they are percentages or fractions."""

import re
from collections.abc import Container
from decimal import Decimal
from functools import partial

import numpy as np

from tracker.errors import InputError, quoted
from tracker.formats.tables.headers import says_percent
from tracker.formats.tables.outcomes import BLANKS
from tracker.formats.tables.table import WORKBOOK_ROW, Cells, Table
from tracker.parsing.numbers import parse_probability
from tracker.scoring.columns import Bools, Floats

_NUMBER = re.compile(r"\+?(\d{1,30}\.?\d{0,60}|\.\d{1,60})([eE][-+]?\d{1,3})?")


def _normalize_number(text: str) -> str | None:
    number = text.replace(",", ".")
    return number if _NUMBER.fullmatch(number) else None


def read_probabilities(
    table: Table, column: int | None, scale: str | None, *, is_forced: bool = False, blanks: Container[str] = BLANKS
) -> tuple[Floats, str]:
    """Return a column's probabilities, with NaN for a blank, and its scale: "percent" or "fraction".

    The `scale` argument is used only if the column is ambiguous, or always if `is_forced`.
    """
    if column is None:
        return np.broadcast_to(np.nan, len(table)), "fraction"
    plain = _as_floats(table.numbers[column] if column in table.numbers else table.cells(column))
    texts = None if plain is not None else table.distinct(column)
    numbers = texts.array(lambda text: _normalize_number(text) or np.nan, float) if texts else plain
    assert numbers is not None
    if not (scale and is_forced):
        has_percent_sign = texts.array(lambda text: text.endswith("%"), bool) if texts else np.zeros(1, bool)
        scale = _detect_scale(table, column, numbers, has_percent_sign, scale)
    if plain is not None and scale == "percent":
        # Plain division would make 99.9 a hair off 0.999.
        plain = np.round(plain / 100, 15) if column in table.numbers else _as_floats(table.cells(column) + "e-2")
    if plain is not None and (plain <= 1).all():
        return plain, scale
    chances = table.parse(column, partial(_parse, scale, blanks), texts)
    return chances.array(lambda chance: np.nan if chance is None else chance, float), scale


def _as_floats(cells: Cells | Floats) -> Floats | None:
    """Convert a column of plain numbers in one numpy call, or return None if it holds anything else."""
    try:
        numbers = cells.astype(float) + 0.0
    except ValueError:
        return None
    return numbers if (numbers >= 0).all() else None


def _detect_scale(table: Table, column: int, numbers: Floats, has_percent_sign: Bools, if_ambiguous: str | None) -> str:
    """Return "percent" or "fraction". If it is unclear, use `if_ambiguous` or record that in `table.unsettled`."""
    name = table.header[column]
    large, small, with_sign = (
        np.flatnonzero(each)[:1].tolist()
        for each in ((numbers > 1) & (numbers <= 100), (numbers > 0) & (numbers < 1), has_percent_sign)
    )
    if rating := re.search(r"(?:\b[01] ?(?:-|–|to)|out of|/) ?(?:[2-9]|10)\b", name):
        raise InputError(
            f"The column {quoted(name)} is a rating ({rating[0]}), not a probability. Turn it into percent first."
        )
    if says_percent(name):
        # A workbook's cell that shows 70% holds 0.7, whatever its header says.
        if large or not small or table.line_word != WORKBOOK_ROW:
            return "percent"
        doubt = f"says percent but holds {table.cite(column, *small)}"
    elif small and (other := large or with_sign):
        doubt = f"has both {table.cite(column, *small)} and {table.cite(column, *other)}"
    elif with_sign and not large and (numbers == 1).any():
        doubt = f"has both {table.cite(column, *with_sign)} and a bare 1"
    else:
        return "percent" if large or with_sign else "fraction"
    if not if_ambiguous:
        table.unsettled["--scale SCALE"] = (
            f"The column {quoted(name)} {doubt}: is it --scale percent or --scale fraction?"
        )
    return if_ambiguous or "percent"


def _parse(scale: str, blanks: Container[str], text: str) -> float | None:
    if text.lower() in blanks:
        return None
    if not text:
        raise InputError("The probability is missing. Fill it in, or remove the row.")
    number = _normalize_number(text.removesuffix("%").rstrip())
    if number is None:
        return parse_probability(text)  # Odds and ratios carry their own scale; the rest is refused.
    in_percent = scale == "percent" or text.endswith("%")
    chance = float(Decimal(number) / 100) if in_percent else float(number)
    if chance > 1:
        raise InputError(f"{quoted(text)} is not a probability from 0 to {'100%' if in_percent else 1}.")
    return chance


def nan_to_none(chances: Floats) -> list[float | None]:
    values: list[float | None] = np.where(np.isnan(chances), None, chances).tolist()  # type: ignore[call-overload]
    return values
