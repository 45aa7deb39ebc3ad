"""What a sync did, and how the journal stands with its folder."""

from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from tracker import clock
from tracker.parsing.days import say_day
from tracker.shell import mention
from tracker.views.formatting import count
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.sync.results import Other, Standing, Sync

MOST_NAMED = 2
MODES = {
    "auto": "Every command syncs by itself.",
    "manual": "It syncs only on request.",
    "paused": "It is paused since a restore.",
    "elsewhere": "This is a copy, which does not sync until you ask it to.",
    "off": "It no longer syncs. The folder is as it was.",
}


def synced(screen: Screen, result: Sync, is_manual: bool = False) -> None:
    screen.path("Syncing through", result.folder)
    if result.is_first:
        mode = MODES["manual" if is_manual else "auto"]
        screen.say(f"That folder will hold your journal's text, unencrypted. {mode}", "warn")
    others(screen, result.others)
    sent = f"Sent {count(result.sent, 'question')}." if result.sent else "Nothing to send."
    if result.arrivals:
        here = f"Here: {_counts(result)}."
    else:
        here = "Nothing new in the files that could be read." if result.passed_over else "Nothing new in the folder."
    screen.say(f"{sent} {here}", "bold")
    if result.was_paused:
        screen.some("From the folder, over what was restored", result.arrivals)
    screen.some("Under another id", result.renumbered)
    screen.some("Perhaps asked twice", list(_namesakes(result)))
    screen.some("Changed on two computers", result.conflicts)
    screen.some("Passed over", result.passed_over)
    if result.dry_run:
        screen.say("That was a dry run: nothing has changed.")


def others(screen: Screen, computers: list[Other]) -> None:
    for each in computers:
        screen.say(f"{each.computer}, last heard from {_moment(each.last_heard)}", "dim", "  ")
    if not computers:
        screen.say("No other computer has been heard from.", "dim", "  ")


def arrived(result: Sync) -> Iterator[str]:
    """For a sync that another command did in passing: one line, and one more for each conflict."""
    if result.arrivals:
        what = ", ".join(result.arrivals) if len(result.arrivals) <= MOST_NAMED else _counts(result)
        namesakes = list(_namesakes(result))[:MOST_NAMED]
        yield " ".join([f"From {' and '.join(result.sources) or 'the sync folder'}: {what}.", *namesakes])
    yield from (f"Changed on two computers: {each}." for each in result.conflicts)


def standing(screen: Screen, shown: Standing | None) -> None:
    """For the dashboard, which says nothing while all is in step."""
    if not shown:
        return
    if shown.mode in ("paused", "elsewhere"):
        sentence = MODES[shown.mode]
    elif shown.away_since:
        sentence = f"Out of step since {_moment(shown.away_since)}."
    elif shown.to_send and shown.to_fetch:
        sentence = "There is something to send and fetch."
    elif shown.to_send or shown.to_fetch:
        sentence = f"There is something to {'send' if shown.to_send else 'fetch'}."
    else:
        return
    screen.say(f"{sentence} See {mention('sync')}.", lead=("Sync   ", "bold"))


def _counts(result: Sync) -> str:
    fetched = {"added": result.added, "updated": result.updated, "deleted": result.deleted}
    return ", ".join(f"{number:,} {what}" for what, number in fetched.items() if number)


def _namesakes(result: Sync) -> Iterator[str]:
    return (f"#{arrival} has the title of #{other}, which is open here." for arrival, other in result.namesakes)


def _moment(moment: datetime) -> str:
    return f"{say_day(clock.day_of(moment))}, {clock.local(moment):%H:%M}"
