"""Count the forecasts made on each day of the past year, and the current streak."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from tracker.questions.records import EPOCH
from tracker.scoring.columns import Ints

YEAR = 53 * 7


@dataclass(frozen=True)
class Activity:
    last_day: date
    daily: list[int]  # Forecasts made on each day of the year that ends on `last_day`.
    streak: int  # Days in a row with a forecast. It may end yesterday, as today is not over.
    this_week: int  # Forecasts in the seven days that end on `last_day`.
    active_days: int


def measure_activity(days: Ints, last_day: date) -> Activity:
    """Summarize `days`, which holds the day of each forecast in days since 1970."""
    days_ago = (last_day - EPOCH.date()).days - days
    counts = np.bincount(days_ago[days_ago >= 0], minlength=YEAR)
    recent = np.append(counts if counts[0] else counts[1:], 0)
    daily = counts[:YEAR][::-1]
    return Activity(last_day, daily.tolist(), int(recent.argmin()), int(counts[:7].sum()), int((daily > 0).sum()))
