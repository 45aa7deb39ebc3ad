"""Draws the results of `score`, `calibration`, `history`, `distribution` and `tags` in the terminal.

A bucket holds the forecasts near one probability. A band is the range of probabilities that the verdict on bias cites.
"""

from typing import TYPE_CHECKING

from tracker import clock
from tracker.parsing.days import format_day
from tracker.shell import inline_command
from tracker.views import conclusions, formatting, text_charts
from tracker.views.formatting import format_score, format_share, format_signed, pluralize
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.scoring.calibration import Bucket, Calibration, CalibrationPeriod
    from tracker.scoring.distribution import Distribution
    from tracker.scoring.history import History
    from tracker.scoring.summary import Group, Score

LABEL_WIDTH = len("95–100%")


def render_score(screen: Screen, result: Score, details: bool = False, is_filtered: bool = False) -> None:
    if result.baseline is None:
        if not (result.ranges.questions or result.dates.questions):
            _render_no_scores(screen, result, is_filtered)
    else:
        method = "" if result.method == "first" else f" ({result.method})"
        headline = [
            (
                f"Brier score{method}",
                format_score(result.brier),
                f"0 is perfect; {formatting.describe_baseline(result.baseline)}",
            ),
            ("Skill", format_signed(result.skill), "above 0 beats a coin; 100% is perfect"),
        ]
        screen.figures(headline, "bold")
        screen.paragraph(conclusions.describe_verdict(result), "accent")
        screen.gap()
        for line in (f"From {formatting.describe_scored(result)}.", *formatting.secondary_scores(result)):
            screen.paragraph(line, "dim")
        for line in filter(
            None,
            [
                conclusions.describe_trend(result),
                conclusions.describe_crowd(result),
                conclusions.describe_tally(result),
            ],
        ):
            screen.paragraph(line)
        if details:
            screen.gap()
            screen.figures(formatting.detail_rows(result))
    if result.ranges.questions:
        screen.gap()
        screen.paragraph(conclusions.describe_ranges(result.ranges), lead=("Ranges  ", "bold"))
    if result.dates.questions:
        screen.gap()
        screen.paragraph(conclusions.describe_dates(result.dates), lead=("Dates   ", "bold"))
    if result.groups:
        screen.gap()
        _render_groups(screen, "Group", result.groups)
    screen.gap()
    for caveat in conclusions.list_caveats(result):
        screen.paragraph(caveat, "dim")


def describe_no_scores(result: Score) -> str:
    if result.next_due is None:
        when = "No open question has a deadline." if result.open else ""
    elif result.next_due <= clock.today():
        when = f"The first answers are due now: {inline_command('review')} asks for them."
    else:
        when = f"The first answers are due {format_day(result.next_due)}."
    return f"There is nothing to score yet. {when}".strip()


def _render_no_scores(screen: Screen, result: Score, is_filtered: bool) -> None:
    if is_filtered:
        screen.paragraph(_describe_nothing_scored(is_filtered))
        return
    screen.paragraph(describe_no_scores(result))
    screen.paragraph(
        f"{inline_command('practice')} gives you a score in two minutes, and {inline_command('ideas')} suggests "
        "questions that are answered within a week."
    )


def _describe_nothing_scored(is_filtered: bool) -> str:
    if is_filtered:
        return "No resolved yes/no or choice question matches those filters, so there is nothing to score."
    return "No yes/no or choice question has been resolved yet, so there is nothing to score."


def render_tags(screen: Screen, groups: list[Group]) -> None:
    if groups:
        _render_groups(screen, "Tag", groups)
    else:
        screen.paragraph("No tags yet. Add one with --tag, or with a #word at the end of a title.")


def _render_groups(screen: Screen, name: str, groups: list[Group]) -> None:
    rows = [
        (
            g.name,
            f"{g.questions:,}",
            format_score(g.brier),
            format_signed(g.skill),
            f"{g.open:,}",
            f"{g.total:,}",
            formatting.format_interval(g.brier_interval),
        )
        for g in groups
    ]
    screen.table((name, "Scored", "Brier", "Skill", "Open", "All", "95% interval"), rows)
    screen.paragraph("Lower Brier is better. Luck and harder questions also set groups apart.", "dim")


def render_calibration(screen: Screen, result: Calibration, details: bool = False, is_filtered: bool = False) -> None:
    if not result.forecasts:
        screen.paragraph(_describe_nothing_scored(is_filtered))
        return
    screen.paragraph(conclusions.describe_verdict(result), "accent")
    screen.heading(f"Calibration of {formatting.describe_scored(result)}")
    if result.periods:
        _render_periods(screen, result.periods)
    else:
        _render_buckets(screen, result.buckets)
        _render_quoted_bands(screen, result)
        screen.paragraph("│ or ┼ said  ● came true  ◉ both  ── 95% interval, allowing for open ones", "dim")
    if details:
        screen.gap()
        screen.paragraph(formatting.describe_outliers(result))
    if details and result.kind == "binary":  # The parts of a choice's options would not add up to its score.
        screen.gap()
        screen.figures(formatting.decomposition_rows(result.decomposition))


def _format_observed(bucket: Bucket) -> str:
    return f"{format_share(bucket.observed):>4} of {bucket.count:,}" if bucket.count else f"{formatting.NO_VALUE:>4}"


def _render_buckets(screen: Screen, buckets: list[Bucket]) -> None:
    buckets = [each for each in buckets if each.count or each.open]
    column = max(9, *(len(_format_observed(bucket)) for bucket in buckets))
    open_title = " Open" if any(bucket.open for bucket in buckets) else ""
    opens = [f" {bucket.open or '':>4}" if open_title else "" for bucket in buckets]
    width = min(screen.prose_width - LABEL_WIDTH - column - len(max(opens, key=len)) - 3, 51)
    screen.line(
        (
            f"{'Said':>{LABEL_WIDTH}} {'Came true':{column}}{open_title}  "
            + text_charts.axis("0%", "50%", "100%", width),
            "dim",
        )
    )
    for bucket, still_open in zip(buckets, opens, strict=True):
        marks = [each for each in (bucket.mean_forecast, bucket.observed, bucket.low, bucket.high) if each is not None]
        bar = text_charts.interval_bar(marks[0], marks[1], marks[2], marks[3], width) if marks else ""
        lead = f"{formatting.bucket_label(bucket):>{LABEL_WIDTH}} {_format_observed(bucket):{column}}{still_open}  "
        screen.line(lead, (bar, "accent"))


def _render_quoted_bands(screen: Screen, result: Calibration) -> None:
    """Add a row for each band that the verdict quotes, as a band cuts across the rows above."""
    for band, which in conclusions.quoted_bands(result):
        if band.count:
            label = conclusions.band_label(band).replace(" to ", "–")
            lead = f"{label:>{LABEL_WIDTH}} {format_share(band.share):>4} of {band.count:,}  "
            screen.paragraph(f"the verdict's count: {band.came_true:,} came true, in {which}", "dim", (lead, "bold"))


def _render_periods(screen: Screen, periods: list[CalibrationPeriod]) -> None:
    column = 2 + max(8, *(len(_format_observed(bucket)) for period in periods for bucket in period.buckets))
    across = max(1, (screen.width - LABEL_WIDTH) // column)
    for start in range(0, len(periods), across):
        block = periods[start : start + across]
        screen.gap()
        names = [f"{each.period}*" if each.open else each.period for each in block]
        screen.line((f"{'Said':>{LABEL_WIDTH}}" + "".join(f"  {name:{column - 2}}" for name in names), "bold"))
        for row in zip(*(each.buckets for each in block), strict=True):
            screen.line(
                f"{formatting.bucket_label(row[0]):>{LABEL_WIDTH}}",
                *(f"  {_format_observed(bucket):{column - 2}}" for bucket in row),
            )
    screen.gap()
    screen.paragraph(
        "Each cell is how often it came true, by when you asked. Small counts swing widely by chance.", "dim"
    )
    if still_open := [f"{each.period} ({each.open:,} open)" for each in periods if each.open]:
        screen.paragraph(f"* Incomplete: {', '.join(still_open)}.", "dim")


def render_history(screen: Screen, result: History, is_filtered: bool = False) -> None:
    if result.baseline is None:
        screen.paragraph(_describe_nothing_scored(is_filtered))
        return
    width = screen.prose_width - 8
    points = result.evenly_spaced(width)
    screen.heading(f"Running Brier score over {pluralize(len(result), 'question')}")
    screen.paragraph(f"Lower is better. Dotted line: {formatting.describe_baseline(result.baseline)}.", "dim")
    screen.gap()
    if len(points) > 1:
        for value, row in text_charts.line_chart([point.running_brier for point in points], result.baseline, width):
            screen.line((f"{value:.3f} ┤", "dim"), (row, "accent"))
        ends = f"{points[0].questions:,}", "questions resolved", f"{points[-1].questions:,}"
        screen.line((" " * 7 + text_charts.axis(*ends, width), "dim"))
        screen.gap()
    rows = [
        (
            format_day(clock.day_of(p.resolved_at))[4:],
            f"{p.questions:,}",
            format_score(p.running_brier),
            format_signed(p.running_skill),
            format_score(p.rolling_brier),
        )
        for p in result.evenly_spaced(4)
    ]
    screen.table(("Up to", "Count", "Brier", "Skill", "Last 20"), rows)
    screen.gap()
    screen.paragraph(f"Skill above 0 beats a coin. {conclusions.describe_trend(result)}")


def render_distribution(screen: Screen, result: Distribution) -> None:
    if not result.count:
        screen.paragraph("There is no forecast from 1% to 99% here to describe.")
        return
    bins = result.histogram
    bar_width = max(1, min(3, screen.width // len(bins)))
    screen.heading("How the probabilities are spread")
    for row in text_charts.histogram([each.count for each in bins], [each.fitted for each in bins], bar_width):
        screen.line((row, "accent"))
    screen.line((text_charts.axis("0%", "50%", "100%", bar_width * len(bins)), "dim"))
    screen.paragraph(
        f"The tallest bar is {max(each.count for each in bins):,}; ○ is the fit. {formatting.describe_fit(result)}",
        "dim",
    )
    if result.sigma:
        screen.heading("Q-Q plot of the logits")
        for row in text_charts.scatter_on_diagonal(
            [(q.fitted, q.observed) for q in result.qq], min(screen.width - 1, 40)
        ):
            screen.line(("│", "dim"), (row, "accent"))
        screen.paragraph("Across: fitted. Up: actual. The fit is good where ● keeps to the dots.", "dim")
    screen.heading("What Brier score to expect")
    screen.paragraph(formatting.describe_marks(result))
