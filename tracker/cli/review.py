"""Defines `tracker review`, which asks for the outcome of each question that is due.

It runs the stages, or parts of an interactive session, that are in `stages/`.
"""

from typer import Typer

from tracker.cli.base_commands import FilterCommand
from tracker.cli.context import AppContext
from tracker.cli.options import FilterOptions
from tracker.cli.terminal import print_view
from tracker.errors import InputError
from tracker.shell import inline_command
from tracker.views import review as views
from tracker.views.screen import Screen

app, PANEL = Typer(), "Keep up"


@app.command(cls=FilterCommand, rich_help_panel=PANEL)
def review(ctx: AppContext) -> None:
    """Go through what is due, one key an answer.

    It starts with the inbox. Your probability stays hidden until you answer. Every answer is saved at once, so stop
    whenever you like. Questions with no deadline that have lain idle for a month come last. Needs a terminal.

    \b
    Example:
      tracker review --tag work
    """
    if not ctx.is_interactive:
        raise InputError(
            f"review needs a terminal. In a script, use {inline_command('due')} and {inline_command('resolve')}."
        )
    from tracker.cli.stages.due import DueStage
    from tracker.cli.stages.inbox import settle_inbox_if_any
    from tracker.cli.stages.session import Session, Stage

    filters = ctx.options_group(FilterOptions)
    inbox: list[Stage] = [] if filters.any_given else [settle_inbox_if_any]
    session = Session(ctx, [*inbox, DueStage(filters.to_filter()), Session.offer_last_undo])
    session.run()
    if session.has_shown_anything:
        still_due = [each for each in ctx.journal.due() if each.id not in session.asked]
        print_view(views.render_review_summary, session.resolved_count, len(still_due))
    else:
        ctx.show_if_journal("Nothing is due.", Screen.paragraph)
