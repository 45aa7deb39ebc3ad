"""The commands that list and show questions."""

from typing import Annotated

from typer import Argument, Option, Typer

from tracker.cli.base_commands import Filtering, Plain
from tracker.cli.context import Run
from tracker.cli.options import Filters, Text, Texts, choices
from tracker.cli.progress import working
from tracker.cli.question_args import AnyId, one
from tracker.parsing.numbers import parse_probability_range, parse_whole_number
from tracker.shell import mention
from tracker.views import as_json, lists, questions

ROWS_ON_SCREEN = 50
Limit = Annotated[Text, Option(metavar="N", description=f"At most this many; 0 for all. {ROWS_ON_SCREEN} on screen.")]

app, PANEL = Typer(), "Look up"


def _limit(run: Run, given: str | None) -> int | None:
    if given is None:
        return None if run.as_json else ROWS_ON_SCREEN
    return parse_whole_number(given, "a limit") or None


@app.command("list", cls=Filtering, rich_help_panel=PANEL)
def list_(
    run: Run,
    words: Annotated[Texts, Argument(metavar="WORDS", description="Search for these words.")] = None,
    resolved: Annotated[bool, Option("--resolved", description="Resolved questions instead.")] = False,
    everything: Annotated[bool, Option("--all", description="Open and resolved questions.")] = False,
    probability: Annotated[
        Text, Option(metavar="LOW..HIGH", description="Only with a latest probability in this range.")
    ] = None,
    due_by: Annotated[Text, Option(metavar="DAY", description="Only with a deadline on or before this day.")] = None,
    sort: Annotated[Text, choices("due", "age", "probability", "score", description="The order")] = None,
    limit: Limit = None,
) -> None:
    """List questions, open ones unless told.

    Open questions come soonest first, and resolved ones latest first. --sort puts the oldest, the likeliest or
    the worst scored first.

    \b
    Examples:
      tracker list rain
      tracker list --sort score --limit 10
    """
    by_score = (sort or "").lower() == "score"
    status = "all" if everything else "resolved" if resolved or by_score else "open"
    with working("Listing"):
        found = run.journal.questions(
            run.given(Filters).filter(*words or ()),
            status=status,
            probability=None if probability is None else parse_probability_range(probability),
            sort=sort,
            due_by=due_by,
            limit=_limit(run, limit),
        )
    if_none = "No question matches." if everything else f"No {status} question matches. --all looks at every one."
    run.show_if_journal(found, lists.listing, if_none)


@app.command(cls=Filtering, rich_help_panel=PANEL)
def due(run: Run, limit: Limit = None) -> None:
    """List the questions whose day has come.

    Oldest first. A snoozed question comes up on its snooze day instead.

    \b
    Example:
      tracker due
    """
    found = run.journal.due(run.given(Filters).filter(), limit=_limit(run, limit))
    run.show_if_journal(found, lists.listing, "Nothing is due.", f"{mention('review')} goes through them.", True)


@app.command(cls=Plain, rich_help_panel=PANEL)
def show(run: Run, question: AnyId = None) -> None:
    """Show one question's timeline.

    Forecasts with their reasons, notes, corrections, the resolution and the score.

    \b
    Example:
      tracker show 1
    """
    from tracker.journal.advice import advise

    shown = run.journal.show(one(run, question, "all"))
    advice = advise(run.ledger, shown.entry, needs_figure=run.as_json)
    run.show(
        shown, questions.timeline, advice.track_record, json=lambda _: as_json.timeline(shown) | as_json.advice(advice)
    )
