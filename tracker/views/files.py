"""The screens of `import` and `doctor`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tracker.parsing.days import say_day
from tracker.questions.kinds import KINDS
from tracker.shell import command, mention
from tracker.views import sync
from tracker.views.formatting import count
from tracker.views.questions import hashtags
from tracker.views.screen import MOST_LISTED, Screen

if TYPE_CHECKING:
    from tracker.formats.reading import Contents
    from tracker.importing.apply import Imported
    from tracker.journal.maintenance import Health, Restored
    from tracker.questions.records import Entry


def how_read(screen: Screen, result: Imported | Contents) -> None:
    screen.say(f"Read as {result.format}.")
    width = max(map(len, result.columns), default=0)
    for field, column in result.columns.items():
        screen.say(column, lead=(f"  {field:{width}} ← ", "dim"))
    counts = [f"{number:,} {word}" for word, number in result.outcomes.items() if number or word != "other"]
    screen.say(f"Outcomes: {', '.join(counts)}.")
    for remark in result.remarks:
        screen.say(remark, "dim")
    screen.some("Skipped", [row.problem for row in result.bad_rows])


def imported(screen: Screen, result: Imported) -> None:
    how_read(screen, result)
    screen.some("Conflicts, where the journal stays as it is", result.conflicts)
    if result.conflicts:
        screen.say("--prefer-file takes the file's side.", "dim")
    if result.doubts:
        screen.heading("In doubt, so nothing is written for these")
        for row, candidates in result.doubts[:MOST_LISTED]:
            doubt(screen, row, candidates)
        screen.say("--new adds them. --prefer-file takes each for the question beside it, if there is just one.", "dim")
    if result.dry_run and result.sample:
        is_whole = len(result.sample) == sum(result.outcomes.values())
        screen.heading(f"The {'questions' if is_whole else 'first questions'}, as understood")
        for entry in result.sample:
            screen.say(entry.title, lead="  ")
            screen.say(_facts(entry), "dim", "    ")
    in_doubt = f"{result.in_doubt:,} in doubt, " if result.in_doubt else ""
    screen.heading(
        f"{result.added:,} added, {result.updated:,} updated, {result.unchanged:,} unchanged, "
        f"{in_doubt}{count(result.skipped, 'row')} skipped."
    )
    if result.dry_run:
        screen.say("That was a dry run: nothing has changed.")
    elif result.added or result.updated:
        screen.say(f"{mention('undo')} takes it all back.", "dim")


def doubt(screen: Screen, row: Entry, candidates: Sequence[Entry], place: str = "") -> None:
    screen.gap()
    screen.say(f"{row.title}\n{_facts(row)}", lead=(f"{place or 'The row':>9} ", "dim"))
    for each in candidates[:9]:
        screen.say(f"#{each.id} {each.title}\n{_facts(each)}", lead=("   may be ", "dim"))
    if not candidates:
        screen.say("a question that you deleted, or one of several alike", lead=("   may be ", "dim"))


def _facts(entry: Entry) -> str:
    kind, resolution = KINDS[entry.kind], entry.resolution
    facts = [
        kind.describe(entry.belief, entry.unit),
        f"asked {say_day(entry.asked_on)}",
        f"due {say_day(entry.due)}" if entry.due else "",
        f"resolved {kind.describe_outcome(resolution.outcome, entry.unit)}" if resolution else "open",
        hashtags(entry.tags),
    ]
    return ", ".join(filter(None, facts))


def health(screen: Screen, result: Health) -> None:
    screen.path("Journal:", result.path)
    if result.problem:
        screen.say("It fails its checks.", "warn", "  ")
    elif result.questions is None:
        screen.say("There is none yet. The first write creates it.", lead="  ")
    else:
        screen.say(f"{count(result.questions, 'question')}. It passes every check.", lead="  ")
    if result.sync:
        screen.path("Sync:", result.sync.folder)
        screen.say(sync.MODES[result.sync.mode], lead="  ")
        sync.others(screen, result.sync.others)
    screen.path("Backups:", result.backup_folder)
    for backup in result.backups:
        screen.line(("  good    " if backup.good else "  DAMAGED ", "dim" if backup.good else "warn"), backup.path.name)
    screen.say(f"{mention('restore NAME')} brings one back." if result.backups else "  None yet.", "dim")


def restored(screen: Screen, result: Restored) -> None:
    if result.kept:
        screen.path("Restored. To take that back, run:", command("restore --force", result.kept))
    else:
        screen.say("Restored.")
    if result.sync_is_paused:
        screen.say(
            f"Sync is paused. {mention('sync')} shows what the folder would take back, and lets you choose.", "warn"
        )
