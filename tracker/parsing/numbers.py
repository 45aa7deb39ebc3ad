"""Parses, validates and formats probabilities and whole numbers."""

import math
import re
from decimal import Decimal
from functools import lru_cache
from numbers import Real

from tracker.errors import InputError, quoted

CURRENCIES = "£$€¥₹"
PLAIN = r"(?:\d{1,30}(?:[.,]\d{0,30})?|[.,]\d{1,30})"
_SINGLE = re.compile(rf"({PLAIN}) ?(%|percent|per cent)?")
_RATIO = re.compile(r"([\d.,]{1,30}) ?(/|:|in|out of) ?([\d.,]{1,30})")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


def parse_probability(text: str) -> float:
    """Read `70`, `70%`, `0.7`, `7/10`, `7 in 10` or `7:3` as 0.7. Decimal keeps 99.9 exactly 0.999."""
    typed = " ".join(text.lower().split())
    if single := _SINGLE.fullmatch(typed):
        value = Decimal(single[1].replace(",", "."))
        if value == 1 and not single[2]:
            raise InputError(f"{quoted(text)} could mean 1% or 100%. Say 1% or 100%.")
        chance = value / 100 if single[2] or value > 1 else value
    elif ratio := _RATIO.fullmatch(typed):
        chance = _from_ratio(_ratio_term(ratio[1]), ratio[2], _ratio_term(ratio[3]), text)
    else:
        raise _not_a_probability(text)
    if chance > 1:
        raise _not_a_probability(text)
    return float(chance)


def _from_ratio(first: Decimal, sign: str, second: Decimal, text: str) -> Decimal:
    if sign == "/" and first and first + second == 100:
        raise InputError(f"{quoted(text)} totals 100, so it may be odds. Say {first}% or {first}:{second}.")
    whole = first + second if sign == ":" else second
    if not whole:
        raise _not_a_probability(text)
    return first / whole


def _ratio_term(text: str) -> Decimal:
    if THOUSANDS.fullmatch(text):
        return Decimal(text.replace(",", ""))
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise InputError(f"{quoted(text)} could be a decimal or thousands. Leave the separator out.")
    if not re.fullmatch(PLAIN, text):
        raise _not_a_probability(text)
    return Decimal(text.replace(",", "."))


def _not_a_probability(text: str) -> InputError:
    if ".." in text:
        return InputError(f"{quoted(text)} is not a probability. A range goes after --range.")
    return InputError(f"{quoted(text)} is not a probability from 0 to 100%. Try 70, 0.7, 7/10 or 7:3.")


def check_probability(value: object) -> float:
    """Check a probability passed from Python, which must be a number from 0 to 1."""
    chance = check_number(value)
    if not 0 <= chance <= 1:
        raise InputError(f"A probability is a number from 0 to 1, not {value}. Write 70% as 0.7.")
    return chance


def check_number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, float | Real | Decimal):
        raise InputError(f"{quoted(value)} is not a number. Pass one such as 0.7.")
    if not -1e300 < float(value) < 1e300:
        raise InputError(f"{quoted(value)} is not a finite number. Pass one such as 0.7.")
    return float(value) + 0.0  # Turns -0.0 into 0.0.


def parse_whole_number(text: str, description: str) -> int:
    if not re.fullmatch(r"#?\d{1,15}", text.strip()):
        raise InputError(f"{quoted(text)} is not {description}. Give a whole number, such as 12.")
    return int(text.strip().removeprefix("#"))


def split_range(text: str, example: str) -> list[str]:
    """Split a range such as `4..9` into the text of its two ends. `example` is for the error message."""
    ends = re.split(r"\.\.| to ", re.sub(r"(?i)^between (.*) and ", r"\1..", text))
    if len(ends) == 1:
        ends = re.split(rf"(?<=[\da-z%°{CURRENCIES}])(?<!\de) ?[-–] ?(?=[\d.{CURRENCIES}])", text, flags=re.I)
    if len(ends) != 2 or "..." in text or not all(end.strip() for end in ends):
        raise InputError(f"{quoted(text)} is not a range. Put two dots between its ends, as in {example}.")
    return ends


def parse_probability_range(text: str) -> tuple[float, float]:
    """Read `60..80`, or one probability as a range that holds only itself."""
    low, high = map(parse_probability, split_range(text, "60..80") if ".." in text else (text, text))
    if low > high:
        raise InputError(f"{quoted(text)} runs backward. Put the lower probability first.")
    return low, high


@lru_cache(maxsize=1024)
def format_percent(chance: float) -> str:
    """Format a probability, with enough digits that only a certainty shows as 0% or 100%."""
    value = chance * 100
    places = 2 if math.isclose(value, round(value, 2), abs_tol=1e-9) else 1
    while 0 < chance < 1 and round(value, places) in (0, 100) and places < 16:
        places += 1
    if 0 < chance < 1 and round(value, places) in (0, 100):
        return f"{value:.0e}%"
    return f"{value:.{places}f}".rstrip("0").rstrip(".") + "%"
