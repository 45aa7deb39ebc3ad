"""The commands that follow a question up."""

from functools import partial
from typing import Annotated

from typer import Argument, Option, Typer

from tracker.cli.base_commands import Plain, Stating
from tracker.cli.context import Run, ask, draw
from tracker.cli.options import At, By, Probability, Stated, Text, Texts, Why, joined
from tracker.cli.question_args import OpenId, OpenIds, ResolvedIds, act, named, one
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Entry, Outcome
from tracker.views import questions
from tracker.views.screen import Screen

app, PANEL = Typer(), "Forecast"


def read_update(entry: Entry, crowd: float | None, text: str) -> Belief:
    kind = KINDS[entry.kind]
    return kind.believe(kind.parse(text, entry.unit)._replace(crowd=crowd), entry.belief)


@app.command(cls=Stating, rich_help_panel=PANEL)
def update(
    run: Run, question: OpenId = None, probability: Probability = None, why: Why = None, by: By = None, at: At = None
) -> None:
    """Add a new forecast to a question.

    Earlier forecasts stay, and the first is the one that is scored. An overdue question needs a new --by.

    \b
    Example:
      tracker update rain 85 --why "Clouds are gathering"
    """
    which = one(run, question, "open")
    entry = run.ledger.entry(which)
    belief = run.given(Stated).belief(joined(probability), at, entry)
    if belief.says_nothing:
        run.needs_terminal("The probability")
        which = entry
        draw(Screen.say, entry.title, "bold")
        belief = ask(KINDS[entry.kind].prompt, partial(read_update, entry, belief.crowd))
    run.show(run.journal.update(which, belief, by=by, why=why, at=at), questions.forecast)


@app.command(cls=Plain, rich_help_panel=PANEL)
def resolve(
    run: Run,
    question: OpenIds = None,
    outcome: Annotated[
        Texts,
        Argument(
            metavar="OUTCOME",
            description="yes, no, an option, other, a number, a day, or ambiguous.",
            autocompletion=lambda: ["yes", "no", "other", "ambiguous"],
        ),
    ] = None,
    note: Annotated[Text, Option(metavar="TEXT", description="What you learned.")] = None,
    at: At = None,
) -> None:
    """Record what happened.

    Shows the score earned. An ambiguous question counts nowhere.

    \b
    Example:
      tracker resolve rain yes --note "It poured"
    """
    from tracker.journal.queries import has_few_answers

    chosen = named(run, question, "open")
    answer: Outcome | None = joined(outcome)
    if answer is None:
        run.needs_terminal("The outcome")
        entries = [run.ledger.entry(which) for which in chosen]
        chosen = list(entries)
        draw(Screen.say, "\n".join(entry.title for entry in entries), "bold")
        entry, kind = entries[0], KINDS[entries[0].kind]
        answer = ask(kind.outcome_prompt, partial(kind.resolve, belief=entry.belief, unit=entry.unit))
    change = partial(run.journal.resolve, outcome=answer, note=note, at=at)
    act(run, question, chosen, change, questions.resolved, has_few_answers(run.ledger))


@app.command(cls=Plain, rich_help_panel=PANEL)
def reopen(run: Run, question: ResolvedIds = None) -> None:
    """Take a resolution back.

    The old outcome stays in the timeline.

    \b
    Example:
      tracker reopen 2
    """
    act(run, question, named(run, question, "resolved"), run.journal.reopen, questions.echo, "Reopened")


@app.command(cls=Plain, rich_help_panel=PANEL)
def snooze(
    run: Run,
    question: OpenIds = None,
    day: Annotated[Texts, Argument(metavar="DAY", description="A week on unless given; none takes it off.")] = None,
) -> None:
    """Bring a question up on a later day.

    Works with no deadline too. It moves no deadline and no score.

    \b
    Example:
      tracker snooze 1 next friday
    """
    act(run, question, named(run, question, "open"), partial(run.journal.snooze, until=joined(day)))
