"""Defines `week`, the guided weekly session, and `recap` and `ideas`, which each run one part of it.

A stage is one part of an interactive session (see `session.py`).
"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Typer

from tracker.cli.base_commands import BaseCommand, FilterCommand
from tracker.cli.context import AppContext
from tracker.cli.options import FilterOptions, TextList, join_words
from tracker.cli.terminal import print_view
from tracker.errors import InputError, check_choice
from tracker.questions.filters import EVERYTHING
from tracker.shell import inline_command
from tracker.views import as_json
from tracker.views import week as views

if TYPE_CHECKING:
    from tracker.cli.stages.session import Session, Stage

MAX_COMING = 8

app, PANEL = Typer(), "Keep up"


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def week(ctx: AppContext) -> None:
    """The weekly round: settle, look back, and ask anew.

    It takes about three minutes: what is due, a recap of the last seven days, a second look at a few open
    questions, then five ideas for new ones. Each answer is saved at once. With --json it changes nothing.

    \b
    Examples:
      tracker week
      tracker week --json
    """
    from tracker.journal import queries

    if ctx.as_json:
        journal, second_looks = ctx.journal, queries.list_second_looks(ctx.ledger)
        recap = as_json.recap_json(journal.recap())
        ctx.show_message(
            {"due": journal.due(), "recap": recap, "second_looks": second_looks, "ideas": journal.ideas()}, ""
        )
        return
    if not ctx.is_interactive:
        raise InputError(f"week needs a terminal. In a script, use {inline_command('week --json')}.")
    from tracker.cli.stages.due import DueStage
    from tracker.cli.stages.ideas import IdeasStage
    from tracker.cli.stages.inbox import settle_inbox_if_any
    from tracker.cli.stages.second_look import SecondLookStage

    if not ctx.journal.questions(status="all", limit=1):
        print_view(views.render_first_run)
    _run_round(ctx, [settle_inbox_if_any, DueStage(EVERYTHING), _show_recap, SecondLookStage(), IdeasStage("week")])


def _show_recap(session: Session) -> None:
    from tracker.journal.recap import build_recap

    recap = build_recap(session.ledger, None, EVERYTHING, views.MAX_ROUND_ROWS)
    if recap.settled_count:
        print()
        print_view(views.render_recap, recap)


def _run_round(ctx: AppContext, stages: list[Stage]) -> None:
    """Run the stages as one session, then list the questions that fall due next."""
    from tracker.cli.stages.session import Session
    from tracker.journal import queries

    Session(ctx, [*stages, Session.offer_last_undo]).run()
    due, coming = queries.list_due(ctx.ledger, limit=3), queries.list_upcoming(ctx.ledger, MAX_COMING)
    print_view(views.render_what_falls_due, due, coming)


@app.command(cls=FilterCommand, rich_help_panel=PANEL)
def recap(
    ctx: AppContext,
    period: Annotated[
        TextList, Argument(metavar="PERIOD", description="Such as last month, 2026 or 30d. Else the last seven days.")
    ] = None,
) -> None:
    """What was settled in a period, and the surprises.

    It goes by the day of resolution, and draws no verdict.

    \b
    Example:
      tracker recap last month
    """
    from tracker.journal.recap import build_recap

    where, most_listed = ctx.options_group(FilterOptions).to_filter(), None if ctx.as_json else views.MAX_RECAP_ROWS
    ctx.show_if_journal(
        build_recap(ctx.ledger, join_words(period), where, most_listed), views.render_recap, json=as_json.recap_json
    )


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def ideas(
    ctx: AppContext,
    period: Annotated[
        str,
        Argument(
            metavar="PERIOD", description="week, month or year.", autocompletion=lambda: ["week", "month", "year"]
        ),
    ] = "week",
) -> None:
    """Get ideas for new questions.

    Fill in a blank and give a number. `year` is a New Year's list of twenty. In a script it only lists them.

    \b
    Example:
      tracker ideas year
    """
    from tracker.ideas.selection import COUNTS

    if not ctx.is_interactive:
        ctx.show(ctx.journal.ideas(period), views.render_ideas)
        return
    from tracker.cli.stages.ideas import IdeasStage

    _run_round(ctx, [IdeasStage(check_choice(period, COUNTS, "The period"))])
