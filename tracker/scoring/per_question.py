"""Look up scoring details of individual questions: the Brier score, and which forecasts count towards it."""

import numpy as np

from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import Columns, find_runs


def brier_by_id(columns: Columns) -> dict[int, float]:
    scores = Analysis(columns).scores
    return dict(zip(columns.questions.id[scores.question].tolist(), scores.brier.tolist(), strict=True))


def scored_index_by_id(columns: Columns) -> dict[int, int]:
    """Return the index of each question's first forecast that counts, by question id."""
    owner = columns.forecasts.question
    counted = np.flatnonzero(columns.counts)
    first = counted[find_runs(owner[counted])[0]]
    indexes = first - find_runs(owner)[0][owner[first]]
    return dict(zip(columns.questions.id[owner[first]].tolist(), indexes.tolist(), strict=True))


def why_uncounted(columns: Columns) -> list[str | None]:
    """Return why each forecast is not scored, or None if it is not ruled out.

    "hindsight" means that it was made after the resolution, and "slip" that it was replaced within a minute.
    """
    flags = zip(columns.hindsight, columns.slip, strict=True)
    return ["hindsight" if is_hindsight else "slip" if is_slip else None for is_hindsight, is_slip in flags]
