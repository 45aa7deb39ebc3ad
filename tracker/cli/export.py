"""Defines `tracker export`, which writes the journal as JSON, CSV or a calendar."""

import sys
from typing import Annotated

from typer import Typer

from tracker.cli.base_commands import FilterCommand
from tracker.cli.context import AppContext
from tracker.cli.options import FilterOptions, Force, OptionalText, Output, choice_option
from tracker.cli.progress import show_progress
from tracker.errors import InputError
from tracker.views.screen import escape_lines

app, PANEL = Typer(), "Import, export and sync"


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
    is_terminal = sys.stdout.isatty()
    with show_progress("Reading"):
        pieces = ctx.journal.export(format or "json", ctx.options_group(FilterOptions).to_filter())
    for piece in pieces:
        sys.stdout.buffer.write((escape_lines(piece) if is_terminal else piece).encode())
