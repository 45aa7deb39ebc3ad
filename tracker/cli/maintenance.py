"""The commands that look after the file."""

from typing import Annotated

from typer import Argument, Option, Typer

from tracker.cli.base_commands import Plain
from tracker.cli.context import Run, confirming, draw
from tracker.cli.options import Force, Text
from tracker.cli.progress import working
from tracker.errors import InputError, JournalError
from tracker.views import files, sync
from tracker.views.formatting import count

app, PANEL = Typer(), "Keep it safe"


@app.command(cls=Plain, rich_help_panel=PANEL)
def backup(
    run: Run,
    file: Annotated[Text, Argument(metavar="FILE", description="Where to, if not the folder of backups.")] = None,
    force: Force = False,
) -> None:
    """Copy the journal.

    A backup is also taken by itself at each day's first write, and before an import, upgrade or restore.

    \b
    Example:
      tracker backup copy.db
    """
    run.syncs = False
    with working("Copying"):
        path = run.journal.backup(file, force=force)
    run.report({"path": path}, "Backed up to", path)


@app.command(cls=Plain, rich_help_panel=PANEL)
def restore(
    run: Run,
    file: Annotated[Text, Argument(metavar="FILE", description="A path, or a name that `doctor` lists.")] = None,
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

    run.syncs = False
    source = run.required(file, "backup file", str)

    def work(is_sure: bool) -> maintenance.Restored:
        with working("Restoring"):
            return maintenance.restore(run.ledger, source, force=is_sure)

    run.show(confirming(run, work, force), files.restored)


@app.command(cls=Plain, rich_help_panel=PANEL)
def doctor(run: Run) -> None:
    """Find and check the journal and its backups.

    Reads every one from end to end. The exit status is 1 if the journal fails.

    \b
    Example:
      tracker doctor
    """
    run.syncs = False
    with working("Checking"):
        health = run.journal.doctor()
    run.show(health, files.health)
    if health.problem:
        raise JournalError(health.problem)


@app.command(cls=Plain, rich_help_panel=PANEL)
def purge(
    run: Run, force: Annotated[bool, Option("--force", description="Go ahead; it cannot be undone.")] = False
) -> None:
    """Be rid of deleted text for good.

    Deleted text lives on in undo and in backups. This forgets every undo step, removes the backups and the
    report beside the journal, and takes one fresh backup. A synced journal syncs first.

    \b
    Example:
      tracker purge --force
    """
    run.syncs = False
    with working("Purging"):
        result = run.journal.purge(dry_run=not force)
    backups = count(result.backups_removed, "backup")
    if result.manual_backups:
        backups += f", including {', '.join(result.manual_backups)},"
    if not force:
        raise InputError(f"purge forgets every undo step and removes {backups} for good.\nTo go ahead, add --force.")
    said = f"Forgot all undo steps, and replaced {backups} with a fresh one."
    if result.sync and not run.as_json:
        draw(sync.synced, result.sync)
        if others := result.sync.deleted_text_in:
            said += f" Deleted text is still in {', '.join(others)}: purge on those computers too, or remove the files."
    from tracker.inbox.memory import file_of

    if inbox := file_of(run.ledger):
        said += f" tracker never writes to the inbox, so {inbox.name} is yours to clear."
    run.report(result, said)
