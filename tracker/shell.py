"""Builds the tracker commands that messages suggest, quoted so that they work when pasted into a shell."""

import os
import re
import shlex
from contextvars import ContextVar

# --db and --practice, as the running command was given them.
journal_options: ContextVar[tuple[str, ...]] = ContextVar("journal_options", default=())


def command(words: str = "", *values: object) -> str:
    """Return a tracker command. `words` are left as they are, and each of `values` is quoted for the shell."""
    arguments = [*map(str, values)]
    end = len(options_part(arguments))
    quoted = _shell_join([*arguments[:end], *journal_options.get(), *arguments[end:]])
    return " ".join(filter(None, ["tracker", words, quoted]))


def options_part(arguments: list[str]) -> list[str]:
    """Return the arguments before `--`, after which nothing is an option."""
    return arguments[: arguments.index("--")] if "--" in arguments else arguments


def inline_command(words: str = "", *values: object) -> str:
    """Return a tracker command in backticks, for use in a sentence."""
    return f"`{command(words, *values)}`"


def rerun_command(arguments: list[str], options: str = "") -> str:
    """Return the running command with more options added."""
    end = len(options_part(arguments))
    return " ".join(filter(None, ["tracker", _shell_join(arguments[:end]), options, _shell_join(arguments[end:])]))


def format_option(name: str, value: str) -> str:
    return f"{name} {_shell_join([value])}"


def _shell_join(values: list[str]) -> str:
    return " ".join(map(quote_for_powershell, values)) if os.name == "nt" else shlex.join(values)


def quote_for_powershell(value: str) -> str:
    """Quote an argument. PowerShell also ends a string at a curly quote, and splits `-a.b` in two."""
    if re.fullmatch(r"--?[a-z][a-z-]*|--|[\w+./\\][\w+./\\:=%-]*", value, re.ASCII):
        return value
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", value) + "'"
