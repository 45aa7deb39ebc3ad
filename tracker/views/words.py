"""Figures and conclusions in plain words, the same in the terminal and on the page."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tracker.parsing.numbers import percent

if TYPE_CHECKING:
    from tracker.scoring.calibration import Calibration
    from tracker.scoring.distribution import Distribution
    from tracker.scoring.isotonic import Decomposition
    from tracker.scoring.ranges import Ranges
    from tracker.scoring.summary import Score
    from tracker.scoring.verdict import Finding

NONE = "–"
_FAULTS = {
    "overconfident": ("You are overconfident", "Move your forecasts some way toward 50%."),
    "underconfident": ("You are underconfident", "You know more than you say: be bolder."),
    "too_high": ("Your probabilities run too high", "Shade them down."),
    "too_low": ("Your probabilities run too low", "Shade them up."),
    "uneven": ("Your calibration is uneven", "Think again before you give a figure near that."),
}
_TRENDS = {
    "improving": "Your first forecasts have been scoring better: more skill, or easier questions.",
    "worsening": "Your first forecasts have been scoring worse: less skill, or harder questions.",
    "unclear": "No trend stands out from chance.",
}
_LEANS = {
    "too_low": " The truth lands above your range more than below: things take longer, or run larger, than you think.",
    "too_high": " The truth lands below your range more than above: things come in smaller than you think.",
    "unclear": "",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def decimal(value: float | None) -> str:
    return NONE if value is None else f"{round(value, 3) + 0.0:.3f}"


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
    return f"50% or an even split earns {decimal(baseline)}"


def evidence(score: Score) -> str:
    interval = between(score.brier_interval)
    return f"From {count(score.questions, 'question')}. Allowing for luck, your true score is {interval}."


def verdict(finding: Finding) -> str:
    if finding.more_needed:
        return f"Too early to judge your calibration: that takes about {count(finding.more_needed, 'more question')}."
    yours = f"your {share(finding.stated)}"
    if finding.could_be:
        low, high = map(share, finding.could_be)
        return f"No fault found, though one could be hiding: {yours} may really mean anything from {low} to {high}."
    fault, advice = _FAULTS[finding.verdict]
    return f"{fault}: {yours} has behaved like {share(finding.behaved_like)}. {advice}"


def trend(name: str) -> str:
    return _TRENDS[name]


def caveats(score: Score) -> Iterator[str]:
    if score.overdue:
        yield f"{count(score.overdue, 'question')} overdue, and so missing from the score."
    if score.unsettled:
        yield f"{count(score.unsettled, 'question')} answered early: scored, but not in the verdict yet."
    if score.amended:
        yield f"{count(score.amended, 'question')} amended: a forecast changed after the answer was known."


def details(score: Score) -> list[tuple[str, str, str]]:
    """The lesser figures that have data: a name, a value and how to read it."""
    halved = " (0 to 1 scale)" if score.method == "fatebook" else ""
    first, recent = (
        None if decimal(each) == decimal(score.brier) else each for each in (score.first_brier, score.recent_brier)
    )
    rows = [
        ("First forecasts", first, decimal, f"Brier score before any update{halved}"),
        ("Last 91 days", recent, decimal, "Brier score of what was resolved lately"),
        ("If calibrated", score.expected_brier, decimal, f"what such forecasts should score{halved}"),
        ("Skill vs base rate", score.skill_vs_base_rate, signed, f"against always saying {share(score.base_rate)}"),
        ("Skill vs crowd", score.skill_vs_crowd, signed, "above 0 beats the crowd"),
        ("Log loss", score.log_loss, decimal, "lower is better; saying 50% earns 0.693"),
        ("Accuracy", score.accuracy, share, "on the right side of 50%"),
        ("Profit per bet", score.profit_per_bet, decimal, "buying YES at your own price; 0 is fair"),
    ]
    return [(name, show(value), remark) for name, value, show, remark in rows if value is not None]


def range_figures(ranges: Ranges) -> str:
    return (
        f"On {count(ranges.questions, 'question')} at {share(ranges.stated)} confidence, the truth fell inside "
        f"{share(ranges.inside)} of the time, below {share(ranges.below)} and above {share(ranges.above)}."
    )


def range_verdict(ranges: Ranges) -> str:
    low, high = map(share, ranges.could_be or (None, None))
    hold = f"first ranges hold the truth {low} to {high} of the time."
    width = {
        "too_early": f"Too early to judge their width: that takes about {ranges.more_needed} more.",
        "no_fault_found": f"No fault found in their width, though one could be hiding: {hold}",
        "too_narrow": f"Your ranges are too narrow: {hold} Widen them.",
        "too_wide": f"Your ranges are too wide: {hold} You can afford to tighten them.",
    }
    return width[ranges.verdict] + _LEANS[ranges.lean]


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
        ("= Brier score", decimal(parts.brier), "with every forecast counted once"),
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
