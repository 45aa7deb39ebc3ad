"""The user's days for whole columns of moments, found by asking the clock once a day rather than once a moment.

Moments are microseconds since 1970, and days are counted from 1970.
"""

from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from tracker import clock
from tracker.questions.records import EPOCH, as_day

type Ints = NDArray[np.int64]


def microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // clock.TICK


def starts_of(days: Ints) -> Ints:
    distinct, each = np.unique(days, return_inverse=True)
    starts = [microseconds(clock.start_of(as_day(day))) for day in distinct.tolist()]
    return np.array(starts, np.int64)[each]


def days_of(moments: Ints) -> Ints:
    in_utc = np.unique_counts(moments // (timedelta(days=1) // clock.TICK)).values
    days = np.unique_counts(in_utc + np.array([[-1], [0], [1]])).values
    return days[np.searchsorted(starts_of(days), moments, side="right") - 1]
