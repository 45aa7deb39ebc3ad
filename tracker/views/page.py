"""The report as one HTML page, with no script and no request to anywhere."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tracker.journal.reports import Report
from tracker.kinds import KINDS
from tracker.parsing.days import say_day
from tracker.scoring.activity import Activity
from tracker.views import conclusions, svg_charts, words
from tracker.views.screen import safe_lines

# How an earlier report is known, which a new one may replace.
OPENING = "<!doctype html><!-- tracker report -->\n"


def render(report: Report, *, with_text: bool, is_filtered: bool) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shared = {name: getattr(words, name) for name in ("count", "decimal", "share", "signed", "between")}
    environment.filters |= shared | {"day": say_day, "visible": safe_lines}
    environment.globals |= {"words": words, "conclusions": conclusions, "charts": svg_charts, "kinds": KINDS}
    squares = list(_calendar(report.overview.activity))
    return OPENING + environment.get_template("report.html").render(
        report=report, with_text=with_text, is_filtered=is_filtered, squares=squares
    )


def _calendar(activity: Activity) -> Iterator[tuple[int, date, int, int]]:
    """For each day: its week's column, the day, its forecasts, and a shade from 0 to 4."""
    first, most = activity.last_day - timedelta(days=len(activity.daily) - 1), max(4, *activity.daily)
    for number, count in enumerate(activity.daily):
        yield (number + first.weekday()) // 7, first + timedelta(days=number), count, -(-4 * count // most)
