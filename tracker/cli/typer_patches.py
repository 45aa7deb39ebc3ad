"""A patch to Typer that shortens start-up. docs/speed.md says what it saves."""

from types import SimpleNamespace

import typer.core


def skip_coercion() -> None:
    """Every value is a flag, or text that our own parsers read, so Typer need not import pydantic to coerce it."""
    vars(typer.core)["build_runtime_param"] = lambda _: SimpleNamespace(coerce=lambda value, **_: value)
