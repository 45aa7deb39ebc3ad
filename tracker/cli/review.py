"""`tracker review`: one key an answer, each saved at once. No lock is held while it waits."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import typer
from typer import Typer

from tracker import clock
from tracker.actions.options import AgainOptions, ResolveOptions, UpdateOptions
from tracker.actions.types import ResolveAction, UpdateAction
from tracker.cli.action_prompts import prompt_deadline, prompt_outcome, prompt_put_off, prompt_update
from tracker.cli.add import prompt_next_in_series
from tracker.cli.base_commands import FilterCommand
from tracker.cli.context import AppContext
from tracker.cli.inbox import review_inbox
from tracker.cli.options import FilterOptions
from tracker.cli.terminal import print_view, prompt
from tracker.errors import InputError, TrackerError
from tracker.parsing.outcomes import AMBIGUOUS
from tracker.parsing.text import clean_note
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry
from tracker.questions.rules.postponing import can_be_missed, has_run_out
from tracker.shell import inline_command
from tracker.views import questions
from tracker.views import review as views
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.store.undo import Step

MAX_IDLE = 10
BAD_MISS_BRIER = 0.6  # This is the score of about 80% on what did not happen.

app, PANEL = Typer(), "Keep up"


@app.command(cls=FilterCommand, rich_help_panel=PANEL)
def review(ctx: AppContext) -> None:
    """Go through what is due, one key an answer.

    It starts with the inbox. Your probability stays hidden until you answer. Every answer is saved at once, so stop
    whenever you like. Questions with no deadline that have lain idle for a month come last. Needs a terminal.

    \b
    Example:
      tracker review --tag work
    """
    if not ctx.is_interactive:
        raise InputError(
            f"review needs a terminal. In a script, use {inline_command('due')} and {inline_command('resolve')}."
        )
    from tracker.journal import queries

    where = ctx.options_group(FilterOptions).to_filter()
    if not ctx.options_group(FilterOptions).any_given:
        _start_with_the_inbox(ctx)
    due = [each.id for each in queries.list_due(ctx.ledger, where)]
    idle = [each.id for each in queries.list_idle(ctx.ledger, where, MAX_IDLE)]
    ready = [each.id for each in queries.list_ready(ctx.ledger, where)]
    if due or idle or ready:
        ReviewSession(ctx, due, idle, ready).go()
    else:
        ctx.show_if_journal("Nothing is due.", Screen.paragraph)


def _start_with_the_inbox(ctx: AppContext) -> None:
    from tracker.inbox.memory import file_of

    try:
        if path := file_of(ctx.ledger):
            review_inbox(ctx, path)
    except InputError as error:
        print_view(Screen.paragraph, str(error), "warn")


class ReviewSession:
    def __init__(self, ctx: AppContext, due: list[int], idle: list[int], ready: list[int]) -> None:
        self.ctx, self.journal, self.ledger = ctx, ctx.journal, ctx.ledger
        self.queue, self.idle = due + idle, idle
        self.ready = ready  # The latest of each series whose new period has not been offered yet.
        self.place = 0
        self.steps: list[tuple[int, Step | None, bool]] = []  # Place, undo step, and whether it resolved.
        self.fresh: set[int] = set()  # Those that were asked in this review.
        self.has_quit = False

    @property
    def is_new_to_scores(self) -> bool:
        from tracker.journal.queries import has_few_answers

        return has_few_answers(self.ledger)

    def go(self) -> None:
        while not self.has_quit and self.place <= len(self.queue):
            try:
                self._offer() if self.place < len(self.queue) else self._last_chance()
            except TrackerError as error:
                print_view(Screen.paragraph, str(error), "warn")
                self.place += 1
        still_due = [each for each in self.journal.due() if each.id not in self.fresh]
        print_view(views.render_review_summary, sum(resolved for _, _, resolved in self.steps), len(still_due))

    def _offer(self) -> None:
        entry = self.ledger.entry(self.queue[self.place])
        if entry.resolution:  # Answered meanwhile, in another window.
            self.place += 1
            return None
        kind = KINDS[entry.kind]
        answers = kind.answer_keys(entry.belief) | {"a": AMBIGUOUS}
        is_late = can_be_missed(entry) and has_run_out(entry, clock.now())
        print_view(views.render_card, entry, self.place + 1, len(self.queue), entry.id in self.idle, answers, is_late)
        actions: dict[str, Callable[[Entry], None]] = {
            "s": self._snooze,
            "u": self._update,
            "t": self._note,
            "z": self._undo,
            "q": self._quit,
        }
        actions |= dict.fromkeys("k ", self._skip)
        actions |= {"l": self._late} if is_late else {}
        actions |= dict.fromkeys(kind.outcome_keys, partial(self._type_outcome, start=""))
        actions |= dict.fromkeys(kind.update_keys, self._update)
        while True:
            typed = typer.getchar()
            key = typed.lower()
            if key in actions:
                return actions[key](entry)
            if key in answers:
                return self._resolve(entry, ResolveAction(entry, answers[key]))
            # Where no key gives the outcome, typing a number starts the answer.
            if key == "e" or (len(answers) == 1 and re.match(r"[-\d.]", key)):
                return self._type_outcome(entry, "" if key == "e" else typed)

    def _last_chance(self) -> None:
        """A slip on the last question should be as easy to take back as any other."""
        if self.ready:
            return self._ask_afresh(self.ready[0])
        if self.steps:
            print_view(views.render_undo_offer)
            if typer.getchar().lower() == "z":
                return self._undo()
        return self._quit()

    def _type_outcome(self, entry: Entry, start: str) -> None:
        if action := prompt_outcome(entry, ResolveOptions(), start):
            self._resolve(entry, action)

    def _resolve(self, entry: Entry, action: ResolveAction) -> None:
        question = self.ctx.apply(action)
        print_view(views.render_answer, question, entry, self.is_new_to_scores)
        self._saved(resolved=True)
        if (question.brier or 0) >= BAD_MISS_BRIER:
            self._lesson(entry)
        if entry.id in self.ready and self.ledger.entry(entry).resolution:
            self._ask_afresh(entry.id)

    def _ask_afresh(self, number: int) -> None:
        self.ready.remove(number)
        if asked := prompt_next_in_series(self.ctx, self.ledger.entry(number), AgainOptions()):
            self.fresh.add(asked.id)
            self.steps.append((self.place, self.ledger.last_step, False))

    def _lesson(self, entry: Entry) -> None:
        text = prompt("What did you miss? (Enter skips)", _read_lesson)
        if text.lower() == "z":
            self._undo()
        elif len(text) > 1:  # One letter was meant for the next card.
            self.journal.note(entry, text)
            self.steps.append((self.place, self.ledger.last_step, False))

    def _snooze(self, entry: Entry) -> None:
        print_view(views.render_still_open, self.journal.snooze(entry))
        self._saved()

    def _late(self, entry: Entry) -> None:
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
        updated = self.ctx.apply(action)
        old = self.journal.show(entry).question
        if old.outcome is not None:
            print_view(views.render_answer, old, entry, self.is_new_to_scores)
            self.fresh.add(updated.id)
        print_view(questions.render_forecast, updated)
        self._saved(resolved=old.outcome is not None)
        if (old.brier or 0) >= BAD_MISS_BRIER:
            self._lesson(entry)

    def _note(self, entry: Entry) -> None:
        if text := prompt("Note", clean_note):
            self.journal.note(entry, text)
            self.steps.append((self.place, self.ledger.last_step, False))

    def _undo(self, _: Entry | None = None) -> None:
        from tracker.journal.writes import undo_or_redo

        try:
            if not self.steps:
                raise InputError("There is nothing to undo in this review.")
            undone = undo_or_redo(self.ledger, undone=False, only=self.steps[-1][1])
        except InputError as error:
            print_view(Screen.paragraph, str(error), "warn")
        else:
            self.place = self.steps.pop()[0]
            print_view(Screen.paragraph, f"Undid: {undone}")

    def _skip(self, _: Entry) -> None:
        print_view(Screen.paragraph, "→ Skipped.")
        self.place += 1

    def _quit(self, _: Entry | None = None) -> None:
        self.has_quit = True

    def _saved(self, *, resolved: bool = False) -> None:
        self.steps.append((self.place, self.ledger.last_step, resolved))
        self.place += 1


def _read_lesson(text: str) -> str:
    if re.fullmatch(r"[\d\s.,%/:]*\d[\s%]*", text):
        raise InputError("A number is no lesson, so it was not saved. Type a few words, or press Enter to go on.")
    return clean_note(text) or ""
