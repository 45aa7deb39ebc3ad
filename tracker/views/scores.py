"""The screens of `score`, `calibration`, `history`, `distribution` and `tags`."""

from typing import TYPE_CHECKING

from tracker import clock
from tracker.parsing.days import say_day
from tracker.shell import mention
from tracker.views import conclusions, formatting, text_charts
from tracker.views.formatting import count, decimal, share, signed
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.scoring.calibration import Bucket, Calibration, Period
    from tracker.scoring.distribution import Distribution
    from tracker.scoring.history import History
    from tracker.scoring.summary import Group, Score

SAID = len("95–100%")
NOTHING_SCORED = "No yes/no or choice question here has been resolved yet, so there is nothing to score."

WORTH_ASKING = (
    "Will I finish the top item on my list today?",
    "Will I be in bed by eleven tonight?",
    "Will I get the reply that I am waiting for this week?",
)


def score(screen: Screen, result: Score, details: bool = False) -> None:
    if result.baseline is None:
        if not (result.ranges.questions or result.dates.questions):
            first_weeks(screen, result)
    else:
        method = "" if result.method == "first" else f" ({result.method})"
        headline = [
            (f"Brier score{method}", decimal(result.brier), f"0 is perfect; {formatting.yardstick(result.baseline)}"),
            ("Skill", signed(result.skill), "above 0 beats a coin; 100% is perfect"),
        ]
        screen.figures(headline, "bold")
        screen.say(conclusions.verdict(result), "accent")
        screen.gap()
        for line in (formatting.evidence(result), *formatting.beside_the_headline(result)):
            screen.say(line, "dim")
        for line in filter(None, [conclusions.trend(result), conclusions.crowd(result), conclusions.adjusted(result)]):
            screen.say(line)
        if details:
            screen.gap()
            screen.figures(formatting.details(result))
    if result.ranges.questions:
        screen.gap()
        screen.say(conclusions.ranges(result.ranges), lead=("Ranges  ", "bold"))
    if result.dates.questions:
        screen.gap()
        screen.say(conclusions.dates(result.dates), lead=("Dates   ", "bold"))
    if result.groups:
        screen.gap()
        _groups(screen, "Group", result.groups)
    screen.gap()
    for caveat in conclusions.caveats(result):
        screen.say(caveat, "dim")


def first_weeks(screen: Screen, result: Score) -> None:
    if result.next_due is None:
        when = "No open question has a deadline." if result.open else ""
    elif result.next_due <= clock.today():
        when = f"The first answers are due now: {mention('review')} asks for them."
    else:
        when = f"The first answers are due {say_day(result.next_due)}."
    screen.say(f"There is nothing to score yet. {when}")
    meanwhile(screen)


def meanwhile(screen: Screen) -> None:
    screen.say(f"{mention('practice')} gives you a score in two minutes. Short questions soon do too, such as:")
    for title in WORTH_ASKING:
        screen.say(title, "dim", "  ")


def tags(screen: Screen, groups: list[Group]) -> None:
    if groups:
        _groups(screen, "Tag", groups)
    else:
        screen.say("No tags yet. Add one with --tag, or with a #word at the end of a title.")


def _groups(screen: Screen, name: str, groups: list[Group]) -> None:
    rows = [
        (
            g.name,
            f"{g.questions:,}",
            decimal(g.brier),
            signed(g.skill),
            f"{g.open:,}",
            f"{g.total:,}",
            formatting.between(g.brier_interval),
        )
        for g in groups
    ]
    screen.table((name, "Scored", "Brier", "Skill", "Open", "All", "95% interval"), rows)
    screen.say("Lower Brier is better. Luck and harder questions also set groups apart.", "dim")


def calibration(screen: Screen, result: Calibration, details: bool = False) -> None:
    if not result.forecasts:
        screen.say(NOTHING_SCORED)
        return
    screen.say(conclusions.verdict(result), "accent")
    screen.heading(f"Calibration of {formatting.scored(result)}")
    if result.periods:
        _periods(screen, result.periods)
    else:
        _buckets(screen, result.buckets)
    if details:
        screen.gap()
        screen.say(formatting.strays(result))
    if details and result.kind == "binary":  # The parts of a choice's options would not add up to its score.
        screen.gap()
        screen.figures(formatting.decomposition(result.decomposition))


def _came_true(bucket: Bucket) -> str:
    return f"{share(bucket.observed):>4} of {bucket.count:,}" if bucket.count else f"{formatting.NONE:>4}"


def _buckets(screen: Screen, buckets: list[Bucket]) -> None:
    buckets = [each for each in buckets if each.count or each.open]
    column = max(9, *(len(_came_true(bucket)) for bucket in buckets))
    open_title = " Open" if any(bucket.open for bucket in buckets) else ""
    opens = [f" {bucket.open or '':>4}" if open_title else "" for bucket in buckets]
    width = min(screen.prose_width - SAID - column - len(max(opens, key=len)) - 3, 51)
    screen.line(
        (f"{'Said':>{SAID}} {'Came true':{column}}{open_title}  {text_charts.axis('0%', '50%', '100%', width)}", "dim")
    )
    for bucket, still_open in zip(buckets, opens, strict=True):
        marks = [each for each in (bucket.mean_forecast, bucket.observed, bucket.low, bucket.high) if each is not None]
        bar = text_charts.interval_bar(marks[0], marks[1], marks[2], marks[3], width) if marks else ""
        lead = f"{formatting.span(bucket):>{SAID}} {_came_true(bucket):{column}}{still_open}  "
        screen.line(lead, (bar, "accent"))
    screen.say("│ said  ● came true  ◉ both  ── 95% interval, allowing for what is still open", "dim")


def _periods(screen: Screen, periods: list[Period]) -> None:
    column = 2 + max(8, *(len(_came_true(bucket)) for period in periods for bucket in period.buckets))
    across = max(1, (screen.width - SAID) // column)
    for start in range(0, len(periods), across):
        block = periods[start : start + across]
        screen.gap()
        names = [f"{each.period}*" if each.open else each.period for each in block]
        screen.line((f"{'Said':>{SAID}}" + "".join(f"  {name:{column - 2}}" for name in names), "bold"))
        for row in zip(*(each.buckets for each in block), strict=True):
            screen.line(
                f"{formatting.span(row[0]):>{SAID}}", *(f"  {_came_true(bucket):{column - 2}}" for bucket in row)
            )
    screen.gap()
    screen.say("Each cell is how often it came true, by when you asked. Small counts swing widely by chance.", "dim")
    if still_open := [f"{each.period} ({each.open:,} open)" for each in periods if each.open]:
        screen.say(f"* Incomplete: {', '.join(still_open)}.", "dim")


def history(screen: Screen, result: History) -> None:
    if result.baseline is None:
        screen.say(NOTHING_SCORED)
        return
    width = screen.prose_width - 8
    points = result.spaced(width)
    screen.heading(f"Running Brier score over {count(len(result), 'question')}")
    screen.say(f"Lower is better. Dotted line: {formatting.yardstick(result.baseline)}.", "dim")
    screen.gap()
    if len(points) > 1:
        for value, row in text_charts.line_chart([point.running_brier for point in points], result.baseline, width):
            screen.line((f"{value:.3f} ┤", "dim"), (row, "accent"))
        ends = f"{points[0].questions:,}", "questions resolved", f"{points[-1].questions:,}"
        screen.line((" " * 7 + text_charts.axis(*ends, width), "dim"))
        screen.gap()
    rows = [
        (
            say_day(clock.day_of(p.resolved_at))[4:],
            f"{p.questions:,}",
            decimal(p.running_brier),
            signed(p.running_skill),
            decimal(p.rolling_brier),
        )
        for p in result.spaced(4)
    ]
    screen.table(("Up to", "Count", "Brier", "Skill", "Last 20"), rows)
    screen.gap()
    screen.say(f"Skill above 0 beats a coin. {conclusions.trend(result)}")


def distribution(screen: Screen, result: Distribution) -> None:
    if not result.count:
        screen.say("There is no forecast from 1% to 99% here to describe.")
        return
    bins = result.histogram
    bar_width = max(1, min(3, screen.width // len(bins)))
    screen.heading("How the probabilities are spread")
    for row in text_charts.histogram([each.count for each in bins], [each.fitted for each in bins], bar_width):
        screen.line((row, "accent"))
    screen.line((text_charts.axis("0%", "50%", "100%", bar_width * len(bins)), "dim"))
    screen.say(
        f"The tallest bar is {max(each.count for each in bins):,}; ○ is the fit. {formatting.fit(result)}", "dim"
    )
    if result.sigma:
        screen.heading("Q-Q plot of the logits")
        for row in text_charts.scatter_on_diagonal(
            [(q.fitted, q.observed) for q in result.qq], min(screen.width - 1, 40)
        ):
            screen.line(("│", "dim"), (row, "accent"))
        screen.say("Across: fitted. Up: actual. The fit is good where ● keeps to the dots.", "dim")
    screen.heading("What is a good Brier score here?")
    screen.say(formatting.good_score(result))
