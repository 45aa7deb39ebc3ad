"""The commands that score the journal, or a file."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Option

from tracker.cli.options import Filters, Force, HowToRead, Output, Text, choices
from tracker.cli.run import Run
from tracker.errors import InputError
from tracker.parsing.numbers import parse_whole_number
from tracker.views import files, scores
from tracker.views.screen import Screen

File = Annotated[Text, Option("--file", metavar="FILE", help="Work on this file alone, with no journal.")]
Method = Annotated[str, choices("first", "time", "last", "every", "fatebook", help="How updates are scored")]


def _use_file(run: Run, file: str | None, how: HowToRead, needs: str | None = "outcome") -> None:
    """With --file, a journal of that file alone takes the place of the user's."""
    if file is None:
        if any(vars(how).values()):
            raise InputError("Options such as --map say how to read a file. Add --file FILE, or leave them out.")
        return
    journal, read = how.read(run, lambda reading: run.journal.of_file(file, reading, needs))
    run.journal = run.context.with_resource(journal)
    if not run.as_json or read.bad_rows:
        screen = Screen()
        files.how_read(screen, read)
        print(screen.text(), end="\n\n", file=sys.stderr)


def score(
    run: Run,
    method: Method = "first",
    group: Annotated[Text, choices("tag", "horizon", "month", "quarter", "year", help="Also score by")] = None,
    details: Annotated[bool, Option("--details", help="Show the other figures too.")] = False,
    *,
    filters: Filters,
    file: File = None,
    how: HowToRead,
) -> None:
    """The Brier score runs from 0 (perfect) to 1; always saying 50% earns 0.25. The verdict says only what the
    evidence supports.

    \b
    Examples:
      tracker score --since 3m --group tag
      tracker score --file forecasts.csv
    """
    _use_file(run, file, how)
    run.show_reading(run.journal.score(filters.filter(), method=method, group=group), scores.score, details)


def calibration(
    run: Run,
    per: Annotated[Text, choices("month", "quarter", "year", help="Show it over time, by")] = None,
    method: Annotated[str, choices("first", "last", "every", help="Which forecasts count")] = "first",
    *,
    filters: Filters,
    file: File = None,
    how: HowToRead,
) -> None:
    """Eleven buckets, each with a 95% interval. They hold the forecasts that `score` scores.

    \b
    Example:
      tracker calibration --per quarter
    """
    _use_file(run, file, how)
    run.show_reading(run.journal.calibration(filters.filter(), per=per, method=method), scores.calibration)


def history(run: Run, method: Method = "first", *, filters: Filters, file: File = None, how: HowToRead) -> None:
    """In order of resolution.

    \b
    Example:
      tracker history --tag work
    """
    _use_file(run, file, how)
    run.show_reading(run.journal.history(filters.filter(), method=method), scores.history)


def distribution(
    run: Run,
    min_bettors: Annotated[str, Option(metavar="N", help="For Manifold's markets: the fewest to count.")] = "50",
    *,
    filters: Filters,
    file: File = None,
    how: HowToRead,
) -> None:
    """Also says what Brier score is good for such questions. --file takes a saved list of Manifold markets too.

    \b
    Example:
      tracker distribution
    """
    from tracker.formats.manifold import MarketsError
    from tracker.scoring.distribution import describe

    fewest = parse_whole_number(min_bettors, "a number of bettors")
    try:
        _use_file(run, file, how, needs=None)
    except MarketsError as markets:
        if filters.are_given:
            raise InputError("Filters choose among your questions, not among markets. Leave them out.") from None
        run.show(describe(markets.prices(fewest)), scores.distribution)
        return
    run.show_reading(run.journal.distribution(filters.filter()), scores.distribution)


def report(
    run: Run,
    output: Output = None,
    with_text: Annotated[bool, Option("--with-text", help="With -o, include your titles, reasons and tags.")] = False,
    force: Force = False,
    method: Method = "first",
    *,
    filters: Filters,
    file: File = None,
    how: HowToRead,
) -> None:
    """The page is kept beside the journal and opened in your browser. With -o it is a page to share instead,
    with none of your words unless you ask.

    \b
    Example:
      tracker report -o my-year.html --since 1y
    """
    from tracker.journal.outputs import check_output, report_path, starts_with, write_output
    from tracker.views import page

    _use_file(run, file, how)
    journal = run.journal
    if output is None and not journal.exists():
        run.show_reading({"path": None}, Screen.say)
        return
    result = journal.report(filters.filter(), method=method)
    target = output or (
        Path(tempfile.mkdtemp(prefix="tracker-")) / "report.html" if file else report_path(journal.path)
    )
    force = force or starts_with(check_output(target, journal.path, force=True), page.OPENING.encode())
    html = page.render(result, with_text=with_text or output is None, is_filtered=filters.are_given)
    path = write_output(target, [html], journal.path, force=force)
    run.report({"path": path}, "The report is at", path)
    # Without a terminal, the fallback could be a text browser that waits for input.
    if output is None and not run.as_json and (run.is_interactive or "BROWSER" in os.environ):
        import webbrowser

        webbrowser.open(path.as_uri())
