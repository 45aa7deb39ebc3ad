"""One run of a command: its journal, its way of showing a result, and its way of asking."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer import Option

from tracker.errors import InputError, UnconfirmedError
from tracker.shell import journal_options, mention, rerun
from tracker.store.location import journal_path, practice_path
from tracker.views.screen import Screen, safe_lines, width_of

if TYPE_CHECKING:
    from tracker.journal.journal import Journal
    from tracker.store.ledger import Ledger

type Shape = Callable[[Any], object]


def tell(message: str) -> None:
    """Something on the side, which must stay out of piped output."""
    print(safe_lines(message), file=sys.stderr)


def draw(view: Callable[..., None], *results: object) -> None:
    screen = Screen()
    view(screen, *results)
    print(screen.text().rstrip("\n"), flush=True)


@dataclass
class Everywhere:
    """The options that may stand before any command, or after it."""

    db: Annotated[
        str | None, Option(metavar="PATH", description="The journal, if not $TRACKER_DB or the usual one.")
    ] = None
    practice: Annotated[bool, Option("--practice", description="Use the journal of practice answers.")] = False
    as_json: Annotated[bool, Option("--json", description="Print one JSON value.")] = False
    debug: Annotated[bool, Option("--debug", description="Show a traceback on failure.")] = False


class Run(typer.Context):
    syncs = True  # A command that must leave the sync folder alone turns this off before it opens the journal.
    newest_before_arrivals: int | None = None

    def given[T](self, group: type[T]) -> T:
        """The values of one of the command's shared groups of options."""
        values: T = self.meta[f"{self.command_path} {group.__name__}"]
        return values

    @cached_property
    def _everywhere(self) -> Everywhere:
        own, outer = self.given(Everywhere), cast(Run, self.find_root()).given(Everywhere)
        return replace(outer, **{name: value for name, value in vars(own).items() if value not in (None, False)})

    def name_journal_in_commands(self, *, is_practice: bool = False) -> None:
        db, practice = self._everywhere.db, self._everywhere.practice or is_practice
        journal_options.set((*(("--db", db) if db else ()), *(("--practice",) if practice else ())))

    @property
    def as_json(self) -> bool:
        return self._everywhere.as_json

    @cached_property
    def journal_path(self) -> Path:
        if self._everywhere.db == "":  # Most likely an unset variable in a script, which must not fall back.
            raise InputError("--db is empty. Give it a path, or leave it out.")
        real = journal_path(self._everywhere.db)
        return practice_path(real) if self._everywhere.practice else real

    @cached_property
    def ledger(self) -> Ledger:
        """For what only screens need, which is no part of the Python interface."""
        from tracker.journal.open_file import open_ledger

        ledger = open_ledger(self.journal_path, tell)
        if self.syncs and not self.resilient_parsing:  # The latter is completion.
            self._keep_in_step(ledger)
        return ledger

    def _keep_in_step(self, ledger: Ledger) -> None:
        from tracker.sync.auto import keep_in_step

        def sync_and_tell(*, only_send: bool) -> bool:
            result = keep_in_step(ledger, only_send=only_send)
            if result and (result.arrivals or result.conflicts):
                from tracker.views.sync import arrived

                if self.newest_before_arrivals is None:
                    self.newest_before_arrivals = result.newest_before
                tell("\n".join(arrived(result)))
            return result is not None

        if sync_and_tell(only_send=False):
            ledger.after_saving = partial(sync_and_tell, only_send=True)

    @cached_property
    def journal(self) -> Journal:
        from tracker.journal.journal import Journal

        return self.with_resource(Journal(self.ledger))

    @property
    def is_interactive(self) -> bool:
        return not self.as_json and bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()

    def show(
        self, result: object, view: Callable[..., None], *details: object, json: Shape = lambda whole: whole
    ) -> None:
        if self.as_json:
            from tracker.views.as_json import dumps

            print(dumps(json(result)))
        else:
            draw(view, result, *details)

    def report(self, result: object, sentence: str, path: object = None) -> None:
        """Show a result that takes one sentence, which may end in a path."""
        self.show(result, lambda screen, _: screen.path(sentence, path) if path else screen.say(sentence))

    def show_if_journal(self, result: object, view: Callable[..., None], *details: object, **shape: Shape) -> None:
        """Like `show`, but with no journal yet it shows how to start."""
        if self.as_json or self.ledger.store.exists():
            self.show(result, view, *details, **shape)
        elif self._everywhere.practice:
            draw(Screen.say, f"No practice yet. {mention('practice')} asks a round.")
        else:
            from tracker.views.dashboard import no_journal

            draw(no_journal, self.journal.doctor())

    def note_answer(self, option: str) -> None:
        """Show the command that would have needed none of the questions so far."""
        answers = self.meta.setdefault("answers", [])
        answers.append(option)
        draw(Screen.path, "The same so far, in one go:", rerun(self.obj, " ".join(answers)))

    def needs_terminal(self, missing: str) -> None:
        if not self.is_interactive:
            raise InputError(f"{missing} is missing. `{self.command_path} --help` has an example.")

    def required[T](self, given: str | None, name: str, parse: Callable[[str], T]) -> T:
        """An argument, which is asked for if it is missing and there is a terminal to ask on."""
        if given is not None:
            return parse(given)
        self.needs_terminal(f"The {name}")
        return ask(name.capitalize(), parse)


def ask[T](label: str, parse: Callable[[str], T], start: str = "") -> T:
    """Ask until `parse` takes the answer. `start` is already typed. The up arrow recalls a refused one."""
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


def choose(question: str, keys: Mapping[str, str]) -> str:
    """Wait for one of the keys."""

    def offer(screen: Screen) -> None:
        screen.say(question, "bold")
        screen.keys(keys, "accent")

    draw(offer)
    while True:
        key = typer.getchar()
        if key not in keys:
            key = key.lower()
        if key in keys:
            draw(Screen.say, f"→ {keys[key]}")
            return key


def confirming[T](run: Run, work: Callable[[bool], T], force: bool) -> T:
    """`work` is given whether to go ahead with what may be a slip. A terminal is asked, if need be."""
    try:
        return work(force)
    except UnconfirmedError as doubt:
        if not run.is_interactive:
            raise
        draw(Screen.say, doubt.cause)
        if ask(f"{doubt.to_do.capitalize()}? [y/N]", str.strip).lower() not in ("y", "yes"):
            raise InputError("Nothing was changed.") from doubt
    return work(True)


def unless_empty[T](parse: Callable[[str], T]) -> Callable[[str], T | None]:
    """For a prompt that an empty answer skips."""
    return lambda text: parse(text) if text.strip() else None


def _input(prompt: str, start: str) -> str:
    if start.endswith(("\r", "\n")):  # The whole answer came in one burst.
        print(prompt + safe_lines(start.strip()))
        return start.strip()
    return start + input(prompt + start)  # Not as text to edit, which libedit would drop.
