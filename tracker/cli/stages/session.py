"""Runs an interactive session, such as `review`, as a list of stages that share the keys to undo and quit.

A stage is a callable that takes the `Session` and asks the user about some items, such as the due questions. Each
answer is saved at once, and the journal is not locked while the user thinks.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tracker.cli.context import AppContext
from tracker.cli.terminal import print_view, prompt, prompt_key, read_key
from tracker.errors import InputError, TrackerError
from tracker.views.review import render_undo_offer
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.store.undo import Step

UNDO, QUIT, SKIP = "z", "q", "k"

type Stage = Callable[[Session], None]


class _SavedAnswer(NamedTuple):
    """One answer on the undo stack: its stage's index, its item, its undo step and how many questions it resolved."""

    stage: int
    item: Hashable
    step: Step | None
    resolved: int


class _LeaveStageError(Exception):
    """Leaves the running stage, to start the one at `index` again."""

    def __init__(self, index: int) -> None:
        self.index = index


class Session:
    """Runs stages in order, and tracks which of their items have been answered.

    An item is any key that a stage chooses, such as a question's id, and stages pass over those in `handled`. Undo
    removes the last item from `handled` and starts its stage again.
    """

    def __init__(self, ctx: AppContext, stages: Sequence[Stage]) -> None:
        self.ctx, self.ledger, self._stages = ctx, ctx.ledger, stages
        self.handled: set[Hashable] = set()
        self.asked: set[int] = set()  # The ids of the questions that were asked in this session.
        self.has_shown_anything = False
        self._answers: list[_SavedAnswer] = []
        self._index = 0

    def run(self) -> None:
        while self._index < len(self._stages):
            try:
                self._stages[self._index](self)
                self._index += 1
            except _LeaveStageError as leave:
                self._index = leave.index

    @property
    def resolved_count(self) -> int:
        return sum(each.resolved for each in self._answers)

    def offer(self, item: Hashable, ask_user: Callable[[], None]) -> None:
        """Call `ask_user` until the item is in `handled`. If an answer is refused, show why and ask again."""
        while item not in self.handled:
            self.has_shown_anything = True
            try:
                ask_user()
            except TrackerError as error:
                print_view(Screen.paragraph, str(error), "warn")

    def record(self, item: Hashable, *, is_finished: bool = True, resolved: int = 0) -> None:
        """Put the change that was just saved on the undo stack, and mark the item handled if `is_finished`.

        `resolved` is how many questions the change resolved.
        """
        self._answers.append(_SavedAnswer(self._index, item, self.ledger.last_step, resolved))
        if is_finished:
            self.handled.add(item)

    def prompt_key(self, question: str, keys: Mapping[str, str], quit_label: str = "quit") -> str:
        """Ask for one of the keys, and offer undo and quit beside them."""
        self.has_shown_anything = True
        while True:
            key = prompt_key(question, {**keys, **({UNDO: "undo"} if self._answers else {}), QUIT: quit_label})
            if not self.handle_shared_key(key):
                return key

    def prompt_line[T](self, label: str, parse: Callable[[str], T]) -> T | None:
        """Ask for a line of text, which may also be the key to undo or quit. Return None if it is empty."""

        def read(text: str) -> T | None:
            if self.handle_shared_key(text.strip().lower()):
                raise InputError("Type an answer, or press Enter.")
            return parse(text) if text.strip() else None

        return prompt(label, read)

    def handle_shared_key(self, key: str) -> bool:
        """Act on the undo or quit key, by raising an exception that leaves the stage.

        Return True if the key was undo but nothing could be undone, and False for any other key.
        """
        if key == QUIT:
            raise _LeaveStageError(len(self._stages))
        if key == UNDO:
            self._undo()
        return key == UNDO

    def _undo(self) -> None:
        from tracker.journal.writes import undo_or_redo

        try:
            if not self._answers:
                raise InputError("There is nothing to undo here yet.")
            undone = undo_or_redo(self.ledger, undone=False, only=self._answers[-1].step)
        except InputError as error:
            print_view(Screen.paragraph, str(error), "warn")
            return
        print_view(Screen.paragraph, f"Undid: {undone}")
        answer = self._answers.pop()
        self.handled.discard(answer.item)
        raise _LeaveStageError(answer.stage)

    def offer_last_undo(self) -> None:
        """Give the user a chance to undo the final answer. Commands run this as their last stage."""
        if self._answers:
            print_view(render_undo_offer)
            self.handle_shared_key(read_key().lower())
