"""Figures in plain words, the same in the terminal and on the page."""

import math
from typing import TYPE_CHECKING

from tracker.parsing.numbers import percent
from tracker.questions.kinds import KINDS

if TYPE_CHECKING:
    from tracker.scoring.calibration import Bucket, Calibration
    from tracker.scoring.distribution import Distribution
    from tracker.scoring.isotonic import Decomposition
    from tracker.scoring.summary import Score

NONE = "–"
_SCORED = {
    "first": "the first forecast on",
    "last": "the last forecast on",
    "every": "every forecast on",
    "time": "forecasts weighted by time on",
    "fatebook": "Fatebook's scoring of",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def decimal(value: float | None) -> str:
    """The nudge rounds a half up, whichever side of it float dust has left the value."""
    return NONE if value is None else f"{round(value + 1e-12, 3) + 0.0:.3f}"


def share(value: float | None) -> str:
    """A whole percent, unless that would pass for never or always."""
    if value is None:
        return NONE
    gap = min(value, 1 - value)
    return percent(round(value, 2 if gap > 0.005 or gap < 1e-12 else -math.floor(math.log10(gap))))


def signed(value: float | None) -> str:
    return NONE if value is None else f"{round(value * 100):+,}%".replace("+0%", "0%")


def between(ends: tuple[float, float] | None) -> str:
    return NONE if ends is None else f"{decimal(ends[0])} to {decimal(ends[1])}"


def yardstick(baseline: float) -> str:
    """What knowing nothing would have scored."""
    if round(baseline, 3) in (0.25, 0.5):
        return f"always saying 50% earns {round(baseline, 3):g}"
    return f"an even split earns {decimal(baseline)}"


def scored(result: Score | Calibration) -> str:
    """Which forecasts a figure is of."""
    noun = "question" if result.method == "fatebook" else f"{KINDS[result.kind].noun} question"
    return f"{_SCORED[result.method]} {count(result.questions, noun)}"


def evidence(score: Score) -> str:
    return f"From {scored(score)}. Allowing for luck, your true score is {between(score.brier_interval)}."


def beside_the_headline(score: Score) -> list[str]:
    lines = []
    if score.updated and score.method == "first":
        lines.append(f"With your updates, weighted by time: {decimal(score.time_brier)}.")
    if score.choices.questions and score.kind != "choice" and score.method != "fatebook":
        choices = score.choices
        lines.append(
            f"On {count(choices.questions, 'choice')}: {decimal(choices.brier)}, with skill {signed(choices.skill)}."
        )
    return lines


def span(bucket: Bucket) -> str:
    middle = round(bucket.center * 100)
    return f"{max(middle - 5, 0)}–{min(middle + 4, 100)}%"


def details(score: Score) -> list[tuple[str, str, str]]:
    """The lesser figures that have data: a name, a value and how to read it."""
    halved = " (0 to 1 scale)" if score.method == "fatebook" else ""
    first, recent = (
        None if decimal(each) == decimal(score.brier) else each for each in (score.first_brier, score.recent_brier)
    )
    rows = [
        ("First forecasts", first, decimal, f"Brier score before any update{halved}"),
        ("Last 91 days", recent, decimal, "Brier score of what was resolved lately"),
        ("You expected", score.expected_brier, decimal, f"the score that your own forecasts predicted{halved}"),
        ("Skill vs base rate", score.skill_vs_base_rate, signed, f"against always saying {share(score.base_rate)}"),
        ("Skill vs crowd", score.skill_vs_crowd, signed, "above 0 beats the crowd"),
        ("Log loss", score.log_loss, decimal, "lower is better; saying 50% earns 0.693"),
        ("Accuracy", score.accuracy, share, "on the right side of 50%"),
        ("Profit per bet", score.profit_per_bet, decimal, "buying YES at your own price; 0 is fair"),
    ]
    return [(name, show(value), remark) for name, value, show, remark in rows if value is not None]


def strays(calibration: Calibration) -> str:
    return (
        f"Buckets whose interval misses what you said: {calibration.outside}. "
        f"Chance alone would give about {calibration.outside_by_chance:.1f}."
    )


def decomposition(parts: Decomposition) -> list[tuple[str, str, str]]:
    return [
        ("Uncertainty", decimal(parts.uncertainty), "how hard the questions were"),
        ("− Discrimination", decimal(parts.discrimination), "won by telling likely from unlikely"),
        (
            "+ Miscalibration",
            decimal(parts.miscalibration),
            f"lost to wrong odds; chance alone gives about {decimal(parts.chance_miscalibration)}",
        ),
        ("= Brier score", decimal(parts.brier), "0 is perfect"),
    ]


def good_score(spread: Distribution) -> str:
    return (
        f"If these probabilities are right, the best Brier score to expect is {decimal(spread.expected_brier)}. "
        f"Always saying {share(spread.best_constant)}, the best single guess, earns "
        f"{decimal(spread.best_constant_brier)}. A good score on such questions lies between the two."
    )


def fit(spread: Distribution) -> str:
    shape = f"μ={decimal(spread.mu)}, σ={decimal(spread.sigma)}"
    dropped = f" Left out as below 1% or above 99%: {spread.dropped:,}." if spread.dropped else ""
    return f"Logit-normal fit to {count(spread.count, 'forecast')}: {shape}.{dropped}"
