"""Defines `tracker inbox`, which chooses the inbox file or takes its new lines into the journal.

The inbox is a text file of forecasts and commands that the user jots down, usually on a phone.
"""

from typing import Annotated

from typer import Argument, Option, Typer

from tracker.cli.base_commands import BaseCommand
from tracker.cli.context import AppContext
from tracker.cli.options import OptionalText
from tracker.cli.terminal import print_view
from tracker.views import inbox as views
from tracker.views.screen import Screen

app, PANEL = Typer(), "Keep up"


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def inbox(
    ctx: AppContext,
    file: Annotated[OptionalText, Argument(metavar="FILE", description="A text file to read from now on.")] = None,
    off: Annotated[bool, Option("--off", description="Forget the file.")] = False,
    also: Annotated[OptionalText, Option(metavar="FILE", description="Also read this copy of the inbox file.")] = None,
) -> None:
    """Take what you jotted down on your phone.

    Each line of the file is a date and time, then a forecast or a resolve, update or note command. tracker never
    writes to the file. In a script, takes the lines that need no confirming and lists the rest.

    \b
    Example:
      tracker inbox --off
    """
    if off:
        ctx.show_message(ctx.journal.inbox(file, off=True, also=also), "No inbox is read any more.")
    elif file is not None or also is not None or not ctx.is_interactive:
        ctx.show(ctx.journal.inbox(file, also=also), views.render_result, file is not None)
    else:
        from tracker.cli.stages.inbox import settle_inbox
        from tracker.cli.stages.session import Session

        session = Session(ctx, [settle_inbox])
        session.run()
        if not session.has_shown_anything:
            print_view(Screen.paragraph, "Nothing is waiting in the inbox.")
