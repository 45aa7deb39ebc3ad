"""Applies inbox lines to the journal ("taking" them), or dismisses them ("dropping" them).

Each line arrives as an `Offer`, which says what taking it would do.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tracker.errors import InputError
from tracker.inbox import settings
from tracker.inbox.commands import RESOLVE, is_command
from tracker.inbox.files import InboxFiles
from tracker.inbox.memory import uid_on_any_day
from tracker.inbox.offers import Offer, OfferReader, carry_out
from tracker.questions.records import Entry, Question
from tracker.store import entries, inbox_lines, saving
from tracker.store.ledger import Ledger
from tracker.store.summaries import summarize_by_id


class Waiting(NamedTuple):
    """A line or a neighbouring file that was not taken, and why."""

    text: str
    reason: str


class Inbox(NamedTuple):
    """The result of an inbox operation: the questions that it changed, and the lines that still wait."""

    file: Path | None
    added: list[Question]
    waiting: list[Waiting]
    updated: list[Question]  # By a forecast or a note.
    resolved: list[Question]


def set_inbox(ledger: Ledger, path: Path | None) -> Inbox:
    """Set the inbox file, or unset it if `path` is None. Its lines are listed as waiting, and none is taken."""
    inbox = settings.open_inbox(ledger, path.expanduser().absolute()) if path else None
    settings.set_file(ledger, inbox.path if inbox else None)
    if not inbox:
        return Inbox(None, [], [], [], [])
    offers = OfferReader(ledger, inbox).offers()
    return Inbox(inbox.path, [], [_as_waiting(each) for each in offers], [], [])


def take_plain(ledger: Ledger, also: Path | None = None) -> Inbox:
    """Take the lines that need no confirmation. `also` is a file beside the inbox to read from now on."""
    path = settings.require_file(ledger)
    if also:
        if not (path.parent / also.name).is_file() or also.name == path.name:
            raise InputError(f"There is no other file named {also.name} beside the inbox.")
        settings.record_neighbour(ledger, also.name, settings.READ)
    inbox = settings.open_inbox(ledger, path)
    offers = OfferReader(ledger, inbox).offers()
    taken = take(ledger, [each for each in offers if not each.reason])
    waiting = [_as_waiting(each) for each in offers if each.reason]
    return taken._replace(file=path, waiting=waiting + _point_out_neighbours(ledger, inbox))


def _as_waiting(offer: Offer) -> Waiting:
    return Waiting(offer.pending.line.text, offer.reason or "It is ready to be taken.")


def _point_out_neighbours(ledger: Ledger, inbox: InboxFiles) -> list[Waiting]:
    names = [name for name in inbox.neighbours if name not in settings.load_state(ledger)["neighbours"]]
    for name in names:
        settings.record_neighbour(ledger, name, settings.MENTIONED)
    return [Waiting(name, "This file may be a copy of the inbox. To read it too, give --also FILE.") for name in names]


def take(ledger: Ledger, offers: Sequence[Offer]) -> Inbox:
    """Take lines as one undo step. Another window or computer may have taken some meanwhile."""
    if not offers:
        return Inbox(None, [], [], [], [])
    with ledger.step() as step:
        settled = inbox_lines.taken_uids(step.connection) | inbox_lines.dropped_uids(step.connection)
        offers = [each for each in offers if each.pending.uid not in settled]
        added, updated, resolved = list[int](), list[int](), list[int]()
        for chunk in entries.chunks(each.entry for each in offers if each.entry):
            added += step.insert(chunk)
        for offer in offers:
            if offer.command and (ids := carry_out(ledger, offer)):
                (resolved if offer.as_taken.verb == RESOLVE else updated).append(ids[0])
                added += ids[1:] if ids[1] != ids[0] else []
        step.description = f"take {len(offers):,} from the inbox"
        lists = [summarize_by_id(step.connection, list(dict.fromkeys(ids))) for ids in (added, updated, resolved)]
    return Inbox(None, lists[0], [], lists[1], lists[2])


def take_in_place_of(ledger: Ledger, offer: Offer, earlier: Entry) -> Inbox:
    """Delete an earlier question and take the line that corrects it, as one undo step."""
    with ledger.step() as step:
        step.delete([ledger.entry(earlier)])
        taken = take(ledger, [offer])
        step.description = f"replace {earlier.label} from the inbox"
    return taken


def drop(ledger: Ledger, offers: Sequence[Offer]) -> None:
    """Dismiss lines, so that they are not offered again.

    An undated forecast or command is offered again if it is retyped on another day. Other undated text never is.
    """
    with ledger.step() as step:
        for offer in offers:
            line = offer.pending.line
            is_permanent = not (line.day or offer.is_readable or offer.alternative or is_command(offer.words))
            saving.mark_deleted(step.connection, [uid_on_any_day(line) if is_permanent else offer.pending.uid])
        step.description = f"drop {len(offers):,} from the inbox"
