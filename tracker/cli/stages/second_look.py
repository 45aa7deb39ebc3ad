"""Asks for a fresh forecast on open questions whose last one is old, and only then shows the old one.

This "second look" is one stage, or part, of the `week` session. An `Entry` is a question with its whole history.
"""

from functools import partial

from tracker import clock
from tracker.actions.options import UpdateOptions
from tracker.actions.reader import read_update
from tracker.actions.types import UpdateAction
from tracker.cli.stages.session import SKIP, Session
from tracker.cli.terminal import print_view
from tracker.journal.queries import list_second_looks
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry
from tracker.questions.rules.staleness import remaining_chance
from tracker.views import week as views


class SecondLookStage:
    def __init__(self) -> None:
        self._entries: list[Entry] = []  # Chosen once, so that an undo brings up no further ones.

    def __call__(self, session: Session) -> None:
        self._entries = self._entries or [session.ledger.entry(each.id) for each in list_second_looks(session.ledger)]
        for entry in self._entries:
            session.offer(entry.uid, partial(self._ask, session, entry))

    def _ask(self, session: Session, entry: Entry) -> None:
        def read(line: str) -> UpdateAction | None:
            if line.strip().lower() == SKIP:
                return None
            action = read_update(entry, *UpdateOptions().split_line(line))
            KINDS[entry.kind].complete_belief(action.belief, entry.belief)
            return action

        print_view(views.render_second_look, entry, entry is self._entries[0])
        action = session.prompt_line("Probability today", read)
        if not action:
            session.handled.add(entry.uid)
            return
        updated = session.ctx.apply(action)
        session.record(entry.uid)
        print_view(views.render_both_forecasts, entry, updated, remaining_chance(entry, clock.now()))
