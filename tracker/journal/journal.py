"""Define `Journal`, the Python interface for recording, looking up and scoring forecasts.

Its methods delegate to other modules, passing the `Ledger`, which is the open journal file. Scoring and file formats
are imported on first use, to keep start-up quick.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from tracker import clock
from tracker.actions.apply import apply_action
from tracker.actions.types import AddAction, AgainAction, NoteAction, ResolveAction, TimeInput, UpdateAction
from tracker.errors import InputError
from tracker.journal import advice, exports, lookup, maintenance, queries, writes
from tracker.journal.open_file import open_ledger
from tracker.journal.queries import QuestionList, Timeline
from tracker.questions.filters import EVERYTHING, Filter
from tracker.questions.records import Belief, BeliefParts, Outcome, Question, QuestionRef
from tracker.questions.rules import lifecycle
from tracker.questions.rules.postponing import parse_put_off
from tracker.scoring import results
from tracker.store.ledger import Ledger
from tracker.store.location import journal_path

if TYPE_CHECKING:
    import pandas as pd

    from tracker.formats.reading import Reading
    from tracker.ideas.selection import Idea
    from tracker.importing.apply import Imported
    from tracker.inbox.taking import Inbox
    from tracker.journal.recap import Recap
    from tracker.scoring.calibration import Calibration
    from tracker.scoring.conclusions.advice import TrackRecord
    from tracker.scoring.distribution import Distribution
    from tracker.scoring.history import History
    from tracker.scoring.summary import Score
    from tracker.sync.results import SyncResult

type File = str | os.PathLike[str]


class Journal:
    """A forecast journal in one SQLite file. A probability is a number from 0 to 1.

    Every write is saved at once and is one undo step. A refusal raises `TrackerError` and changes nothing.
    """

    def __init__(self, path: File | Ledger | None = None, *, notify: Callable[[str], None] = lambda _: None) -> None:
        """Open `path`, else $TRACKER_DB, else the usual journal. The first write creates it.

        `notify` hears of what happens on the side, such as a new journal or an upgrade.
        """
        self._ledger = path if isinstance(path, Ledger) else open_ledger(journal_path(path), notify)
        self.path = self._ledger.path

    @classmethod
    def from_file(cls, path: File, reading: Reading | None = None) -> Self:
        """Load one file as an in-memory journal, which scores the same as importing the file would."""
        from tracker.formats.catalog import read_file
        from tracker.importing.apply import in_memory

        return cls(in_memory(read_file(path, reading, needs="outcome"), journal_path()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free an in-memory journal. A journal in a file holds nothing open."""
        self._ledger.store.close()

    # Writing.

    def add(
        self,
        title: str,
        probability: float | Belief | None = None,
        *,
        unit: str | None = None,
        by: str | date | None = None,
        tags: str | Iterable[str] = (),
        why: str | None = None,
        criteria: str | None = None,
        at: TimeInput | None = None,
        every: str | None = None,
        **parts: Unpack[BeliefParts],
    ) -> Question:
        """Ask a question and forecast it, with a `probability`, `options`, or a `range` of numbers or days."""
        belief = Belief.of(probability, **parts)
        return apply_action(self._ledger, AddAction(title, belief, by, why, at, tags, criteria, unit, every))

    def update(
        self,
        question_id: QuestionRef,
        probability: float | Belief | None = None,
        *,
        by: str | date | None = None,
        why: str | None = None,
        at: TimeInput | None = None,
        late: bool = False,
        postponed: bool = False,
        **parts: Unpack[BeliefParts],
    ) -> Question:
        """Append a forecast. An overdue question needs a new `by`.

        To put off a yes/no question, say why. `late` resolves it NO and returns a new question with the new deadline.
        `postponed` just moves the deadline.
        """
        belief, put_off = Belief.of(probability, **parts), parse_put_off(late=late, postponed=postponed)
        return apply_action(self._ledger, UpdateAction(question_id, belief, by, why, at, put_off))

    def resolve(
        self, question_id: QuestionRef, outcome: Outcome, *, note: str | None = None, at: TimeInput | None = None
    ) -> Question:
        """Record what happened: yes or no, an option, a number, a day, or "ambiguous"."""
        return apply_action(self._ledger, ResolveAction(question_id, outcome, note, at))

    def reopen(self, question_id: QuestionRef) -> Question:
        """Take a resolution back. It stays in the timeline."""
        return self._ledger.change("reopen", question_id, lifecycle.reopen_entry)

    def snooze(self, question_id: QuestionRef, until: str | date | None = None) -> Question:
        """Set the day on which a question next comes up for review, by default in a week. "none" clears it."""
        day = clock.parse_deadline("1w" if until is None else until)
        return self._ledger.change("snooze", question_id, lambda entry, _: lifecycle.snooze_entry(entry, day))

    def again(
        self,
        question_id: QuestionRef,
        probability: float | Belief | None = None,
        *,
        by: str | date | None = None,
        why: str | None = None,
        **parts: Unpack[BeliefParts],
    ) -> Question:
        """Ask a question again, by default with the forecast it started with. A recurring one needs a forecast."""
        return apply_action(self._ledger, AgainAction(question_id, Belief.of(probability, **parts), by, why))

    def edit(
        self,
        question_id: QuestionRef,
        *,
        title: str | None = None,
        by: str | date | None = None,
        criteria: str | None = None,
        unit: str | None = None,
        tags: str | Iterable[str] = (),
        untag: str | Iterable[str] = (),
        probability: float | Belief | None = None,
        first: bool = False,
        every: str | None = None,
        **parts: Unpack[BeliefParts],
    ) -> Question:
        """Correct what is given. A probability, options or a range correct the latest forecast, or the `first`."""
        return writes.edit_question(
            self._ledger,
            question_id,
            Belief.of(probability, **parts),
            title=title,
            by=by,
            criteria=criteria,
            unit=unit,
            tags=tags,
            untag=untag,
            first=first,
            every=every,
        )

    def note(self, question_id: QuestionRef, text: str) -> Question:
        """Add a note, which changes no forecast and no score."""
        return apply_action(self._ledger, NoteAction(question_id, text))

    def delete(self, question_id: QuestionRef) -> Question:
        """Delete a question, and return it as it was."""
        return writes.delete_question(self._ledger, question_id)

    def rename_tag(self, old: str, new: str) -> int:
        """Rename a tag everywhere, or merge it into another. Returns how many questions had it."""
        return writes.rename_tag(self._ledger, old, new)

    @contextmanager
    def together(self, description: str | None = None) -> Iterator[None]:
        """Make all the writes in the block one undo step, saved whole or not at all."""
        with self._ledger.step(create=True) as step:
            yield
            step.description = description or step.description

    def undo(self) -> str:
        """Take back the latest step, and say what it was."""
        return writes.undo_or_redo(self._ledger, undone=False)

    def redo(self) -> str:
        """Do again what was last undone, and say what it was."""
        return writes.undo_or_redo(self._ledger, undone=True)

    # Looking up.

    def questions(
        self,
        where: Filter = EVERYTHING,
        *,
        status: str = "open",
        probability: tuple[float, float] | None = None,
        sort: str | None = None,
        limit: int | None = None,
        due_by: str | date | None = None,
    ) -> QuestionList:
        """List questions: open ones soonest first, then resolved ones latest first. A `limit` of 0 gives all."""
        return queries.list_matching(self._ledger, where, status, probability, sort, limit, due_by)

    def due(self, where: Filter = EVERYTHING, *, limit: int | None = None) -> QuestionList:
        """Return the open questions that are due for review, oldest first."""
        return queries.list_due(self._ledger, where, limit)

    def ready(self, where: Filter = EVERYTHING) -> QuestionList:
        """Return the latest question of each recurring series that is ready to be asked again."""
        return queries.list_ready(self._ledger, where)

    def find(self, name: str, status: str = "all") -> list[int]:
        """Return the ids meant by `12`, `1,2,5-9` or `last`, or by words from the title of one question."""
        return lookup.find_ids(self._ledger, name, status)

    def show(self, question_id: QuestionRef) -> Timeline:
        """Return a question as it stands, with its history and the forecasts that do not count."""
        return queries.load_timeline(self._ledger, question_id)

    def recap(self, period: str | date | None = None, where: Filter = EVERYTHING) -> Recap:
        """Summarize the questions resolved in a period such as "last month", by default the last seven days."""
        from tracker.journal.recap import build_recap

        return build_recap(self._ledger, period, where)

    def ideas(self, period: str = "week") -> list[Idea]:
        """Return ideas for questions that fall due within the week, the month or the year."""
        from tracker.ideas.selection import list_ideas

        return list_ideas(self._ledger, period)

    # Scoring.

    def adjusted(self, question: Question) -> float | None:
        """Return a yes/no question's probability, corrected for bias by the answers known when it was asked."""
        return advice.advice_for(self._ledger, self._ledger.entry(question.id)).adjusted

    def track_record(self, question: Question) -> TrackRecord | None:
        """Return what earlier answers say about this forecast, or None if the screen would show nothing."""
        return advice.advice_for(self._ledger, self._ledger.entry(question.id)).track_record

    def score(self, where: Filter = EVERYTHING, *, method: str = "first", group: str | None = None) -> Score:
        """Return the Brier score, skill and conclusions, under the names of `tracker score --json`."""
        return results.compute_score(self._ledger.columns(where), method, group)

    def calibration(self, where: Filter = EVERYTHING, *, per: str | None = None, method: str = "first") -> Calibration:
        """Return how often each probability came true; with `per`, also in each month, quarter or year."""
        return results.compute_calibration(self._ledger.columns(where), per, method)

    def history(self, where: Filter = EVERYTHING, *, method: str = "first") -> History:
        """Return the score as it stood after each resolution."""
        return results.compute_history(self._ledger.columns(where), method)

    def distribution(self, where: Filter = EVERYTHING) -> Distribution:
        """Return how the stated probabilities are spread."""
        return results.compute_distribution(self._ledger.columns(where))

    # Import, export and sync.

    def import_file(
        self,
        path: File,
        reading: Reading | None = None,
        *,
        by: str | date | None = None,
        at: str | date | None = None,
        tags: str | Iterable[str] = (),
        dry_run: bool = False,
        prefer_file: bool = False,
        new: bool = False,
    ) -> Imported:
        """Add what is new in a file, as one undo step. `by`, `at` and `tags` fill in what new rows do not say."""
        from tracker.formats.catalog import read_file
        from tracker.formats.defaults import Defaults
        from tracker.importing.apply import import_contents
        from tracker.importing.plan import Choices

        contents = read_file(path, reading, "title", Defaults.of(by, at, tags))
        return import_contents(
            self._ledger, contents, Path(path).name, dry_run=dry_run, choices=Choices(prefer_file, new)
        )

    def to_sheet(self, path: File, output: File, reading: Reading | None = None, *, force: bool = False) -> Path:
        """Write what can be understood of a list or a table as a CSV file, to correct by hand and then import."""
        from tracker.formats.defaults import NO_DEFAULTS

        return exports.write_sheet_to_correct(Path(path), str(output), reading, NO_DEFAULTS, self.path, force)[0]

    def export(self, format: str = "json", where: Filter = EVERYTHING) -> Iterator[str]:
        """Return the journal as json, csv or ics, in pieces of text."""
        return exports.export_text(self._ledger, format, where)

    def export_file(
        self, path: File, format: str | None = None, where: Filter = EVERYTHING, *, force: bool = False
    ) -> Path:
        """Write an export whole or not at all. Its format is that of the name's ending, unless given."""
        return exports.export_file(self._ledger, path, format, where, force)

    def to_frame(self, where: Filter = EVERYTHING) -> pd.DataFrame:
        """Return one row for each forecast, with the columns of the CSV export and its question's `brier`."""
        return exports.to_frame(self._ledger, where)

    def sync(
        self, folder: File | None = None, *, dry_run: bool = False, force: bool = False, keep_restored: bool = False
    ) -> SyncResult:
        """Exchange changes with other computers through a folder. `force` accepts a folder that looks mistaken."""
        from tracker.sync.manual import sync_now

        return sync_now(self._ledger, folder, dry_run=dry_run, force=force, keep_restored=keep_restored)

    def inbox(self, file: File | None = None, *, off: bool = False, also: File | None = None) -> Inbox:
        """Apply the inbox file's lines that need no confirmation, as one undo step.

        Passing `file` only sets which file is the inbox, and `off` unsets it.
        """
        from tracker.inbox.taking import set_inbox, take_plain

        if off + (file is not None) + (also is not None) > 1:
            raise InputError("Give only one of a file, --off and --also.")
        if off or file is not None:
            return set_inbox(self._ledger, None if file is None else Path(file))
        return take_plain(self._ledger, None if also is None else Path(also))

    # Maintenance.

    def backup(self, file: File | None = None, *, force: bool = False) -> Path:
        """Copy the journal to `file`, or to its folder of backups, where the copy is never pruned."""
        return maintenance.create_backup(self._ledger, file, force=force)

    def restore(self, file: File, *, force: bool = False) -> Path | None:
        """Put a backup in the journal's place. Returns where the file that it replaced is kept."""
        return maintenance.restore_journal(self._ledger, file, force=force).kept

    def doctor(self) -> maintenance.Health:
        """Check the journal and its backups for damage."""
        return maintenance.check_health(self._ledger)

    def purge(self, *, dry_run: bool = False) -> maintenance.Purged:
        """Erase deleted text: clear the undo history, and replace all backups with a fresh one."""
        return maintenance.purge_journal(self._ledger, dry_run=dry_run)
