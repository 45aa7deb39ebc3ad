"""Score plain arrays of probabilities and outcomes, without a journal."""

from collections.abc import Collection, Hashable

import numpy as np
from numpy.typing import ArrayLike

from tracker.errors import InputError
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import (
    NEVER,
    NO_OPTIONS,
    Columns,
    Floats,
    Ints,
    binary_forecasts,
    binary_questions,
)
from tracker.scoring.summary import Score, summarize


def evaluate(
    probabilities: ArrayLike,
    outcomes: ArrayLike,
    *,
    batches: Collection[Hashable] | None = None,
    crowd: ArrayLike | None = None,
) -> Score:
    """Score yes/no forecasts, given oldest first. The result has the names of `tracker score --json`.

    Questions with the same label in `batches` are treated as correlated. `crowd` is
    another forecaster's probabilities for the same questions. Either may have gaps (None or NaN).

    >>> round(evaluate([0.8, 0.3], [1, 0]).brier, 3)
    0.065
    """
    chance = _to_probability_array("probabilities", probabilities)
    count = len(chance)
    outcome, missing = _to_probability_array("outcomes", outcomes, count), np.full(count, np.nan)
    _require("outcomes", outcome, (outcome == 0) | (outcome == 1), "0 or 1")
    questions = binary_questions(outcome, None, **{} if batches is None else {"batch": _batch_ids(batches, count)})
    others = missing if crowd is None else _to_probability_array("crowd", crowd, count, gaps=True)
    forecasts = binary_forecasts(np.arange(count), questions.asked_at, chance, others)
    # With no dates, nothing is recent: the present is put far after every resolution.
    columns = Columns(questions, forecasts, NO_OPTIONS, now=NEVER - 1)
    return summarize(Analysis(columns))


def _to_probability_array(name: str, values: ArrayLike, count: int | None = None, *, gaps: bool = False) -> Floats:
    try:
        column = np.asarray(values, float)
    except TypeError, ValueError:
        raise InputError(f"`{name}` must hold numbers from 0 to 1.") from None
    if column.ndim != 1:
        raise InputError(f"`{name}` must be one column of numbers, not an array of shape {column.shape}.")
    _check_length(name, len(column), count)
    _require(name, column, ((column >= 0) & (column <= 1)) | (gaps & np.isnan(column)), "a number from 0 to 1")
    return column


def _require(name: str, column: Floats, is_valid: ArrayLike, expected: str) -> None:
    if not np.all(is_valid):
        index = int(np.argmin(is_valid))
        value = "NaN" if np.isnan(column[index]) else f"{column[index]:g}"
        raise InputError(f"`{name}` has {value} at position {index}. Each must be {expected}.")


def _check_length(name: str, length: int, count: int | None) -> None:
    if count is not None and length != count:
        raise InputError(f"`{name}` has length {length} and `probabilities` {count}. They must be the same.")


def _batch_ids(batches: Collection[Hashable], count: int) -> Ints:
    _check_length("batches", len(batches), count)
    first_seen: dict[Hashable, int] = {}
    # A missing label (None, NaN, pandas' NA) is not equal to itself, or compares as NA; it joins no batch.
    numbers = (
        first_seen.setdefault(label, index) if label is not None and str(label == label) == "True" else index
        for index, label in enumerate(batches)
    )
    return np.fromiter(numbers, np.int64, count)
