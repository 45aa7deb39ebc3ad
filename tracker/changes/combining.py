"""One question from versions that were changed apart. Every computer comes to the same one.

Forecasts, notes and tags are all kept, unless a version that had seen one took it away. Where a field has two
values, one wins and the other goes to the timeline. Two outcomes reopen the question.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from tracker.changes.corrections import forecast_value, in_words, outcome_value
from tracker.changes.editing import with_notes
from tracker.changes.forecasting import in_order
from tracker.changes.versions import Version, parts_of
from tracker.errors import quoted
from tracker.kinds import KINDS
from tracker.kinds.choice import RESERVED
from tracker.records import Correction, Entry, Forecast, Note, Resolution, plain_day

CONFLICT = "conflict"


class _Claim(NamedTuple):
    """A value, and the version of the question that holds it."""

    value: Any
    entry: Entry


def combine(versions: Sequence[Version], preferred: Entry | None = None) -> Entry | None:
    """None if all are deleted. `preferred` is the version that has its way in a conflict."""
    alive = [(version, version.entry) for version in versions if version.entry]
    if len(alive) < 2:
        return alive[0][1] if alive else None
    return _Combination([each for each in alive if each[1].kind == alive[0][1].kind], preferred).entry()


def new_conflicts(before: Entry | None, after: Entry) -> Iterator[str]:
    """In words. Each is said once, as it is then in the timeline."""
    said = [each[:3] for each in (before.corrections if before else ()) if each.source == CONFLICT]
    fresh = [each for each in after.corrections if each.source == CONFLICT and each[:3] not in said]
    for each in fresh:
        lost, kept = (quoted(in_words(after, each.field, value) or "none") for value in (each.old, each.new))
        if each.field != "resolution":
            yield f"the {each.field} is {kept}, and {lost} is in the timeline"
    if outcomes := [in_words(after, each.field, each.old) or "" for each in fresh if each.field == "resolution"]:
        yield f"it was resolved {' and '.join(outcomes)}" + ", so it is open again for `tracker review`" * (
            not after.resolution
        )


class _Combination:
    def __init__(self, alive: list[tuple[Version, Entry]], preferred: Entry | None) -> None:
        self._entries, self._preferred = [entry for _, entry in alive], preferred
        self._claims = _standing_claims(alive)
        self._corrections: list[Correction] = [claims[0].value for claims in self._all("correction")]
        self._notes: list[Note] = [claims[0].value for claims in self._all("note")]
        self._is_amended = any(claim.value for claim in self._claims["amended"])

    def entry(self) -> Entry:
        fields = {name: self._field(name) for name in ("title", "criteria", "unit", "every")}
        due, closes_at = self._winner("deadline", self._claims["deadline"]) or (None, None)
        asked_at, asked_on, batch = min(
            (claim.value for claim in self._claims["asked"]), key=lambda each: (each[0], repr(each))
        )
        forecasts = in_order(self._winner("forecast", claims) for claims in self._all("forecast"))
        resolution, is_disputed = self._resolution()
        snooze = None if resolution or is_disputed else self._winner("snooze", self._claims["snoozed_until"])
        entry = self._entries[0]._replace(
            **fields,
            series=max((claim.value for claim in self._claims["series"] if claim.value), default=None),
            asked_at=asked_at,
            asked_on=asked_on,
            batch=batch,
            due=due,
            closes_at=closes_at,
            snoozed_until=asked_on if is_disputed else snooze,
            tags=tuple(sorted(claims[0].value for claims in self._all("tag") if not self._was_taken_off(claims))),
            forecasts=forecasts or self._entries[0].forecasts,
            resolution=resolution,
            amended=self._is_amended,
            corrections=tuple(sorted(self._corrections, key=lambda each: each.made_at)),
        )
        return _made_whole(with_notes(entry, self._notes))

    def _all(self, sort: str) -> Iterator[list[_Claim]]:
        return (claims for part, claims in self._claims.items() if part.startswith(f"{sort} "))

    def _field(self, name: str) -> Any:
        return self._winner(name, self._claims[name])

    def _unknown_to(self, entry: Entry, field: str, among: Iterable[Entry]) -> list[Correction]:
        return [
            each
            for other in among
            for each in other.corrections
            if each.field == field and each not in entry.corrections
        ]

    def _own(self, claim: _Claim, field: str) -> list[Correction]:
        """The corrections of this field that only some versions have."""
        return [each for other in self._entries for each in self._unknown_to(other, field, [claim.entry])]

    def _current(self, field: str, claims: list[_Claim]) -> list[_Claim]:
        """Versions with no history in common, such as an old export's, are told apart by their timelines."""

        def is_outdated(claim: _Claim) -> bool:
            value, later = _in_timeline(field, claim.value), self._unknown_to(claim.entry, field, self._entries)
            own = [each for each in self._own(claim, field) if each.new == value or field == "resolution"]
            in_words_only = isinstance(value, dict) and any(isinstance(each.old, str) for each in later)  # From 0.1.0.
            return not own and (value is None or in_words_only or any(each.old == value for each in later))

        return [claim for claim in claims if not is_outdated(claim)]

    def _winner(self, field: str, claims: list[_Claim]) -> Any:
        def rank(claim: _Claim) -> tuple[bool, list[datetime], str]:
            times = sorted((each.made_at for each in self._own(claim, field)), reverse=True)
            return claim.entry == self._preferred, times, repr(_in_timeline(field, claim.value))

        # Of equal values that were recorded at different times, the earliest is taken.
        winner, *losers = sorted(sorted(self._current(field, claims) or claims, key=_by_time), key=rank, reverse=True)
        kept = _in_timeline(field, winner.value)
        if not (field == "deadline" and KINDS[winner.entry.kind].deadline(winner.entry.belief)):
            for lost in (_in_timeline(field, loser.value) for loser in losers):
                if _without_padding(lost) != _without_padding(kept):
                    self._note_conflict(field, lost, kept)
                    self._is_amended |= field == "forecast" and any(each.was_ever_resolved for each in self._entries)
        return winner.value

    def _resolution(self) -> tuple[Resolution | None, bool]:
        """And whether the outcome is in dispute."""
        given = [claim for claim in self._claims["resolution"] if claim.value]
        claims = sorted(
            self._current("resolution", given) if len(self._claims["resolution"]) > 1 else given, key=_by_time
        )
        chosen = [claim for claim in claims if claim.entry == self._preferred] or claims
        is_disputed = len({claim.value.outcome for claim in chosen}) > 1
        kept: Resolution | None = None if is_disputed or not chosen else chosen[0].value
        for other in (claim.value for claim in claims):
            if not kept or other.outcome != kept.outcome:
                self._note_conflict("resolution", outcome_value(other), None)
            if other.note and not (kept and kept.note == other.note):
                self._notes.append(Note(other.note, other.recorded_at))
        return kept, is_disputed

    def _was_taken_off(self, claims: list[_Claim]) -> bool:
        def is_outdated(claim: _Claim) -> bool:
            lacking = [entry for entry in self._entries if claim.value not in entry.tags]
            was_put_on = any(claim.value in set(each.new) - set(each.old) for each in self._own(claim, "tags"))
            return not was_put_on and any(
                claim.value in each.old for each in self._unknown_to(claim.entry, "tags", lacking)
            )

        return all(map(is_outdated, claims))

    def _note_conflict(self, field: str, lost: Any, kept: Any) -> None:
        times = [each.made_at for entry in self._entries for each in entry.corrections]
        times += [entry.forecasts[-1].made_at for entry in self._entries]
        times += [entry.resolution.recorded_at for entry in self._entries if entry.resolution]
        if not any(
            (each.field, each.old, each.new, each.source) == (field, lost, kept, CONFLICT) for each in self._corrections
        ):
            self._corrections.append(Correction(field, lost, kept, max(times), CONFLICT))


def _standing_claims(alive: list[tuple[Version, Entry]]) -> dict[str, list[_Claim]]:
    """For each part, the values that no version has seen and then replaced."""
    held = [(version, entry, parts_of(entry)) for version, entry in alive]
    claims = defaultdict(list)
    for version, entry, parts in held:
        for part, value in parts.items():
            mark = version.mark(part)
            if not any(mark in other.seen and (part not in its or other.mark(part) != mark) for other, _, its in held):
                claims[part].append(_Claim(value, entry))
    for part in held[0][2]:  # What every version holds cannot have been taken away.
        if part not in claims and all(part in parts for _, _, parts in held):
            claims[part] = [_Claim(parts[part], entry) for _, entry, parts in held]
    return dict(claims)


def _in_timeline(field: str, value: Any) -> Any:
    if value is None or field == "snooze":
        return plain_day(value)
    if field == "deadline":
        return plain_day(value[0])
    return forecast_value(value) if field == "forecast" else outcome_value(value) if field == "resolution" else value


def _without_padding(value: Any) -> Any:
    """An option at 0% may have been put into a forecast by `_made_whole`."""
    if not isinstance(value, dict) or "options" not in value:
        return value
    return {each["name"].casefold(): each["probability"] for each in value["options"] if each["probability"]}


def _by_time(claim: _Claim) -> tuple[object, ...]:
    value = claim.value
    return (*([value.recorded_at] if isinstance(value, Forecast | Resolution) else []), repr(value))


def _made_whole(entry: Entry) -> Entry:
    """Mend what ties the parts together: options only grow, and a range of days sets its deadline."""
    if (due := KINDS[entry.kind].deadline(entry.belief)) and entry.due and entry.closes_at:
        return entry._replace(due=due, closes_at=entry.closes_at + (due - entry.due))
    if not entry.belief.options:
        return entry
    resolution, names, forecasts = entry.resolution, dict[str, str](), []
    won = str(resolution.outcome) if resolution and resolution.outcome not in RESERVED else None
    for each in entry.forecasts:
        stated = {name.casefold(): chance for name, chance in (each.belief.options or {}).items()}
        for name in (*(each.belief.options or ()), *[won] * bool(won and each is entry.forecasts[-1])):
            names.setdefault(str(name).casefold(), str(name))
        options = {name: stated.get(key, 0.0) for key, name in names.items()}
        forecasts.append(each._replace(belief=each.belief._replace(options=options)))
    if resolution and won:
        resolution = resolution._replace(outcome=names[won.casefold()])
    return entry._replace(forecasts=tuple(forecasts), resolution=resolution)
