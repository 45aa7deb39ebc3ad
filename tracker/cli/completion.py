"""What the shell offers on Tab.

Typer hands these words to zsh's `eval` and to rich's markup, so only harmless characters get through.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from typer import _completion_shared

from tracker.cli.context import Run
from tracker.errors import InputError, TrackerError

MOST_IDS = 200


def tags(run: Run) -> list[str]:
    from tracker.journal.queries import tag_names

    with suppress(TrackerError):
        return [name for name in tag_names(run.ledger) if re.fullmatch(r"[\w./+-]+", name)]
    return []


def ids(status: str) -> Callable[[Run], list[tuple[str, str]]]:
    def complete(run: Run) -> list[tuple[str, str]]:
        with suppress(TrackerError):
            found = run.journal.questions(status=status, limit=MOST_IDS)
            return [(str(each.id), re.sub(r"[^\w?.,%/+-]+", " ", each.title)[:60].strip()) for each in found]
        return []

    return complete


def mend_installers() -> None:
    _completion_shared.install_powershell = _refuse_powershell
    # zsh loads Typer's script at the first Tab, when it only defines the function. It must call it too.
    first_tab = '\nif [ "$funcstack[1]" = "_%(prog_name)s" ]; then %(complete_func)s; fi'
    _completion_shared._completion_scripts["zsh"] = _completion_shared.COMPLETION_SCRIPT_ZSH + first_tab


def _refuse_powershell(*, prog_name: str, complete_var: str, shell: str) -> NoReturn:
    """Typer would set the execution policy to Unrestricted, unasked."""
    raise InputError(
        f"In PowerShell, add it to your profile yourself:\n{prog_name} --show-completion | Add-Content $PROFILE"
    )
