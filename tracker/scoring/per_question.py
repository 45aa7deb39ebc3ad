"""What scoring says of single questions, by their ids."""

import numpy as np

from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import Columns, runs


def briers(columns: Columns) -> dict[int, float]:
    scores = Analysis(columns).scores
    return dict(zip(columns.questions.id[scores.question].tolist(), scores.brier.tolist(), strict=True))


def judged_places(columns: Columns) -> dict[int, int]:
    """Which of its forecasts is the first that counts."""
    owner = columns.forecasts.question
    counted = np.flatnonzero(columns.counts)
    first = counted[runs(owner[counted])[0]]
    places = first - runs(owner)[0][owner[first]]
    return dict(zip(columns.questions.id[owner[first]].tolist(), places.tolist(), strict=True))


def why_uncounted(columns: Columns) -> list[str | None]:
    flags = zip(columns.hindsight, columns.slip, strict=True)
    return ["hindsight" if is_late else "slip" if is_slip else None for is_late, is_slip in flags]
