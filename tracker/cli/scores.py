"""The commands that score the journal, or a file."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from tracker.cli.base_commands import Scoring
from tracker.cli.context import Run, Shape
from tracker.cli.import_options import HowToRead
from tracker.cli.options import Filters, Force, Output, Text, choices
from tracker.cli.progress import working
from tracker.errors import InputError
from tracker.parsing.numbers import parse_whole_number
from tracker.views import as_json, files, scores
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.formats.reading import Contents, Reading
    from tracker.scoring.columns import Columns

File = Annotated[
    Text,
    Option(
        "--file", metavar="FILE", description="Work on this file alone. `import --help` has the options for reading it."
    ),
]
Method = Annotated[str, choices("first", "time", "last", "every", "fatebook", description="How updates are scored")]

app, PANEL = Typer(), "See how you are doing"


def _read_file(run: Run, file: str | None, needs: str | None = "outcome") -> Contents | None:
    how = run.given(HowToRead)
    if file is None:
        if any(vars(how).values()):
            raise InputError("Options such as --map say how to read a file. Add --file FILE, or leave them out.")
        return None
    from tracker.formats.catalog import read_file

    def read(reading: Reading) -> Contents:
        with working("Reading"):
            return read_file(file, reading, needs)

    contents = how.read(run, read)
    if not run.as_json or contents.bad_rows:
        screen = Screen()
        files.how_read(screen, contents)
        print(screen.text(), end="\n\n", file=sys.stderr)
    return contents


def _show(
    run: Run,
    contents: Contents | None,
    work: Callable[[Columns], object],
    view: Callable[..., None],
    *details: object,
    **shape: Shape,
) -> None:
    where = run.given(Filters).filter()
    if contents:
        from tracker.importing.file_columns import columns_of

        with working("Scoring"):
            result = work(columns_of(contents, where))
        run.show(result, view, *details, **shape)
    else:
        with working("Scoring"):
            result = work(run.ledger.columns(where))
        run.show_if_journal(result, view, *details, **shape)


@app.command(cls=Scoring, rich_help_panel=PANEL)
def score(
    run: Run,
    method: Method = "first",
    group: Annotated[Text, choices("tag", "horizon", "month", "quarter", "year", description="Also score by")] = None,
    details: Annotated[bool, Option("--details", description="Show the other figures too.")] = False,
    file: File = None,
) -> None:
    """Brier score, skill and a verdict.

    The Brier score runs from 0 (perfect) to 1; always saying 50% earns 0.25. The verdict says only what the
    evidence supports.

    \b
    Examples:
      tracker score --since 3m --group tag
      tracker score --file forecasts.csv
    """
    from tracker.scoring import results

    _show(
        run,
        _read_file(run, file),
        partial(results.score, method=method, group=group),
        scores.score,
        details,
        json=as_json.score,
    )


@app.command(cls=Scoring, rich_help_panel=PANEL)
def calibration(
    run: Run,
    per: Annotated[Text, choices("month", "quarter", "year", description="Show it over time, by")] = None,
    method: Annotated[str, choices("first", "last", "every", description="Which forecasts count")] = "first",
    details: Annotated[bool, Option("--details", description="Show where the score comes from too.")] = False,
    file: File = None,
) -> None:
    """How often each probability came true.

    Eleven buckets, each with a 95% interval. They hold the forecasts that `score` scores.

    \b
    Example:
      tracker calibration --per quarter
    """
    from tracker.scoring import results

    _show(run, _read_file(run, file), partial(results.calibration, per=per, method=method), scores.calibration, details)


@app.command(cls=Scoring, rich_help_panel=PANEL)
def history(run: Run, method: Method = "first", file: File = None) -> None:
    """The running Brier score and skill.

    In order of resolution.

    \b
    Example:
      tracker history --tag work
    """
    from tracker.scoring import results

    _show(run, _read_file(run, file), partial(results.history, method=method), scores.history, json=as_json.history)


@app.command(cls=Scoring, rich_help_panel=PANEL)
def distribution(
    run: Run,
    min_bettors: Annotated[str, Option(metavar="N", description="For Manifold's markets: the fewest to count.")] = "50",
    file: File = None,
) -> None:
    """How your probabilities are spread.

    Also says what Brier score is good for such questions. --file takes a saved list of Manifold markets too.

    \b
    Example:
      tracker distribution
    """
    from tracker.scoring import results
    from tracker.scoring.distribution import describe

    fewest = parse_whole_number(min_bettors, "a number of bettors")
    contents = _read_file(run, file, needs=None)
    if contents and contents.markets is not None:
        if run.given(Filters).are_given:
            raise InputError("Filters choose among your questions, not among markets. Leave them out.")
        run.show(describe([price for price, bettors in contents.markets if bettors >= fewest]), scores.distribution)
        return
    _show(run, contents, results.distribution, scores.distribution)


@app.command(cls=Scoring, rich_help_panel=PANEL)
def report(
    run: Run,
    output: Output = None,
    with_text: Annotated[
        bool, Option("--with-text", description="With -o, include your titles, reasons and tags.")
    ] = False,
    force: Force = False,
    method: Method = "first",
    file: File = None,
) -> None:
    """All of these on one offline page.

    The page is kept beside the journal and opened in your browser. With -o it is a page to share instead,
    with none of your words unless you ask. A name that ends in .md gives Markdown.

    \b
    Examples:
      tracker report -o my-year.html --since 1y
      tracker report -o my-year.md --with-text
    """
    from tracker.journal import reports
    from tracker.journal.output_files import check_output, report_path, starts_with, write_output
    from tracker.views import page

    if contents := _read_file(run, file):
        from tracker.importing.apply import in_memory

        run.ledger = in_memory(contents, run.journal_path)
    journal, where = run.journal, run.given(Filters).filter()
    if output is None and not run.ledger.store.exists():
        run.show_if_journal({"path": None}, Screen.say)
        return
    with working("Scoring"):
        result = reports.report(run.ledger, where, method)
    if output:
        target = Path(output)
    elif file:
        target = Path(tempfile.mkdtemp(prefix="tracker-")) / "report.html"
    else:
        target = report_path(journal.path)
    if target.suffix.lower() in (".md", ".markdown"):  # It may have been added to, so replacing it needs --force.
        text = page.render_markdown(result, where, reports.everything(run.ledger, where) if with_text else None)
    else:
        text = page.render(result, where, with_text=with_text or output is None)
        force = force or starts_with(check_output(target, journal.path, force=True), page.OPENING.encode())
    path = write_output(target, [text], journal.path, force=force)
    run.report({"path": path}, "The report is at", path)
    # Without a terminal, the fallback could be a text browser that waits for input.
    if output is None and not run.as_json and (run.is_interactive or "BROWSER" in os.environ):
        import webbrowser

        webbrowser.open(path.as_uri())
