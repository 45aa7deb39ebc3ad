"""Converts between numpy arrays of moments and of days in the user's time zone.

Moments are microseconds since 1970, and days are counted from 1970. For speed, the time zone is looked up once for each
distinct day rather than for each moment.
"""

from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from tracker import clock
from tracker.questions.records import as_day, to_microseconds


def day_starts(days: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the moment at which each local day starts."""
    distinct, inverse = np.unique(days, return_inverse=True)
    starts = [to_microseconds(clock.start_of(as_day(day))) for day in distinct.tolist()]
    return np.array(starts, np.int64)[inverse]


def local_days_of(moments: NDArray[np.int64]) -> NDArray[np.int64]:
    in_utc = np.unique_counts(moments // (timedelta(days=1) // clock.TICK)).values
    days = np.unique_counts(in_utc + np.array([[-1], [0], [1]])).values
    return days[np.searchsorted(day_starts(days), moments, side="right") - 1]
