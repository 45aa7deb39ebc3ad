"""One run of a command: its journal, its way of showing a result, and its way of asking."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

import typer

from tracker.errors import InputError
from tracker.views.screen import Screen, safe_lines, width_of

if TYPE_CHECKING:
    from tracker.journal.journal import Journal

T = TypeVar("T")


def tell(message: str) -> None:
    """Something on the side, which must stay out of piped output."""
    print(safe_lines(message), file=sys.stderr)


def draw(view: Callable[..., None], *results: object) -> None:
    screen = Screen()
    view(screen, *results)
    print(screen.text().rstrip("\n"), flush=True)


class Run:
    def __init__(self, context: typer.Context) -> None:
        self.context = context
        own, outer = context.params, context.find_root().params
        self.as_json: bool = own.get("as_json") or outer.get("as_json", False)
        self._path: str | None = outer.get("db") if own.get("db") is None else own["db"]

    @cached_property
    def journal(self) -> Journal:
        from tracker.journal.journal import Journal

        if self._path == "":  # Most likely an unset variable in a script, which must not fall back.
            raise InputError("--db is empty. Give it a path, or leave it out.")
        return self.context.with_resource(Journal(self._path, notify=tell))

    @property
    def is_interactive(self) -> bool:
        return not self.as_json and bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()

    def show(self, result: object, view: Callable[..., None], *details: object) -> None:
        if self.as_json:
            from tracker.views.as_json import dumps

            print(dumps(result))
        else:
            draw(view, result, *details)

    def report(self, result: object, sentence: str, path: object = None) -> None:
        """Show a result that takes one sentence, which may end in a path."""
        self.show(result, lambda screen, _: screen.path(sentence, path) if path else screen.say(sentence))

    def show_reading(self, result: object, view: Callable[..., None], *details: object) -> None:
        """Like `show`, but with no journal yet it shows how to start."""
        if self.as_json or self.journal.exists():
            self.show(result, view, *details)
            return
        from tracker.views.dashboard import no_journal

        draw(no_journal, self.journal.doctor())

    def needs_terminal(self, missing: str) -> None:
        if not self.is_interactive:
            raise InputError(f"{missing} is missing. `{self.context.command_path} --help` has an example.")

    def required(self, given: str | None, name: str, parse: Callable[[str], T]) -> T:
        """An argument, which is asked for if it is missing and there is a terminal to ask on."""
        if given is not None:
            return parse(given)
        self.needs_terminal(f"The {name}")
        return ask(name.capitalize(), parse)


def ask(label: str, parse: Callable[[str], T], start: str = "") -> T:
    """Ask until `parse` takes the answer. `start` is already typed, and the up arrow recalls a refused one."""
    with suppress(ImportError):
        import_module("readline")  # Loading it gives `input` line editing.
    if width_of(label) > Screen().width - 20:
        draw(Screen.say, f"{label}:")
        label = ">"
    prompt = f"{label} " if label == ">" else f"{label}: "
    while True:
        try:
            return parse(_input(prompt, start))
        except InputError as error:
            draw(Screen.say, str(error), "warn")
            start = ""


def _input(prompt: str, start: str) -> str:
    if start.endswith(("\r", "\n")):  # The whole answer came in one burst.
        print(prompt + safe_lines(start.strip()))
        return start.strip()
    if not (readline := sys.modules.get("readline")):
        return start + input(prompt + start)
    readline.set_startup_hook(lambda: readline.insert_text(start))
    return input(prompt)
