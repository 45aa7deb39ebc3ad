"""Puts the conclusions of scoring into sentences, for both the terminal and the report.

A finding says whether some forecasts are biased, and its verdict names the bias. A band is a range of stated
probabilities, with how often those came true. An estimate is what a stated probability is worth, going by the track
record. A series is the set of repeats of one recurring question. Other questions are one-offs.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from tracker.errors import quoted
from tracker.scoring.forecaster import MAX_TALLIED
from tracker.views.formatting import format_score, format_share, pluralize

if TYPE_CHECKING:
    from tracker.scoring.calibration import Calibration
    from tracker.scoring.conclusions.advice import TrackRecord
    from tracker.scoring.conclusions.bands import Band
    from tracker.scoring.conclusions.dates import DateSummary
    from tracker.scoring.conclusions.ranges import RangeSummary
    from tracker.scoring.conclusions.series import SeriesFinding
    from tracker.scoring.conclusions.tags import TagFinding
    from tracker.scoring.conclusions.verdict import Finding
    from tracker.scoring.history import History
    from tracker.scoring.summary import Score

type Estimator = Callable[[float], float]  # Maps a stated probability to its estimate.
MAX_NAMED = 3
# For each bias: its name in the present and the past tense, and advice.
_BIASES = {
    "overconfident": ("you are overconfident", "you were overconfident", "Move your forecasts some way toward 50%."),
    "underconfident": ("you are underconfident", "you were underconfident", "You know more than you say: be bolder."),
    "too_high": ("your probabilities run too high", "your probabilities ran too high", "Shade them down."),
    "too_low": ("your probabilities run too low", "your probabilities ran too low", "Shade them up."),
    "uneven": ("your calibration is uneven", "your calibration was uneven", None),
}
_TRENDS = {
    ("unclear", None): "",
    ("improving", "extremity"): "Your later forecasts score better, mostly because they are more extreme: "
    "the questions may just be easier.",
    ("improving", "calibration"): "Your later forecasts score better, mostly because your calibration changed.",
    ("worsening", "extremity"): "Your later forecasts score worse, mostly because they are nearer 50%: "
    "the questions may just be harder.",
    ("worsening", "calibration"): "Your later forecasts score worse, mostly because your calibration changed.",
}
_CROWD = {
    "better": "You have beaten the crowd by more than luck explains.",
    "worse": "The crowd has beaten you by more than luck explains.",
    "unclear": "Neither you nor the crowd is ahead by more than luck explains.",
}
MIN_TALLIED = 30
MIN_FOR_PERCENT = 10  # With fewer, a percentage would claim more than the counts do.
MANY_FOR_TOO_EARLY = 150


def describe_verdict(result: Score | Calibration, *, with_text: bool = True, brief: bool = False) -> str:
    """Say whether the forecasts are biased, and what to do about it.

    Without `with_text` no tag or title is named, and `brief` omits how long a verdict takes.
    """
    series = [each for each in result.series_findings if each.verdict in _BIASES][:MAX_NAMED]
    sentences = [
        _describe_bias(
            each, partial(result.suggest, title=each.title), f"On {quoted(each.title) if with_text else 'one series'} "
        )
        for each in series
    ]
    if not result.series_findings:
        return _describe_one_offs(result, with_text, brief)
    if result.finding.questions or result.finding.open:
        others = _describe_one_offs(result, with_text, brief)
        sentences.append(f"On your one-off questions, {others[0].lower()}{others[1:]}")
    return (
        " ".join(sentences) or "No bias is proven in your recurring questions, and you have no one-off ones to judge."
    )


def quoted_bands(result: Score | Calibration) -> Iterator[tuple[Band, str]]:
    """Yield each band whose counts the verdict quotes, and which questions it is of."""
    finding = result.finding
    series = [each for each in result.series_findings if each.verdict in _BIASES][:MAX_NAMED]
    yield from ((each.band, quoted(each.title, 40)) for each in series if each.band and not each.mended)
    if _is_about_tags(result):
        yield from (
            (each.band, f"#{each.tag}") for each in result.tag_findings[:MAX_NAMED] if each.band and not each.mended
        )
    elif (band := finding.band or finding.so_far) and not finding.mended:
        yield band, "one-off questions" if result.series_findings else "all questions"


def _is_about_tags(result: Score | Calibration) -> bool:
    return bool(result.tag_findings) and (result.lies_in_tags or not result.finding.is_still_biased)


def _describe_one_offs(result: Score | Calibration, with_text: bool, brief: bool) -> str:
    """Describe the one-off questions. A bias that lies in some tags is reported for those tags alone."""
    finding, biased = result.finding, result.tag_findings
    if not _is_about_tags(result):
        return _describe_finding(finding, result.suggest, brief)
    sentences = [
        _describe_bias(
            each, partial(result.suggest, tags=[each.tag]), f"On #{each.tag} " if with_text else "On one tag "
        )
        for each in biased[:MAX_NAMED]
    ]
    if more := len(biased[MAX_NAMED:]):
        sentences.append(f"So too on {pluralize(more, 'more tag')}: --tag TAG tells of each.")
    if result.lies_in_tags:
        sentences.append("No bias is proven in your other questions.")
    return " ".join(sentences)


def _describe_finding(finding: Finding, estimator: Estimator, brief: bool) -> str:
    if finding.is_biased:
        bias = _describe_bias(finding, estimator)
        if not finding.moved:
            return bias
        return f"{bias} Here, a question that was not true by its first deadline is a miss."
    if finding.suspected:
        return _describe_suspicion(finding, finding.suspected)
    if finding.could_be:
        low, high = map(format_share, finding.could_be)
        hiding = f"No bias found, though one could be hiding: {describe_band(finding.band)}."
        return f"{hiding} In the long run that could be {low} to {high}."
    return _describe_too_early(finding, brief)


def _describe_too_early(finding: Finding, brief: bool) -> str:
    so_far = ""
    if finding.so_far:
        doubts = _describe_doubts(finding.so_far)
        so_far = f"So far {_describe_counts(finding.so_far)}{f'{doubts}. That' if doubts else ', which'} may be luck. "
    basis = f" from {pluralize(finding.questions, 'settled question')}" if finding.questions and not brief else ""
    sentence = f"{so_far}Too early to judge your calibration{basis}"
    if finding.questions >= MANY_FOR_TOO_EARLY:
        return f"{sentence}: related questions share their luck, so yours count as far fewer."
    if brief:
        return f"{sentence}."
    return f"{sentence}. A large bias typically shows after 100 unrelated questions, and a mild one after 350."


def _describe_bias(finding: Finding | TagFinding | SeriesFinding, estimator: Estimator, prefix: str = "") -> str:
    name, band = finding.verdict, finding.band
    present, past, advice = _BIASES[name]
    if finding.mended:
        return _capitalize(f"{prefix}{past}, but that no longer shows in your later forecasts.")
    assert band
    stated = min(max(round(band.mean * 20) / 20, band.low), band.high)
    estimate = estimator(stated)
    # The estimate may not follow a bias that is old, or that lies in one band alone.
    share = band.judged_share
    mostly_fails, gap = share < 0.45 if band.mean > 0.5 else share > 0.55, share - band.mean
    if (estimate - stated) * gap > gap**2 / 4 and not (mostly_fails and (estimate - 0.5) * (share - 0.5) <= 0):
        advice = f"When you feel {format_share(stated)}, think {format_share(estimate)}."
    elif not advice or (name == "overconfident" and mostly_fails):  # Halfway back is no cure for that.
        advice = f"When you would say that, go well {'lower' if gap < 0 else 'higher'}."
    return _capitalize(f"{prefix}{present}: {describe_band(band)}. {advice}")


def _describe_suspicion(finding: Finding, name: str) -> str:
    """Describe a bias that open questions or moved deadlines leave unproven."""
    condition = "If the settled questions are a fair sample"
    remedies = []
    if finding.open:
        remedies.append(f"{pluralize(finding.open, 'open question')} could overturn that: resolve what you can.")
    if finding.moved:
        verb = "counts" if finding.moved == 1 else "count"
        condition = f"If the {pluralize(finding.moved, 'question')} whose deadline you moved {verb} as NO"
        remedies.append("To settle it, use `update --late` when you miss a deadline.")
    return " ".join([f"{condition}, {_BIASES[name][0]}: {describe_band(finding.band)}.", *remedies])


def band_label(band: Band) -> str:
    low, high = format_share(band.low), format_share(band.high)
    return high if low == high else f"{low[:-1]} to {high}"


def describe_band(band: Band | None) -> str:
    assert band
    if band.count < MIN_FOR_PERCENT:
        return _describe_counts(band) + _describe_doubts(band)
    counts = f"{format_share(band.share)} of the time ({band.came_true:,} of {band.count:,})"
    return f"your {band_label(band)} came true {counts}{_describe_doubts(band)}"


def _describe_counts(band: Band) -> str:
    if not band.count:
        return f"your {band_label(band)} has no answers"
    return f"your {band_label(band)} came true {band.came_true:,} of {pluralize(band.count, 'time')}"


def _describe_doubts(band: Band) -> str:
    """Say why a verdict does not take the recorded counts at face value."""
    doubts = ""
    if band.came_true_late:
        which = "but" if band.came_true == 1 else f"{band.came_true_late:,} of them"
        doubts += f", {which} only after the deadline was moved"
    if band.open_late:
        doubts += f"; {band.open_late:,} {'is' if band.open_late == 1 else 'are'} still open after a missed deadline"
    if band.answered_early:
        doubts += f"; {pluralize(band.answered_early, 'early answer')} among them will count only once due"
    return doubts


def describe_estimate(estimate: float, record: TrackRecord, with_counts: bool) -> str:
    where = f" on #{record.tag}" if record.tag else ""
    band = record.band if with_counts else None
    if record.mostly_from_others:
        counts = f" (your {band_label(band)}: {band.came_true} of {band.count})" if band else ""
        if not record.answers:
            return f"Estimate: worth about {format_share(estimate)}, going by how other people's forecasts fared."
        return f"Estimate{where}, mostly from other people: about {format_share(estimate)}{counts}."
    where += " as worded" if record.by_wording else ""
    counts = f" ({_describe_counts(band)}{_describe_doubts(band)})" if band else ", going by your record"
    return f"Estimate{where}: worth about {format_share(estimate)}{counts}."


def describe_tally(score: Score) -> str:
    """Compare the score that the estimates would have earned with the user's own. Return "" if there are too few."""
    tally = score.adjusted
    if tally.questions < MIN_TALLIED or tally.shown_brier is None or tally.shown_own_brier is None:
        return ""
    ours, theirs = format_score(tally.shown_brier), format_score(tally.shown_own_brier)
    than = (
        "the same as"
        if ours == theirs
        else "better than"
        if tally.shown_brier < tally.shown_own_brier
        else "worse than"
    )
    luck = " That may be luck." if tally.may_be_luck and ours != theirs else ""
    among = f" among your latest {MAX_TALLIED:,}" if tally.questions == MAX_TALLIED else ""
    return (
        f"On the {pluralize(tally.shown, 'question')} with an estimate{among}, "
        f"the estimate would have scored {ours}, {than} your {theirs}.{luck}"
    )


def describe_range_record(record: TrackRecord) -> str:
    held = f"Your latest ranges held the truth {record.came_true} of {record.count} times."
    return f"{held} {_describe_pace(record.factor)}" if record.factor else held


def _describe_pace(factor: float) -> str:
    return f"Things take about {factor:.2g} times as long as you expect."


def _capitalize(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]


def describe_trend(result: Score | History) -> str:
    return _TRENDS[result.trend, result.trend_cause]


def describe_crowd(score: Score) -> str:
    both = score.crowd
    if not both.questions:
        return ""
    own, theirs = format_score(both.own_brier), format_score(both.brier)
    scores = f"You {own}, the crowd {theirs}, on {pluralize(both.questions, 'question')}."
    return f"{scores} {_CROWD[score.crowd_verdict]}"


def list_caveats(score: Score) -> Iterator[str]:
    if batches := score.finding.few_batches:
        groups = "one batch" if batches == 1 else f"{batches} batches"
        yield f"These questions came in {groups}, and may have shared their luck."
    if score.overdue:
        yield f"{pluralize(score.overdue, 'question')} overdue, and so missing from the score."
    if score.unsettled:
        yield f"{pluralize(score.unsettled, 'question')} answered early: scored, but not in the verdict yet."
    if score.amended:
        yield f"{pluralize(score.amended, 'question')} amended: a forecast changed after the answer was known."


def describe_ranges(result: RangeSummary) -> str:
    lessons = {
        "too_low": "The truth runs higher than you think: move your ranges up.",
        "too_high": "The truth runs lower than you think: move your ranges down.",
    }
    return _describe_coverage(result, lessons.get(result.lean), "below", "above")


def describe_dates(result: DateSummary) -> str:
    lessons = {"too_low": "Move your ranges later.", "too_high": "Move your ranges earlier."}
    lesson = lessons.get(result.lean)
    # One end may be overrun while the typical wait is as expected.
    if lesson and result.factor and (result.factor >= 1.05 if result.lean == "too_low" else result.factor <= 0.95):
        lesson = f"{lesson} {_describe_pace(result.factor)}"
    return _describe_coverage(result, lesson, "early", "late")


def _describe_coverage(result: RangeSummary, lesson: str | None, below: str, above: str) -> str:
    """Say how often ranges held the truth. A `lesson` on which way they miss replaces the remark on their width."""
    held, under, over = (round((each or 0) * result.questions) for each in (result.inside, result.below, result.above))
    counts = (
        f"Of {pluralize(result.questions, 'range')} at {format_share(result.stated)}, {held:,} held the truth; "
        f"{under:,} came {below} and {over:,} {above}."
    )
    return f"{lesson} {counts}" if lesson else f"{_describe_width(result)} {counts}"


def _describe_width(result: RangeSummary) -> str:
    if result.verdict == "too_narrow":
        return "Your ranges are too narrow: widen them."
    if result.verdict == "too_wide":
        return "Your ranges are too wide: you can afford to tighten them."
    if result.verdict == "too_early" or not (result.could_be and result.stated):
        return "Too early to judge their width."
    low, high = result.could_be
    if low <= result.stated <= high:
        long_run = f"{format_share(low)} to {format_share(high)}"
        return f"No bias found in their width: they may hold {long_run} in the long run."
    return f"They look {'narrow' if high < result.stated else 'wide'}, but that is not yet proven."
