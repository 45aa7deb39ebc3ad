"""Add a `suggest` method, which corrects a probability for past bias, to the `Score` and `Calibration` results."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass
from functools import cached_property
from typing import cast

from tracker.parsing.numbers import check_probability
from tracker.parsing.text import clean_tags
from tracker.scoring.analysis import Analysis
from tracker.scoring.conclusions import advice


@dataclass(frozen=True)
class SuggestMixin:
    analysis: InitVar[Analysis]

    def __post_init__(self, analysis: Analysis) -> None:
        vars(self)["_analysis"] = analysis  # It is not a dataclass field, so it stays out of the JSON.

    def suggest(self, probability: float, tags: str | Iterable[str] = (), title: str = "") -> float:
        """Return `probability` corrected for the bias in past answers, for a new question with these tags and title."""
        estimate = advice.estimate_probability(self._recent, check_probability(probability), clean_tags(tags), title)
        return cast(float, estimate.record.suggested)

    @cached_property
    def _recent(self) -> Analysis:
        return advice.recent_analysis(vars(self)["_analysis"])
