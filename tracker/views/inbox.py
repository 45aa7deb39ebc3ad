"""The inbox on screen."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tracker import clock
from tracker.parsing.days import say_day
from tracker.questions.records import Entry, Question
from tracker.shell import mention
from tracker.views import questions
from tracker.views.formatting import count
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.inbox.taking import Inbox, Offer


def understood(screen: Screen, entry: Entry) -> None:
    question = Question.of(entry, clock.now())
    screen.say(f"{entry.title}  {questions.hashtags(entry.tags)}", "bold", "  ")
    made = f"made {say_day(entry.asked_on)}"
    screen.say(f"{questions.stated(question)}, {made}, {questions.deadline(question)}", lead="    ")


def plain_lines(screen: Screen, found: Sequence[Entry]) -> None:
    screen.heading(f"In the inbox: {count(len(found), 'dated line')}")
    for entry in found:
        understood(screen, entry)


def card(screen: Screen, offer: Offer) -> None:
    screen.line()
    screen.say(offer.text, lead=("Inbox: ", "dim"))
    if offer.reason:
        screen.say(offer.reason, "warn")
    if offer.entry:
        understood(screen, offer.entry)


def result(screen: Screen, inbox: Inbox, is_new: bool) -> None:
    if is_new:
        screen.path("The inbox is", inbox.file)
        screen.say(f"{count(len(inbox.waiting), 'line')} waiting. {mention('inbox')} takes them.")
        return
    for question in inbox.added:
        questions.echo(screen, question)
    screen.some("Left waiting", [f"{each.text}\n  {each.reason}" for each in inbox.waiting])
    if not (inbox.added or inbox.waiting):
        screen.say("Nothing is waiting in the inbox.")
