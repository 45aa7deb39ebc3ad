"""The screens of `import` and `doctor`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tracker.parsing.days import format_day
from tracker.questions.kinds import KINDS
from tracker.shell import command, inline_command
from tracker.views import sync
from tracker.views.formatting import pluralize
from tracker.views.questions import hashtags
from tracker.views.screen import MAX_LISTED, Screen

if TYPE_CHECKING:
    from tracker.formats.reading import FileContents
    from tracker.importing.apply import Imported
    from tracker.journal.maintenance import Health, Restored
    from tracker.questions.records import Entry


def render_reading(screen: Screen, result: Imported | FileContents) -> None:
    screen.paragraph(f"Read as {result.format}.")
    width = max(map(len, result.columns), default=0)
    for field, column in result.columns.items():
        screen.paragraph(column, lead=(f"  {field:{width}} ← ", "dim"))
    counts = [f"{number:,} {word}" for word, number in result.outcomes.items() if number or word != "other"]
    screen.paragraph(f"Outcomes: {', '.join(counts)}.")
    for remark in result.remarks:
        screen.paragraph(remark, "dim")
    screen.bullet_list("Skipped", [row.problem for row in result.bad_rows])


def render_import(screen: Screen, result: Imported) -> None:
    render_reading(screen, result)
    screen.bullet_list("Conflicts, where the journal stays as it is", result.conflicts)
    if result.conflicts:
        screen.paragraph("--prefer-file takes the file's side.", "dim")
    if result.doubts:
        screen.heading("In doubt, so nothing is written for these")
        for row, candidates, _ in result.doubts[:MAX_LISTED]:
            render_doubt(screen, row, candidates)
        screen.paragraph(
            "--new adds them. --prefer-file takes each for the question beside it, if there is just one.", "dim"
        )
    if result.dry_run and result.sample:
        is_whole = len(result.sample) == sum(result.outcomes.values())
        screen.heading(f"The {'questions' if is_whole else 'first questions'}, as understood")
        for entry in result.sample:
            screen.paragraph(entry.title, lead="  ")
            screen.paragraph(_describe_entry(entry), "dim", "    ")
    in_doubt = f"{result.in_doubt:,} in doubt, " if result.in_doubt else ""
    screen.heading(
        f"{result.added:,} added, {result.updated:,} updated, {result.unchanged:,} unchanged, "
        f"{in_doubt}{pluralize(result.skipped, 'row')} skipped."
    )
    if result.dry_run:
        screen.paragraph("That was a dry run: nothing has changed.")
    elif result.added or result.updated:
        screen.paragraph(f"{inline_command('undo')} takes it all back.", "dim")


def render_doubt(screen: Screen, row: Entry, candidates: Sequence[Entry], index: str = "") -> None:
    screen.gap()
    screen.paragraph(f"{row.title}\n{_describe_entry(row)}", lead=(f"{index or 'The row':>9} ", "dim"))
    for each in candidates[:9]:
        screen.paragraph(f"#{each.id} {each.title}\n{_describe_entry(each)}", lead=("   may be ", "dim"))
    if not candidates:
        screen.paragraph("a question that you deleted, or one of several alike", lead=("   may be ", "dim"))


def _describe_entry(entry: Entry) -> str:
    kind, resolution = KINDS[entry.kind], entry.resolution
    facts = [
        kind.describe(entry.belief, entry.unit),
        f"asked {format_day(entry.asked_on)}",
        f"due {format_day(entry.due)}" if entry.due else "",
        f"resolved {kind.describe_outcome(resolution.outcome, entry.unit)}" if resolution else "open",
        hashtags(entry.tags),
    ]
    return ", ".join(filter(None, facts))


def render_health(screen: Screen, result: Health) -> None:
    screen.path("Journal:", result.path)
    if result.problem:
        screen.paragraph("It fails its checks.", "warn", "  ")
    elif result.questions is None:
        screen.paragraph("There is none yet. The first write creates it.", lead="  ")
    else:
        screen.paragraph(f"{pluralize(result.questions, 'question')}. It passes every check.", lead="  ")
    if result.sync:
        screen.path("Sync:", result.sync.folder)
        screen.paragraph(sync.MODE_DESCRIPTIONS[result.sync.mode], lead="  ")
        sync.render_other_computers(screen, result.sync.others)
    screen.path("Backups:", result.backup_folder)
    for backup in result.backups:
        screen.line(("  good    " if backup.good else "  DAMAGED ", "dim" if backup.good else "warn"), backup.path.name)
    screen.paragraph(f"{inline_command('restore NAME')} brings one back." if result.backups else "  None yet.", "dim")


def render_restored(screen: Screen, result: Restored) -> None:
    if result.kept:
        screen.path("Restored. To take that back, run:", command("restore --force", result.kept))
    else:
        screen.paragraph("Restored.")
    if result.sync_is_paused:
        screen.paragraph(
            f"Sync is paused. {inline_command('sync')} shows what the folder would take back, and lets you choose.",
            "warn",
        )
