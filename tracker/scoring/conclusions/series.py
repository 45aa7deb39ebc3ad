"""Find series of repeated questions, and test each for bias separately so that it cannot swamp the rest.

A series is a recurring question, or a title that is asked at least 20 times and makes up a fifth of all questions.
"""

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
    """The result of testing one series for bias. The fields after `title` are those of `Finding`."""

    title: str
    verdict: str
    questions: int
    mended: bool
    band: Band | None


def find_series(columns: Columns, among: Bools) -> IndexGroups:
    """Return the indexes of each series' questions, by the name of the series or the title in lower case."""
    questions = columns.questions
    recurs = among & questions.series.astype(bool)
    members: dict[str, list[int]] = {}
    for index, series in zip(np.flatnonzero(recurs).tolist(), questions.series[recurs].tolist(), strict=True):
        members.setdefault(series, []).append(index)

    repeated = among & ~recurs & (questions.title != NOT_REPEATED)
    askings, total = np.bincount(questions.title[repeated], minlength=1), int(among.sum())
    dominant_titles = np.flatnonzero((askings >= max(MIN_REPEATS, DOMINANT_SHARE * total)) & (askings < total))
    indexes = np.flatnonzero(repeated & np.isin(questions.title, dominant_titles))
    for group in group_indexes(questions.title[indexes]).values():
        members.setdefault(questions.name[indexes[group[0]]].lower(), []).extend(indexes[group].tolist())
    return {key: np.sort(group) for key, group in members.items()}


def judge_series(title: str, evidence: Evidence, series_count: int) -> SeriesFinding:
    finding = judge_calibration(evidence, TESTS_PER_SERIES * series_count)
    return SeriesFinding(title, finding.verdict, finding.questions, finding.mended, finding.band)
