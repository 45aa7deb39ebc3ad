"""`tracker inbox`, and going through its lines on a terminal."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from tracker import clock
from tracker.cli.base_commands import BaseCommand
from tracker.cli.context import AppContext
from tracker.cli.options import OptionalText
from tracker.cli.terminal import print_view, prompt, prompt_key, skip_if_empty
from tracker.errors import InputError
from tracker.parsing.days import format_day
from tracker.views import inbox as views
from tracker.views import questions
from tracker.views.formatting import pluralize
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.inbox.taking import Offer

app, PANEL = Typer(), "Keep up"


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def inbox(
    ctx: AppContext,
    file: Annotated[OptionalText, Argument(metavar="FILE", description="A text file to read from now on.")] = None,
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
        ctx.show_message(ctx.journal.inbox(file, off=True), "No inbox is read any more.")
    elif file is not None or not ctx.is_interactive:
        ctx.show(ctx.journal.inbox(file), views.result, file is not None)
    elif not review_inbox(ctx, memory.require_file(ctx.ledger)):
        print_view(Screen.paragraph, "Nothing is waiting in the inbox.")


def review_inbox(ctx: AppContext, path: Path) -> bool:
    """Whether any line was waiting."""
    from tracker.inbox.taking import offers, take

    found = left = offers(ctx.ledger, path)
    if plain := [each.entry for each in found if each.entry and not each.reason]:
        print_view(views.plain_lines, plain)
        key = prompt_key("Take them?", {"y": "take them all", "o": "one at a time", "k": "leave them"})
        if key == "y":
            print_view(Screen.paragraph, f"Added {pluralize(len(take(ctx.ledger, plain)), 'question')}.")
        if key != "o":
            left = [each for each in found if each.reason]
    for offer in left:
        if not _ask_about(ctx, offer):
            break
    return bool(found)


def _ask_about(ctx: AppContext, offer: Offer) -> bool:
    """Whether to go on to the next line."""
    from tracker.inbox.taking import drop, take, take_in_place_of

    while True:
        print_view(views.card, offer)
        keys = {"m": "mend it", "d": "drop it", "k": "leave it", "q": "leave the rest"}
        if offer.entry and offer.replaces:
            keys = {"r": f"it replaces #{offer.replaces.id}", "y": "keep both"} | keys
        elif offer.entry:
            keys = {"y": "take it"} | keys
        key = prompt_key("What now?", keys)
        if key != "m":
            break
        offer = _prompt_for_correction(offer)
    added = []
    if key == "y" and offer.entry:
        added = take(ctx.ledger, [offer.entry])
    if key == "r" and offer.entry and offer.replaces:
        added = take_in_place_of(ctx.ledger, offer.entry, offer.replaces)
    for question in added:
        print_view(questions.render_echo, question)
    if key == "d":
        drop(ctx.ledger, offer)
    return key != "q"


def _prompt_for_correction(offer: Offer) -> Offer:
    from tracker.inbox.entries import entry_of

    day = format_day(clock.day_of(clock.first_moment(offer.when)))
    when = prompt(f"Made on [{day}]", skip_if_empty(clock.parse_past)) or offer.when

    def read(text: str) -> Offer:
        words = text.strip() or offer.words
        try:
            return offer._replace(words=words, when=when, entry=entry_of(words, when, offer.uid), reason="")
        except InputError as error:
            return offer._replace(when=when, entry=None, reason=str(error))

    return prompt("The whole entry (Enter keeps it)", read)
