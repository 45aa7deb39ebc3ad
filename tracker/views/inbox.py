"""Draws the lines of the inbox, and what was saved from them, in the terminal.

The inbox is a text file of forecasts and commands that the user jots down, usually on a phone. An `Offer` is one line
with what tracker understood of it; its `reason`, if any, says why it needs checking.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tracker import clock
from tracker.actions.types import NoteAction, ResolveAction
from tracker.errors import quoted
from tracker.parsing.days import format_day
from tracker.parsing.deadlines import find_time_words
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry, Question
from tracker.questions.rules.postponing import PutOff
from tracker.shell import inline_command
from tracker.views import questions
from tracker.views.formatting import pluralize
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.inbox.commands import Command
    from tracker.inbox.offers import Offer
    from tracker.inbox.taking import Inbox

_MAX_ECHOED = 20


def _render_understood(screen: Screen, offer: Offer) -> None:
    moment = clock.to_local(clock.first_moment(offer.when))
    made = format_day(moment.date()) + (f" {moment:%H:%M}" if offer.when != moment.date() else "")
    if offer.command:
        entry = offer.command.question
        screen.paragraph(f"{entry.title} (asked {format_day(entry.asked_on)})", "bold", "  ")
        screen.paragraph(f"{_describe_command(offer.command, offer)}, on {made}", lead="    ")
    elif offer.entry:
        question = Question.of(offer.entry, clock.now())
        screen.paragraph(f"{question.title}  {questions.hashtags(question.tags)}", "bold", "  ")
        forecast, deadline = questions.describe_forecast(question), questions.describe_deadline(question)
        screen.paragraph(f"{forecast}, made {made}, {deadline}", lead="    ")
        _render_unused_time_words(screen, offer.entry)


def _render_unused_time_words(screen: Screen, question: Entry | Question) -> None:
    """Warn if the title seems to name a time, but the question has no deadline."""
    if not question.due and (words := find_time_words(question.title)):
        screen.paragraph(f"{quoted(words)} set no deadline.", "warn", "    ")


def _describe_command(command: Command, offer: Offer) -> str:
    action, entry = command.action, command.question
    kind = KINDS[entry.kind]
    if isinstance(action, NoteAction):
        return f"note {quoted(action.text, 200)}"
    if isinstance(action, ResolveAction):
        return f"resolve {kind.describe_outcome(kind.resolve(action.outcome, entry.belief, entry.unit), entry.unit)}"
    verb = "resolve NO and ask it again at" if action.put_off is PutOff.LATE else "update to"
    due = clock.parse_deadline(action.by, clock.first_moment(offer.when)) if action.by else None
    forecast = kind.describe(kind.complete_belief(action.belief, entry.belief), entry.unit)
    return f"{verb} {forecast}" + (f", due {format_day(due)}" if due else "")


def render_group(screen: Screen, offers: Sequence[Offer], total: int) -> None:
    screen.heading(f"In the inbox: {f'{len(offers):,} of ' if len(offers) < total else ''}{pluralize(total, 'line')}")
    for offer in offers:
        _render_understood(screen, offer)
    if offers[0].reason:
        screen.paragraph(f"For each: {offers[0].reason}", "warn")


def render_card(screen: Screen, offer: Offer) -> None:
    """Show one line as it was written and as it was understood."""
    screen.line()
    screen.paragraph(offer.pending.line.text, lead=("Inbox: ", "dim"))
    if offer.reason:
        screen.paragraph(offer.reason, "warn")
    _render_understood(screen, offer)
    if offer.alternative:
        screen.paragraph("Or else:" if offer.is_readable else "As a new question:", "dim")
        _render_understood(screen, offer.alternative)


def render_taken(screen: Screen, taken: Inbox) -> None:
    """Show the questions that the inbox added, updated and resolved."""
    for verb, changed in (("Added", taken.added), ("Updated", taken.updated)):
        if len(changed) > _MAX_ECHOED:
            screen.paragraph(f"{verb} {pluralize(len(changed), 'question')}.")
            continue
        for question in changed:
            questions.render_echo(screen, question, verb)
            if changed is taken.added:
                _render_unused_time_words(screen, question)
    for question in taken.resolved:
        questions.render_resolved(screen, question, explain=question is taken.resolved[0])


def render_result(screen: Screen, inbox: Inbox, is_new: bool) -> None:
    """Show the result of `tracker inbox`. `is_new` says that its file has just been chosen."""
    if is_new:
        screen.path("The inbox is", inbox.file)
        screen.paragraph(f"{pluralize(len(inbox.waiting), 'line')} waiting. {inline_command('inbox')} takes them.")
        return
    render_taken(screen, inbox)
    screen.bullet_list("Left waiting", [f"{each.text}\n  {each.reason}" for each in inbox.waiting])
    if not screen.text():
        screen.paragraph("Nothing is waiting in the inbox.")
