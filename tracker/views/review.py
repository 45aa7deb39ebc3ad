"""Draws the screens of `review`, which asks for the outcomes of due questions.

A card shows one question and the keys that answer it, but hides the user's forecast. An `Entry` is a question with its
whole history.
"""

from collections.abc import Mapping

from tracker import clock
from tracker.parsing.days import format_day
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry, Question
from tracker.views import questions
from tracker.views.screen import Screen

_ACTIONS = {"s": "I don't know yet", "u": "update", "t": "note", "k": "skip", "z": "undo", "q": "quit"}


def render_card(
    screen: Screen,
    entry: Entry,
    position: str,
    is_idle: bool,
    answers: Mapping[str, str],
    is_late: bool,
    is_first: bool,
) -> None:
    """Show a question and its keys. `position` is like "2/5", and `answers` maps each key to an outcome."""
    when = f"asked {format_day(entry.asked_on)}" + (f", due {format_day(entry.due)}" if entry.due else "")
    if is_idle:
        when += ", idle"
    if entry.is_disputed:
        when += f", {questions.DISPUTED}"
    screen.line()
    screen.paragraph(f"{position}  #{entry.id}, {when}  {questions.hashtags(entry.tags)}", "dim")
    screen.paragraph(f"{entry.title} ({entry.unit})" if entry.unit else entry.title, "bold")
    if entry.criteria:
        screen.paragraph(entry.criteria, lead=("Criteria: ", "dim"))
    if KINDS[entry.kind].can_be_late and entry.due and entry.is_overdue(clock.now()):
        screen.paragraph(f"Did it come true by {format_day(entry.due)}?")
    typed = {**KINDS[entry.kind].outcome_keys, **KINDS[entry.kind].update_keys}
    if len(answers) == 1 and not typed:
        typed["0-9"] = "type the number"
    elif len(answers) > 10:
        typed["e"] = "type another"
    keys = typed | dict(answers) | ({"l": "it is late: NO"} if is_late else {})
    screen.keys(keys if is_first else keys | {"?": "more", "q": "quit"}, "accent")
    if is_first:
        render_other_keys(screen)


def render_other_keys(screen: Screen) -> None:
    screen.keys(_ACTIONS, "dim")


def render_answer(screen: Screen, question: Question, entry: Entry, explain: bool) -> None:
    screen.paragraph(
        f"{questions.describe_outcome(question)}. You said {questions.describe_forecast(question)}.", "bold", "→ "
    )
    for forecast in entry.forecasts:
        if forecast.why:
            screen.paragraph(f"“{forecast.why}”", lead="  ")
    screen.paragraph(questions.describe_score(question, explain), lead="  ")


def render_still_open(screen: Screen, question: Question) -> None:
    screen.paragraph(f"Still open, {questions.describe_deadline(question)}.", lead="→ ")


def render_undo_offer(screen: Screen) -> None:
    screen.line()
    screen.paragraph("That was the last. [z] undo; any other key ends.", "dim")


def render_review_summary(screen: Screen, resolved: int, still_due: int) -> None:
    screen.paragraph(f"{resolved:,} resolved, {still_due:,} still due.", "bold")
