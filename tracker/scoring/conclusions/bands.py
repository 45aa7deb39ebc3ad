"""The five bands of probability in which a conclusion is quoted."""

from dataclasses import dataclass

import numpy as np

from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.groups import group_indexes

# 20% and 80% belong to the outer bands, and 40% and 60% to the next.
EDGES = np.array([0.205, 0.405, 0.595, 0.795])


@dataclass(frozen=True)
class Band:
    low: float  # The lowest and the highest probability that was stated in it.
    high: float
    mean: float
    count: int
    came_true: int

    @property
    def share(self) -> float:
        return self.came_true / self.count


def count_bands(sample: Sample) -> dict[int, Band]:
    """Return the bands that hold any forecast, by their number from 0 to 4."""
    bands = {}
    for number, members in group_indexes(np.searchsorted(EDGES, sample.probability).astype(np.int8)).items():
        said, hits = sample.probability[members], int(sample.outcome[members].sum())
        bands[number] = Band(float(said.min()), float(said.max()), round(float(said.mean()), 12), len(said), hits)
    return bands
