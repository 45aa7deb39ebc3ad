"""Holds the rules for asking, updating, resolving, snoozing and reopening a question.

An `Entry` is a question with its whole history. It is never changed in place, so each rule returns a copy. A `Belief`
is what one forecast says: a probability, options or a range.
"""

import secrets
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Any

from tracker import clock
from tracker.errors import InputError
from tracker.parsing.days import format_day
from tracker.parsing.outcomes import check_against_title
from tracker.parsing.text import clean_note
from tracker.questions.digests import digest_of_text
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Entry, Forecast, Outcome, Resolution, to_iso
from tracker.questions.rules.timeline import outcome_value, record_correction
from tracker.shell import inline_command

_GAP_BETWEEN_REDATED = timedelta(minutes=2)  # Any closer, and scoring would take one for a corrected typo.


def new_entry(uid: str, title: str, kind: str, forecasts: tuple[Forecast, ...], **rest: Any) -> Entry:
    """Build an entry. It is asked at the time of its first forecast, unless `rest` has `asked_at`."""
    asked_at = rest.pop("asked_at", forecasts[0].made_at)
    due = KINDS[kind].deadline(forecasts[-1].belief) or rest.get("due")
    return Entry(uid, title, kind, asked_at, clock.day_of(asked_at), forecasts, **rest | deadline_fields(due))


def deadline_fields(due: date | None) -> dict[str, Any]:
    """Return the fields of an entry that is due on that day, in this time zone."""
    return {"due": due, "closes_at": due and clock.end_of(due)}


def refuse_explicit_deadline(kind: str, belief: Belief) -> None:
    """Refuse `--by` for a date question, whose forecast sets its deadline."""
    if KINDS[kind].deadline(belief):
        raise InputError("A date question falls due at the late end of its range. Give --range, and leave --by out.")


def require_range_not_past(kind: str, belief: Belief, made_at: datetime) -> None:
    due = KINDS[kind].deadline(belief)
    if due and due < clock.day_of(made_at):
        raise InputError(f"That range ends on {format_day(due)}, before the forecast. Give one that ends later.")


def new_forecast(
    belief: Belief, made_at: datetime, now: datetime, why: str | None, ties: int = 0, source: str | None = None
) -> Forecast:
    """Build a forecast. `ties` is how many the question already has at that moment.

    Its uid is random, unless it has a `source` such as an inbox line.
    """
    suffix = digest_of_text(source) if source else secrets.token_hex(4)
    return Forecast(f"{ties:04}-{suffix}", belief, made_at, now, clean_note(why, "reason"))


def has_forecast_from(entry: Entry, source: str) -> bool:
    return any(each.uid.endswith(digest_of_text(source)) for each in entry.forecasts)


def forecasts_with_stable_uids(stated: Iterable[tuple[Belief, datetime, datetime, str | None]]) -> tuple[Forecast, ...]:
    """Build forecasts, oldest first, with uids that follow from their times, so that two computers agree on them."""
    forecasts: list[Forecast] = []
    ties = 0
    for belief, made_at, recorded_at, why in stated:
        ties = ties + 1 if forecasts and forecasts[-1].made_at == made_at else 0
        uid = (
            f"{ties:04}" if not forecasts or made_at == forecasts[0].made_at else f"{ties:04}-{made_at:%Y%m%d%H%M%S%f}"
        )
        forecasts.append(Forecast(uid, belief, made_at, recorded_at, why))
    return tuple(forecasts)


def sort_forecasts(forecasts: Iterable[Forecast]) -> tuple[Forecast, ...]:
    return tuple(sorted(forecasts, key=lambda each: (each.made_at, each.uid)))


def add_forecast(
    entry: Entry, stated: Belief, made_at: datetime, now: datetime, why: str | None = None, source: str | None = None
) -> Entry:
    """Add a forecast. Parts that `stated` leaves out are carried over from the forecast before it."""
    require_open(entry)
    _require_after_first(entry, made_at, "An update")
    if entry.due and entry.is_overdue(made_at) and not KINDS[entry.kind].deadline(entry.belief):
        raise InputError(f"#{entry.id} was due {format_day(entry.due)}. Resolve it, or give a new deadline with --by.")
    earlier = [each for each in entry.forecasts if each.made_at <= made_at]
    belief = KINDS[entry.kind].complete_belief(stated, earlier[-1].belief)
    require_range_not_past(entry.kind, belief, made_at)
    ties = sum(each.made_at == made_at for each in earlier)
    entry = with_forecasts(entry, [*entry.forecasts, new_forecast(belief, made_at, now, why, ties, source)])
    snooze_has_ended = entry.snoozed_until and entry.snoozed_until <= clock.day_of(made_at)
    return entry._replace(snoozed_until=None) if snooze_has_ended else entry


def with_forecasts(entry: Entry, forecasts: Iterable[Forecast]) -> Entry:
    """Return the entry with these forecasts in place of its own, and with any deadline that they imply."""
    history = sort_forecasts(forecasts)
    KINDS[entry.kind].check_history([each.belief for each in history], len(entry.belief.options or ()))
    due = KINDS[entry.kind].deadline(history[-1].belief)
    if due not in (None, entry.due):
        entry = entry._replace(**deadline_fields(due), snoozed_until=None)
    return mark_amended(entry._replace(forecasts=history))


def mark_amended(entry: Entry) -> Entry:
    """Mark a question as amended if its answer has ever been known. Call it on any change that affects the score."""
    return entry._replace(amended=entry.amended or entry.was_ever_resolved)


def resolve_entry(entry: Entry, typed: Outcome, resolved_at: datetime, now: datetime, note: str | None = None) -> Entry:
    require_open(entry)
    outcome = KINDS[entry.kind].resolve(typed, entry.belief, entry.unit)
    if not entry.belief.options:
        check_against_title(str(typed), entry.title)
    _require_after_first(entry, resolved_at, "A resolution")
    if isinstance(outcome, date) and not entry.asked_on <= outcome <= clock.day_of(resolved_at):
        when = "before you asked" if outcome < entry.asked_on else "still to come"
        raise InputError(f"{format_day(outcome)} is {when}. Give the day on which it happened, or say ambiguous.")
    return entry._replace(resolution=Resolution(outcome, resolved_at, now, clean_note(note)), snoozed_until=None)


def reopen_entry(entry: Entry, now: datetime, source: str | None = None) -> Entry:
    resolution = entry.resolution
    if not resolution:
        raise InputError(f"#{entry.id} is open already. {inline_command('list --resolved')} shows those that are not.")
    entry = record_correction(entry, "resolution", outcome_value(resolution), None, now, source)
    return record_correction(entry, "resolution note", resolution.note, None, now, source)._replace(resolution=None)


def snooze_entry(entry: Entry, until: date | None) -> Entry:
    require_open(entry)
    return entry._replace(snoozed_until=until)


def fix_future_times(entry: Entry, now: datetime) -> Entry:
    """Move forecasts that a wrong clock dated in the future to just before `now`, keeping their order."""
    corrected = [each for each in entry.forecasts if each.made_at <= now]
    in_future = entry.forecasts[len(corrected) :]
    if not in_future:
        return entry
    gap = (
        min(_GAP_BETWEEN_REDATED, (now - corrected[-1].made_at) / (len(in_future) + 1))
        if corrected
        else _GAP_BETWEEN_REDATED
    )
    for number, each in enumerate(in_future):
        corrected.append(each._replace(made_at=now - gap * (len(in_future) - number)))
        entry = record_correction(entry, "time", to_iso(each.made_at), to_iso(corrected[-1].made_at), now)
    if entry.asked_at > corrected[0].made_at:
        entry = entry._replace(asked_at=corrected[0].made_at, asked_on=clock.day_of(corrected[0].made_at))
    return entry._replace(forecasts=sort_forecasts(corrected))


def require_open(entry: Entry) -> None:
    if entry.resolution:
        raise InputError(
            f"#{entry.id} is already resolved. To change that, first run {inline_command('reopen', entry.id)}."
        )


def _require_after_first(entry: Entry, moment: datetime, what: str) -> None:
    first = entry.forecasts[0].made_at
    if moment < first:
        made = f"{clock.to_local(first):%Y-%m-%d %H:%M}"
        raise InputError(f"{what} cannot come before the first forecast, made {made}. Give a later --at.")
