"""Builds the Typer app from the command modules, and shows the dashboard when no command is given."""

from typing import Annotated

import typer

import tracker
from tracker.cli import (
    add,
    browsing,
    demo,
    edit,
    export,
    import_,
    inbox,
    lifecycle,
    maintenance,
    practice,
    review,
    scores,
    sync,
    week,
)
from tracker.cli import help as help_command
from tracker.cli.context import AppContext

app = typer.Typer(
    cls=help_command.MainGroup, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
)
for module in (
    add,
    lifecycle,
    week,
    review,
    inbox,
    browsing,
    edit,
    scores,
    import_,
    export,
    sync,
    maintenance,
    practice,
    demo,
    help_command,
):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
def dashboard_command(
    ctx: AppContext, version: Annotated[bool, typer.Option("--version", description="Show the version.")] = False
) -> None:
    """A personal forecast journal. With no command, shows today at a glance.

    \b
    Example:  tracker add "Will it rain tomorrow?" 70
    """
    if version:
        ctx.show_message({"version": tracker.__version__}, f"tracker {tracker.__version__}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        from tracker.journal.reports import build_dashboard
        from tracker.views import as_json, dashboard

        ctx.show_if_journal(build_dashboard(ctx.ledger), dashboard.render_dashboard, json=as_json.dashboard_json)
