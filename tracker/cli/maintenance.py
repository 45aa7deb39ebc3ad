"""Defines the commands that look after the journal's file: `backup`, `restore`, `doctor` and `purge`."""

from typing import Annotated

from typer import Argument, Option, Typer

from tracker.cli.base_commands import BaseCommand
from tracker.cli.context import AppContext, run_with_confirmation
from tracker.cli.options import Force, OptionalText
from tracker.cli.progress import show_progress
from tracker.cli.terminal import print_view
from tracker.errors import InputError, JournalError
from tracker.views import files, sync
from tracker.views.formatting import pluralize

app, PANEL = Typer(), "Keep it safe"


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def backup(
    ctx: AppContext,
    file: Annotated[
        OptionalText, Argument(metavar="FILE", description="Where to, if not the folder of backups.")
    ] = None,
    force: Force = False,
) -> None:
    """Copy the journal.

    A backup is also taken by itself at each day's first write, and before an import, upgrade or restore.

    \b
    Example:
      tracker backup copy.db
    """
    ctx.auto_sync_enabled = False
    with show_progress("Copying"):
        path = ctx.journal.backup(file, force=force)
    ctx.show_message({"path": path}, "Backed up to", path)


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def restore(
    ctx: AppContext,
    file: Annotated[
        OptionalText, Argument(metavar="FILE", description="A path, or a name that `doctor` lists.")
    ] = None,
    force: Annotated[bool, Option("--force", description="Even if it shares no question with the journal.")] = False,
) -> None:
    """Put a backup in the journal's place.

    Checks the backup first, and keeps the file that it replaces. Works when the journal is ruined. Sync is
    paused until you next run `sync`.

    \b
    Example:
      tracker backup monday.db
      tracker restore monday.db
    """
    from tracker.journal import maintenance

    ctx.auto_sync_enabled = False
    source = ctx.require_argument(file, "backup file", str)

    def restore_backup(is_confirmed: bool) -> maintenance.Restored:
        with show_progress("Restoring"):
            return maintenance.restore_journal(ctx.ledger, source, force=is_confirmed)

    ctx.show(run_with_confirmation(ctx, restore_backup, force), files.render_restored)


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def doctor(ctx: AppContext) -> None:
    """Find and check the journal and its backups.

    Reads every one from end to end. The exit status is 1 if the journal fails.

    \b
    Example:
      tracker doctor
    """
    ctx.auto_sync_enabled = False
    with show_progress("Checking"):
        health = ctx.journal.doctor()
    ctx.show(health, files.render_health)
    if health.problem:
        raise JournalError(health.problem)


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def purge(
    ctx: AppContext, force: Annotated[bool, Option("--force", description="Go ahead; it cannot be undone.")] = False
) -> None:
    """Be rid of deleted text for good.

    Deleted text lives on in undo and in backups. This forgets every undo step, removes the backups and the
    report beside the journal, and takes one fresh backup. A synced journal syncs first.

    \b
    Example:
      tracker purge --force
    """
    ctx.auto_sync_enabled = False
    with show_progress("Purging"):
        result = ctx.journal.purge(dry_run=not force)
    backups = pluralize(result.backups_removed, "backup")
    if result.manual_backups:
        backups += f", including {', '.join(result.manual_backups)},"
    if not force:
        raise InputError(f"purge forgets every undo step and removes {backups} for good.\nTo go ahead, add --force.")
    message = f"Forgot all undo steps, and replaced {backups} with a fresh one."
    if result.sync and not ctx.as_json:
        print_view(sync.render_sync_result, result.sync)
        if others := result.sync.deleted_text_in:
            message += (
                f" Deleted text is still in {', '.join(others)}: purge on those computers too, or remove the files."
            )
    from tracker.inbox.settings import file_of

    if inbox := file_of(ctx.ledger):
        message += f" tracker never writes to the inbox, so {inbox.name} is yours to clear."
    ctx.show_message(result, message)
