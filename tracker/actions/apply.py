"""Applies an action to the journal, as one transaction that `undo` can take back.

An action is a plain record of one change to the journal, such as adding or resolving a question. The `Ledger` is the
object that reads and writes the journal. An `Entry` is a question with its whole history. A series is the set of
repeats of one recurring question.
"""

from datetime import date, datetime

from tracker import clock
from tracker.actions.types import Action, AddAction, AgainAction, NoteAction, ResolveAction, TimeInput, UpdateAction
from tracker.errors import InputError
from tracker.parsing.outcomes import NO, YES
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry, Question
from tracker.questions.rules import creation, edits, lifecycle, postponing, recurrence
from tracker.questions.rules.postponing import PutOff
from tracker.store import entries, listing
from tracker.store.ledger import Ledger
from tracker.store.summaries import scored_forecast_index


def apply_action(ledger: Ledger, action: Action) -> Question:
    """Save the change that the action describes, and return the question as it now stands."""
    match action:
        case AddAction():
            return add_entry(ledger, build_entry(action))
        case AgainAction():
            return add_entry(ledger, _build_repeat(ledger, action))
        case UpdateAction(put_off=PutOff.LATE | PutOff.CAME_TRUE):
            return _close_and_ask_again(ledger, action)
        case UpdateAction():
            return ledger.change("update", action.question, lambda entry, now: _update(entry, action, now))
        case ResolveAction():
            return ledger.change("resolve", action.question, lambda entry, now: _resolve(entry, action, now))
        case NoteAction():
            return ledger.change("note on", action.question, lambda entry, now: _add_note(entry, action, now))


def build_entry(action: AddAction) -> Entry:
    entry = creation.build_question(**{name: value for name, value in action._asdict().items() if name != "uid"})
    if action.uid is None:
        return entry
    first = entry.forecasts[0]
    forecasts = lifecycle.forecasts_with_stable_uids([(first.belief, first.made_at, first.recorded_at, first.why)])
    return entry._replace(uid=action.uid, forecasts=forecasts)


def add_entry(ledger: Ledger, entry: Entry) -> Question:
    """Save a new question. Refuse it if it recurs and has already been asked for this period."""
    with ledger.step(create=True) as step:
        if entry.series and (existing := entries.get_entry(step.connection, uid=entry.uid)):
            raise recurrence.already_asked_error(existing)
        return ledger.add(entry)


def _build_repeat(ledger: Ledger, action: AgainAction) -> Entry:
    old = ledger.latest_of_series(action.question)
    with ledger.reading() as connection:
        scored_index = scored_forecast_index(connection, old)
        first_id = listing.first_in_series(connection, old.series) if old.series else old.id
    return creation.build_repeat(old, ledger.entry(first_id), scored_index, action.belief, action.by, action.why)


def new_deadline(entry: Entry, action: UpdateAction) -> tuple[date | None, datetime]:
    """Return the deadline that an update gives its question, and the time of the update."""
    made_at = clock.now() if action.at is None else _time_of_update(entry, action.at)
    return entry.due if action.by is None else clock.parse_deadline(action.by, made_at), made_at


def _checked_deadline(entry: Entry, action: UpdateAction) -> tuple[date | None, datetime]:
    """Return the same as `new_deadline`, but refuse an update that puts the deadline off without saying why."""
    lifecycle.require_open(entry)
    due, made_at = new_deadline(entry, action)
    if action.by is None and action.put_off:
        raise InputError("Give the new deadline with --by.")
    if action.by is None and entry.is_overdue(made_at) and postponing.can_be_missed(entry):
        raise postponing.reason_needed_error(entry)
    postponing.check_reason(entry, due, action.put_off, made_at)
    return due, made_at


def _update(entry: Entry, action: UpdateAction, now: datetime) -> Entry:
    entry = lifecycle.fix_future_times(entry, now)
    due, made_at = _checked_deadline(entry, action)
    made_at = now if action.at is None else made_at
    if action.by is not None:
        if due != entry.due:
            entry = edits.correct_text(entry, "title", postponing.retitle(entry, due, made_at), now)
        entry = edits.move_deadline(entry, due, now)
        if entry.is_overdue(made_at):  # The day ended where it was set, but has not here.
            entry = entry._replace(**lifecycle.deadline_fields(entry.due))
    return lifecycle.add_forecast(entry, action.belief, made_at, now, action.why, action.uid)


def _close_and_ask_again(ledger: Ledger, action: UpdateAction) -> Question:
    """Resolve a question whose deadline decided it, and return the new one that has the later deadline."""
    with ledger.step() as step:
        old = ledger.entry(action.question)
        due, made_at = _checked_deadline(old, action)
        at = None if action.at is None else made_at
        apply_action(ledger, ResolveAction(old, YES if action.put_off is PutOff.CAME_TRUE else NO, at=at))
        belief = KINDS[old.kind].complete_belief(action.belief)
        title = postponing.retitle(old, due, made_at)
        again = AddAction(title, belief, due or "none", action.why, at, old.tags, old.criteria, uid=action.uid)
        new = apply_action(ledger, again)
        step.description = f"resolve {old.label} and ask it again"
        return new


def _time_of_update(entry: Entry, at: TimeInput) -> datetime:
    """Return the time of a backdated update. A bare day means its start, or its latest existing forecast."""
    when = clock.parse_past(at)
    that_day = [each.made_at for each in entry.forecasts if clock.day_of(each.made_at) == when]
    return max([clock.first_moment(when), *that_day])


def _resolve(entry: Entry, action: ResolveAction, now: datetime) -> Entry:
    entry = lifecycle.fix_future_times(entry, now)
    return lifecycle.resolve_entry(entry, action.outcome, _latest_moment(action.at, now), now, action.note)


def _add_note(entry: Entry, action: NoteAction, now: datetime) -> Entry:
    return edits.add_note(entry, action.text, _latest_moment(action.at, now))


def _latest_moment(at: TimeInput | None, now: datetime) -> datetime:
    """Return the time that `--at` names, or `now` without one. A day with no time means the end of that day."""
    return now if at is None else clock.last_moment(clock.parse_past(at), now)
