"""Work out what `sync --keep-restored` sends after a backup has been restored.

Each question goes back to its state in the backup, but keeps the forecasts, notes and outcomes that other computers
added. Versions and parts are explained in `versions.py`.
"""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from tracker.errors import quoted
from tracker.questions.digests import fingerprint
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry
from tracker.questions.rules.edits import with_notes
from tracker.questions.rules.lifecycle import sort_forecasts
from tracker.sync import own_additions
from tracker.sync.merge import merge
from tracker.sync.versions import Version, latest_versions, mark_undone, next_version, parts_of

_NAMED_FIELDS = {
    "title": "title",
    "due": "deadline",
    "criteria": "criteria",
    "unit": "unit",
    "tags": "tags",
    "every": "repeat",
    "snoozed_until": "snooze",
}


def keep_restored(
    connection: Connection,
    versions: list[Version],
    local_versions: list[Version],
    folder_versions: list[Version],
    restored: Entry | None,
    *,
    is_deleted: bool,
) -> list[Version]:
    """Return a question's versions, with a new one that overrides `local_versions` and any deletion.

    `restored` is the question as the backup has it, or None if the backup lacks it.
    """
    replaced = latest_versions([*local_versions, *(each for each in versions if restored and not each.entry)])
    sources = replaced
    if restored and not merge(replaced):  # A computer that has not heard of the deletion still has what it added.
        sources = latest_versions(each for each in folder_versions if each.entry)
    kept = _with_others_additions(connection, restored, sources)
    if fingerprint(merge(replaced)) == fingerprint(kept):
        return versions
    version = next_version(replaced, kept)
    return latest_versions([*versions, version if kept or is_deleted else mark_undone(version)])


def _with_others_additions(connection: Connection, restored: Entry | None, replaced: Sequence[Version]) -> Entry | None:
    """Return the restored question plus the forecasts, notes and outcome that other computers added."""
    latest = merge(replaced)
    if not latest:
        return restored
    keys = [(part, key) for version in replaced for part, key in own_additions.additions_in(version).items()]
    own_keys = own_additions.find_own(connection, (key for _, key in keys))
    others_parts = {part for part, key in keys if key not in own_keys}
    restored_parts = parts_of(restored) if restored else {}
    added = {
        part: value
        for part, value in parts_of(latest).items()
        if part in others_parts and value and part not in restored_parts
    }
    resolution = latest.resolution if "resolution" in others_parts else None
    if not (added or (resolution and resolution != restored_parts.get("resolution"))):
        return restored
    base = restored or latest._replace(forecasts=latest.forecasts[:1], notes=(), resolution=None)
    forecasts = {each.uid: each for each in base.forecasts}
    forecasts |= {value.uid: value for part, value in added.items() if part.startswith("forecast ")}
    kept = base._replace(forecasts=sort_forecasts(forecasts.values()))
    if resolution:
        kept = kept._replace(resolution=resolution, snoozed_until=None)
    notes = [value for part, value in added.items() if part.startswith("note ")]
    return KINDS[kept.kind].repair_after_merge(with_notes(kept, [*base.notes, *notes]))


def describe_taken_back(before: Entry | None, after: Entry | None) -> str:
    """Describe what keeping the restored question removes on every computer, or return "" if nothing."""
    if before and after:
        lost = list(_describe_lost_parts(before, after))
        return f"{quoted(after.title)}: {', '.join(lost)}" if lost else ""
    if before:
        return f"{quoted(before.title)}: the whole question"
    return f"{quoted(after.title)}: its deletion" if after else ""


def _describe_lost_parts(before: Entry, after: Entry) -> Iterator[str]:
    kind = KINDS[before.kind]
    for forecast in before.forecasts:
        if forecast not in after.forecasts:
            yield f"the forecast {kind.describe(forecast.belief, before.unit)}"
    yield from (f"the note {quoted(note.text)}" for note in before.notes if note not in after.notes)
    if before.outcome != after.outcome:
        yield (
            "its reopening"
            if before.outcome is None
            else f"the outcome {kind.describe_outcome(before.outcome, before.unit)}"
        )
    for field, name in _NAMED_FIELDS.items():
        if getattr(before, field) != getattr(after, field):
            yield f"the change of {name}"
