"""Estimate the design effect: how much correlation between questions inflates the variance of their mean.

Questions may be correlated within a batch (usually those asked on one day), or between repeats of one title.
"""

import numpy as np

from tracker.scoring.columns import NOT_REPEATED, Floats, Ints, sum_by_label

FEW_BATCHES = 20


def design_effect(residuals: Floats, batch: Ints, title: Ints, *, if_clear: bool = False) -> float:
    """Return the variance of the residuals' sum divided by its variance under independence, and at least 1.

    With `if_clear`, correlation that is not statistically significant is ignored.
    """
    sum_of_squares = float((residuals**2).sum())
    if sum_of_squares < 1e-18:
        return 1.0
    batch_excess = float((sum_by_label(batch, residuals) ** 2).sum()) / sum_of_squares - 1
    noise_threshold = 3 * (2 / count_batches(batch)) ** 0.5 if if_clear else 0
    return (
        1
        + (batch_excess if batch_excess > noise_threshold else 0)
        + _serial_variance(residuals, title, if_clear) / sum_of_squares
    )


def count_batches(batch: Ints) -> int:
    return int(np.count_nonzero(np.bincount(batch)))


def _serial_variance(residuals: Floats, title: Ints, if_clear: bool) -> float:
    """Return the variance added by autocorrelation between successive questions with the same title.

    Under an AR(1) model with correlation r, that is 2r / (1 − r) times their sum of squares.
    """
    repeated = np.flatnonzero(title != NOT_REPEATED)
    repeated = repeated[np.argsort(title[repeated], kind="stable")]
    ordered, is_same_title = residuals[repeated], np.diff(title[repeated]) == 0
    sum_of_squares, lag_products = float((ordered**2).sum()), float((ordered[1:] * ordered[:-1])[is_same_title].sum())
    noise_threshold = 3 * sum_of_squares / max(len(ordered), 1) ** 0.5 if if_clear else 0
    return (
        sum_of_squares * 2 * lag_products / (sum_of_squares - lag_products) if lag_products > noise_threshold else 0.0
    )
