"""Group questions by tag, by period of asking, or by horizon (the time from asking to the deadline).

Each function returns the array indexes of every group's members.
"""

import numpy as np
from numpy.typing import NDArray

from tracker.errors import check_choice
from tracker.scoring.columns import NO_DEADLINE, Columns, IndexGroups, Ints, find_runs

PERIODS = {"month": 1, "quarter": 3, "year": 12}
GROUPINGS = ("tag", "horizon", *PERIODS)
_HORIZONS = {
    "up to a week": 7,
    "up to a month": 31,
    "up to a quarter": 92,
    "up to a year": 366,
    "over a year": NO_DEADLINE // 2,
    "no deadline": NO_DEADLINE * 2,
}


def group_questions(columns: Columns, grouping: str) -> IndexGroups:
    grouping, questions = check_choice(grouping, GROUPINGS, "--group"), columns.questions
    if grouping in PERIODS:
        return by_period(questions.asked_on, grouping)
    return columns.tags if grouping == "tag" else _by_horizon(questions.due - questions.asked_on)


def by_period(days: Ints, period: str) -> IndexGroups:
    length = PERIODS[check_choice(period, PERIODS, "--per")]
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    members = {}
    for number, positions in group_indexes(months // length).items():
        year, month = divmod(1970 * 12 + number * length, 12)
        members[{1: f"{year}-{month + 1:02}", 3: f"{year}-Q{month // 3 + 1}", 12: f"{year}"}[length]] = positions
    return members


def _by_horizon(days_to_deadline: Ints) -> IndexGroups:
    names, bands = list(_HORIZONS), np.searchsorted(list(_HORIZONS.values()), days_to_deadline)
    return {names[band]: positions for band, positions in group_indexes(bands).items()}


def group_indexes(labels: NDArray[np.integer]) -> dict[int, Ints]:
    order = np.argsort(labels, kind="stable")
    starts, _ = find_runs(labels[order].astype(np.int64))
    return dict(zip(labels[order[starts]].tolist(), np.split(order, starts[1:]), strict=False))
