"""The inbox on screen."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tracker import clock
from tracker.parsing.days import format_day
from tracker.questions.records import Entry, Question
from tracker.shell import inline_command
from tracker.views import questions
from tracker.views.formatting import pluralize
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.inbox.taking import Inbox, Offer


def understood(screen: Screen, entry: Entry) -> None:
    question = Question.of(entry, clock.now())
    screen.paragraph(f"{entry.title}  {questions.hashtags(entry.tags)}", "bold", "  ")
    made = f"made {format_day(entry.asked_on)}"
    screen.paragraph(
        f"{questions.describe_forecast(question)}, {made}, {questions.describe_deadline(question)}", lead="    "
    )


def plain_lines(screen: Screen, found: Sequence[Entry]) -> None:
    screen.heading(f"In the inbox: {pluralize(len(found), 'dated line')}")
    for entry in found:
        understood(screen, entry)


def card(screen: Screen, offer: Offer) -> None:
    screen.line()
    screen.paragraph(offer.text, lead=("Inbox: ", "dim"))
    if offer.reason:
        screen.paragraph(offer.reason, "warn")
    if offer.entry:
        understood(screen, offer.entry)


def result(screen: Screen, inbox: Inbox, is_new: bool) -> None:
    if is_new:
        screen.path("The inbox is", inbox.file)
        screen.paragraph(f"{pluralize(len(inbox.waiting), 'line')} waiting. {inline_command('inbox')} takes them.")
        return
    for question in inbox.added:
        questions.render_echo(screen, question)
    screen.bullet_list("Left waiting", [f"{each.text}\n  {each.reason}" for each in inbox.waiting])
    if not (inbox.added or inbox.waiting):
        screen.paragraph("Nothing is waiting in the inbox.")
