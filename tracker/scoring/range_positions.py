"""Compute where each true value fell relative to its forecast range, for the report's chart of ranges."""

import numpy as np

from tracker.questions.kinds.base import Measure
from tracker.scoring.analysis import Analysis

MAX_SHOWN = 30


def outcome_positions(analysis: Analysis, measure: Measure) -> list[float]:
    """Return where the truth fell in each recent first range, oldest first: 0 is the low end and 1 the high end."""
    columns, forecasts = analysis.columns, analysis.columns.forecasts
    firsts = analysis.first_forecasts[columns.measure[analysis.first_forecasts] == measure]
    firsts = firsts[~np.isnan(columns.questions.outcome[forecasts.question[firsts]])][-MAX_SHOWN:]
    low, high, truth = (
        forecasts.low[firsts],
        forecasts.high[firsts],
        columns.questions.outcome[forecasts.question[firsts]],
    )
    with np.errstate(all="ignore"):  # A range may be a single point.
        positions: list[float] = np.nan_to_num((truth - low) / (high - low), nan=0.5).tolist()
    return positions
