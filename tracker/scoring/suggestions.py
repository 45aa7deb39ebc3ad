"""What the results of `score` and `calibration` share: they can say what a probability is worth."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass
from functools import cached_property
from typing import cast

from tracker.parsing.numbers import check_probability
from tracker.parsing.text import clean_tags
from tracker.scoring.analysis import Analysis
from tracker.scoring.conclusions import advice


@dataclass(frozen=True)
class Advised:
    analysis: InitVar[Analysis]

    def __post_init__(self, analysis: Analysis) -> None:
        vars(self)["_analysis"] = analysis  # No field, as it is no figure.

    def suggest(self, probability: float, tags: str | Iterable[str] = (), title: str = "") -> float:
        """The adjusted figure for a new question with these tags. Its title matters if it is a series'."""
        record = advice.advise_on_chance(self._recent, check_probability(probability), clean_tags(tags), title)
        return cast(float, record.suggested)

    @cached_property
    def _recent(self) -> Analysis:
        return advice.recent(vars(self)["_analysis"])
