"""What the shell offers on Tab.

Typer hands these words to zsh's `eval` and to rich's markup, so only harmless characters get through.
"""

import re
from collections.abc import Callable
from contextlib import suppress

import typer

from tracker.cli.run import Run
from tracker.errors import TrackerError

MOST_IDS = 200


def tags(context: typer.Context) -> list[str]:
    with suppress(TrackerError):
        return [name for name in Run(context).journal.tag_names() if re.fullmatch(r"[\w./+-]+", name)]
    return []


def ids(status: str) -> Callable[[typer.Context], list[tuple[str, str]]]:
    def complete(context: typer.Context) -> list[tuple[str, str]]:
        with suppress(TrackerError):
            found = Run(context).journal.questions(status=status, limit=MOST_IDS, scored=False)
            return [(str(each.id), re.sub(r"[^\w?.,%/+-]+", " ", each.title)[:60].strip()) for each in found]
        return []

    return complete
