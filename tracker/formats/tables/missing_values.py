"""Handles outcomes that a row leaves unclear: a FALSE that may be an unticked checkbox, or no resolution time.

The functions take numpy arrays or single values. Times are microseconds, and NEVER stands for no deadline.
"""

import numpy as np

from tracker.scoring.columns import NEVER, Bools, Ints

FALSE_MEANS = "--false-means MEANING"


def may_be_unticked(closes_at: Ints | int, now: int) -> Bools:
    """Return whether a FALSE may be a box that is not ticked yet, rather than an answer."""
    return np.asarray((now < closes_at) & (closes_at < NEVER))


def unticked_cause(where: str) -> dict[str, str]:
    """Return the `Table.unsettled` item that asks the user what FALSE means."""
    doubt = "is that an unticked box (--false-means open) or an answer (--false-means no)?"
    return {FALSE_MEANS: f"{where} says FALSE before its deadline: {doubt}"}


def default_resolution_time(
    last_forecast: Ints | int, closes_at: Ints | int, has_updates: Bools | bool, now: int
) -> Ints:
    """Return the time to assume for an outcome that has no date.

    That is the deadline, if it has passed since the last forecast. Otherwise it is now for a question with several
    forecasts, so that the last one counts in the score, and the time of the forecast for a question with one.
    """
    has_closed = (last_forecast < closes_at) & (closes_at <= now)
    return np.where(has_closed, closes_at - 1, np.where(has_updates, np.maximum(now, last_forecast), last_forecast))
