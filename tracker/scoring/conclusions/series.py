"""Questions that come round so often that they would swamp the rest. Each is judged on its own."""

from dataclasses import dataclass

import numpy as np

from tracker.scoring.columns import NOT_REPEATED, Bools, Columns, IndexGroups
from tracker.scoring.conclusions.bands import Band
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.conclusions.verdict import judge_calibration
from tracker.scoring.groups import group_indexes

MIN_REPEATS, DOMINANT_SHARE = 20, 0.2
TESTS_PER_SERIES = 4  # This keeps the false alarms of all series together under 1%.


@dataclass(frozen=True)
class SeriesFinding:
    title: str
    verdict: str
    questions: int
    mended: bool
    band: Band | None


def find_series(columns: Columns, among: Bools) -> IndexGroups:
    """Return the indexes of each series' questions, by the name of the series or the title in lower case."""
    asked = columns.questions
    recurs = among & asked.series.astype(bool)
    members: dict[str, list[int]] = {}
    for index, series in zip(np.flatnonzero(recurs).tolist(), asked.series[recurs].tolist(), strict=True):
        members.setdefault(series, []).append(index)

    repeated = among & ~recurs & (asked.title != NOT_REPEATED)
    askings, total = np.bincount(asked.title[repeated], minlength=1), int(among.sum())
    swamping = np.flatnonzero((askings >= max(MIN_REPEATS, DOMINANT_SHARE * total)) & (askings < total))
    indexes = np.flatnonzero(repeated & np.isin(asked.title, swamping))
    for own in group_indexes(asked.title[indexes]).values():
        members.setdefault(asked.name[indexes[own[0]]].lower(), []).extend(indexes[own].tolist())
    return {key: np.sort(own) for key, own in members.items()}


def judge_series(title: str, evidence: Evidence, how_many: int) -> SeriesFinding:
    finding = judge_calibration(evidence, TESTS_PER_SERIES * how_many)
    return SeriesFinding(title, finding.verdict, finding.questions, finding.mended, finding.band)
