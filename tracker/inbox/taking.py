"""What each waiting line is understood to be, and taking or dropping it."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.inbox import memory
from tracker.inbox.entries import entry_of
from tracker.inbox.memory import Unsettled
from tracker.inbox.stamps import read_stamp
from tracker.parsing.days import format_day
from tracker.questions.records import Entry, Question
from tracker.store import entries
from tracker.store.ledger import Ledger

FRESH_HEADING = timedelta(days=2)


class Offer(NamedTuple):
    text: str
    words: str
    uid: str
    when: date | datetime  # Its stamp, or else the day that is offered.
    entry: Entry | None  # What taking it would add, if its words can be read.
    reason: str  # Why it needs asking about. Empty if it does not.
    replaces: Entry | None = None  # The question that it may correct, if nothing has happened to that since.


class Waiting(NamedTuple):
    text: str
    reason: str


class Inbox(NamedTuple):
    file: Path | None
    added: list[Question]
    waiting: list[Waiting]


def offers(ledger: Ledger, path: Path) -> list[Offer]:
    return [_offer(ledger, each) for each in memory.look(ledger, path)]


def take_plain(ledger: Ledger, new_file: Path | None = None) -> Inbox:
    """Take the lines that need no asking. Naming a file takes nothing yet."""
    if new_file:
        memory.remember(ledger, new_file.expanduser().absolute())
    path = memory.require_file(ledger)
    found = offers(ledger, path)
    added = [] if new_file else take(ledger, [each.entry for each in found if each.entry and not each.reason])
    left = (each for each in found if new_file or each.reason)
    return Inbox(path, added, [Waiting(each.text, each.reason or "It is ready to be taken.") for each in left])


def forget(ledger: Ledger) -> Inbox:
    memory.remember(ledger, None)
    return Inbox(None, [], [])


def take(ledger: Ledger, new: Sequence[Entry]) -> list[Question]:
    """As one undo step. Another window or computer may have taken some meanwhile."""
    if not new:
        return []
    with ledger.step() as step:
        held = {
            *entries.load_by_uid(step.connection, (each.uid for each in new)),
            *entries.deleted_uids(step.connection),
        }
        added = [ledger.add(each) for each in new if each.uid not in held]
        step.description = f"take {len(added):,} from the inbox"
    return added


def take_in_place_of(ledger: Ledger, new: Entry, earlier: Entry) -> list[Question]:
    with ledger.step() as step:
        step.delete([ledger.entry(earlier)])
        added = take(ledger, [new])
        step.description = f"replace {earlier.label} from the inbox"
    return added


def drop(ledger: Ledger, offer: Offer) -> None:
    with ledger.step() as step:
        entries.mark_deleted(step.connection, [offer.uid])
        step.description = "drop a line of the inbox"


def _offer(ledger: Ledger, found: Unsettled) -> Offer:
    line, entry, replaces = found.line, None, None
    when, reason = _when(found)
    # A bare day that dates nothing may be the question's own first words.
    words = f"{line.day} {line.words}" if reason and line.day and not line.time else line.words
    if found.is_repeated and not line.day:
        reason = "The same words have come through the inbox before."
    if found.may_correct:
        with ledger.reading() as connection:
            if earlier := entries.get_entry(connection, uid=found.may_correct):
                reason = f"It may be a correction of {earlier.label}, which had the same date and time."
                is_untouched = len(earlier.forecasts) == 1 and not (
                    earlier.resolution or earlier.notes or earlier.corrections
                )
                replaces = earlier if is_untouched else None
    try:
        entry = entry_of(words, when, found.uid)
    except InputError as error:
        reason = f"{reason} {str(error).splitlines()[0]}".strip()
    return Offer(line.text, words, found.uid, when, entry, reason, replaces)


def _when(found: Unsettled) -> tuple[date | datetime, str]:
    line, seen_at = found.line, datetime.fromtimestamp(found.seen_at, UTC)
    changed_on = clock.day_of(min(datetime.fromtimestamp(found.changed_at, UTC), seen_at))
    if not (line.day or line.heading):
        return changed_on, "It has no date."
    try:
        when = read_stamp(line.day or line.heading, line.time, seen_at)
    except InputError as error:
        return changed_on, f"It has no date: {error}"
    if line.heading and changed_on - clock.day_of(clock.first_moment(when)) > FRESH_HEADING:
        return (
            when,
            f"It stands under {quoted(line.heading)}, but the file changed as late as {format_day(changed_on)}.",
        )
    return when, ""
