"""Taking and dropping inbox lines."""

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
from tracker.store import entries, inbox_lines
from tracker.store.ledger import Ledger
from tracker.store.summaries import summarize_by_id


class Waiting(NamedTuple):
    text: str
    reason: str


class Inbox(NamedTuple):
    file: Path | None
    added: list[Question]
    waiting: list[Waiting]
    updated: list[Question]  # By a forecast or a note.
    resolved: list[Question]


def set_inbox(ledger: Ledger, path: Path | None) -> Inbox:
    """Name the file, or forget it. Nothing is taken yet."""
    inbox = settings.open_inbox(ledger, path.expanduser().absolute()) if path else None
    settings.set_file(ledger, inbox.path if inbox else None)
    if not inbox:
        return Inbox(None, [], [], [], [])
    offers = OfferReader(ledger, inbox).offers()
    return Inbox(inbox.path, [], [_as_waiting(each) for each in offers], [], [])


def take_plain(ledger: Ledger, also: Path | None = None) -> Inbox:
    """Take the lines that need no asking. `also` is a file beside the inbox to read from now on."""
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
    with ledger.step() as step:
        step.delete([ledger.entry(earlier)])
        taken = take(ledger, [offer])
        step.description = f"replace {earlier.label} from the inbox"
    return taken


def drop(ledger: Ledger, offers: Sequence[Offer]) -> None:
    """Drop lines. An undated entry may be typed again on another day, but any other undated text stays away."""
    with ledger.step() as step:
        for offer in offers:
            line = offer.pending.line
            is_for_good = not (line.day or offer.is_readable or offer.alternative or is_command(offer.words))
            entries.mark_deleted(step.connection, [uid_on_any_day(line) if is_for_good else offer.pending.uid])
        step.description = f"drop {len(offers):,} from the inbox"
