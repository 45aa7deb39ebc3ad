"""What every part of the journal stands on: its store, and one undo step for each write."""

import operator
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Self

from sqlalchemy import Connection

from tracker import clock
from tracker.errors import InputError, UnknownQuestionError, quoted
from tracker.records import Entry, Question
from tracker.store import entries, listing, syncing, undo
from tracker.store.database import Database, Memory, Store
from tracker.store.location import journal_path
from tracker.store.undo import Step

Which = int | Entry  # A question's id, or the question as it was read, which no other can be mistaken for.


class Core:
    def __init__(
        self, path: str | os.PathLike[str] | Store | None = None, *, notify: Callable[[str], None] = lambda _: None
    ) -> None:
        """Open `path`, else $TRACKER_DB, else the usual journal. The first write creates it.

        `notify` hears of what happens on the side, such as a new journal or an upgrade.
        """
        self._store = path if isinstance(path, Database | Memory) else Database(journal_path(path), notify)
        self._open_step: Step | None = None
        self.path = self._store.path
        self.last_step: Step | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of a journal in memory. One in a file holds nothing open."""
        self._store.close()

    def exists(self) -> bool:
        """Whether anything has been written yet."""
        return self._store.exists()

    @contextmanager
    def together(self, description: str | None = None) -> Iterator[None]:
        """Make all the writes in the block one undo step, saved whole or not at all."""
        with self._step() as step:
            yield
            step.description = description or step.description

    def undo(self, only: Step | None = None) -> str:
        """Take back the latest step, and say what it was. With `only`, a `last_step`, refuse any other."""
        return self._swap(undone=False, only=only)

    def redo(self) -> str:
        """Do again what was last undone, and say what it was."""
        return self._swap(undone=True)

    def _swap(self, *, undone: bool, only: Step | None = None) -> str:
        with self._store.write() as connection:
            step = undo.next_step(connection, undone=undone)
            if not step or (only and not only.id):
                raise InputError(f"There is nothing to {'redo' if undone else 'undo'}.")
            if only not in (None, step):
                raise InputError(
                    f"Something else has changed the journal since ({step.description}). Use `tracker undo`."
                )
            if moved_on := next(filter(step.has_changed, syncing.changed_since(connection, step.id)), None):
                raise InputError(
                    f"A sync has changed #{moved_on} since your last command ({step.description}).\n"
                    "Undo would lose that, so use `edit`, `reopen` or `delete` instead."
                )
            undo.swap(connection, step)
        return step.description

    @contextmanager
    def _step(self, *, create: bool = False) -> Iterator[Step]:
        if self._open_step:
            yield self._open_step
            return
        with self._store.write(create=create) as connection, undo.recording(connection) as step:
            self._open_step = step
            try:
                yield step
            finally:
                self._open_step = None
        self.last_step = step

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        """For reading. Within a step, it sees what the step has written."""
        if self._open_step:
            yield self._open_step.connection
        else:
            with self._store.read() as connection:
                yield connection

    def _change(self, verb: str, which: Which, change: Callable[[Entry, datetime], Entry]) -> Question:
        """The one way in which a command changes a question."""
        with self._step() as step:
            before = find(step.connection, which)
            step.save([after := change(before, clock.now())])
            step.description = naming(verb, before)
            return standing(step.connection, after)


def find(connection: Connection, which: Which) -> Entry:
    if isinstance(which, Entry):
        if found := entries.get(connection, uid=which.uid):
            return found
        raise InputError(f"{quoted(which.title)} is no longer in the journal, so nothing was changed.")
    number = operator.index(which)  # SQLite would take a numpy integer for a blob.
    if 0 < number < 2**63 and (found := entries.get(connection, id=number)):
        return found
    raise UnknownQuestionError(number)


def latest_of_series(connection: Connection, entry: Entry) -> Entry:
    return find(connection, connection.scalars(listing.members(entry.series).limit(1)).one()) if entry.series else entry


def naming(verb: str, entry: Entry) -> str:
    return f"{verb} #{entry.id} {quoted(entry.title)}"


def standing(connection: Connection, entry: Entry) -> Question:
    own = {name: getattr(entry, name) for name in Question._fields if hasattr(entry, name)}
    outcome = entry.resolution.outcome if entry.resolution else None
    question = Question(**own, outcome=outcome, overdue=not entry.resolution and entry.is_overdue(clock.now()))
    return with_scores(connection, [question])[0]


def with_scores(connection: Connection, found: Sequence[Question]) -> list[Question]:
    if not (resolved := [each.id for each in found if each.outcome is not None]):
        return list(found)
    # Imported here so that a command that shows no score does not load numpy.
    from tracker.journal.marks import mark

    return mark(connection, found, resolved)


def uncounted(connection: Connection, entry: Entry) -> list[str | None]:
    if len(entry.forecasts) == 1 and not entry.resolution:
        return [None]
    from tracker.journal import marks

    return marks.uncounted(connection, entry.id)


def first_counted(connection: Connection, entry: Entry) -> int:
    """The place of the forecast that is scored."""
    marks = uncounted(connection, entry)
    return marks.index(None) if None in marks else 0
