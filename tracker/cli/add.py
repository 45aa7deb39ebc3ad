"""Defines the commands that create a question: `add` for a new one, and `again` to repeat an earlier one.

A series is the set of repeats of one recurring question.
"""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Typer

from tracker import clock
from tracker.actions.options import AddOptions, AgainOptions
from tracker.actions.reader import MissingForecastError, read_add, read_again
from tracker.actions.types import AddAction
from tracker.cli.action_prompts import prompt_again, prompt_missing_forecast, prompt_question
from tracker.cli.base_commands import AddCommand, AgainCommand
from tracker.cli.context import AppContext
from tracker.cli.options import Probability, TextList
from tracker.cli.question_args import AnyId, select_question
from tracker.cli.terminal import print_view
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry, Question
from tracker.questions.rules.recurrence import next_period_day
from tracker.shell import inline_command
from tracker.views import as_json, lists, questions

app, PANEL = Typer(), "Forecast"


@app.command(cls=AddCommand, rich_help_panel=PANEL)
def add(
    ctx: AppContext,
    words: Annotated[
        TextList, Argument(metavar="WORDS", description="The question, its probability, a deadline, +tags.")
    ] = None,
) -> None:
    """Ask a question and say how likely it is.

    With no deadline given, one that the title plainly states is used. With no arguments, asks for each part.

    \b
    Examples:
      tracker add Will I go to the gym today 70 --every day
      tracker add "Will the PR merge?" 70 percent by next friday +work
      tracker add "Will I get the job?" 1:3 --by 2w --why "Strong field"
      tracker add "Which flat?" --option "Canal St=60" --option "Mill Lane=30"
      tracker add "How long will the move take?" --range 4..9 --unit hours
      tracker add When will the parcel come tomorrow..next friday
    """
    options = ctx.options_group(AddOptions)

    def read(words: list[str], by: str | None) -> AddAction:
        try:
            return read_add(words, replace(options, by=by))
        except MissingForecastError as missing:
            if not ctx.is_interactive:
                raise
            return prompt_missing_forecast(missing)

    if words:
        action = ctx.clarified(read, words, options.by)
    else:
        ctx.require_terminal("The title")
        action = prompt_question(options)
    show_new_question(ctx, ctx.apply(action), action.by is None)


def show_new_question(
    ctx: AppContext, question: Question, deadline_omitted: bool, *, has_shown_series: bool = False
) -> None:
    """Show a question that was just added, then advice on it from the user's track record."""
    from tracker.journal.advice import advice_for

    if not ctx.as_json:
        # This is printed first, as the advice takes a moment.
        print_view(questions.render_new_question, question, deadline_omitted)
    advice = advice_for(ctx.ledger, ctx.ledger.entry(question.id))
    if ctx.as_json:
        ctx.show_message(as_json.question_json(question) | as_json.advice_json(advice), "")
    elif advice.track_record:
        print_view(questions.render_advice, question, advice.track_record, not has_shown_series)


@app.command(cls=AgainCommand, rich_help_panel=PANEL)
def again(ctx: AppContext, question: AnyId = None, probability: Probability = None) -> None:
    """Ask a question again.

    The new question has the same tags and criteria. It is due when its title says, or else has as long to run.
    With no forecast given, it starts with the old one's first, unless it recurs. With no ID, goes through the
    recurring questions whose new period has begun.

    \b
    Example:
      tracker again 1 60
    """
    options = ctx.options_group(AgainOptions)
    if question is None and options == AgainOptions():
        ready = ctx.journal.ready()
        if not (ready and ctx.is_interactive):
            none_ready = f"No recurring question is ready. {inline_command('again ID')} asks any question again."
            ctx.show_if_journal(
                ready, lists.render_list, none_ready, f"{inline_command('again ID PROBABILITY')} asks one."
            )
        for each in ready if ctx.is_interactive else ():
            prompt_next_in_series(ctx, ctx.ledger.entry(each.id), options)
        return
    latest = ctx.ledger.latest_of_series(select_question(ctx, question, "all", newest_of_a_title=True))
    action = ctx.clarified(
        lambda words, by: read_again(latest, words, replace(options, by=by)), probability or [], options.by
    )
    if action.belief.is_empty and ctx.is_interactive and latest.every:
        prompt_next_in_series(ctx, latest, options)
    else:
        show_new_question(ctx, ctx.apply(action), action.by is None)


def prompt_next_in_series(ctx: AppContext, latest: Entry, options: AgainOptions) -> Question | None:
    """Show a recurring question's past results, and ask it for the new period. Return None if the user skips it."""
    from tracker.journal.queries import list_series

    print_view(questions.render_series, latest, next_period_day(latest, clock.today()), list_series(ctx.ledger, latest))
    action = prompt_again(latest, options, f"{KINDS[latest.kind].prompt} (Enter skips)")
    if not action:
        return None
    asked = ctx.apply(action)
    show_new_question(ctx, asked, False, has_shown_series=True)
    return asked
