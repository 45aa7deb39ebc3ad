"""Parses and formats amounts and ranges with units, such as `£2m` or `4-9 hours`.

An amount's scale is its multiplier, such as `k` or `million`.
"""

import re
from decimal import Decimal
from fractions import Fraction

from tracker.errors import InputError, quoted
from tracker.parsing.numbers import CURRENCIES, PLAIN, THOUSANDS, check_number, split_range

_POWERS = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9, "trillion": 12}
_SCALE = r"(?:[kKMB]|(?i: ?(?:thousand|million|billion|trillion|[mb]n)))"
_SCALE_OF_MONEY = rf"(?:{_SCALE}|[mb])"  # Elsewhere, m may be metres, minutes or months.
_FIGURES = r"[+-]?[\d.,]+(?:[eE][+-]?\d{1,3})?"
_UNIT = r"(?:[^\W\d_]|[%°])[^\d.,]{0,30}"
_SPELLINGS = {
    "second": "s sec secs",
    "minute": "min mins",
    "hour": "h hr hrs",
    "day": "d",
    "week": "w wk wks",
    "month": "mo",
    "year": "y yr yrs",
    "%": "percent",
}
# Units convert only within one table, as months vary in length.
_CONVERSIONS = ({"second": 1, "minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800}, {"month": 1, "year": 12})
_MEASURES = "m km cm mm mile kg g lb °c °f euro dollar pound"
USUAL_UNITS = {*_SPELLINGS, *CURRENCIES, *_MEASURES.split()}


def parse_amount(text: str, unit: str | None) -> float:
    """Read `11.5`, `11,5`, `160,000`, `1.2M`, `7.6 million` or `£2m`. Another unit of time is converted."""
    typed = text.strip().replace("−", "-")
    if unit and currency_in(text) not in (None, currency_in(unit) or currency_in(text)):
        raise InputError(f"{quoted(text)} is not in {unit}. Convert it first.")
    is_money = unit in tuple(CURRENCIES)
    figures, scale, own_unit = _split_amount(typed if is_money else typed.removesuffix(unit or ""), is_money)
    if unit == "m" and _POWERS.get(scale) == _POWERS["m"]:  # Whatever m stood for in the range, it does here too.
        scale = ""
    if unit and scale and _names_a_scale(unit):
        if _POWERS[scale] != _POWERS.get(normalize_unit(unit)):
            raise InputError(f"{quoted(text)} is not in {unit}. Give the plain number of them.")
        scale = ""
    factor = _conversion_factor(own_unit, unit or "") if own_unit else Fraction(1)
    if factor is None:
        fix = f"is not in {unit}. Convert it first." if unit else "is not a number. Try one like 11.5 or -3."
        raise InputError(f"{quoted(text)} {fix}")
    is_money = is_money or bool(currency_in(text))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d{3}" if is_money else r"[+-]?[1-9],(?!000)\d{3}", figures):
        either = f"{re.sub('[,.]', '', figures)} or {figures.replace(',', '.')}{'0' if is_money else ''}"
        raise InputError(f"{quoted(text)} could be thousands or a decimal. Say {either}.")
    figures = figures.replace(",", "") if THOUSANDS.fullmatch(figures) else figures
    if not re.fullmatch(rf"[+-]?{PLAIN}([eE][+-]?\d+)?", figures):
        raise InputError(f"{quoted(text)} is not a number. Try one like 11.5 or -3.")
    amount = Decimal(figures.replace(",", ".")).scaleb(_POWERS.get(scale, 0))
    return check_number(amount * factor.numerator / factor.denominator)


def needs_converting(source: str | None, target: str) -> bool:
    return source is not None and _conversion_factor(source, target) not in (None, 1)


def _conversion_factor(source: str, target: str) -> Fraction | None:
    source, target = normalize_unit(source), normalize_unit(target)
    for sizes in _CONVERSIONS:
        if source in sizes and target in sizes:
            return Fraction(sizes[source], sizes[target])
    return Fraction(1) if source == target else None


def parse_range(text: str, unit: str | None = None) -> tuple[float, float]:
    """Read `4..9`, `4-9 hours`, `4 to 9` or `12±4`, in `unit` or else in the one that it names."""
    unit = unit or unit_in(text)
    ends = _split_bounds(text)
    parts = [_split_amount(end, unit in tuple(CURRENCIES)) for end in ends]
    if shared_unit := next((own_unit for _, _, own_unit in parts if own_unit), None):  # "30..90min" is all minutes.
        ends = [end if own_unit else f"{end} {shared_unit}" for end, (_, _, own_unit) in zip(ends, parts, strict=True)]
    commas = {bool(THOUSANDS.fullmatch(figures)) for figures, _, _ in parts if "," in figures}
    if len(commas) > 1:
        raise InputError(f"{quoted(text)} has a decimal comma beside thousands. Write the decimal with a point.")
    low, high = (parse_amount(end.replace(",", "") if commas == {True} else end, unit) for end in ends)
    if re.search(r"±|\+/?-", text):
        middle, reach = Decimal(repr(low)), Decimal(repr(high))
        return float(middle - reach), float(middle + reach)
    (first, first_scale, _), (_, scale, _) = parts
    if scale and not first_scale and 0 < low <= high / 10 ** _POWERS[scale] and not _names_a_scale(unit or ""):
        if len(scale) <= 2:
            raise InputError(f"{quoted(text)} could start at {ends[0]} or {ends[0]}{scale}. Write both ends alike.")
        low = parse_amount(f"{first} {scale}", None)  # "5-8 million" has one meaning.
    if low >= 1000 and re.fullmatch(r"\d\d", ends[1]):
        raise InputError(f"{quoted(text)} has a short end. Write both in full, as in 1990..1995.")
    return low, high


def unit_in(text: str) -> str | None:
    """Return the unit that a range names."""
    currency = currency_in(text)
    named = [unit for end in _split_bounds(text) if (unit := _split_amount(end, bool(currency))[2])]
    if len(set(map(normalize_unit, named))) > 1:
        raise InputError(f"{quoted(text)} mixes units. Give both ends in one.")
    return currency or (named[-1] if named else None)


def require_no_unit(named: str | None, text: str) -> None:
    """Refuse a unit in a range for a question that has none. A currency sign is allowed."""
    if named not in (None, *CURRENCIES):
        raise InputError(f"This question has no unit. Give plain numbers, not {quoted(text)}.")


def normalize_unit(unit: str) -> str:
    """Return one spelling for `h`, `hrs` and `Hours`."""
    word = unit.strip().lower()
    for name, others in _SPELLINGS.items():
        if word in others.split():
            return name
    return word.removesuffix("s") if len(word) > 2 else word


def currency_in(text: str) -> str | None:
    return next((sign for sign in text if sign in CURRENCIES), None)


def format_quantity(value: float) -> str:
    """Format a number. Four digits get no thousands separator, as they may be a year."""
    return f"{value:,.15g}" if abs(value) >= 10_000 else f"{value:.15g}"


def _split_bounds(text: str) -> list[str]:
    parts = re.split(r"±|\+/?-", text)
    return [end.strip() for end in (parts if len(parts) == 2 else split_range(text, "4..9"))]


def _split_amount(text: str, is_money: bool) -> tuple[str, str, str]:
    """Split an amount into its digits, its scale in lower case, and its unit."""
    bare, signs = re.subn(rf"^(-?)[{CURRENCIES}] ?| ?[{CURRENCIES}]$", r"\1", text.strip().replace("−", "-"))
    scale = _SCALE_OF_MONEY if is_money or signs else _SCALE
    match = re.fullmatch(rf"({_FIGURES})({scale}(?![^\W\d]))? ?({_UNIT})?", bare[:200])
    if not match:
        raise InputError(f"{quoted(text)} is not a number. Try one like 11.5 or -3.")
    return match[1], (match[2] or "").strip().lower(), match[3] or ""


def _names_a_scale(unit: str) -> bool:
    return bool(re.search(rf"(?i)\b(?:thousand|[mb]illion|[mb]n\b)|^[{CURRENCIES}] ?[kmb]$", unit))
