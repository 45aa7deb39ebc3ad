"""Commands as tracker prints them, which must do what they say when they are pasted."""

import os
import shlex
from contextvars import ContextVar

# --db and --practice, as the running command was given them.
journal_options: ContextVar[tuple[str, ...]] = ContextVar("journal_options", default=())


def command(words: str = "", *values: object) -> str:
    """Return a tracker command. `words` are left as they are, and each of `values` is quoted for the shell."""
    return " ".join(filter(None, ["tracker", words, _shell_join([*map(str, values), *journal_options.get()])]))


def inline_command(words: str = "", *values: object) -> str:
    """Return a tracker command in backticks, for use in a sentence."""
    return f"`{command(words, *values)}`"


def rerun_command(arguments: list[str], options: str = "") -> str:
    """Return the running command with more options added."""
    return f"tracker {_shell_join(arguments)} {options}".rstrip()


def format_option(name: str, value: str) -> str:
    return f"{name} {_shell_join([value])}"


def _shell_join(values: list[str]) -> str:
    if os.name != "nt":
        return shlex.join(values)
    from subprocess import list2cmdline

    return list2cmdline(values)
