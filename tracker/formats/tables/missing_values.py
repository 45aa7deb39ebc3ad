"""Two rules for what a row leaves unsaid. Each serves a column of rows and a single question alike.

Times are microseconds, and NEVER stands for no deadline.
"""

import numpy as np

from tracker.scoring.columns import NEVER, Flags, Ints

FALSE_MEANS = "--false-means MEANING"


def may_be_unticked(closes_at: Ints | int, now: int) -> Flags:
    """Whether a FALSE may be a box that is not ticked yet, rather than an answer."""
    return np.asarray((now < closes_at) & (closes_at < NEVER))


def unticked_cause(where: str) -> dict[str, str]:
    doubt = "is that an unticked box (--false-means open) or an answer (--false-means no)?"
    return {FALSE_MEANS: f"{where} says FALSE before its deadline: {doubt}"}


def undated_resolution(last_forecast: Ints | int, closes_at: Ints | int, has_updates: Flags | bool, now: int) -> Ints:
    """The deadline if it has passed, or else a time that leaves the last forecast its weight."""
    has_closed = (last_forecast < closes_at) & (closes_at <= now)
    return np.where(has_closed, closes_at - 1, np.where(has_updates, np.maximum(now, last_forecast), last_forecast))
