"""Parses each waiting inbox line into an `Offer`: the question that it would add, or the command that it would run.

"Taking" an offer applies it to the journal. An offer with a `reason` needs the user's confirmation first, and one
without is called "plain". A line's "stamp" is the date or time at its start.
"""

import re
from collections import defaultdict
from contextlib import nullcontext, suppress
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from tracker import clock
from tracker.actions.apply import apply_action, build_entry
from tracker.actions.options import AddOptions
from tracker.actions.reader import read_add
from tracker.errors import InputError, JournalError
from tracker.inbox import commands
from tracker.inbox.commands import Command, CommandReader, is_command
from tracker.inbox.dating import Dated, possible_dates
from tracker.inbox.files import InboxFiles
from tracker.inbox.memory import PendingLine, find_pending
from tracker.parsing.days import format_day
from tracker.parsing.question_refs import contains_phrase
from tracker.parsing.similarity import is_similar, similarity
from tracker.parsing.titles import without_markup
from tracker.questions.records import Entry
from tracker.questions.rules.postponing import PutOff, ReasonNeededError
from tracker.store import entries, imported_rows, inbox_lines, listing
from tracker.store.files import path_key
from tracker.store.inbox_lines import TakenCommand
from tracker.store.ledger import Ledger
from tracker.store.sqlite import driver_of


class Offer(NamedTuple):
    """What taking one inbox line would do, and why the user must confirm it, if they must."""

    pending: PendingLine
    when: date | datetime
    words: str
    entry: Entry | None = None  # The question that taking it would add.
    command: Command | None = None  # Or else what it would do to one.
    reason: str = ""  # Why it needs asking about. Empty if it does not.
    replaces: Entry | None = None  # The question that it may correct, if nothing has happened to that since.
    alternative: Offer | None = None  # Its other reading: as a new question, or with a longer stamp.
    needs_reason: bool = False  # It puts off a deadline, and does not say why.

    @property
    def is_readable(self) -> bool:
        return bool(self.entry or self.command)

    @property
    def as_taken(self) -> TakenCommand:
        """The record to store once this command has been taken."""
        assert self.command
        closes = getattr(self.command.action, "put_off", None) in (PutOff.LATE, PutOff.CAME_TRUE)
        verb, day = commands.RESOLVE if closes else self.command.verb, clock.day_of(clock.first_moment(self.when))
        return TakenCommand(self.pending.uid, self.command.question.uid, verb, day)

    def with_reason(self, *reasons: str) -> Offer:
        return self._replace(reason=" ".join(filter(None, [self.reason, *reasons])))


def carry_out(ledger: Ledger, offer: Offer) -> list[int]:
    """Apply a command and record its line as taken. Return the ids of the questions that it changed or added."""
    assert offer.command
    with ledger.step() as step:
        inbox_lines.record_command(step.connection, offer.as_taken)
        if offer.command.is_done:
            return []
        return [ledger.entry(offer.command.question).id, apply_action(ledger, offer.command.action).id]


def count_waiting(ledger: Ledger, inbox: InboxFiles) -> int:
    """Count the waiting lines. Only commands need reading, as another computer may have carried them out."""
    reader = OfferReader(ledger, inbox)
    has_commands = any(is_command(each.line.stamp.words) for each in reader.pending)
    return len(reader.offers() if has_commands else reader.pending)


class OfferReader:
    """Builds the offers for an inbox's waiting lines."""

    def __init__(self, ledger: Ledger, inbox: InboxFiles) -> None:
        self._ledger, self._path = ledger, inbox.path
        self.pending, self._positions = find_pending(ledger, inbox)

    def offers(self) -> list[Offer]:
        """Read every waiting line, in the order of taking: new questions, then commands from the earliest."""
        offers, command_lines = [], []
        for pending in self.pending:
            dates = possible_dates(pending)
            if is_command(dates[0].words):
                command_lines.append((pending, dates))
            else:
                offers.append(self._build_offer(pending, dates))
        if command_lines:
            command_lines.sort(key=lambda each: clock.last_moment(each[1][0].when, clock.now()))
            offers += self._dry_run_commands(command_lines, offers)
        return offers

    def _dry_run_commands(self, lines: list[tuple[PendingLine, list[Dated]]], new: list[Offer]) -> list[Offer]:
        """Return the offers for command lines, trying them in order in a transaction that is rolled back.

        Each sees the effects of the plain lines before it. A command that the journal already reflects is recorded as
        taken and gets no offer.
        """
        offers, done, in_doubt = [], [], [each for each in new if each.reason]
        with self._ledger.trial() as step:
            taken = inbox_lines.taken_uids(step.connection)  # Another command may have taken some meanwhile.
            plain = (each.entry for each in new if each.entry and not each.reason and each.pending.uid not in taken)
            for chunk in entries.chunks(plain):
                step.insert(chunk)
            for pending, dates in (each for each in lines if each[0].uid not in taken):
                offer = self._build_offer(pending, dates)
                offer = offer.with_reason(_earlier_line_reason(offer, in_doubt))
                # A line that only repeats another of this batch must wait until that one has really been taken.
                if offer.command and offer.command.is_done and not step.has_changed(offer.command.question.id):
                    done.append(offer.as_taken)
                else:
                    offers.append(self._dry_run(offer))
        if done:
            with suppress(JournalError), self._ledger.store.write() as connection:
                for command in done:
                    inbox_lines.record_command(connection, command)
        return offers

    def reread(self, offer: Offer, words: str, when: date | datetime) -> Offer:
        """Read a line again as the user has corrected it."""
        with self._ledger.trial() if is_command(words) else nullcontext():
            return self._dry_run(self._parse_line(offer.pending, Dated(when, words)))._replace(replaces=offer.replaces)

    def _dry_run(self, offer: Offer) -> Offer:
        """Run a command in the current trial transaction, and add any error to the offer's reason.

        The effect is kept, for later commands to see, only if the offer needs no confirmation.
        """
        if not offer.command:
            return offer
        with self._ledger.step() as step:
            driver = driver_of(step.connection)
            driver.execute("SAVEPOINT command")
            try:
                carry_out(self._ledger, offer)
            except InputError as error:
                needs_reason = isinstance(error, ReasonNeededError)
                offer = offer._replace(command=None, needs_reason=needs_reason).with_reason(_first_line(error))
            if offer.reason:
                driver.execute("ROLLBACK TO command")
            driver.execute("RELEASE command")
        return offer

    def _build_offer(self, pending: PendingLine, dates: list[Dated]) -> Offer:
        """Parse a line, and attach its alternative interpretation and every reason to confirm it."""
        offer, *others = (self._parse_line(pending, each) for each in dates)
        if others and others[0].entry:
            offer = offer._replace(alternative=others[0])
        offer = offer.with_reason(pending.line.doubt, self._repeat_reason(pending), self._import_reason(offer))
        return self._flag_possible_correction(offer)

    def _parse_line(self, pending: PendingLine, dated: Dated) -> Offer:
        offer = Offer(pending, dated.when, dated.words, reason=dated.doubt)
        try:
            as_question = offer._replace(entry=_read_question(dated, pending.uid))
        except InputError as error:
            is_an_outcome = re.search(r"(?i) (?:yes|no)$", dated.words)
            as_question = offer.with_reason(
                _first_line(error), "To resolve a question, start with resolve." if is_an_outcome else ""
            )
        if not is_command(dated.words):
            return as_question
        offer = offer._replace(alternative=as_question if as_question.entry else None)
        reader = CommandReader(
            self._ledger, pending.uid, dated.when, lambda uid: self._positions.get(uid, -1) > pending.position
        )
        try:
            command = reader.read(dated.words)
        except InputError as error:
            return offer.with_reason(_first_line(error))
        may_be_a_forecast = command.verb == commands.NOTE and as_question.entry
        return offer._replace(command=command).with_reason(
            command.doubt, "It also reads as a new forecast." if may_be_a_forecast else ""
        )

    def _repeat_reason(self, pending: PendingLine) -> str:
        """Return a warning if the same text has been in the inbox before, or else ""."""
        if not pending.is_repeated or (pending.line.stamp.day and pending.uid.endswith("-0")):
            return ""
        with self._ledger.reading() as connection:
            days = [each.asked_on for each in entries.load_by_uid(connection, pending.namesakes).values()]
            days += [each.made_on for each in inbox_lines.load_commands(connection, "uid", pending.namesakes)]
        if days:
            return f"The same words were last taken for {format_day(max(days))}."
        return "The same words have come through the inbox before."

    @cached_property
    def _imported_titles(self) -> dict[float | None, list[str]]:
        """The titles that were imported from this file, by their first probability."""
        titles = defaultdict(list)
        with self._ledger.reading() as connection:
            uids = [each.question_uid for each in imported_rows.load_records(connection, path_key(self._path))]
            for entry in entries.load_by_uid(connection, uids).values():
                titles[entry.forecasts[0].probability].append(entry.title)
        return titles

    @cached_property
    def _undated_import_days(self) -> dict[str, date]:
        """The day on which each title came from a file with no dates. Another computer's paths are not known here."""
        with self._ledger.reading() as connection:
            return listing.undated_titles(connection)

    def _import_reason(self, offer: Offer) -> str:
        """Return a warning if `import` seems to have added this question already, or else ""."""
        if not (new := offer.entry):
            return ""
        is_from_this_file = any(new.title in title for title in self._imported_titles.get(new.belief.probability, ()))
        if is_from_this_file or self._undated_import_days.get(new.title, date.min) >= new.asked_on:
            return "It seems to have been imported already, so taking it may add it twice."
        return ""

    def _flag_possible_correction(self, offer: Offer) -> Offer:
        """Add a warning if the line may be an edit of one that was taken and has since left the file.

        The two must have the same stamp. If that has no time, they must also have similar titles or be the same
        command.
        """
        vanished, has_a_time = offer.pending.vanished, bool(offer.pending.line.stamp.time)
        if not vanished:
            return offer
        with self._ledger.reading() as connection:
            asked = list(entries.load_by_uid(connection, vanished).values())
            done = inbox_lines.load_commands(connection, "uid", vanished)
        title = (offer.entry.title if offer.entry else offer.words).lower()
        earlier = max(asked, key=lambda each: similarity(each.title.lower(), title), default=None)
        if earlier and (has_a_time or (offer.entry and is_similar(earlier.title.lower(), title))):
            is_untouched = len(earlier.forecasts) == 1 and not (
                earlier.resolution or earlier.notes or earlier.corrections
            )
            reason = f"It may be a correction of {earlier.label}, whose line has gone."
            return offer._replace(replaces=earlier if is_untouched else None).with_reason(reason)
        taken = {(each.question_uid, each.verb) for each in done}
        is_the_same_command = offer.command and (offer.as_taken.question_uid, offer.as_taken.verb) in taken
        if done and (has_a_time or is_the_same_command):
            return offer.with_reason("It may be a correction of a command that was taken, whose line has gone.")
        return offer


def _read_question(dated: Dated, uid: str) -> Entry:
    if re.match(r"(?i)\[x\] |~~", dated.words):
        raise InputError("It is ticked or struck out.")
    action = read_add(*commands.split_options(AddOptions(at=dated.when.isoformat()), without_markup(dated.words)))
    return build_entry(action._replace(uid=uid))


def _earlier_line_reason(offer: Offer, in_doubt: list[Offer]) -> str:
    """Return a warning if a command may refer to an earlier line that is still waiting, or else ""."""
    command, position = offer.command, offer.pending.position
    if command and any(
        each.pending.position < position and contains_phrase(each.words, command.name) for each in in_doubt
    ):
        return "It may be about an earlier line, which is still waiting."
    return ""


def _first_line(error: InputError) -> str:
    return str(error).splitlines()[0]
