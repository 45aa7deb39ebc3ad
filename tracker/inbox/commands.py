"""Parses inbox lines that update, resolve or add a note to a question, and finds the question that each refers to.

In "resolve rain yes", the "name" is "rain": an id, or words from the question's title. A line's "stamp" is the date or
time at its start, and "taking" a line applies it to the journal.
"""

import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from tracker import clock
from tracker.actions.options import Options, ResolveOptions, UpdateOptions
from tracker.actions.reader import read_resolve, read_update
from tracker.actions.types import NoteAction, ResolveAction, UpdateAction
from tracker.errors import InputError, quoted
from tracker.parsing.days import format_day
from tracker.parsing.question_refs import LAST, contains_phrase, parse_ids
from tracker.parsing.text import clean_note
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry, Resolution
from tracker.questions.rules.lifecycle import has_forecast_from
from tracker.questions.rules.recurrence import is_ready
from tracker.questions.rules.timeline import outcome_value
from tracker.store import entries, inbox_lines, listing
from tracker.store.filtering import is_in
from tracker.store.ledger import Ledger
from tracker.store.schema import questions
from tracker.sync.arrivals import read_untold

RESOLVE, UPDATE, NOTE = "resolve", "update", "note"
_COMMAND = re.compile(rf"(?i)({RESOLVE}|{UPDATE}|{NOTE})(?::? |$)|(?=#\d)")
_NAME = re.compile(r"""["“”„]([^"“”„]+)["“”„] ?|(\S+?):?(?: |$)""")
_MAX_WORDS_IN_A_NAME = 6
_GAP_AFTER_FORECAST = timedelta(minutes=2)
_FILLER_WORDS = ("a", "an", "the", "to", "that", "this", "my", "on", "of", "for", "in", "by", "is", "i", "will")

type CommandAction = UpdateAction | ResolveAction | NoteAction


class Command(NamedTuple):
    """A parsed command line, with the question that it applies to."""

    verb: str
    action: CommandAction
    question: Entry
    name: str  # The words that named the question.
    doubt: str  # Why the user must confirm it. Empty if there is no need.
    is_done: bool  # Whether the question already shows its effect, as when another computer took the line.


def is_command(words: str) -> bool:
    return bool(_COMMAND.match(words))


def possible_names(words: str) -> Iterator[tuple[str, str]]:
    """Yield the ways to split a command into a question's name and the rest, shortest name first."""
    verb_match = _COMMAND.match(words)
    assert verb_match
    rest, names = words[verb_match.end() :], list[str]()
    while (part := _NAME.match(rest)) and len(names) < _MAX_WORDS_IN_A_NAME:
        names.append(part[1] or part[2])
        rest = rest[part.end() :]
        yield " ".join(names), rest
        if part[1] or _is_an_id(names[0]) or (verb_match[1] or "").lower() == NOTE:
            return


class CommandReader:
    """Parses one inbox line into a `Command`, given the line's uid and when it was written.

    `comes_later` says whether a uid belongs to a line further down the file.
    """

    def __init__(self, ledger: Ledger, uid: str, when: date | datetime, comes_later: Callable[[str], bool]) -> None:
        self._ledger, self._uid, self._when, self._comes_later = ledger, uid, when, comes_later
        self._start, self._end = clock.first_moment(when), clock.last_moment(when, clock.now())

    def read(self, words: str) -> Command:
        verb = "" if words.startswith("#") else re.split("[: ]", words)[0].lower()
        problem = InputError(f"Say which question to {verb}, by a word of its title.")
        for index, (name, rest) in enumerate(possible_names(words)):
            candidates = self._find_open_questions(name)
            if index and not (candidates and rest):
                break
            try:
                return self._choose_command(candidates, verb, name, rest)
            except InputError as error:
                problem = error
        raise problem

    def _choose_command(self, candidates: list[Entry], verb: str, name: str, rest: str) -> Command:
        """Return the command for the one candidate question that the line means, or raise InputError."""
        commands, problem = [], None
        for entry in candidates:
            try:
                commands.append(self._build_command(entry, verb, name, rest))
            except InputError as error:
                problem = error
        if done := [each for each in commands if each.is_done]:
            return done[0]
        candidates = self._without_those_closed_earlier(candidates)
        if not candidates:
            raise InputError(f"{quoted(name)} names no question that was open at that time.")
        if len(candidates) > 1:
            titles = ", ".join(f"{each.label} of {format_day(each.asked_on)}" for each in candidates[-4:])
            raise InputError(f"{quoted(name)} fits several questions: {titles}.")
        for command in commands:
            if command.question is candidates[0]:
                return command._replace(is_done=_repeats_the_outcome(command.action, command.question))
        raise problem or AssertionError

    def _find_open_questions(self, name: str) -> list[Entry]:
        """Return the questions that match the name and were open when the line was written."""
        with self._ledger.reading() as connection:
            if name.lower() == LAST:
                ids = listing.newest_asked_by(connection, self._end)
            else:
                ids = parse_ids(name) or listing.titled_and_open_between(connection, name, self._start, self._end)
            named = entries.load_entries(connection, is_in(questions.c.id, ids))
        return [
            each
            for each in named
            if each.asked_at <= self._end
            and not (each.resolution and each.resolution.resolved_at < self._start)
            and not (each.asked_at >= self._start and self._comes_later(each.uid))
        ]

    def _without_those_closed_earlier(self, candidates: list[Entry]) -> list[Entry]:
        """Leave out a question that an earlier line resolved at the same stamp, as under one date heading."""
        same_stamp = {each.uid for each in candidates if each.resolution and each.resolution.resolved_at <= self._end}
        with self._ledger.reading() as connection:
            taken = inbox_lines.load_commands(connection, "question_uid", same_stamp) if same_stamp else []
        closed = {each.question_uid for each in taken if each.verb == RESOLVE and not self._comes_later(each.uid)}
        return [each for each in candidates if each.uid not in closed] or candidates

    def _build_command(self, entry: Entry, verb: str, name: str, rest: str) -> Command:
        verb = verb or (RESOLVE if rest.partition(" ")[0].lower() in ("yes", "no", "ambiguous") else UPDATE)
        action = self._read_action(entry, verb, rest)
        return Command(
            verb, action, entry, name, self._describe_doubt(entry, verb, name), self._is_already_applied(action, entry)
        )

    def _describe_doubt(self, entry: Entry, verb: str, name: str) -> str:
        """Return why the user should confirm that this question is meant, or "" if there is no need."""
        if _is_an_id(name):
            return f"{quoted(name)} may be another question on another computer."
        if name.lower() in _FILLER_WORDS:
            return f"{quoted(name)} may not be meant as a question's name."
        if not contains_phrase(entry.title, name):
            return f"{quoted(name)} is only in the question's former title."
        if verb == RESOLVE and entry.was_ever_resolved and not entry.resolution:
            return "The question has been reopened."
        if is_ready(entry.every, entry.asked_on, entry.uid, clock.day_of(self._start)):
            return "The question recurs, and a new period had begun."
        with self._ledger.reading() as connection:
            for former in read_untold(connection):
                if former.status == "open" and contains_phrase(former.title, name) and former.title != entry.title:
                    return f"It may mean {quoted(former.title)}, which was {former.change} on another computer."
        return ""

    def _read_action(self, entry: Entry, verb: str, rest: str) -> CommandAction:
        at = self._when.isoformat()
        if verb == NOTE:
            if not (text := clean_note(rest)):
                raise InputError("The note is empty.")
            # The start of a bare day is the same on every computer, where the present is not.
            return NoteAction(entry, text, max(self._start, entry.asked_at))
        if verb == RESOLVE:
            return read_resolve(entry, *split_options(ResolveOptions(at=at), rest))
        action = read_update(entry, *split_options(UpdateOptions(at=self._time_of_update(entry).isoformat()), rest))
        if action.belief.is_empty:
            raise InputError("The new forecast is missing.")
        return action._replace(uid=self._uid)

    def _time_of_update(self, entry: Entry) -> datetime:
        """Return the time to give an update.

        If the line has only a date, this is a little after that day's other forecasts, so that the update is not
        mistaken for the correction of a typo.
        """
        that_day = [
            each.made_at + _GAP_AFTER_FORECAST for each in entry.forecasts if self._start <= each.made_at <= self._end
        ]
        return min(max([self._start, *that_day]), self._end)

    def _is_already_applied(self, action: CommandAction, entry: Entry) -> bool:
        match action:
            case NoteAction():
                return (action.text, action.at) in entry.notes
            case UpdateAction():
                return has_forecast_from(entry, self._uid)
        if entry.resolution:
            return entry.resolution.resolved_at <= self._end and _repeats_the_outcome(action, entry)
        # It may have been reopened since. Only an outcome at the line's very moment is surely the line's own.
        outcome = KINDS[entry.kind].resolve(action.outcome, entry.belief, entry.unit)
        as_recorded = outcome_value(Resolution(outcome, self._start, self._start))
        return any((each.field, each.old) == ("resolution", as_recorded) for each in entry.corrections)


def split_options[T: Options](given: T, text: str) -> tuple[list[str], T]:
    """Split a line into its words and options. --at and --every are refused, as an inbox line cannot set them."""
    words, options = given.split_line(text)
    for name in ("at", "every"):
        if getattr(options, name, None) != getattr(given, name, None):
            raise InputError(f"An inbox line cannot have --{name}.")
    return words, options


def _repeats_the_outcome(action: CommandAction, entry: Entry) -> bool:
    if not isinstance(action, ResolveAction) or not entry.resolution:
        return False
    outcome = KINDS[entry.kind].resolve(action.outcome, entry.belief, entry.unit)
    return outcome == entry.resolution.outcome and clean_note(action.note) in (None, entry.resolution.note)


def _is_an_id(name: str) -> bool:
    return name.lower() == LAST or parse_ids(name) is not None
