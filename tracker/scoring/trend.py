"""Are the scores of first forecasts getting better or worse?"""

import math

import numpy as np

from tracker.scoring.evidence import Sample
from tracker.scoring.intervals import widening

FEWEST = 40
# Far above the usual 2, because people look again after every question. The bar is lowest at about a
# year's worth of questions and rises either side, which keeps the false alarms of all looks bounded.
STANDARD_ERRORS, LOWEST_AT = 3.15, 200


def trend(samples: list[Sample]) -> str:
    """Compare the earlier half with the later half, in each reading of the record."""
    if len(samples[0]) < FEWEST:
        return "unclear"
    changes = [_change(sample) for sample in samples]
    bar = math.sqrt(STANDARD_ERRORS**2 + 2.5 * abs(math.log(len(samples[0]) / LOWEST_AT)))
    return "improving" if max(changes) <= -bar else "worsening" if min(changes) >= bar else "unclear"


def _change(sample: Sample) -> float:
    """The later half's mean score less the earlier half's, in standard errors."""
    scores, half = (sample.probability - sample.outcome) ** 2, len(sample) // 2
    earlier, later = scores[:half], scores[half:]
    parts = np.concatenate([(earlier.mean() - earlier) / len(earlier), (later - later.mean()) / len(later)])
    effect = widening(parts, sample.batch, sample)
    # Scores that never vary would make any change look certain, so allow for one surprise not yet seen.
    variance = (parts**2).sum() * effect + (0.5 * effect / half) ** 2
    return float((later.mean() - earlier.mean()) / math.sqrt(variance))
