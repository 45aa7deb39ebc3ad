"""Defines `tracker demo`, which shows the main screens on an invented journal that is held in memory."""

from typing import Annotated

from typer import Option, Typer

from tracker.cli.base_commands import BaseCommand
from tracker.cli.context import AppContext
from tracker.cli.options import OptionalText
from tracker.cli.terminal import print_view
from tracker.scoring.forecaster import Forecaster
from tracker.shell import command
from tracker.views import as_json, dashboard, scores
from tracker.views.screen import Screen

app, PANEL = Typer(), "Try it"


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def demo(
    ctx: AppContext,
    keep: Annotated[
        OptionalText, Option(metavar="FILE", description="Also save the demo as a new journal to play with.")
    ] = None,
) -> None:
    """A tour on a throwaway journal.

    An invented year of forecasts. It never touches your own journal.

    \b
    Example:
      tracker demo --keep demo.db
    """
    from tracker.demo.year import demo_contents
    from tracker.importing.apply import import_contents, in_memory
    from tracker.journal.open_file import open_ledger
    from tracker.journal.output_files import check_output
    from tracker.journal.reports import build_dashboard

    if keep:
        path = check_output(keep, ctx.journal_path, force=False)
        import_contents(open_ledger(path), demo_contents(), "the demo")
    ctx.ledger = in_memory(demo_contents(), ctx.journal_path, Forecaster.PERSON)
    journal = ctx.journal
    if ctx.as_json:
        ctx.show(build_dashboard(ctx.ledger), dashboard.render_dashboard, json=as_json.dashboard_json)
        return
    for typed, view, result in (
        ("tracker", dashboard.render_dashboard, build_dashboard(ctx.ledger)),
        ("tracker score --group tag", scores.render_score, journal.score(group="tag")),
        ("tracker calibration", scores.render_calibration, journal.calibration()),
        ("tracker history", scores.render_history, journal.history()),
    ):
        print_view(Screen.paragraph, f"$ {typed}", "warn")
        print_view(view, result)
        print()
    print_view(
        Screen.paragraph, f"That was an invented journal. Start your own with:\n{command(dashboard.FIRST_ENTRY)}"
    )
