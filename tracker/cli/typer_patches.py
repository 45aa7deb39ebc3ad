"""Patches Typer to shorten start-up. docs/speed.md says how much it saves."""

from types import SimpleNamespace

import typer.core


def skip_coercion() -> None:
    """Turn off Typer's conversion of values, which imports pydantic. Ours are all flags or plain text."""
    vars(typer.core)["build_runtime_param"] = lambda _: SimpleNamespace(coerce=lambda value, **_: value)
