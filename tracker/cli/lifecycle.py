"""The commands `update`, `resolve`, `reopen` and `snooze`."""

from functools import partial
from typing import Annotated

from typer import Argument, Option, Typer

from tracker.cli.base_commands import BaseCommand, ForecastCommand
from tracker.cli.context import AppContext
from tracker.cli.options import At, By, ForecastOptions, OptionalText, Probability, TextList, Why, join_words
from tracker.cli.question_args import OpenId, OpenIds, ResolvedIds, apply_to_each, select_question, select_questions
from tracker.cli.terminal import print_view, prompt
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Entry, Outcome
from tracker.views import questions
from tracker.views.screen import Screen

app, PANEL = Typer(), "Forecast"


def read_update(entry: Entry, crowd: float | None, text: str) -> Belief:
    kind = KINDS[entry.kind]
    return kind.complete_belief(kind.parse(text, entry.unit)._replace(crowd=crowd), entry.belief)


@app.command(cls=ForecastCommand, rich_help_panel=PANEL)
def update(
    ctx: AppContext,
    question: OpenId = None,
    probability: Probability = None,
    why: Why = None,
    by: By = None,
    at: At = None,
) -> None:
    """Add a new forecast to a question.

    Earlier forecasts stay, and the first is the one that is scored. An overdue question needs a new --by.

    \b
    Example:
      tracker update rain 85 --why "Clouds are gathering"
    """
    which = select_question(ctx, question, "open")
    entry = ctx.ledger.entry(which)
    belief = ctx.options_group(ForecastOptions).belief(join_words(probability), at, entry)
    if belief.is_empty:
        ctx.require_terminal("The probability")
        which = entry
        print_view(Screen.paragraph, entry.title, "bold")
        belief = prompt(KINDS[entry.kind].prompt, partial(read_update, entry, belief.crowd))
    ctx.show(ctx.journal.update(which, belief, by=by, why=why, at=at), questions.render_forecast)


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def resolve(
    ctx: AppContext,
    question: OpenIds = None,
    outcome: Annotated[
        TextList,
        Argument(
            metavar="OUTCOME",
            description="yes, no, an option, other, a number, a day, or ambiguous.",
            autocompletion=lambda: ["yes", "no", "other", "ambiguous"],
        ),
    ] = None,
    note: Annotated[OptionalText, Option(metavar="TEXT", description="What you learned.")] = None,
    at: At = None,
) -> None:
    """Record what happened.

    Shows the score earned. An ambiguous question counts nowhere.

    \b
    Example:
      tracker resolve rain yes --note "It poured"
    """
    from tracker.journal.queries import has_few_answers

    chosen = select_questions(ctx, question, "open")
    answer: Outcome | None = join_words(outcome)
    if answer is None:
        ctx.require_terminal("The outcome")
        entries = [ctx.ledger.entry(which) for which in chosen]
        chosen = list(entries)
        print_view(Screen.paragraph, "\n".join(entry.title for entry in entries), "bold")
        entry, kind = entries[0], KINDS[entries[0].kind]
        answer = prompt(kind.outcome_prompt, partial(kind.resolve, belief=entry.belief, unit=entry.unit))
    change = partial(ctx.journal.resolve, outcome=answer, note=note, at=at)
    apply_to_each(ctx, question, chosen, change, questions.render_resolved, has_few_answers(ctx.ledger))


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def reopen(ctx: AppContext, question: ResolvedIds = None) -> None:
    """Take a resolution back.

    The old outcome stays in the timeline.

    \b
    Example:
      tracker reopen 2
    """
    apply_to_each(
        ctx,
        question,
        select_questions(ctx, question, "resolved"),
        ctx.journal.reopen,
        questions.render_echo,
        "Reopened",
    )


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def snooze(
    ctx: AppContext,
    question: OpenIds = None,
    day: Annotated[TextList, Argument(metavar="DAY", description="A week on unless given; none takes it off.")] = None,
) -> None:
    """Bring a question up on a later day.

    Works with no deadline too. It moves no deadline and no score.

    \b
    Example:
      tracker snooze 1 next friday
    """
    apply_to_each(
        ctx, question, select_questions(ctx, question, "open"), partial(ctx.journal.snooze, until=join_words(day))
    )
