"""`import` and `export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from tracker import clock
from tracker.cli.base_commands import FilterCommand, ImportCommand
from tracker.cli.context import AppContext
from tracker.cli.import_options import ImportOptions
from tracker.cli.options import At, By, DryRun, FilterOptions, Force, NewTags, OptionalText, Output, choice_option
from tracker.cli.progress import show_progress
from tracker.cli.terminal import print_view, prompt, prompt_key
from tracker.errors import InputError, OldListError, quoted_list
from tracker.shell import format_option
from tracker.views import files
from tracker.views.screen import Screen, escape_lines

if TYPE_CHECKING:
    from tracker.formats.reading import Reading
    from tracker.importing.apply import Imported


app, PANEL = Typer(), "Bring and take away"


@app.command("import", cls=ImportCommand, rich_help_panel=PANEL)
def import_(
    ctx: AppContext,
    file: Annotated[
        OptionalText,
        Argument(metavar="FILE", description="CSV, XLSX, ODS, JSON, Markdown or text; - for standard input."),
    ] = None,
    dry_run: DryRun = False,
    by: By = None,
    at: At = None,
    tag: NewTags = None,
    prefer_file: Annotated[
        bool,
        Option(
            "--prefer-file", description="Take the file's side in a conflict, and a row in doubt for its one match."
        ),
    ] = False,
    new: Annotated[bool, Option("--new", description="Add the rows in doubt as new questions.")] = False,
) -> None:
    """Add the questions in a file.

    Recognises your own spreadsheet or list, and the exports of Fatebook, PredictionBook and tracker. It is all
    or nothing and one undo step, and importing a file again adds only what is new. --by, --at and --tag fill in
    what new rows do not say.

    The fields of --map are title, probability, outcome, created, due, resolved, tags, why, crowd and id.

    \b
    Examples:
      tracker import forecasts.csv --dry-run
      tracker import forecasts.csv --map title=question --by eoy
    """
    from tracker.cli.import_prompts import ask_about_rows
    from tracker.formats.catalog import OTHER_ENCODINGS, read_file
    from tracker.formats.defaults import Defaults
    from tracker.importing.apply import import_contents, make_plan
    from tracker.importing.plan import Choices

    ctx.auto_sync_enabled = not dry_run
    path = Path(ctx.require_argument(file, "file", str))

    by = ctx.clarified_deadline(by)

    def work(reading: Reading) -> Imported:
        try:
            return bring_in(reading, Defaults.of(by, at, tag or ()))
        except OldListError as old:
            if not ctx.is_interactive:
                raise
            print_view(Screen.paragraph, old.causes)
            offered = old.offered or ""
        day = prompt(
            f"Made on [{offered}]" if offered else "Made on", lambda text: clock.parse_past(text.strip() or offered)
        )
        ctx.show_equivalent_command(format_option("--at", day.isoformat()))
        return bring_in(reading, Defaults.of(by, day, tag or ()))

    def bring_in(reading: Reading, defaults: Defaults) -> Imported:
        choices = Choices(prefer_file, new)
        with show_progress("Reading"):
            contents = read_file(path, reading, "title", defaults)
        if contents.guessed_words and ctx.is_interactive:
            question = f"Do these words look right? {quoted_list(contents.guessed_words)}"
            if prompt_key(question, {"y": "yes", "n": "no"}) == "n":
                raise InputError(f"Nothing was imported. Give the file's --encoding, such as {OTHER_ENCODINGS}.")
        if ctx.is_interactive and not dry_run and (doubts := make_plan(ctx.ledger, contents, choices).doubts):
            choices = choices._replace(answers=ask_about_rows(doubts))
        with show_progress("Saving") as progress:
            return import_contents(ctx.ledger, contents, path.name, dry_run=dry_run, choices=choices, progress=progress)

    ctx.show(ctx.options_group(ImportOptions).read(ctx, work), files.render_import)


@app.command(cls=FilterCommand, rich_help_panel=PANEL)
def export(
    ctx: AppContext,
    format: Annotated[
        OptionalText, choice_option("json", "csv", "ics", description="By FILE's ending, else json")
    ] = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """Write the journal as JSON, CSV or a calendar.

    JSON holds everything. CSV has one row a forecast. ICS has the open deadlines. Goes to standard output
    unless you give -o.

    \b
    Examples:
      tracker export -o journal.json
      tracker export --format csv --tag work
    """
    if output is not None:
        with show_progress("Exporting"):
            path = ctx.journal.export_file(output, format, ctx.options_group(FilterOptions).to_filter(), force=force)
        ctx.show_message({"path": path}, "Exported to", path)
        return
    if ctx.as_json and (format or "json").lower() != "json":
        raise InputError(f"--json and --format {format} both want standard output. Drop one, or add -o FILE.")
    is_shown = sys.stdout.isatty()
    with show_progress("Reading"):
        pieces = ctx.journal.export(format or "json", ctx.options_group(FilterOptions).to_filter())
    for piece in pieces:
        sys.stdout.buffer.write((escape_lines(piece) if is_shown else piece).encode())
