"""The two ways in which we cut across Typer for speed. docs/speed.md says what each saves."""

from copy import copy
from types import SimpleNamespace

import typer
import typer.core


def skip_coercion() -> None:
    """Every value is a flag, or text that our own parsers read, so Typer need not import pydantic to coerce it."""
    vars(typer.core)["build_runtime_param"] = lambda _: SimpleNamespace(coerce=lambda value, **_: value)


def narrowed(app: typer.Typer, arguments: list[str]) -> typer.Typer:
    """Typer builds every command before it runs one. When the first word names it, leave the others out."""
    commands = [command for group in app.registered_groups for command in group.typer_instance.registered_commands]  # type: ignore[union-attr]
    named = [each for each in commands if [each.name or getattr(each.callback, "__name__", "")] == arguments[:1]]
    if named:
        app = copy(app)
        app.registered_groups, app.registered_commands = [], named
    return app
