"""Reads market prices from a saved response of Manifold's /v0/markets API. They are not imported as forecasts."""

from typing import Any

from tracker.errors import InputError
from tracker.formats.reading import FileContents
from tracker.formats.source import SourceFile
from tracker.parsing.numbers import check_number, check_probability


def read(source: SourceFile) -> FileContents | None:
    match source.documents:
        case [[{"outcomeType": _}, *_] as markets]:
            parsed = (_parse_market(number, market) for number, market in enumerate(markets, 1))
            return FileContents("Manifold's markets", [], markets=list(filter(None, parsed)))
    return None


def _parse_market(number: int, market: Any) -> tuple[float, float] | None:
    """Return a yes/no market's price and number of bettors, or None for any other type of market."""
    try:
        if str(market["outcomeType"]).strip().upper() != "BINARY":
            return None
        # The price is not `p`, which is a market maker's parameter.
        return check_probability(market["probability"]), check_number(market.get("uniqueBettorCount") or 0)
    except InputError, KeyError, TypeError:
        raise InputError(f"Market {number} lacks a type, a bettor count or a price. Save the file again.") from None
