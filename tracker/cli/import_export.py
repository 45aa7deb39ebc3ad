"""`import` and `export`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from tracker import clock
from tracker.cli.base_commands import Filtering, Importing
from tracker.cli.context import Run, ask, choose, draw
from tracker.cli.import_options import HowToRead
from tracker.cli.options import At, By, DryRun, Filters, Force, NewTags, Output, Text, choices
from tracker.cli.progress import working
from tracker.errors import InputError, OldListError, listed
from tracker.shell import option
from tracker.views import files
from tracker.views.screen import Screen, safe_lines

if TYPE_CHECKING:
    from tracker.formats.reading import Reading
    from tracker.importing.apply import Imported


app, PANEL = Typer(), "Bring and take away"


@app.command("import", cls=Importing, rich_help_panel=PANEL)
def import_(
    run: Run,
    file: Annotated[
        Text, Argument(metavar="FILE", description="CSV, XLSX, ODS, JSON, Markdown or text; - for standard input.")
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
    from tracker.importing.apply import DoubtsError, import_contents
    from tracker.importing.plan import Choices

    run.syncs = not dry_run
    path = Path(run.required(file, "file", str))

    def work(reading: Reading) -> Imported:
        try:
            return bring_in(reading, Defaults.of(by, at, tag or ()))
        except OldListError as old:
            if not run.is_interactive:
                raise
            draw(Screen.say, old.causes)
            offered = old.offered or ""
        day = ask(f"Made on [{offered}]" if offered else "Made on", lambda text: clock.past(text.strip() or offered))
        run.note_answer(option("--at", day.isoformat()))
        return bring_in(reading, Defaults.of(by, day, tag or ()))

    def bring_in(reading: Reading, defaults: Defaults) -> Imported:
        choices = Choices(prefer_file, new)
        with working("Reading"):
            contents = read_file(path, reading, "title", defaults)
        if contents.guessed_words and run.is_interactive:
            question = f"Do these words look right? {listed(contents.guessed_words)}"
            if choose(question, {"y": "yes", "n": "no"}) == "n":
                raise InputError(f"Nothing was imported. Give the file's --encoding, such as {OTHER_ENCODINGS}.")
        saving = partial(import_contents, run.ledger, contents, path.name)
        try:
            with working("Saving") as progress:
                return saving(dry_run=dry_run, choices=choices, stops_at_doubts=run.is_interactive, progress=progress)
        except DoubtsError as error:
            return saving(choices=choices._replace(answers=ask_about_rows(error.doubts)))

    run.show(run.given(HowToRead).read(run, work), files.imported)


@app.command(cls=Filtering, rich_help_panel=PANEL)
def export(
    run: Run,
    format: Annotated[Text, choices("json", "csv", "ics", description="By FILE's ending, else json")] = None,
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
        with working("Exporting"):
            path = run.journal.export_file(output, format, run.given(Filters).filter(), force=force)
        run.report({"path": path}, "Exported to", path)
        return
    if run.as_json and (format or "json").lower() != "json":
        raise InputError(f"--json and --format {format} both want standard output. Drop one, or add -o FILE.")
    is_shown = sys.stdout.isatty()
    with working("Reading"):
        pieces = run.journal.export(format or "json", run.given(Filters).filter())
    for piece in pieces:
        sys.stdout.buffer.write((safe_lines(piece) if is_shown else piece).encode())
