"""Defines `list`, `due` and `show`, the commands that display questions without changing them."""

from typing import Annotated

from typer import Argument, Option, Typer

from tracker.cli.base_commands import BaseCommand, FilterCommand
from tracker.cli.context import AppContext
from tracker.cli.options import FilterOptions, OptionalText, TextList, choice_option
from tracker.cli.progress import show_progress
from tracker.cli.question_args import AnyId, select_question
from tracker.parsing.numbers import parse_probability_range, parse_whole_number
from tracker.shell import inline_command
from tracker.views import as_json, lists, questions

ROWS_ON_SCREEN = 50
Limit = Annotated[
    OptionalText, Option(metavar="N", description=f"At most this many; 0 for all. {ROWS_ON_SCREEN} on screen.")
]

app, PANEL = Typer(), "Look up"


def _parse_limit(ctx: AppContext, text: str | None) -> int | None:
    """Return the most rows to list for this `--limit`, or None for no limit."""
    if text is None:
        return None if ctx.as_json else ROWS_ON_SCREEN
    return parse_whole_number(text, "a limit") or None


@app.command("list", cls=FilterCommand, rich_help_panel=PANEL)
def list_(
    ctx: AppContext,
    words: Annotated[TextList, Argument(metavar="WORDS", description="Search for these words.")] = None,
    resolved: Annotated[bool, Option("--resolved", description="Resolved questions instead.")] = False,
    everything: Annotated[bool, Option("--all", description="Open and resolved questions.")] = False,
    probability: Annotated[
        OptionalText, Option(metavar="LOW..HIGH", description="Only with a latest probability in this range.")
    ] = None,
    due_by: Annotated[
        OptionalText, Option(metavar="DAY", description="Only with a deadline on or before this day.")
    ] = None,
    sort: Annotated[OptionalText, choice_option("due", "age", "probability", "score", description="The order")] = None,
    limit: Limit = None,
) -> None:
    """List open questions, or with --all every one.

    Open questions come soonest first, and resolved ones latest first. --sort puts the oldest, the likeliest or
    the worst scored first.

    \b
    Examples:
      tracker list rain
      tracker list --sort score --limit 10
    """
    by_score = (sort or "").lower() == "score"
    status = "all" if everything else "resolved" if resolved or by_score else "open"
    with show_progress("Listing"):
        matches = ctx.journal.questions(
            ctx.options_group(FilterOptions).to_filter(*words or ()),
            status=status,
            probability=None if probability is None else parse_probability_range(probability),
            sort=sort,
            due_by=due_by,
            limit=_parse_limit(ctx, limit),
        )
    if_none = "No question matches." if everything else f"No {status} question matches. --all looks at every one."
    ctx.show_if_journal(matches, lists.render_list, if_none)


@app.command(cls=FilterCommand, rich_help_panel=PANEL)
def due(ctx: AppContext, limit: Limit = None) -> None:
    """List the questions whose day has come.

    Oldest first. A snoozed question comes up on its snooze day instead.

    \b
    Example:
      tracker due
    """
    matches = ctx.journal.due(ctx.options_group(FilterOptions).to_filter(), limit=_parse_limit(ctx, limit))
    ctx.show_if_journal(
        matches, lists.render_list, "Nothing is due.", f"{inline_command('review')} goes through them.", True
    )


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def show(ctx: AppContext, question: AnyId = None) -> None:
    """Show one question's timeline.

    Forecasts with their reasons, notes, corrections, the resolution and the score.

    \b
    Example:
      tracker show 1
    """
    from tracker.journal.advice import advice_for

    shown = ctx.journal.show(select_question(ctx, question, "all"))
    advice = advice_for(ctx.ledger, shown.entry)
    ctx.show(
        shown,
        questions.render_timeline,
        advice.track_record,
        json=lambda _: as_json.timeline_json(shown) | as_json.advice_json(advice),
    )
