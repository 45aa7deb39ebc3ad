"""Describes what a sync did, and whether the journal is up to date with its sync folder.

An arrival is a change that came from another computer.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from tracker import clock
from tracker.errors import quoted
from tracker.parsing.days import format_day
from tracker.shell import inline_command
from tracker.views.formatting import pluralize
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.sync.arrivals import FormerQuestion
    from tracker.sync.results import OtherComputer, SyncResult, SyncStatus

MAX_NAMED_ARRIVALS, MAX_NAMED_CHANGES = 2, 8
MODE_DESCRIPTIONS = {
    "auto": "Every command syncs by itself.",
    "manual": "It syncs only on request.",
    "paused": "It is paused since a restore.",
    "elsewhere": "This is a copy, which does not sync until you ask it to.",
    "off": "It no longer syncs. The folder is as it was.",
}


def render_sync_result(screen: Screen, result: SyncResult, is_manual: bool = False) -> None:
    screen.path("Syncing through", result.folder)
    if result.is_first:
        mode = MODE_DESCRIPTIONS["manual" if is_manual else "auto"]
        screen.paragraph(f"That folder will hold your journal's text, unencrypted. {mode}", "warn")
    render_other_computers(screen, result.others)
    sent = f"Sent {pluralize(result.sent, 'question')}." if result.sent else "Nothing to send."
    if result.arrivals:
        here = f"Here: {_describe_counts(result)}."
    else:
        here = "Nothing new in the files that could be read." if result.passed_over else "Nothing new in the folder."
    screen.paragraph(f"{sent} {here}", "bold")
    if result.was_paused:
        screen.bullet_list("From the folder, over what was restored", result.arrivals)
    screen.bullet_list(f"{'To be taken' if result.dry_run else 'Taken'} back on every computer", result.taken_back)
    screen.bullet_list("Under another id", result.renumbered)
    screen.bullet_list("Perhaps asked twice", list(_describe_duplicate_titles(result)))
    screen.bullet_list("Changed on two computers", result.conflicts)
    screen.bullet_list("Passed over", result.passed_over)
    if result.dry_run:
        screen.paragraph("That was a dry run: nothing has changed.")


def render_other_computers(screen: Screen, computers: list[OtherComputer]) -> None:
    for each in computers:
        screen.paragraph(f"{each.computer}, last heard from {_format_time(each.last_heard)}", "dim", "  ")
    if not computers:
        screen.paragraph("No other computer has been heard from.", "dim", "  ")


def describe_arrivals(result: SyncResult) -> Iterator[str]:
    """Describe an automatic sync in one line, and one more for each conflict."""
    if result.arrivals:
        what = ", ".join(result.arrivals) if len(result.arrivals) <= MAX_NAMED_ARRIVALS else _describe_counts(result)
        namesakes = list(_describe_duplicate_titles(result))[:MAX_NAMED_ARRIVALS]
        yield " ".join([f"From {' and '.join(result.sources) or 'the sync folder'}: {what}.", *namesakes])
    yield from (f"Changed on two computers: {each}." for each in result.conflicts)


def render_sync_status(screen: Screen, status: SyncStatus | None) -> None:
    """Show a line on the dashboard if sync needs attention."""
    if not status:
        return
    for sentence in describe_unheard(status):
        screen.paragraph(sentence, "warn", ("Sync   ", "bold"))
    if status.mode in ("paused", "elsewhere"):
        sentence = MODE_DESCRIPTIONS[status.mode]
    elif status.away_since:
        sentence = f"Out of step since {_format_time(status.away_since)}."
    elif status.to_send and status.to_fetch:
        sentence = "There is something to send and fetch."
    elif status.to_send or status.to_fetch:
        sentence = f"There is something to {'send' if status.to_send else 'fetch'}."
    else:
        return
    screen.paragraph(f"{sentence} See {inline_command('sync')}.", lead=("Sync   ", "bold"))


def describe_unheard(status: SyncStatus) -> Iterator[str]:
    """Yield a warning for each computer whose sync file cannot be read."""
    for each in status.unheard:
        yield f"Not hearing from {each.computer}. Check {each.file}: {each.problem}."


def describe_untold(untold: Sequence[FormerQuestion]) -> str:
    """Describe the changes from other computers that the user has not been told of yet."""
    shown = [f"#{each.id} {quoted(each.title)} was {each.change}" for each in untold[-MAX_NAMED_CHANGES:]]
    more = f", and {len(untold) - len(shown):,} more" if len(untold) > len(shown) else ""
    return f"On another computer, {'; '.join(shown)}{more}."


def _describe_counts(result: SyncResult) -> str:
    fetched = {"added": result.added, "updated": result.updated, "deleted": result.deleted}
    return ", ".join(f"{number:,} {what}" for what, number in fetched.items() if number)


def _describe_duplicate_titles(result: SyncResult) -> Iterator[str]:
    return (f"#{arrival} has the title of #{other}, which is open here." for arrival, other in result.namesakes)


def _format_time(moment: datetime) -> str:
    return f"{format_day(clock.day_of(moment))}, {clock.to_local(moment):%H:%M}"
