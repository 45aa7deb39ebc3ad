"""The commands that ask a question."""

import re
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from typing import Annotated, Any

from typer import Argument, Typer

from tracker import clock
from tracker.cli.base_commands import Stating
from tracker.cli.context import Run, ask, draw, unless_empty
from tracker.cli.lifecycle import read_update
from tracker.cli.options import At, By, Criteria, Every, NewTags, Probability, Stated, Texts, Unit, Why, joined
from tracker.cli.question_args import AnyId, one
from tracker.errors import InputError
from tracker.parsing.days import MONTH, UNIT, say_day
from tracker.parsing.deadlines import deadline_in
from tracker.parsing.question_line import read_entry, why_no_probability
from tracker.parsing.text import clean_note, clean_tags
from tracker.questions.kinds import KINDS, parse_belief
from tracker.questions.records import Entry, Question
from tracker.questions.rules.recurrence import next_day
from tracker.questions.typed import belief_and_unit
from tracker.shell import mention
from tracker.views import as_json, conclusions, lists, questions
from tracker.views.screen import Screen

app, PANEL = Typer(), "Forecast"


@app.command(cls=Stating, rich_help_panel=PANEL)
def add(
    run: Run,
    words: Annotated[
        Texts, Argument(metavar="WORDS", description="The question, its probability, a deadline, +tags.")
    ] = None,
    by: By = None,
    tag: NewTags = None,
    why: Why = None,
    criteria: Criteria = None,
    unit: Unit = None,
    at: At = None,
    every: Every = None,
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
    stated, now = run.given(Stated), clock.said_at(at)
    belief = replace(stated, range=None).belief()
    has_forecast = bool(stated.range is not None or belief.options)
    if words:
        typed = read_entry(words, now, has_forecast=has_forecast)
    else:
        run.needs_terminal("The title")
        typed = ask("Question", lambda text: read_entry([text], now, has_forecast=has_forecast))
    if stated.range and len(words or ()) > 1 and re.search(rf"(?i)\? (?:{MONTH}|{UNIT})(?: \d+)?$", typed.title):
        raise InputError("The end of the range seems to have run into the title. Put quotes around the range.")
    if typed.by and by and clock.deadline(typed.by, now) != clock.deadline(by, now):
        raise InputError("That gives two deadlines. Leave one out.")
    belief, unit = belief_and_unit(typed._replace(range=typed.range or stated.range), belief, now, unit)
    if belief.says_nothing:
        if not run.is_interactive:
            raise InputError(f"The probability is missing.\n{why_no_probability(typed.title)}")
        draw(Screen.say, typed.title, "bold")
        draw(Screen.say, "Say how likely it is (70), or give options (tea=60; coffee=30) or a range (4..9).", "dim")
        answer, named = ask("Probability", partial(parse_belief, title=typed.title, now=now))
        belief, unit = answer._replace(crowd=belief.crowd), unit or named
    parts: dict[str, Any] = {
        "by": by or typed.by,
        "tags": [*typed.tags, *(tag or ())],
        "why": why,
        "criteria": criteria,
    }
    if not words:
        _ask_the_rest(parts, typed.title, now, has_deadline=isinstance(belief.low, date))
    asked = run.journal.add(typed.title, belief, **parts, unit=unit, at=at, every=every)
    show_asked(run, asked, parts["by"] is None)


def show_asked(run: Run, asked: Question, left_to_the_title: bool, *, has_shown_series: bool = False) -> None:
    from tracker.journal.advice import advise

    if not run.as_json:
        draw(questions.asked, asked, left_to_the_title)  # First, as advice takes a moment.
    advice = advise(run.ledger, run.ledger.entry(asked.id), needs_figure=run.as_json)
    if run.as_json:
        run.report(as_json.question(asked) | as_json.advice(advice), "")
    elif advice.track_record:
        draw(questions.advice, asked, advice.track_record, not has_shown_series)
    elif advice.tells_of_others:
        draw(Screen.say, conclusions.OTHER_PEOPLE, "dim")


def _ask_the_rest(parts: dict[str, Any], title: str, now: datetime, has_deadline: bool) -> None:
    usual = deadline_in(title, now)
    prompts: dict[str, tuple[str, Any]] = {
        "by": (
            f"Deadline [{say_day(usual) if usual else 'none'}]",
            lambda text: (clock.deadline(text, now) or "none") if text.strip() else None,
        ),
        "tags": ("Tags (optional)", clean_tags),
        "why": ("Why (optional)", clean_note),
        "criteria": ("Criteria (optional)", clean_note),
    }
    for name, (label, parse) in prompts.items():
        if not parts[name] and not (name == "by" and has_deadline):
            parts[name] = ask(label, parse)


@app.command(cls=Stating, rich_help_panel=PANEL)
def again(run: Run, question: AnyId = None, probability: Probability = None, why: Why = None, by: By = None) -> None:
    """Ask a question afresh.

    The new question has the same tags and criteria. It is due when its title says, or else has as long to run.
    With no forecast given, it starts with the old one's first, unless it recurs. With no ID, goes through the
    recurring questions whose new period has begun.

    \b
    Example:
      tracker again 1 60
    """
    stated, journal = run.given(Stated), run.journal
    if question is None and stated == Stated() and (by, why) == (None, None):
        ready = journal.ready()
        if not (ready and run.is_interactive):
            none_ready = f"No recurring question is ready. {mention('again ID')} asks any question afresh."
            run.show_if_journal(ready, lists.listing, none_ready, f"{mention('again ID PROBABILITY')} asks one.")
        for each in ready if run.is_interactive else ():
            ask_afresh(run, run.ledger.entry(each.id))
        return
    which = one(run, question, "all", newest_of_a_title=True)
    latest = run.ledger.latest_of_series(which)
    belief = stated.belief(joined(probability), about=latest)
    if belief.says_nothing and run.is_interactive and latest.every:
        ask_afresh(run, latest, by=by, why=why)
    else:
        show_asked(run, journal.again(which, belief, by=by, why=why), by is None)


def ask_afresh(run: Run, latest: Entry, by: str | None = None, why: str | None = None) -> Question | None:
    """Show how a series has gone, and take the new period's forecast unless it is skipped."""
    from tracker.journal.queries import series

    draw(questions.series, latest, next_day(latest, clock.today()), series(run.ledger, latest))
    belief = ask(f"{KINDS[latest.kind].prompt} (Enter skips)", unless_empty(partial(read_update, latest, None)))
    if not belief:
        return None
    asked = run.journal.again(latest, belief, by=by, why=why)
    show_asked(run, asked, False, has_shown_series=True)
    return asked
