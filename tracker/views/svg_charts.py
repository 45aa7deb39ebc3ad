"""Draws the report's charts with matplotlib, as inline SVG.

They hold none of the user's words, and take their colours from the page.
"""

import io
import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Concatenate

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from tracker.scoring.calibration import Bucket
from tracker.scoring.distribution import Bin, Quantile
from tracker.scoring.history import HistoryPoint

# Stand-ins, swapped for CSS variables so that one drawing serves light, dark and print.
_COLOURS = {name: f"#00000{number}" for number, name in enumerate(("muted", "line", "blue", "orange"), 1)}
MUTED, LINE, BLUE, ORANGE = _COLOURS.values()
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tracker",
    "font.size": 10,
    "text.color": MUTED,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": LINE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": LINE,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
}


def _svg_chart[**P](
    width: float, height: float, left: float = 0.66, bottom: float = 0.48, right: float = 0.24
) -> Callable[[Callable[Concatenate[Axes, P], None]], Callable[Concatenate[str, P], Markup]]:
    """Turn a function that draws on axes into one that takes a label and gives SVG. Sizes are in inches."""

    def decorate(draw: Callable[Concatenate[Axes, P], None]) -> Callable[Concatenate[str, P], Markup]:
        @wraps(draw)
        def render(label: str, /, *args: P.args, **kwargs: P.kwargs) -> Markup:
            svg = io.StringIO()
            with matplotlib.rc_context():
                matplotlib.rcdefaults()  # The user's own settings must not change the page.
                matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
                figure = Figure((width, height))
                figure.subplots_adjust(left / width, bottom / height, 1 - right / width, 1 - 0.16 / height)
                draw(figure.subplots(), *args, **kwargs)
                figure.savefig(svg, format="svg", transparent=True)
            return _to_inline_svg(svg.getvalue(), label)

        return render

    return decorate


def _to_inline_svg(svg: str, label: str) -> Markup:
    box = re.findall('viewBox="([^"]*)"', svg)[0]
    body = svg[svg.index("</metadata>") + len("</metadata>") :]
    body = re.sub(r"<style.*?</style>|(?<=<g) id=\"[^\"]*\"|font-family: [^;\"]*;?", "", body, flags=re.S)
    for name, stand_in in _COLOURS.items():
        body = body.replace(stand_in, f"var(--{name})")
    body = re.sub(r'(id="|#)(?=[mp][0-9a-f]{10}\b)', rf"\g<1>{re.sub('[^a-z0-9]', '', label.lower())}-", body)
    return Markup('<svg role="img" aria-label="{}" viewBox="{}">').format(label, box) + Markup(" ".join(body.split()))


def _draw_buckets(axes: Axes, buckets: Sequence[Bucket], size: float, ticks: list[float]) -> None:
    used = [bucket for bucket in buckets if bucket.count]
    said, seen, low, high = (
        [getattr(each, name) for each in used] for name in ("mean_forecast", "observed", "low", "high")
    )
    axes.plot([0, 1], [0, 1], color=MUTED, linestyle="--", linewidth=1, label="Perfect")
    axes.vlines(said, low, high, color=BLUE, linewidth=size / 3, alpha=0.45)
    axes.plot(said, seen, "o", color=BLUE, markersize=size, label="You", zorder=4)
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xticks=ticks, yticks=ticks)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


@_svg_chart(4.6, 4.7)
def calibration_chart(axes: Axes, buckets: Sequence[Bucket], curve: Sequence[tuple[float, float]]) -> None:
    _draw_buckets(axes, buckets, 7, [0, 0.25, 0.5, 0.75, 1])
    axes.plot(*zip(*curve, strict=True), color=ORANGE, linewidth=1.6, label="Best rising fit")
    for bucket in buckets:
        if bucket.count:
            thousands = bucket.count / 1000
            label = str(bucket.count) if thousands < 1 else f"{thousands:.{int(thousands < 10)}f}k"
            axes.text(bucket.center, 1.06, label, horizontalalignment="center", fontsize=8)
    axes.text(-0.07, 1.06, "Count", horizontalalignment="right", fontsize=8)
    axes.set(xlabel="You said", ylabel="Came true", ylim=(-0.03, 1.1))
    axes.legend(loc="best", fontsize=9)


@_svg_chart(3.2, 3.0)
def small_calibration_chart(axes: Axes, buckets: Sequence[Bucket]) -> None:
    _draw_buckets(axes, buckets, 6, [0, 0.25, 0.5, 0.75, 1])
    axes.set(xlabel="You said", ylabel="Came true")


def _plot_history(axes: Axes, points: Sequence[HistoryPoint], field: str, **style: object) -> None:
    values = [getattr(point, field) for point in points]
    axes.plot([point.questions for point in points], values, marker="o" if len(points) < 15 else "", **style)  # type: ignore[arg-type]
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set_xlabel("Questions resolved")


@_svg_chart(4.6, 3.1, right=0.72)
def brier_chart(axes: Axes, points: Sequence[HistoryPoint], baseline: float) -> None:
    _plot_history(axes, points, "running_brier", color=BLUE, linewidth=2.4, label="All so far", zorder=3)
    faintness = 0.7 if points[-1].questions < 2000 else 0.3  # In a long record, twenty questions are mostly noise.
    _plot_history(axes, points, "rolling_brier", color=ORANGE, linewidth=0.9, alpha=faintness, label="Last 20")
    axes.axhline(baseline, color=MUTED, linestyle="--", linewidth=1, label="A coin")
    axes.set(ylim=(0, axes.get_ylim()[1] * 1.2), ylabel="Brier score")
    skill = axes.secondary_yaxis("right", (lambda score: 1 - score / baseline, lambda share: (1 - share) * baseline))  # type: ignore[operator]
    skill.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    skill.set_ylabel("Skill")
    axes.legend(loc="upper center", ncols=3, fontsize=9, columnspacing=1.2, borderaxespad=0)


@_svg_chart(4.6, 3.6, left=0.3)
def ranges_chart(axes: Axes, landings: Sequence[float], ends: tuple[str, str]) -> None:
    """Plot where each outcome fell against its range. In `landings`, 0 is the low end and 1 is the high end."""
    rows = range(len(landings))
    axes.hlines(rows, 0, 1, color=BLUE, linewidth=min(8, 110 / len(rows)), alpha=0.35)
    for row, position in enumerate(landings):
        marker = "<" if position < -2 else ">" if position > 3 else "o"
        colour = BLUE if 0 <= position <= 1 else ORANGE
        axes.plot(min(max(position, -2), 3), row, marker, color=colour, markersize=5)
    axes.set(xlim=(-2.1, 3.1), ylim=(len(rows), -1), yticks=[], ylabel="Oldest to newest")
    axes.set_xticks([-1, 0.5, 2], [ends[0], "Your range", ends[1]])
    axes.grid(False)


@_svg_chart(4.6, 3.1)
def histogram_chart(axes: Axes, bins: Sequence[Bin]) -> None:
    middles = [(each.low + each.high) / 2 for each in bins]
    axes.bar(middles, [each.count for each in bins], width=0.044, color=BLUE, alpha=0.75, linewidth=0)
    if fitted := [each.fitted for each in bins if each.fitted is not None]:
        axes.plot(middles, fitted, color=ORANGE, linewidth=2)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set(xlim=(0, 1), xlabel="You said", ylabel="Forecasts")


@_svg_chart(4.6, 3.1)
def qq_chart(axes: Axes, points: Sequence[Quantile]) -> None:
    axes.axline((0, 0), slope=1, color=MUTED, linestyle="--", linewidth=1)
    axes.plot([each.fitted for each in points], [each.observed for each in points], "o", color=BLUE, markersize=3.5)
    axes.set(xlabel="Fitted log-odds", ylabel="Your log-odds")
