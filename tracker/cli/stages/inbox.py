"""Asks the user to confirm, correct or drop each new line of the inbox.

The inbox is a text file of forecasts and commands that the user jots down, usually on a phone. An `Offer` is one line
with what tracker understood of it; its `reason`, if any, says why it needs checking. To take a line is to save it in
the journal.
"""

from functools import partial

from tracker import clock
from tracker.cli.stages.session import Session
from tracker.cli.terminal import print_view, prompt, skip_if_empty
from tracker.errors import InputError
from tracker.inbox import settings, taking
from tracker.inbox.offers import Offer, OfferReader
from tracker.parsing.days import format_day
from tracker.views import inbox as views
from tracker.views.screen import Screen

_LEAVE_THE_REST = "leave the rest"


def settle_inbox_if_any(session: Session) -> None:
    """Go through the inbox if there is one. If it cannot be read, only warn, so that the session goes on."""
    try:
        if settings.file_of(session.ledger):
            settle_inbox(session)
    except InputError as error:
        print_view(Screen.paragraph, str(error), "warn")


def settle_inbox(session: Session) -> None:
    """Go through the waiting lines, confirming similar ones together and the others one at a time."""
    ledger, path = session.ledger, settings.require_file(session.ledger)
    inbox = settings.open_inbox(ledger, path)
    for name in inbox.neighbours:
        question = f"{name} may be a conflicted copy of the inbox. Read it too, from now on?"
        key = session.prompt_key(question, {"y": "yes", "n": "no"}, _LEAVE_THE_REST)
        settings.record_neighbour(ledger, name, settings.READ if key == "y" else settings.IGNORED)
    if inbox.neighbours:
        inbox = settings.open_inbox(ledger, path)

    one_at_a_time: set[str] = set()
    while True:  # The lines are read again after each answer, as a command may depend on an earlier line.
        reader = OfferReader(ledger, inbox)
        offers = [each for each in reader.offers() if each.pending.uid not in session.handled]
        if not offers:
            return
        first = next((each for each in offers if not each.reason), offers[0])
        group = [each for each in offers if _can_be_grouped(each, first) and each.pending.uid not in one_at_a_time]
        if group and group[0] is first and (len(group) > 1 or not first.reason):
            if not _ask_about_group(session, group, len(offers)):
                one_at_a_time.update(each.pending.uid for each in group)
        else:
            session.offer(first.pending.uid, partial(_ask_about_line, session, reader, first))


def _can_be_grouped(offer: Offer, first: Offer) -> bool:
    """Return whether a line can be confirmed with `first`: it has the same reason and needs no choice of its own."""
    is_simple = not offer.reason or (offer.is_readable and not (offer.replaces or offer.alternative))
    return offer.reason == first.reason and is_simple


def _ask_about_group(session: Session, group: list[Offer], total: int) -> bool:
    """Ask what to do with several lines at once. Return False if the user would rather see them one at a time."""
    print_view(views.render_group, group, total)
    keys = {
        "y": "take them all",
        "o": "one at a time",
        **({"d": "drop them"} if group[0].reason else {}),
        "k": "leave them",
    }
    key = session.prompt_key("Take them?", keys)
    if key == "y":
        _record(session, taking.take(session.ledger, group))
    elif key == "d":
        taking.drop(session.ledger, group)
        session.record(None, is_finished=False)
    elif key == "k":
        session.handled.update(each.pending.uid for each in group)
    return key != "o"


def _ask_about_line(session: Session, reader: OfferReader, offer: Offer) -> None:
    ledger, uid = session.ledger, offer.pending.uid
    while True:
        print_view(views.render_card, offer)
        key = session.prompt_key("What now?", _keys_for(offer), _LEAVE_THE_REST)
        if key == "m":
            offer = _prompt_for_correction(reader, offer)
        elif key in ("l", "p"):
            offer = reader.reread(offer, f"{offer.words} --{'late' if key == 'l' else 'postponed'}", offer.when)
        else:
            break
    if key == "k":
        session.handled.add(uid)
    elif key == "d":
        taking.drop(ledger, [offer])
        session.record(uid)
    elif key == "r" and offer.replaces:
        _record(session, taking.take_in_place_of(ledger, offer, offer.replaces), uid)
    else:
        _record(session, taking.take(ledger, [offer.alternative if key == "a" and offer.alternative else offer]), uid)


def _keys_for(offer: Offer) -> dict[str, str]:
    keys = {}
    if offer.entry and offer.replaces:
        keys = {"r": f"it replaces #{offer.replaces.id}", "y": "keep both"}
    elif offer.is_readable:
        keys = {"y": "take it"}
    elif offer.needs_reason:
        keys = {"l": "it is late", "p": "it was postponed"}
    if offer.alternative:
        keys["a"] = "take the other reading" if offer.entry else "add it as a question"
    return keys | {"m": "modify it", "d": "drop it", "k": "leave it"}


def _record(session: Session, taken: taking.Inbox, uid: str | None = None) -> None:
    """Show what was saved, and add it to the session's undo stack."""
    print_view(views.render_taken, taken)
    session.record(uid, is_finished=uid is not None, resolved=len(taken.resolved))


def _prompt_for_correction(reader: OfferReader, offer: Offer) -> Offer:
    day = format_day(clock.day_of(clock.first_moment(offer.when)))
    when = prompt(f"Made on [{day}]", skip_if_empty(clock.parse_past)) or offer.when
    return reader.reread(offer, prompt("The whole entry (Enter keeps it)", str.strip) or offer.words, when)
