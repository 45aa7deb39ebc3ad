"""Asks for the outcome of each due question, then for new forecasts on recurring questions.

A stage is one part of an interactive session (see `session.py`). A card is the display of one question with its keys.
An idle question has no deadline and has lain untouched for a month. A series is the set of repeats of one recurring
question. An `Entry` is a question with its whole history.
"""

import re
from collections.abc import Callable
from functools import partial

import typer

from tracker import clock
from tracker.actions.options import AgainOptions, ResolveOptions, UpdateOptions
from tracker.actions.types import ResolveAction, UpdateAction
from tracker.cli.action_prompts import prompt_deadline, prompt_outcome, prompt_put_off, prompt_update
from tracker.cli.add import prompt_next_in_series
from tracker.cli.stages.session import Session
from tracker.cli.terminal import print_view, prompt
from tracker.errors import InputError, UnknownQuestionError
from tracker.journal import queries
from tracker.parsing.outcomes import AMBIGUOUS
from tracker.parsing.text import clean_note
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry, Question
from tracker.questions.rules.postponing import can_be_missed, has_run_out
from tracker.views import questions
from tracker.views import review as views
from tracker.views.screen import Screen

MAX_IDLE = 10
BAD_MISS_BRIER = 0.6  # This is the score of about 80% on what did not happen.


class DueStage:
    """The stage that goes through the due, idle and recurring questions that match a filter."""

    def __init__(self, where: Filter) -> None:
        self._where = where
        self._queue: list[int] = []
        self._idle: list[int] = []
        self._ready: list[int] = []  # The latest question's id in each series whose new period has begun.
        self._shown: dict[int, Entry] = {}  # Reloaded by uid, in case the journal's file is replaced.

    def __call__(self, session: Session) -> None:
        self._session, self._ledger, self._ctx = session, session.ledger, session.ctx
        due = [each.id for each in queries.list_due(self._ledger, self._where) if each.id not in session.asked]
        self._idle = self._idle or [each.id for each in queries.list_idle(self._ledger, self._where, MAX_IDLE)]
        self._queue = list(dict.fromkeys([*self._queue, *due, *self._idle]))  # An undo keeps the numbering.
        self._ready = [each.id for each in queries.list_ready(self._ledger, self._where)]
        for position, question_id in enumerate(self._queue, 1):
            session.offer(question_id, partial(self._show_card, question_id, position))
        for question_id in self._ready:
            self._ask_next_in_series(question_id)

    def _show_card(self, question_id: int, position: int) -> None:
        """Show one question, wait for a key and act on it."""
        try:
            entry = self._shown[question_id] = self._ledger.entry(self._shown.get(question_id, question_id))
        except UnknownQuestionError, InputError:
            entry = None
        if entry is None or entry.resolution:  # Another window has dealt with it meanwhile.
            self._session.handled.add(question_id)
            return None
        kind = KINDS[entry.kind]
        answers = kind.answer_keys(entry.belief) | {"a": AMBIGUOUS}
        is_late = can_be_missed(entry) and has_run_out(entry, clock.now())
        place = f"{position}/{len(self._queue)}"
        print_view(views.render_card, entry, place, question_id in self._idle, answers, is_late, len(self._shown) == 1)
        actions: dict[str, Callable[[Entry], None]] = {"s": self._snooze, "u": self._update, "t": self._note}
        actions |= {"?": lambda _: print_view(views.render_other_keys)} | dict.fromkeys("k ", self._skip)
        actions |= {"l": self._resolve_as_late} if is_late else {}
        actions |= dict.fromkeys(kind.outcome_keys, partial(self._type_outcome, start=""))
        actions |= dict.fromkeys(kind.update_keys, self._update)
        while True:
            typed = typer.getchar()
            key = typed.lower().rstrip("\r\n")
            if self._session.handle_shared_key(key):
                return None
            if key in actions:
                return actions[key](entry)
            if key in answers:
                return self._resolve(entry, ResolveAction(entry, answers[key]))
            # Where no key gives the outcome, typing a number starts the answer.
            if key == "e" or (len(answers) == 1 and re.match(r"[-\d.]", key)):
                return self._type_outcome(entry, "" if key == "e" else typed)

    def _type_outcome(self, entry: Entry, start: str) -> None:
        if action := prompt_outcome(entry, ResolveOptions(), start):
            self._resolve(entry, action)

    def _resolve(self, entry: Entry, action: ResolveAction) -> None:
        question = self._ctx.apply(action)
        self._session.record(entry.id, resolved=1)
        print_view(views.render_answer, question, entry, queries.has_few_answers(self._ledger))
        self._ask_for_lesson(entry, question)
        if entry.id in self._ready:
            self._ask_next_in_series(entry.id)

    def _ask_next_in_series(self, question_id: int) -> None:
        session, item = self._session, ("series", question_id)

        def ask() -> None:
            session.handled.add(item)
            if asked := prompt_next_in_series(self._ctx, self._ledger.entry(question_id), AgainOptions()):
                session.asked.add(asked.id)
                session.record(item)

        session.offer(item, ask)

    def _ask_for_lesson(self, entry: Entry, resolved: Question) -> None:
        """After a badly wrong forecast, ask what the user missed and save that as a note."""
        if (resolved.brier or 0) < BAD_MISS_BRIER:
            return
        text = prompt("What did you miss? (Enter skips)", _read_lesson)
        if text.lower() == "z":
            self._session.handle_shared_key("z")
        elif len(text) > 1:  # One letter was meant for the next card.
            self._ctx.journal.note(entry, text)
            self._session.record(None, is_finished=False)

    def _snooze(self, entry: Entry) -> None:
        print_view(views.render_still_open, self._ctx.journal.snooze(entry))
        self._session.record(entry.id)

    def _resolve_as_late(self, entry: Entry) -> None:
        """Resolve a question NO because it missed its deadline, and ask it again with a new one."""
        print_view(Screen.paragraph, "That makes this one NO. Now ask it again.", "dim")
        by = prompt_deadline("1w", label="New deadline") or "1w"
        if action := prompt_update(entry, UpdateOptions(late=True), "Probability by then"):
            self._save_update(entry, action._replace(by=action.by or by))

    def _update(self, entry: Entry) -> None:
        if not (action := prompt_update(entry, UpdateOptions())):
            return
        if explained := prompt_put_off(entry, action, has_run_out=has_run_out(entry, clock.now())):
            self._save_update(entry, explained._replace(why=action.why or prompt("Why (optional)", clean_note)))
        else:
            self._snooze(entry)

    def _save_update(self, entry: Entry, action: UpdateAction) -> None:
        updated = self._ctx.apply(action)
        old = self._ctx.journal.show(entry).question
        self._session.record(entry.id, resolved=old.outcome is not None)
        if old.outcome is not None:
            print_view(views.render_answer, old, entry, queries.has_few_answers(self._ledger))
            self._session.asked.add(updated.id)
        print_view(questions.render_forecast, updated)
        self._ask_for_lesson(entry, old)

    def _note(self, entry: Entry) -> None:
        if text := prompt("Note", clean_note):
            self._ctx.journal.note(entry, text)
            self._session.record(entry.id, is_finished=False)

    def _skip(self, entry: Entry) -> None:
        print_view(Screen.paragraph, "→ Skipped.")
        self._session.handled.add(entry.id)


def _read_lesson(text: str) -> str:
    if re.fullmatch(r"[\d\s.,%/:]*\d[\s%]*", text):
        raise InputError("A number is no lesson, so it was not saved. Type a few words, or press Enter to go on.")
    return clean_note(text) or ""
