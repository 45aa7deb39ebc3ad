"""Formats scores and other figures as text, for both the terminal and the report."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tracker.parsing.numbers import format_percent
from tracker.questions.kinds import KINDS

if TYPE_CHECKING:
    from tracker.scoring.calibration import Bucket, Calibration
    from tracker.scoring.distribution import Distribution
    from tracker.scoring.isotonic import Decomposition
    from tracker.scoring.summary import Score

NO_VALUE = "–"
_SCORED = {
    "first": "the first forecast on",
    "last": "the last forecast on",
    "every": "every forecast on",
    "time": "forecasts weighted by time on",
    "fatebook": "Fatebook's scoring of",
}


def pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_score(value: float | None) -> str:
    """Format a score to three places. The tiny offset rounds a half up despite floating-point error."""
    return NO_VALUE if value is None else f"{round(value + 1e-12, 3) + 0.0:.3f}"


def format_share(value: float | None) -> str:
    """Format a share as a whole percent, with more digits if that would pass for never or always."""
    if value is None:
        return NO_VALUE
    gap = min(value, 1 - value)
    return format_percent(round(value, 2 if gap > 0.005 or gap < 1e-12 else -math.floor(math.log10(gap))))


def format_signed(value: float | None) -> str:
    """Format a share as a whole percent with its sign, such as +12%."""
    return NO_VALUE if value is None else f"{round(value * 100):+,}%".replace("+0%", "0%")


def format_interval(ends: tuple[float, float] | None) -> str:
    return NO_VALUE if ends is None else f"{format_score(ends[0])} to {format_score(ends[1])}"


def describe_baseline(baseline: float) -> str:
    """Return what knowing nothing would have scored."""
    if round(baseline, 3) in (0.25, 0.5):
        return f"always saying 50% earns {round(baseline, 3):g}"
    return f"an even split earns {format_score(baseline)}"


def describe_scored(result: Score | Calibration) -> str:
    """Say which forecasts a figure is computed from."""
    noun = "question" if result.method == "fatebook" else f"{KINDS[result.kind].noun} question"
    return f"{_SCORED[result.method]} {pluralize(result.questions, noun)}"


def secondary_scores(score: Score) -> list[str]:
    """Return a sentence on the score of choice questions, unless the main score covers them."""
    choices = score.choices
    if not choices.questions or score.kind == "choice" or score.method == "fatebook":
        return []
    brier, skill = format_score(choices.brier), format_signed(choices.skill)
    return [f"On {pluralize(choices.questions, 'choice')}: {brier}, with skill {skill}."]


def bucket_label(bucket: Bucket) -> str:
    middle = round(bucket.center * 100)
    return f"{max(middle - 5, 0)}–{min(middle + 4, 100)}%"


def detail_rows(score: Score) -> list[tuple[str, str, str]]:
    """Return the lesser figures that have data: a name, a value and how to read it."""
    halved = " (0 to 1 scale)" if score.method == "fatebook" else ""
    first, recent = (
        None if format_score(each) == format_score(score.brier) else each
        for each in (score.first_brier, score.recent_brier)
    )
    by_time = score.time_brier if score.updated and score.method == "first" else None
    rows: list[tuple[str, Any, Callable[[Any], str], str]] = [
        ("Allowing for luck", score.brier_interval, format_interval, "where your long-run Brier score may lie"),
        ("With your updates", by_time, format_score, "each forecast weighted by how long it stood"),
        ("First forecasts", first, format_score, f"Brier score before any update{halved}"),
        ("Last 91 days", recent, format_score, "Brier score of what was resolved lately"),
        ("You expected", score.expected_brier, format_score, f"the score that your own forecasts predicted{halved}"),
        (
            "Skill vs base rate",
            score.skill_vs_base_rate,
            format_signed,
            f"against always saying {format_share(score.base_rate)}",
        ),
        ("Skill vs crowd", score.skill_vs_crowd, format_signed, "above 0 beats the crowd"),
        ("Log loss", score.log_loss, format_score, "lower is better; saying 50% earns 0.693"),
        ("Accuracy", score.accuracy, format_share, "on the right side of 50%"),
        ("Profit per bet", score.profit_per_bet, format_score, "buying YES at your own price; 0 is fair"),
    ]
    return [(name, show(value), remark) for name, value, show, remark in rows if value is not None]


def describe_outliers(calibration: Calibration) -> str:
    return (
        f"Buckets whose interval misses what you said: {calibration.outside}. "
        f"Chance alone would give about {calibration.outside_by_chance:.1f}."
    )


def decomposition_rows(parts: Decomposition) -> list[tuple[str, str, str]]:
    return [
        ("Uncertainty", format_score(parts.uncertainty), "how hard the questions were"),
        ("− Discrimination", format_score(parts.discrimination), "won by telling likely from unlikely"),
        (
            "+ Miscalibration",
            format_score(parts.miscalibration),
            f"lost to wrong odds; chance alone gives about {format_score(parts.chance_miscalibration)}",
        ),
        ("= Brier score", format_score(parts.brier), "0 is perfect"),
    ]


def describe_marks(distribution: Distribution) -> str:
    """Say what Brier score to expect from these probabilities, beside that of a constant forecast."""
    own = "" if distribution.own_brier is None else f" Your own score is {format_score(distribution.own_brier)}."
    return (
        f"If these probabilities are right, the Brier score to expect is {format_score(distribution.expected_brier)}. "
        f"Always saying {format_share(distribution.best_constant)}, their average, would then earn "
        f"{format_score(distribution.best_constant_brier)}.{own} Lower is better."
    )


def describe_fit(distribution: Distribution) -> str:
    shape = f"μ={format_score(distribution.mu)}, σ={format_score(distribution.sigma)}"
    dropped = f" Left out as below 1% or above 99%: {distribution.dropped:,}." if distribution.dropped else ""
    return f"Logit-normal fit to {pluralize(distribution.count, 'forecast')}: {shape}.{dropped}"
