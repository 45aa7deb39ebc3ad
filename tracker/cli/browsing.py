"""The commands that list and show questions."""

from typing import Annotated

from typer import Argument, Option

from tracker.cli.options import AnyId, Filters, Text, Texts, choices, question_id
from tracker.cli.run import Run
from tracker.parsing.numbers import parse_probability_range, parse_whole_number
from tracker.views import lists, questions

ROWS_ON_SCREEN = 50
Limit = Annotated[Text, Option(metavar="N", help=f"At most this many; 0 for all. {ROWS_ON_SCREEN} on screen.")]


def _limit(run: Run, given: str | None) -> int | None:
    if given is None:
        return None if run.as_json else ROWS_ON_SCREEN
    return parse_whole_number(given, "a limit") or None


def list_(
    run: Run,
    words: Annotated[Texts, Argument(metavar="WORDS", help="Search for these words.")] = None,
    resolved: Annotated[bool, Option("--resolved", help="Resolved questions instead.")] = False,
    everything: Annotated[bool, Option("--all", help="Open and resolved questions.")] = False,
    probability: Annotated[
        Text, Option(metavar="LOW..HIGH", help="Only with a latest probability in this range.")
    ] = None,
    sort: Annotated[Text, choices("due", "age", "probability", "score", help="The order")] = None,
    limit: Limit = None,
    *,
    filters: Filters,
) -> None:
    """Open questions come soonest first, and resolved ones latest first. --sort puts the oldest, the likeliest or
    the worst scored first.

    \b
    Examples:
      tracker list rain
      tracker list --sort score --limit 10
    """
    by_score = (sort or "").lower() == "score"
    status = "all" if everything else "resolved" if resolved or by_score else "open"
    found = run.journal.questions(
        filters.filter(*words or ()),
        status=status,
        probability=None if probability is None else parse_probability_range(probability),
        sort=sort,
        limit=_limit(run, limit),
        scored=run.as_json or status == "resolved",
    )
    if_none = "No question matches." if everything else f"No {status} question matches. --all looks at every one."
    run.show_reading(found, lists.listing, if_none)


def due(run: Run, limit: Limit = None, *, filters: Filters) -> None:
    """Oldest first. A snoozed question comes up on its snooze day instead.

    \b
    Example:
      tracker due
    """
    found = run.journal.due(filters.filter(), limit=_limit(run, limit))
    run.show_reading(found, lists.listing, "Nothing is due.", "`tracker review` goes through them.")


def show(run: Run, question: AnyId = None) -> None:
    """Forecasts with their reasons, notes, corrections, the resolution and the score.

    \b
    Example:
      tracker show 1
    """
    run.show(run.journal.show(question_id(run, question)), questions.timeline)
