"""A saved reply of Manifold's /v0/markets. Its prices are not the user's forecasts."""

from tracker.errors import InputError
from tracker.formats.source import Source
from tracker.parsing.numbers import check_number, check_probability


def recognises(source: Source) -> bool:
    markets = source.documents[0] if source.documents else None
    return isinstance(markets, list) and any(isinstance(each, dict) and "outcomeType" in each for each in markets[:1])


def read(source: Source) -> None:
    if recognises(source):
        raise InputError(
            "These are Manifold's prices, not your forecasts. See them with `tracker distribution --file`,\n"
            "or record a price beside a forecast of your own with --crowd."
        )


def prices(source: Source, min_bettors: int) -> list[float]:
    found = []
    for number, market in enumerate(source.documents[0], 1):
        try:
            if market["outcomeType"] == "BINARY" and check_number(market.get("uniqueBettorCount") or 0) >= min_bettors:
                found.append(check_probability(market["probability"]))  # Not `p`, a market maker's parameter.
        except (InputError, KeyError, TypeError):
            raise InputError(f"Market {number} lacks a type, a bettor count or a price. Save the file again.") from None
    return found
