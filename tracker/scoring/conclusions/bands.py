"""Count outcomes in five bands of stated probability, which conclusions quote as examples.

The bands are up to 20%, up to 40%, the middle, from 60% and from 80%.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracker.scoring.columns import Floats
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.groups import group_indexes

# 20% and 80% belong to the outer bands, and 40% and 60% to the next.
EDGES = np.array([0.205, 0.405, 0.595, 0.795])


@dataclass(frozen=True)
class Band:
    """The outcomes of the forecasts in one band.

    `count` and `came_true` are as recorded, and match the calibration table. Tests for bias use the `judged_` figures,
    which take each question as it stood at its first deadline.
    """

    low: float  # The lowest and the highest probability that was stated in it.
    high: float
    mean: float
    count: int
    came_true: int
    came_true_late: int  # How many of those came true only after the deadline was moved.
    answered_early: int  # How many of `count` were answered ahead of a deadline that is still to come.
    open_late: int  # How many more are still open, having missed their first deadline.
    judged_count: int  # This leaves out the early answers, and includes the open ones that are late.
    judged_share: float  # The share of those that came true by their first deadline.

    @property
    def share(self) -> float:
        return self.came_true / self.count


def band_numbers(probability: Floats) -> NDArray[np.int8]:
    numbers: NDArray[np.int8] = (probability > EDGES[:, None]).sum(axis=0, dtype=np.int8)
    return numbers


def count_bands(evidence: Evidence) -> dict[int, Band]:
    """Return the bands that hold any judged forecast, by their number from 0 to 4."""
    bands = {}
    for number, members in group_indexes(band_numbers(evidence.sample.probability)).items():
        in_band = evidence.where(members)
        judged, came_true = in_band.late_as_no, in_band.is_answered & (in_band.sample.outcome == 1)
        if not len(judged):
            continue
        stated = in_band.sample.probability[in_band.is_answered | in_band.is_late]
        bands[number] = Band(
            low=float(stated.min()),
            high=float(stated.max()),
            mean=round(float(judged.probability.mean()), 12),
            count=int(in_band.is_answered.sum()),
            came_true=int(came_true.sum()),
            came_true_late=int((came_true & in_band.is_late).sum()),
            answered_early=int((in_band.is_answered & ~in_band.is_settled & ~in_band.is_late).sum()),
            open_late=int((in_band.is_late & ~in_band.is_answered).sum()),
            judged_count=len(judged),
            judged_share=float(judged.outcome.mean()),
        )
    return bands
