"""Defines the commands that act on a question after it is asked: `update`, `resolve`, `reopen` and `snooze`."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from typer import Argument, Typer

from tracker import clock
from tracker.actions.options import ResolveOptions, UpdateOptions
from tracker.actions.reader import read_resolve, read_update
from tracker.cli.action_prompts import prompt_outcome, prompt_put_off, prompt_update, require_answer
from tracker.cli.base_commands import BaseCommand, ResolveCommand, UpdateCommand
from tracker.cli.context import AppContext
from tracker.cli.options import Probability, TextList, join_words
from tracker.cli.question_args import OpenId, OpenIds, ResolvedIds, apply_to_each, select_question, select_questions
from tracker.cli.terminal import print_view
from tracker.questions.records import Question, QuestionRef
from tracker.views import questions
from tracker.views.screen import Screen

app, PANEL = Typer(), "Forecast"


@app.command(cls=UpdateCommand, rich_help_panel=PANEL)
def update(ctx: AppContext, question: OpenId = None, probability: Probability = None) -> None:
    """Add a new forecast to a question.

    Earlier forecasts stay, and the first is the one that is scored. To put off a yes/no question, give --by
    and say why: --late or --postponed.

    \b
    Example:
      tracker update rain 85 --why "Clouds are gathering"
    """
    entry, options = ctx.ledger.entry(select_question(ctx, question, "open")), ctx.options_group(UpdateOptions)
    action = ctx.clarified(
        lambda words, by: read_update(entry, words, replace(options, by=by)), probability or [], options.by
    )
    if action.belief.is_empty:
        ctx.require_terminal("The probability")
        print_view(Screen.paragraph, entry.title, "bold")
        action = require_answer(prompt_update(entry, options))
    if ctx.is_interactive and not entry.resolution:
        explained = prompt_put_off(entry, action, has_run_out=entry.is_overdue(clock.reference_time(action.at)))
        if explained is None:
            ctx.show(ctx.journal.snooze(entry), questions.render_echo, "Your forecast was not saved. Snoozed")
            return
        action = explained
    updated = ctx.apply(action)
    if updated.id != entry.id and not ctx.as_json:
        print_view(questions.render_resolved, ctx.journal.show(entry).question, True)
    ctx.show(updated, questions.render_forecast)


@app.command(cls=ResolveCommand, rich_help_panel=PANEL)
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
) -> None:
    """Record what happened.

    Shows the score earned. An ambiguous question counts nowhere.

    \b
    Example:
      tracker resolve rain yes --note "It poured"
    """
    from tracker.journal.queries import has_few_answers

    chosen, options = select_questions(ctx, question, "open"), ctx.options_group(ResolveOptions)
    prompted = None
    if not outcome:
        ctx.require_terminal("The outcome")
        entries = [ctx.ledger.entry(each) for each in chosen]
        chosen = list(entries)
        print_view(Screen.paragraph, "\n".join(entry.title for entry in entries), "bold")
        prompted = require_answer(prompt_outcome(entries[0], options))

    def resolve_one(each: QuestionRef) -> Question:
        action = prompted or read_resolve(ctx.ledger.entry(each), outcome or [], options)
        return ctx.apply(action._replace(question=each))

    explain_score, today = has_few_answers(ctx.ledger), clock.reference_time(options.at).date()
    apply_to_each(ctx, question, chosen, resolve_one, questions.render_resolved, explain_score, today)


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
    chosen = select_questions(ctx, question, "open")
    until = ctx.clarified_deadline(join_words(day))
    apply_to_each(ctx, question, chosen, partial(ctx.journal.snooze, until=until))
