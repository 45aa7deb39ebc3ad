"""Defines `tracker sync`, which exchanges changes with other computers through a shared folder."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from tracker.cli.base_commands import BaseCommand
from tracker.cli.context import AppContext, run_with_confirmation
from tracker.cli.options import DryRun, OptionalText
from tracker.cli.progress import show_progress
from tracker.cli.terminal import print_view, prompt_key
from tracker.errors import InputError
from tracker.views import sync as views
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.sync.results import SyncResult

app, PANEL = Typer(), "Import, export and sync"


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def sync(
    ctx: AppContext,
    folder: Annotated[OptionalText, Argument(metavar="FOLDER", description="Needed only the first time.")] = None,
    dry_run: DryRun = False,
    force: Annotated[bool, Option("--force", description="Confirm a folder that may be a mistake.")] = False,
    keep_restored: Annotated[
        bool, Option("--keep-restored", description="After a restore, send what was restored.")
    ] = False,
    manual: Annotated[bool, Option("--manual", description="From now on, sync only on request.")] = False,
    auto: Annotated[bool, Option("--auto", description="Have every command sync again.")] = False,
    off: Annotated[bool, Option("--off", description="Forget the folder.")] = False,
) -> None:
    """Keep in step with another computer.

    Through any folder that something else carries: Syncthing, Dropbox, git or a USB stick. Once it is set, every
    command syncs by itself. On a new computer it makes the journal. The folder holds your text, unencrypted.

    \b
    Examples:
      tracker sync shared-folder
      tracker sync --manual
    """
    from tracker.sync.manual import set_mode

    ctx.auto_sync_enabled = False
    modes = [mode for mode, is_given in (("manual", manual), ("auto", auto), ("off", off)) if is_given]
    if len(modes) > 1 or (modes and dry_run) or (off and folder):
        raise InputError("Give one of --manual, --auto and --off, without --dry-run. --off takes no folder.")
    if modes and folder is None and not keep_restored:
        ctx.show_message({"folder": set_mode(ctx.ledger, *modes), "mode": modes[0]}, views.MODE_DESCRIPTIONS[modes[0]])
        return
    if ctx.is_interactive and not (dry_run or keep_restored):
        keep_restored = _prompt_keep_restored(ctx, folder)

    def run_sync(is_confirmed: bool) -> SyncResult:
        with show_progress("Syncing"):
            return ctx.journal.sync(folder, dry_run=dry_run, force=is_confirmed, keep_restored=keep_restored)

    result = run_with_confirmation(ctx, run_sync, force or dry_run)
    for mode in modes:
        set_mode(ctx.ledger, mode)
    ctx.show(result, views.render_sync_result, manual)
    if not dry_run:
        ctx.tell_of_changes(ctx.ledger)


def _prompt_keep_restored(ctx: AppContext, folder: str | None) -> bool:
    """If sync was paused by a restore, ask whether the restored journal should win over the folder's changes."""
    from tracker.sync.auto import sync_status

    status = sync_status(ctx.ledger, check_folder=False)
    if not status or status.mode != "paused":
        return False
    arrivals = ctx.journal.sync(folder, dry_run=True, force=True).arrivals
    if not arrivals:
        return False
    print_view(Screen.bullet_list, "Since the backup that you restored, the folder has these changes", arrivals)
    taken_back = ctx.journal.sync(folder, dry_run=True, force=True, keep_restored=True).taken_back
    print_view(Screen.bullet_list, "Keeping what was restored takes these back on every computer", taken_back)
    keys = {"k": "keep what was restored, and send it", "f": "take the folder's"}
    return prompt_key("Which should stand?", keys) == "k"
