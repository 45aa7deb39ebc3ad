"""Defines `tracker import`, which reads questions from a file, previews them and adds them to the journal.

A `Reading` holds the options for parsing the file, such as which column is which. A `Plan` lists what the import would
add and change. A sheet is a CSV file of what was understood, for the user to correct and import instead.
"""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from tracker import clock
from tracker.cli.base_commands import ImportCommand
from tracker.cli.context import AppContext
from tracker.cli.import_options import ImportOptions
from tracker.cli.import_prompts import SheetRequestedError, ask_about_rows, confirm_plan
from tracker.cli.options import At, By, DryRun, NewTags, OptionalText
from tracker.cli.progress import show_progress
from tracker.cli.terminal import print_view, prompt, prompt_key
from tracker.errors import AmbiguousFileError, BadRowsError, InputError, OldListError, quoted_list
from tracker.shell import command, format_option
from tracker.views import files
from tracker.views.formatting import pluralize
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.formats.defaults import Defaults
    from tracker.formats.reading import FileContents, Reading
    from tracker.importing.apply import Imported
    from tracker.importing.plan import Choices, Plan


app, PANEL = Typer(), "Import, export and sync"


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
    to_sheet: Annotated[
        OptionalText, Option(metavar="OUT.csv", description="Store nothing: write a sheet to correct, then import.")
    ] = None,
    prefer_file: Annotated[
        bool,
        Option(
            "--prefer-file",
            description="Use the file's value in a conflict, and take a row for the one question like it.",
        ),
    ] = False,
    new: Annotated[bool, Option("--new", description="Add the rows in doubt as new questions.")] = False,
    force: Annotated[bool, Option("--force", description="Skip the preview, or replace OUT.csv.")] = False,
) -> None:
    """Add the questions in a file.

    Reads your own spreadsheet or list, and the exports of Fatebook, PredictionBook and tracker. It shows what it
    read before storing it. Importing a file again adds only what is new. --by, --at and --tag fill in what new
    rows do not say.

    The fields of --map are title, probability, outcome, created, due, resolved, tags, why, criteria, crowd and id.

    \b
    Examples:
      tracker import forecasts.csv --dry-run
      tracker import forecasts.csv --map title=question --by eoy
    """
    from tracker.formats.defaults import Defaults
    from tracker.importing.plan import Choices

    ctx.auto_sync_enabled = not dry_run and to_sheet is None
    path = Path(ctx.require_argument(file, "file", str))
    by, options = ctx.clarified_deadline(by), ctx.options_group(ImportOptions)
    importer = _FileImporter(ctx, path, Defaults.of(by, at, tag or ()), Choices(prefer_file, new), dry_run, force)

    def import_with(read_options: Reading) -> Imported:
        try:
            return importer.run(read_options)
        except OldListError as error:
            if not ctx.is_interactive:
                raise
            importer.defaults = Defaults.of(by, _prompt_for_creation_date(ctx, error), tag or ())
        return importer.run(read_options)

    if to_sheet is not None:
        importer.write_sheet(options.to_reading(), to_sheet)
        return
    try:
        ctx.show(options.read(ctx, import_with), files.render_import)
    except SheetRequestedError:
        default = f"{path.stem}-corrected.csv"
        prompt(f"Write it to [{default}]", lambda name: importer.write_sheet(importer.reading, name.strip() or default))
    except (AmbiguousFileError, BadRowsError) as stop:
        stop.add_note("Or write what was understood to a sheet, to correct by hand, with --to-sheet OUT.csv.")
        raise


@dataclass
class _FileImporter:
    """Imports one file, and keeps its settings between attempts, as each answered prompt starts a new one.

    `defaults` fill in what rows leave out. `choices` say how to treat rows that conflict with or resemble stored
    questions.
    """

    ctx: AppContext
    path: Path
    defaults: Defaults
    choices: Choices
    dry_run: bool
    force: bool
    reading: Reading | None = None  # The parsing options of the latest attempt, including answers to prompts.

    def run(self, read_options: Reading) -> Imported:
        """Parse the file and save its questions, after asking for confirmation if there is a terminal."""
        from tracker.formats.catalog import read_file
        from tracker.importing.apply import import_contents

        self.reading = read_options
        with show_progress("Reading"):
            contents = read_file(self.path, read_options, "title", self.defaults)
        if contents.guessed_words and self.ctx.is_interactive:
            _confirm_encoding(contents)
        confirmed_plan = self._confirm_plan(contents) if self.ctx.is_interactive and not self.dry_run else None
        with show_progress("Saving") as progress:
            return import_contents(
                self.ctx.ledger,
                contents,
                self.path.name,
                dry_run=self.dry_run,
                choices=self.choices,
                shown=confirmed_plan,
                progress=progress,
            )

    def _confirm_plan(self, contents: FileContents) -> Plan:
        """Work out what the import would change, ask about unclear rows, and have the user confirm it."""
        from tracker.importing.apply import make_plan

        plan = make_plan(self.ctx.ledger, contents, self.choices)
        if plan.doubts:
            plan = make_plan(self.ctx.ledger, contents, self.choices._replace(answers=ask_about_rows(plan.doubts)))
        if not self.force and (plan.new or plan.changed):
            confirm_plan(plan, contents)
        return plan

    def write_sheet(self, read_options: Reading | None, output_name: str) -> None:
        """Write what was understood of the file to a CSV file for the user to correct, and import nothing."""
        from tracker.journal.exports import write_sheet_to_correct

        with show_progress("Reading"):
            path, sheet = write_sheet_to_correct(
                self.path, output_name, read_options, self.defaults, self.ctx.journal_path, self.force
            )
        summary = f"Wrote {pluralize(sheet.rows, 'row')}, and stored nothing. "
        advice = "The list is old, so fill in when each forecast was created. " if sheet.needs_dates else ""
        self.ctx.show_message(
            {"path": path, "rows": sheet.rows},
            f"{summary}{advice}Correct them in a spreadsheet, then run:",
            command("import", output_name),
        )


def _confirm_encoding(contents: FileContents) -> None:
    """Show words that were decoded with a guessed encoding, and stop if the user says that they look wrong."""
    from tracker.formats.catalog import OTHER_ENCODINGS

    if prompt_key(f"Do these words look right? {quoted_list(contents.guessed_words)}", {"y": "yes", "n": "no"}) == "n":
        raise InputError(f"Nothing was imported. Give the file's --encoding, such as {OTHER_ENCODINGS}.")


def _prompt_for_creation_date(ctx: AppContext, error: OldListError) -> date:
    """Ask when the forecasts were made, for a list that has no dates and looks too old to be from today."""

    def parse(text: str) -> date:
        if text.strip().lower() == "t":
            raise SheetRequestedError
        return clock.parse_past(text.strip() or error.offered or "")

    print_view(Screen.paragraph, f"{error.causes} Or type t, to write a sheet that you can correct.")
    day = prompt(f"Made on [{error.offered}]" if error.offered else "Made on", parse)
    ctx.show_equivalent_command(format_option("--at", day.isoformat()))
    return day
