"""Renders the report from Jinja templates, as Markdown or as one HTML page with no scripts or external requests."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tracker.errors import quoted
from tracker.journal.reports import Report
from tracker.parsing.days import format_day
from tracker.parsing.text import clean_tags
from tracker.questions.filters import EVERYTHING, Filter
from tracker.questions.kinds import KINDS
from tracker.questions.kinds.base import Measure
from tracker.questions.records import Entry, Question
from tracker.scoring.activity import Activity
from tracker.views import conclusions, formatting, svg_charts
from tracker.views.screen import escape_lines

# Every HTML report starts with this. A file that does so may be replaced without --force.
REPORT_SIGNATURE = "<!doctype html><!-- tracker report -->\n"


def render_html(report: Report, where: Filter, *, with_text: bool) -> str:
    squares = list(_calendar_squares(report.overview.activity))
    page = _jinja_environment(autoescape=True).get_template("report.html")
    return REPORT_SIGNATURE + page.render(
        report=report,
        with_text=with_text,
        scope=_describe_scope(report, where, with_text),
        squares=squares,
        is_filtered=where != EVERYTHING,
    )


def render_markdown(report: Report, where: Filter, listed: Sequence[tuple[Question, Entry]] | None) -> str:
    """Render the report as Markdown. `listed` holds every question, or is None if the user's text must not appear."""
    by_tag = defaultdict(list)
    for question, entry in listed or ():
        by_tag[", ".join(question.tags)].append((question, entry))
    with_text, groups = listed is not None, sorted(by_tag.items(), key=lambda group: (not group[0], group[0]))
    page = _jinja_environment(finalize=lambda value: _escape_markdown(str(value))).get_template("report.md")
    return page.render(
        report=report,
        with_text=with_text,
        scope=_describe_scope(report, where, with_text),
        groups=groups,
        is_filtered=where != EVERYTHING,
    )


def _escape_markdown(words: str) -> str:
    """Put text on one line, and escape anything that Markdown would act on."""
    return re.sub(r"[\\`*_\[\]<>|~&$!{]|#(?=\s|$)", r"\\\g<0>", " ".join(escape_lines(words).split()))


def _jinja_environment(**options: Any) -> Environment:
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, **options)
    environment.filters |= {
        "count": formatting.pluralize,
        "decimal": formatting.format_score,
        "share": formatting.format_share,
        "signed": formatting.format_signed,
        "between": formatting.format_interval,
        "day": format_day,
        "visible": escape_lines,
    }
    environment.globals |= {"formatting": formatting, "conclusions": conclusions, "charts": svg_charts, "kinds": KINDS}
    environment.globals["Measure"] = Measure
    return environment


def _describe_scope(report: Report, where: Filter, with_text: bool) -> str:
    """Say which questions the report covers. Tags and search words are named only `with_text`."""

    def named(tags: str | Sequence[str]) -> str:
        return " or ".join(f"#{tag}" for tag in clean_tags(tags)) if with_text else "a certain tag"

    days = report.period and " to ".join(dict.fromkeys(format_day(day)[4:] for day in report.period))
    parts = [
        formatting.pluralize(report.overview.total, "question") + (f" asked {days}" if days else ""),
        where.since and f"since {where.since}",
        where.until and f"until {where.until}",
        where.tags and f"with {named(where.tags)}",
        where.not_tags and f"without {named(where.not_tags)}",
        where.search and f"matching {quoted(where.search) if with_text else 'a search'}",
        where.kind and f"of the kind {where.kind}",
    ]
    return f"{', '.join(str(part) for part in parts if part)}; {report.overview.score.open:,} still open"


def _calendar_squares(activity: Activity) -> Iterator[tuple[int, date, int, int]]:
    """Yield each day's week column, date, count of forecasts, and shade from 0 to 4."""
    first, most = activity.last_day - timedelta(days=len(activity.daily) - 1), max(4, *activity.daily)
    for number, count in enumerate(activity.daily):
        yield (number + first.weekday()) // 7, first + timedelta(days=number), count, -(-4 * count // most)
