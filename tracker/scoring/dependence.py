"""How many related questions are worth one independent one."""

import numpy as np

from tracker.scoring.columns import NOT_REPEATED, Floats, Ints, sum_by_label

FEW_BATCHES = 20


def design_effect(residuals: Floats, batch: Ints, title: Ints, *, if_clear: bool = False) -> float:
    """Return the variance of the residuals' sum, over what it would be if they were independent; at least 1.

    With `if_clear`, an excess that chance could give is taken for none.
    """
    spread = float((residuals**2).sum())
    if spread < 1e-18:
        return 1.0
    in_batches = float((sum_by_label(batch, residuals) ** 2).sum()) / spread - 1
    by_chance = 3 * (2 / count_batches(batch)) ** 0.5 if if_clear else 0
    return 1 + (in_batches if in_batches > by_chance else 0) + _serial_variance(residuals, title, if_clear) / spread


def count_batches(batch: Ints) -> int:
    return int(np.count_nonzero(np.bincount(batch)))


def _serial_variance(residuals: Floats, title: Ints, if_clear: bool) -> float:
    """Return the variance added by luck that lasts from one asking of a title to the next.

    If neighbours correlate by r, and those further apart by its powers, that is 2r / (1 − r) times their own.
    """
    repeated = np.flatnonzero(title != NOT_REPEATED)
    repeated = repeated[np.argsort(title[repeated], kind="stable")]
    own, follows = residuals[repeated], np.diff(title[repeated]) == 0
    spread, shared = float((own**2).sum()), float((own[1:] * own[:-1])[follows].sum())
    by_chance = 3 * spread / max(len(own), 1) ** 0.5 if if_clear else 0
    return spread * 2 * shared / (spread - shared) if shared > by_chance else 0.0
