"""Defines `score`, `calibration`, `history`, `distribution` and `report`, which score the journal or a file."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from tracker.cli.base_commands import ScoreCommand
from tracker.cli.context import AppContext, JsonConverter
from tracker.cli.import_options import ImportOptions
from tracker.cli.options import FilterOptions, Force, OptionalText, Output, choice_option
from tracker.cli.progress import show_progress
from tracker.errors import InputError
from tracker.parsing.numbers import parse_whole_number
from tracker.scoring import results
from tracker.views import as_json, import_plan, scores
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.formats.reading import FileContents, Reading
    from tracker.scoring.columns import Columns

FileOption = Annotated[
    OptionalText,
    Option(
        "--file", metavar="FILE", description="Work on this file alone. `import --help` has the options for reading it."
    ),
]
Method = Annotated[
    str, choice_option("first", "time", "last", "every", "fatebook", description="How updates are scored")
]

app, PANEL = Typer(), "See how you are doing"


def _read_file(ctx: AppContext, file: str | None, needs: str | None = "outcome") -> FileContents | None:
    """Parse the file given with `--file`, or return None without one. `needs` is the field that it must have."""
    import_options = ctx.options_group(ImportOptions)
    if file is None:
        if any(vars(import_options).values()):
            raise InputError("Options such as --map say how to read a file. Add --file FILE, or leave them out.")
        return None
    from tracker.formats.catalog import read_file

    def read(reading: Reading) -> FileContents:
        with show_progress("Reading"):
            return read_file(file, reading, needs)

    contents = import_options.read(ctx, read)
    if not ctx.as_json or contents.bad_rows:
        screen = Screen()
        import_plan.render_reading(screen, contents)
        print(screen.text(), end="\n\n", file=sys.stderr)
    return contents


def _score_and_show(
    ctx: AppContext,
    contents: FileContents | None,
    compute: Callable[[Columns], object],
    view: Callable[..., None],
    *details: object,
    **json_options: JsonConverter,
) -> None:
    """Compute a result from a file's `contents`, or from the journal if they are None, and show it."""
    where = ctx.options_group(FilterOptions).to_filter()
    if contents:
        from tracker.importing.file_columns import columns_of

        with show_progress("Scoring"):
            result = compute(columns_of(contents, where))
        ctx.show(result, view, *details, **json_options)
    else:
        with show_progress("Scoring"):
            result = compute(ctx.ledger.columns(where))
        ctx.show_if_journal(result, view, *details, **json_options)


@app.command(cls=ScoreCommand, rich_help_panel=PANEL)
def score(
    ctx: AppContext,
    method: Method = "first",
    group: Annotated[
        OptionalText, choice_option("tag", "horizon", "month", "quarter", "year", description="Also score by")
    ] = None,
    details: Annotated[bool, Option("--details", description="Show the other figures too.")] = False,
    file: FileOption = None,
) -> None:
    """Brier score, skill and a verdict.

    The Brier score runs from 0 (perfect) to 1; always saying 50% earns 0.25. The verdict says only what the
    evidence supports.

    \b
    Examples:
      tracker score --since 3m --group tag
      tracker score --file forecasts.csv
    """
    _score_and_show(
        ctx,
        _read_file(ctx, file),
        partial(results.compute_score, method=method, group=group),
        scores.render_score,
        details,
        ctx.options_group(FilterOptions).any_given,
        json=as_json.score_json,
    )


@app.command(cls=ScoreCommand, rich_help_panel=PANEL)
def calibration(
    ctx: AppContext,
    per: Annotated[OptionalText, choice_option("month", "quarter", "year", description="Show it over time, by")] = None,
    method: Annotated[str, choice_option("first", "last", "every", description="Which forecasts count")] = "first",
    details: Annotated[bool, Option("--details", description="Show where the score comes from too.")] = False,
    file: FileOption = None,
) -> None:
    """How often each probability came true.

    Eleven buckets, each with a 95% interval. They hold the forecasts that `score` scores.

    \b
    Example:
      tracker calibration --per quarter
    """
    _score_and_show(
        ctx,
        _read_file(ctx, file),
        partial(results.compute_calibration, per=per, method=method),
        scores.render_calibration,
        details,
        ctx.options_group(FilterOptions).any_given,
    )


@app.command(cls=ScoreCommand, rich_help_panel=PANEL)
def history(ctx: AppContext, method: Method = "first", file: FileOption = None) -> None:
    """The running Brier score and skill.

    In order of resolution.

    \b
    Example:
      tracker history --tag work
    """
    _score_and_show(
        ctx,
        _read_file(ctx, file),
        partial(results.compute_history, method=method),
        scores.render_history,
        ctx.options_group(FilterOptions).any_given,
        json=as_json.history_json,
    )


@app.command(cls=ScoreCommand, rich_help_panel=PANEL)
def distribution(
    ctx: AppContext,
    min_bettors: Annotated[str, Option(metavar="N", description="For Manifold's markets: the fewest to count.")] = "50",
    file: FileOption = None,
) -> None:
    """How your probabilities are spread.

    Also says what Brier score to expect on such questions. --file takes a saved list of Manifold markets too.

    \b
    Example:
      tracker distribution
    """
    minimum = parse_whole_number(min_bettors, "a number of bettors")
    contents = _read_file(ctx, file, needs=None)
    if contents and contents.markets is not None:
        if ctx.options_group(FilterOptions).any_given:
            raise InputError("Filters choose among your questions, not among markets. Leave them out.")
        from tracker.scoring.distribution import fit_distribution

        ctx.show(
            fit_distribution([price for price, bettors in contents.markets if bettors >= minimum]),
            scores.render_distribution,
        )
        return
    _score_and_show(ctx, contents, results.compute_distribution, scores.render_distribution)


@app.command(cls=ScoreCommand, rich_help_panel=PANEL)
def report(
    ctx: AppContext,
    output: Output = None,
    with_text: Annotated[
        bool, Option("--with-text", description="With -o, include your titles, reasons and tags.")
    ] = False,
    force: Force = False,
    method: Method = "first",
    file: FileOption = None,
) -> None:
    """Your scores and charts on one offline page.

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

    if contents := _read_file(ctx, file):
        from tracker.importing.apply import in_memory

        ctx.ledger = in_memory(contents, ctx.journal_path)
    journal, where = ctx.journal, ctx.options_group(FilterOptions).to_filter()
    if output is None and not ctx.ledger.store.exists():
        ctx.show_if_journal({"path": None}, Screen.paragraph)
        return
    with show_progress("Scoring"):
        result = reports.build_report(ctx.ledger, where, method)
    if output:
        target = Path(output)
    elif file:
        target = Path(tempfile.mkdtemp(prefix="tracker-")) / "report.html"
    else:
        target = report_path(journal.path)
    if target.suffix.lower() in (".md", ".markdown"):  # It may have been added to, so replacing it needs --force.
        text = page.render_markdown(result, where, reports.load_questions(ctx.ledger, where) if with_text else None)
    else:
        text = page.render_html(result, where, with_text=with_text or output is None)
        force = force or starts_with(check_output(target, journal.path, force=True), page.REPORT_SIGNATURE.encode())
    path = write_output(target, [text], journal.path, force=force)
    ctx.show_message({"path": path}, "The report is at", path)
    # Without a terminal, the fallback could be a text browser that waits for input.
    if output is None and not ctx.as_json and (ctx.is_interactive or "BROWSER" in os.environ):
        import webbrowser

        webbrowser.open(path.as_uri())
