"""An open journal, as every feature uses it: its store, and one undo step for each write."""

import operator
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from tracker import clock
from tracker.errors import InputError, UnknownQuestionError, quoted
from tracker.questions.filters import Filter
from tracker.questions.records import Entry, Question, QuestionRef
from tracker.scoring.forecaster import Forecaster
from tracker.store import entries, listing, undo
from tracker.store.database import MemoryStore, Store
from tracker.store.location import practice_path
from tracker.store.summaries import summarize_questions
from tracker.store.undo import Step

if TYPE_CHECKING:
    from tracker.scoring.columns import Columns

type ChangeListener = Callable[[Connection, Collection[str]], None]


class Ledger:
    def __init__(
        self, store: Store, note_changes: ChangeListener | None = None, forecaster: Forecaster = Forecaster.PERSON
    ) -> None:
        """`note_changes` is called with the uids that each step changed, before the step is committed."""
        self._note_changes = note_changes
        self.after_saving: Callable[[], object] = lambda: None
        self.store = store
        self.path = store.path
        self.forecaster = Forecaster.PLAYER if store.path == practice_path(store.path) else forecaster
        self.has_synced = False  # Whether this command began with an automatic sync.
        self.last_step: Step | None = None
        self._open_step: Step | None = None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Yield a connection for reading. Inside a step, it sees what the step has written."""
        if self._open_step:
            yield self._open_step.connection
        else:
            with self.store.read() as connection:
                yield connection

    @contextmanager
    def step(self, *, create: bool = False) -> Iterator[Step]:
        """Open one transaction and undo step, or join the one that is open. `create` may start the journal."""
        if self._open_step:
            yield self._open_step
            return
        with self.store.write(create=create) as connection:
            with undo.record_step(connection) as step:
                self._open_step = step
                try:
                    yield step
                finally:
                    self._open_step = None
            if self._note_changes and step.uids:
                self._note_changes(connection, step.uids)
        self.last_step = step
        self.after_saving()

    @contextmanager
    def trial(self) -> Iterator[Step]:
        """Open a step that is always rolled back, to see what some actions would do."""
        with self.store.file.dry_run() as connection:
            self._open_step = Step(0, connection=connection)
            try:
                yield self._open_step
            finally:
                self._open_step = None

    def change(self, verb: str, question: QuestionRef, rule: Callable[[Entry, datetime], Entry]) -> Question:
        """Load a question, apply a rule to it and save it, as one undo step."""
        with self.step() as step:
            before = self.entry(question)
            after = rule(before, clock.now())
            step.save([after])
            step.description = f"{verb} {before.label}"
            return summarize_questions(step.connection, [after])[0]

    def add(self, entry: Entry) -> Question:
        with self.step(create=True) as step:
            entry = entry._replace(id=step.insert([entry])[0])
            step.description = f"add {entry.label}"
            return summarize_questions(step.connection, [entry])[0]

    def entry(self, question: QuestionRef) -> Entry:
        with self.reading() as connection:
            if isinstance(question, Entry):
                if found := entries.get_entry(connection, uid=question.uid):
                    return found
                raise InputError(f"{quoted(question.title)} is no longer in the journal, so nothing was changed.")
            number = operator.index(question)  # SQLite would take a numpy integer for a blob.
            if 0 < number < 2**63 and (found := entries.get_entry(connection, id=number)):
                return found
        raise UnknownQuestionError(number)

    def latest_of_series(self, question: QuestionRef) -> Entry:
        """Return the latest question in this one's series, or the question itself if it does not recur."""
        entry = self.entry(question)
        if not entry.series:
            return entry
        with self.reading() as connection:
            latest = connection.scalars(listing.select_series(entry.series).limit(1)).one()
        return self.entry(latest)

    def columns(self, where: Filter) -> Columns:
        from tracker.store.columns import read_columns

        if isinstance(self.store, MemoryStore) and self.store.columns:
            return replace(self.store.columns(where), forecaster=self.forecaster)
        with self.reading() as connection:
            return replace(read_columns(connection, where), forecaster=self.forecaster)
