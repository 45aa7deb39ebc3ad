"""The commands that ask a question."""

import re
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from typing import Annotated, Any

from typer import Argument, Typer

from tracker import clock
from tracker.cli.base_commands import ForecastCommand
from tracker.cli.context import AppContext
from tracker.cli.lifecycle import read_update
from tracker.cli.options import (
    At,
    By,
    Criteria,
    Every,
    ForecastOptions,
    NewTags,
    Probability,
    TextList,
    Unit,
    Why,
    join_words,
)
from tracker.cli.question_args import AnyId, select_question
from tracker.cli.terminal import print_view, prompt, skip_if_empty
from tracker.errors import InputError
from tracker.parsing.days import MONTH, UNIT, format_day
from tracker.parsing.deadlines import deadline_in_title
from tracker.parsing.question_line import parse_question_line, why_no_probability
from tracker.parsing.text import clean_note, clean_tags
from tracker.questions.kinds import KINDS, parse_belief
from tracker.questions.records import Entry, Question
from tracker.questions.rules.recurrence import next_period_day
from tracker.questions.typed import belief_and_unit
from tracker.shell import inline_command
from tracker.views import as_json, conclusions, lists, questions
from tracker.views.screen import Screen

app, PANEL = Typer(), "Forecast"


@app.command(cls=ForecastCommand, rich_help_panel=PANEL)
def add(
    ctx: AppContext,
    words: Annotated[
        TextList, Argument(metavar="WORDS", description="The question, its probability, a deadline, +tags.")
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
    stated, now = ctx.options_group(ForecastOptions), clock.reference_time(at)
    belief = replace(stated, range=None).belief()
    has_forecast = bool(stated.range is not None or belief.options)
    if words:
        typed = parse_question_line(words, now, has_forecast=has_forecast)
    else:
        ctx.require_terminal("The title")
        typed = prompt("Question", lambda text: parse_question_line([text], now, has_forecast=has_forecast))
    if stated.range and len(words or ()) > 1 and re.search(rf"(?i)\? (?:{MONTH}|{UNIT})(?: \d+)?$", typed.title):
        raise InputError("The end of the range seems to have run into the title. Put quotes around the range.")
    if typed.by and by and clock.parse_deadline(typed.by, now) != clock.parse_deadline(by, now):
        raise InputError("That gives two deadlines. Leave one out.")
    belief, unit = belief_and_unit(typed._replace(range=typed.range or stated.range), belief, now, unit)
    if belief.is_empty:
        if not ctx.is_interactive:
            raise InputError(f"The probability is missing.\n{why_no_probability(typed.title)}")
        print_view(Screen.paragraph, typed.title, "bold")
        print_view(
            Screen.paragraph, "Say how likely it is (70), or give options (tea=60; coffee=30) or a range (4..9).", "dim"
        )
        answer, named = prompt("Probability", partial(parse_belief, title=typed.title, now=now))
        belief, unit = answer._replace(crowd=belief.crowd), unit or named
    parts: dict[str, Any] = {
        "by": by or typed.by,
        "tags": [*typed.tags, *(tag or ())],
        "why": why,
        "criteria": criteria,
    }
    if not words:
        _prompt_for_details(parts, typed.title, now, has_deadline=isinstance(belief.low, date))
    asked = ctx.journal.add(typed.title, belief, **parts, unit=unit, at=at, every=every)
    show_new_question(ctx, asked, parts["by"] is None)


def show_new_question(
    ctx: AppContext, asked: Question, left_to_the_title: bool, *, has_shown_series: bool = False
) -> None:
    from tracker.journal.advice import advice_for

    if not ctx.as_json:
        print_view(
            questions.render_new_question, asked, left_to_the_title
        )  # This is printed first, as the advice takes a moment.
    advice = advice_for(ctx.ledger, ctx.ledger.entry(asked.id), needs_figure=ctx.as_json)
    if ctx.as_json:
        ctx.show_message(as_json.question_json(asked) | as_json.advice_json(advice), "")
    elif advice.track_record:
        print_view(questions.render_advice, asked, advice.track_record, not has_shown_series)
    elif advice.tells_of_others:
        print_view(Screen.paragraph, conclusions.OTHER_PEOPLE, "dim")


def _prompt_for_details(parts: dict[str, Any], title: str, now: datetime, has_deadline: bool) -> None:
    usual = deadline_in_title(title, now)
    prompts: dict[str, tuple[str, Any]] = {
        "by": (
            f"Deadline [{format_day(usual) if usual else 'none'}]",
            lambda text: (clock.parse_deadline(text, now) or "none") if text.strip() else None,
        ),
        "tags": ("Tags (optional)", clean_tags),
        "why": ("Why (optional)", clean_note),
        "criteria": ("Criteria (optional)", clean_note),
    }
    for name, (label, parse) in prompts.items():
        if not parts[name] and not (name == "by" and has_deadline):
            parts[name] = prompt(label, parse)


@app.command(cls=ForecastCommand, rich_help_panel=PANEL)
def again(
    ctx: AppContext, question: AnyId = None, probability: Probability = None, why: Why = None, by: By = None
) -> None:
    """Ask a question afresh.

    The new question has the same tags and criteria. It is due when its title says, or else has as long to run.
    With no forecast given, it starts with the old one's first, unless it recurs. With no ID, goes through the
    recurring questions whose new period has begun.

    \b
    Example:
      tracker again 1 60
    """
    stated, journal = ctx.options_group(ForecastOptions), ctx.journal
    if question is None and stated == ForecastOptions() and (by, why) == (None, None):
        ready = journal.ready()
        if not (ready and ctx.is_interactive):
            none_ready = f"No recurring question is ready. {inline_command('again ID')} asks any question afresh."
            ctx.show_if_journal(
                ready, lists.render_list, none_ready, f"{inline_command('again ID PROBABILITY')} asks one."
            )
        for each in ready if ctx.is_interactive else ():
            prompt_next_in_series(ctx, ctx.ledger.entry(each.id))
        return
    which = select_question(ctx, question, "all", newest_of_a_title=True)
    latest = ctx.ledger.latest_of_series(which)
    belief = stated.belief(join_words(probability), about=latest)
    if belief.is_empty and ctx.is_interactive and latest.every:
        prompt_next_in_series(ctx, latest, by=by, why=why)
    else:
        show_new_question(ctx, journal.again(which, belief, by=by, why=why), by is None)


def prompt_next_in_series(
    ctx: AppContext, latest: Entry, by: str | None = None, why: str | None = None
) -> Question | None:
    """Show how a series has gone, and take the new period's forecast unless it is skipped."""
    from tracker.journal.queries import list_series

    print_view(questions.render_series, latest, next_period_day(latest, clock.today()), list_series(ctx.ledger, latest))
    belief = prompt(f"{KINDS[latest.kind].prompt} (Enter skips)", skip_if_empty(partial(read_update, latest, None)))
    if not belief:
        return None
    asked = ctx.journal.again(latest, belief, by=by, why=why)
    show_new_question(ctx, asked, False, has_shown_series=True)
    return asked
