"""What every part of the journal stands on: its database, and one undo step for each write."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from sqlalchemy import Connection

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.journal import rows
from tracker.records import Correction, Entry, Question
from tracker.store import entries
from tracker.store.database import Database, Memory
from tracker.store.location import journal_path
from tracker.store.undo import Step, next_step, recording, swap


@dataclass
class Change:
    """A write to one question, in progress. `entry` is the question as it was before."""

    connection: Connection
    entry: Entry
    now: datetime

    def set(self, **values: object) -> None:
        entries.change(self.connection, self.entry.id, **values)

    def keep_old(self, field: str, old: str | None, new: str | None) -> None:
        entries.add_corrections(self.connection, [(self.entry.id, Correction(field, old, new, self.now))])

    def alters_score(self) -> None:
        """Doing so once the answer has been known marks the question as amended."""
        if self.entry.was_ever_resolved:
            self.set(amended=True)

    def require_open(self) -> None:
        if self.entry.resolution:
            number = self.entry.id
            raise InputError(f"#{number} is already resolved. To change that, first run `tracker reopen {number}`.")

    def result(self) -> Question:
        return rows.question(self.connection, self.entry.id)


class Core:
    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, notify: Callable[[str], None] = lambda _: None
    ) -> None:
        """Open `path`, else $TRACKER_DB, else the usual journal. The first write creates it.

        `notify` hears of what happens on the side, such as a new journal or an upgrade.
        """
        self.path = journal_path(path)
        self._store: Database | Memory = Database(self.path, notify)
        self.last_step: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def exists(self) -> bool:
        return self._store.exists()

    def undo(self, only: int | None = None) -> str:
        """Take back the latest step, and say what it was. With `only`, refuse unless it is that step."""
        return self._swap(undone=False, only=only)

    def redo(self) -> str:
        return self._swap(undone=True)

    def _swap(self, *, undone: bool, only: int | None = None) -> str:
        with self._store.write() as connection:
            if not (step := next_step(connection, undone=undone)):
                raise InputError(f"There is nothing to {'redo' if undone else 'undo'}.")
            if only not in (None, step.id):
                raise InputError(
                    f"Something else has changed the journal since ({step.description}). Use `tracker undo`."
                )
            swap(connection, step)
        return step.description

    @contextmanager
    def _step(self, *, create: bool = False) -> Iterator[tuple[Connection, Step]]:
        with self._store.write(create=create) as connection, recording(connection) as step:
            yield connection, step
        self.last_step = step.id

    @contextmanager
    def _changing(self, verb: str, question_id: int) -> Iterator[Change]:
        with self._step() as (connection, step):
            entry = rows.entry(connection, question_id)
            step.description = naming(verb, entry)
            yield Change(connection, entry, clock.now())


def naming(verb: str, entry: Entry) -> str:
    return f"{verb} #{entry.id} {quoted(entry.title)}"
