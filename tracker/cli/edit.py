"""The commands that correct the journal."""

from functools import partial
from typing import Annotated, Any

from typer import Argument, Option, Typer

from tracker.cli import completion
from tracker.cli.base_commands import Filtering, Plain, Stating
from tracker.cli.context import Run
from tracker.cli.options import (
    By,
    Criteria,
    Every,
    Filters,
    NewTags,
    Stated,
    Text,
    Texts,
    Unit,
    joined,
    tag_option,
)
from tracker.cli.progress import working
from tracker.cli.question_args import AnyId, AnyIds, act, named, one
from tracker.errors import InputError, quoted
from tracker.views import questions, scores
from tracker.views.formatting import count

app, PANEL = Typer(), "Correct"


@app.command(cls=Stating, rich_help_panel=PANEL)
def edit(
    run: Run,
    question: AnyIds = None,
    corrected: Annotated[Text, Argument(metavar="PROBABILITY", description="The same as --probability.")] = None,
    title: Annotated[Text, Option(metavar="TEXT", description="A new title.")] = None,
    by: By = None,
    criteria: Criteria = None,
    tag: NewTags = None,
    untag: Annotated[Texts, tag_option(description="Take a tag off. Repeatable.")] = None,
    probability: Annotated[Text, Option(metavar="P", description="Correct the latest forecast.")] = None,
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
    stated, chosen = run.given(Stated), named(run, question, "all")
    about = run.ledger.entry(chosen[0]) if stated.range else None
    belief = stated.belief(probability or corrected, about=about and about._replace(unit=unit or about.unit))
    parts: dict[str, Any] = {"title": title, "by": by, "criteria": criteria, "unit": unit, "first": first}
    change = partial(run.journal.edit, **parts, every=every, tags=tag or (), untag=untag or (), probability=belief)
    act(run, question, chosen, change)


@app.command(cls=Plain, rich_help_panel=PANEL)
def note(
    run: Run, question: AnyId = None, text: Annotated[Texts, Argument(metavar="TEXT", description="The note.")] = None
) -> None:
    """Add a note to a question.

    It changes no forecast and no score.

    \b
    Example:
      tracker note rain the radio disagrees
    """
    run.show(
        run.journal.note(one(run, question, "all"), run.required(joined(text), "note", str)), questions.echo, "Noted on"
    )


@app.command(cls=Plain, rich_help_panel=PANEL)
def delete(run: Run, question: AnyIds = None) -> None:
    """Delete a question.

    `undo` brings it back. Its id is never used again, and importing its file again does not revive it.

    \b
    Example:
      tracker delete 1
    """
    act(run, question, named(run, question, "all"), run.journal.delete, questions.deleted)


@app.command(cls=Filtering, rich_help_panel=PANEL)
def tags(
    run: Run,
    rename: Annotated[
        tuple[str, str] | None,
        Option(
            metavar="OLD NEW", description="Rename a tag, or merge it into another.", autocompletion=completion.tags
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
        renamed = run.journal.rename_tag(old, new)
        sentence = f"Renamed {quoted(old)} to {quoted(new)} on {count(renamed, 'question')}."
        run.report({"old": old, "new": new, "questions": renamed}, sentence)
    else:
        run.show_if_journal(run.journal.score(run.given(Filters).filter(), group="tag").groups, scores.tags)


@app.command(cls=Plain, rich_help_panel=PANEL)
def undo(run: Run) -> None:
    """Take back the last command.

    One step is one command, a whole import included. Run it again to go further back.

    \b
    Example:
      tracker undo
    """
    with working("Undoing"):
        step = run.journal.undo()
    run.report({"undone": step}, f"Undid: {step}")


@app.command(cls=Plain, rich_help_panel=PANEL)
def redo(run: Run) -> None:
    """Do again what was undone.

    Possible until the next change to the journal.

    \b
    Example:
      tracker undo
      tracker redo
    """
    with working("Redoing"):
        step = run.journal.redo()
    run.report({"redone": step}, f"Redid: {step}")
