"""The `tracker` command: its own options, its dashboard, and the modules that hold the others."""

from collections import defaultdict
from typing import Annotated

import typer
from typer._click import Context, HelpFormatter
from typer.core import TyperGroup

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
from tracker.cli.base_commands import SharedOptionsMixin
from tracker.cli.context import AppContext


class _SectionedGroup(SharedOptionsMixin, TyperGroup):
    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        """List the commands by section. Typer does so only through rich, which would triple the time of --help."""
        sections = defaultdict(list)
        for name, command in self.commands.items():
            sections[vars(command)["rich_help_panel"]].append((f"{name:12}", command.get_short_help_str(80)))
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


app = typer.Typer(cls=_SectionedGroup, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})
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
):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
def dashboard_command(
    ctx: AppContext, version: Annotated[bool, typer.Option("--version", description="Show the version.")] = False
) -> None:
    """A personal forecast journal. With no command, shows today at a glance.

    \b
    Example:
      tracker add "Will it rain tomorrow?" 70
    """
    if version:
        ctx.show_message({"version": tracker.__version__}, f"tracker {tracker.__version__}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        from tracker.journal.reports import build_dashboard
        from tracker.views import as_json, dashboard

        ctx.show_if_journal(build_dashboard(ctx.ledger), dashboard.render_dashboard, json=as_json.dashboard_json)
