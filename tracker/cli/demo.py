"""`tracker demo`."""

from typing import Annotated

from typer import Option, Typer

from tracker.cli.base_commands import Plain
from tracker.cli.context import Run, draw
from tracker.cli.options import Text
from tracker.scoring.forecaster import Forecaster
from tracker.shell import command
from tracker.views import as_json, dashboard, scores
from tracker.views.screen import Screen

app, PANEL = Typer(), "Try it"


@app.command(cls=Plain, rich_help_panel=PANEL)
def demo(
    run: Run,
    keep: Annotated[
        Text, Option(metavar="FILE", description="Also save the demo as a new journal to play with.")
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
    from tracker.journal.reports import today

    if keep:
        path = check_output(keep, run.journal_path, force=False)
        import_contents(open_ledger(path), demo_contents(), "the demo")
    run.ledger = in_memory(demo_contents(), run.journal_path, Forecaster.PERSON)
    journal = run.journal
    if run.as_json:
        run.show(today(run.ledger), dashboard.today, json=as_json.today)
        return
    for typed, view, result in (
        ("tracker", dashboard.today, today(run.ledger)),
        ("tracker score --group tag", scores.score, journal.score(group="tag")),
        ("tracker calibration", scores.calibration, journal.calibration()),
        ("tracker history", scores.history, journal.history()),
    ):
        draw(Screen.say, f"$ {typed}", "warn")
        draw(view, result)
        print()
    draw(Screen.say, f"That was an invented journal. Start your own with:\n{command(dashboard.FIRST_ENTRY)}")
