"""Edit and delete questions, rename tags, and undo or redo changes.

A `Ledger` is the open journal, and a step is one transaction on it that can be undone as a whole.
"""

import sqlite3
from collections.abc import Iterable
from datetime import date, datetime

from sqlalchemy import Connection

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.parsing.text import clean_note, clean_tags
from tracker.parsing.titles import split_tags
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Entry, Question, QuestionRef
from tracker.questions.rules import edits, recurrence
from tracker.shell import inline_command
from tracker.store import entries, undo
from tracker.store.filtering import filter_clause
from tracker.store.ledger import Ledger
from tracker.store.summaries import scored_forecast_index, summarize_questions
from tracker.sync import state

MAX_TRACKED_WITHOUT_FOLDER = 1_000  # Tracking more questions than this would slow the undoing of an import.


def edit_question(
    ledger: Ledger,
    question: QuestionRef,
    belief: Belief,
    *,
    title: str | None,
    by: str | date | None,
    criteria: str | None,
    unit: str | None,
    tags: str | Iterable[str],
    untag: str | Iterable[str],
    first: bool,
    every: str | None,
) -> Question:
    added, removed, has_forecast = clean_tags(tags), clean_tags(untag), belief != Belief()
    if first and not has_forecast:
        raise InputError("Give what the first forecast should have been, as in --first 75.")
    if all(each is None for each in (title, by, criteria, unit, every)) and not (has_forecast or added or removed):
        raise InputError("Say what to change, with --title, --by, --criteria, --tag, --untag or --probability.")
    new_title, title_tags = (None, ()) if title is None else split_tags(title)

    def rule(entry: Entry, now: datetime) -> Entry:
        if new_title:
            entry = edits.correct_text(entry, "title", new_title, now)
        if criteria is not None:
            entry = edits.correct_text(entry, "criteria", clean_note(criteria, "criteria"), now)
        if unit is not None:
            entry = edits.correct_text(entry, "unit", KINDS[entry.kind].check_unit(unit), now)
        if every is not None:
            entry = recurrence.set_recurrence(entry, recurrence.parse_every(every), now)
        if by is not None:
            entry = edits.move_deadline(entry, clock.parse_deadline(by, now, entry.asked_on), now)
        if has_forecast:
            index = scored_forecast_index(step.connection, entry) if first else -1
            entry = edits.correct_forecast(entry, index, belief, now)
        return edits.retag(entry, added + title_tags, removed, now)

    with ledger.step() as step:
        edited = ledger.change("edit", question, rule)
        if every is not None:  # A series takes its recurrence from its latest question.
            step.save([recurrence.set_recurrence(ledger.latest_of_series(question), edited.every, clock.now())])
        return edited


def delete_question(ledger: Ledger, question: QuestionRef) -> Question:
    with ledger.step() as step:
        entry = ledger.entry(question)
        (deleted,) = summarize_questions(step.connection, [entry])
        step.delete([entry])
        step.description = f"delete {entry.label}"
        return deleted


def rename_tag(ledger: Ledger, old: str, new: str) -> int:
    names = clean_tags(old), clean_tags(new)
    if any(len(each) != 1 for each in names) or names[0] == names[1]:
        raise InputError("Give one tag and a different name for it. Tags ignore letter case.")
    (old,), (new,) = names
    with ledger.step() as step:
        tagged, now = entries.load_entries(step.connection, filter_clause(Filter(tags=old))), clock.now()
        if not tagged:
            raise InputError(f"No question has the tag {quoted(old)}. {inline_command('tags')} lists them.")
        step.save([edits.retag(entry, [new], [old], now) for entry in tagged])
        step.description = f"rename the tag {quoted(old)} to {quoted(new)}"
        return len(tagged)


def undo_or_redo(ledger: Ledger, *, undone: bool, only: undo.Step | None = None) -> str:
    """Undo the latest step, or redo one if `undone` is true, and return its description.

    If `only` is given, refuse unless it is the step that would be undone or redone.
    """
    with ledger.store.write() as connection:
        step = undo.next_step(connection, undone=undone)
        if not step or (only and not only.id):
            raise InputError(f"There is nothing to {'redo' if undone else 'undo'}.")
        if only not in (None, step):
            raise InputError(
                f"Something else has changed the journal since ({step.description}). Use {inline_command('undo')}."
            )
        for number in state.changed_since(connection, step.id):
            if step.has_changed(number):
                raise InputError(
                    f"A sync has changed #{number} since your last command ({step.description}).\n"
                    "That would be lost, so use `edit`, `reopen` or `delete` instead."
                )
        _swap_and_track(connection, step)
    ledger.after_saving()
    return step.description


def _swap_and_track(connection: Connection, step: undo.Step) -> None:
    """Undo or redo a step, and track it for sync even with no folder, so that a copy cannot bring it back."""
    question_count = sum(last - first + 1 for first, last in step.question_ids)
    should_track = question_count <= MAX_TRACKED_WITHOUT_FOLDER or state.read_link(connection)
    from tracker.sync.change_tracking import track_changes

    uids = step.existing_uids() if should_track else set()
    track_changes(connection, uids)
    try:
        undo.swap(connection, step)
    except sqlite3.IntegrityError:
        raise InputError(f"A sync has since brought the same question ({step.description}).") from None
    if should_track:
        track_changes(connection, uids | step.existing_uids())
