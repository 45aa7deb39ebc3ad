"""A saved reply of Manifold's /v0/markets. Its prices can be described, but are not the user's forecasts."""

from typing import Any

from tracker.errors import InputError
from tracker.formats.source import Source
from tracker.parsing.numbers import check_number, check_probability


class MarketsError(InputError):
    """The file holds markets. A command that can use them takes their `prices`."""

    def __init__(self, markets: list[Any]) -> None:
        self._markets = markets
        super().__init__(
            "These are Manifold's prices, not your forecasts. See them with `tracker distribution --file`,\n"
            "or record a price beside a forecast of your own with --crowd."
        )

    def prices(self, min_bettors: int) -> list[float]:
        found = []
        for number, market in enumerate(self._markets, 1):
            try:
                is_binary = str(market["outcomeType"]).strip().upper() == "BINARY"
                if is_binary and check_number(market.get("uniqueBettorCount") or 0) >= min_bettors:
                    found.append(check_probability(market["probability"]))  # Not `p`, a market maker's parameter.
            except (InputError, KeyError, TypeError):
                raise InputError(
                    f"Market {number} lacks a type, a bettor count or a price. Save the file again."
                ) from None
        return found


def read(source: Source) -> None:
    match source.documents:
        case [[{"outcomeType": _}, *_] as markets]:
            raise MarketsError(list(markets))
