"""The writes that take more than one rule, or touch more than one question."""

import sqlite3
from collections.abc import Iterable
from datetime import date, datetime

from sqlalchemy import Connection

from tracker import clock
from tracker.errors import InputError, quoted
from tracker.parsing.text import clean_note, clean_tags
from tracker.parsing.titles import title_and_tags
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Entry, Outcome, Question
from tracker.questions.rules import creation, edits, lifecycle, recurrence
from tracker.shell import mention
from tracker.store import entries, listing, undo
from tracker.store.filtering import condition
from tracker.store.ledger import Ledger, Which
from tracker.store.summaries import first_counted, standing
from tracker.sync import state

MOST_NOTED_UNLINKED = 1_000  # Questions. More would slow the undoing of an import, for a copy that few make.
type When = str | date | datetime


def ask(ledger: Ledger, entry: Entry) -> Question:
    with ledger.step(create=True) as step:
        if entry.series and (twin := entries.get(step.connection, uid=entry.uid)):
            raise recurrence.asked_already(twin)
        return ledger.add(entry)


def again(ledger: Ledger, which: Which, stated: Belief, by: str | date | None, why: str | None) -> Question:
    old = ledger.latest_of_series(which)
    with ledger.reading() as connection:
        scored = first_counted(connection, old)
        founder = listing.founder(connection, old.series) if old.series else old.id
    return ask(ledger, creation.asked_afresh(old, ledger.entry(founder), scored, stated, by, why))


def update(
    ledger: Ledger, which: Which, stated: Belief, by: str | date | None, why: str | None, at: When | None
) -> Question:
    def rule(entry: Entry, now: datetime) -> Entry:
        lifecycle.require_open(entry)
        entry = lifecycle.before_now(entry, now)
        made_at = now if at is None else _time_of_update(entry, at)
        if by is not None:
            entry = edits.move_deadline(entry, clock.deadline(by, made_at), now)
            if entry.is_overdue(made_at):  # The day ended where it was set, but has not here.
                entry = entry._replace(**lifecycle.deadline(entry.due))
        return lifecycle.update(entry, stated, made_at, now, why)

    return ledger.change("update", which, rule)


def _time_of_update(entry: Entry, at: When) -> datetime:
    """A bare day means its start, but never before a forecast that the day already holds."""
    when = clock.past(at)
    that_day = [each.made_at for each in entry.forecasts if clock.day_of(each.made_at) == when]
    return max([clock.earliest(when), *that_day])


def resolve(ledger: Ledger, which: Which, outcome: Outcome, note: str | None, at: When | None) -> Question:
    def rule(entry: Entry, now: datetime) -> Entry:
        resolved_at = now if at is None else clock.latest(clock.past(at), now)
        return lifecycle.resolve(lifecycle.before_now(entry, now), outcome, resolved_at, now, note)

    return ledger.change("resolve", which, rule)


def edit(
    ledger: Ledger,
    which: Which,
    stated: Belief,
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
    added, removed, has_forecast = clean_tags(tags), clean_tags(untag), stated != Belief()
    if first and not has_forecast:
        raise InputError("Give what the first forecast should have been, as in --first 75.")
    if all(each is None for each in (title, by, criteria, unit, every)) and not (has_forecast or added or removed):
        raise InputError("Say what to change, with --title, --by, --criteria, --tag, --untag or --probability.")
    new_title, title_tags = (None, ()) if title is None else title_and_tags(title)

    def rule(entry: Entry, now: datetime) -> Entry:
        if new_title:
            entry = edits.correct(entry, "title", new_title, now)
        if criteria is not None:
            entry = edits.correct(entry, "criteria", clean_note(criteria, "criteria"), now)
        if unit is not None:
            entry = edits.correct(entry, "unit", KINDS[entry.kind].check_unit(unit), now)
        if every is not None:
            entry = recurrence.repeat(entry, recurrence.parse_every(every), now)
        if by is not None:
            entry = edits.move_deadline(entry, clock.deadline(by, now, entry.asked_on), now)
        if has_forecast:
            place = first_counted(step.connection, entry) if first else -1
            entry = edits.correct_forecast(entry, place, stated, now)
        return edits.retag(entry, added + title_tags, removed, now)

    with ledger.step() as step:
        edited = ledger.change("edit", which, rule)
        if every is not None:  # Whichever member was named, the series goes by its latest.
            step.save([recurrence.repeat(ledger.latest_of_series(which), edited.every, clock.now())])
        return edited


def delete(ledger: Ledger, which: Which) -> Question:
    with ledger.step() as step:
        entry = ledger.entry(which)
        (gone,) = standing(step.connection, [entry])
        step.delete([entry])
        step.description = f"delete {entry.label}"
        return gone


def rename_tag(ledger: Ledger, old: str, new: str) -> int:
    names = clean_tags(old), clean_tags(new)
    if any(len(each) != 1 for each in names) or names[0] == names[1]:
        raise InputError("Give one tag and a different name for it. Tags ignore letter case.")
    (old,), (new,) = names
    with ledger.step() as step:
        tagged, now = entries.load(step.connection, condition(Filter(tags=old))), clock.now()
        if not tagged:
            raise InputError(f"No question has the tag {quoted(old)}. {mention('tags')} lists them.")
        step.save([edits.retag(entry, [new], [old], now) for entry in tagged])
        step.description = f"rename the tag {quoted(old)} to {quoted(new)}"
        return len(tagged)


def swap_step(ledger: Ledger, *, undone: bool, only: undo.Step | None = None) -> str:
    """Redo a step that is `undone`, or else undo one, and say what it was. With `only`, refuse any other."""
    with ledger.store.write() as connection:
        step = undo.next_step(connection, undone=undone)
        if not step or (only and not only.id):
            raise InputError(f"There is nothing to {'redo' if undone else 'undo'}.")
        if only not in (None, step):
            raise InputError(
                f"Something else has changed the journal since ({step.description}). Use {mention('undo')}."
            )
        for number in state.changed_since(connection, step.id):
            if step.has_changed(number):
                raise InputError(
                    f"A sync has changed #{number} since your last command ({step.description}).\n"
                    "Undo would lose that, so use `edit`, `reopen` or `delete` instead."
                )
        _swap_and_note(connection, step)
    ledger.after_saving()
    return step.description


def _swap_and_note(connection: Connection, step: undo.Step) -> None:
    """Sync hears of it even with no folder yet, lest a copy of the journal bring back what was undone."""
    size = sum(last - first + 1 for first, last in step.question_ids)
    is_noted = size <= MOST_NOTED_UNLINKED or state.read_link(connection)
    from tracker.sync.change_tracking import note_changes

    uids = step.uids_held() if is_noted else set()
    note_changes(connection, uids)
    try:
        undo.swap(connection, step)
    except sqlite3.IntegrityError:
        raise InputError(f"A sync has since brought the same question ({step.description}).") from None
    if is_noted:
        note_changes(connection, uids | step.uids_held())
