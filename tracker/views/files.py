"""Draws the results of `import`, `doctor` and `restore` in the terminal."""

from typing import TYPE_CHECKING

from tracker.shell import command, inline_command
from tracker.views import sync
from tracker.views.formatting import pluralize
from tracker.views.import_plan import render_doubt, render_entry, render_reading
from tracker.views.screen import MAX_LISTED, Screen

if TYPE_CHECKING:
    from tracker.importing.apply import Imported
    from tracker.journal.maintenance import Health, Restored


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
            render_entry(screen, entry)
    in_doubt = f"{result.in_doubt:,} in doubt, " if result.in_doubt else ""
    screen.heading(
        f"{result.added:,} added, {result.updated:,} updated, {result.unchanged:,} unchanged, "
        f"{in_doubt}{pluralize(result.skipped, 'row')} skipped."
    )
    if result.dry_run:
        screen.paragraph("That was a dry run: nothing has changed.")
    elif result.added or result.updated:
        screen.paragraph(f"{inline_command('undo')} takes it all back.", "dim")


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
        for sentence in sync.describe_unheard(result.sync):
            screen.paragraph(sentence, "warn", "  ")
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
