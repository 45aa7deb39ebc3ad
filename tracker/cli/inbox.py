"""`tracker inbox`, and going through its lines on a terminal."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from tracker import clock
from tracker.cli.base_commands import Plain
from tracker.cli.context import Run, ask, choose, draw, unless_empty
from tracker.cli.options import Text
from tracker.errors import InputError
from tracker.parsing.days import say_day
from tracker.views import inbox as views
from tracker.views import questions
from tracker.views.formatting import count
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.inbox.taking import Offer

app, PANEL = Typer(), "Keep up"


@app.command(cls=Plain, rich_help_panel=PANEL)
def inbox(
    run: Run,
    file: Annotated[Text, Argument(metavar="FILE", description="A text file to read from now on.")] = None,
    off: Annotated[bool, Option("--off", description="Forget the file.")] = False,
) -> None:
    """Take the forecasts that you jotted down on your phone.

    Each line of the file is one entry, after the date and time when it was made. tracker never writes to the
    file. In a script, takes the dated lines that it can read and leaves the rest.

    \b
    Example:
      tracker inbox --off
    """
    from tracker.inbox import memory

    if off:
        run.report(run.journal.inbox(file, off=True), "No inbox is read any more.")
    elif file is not None or not run.is_interactive:
        run.show(run.journal.inbox(file), views.result, file is not None)
    elif not go_through(run, memory.require_file(run.ledger)):
        draw(Screen.say, "Nothing is waiting in the inbox.")


def go_through(run: Run, path: Path) -> bool:
    """Whether any line was waiting."""
    from tracker.inbox.taking import offers, take

    found = left = offers(run.ledger, path)
    if plain := [each.entry for each in found if each.entry and not each.reason]:
        draw(views.plain_lines, plain)
        key = choose("Take them?", {"y": "take them all", "o": "one at a time", "k": "leave them"})
        if key == "y":
            draw(Screen.say, f"Added {count(len(take(run.ledger, plain)), 'question')}.")
        if key != "o":
            left = [each for each in found if each.reason]
    for offer in left:
        if not _ask_about(run, offer):
            break
    return bool(found)


def _ask_about(run: Run, offer: Offer) -> bool:
    """Whether to go on to the next line."""
    from tracker.inbox.taking import drop, take, take_in_place_of

    while True:
        draw(views.card, offer)
        keys = {"m": "mend it", "d": "drop it", "k": "leave it", "q": "leave the rest"}
        if offer.entry and offer.replaces:
            keys = {"r": f"it replaces #{offer.replaces.id}", "y": "keep both"} | keys
        elif offer.entry:
            keys = {"y": "take it"} | keys
        key = choose("What now?", keys)
        if key != "m":
            break
        offer = _mended(offer)
    added = []
    if key == "y" and offer.entry:
        added = take(run.ledger, [offer.entry])
    if key == "r" and offer.entry and offer.replaces:
        added = take_in_place_of(run.ledger, offer.entry, offer.replaces)
    for question in added:
        draw(questions.echo, question)
    if key == "d":
        drop(run.ledger, offer)
    return key != "q"


def _mended(offer: Offer) -> Offer:
    from tracker.inbox.entries import entry_of

    day = say_day(clock.day_of(clock.earliest(offer.when)))
    when = ask(f"Made on [{day}]", unless_empty(clock.past)) or offer.when

    def read(text: str) -> Offer:
        words = text.strip() or offer.words
        try:
            return offer._replace(words=words, when=when, entry=entry_of(words, when, offer.uid), reason="")
        except InputError as error:
            return offer._replace(when=when, entry=None, reason=str(error))

    return ask("The whole entry (Enter keeps it)", read)
