"""The commands of the daily loop."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from tracker import clock
from tracker.cli.options import (
    AnyId,
    At,
    By,
    Criteria,
    NewTags,
    OpenId,
    Probability,
    Stated,
    Text,
    Unit,
    Why,
    id_argument,
    question_id,
)
from tracker.cli.run import Run, ask, draw
from tracker.cli.shared import Plain, Stating
from tracker.kinds import KINDS, parse_belief
from tracker.parsing.days import say_day
from tracker.parsing.text import clean_note, clean_tags
from tracker.parsing.titles import deadline_in, title_and_tags
from tracker.records import Belief, Entry, Outcome
from tracker.views import questions
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.journal.core import Which

app, PANEL = Typer(), "Forecast"


@app.command(cls=Stating, rich_help_panel=PANEL)
def add(
    run: Run,
    title: Annotated[Text, Argument(metavar="TITLE", help="The question. #words at its end are tags.")] = None,
    probability: Probability = None,
    by: By = None,
    tag: NewTags = None,
    why: Why = None,
    criteria: Criteria = None,
    unit: Unit = None,
    at: At = None,
) -> None:
    """Ask a question and say how likely it is.

    With no --by, a deadline that the title plainly states is used. With no arguments, asks for each part.

    \b
    Examples:
      tracker add "Will it rain tomorrow?" 70
      tracker add "Will I get the job?" 1:3 --by 2w -t work --why "Strong field"
      tracker add "Which flat?" --option "Canal St=60" --option "Mill Lane=30"
      tracker add "How long will the move take?" --range 4..9 --unit hours
    """
    belief, asks_everything = run.given(Stated).belief(probability), title is None
    parts: dict[str, Any] = {"by": by, "tags": tag or (), "why": why, "criteria": criteria}
    if title is None:
        run.needs_terminal("The title")
        title = ask("Question", lambda text: title_and_tags(text) and text)
    if _says_nothing(belief):
        run.needs_terminal("The probability")
        draw(Screen.say, "Say how likely it is (70), or give options (tea=60; coffee=30) or a range (4..9).", "dim")
        belief = ask("Probability", parse_belief)._replace(crowd=belief.crowd)
    if asks_everything:
        _ask_the_rest(parts, title, at)
    run.show(run.journal.add(title, belief, **parts, unit=unit, at=at), questions.forecast)


def _ask_the_rest(parts: dict[str, Any], title: str, at: str | None) -> None:
    day = clock.today() if at is None else clock.day_of(clock.earliest(clock.past(at)))
    usual = deadline_in(title, day)
    prompts: dict[str, tuple[str, Any]] = {
        "by": (
            f"Deadline [{say_day(usual) if usual else 'none'}]",
            lambda text: (clock.deadline(text, day) or "none") if text.strip() else None,
        ),
        "tags": ("Tags (optional)", clean_tags),
        "why": ("Why (optional)", clean_note),
        "criteria": ("Criteria (optional)", clean_note),
    }
    for name, (label, parse) in prompts.items():
        parts[name] = parts[name] or ask(label, parse)


def _says_nothing(belief: Belief) -> bool:
    return belief._replace(crowd=None) == Belief()


def read_update(entry: Entry, crowd: float | None, text: str) -> Belief:
    kind = KINDS[entry.kind]
    return kind.believe(kind.parse(text)._replace(crowd=crowd), entry.belief)


@app.command(cls=Stating, rich_help_panel=PANEL)
def update(
    run: Run,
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
      tracker update 1 85 --why "Clouds are gathering"
    """
    number: Which
    number, belief = question_id(run, question), run.given(Stated).belief(probability)
    if _says_nothing(belief):
        run.needs_terminal("The probability")
        number = entry = run.journal.entry(number)
        belief = ask(KINDS[entry.kind].prompt, partial(read_update, entry, belief.crowd))
    run.show(run.journal.update(number, belief, by=by, why=why, at=at), questions.forecast)


@app.command(cls=Stating, rich_help_panel=PANEL)
def again(run: Run, question: AnyId = None, probability: Probability = None, why: Why = None, by: By = None) -> None:
    """Ask a question afresh.

    The new question has the same tags and criteria, and as long to run. With no forecast given, it starts
    with the old one's first.

    \b
    Example:
      tracker again 1 60
    """
    belief = run.given(Stated).belief(probability)
    run.show(run.journal.again(question_id(run, question), belief, by=by, why=why), questions.forecast)


@app.command(cls=Plain, rich_help_panel=PANEL)
def resolve(
    run: Run,
    question: OpenId = None,
    outcome: Annotated[
        Text,
        Argument(
            metavar="OUTCOME",
            help="yes, no, an option, other, a number, or ambiguous.",
            autocompletion=lambda: ["yes", "no", "other", "ambiguous"],
        ),
    ] = None,
    note: Annotated[Text, Option(metavar="TEXT", help="What you learned.")] = None,
    at: At = None,
) -> None:
    """Record what happened.

    Shows the score earned. An ambiguous question counts nowhere.

    \b
    Example:
      tracker resolve 1 yes --note "It poured"
    """
    number = question_id(run, question)
    answer: Outcome
    which: Which = number
    if outcome is None:
        run.needs_terminal("The outcome")
        which = entry = run.journal.entry(number)
        draw(Screen.say, entry.title, "bold")
        kind = KINDS[entry.kind]
        answer = ask(kind.outcome_prompt, partial(kind.resolve, belief=entry.belief, unit=entry.unit))
    else:
        answer = outcome
    run.show(run.journal.resolve(which, answer, note=note, at=at), questions.resolved)


@app.command(cls=Plain, rich_help_panel=PANEL)
def reopen(run: Run, question: Annotated[Text, id_argument("resolved")] = None) -> None:
    """Take a resolution back.

    The old outcome stays in the timeline.

    \b
    Example:
      tracker reopen 2
    """
    run.show(run.journal.reopen(question_id(run, question)), questions.echo, "Reopened")


@app.command(cls=Plain, rich_help_panel=PANEL)
def snooze(
    run: Run,
    question: OpenId = None,
    day: Annotated[Text, Argument(metavar="DAY", help="A week on unless given; none takes it off.")] = None,
) -> None:
    """Bring a question up on a later day.

    Works with no deadline too. It moves no deadline and no score.

    \b
    Example:
      tracker snooze 1 "next friday"
    """
    run.show(run.journal.snooze(question_id(run, question), day), questions.echo)
