"""Supplies tags and question ids for the shell's tab completion.

Typer hands these words to zsh's `eval` and to rich's markup, so only harmless characters get through.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from typer import _completion_shared

from tracker.cli.context import AppContext
from tracker.errors import InputError, TrackerError

MAX_COMPLETED_IDS = 200


def complete_tags(ctx: AppContext) -> list[str]:
    from tracker.journal.queries import list_tag_names

    with suppress(TrackerError):
        return [name for name in list_tag_names(ctx.ledger) if re.fullmatch(r"[\w./+-]+", name)]
    return []


def id_completer(status: str) -> Callable[[AppContext], list[tuple[str, str]]]:
    def complete(ctx: AppContext) -> list[tuple[str, str]]:
        with suppress(TrackerError):
            questions = ctx.journal.questions(status=status, limit=MAX_COMPLETED_IDS)
            return [(str(each.id), re.sub(r"[^\w?.,%/+-]+", " ", each.title)[:60].strip()) for each in questions]
        return []

    return complete


def patch_installers() -> None:
    """Patch Typer's `--install-completion` to refuse PowerShell, and to work from the first Tab in zsh."""
    _completion_shared.install_powershell = _refuse_powershell
    # zsh loads Typer's script at the first Tab, when it only defines the function. It must call it too.
    first_tab = '\nif [ "$funcstack[1]" = "_%(prog_name)s" ]; then %(complete_func)s; fi'
    _completion_shared._completion_scripts["zsh"] = _completion_shared.COMPLETION_SCRIPT_ZSH + first_tab


def _refuse_powershell(*, prog_name: str, complete_var: str, shell: str) -> NoReturn:
    """Refuse to install completion, as Typer would set PowerShell's execution policy to Unrestricted."""
    raise InputError(
        f"In PowerShell, add it to your profile yourself:\n{prog_name} --show-completion | Add-Content $PROFILE"
    )
