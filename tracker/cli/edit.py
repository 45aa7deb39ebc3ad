"""Defines the commands that correct the journal: `edit`, `note`, `delete`, `tags`, `undo` and `redo`."""

from functools import partial
from typing import Annotated, Any

from typer import Argument, Option, Typer

from tracker import clock
from tracker.actions.options import ForecastOptions
from tracker.actions.reader import read_forecast
from tracker.cli import completion
from tracker.cli.base_commands import BaseCommand, FilterCommand, ForecastCommand
from tracker.cli.context import AppContext
from tracker.cli.options import (
    By,
    Criteria,
    Every,
    FilterOptions,
    NewTags,
    OptionalText,
    TextList,
    Unit,
    join_words,
    tag_option,
)
from tracker.cli.progress import show_progress
from tracker.cli.question_args import AnyId, AnyIds, apply_to_each, select_question, select_questions
from tracker.errors import InputError, quoted
from tracker.questions.kinds import KINDS
from tracker.views import questions, scores
from tracker.views.formatting import pluralize

app, PANEL = Typer(), "Correct"


@app.command(cls=ForecastCommand, rich_help_panel=PANEL)
def edit(
    ctx: AppContext,
    question: AnyIds = None,
    corrected: Annotated[
        OptionalText, Argument(metavar="PROBABILITY", description="The same as --probability.")
    ] = None,
    title: Annotated[OptionalText, Option(metavar="TEXT", description="A new title.")] = None,
    by: By = None,
    criteria: Criteria = None,
    tag: NewTags = None,
    untag: Annotated[TextList, tag_option(description="Take a tag off. Repeatable.")] = None,
    probability: Annotated[OptionalText, Option(metavar="P", description="Correct the latest forecast.")] = None,
    first: Annotated[
        bool, Option("--first", description="Correct the first forecast, the scored one, instead.")
    ] = False,
    unit: Unit = None,
    every: Every = None,
) -> None:
    """Correct a question or a forecast.

    For slips: the old value stays in the timeline. If you have changed your mind, use `update`.

    \b
    Examples:
      tracker edit 1 --probability 75 --by 2w --tag weather
      tracker edit 1 --first 65
    """
    if corrected and probability:
        raise InputError("That gives two probabilities. Leave one out.")
    chosen, by = select_questions(ctx, question, "all"), ctx.clarified_deadline(by)
    entry = ctx.ledger.entry(chosen[0])
    belief, _ = read_forecast(
        probability or corrected,
        ctx.options_group(ForecastOptions),
        clock.reference_time(None),
        title=entry.title,
        unit=unit or entry.unit,
        kind=KINDS[entry.kind],
    )
    parts: dict[str, Any] = {"title": title, "by": by, "criteria": criteria, "unit": unit, "first": first}
    change = partial(ctx.journal.edit, **parts, every=every, tags=tag or (), untag=untag or (), probability=belief)
    apply_to_each(ctx, question, chosen, change)


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def note(
    ctx: AppContext,
    question: AnyId = None,
    text: Annotated[TextList, Argument(metavar="TEXT", description="The note.")] = None,
) -> None:
    """Add a note to a question.

    It changes no forecast and no score.

    \b
    Example:
      tracker note rain the radio disagrees
    """
    ctx.show(
        ctx.journal.note(select_question(ctx, question, "all"), ctx.require_argument(join_words(text), "note", str)),
        questions.render_echo,
        "Noted on",
    )


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def delete(ctx: AppContext, question: AnyIds = None) -> None:
    """Delete a question.

    `undo` brings it back. Its id is never used again, and importing its file again does not revive it.

    \b
    Example:
      tracker delete 1
    """
    apply_to_each(ctx, question, select_questions(ctx, question, "all"), ctx.journal.delete, questions.render_deleted)


@app.command(cls=FilterCommand, rich_help_panel=PANEL)
def tags(
    ctx: AppContext,
    rename: Annotated[
        tuple[str, str] | None,
        Option(
            metavar="OLD NEW",
            description="Rename a tag, or merge it into another.",
            autocompletion=completion.complete_tags,
        ),
    ] = None,
) -> None:
    """List tags with their scores, or rename one.

    Tags ignore letter case.

    \b
    Examples:
      tracker tags
      tracker tags --rename work job
    """
    if rename:
        old, new = rename
        renamed = ctx.journal.rename_tag(old, new)
        sentence = f"Renamed {quoted(old)} to {quoted(new)} on {pluralize(renamed, 'question')}."
        ctx.show_message({"old": old, "new": new, "questions": renamed}, sentence)
    else:
        ctx.show_if_journal(
            ctx.journal.score(ctx.options_group(FilterOptions).to_filter(), group="tag").groups, scores.render_tags
        )


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def undo(ctx: AppContext) -> None:
    """Take back the last command.

    One step is one command, a whole import included. Run it again to go further back.

    \b
    Example:
      tracker undo
    """
    with show_progress("Undoing"):
        step = ctx.journal.undo()
    ctx.show_message({"undone": step}, f"Undid: {step}")


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def redo(ctx: AppContext) -> None:
    """Do again what was undone.

    Possible until the next change to the journal.

    \b
    Example:
      tracker undo
      tracker redo
    """
    with show_progress("Redoing"):
        step = ctx.journal.redo()
    ctx.show_message({"redone": step}, f"Redid: {step}")
