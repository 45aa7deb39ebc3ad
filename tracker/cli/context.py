"""Defines `AppContext`, the `ctx` through which every command opens the journal, prompts and shows its result.

The `Ledger` is the object that reads and writes the journal. `Journal` is the public Python interface on top of it. A
view is a function that draws a result on a `Screen`.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer import Option

from tracker import clock
from tracker.actions.types import Action
from tracker.cli.terminal import clarify, print_notice, print_view, prompt
from tracker.errors import AmbiguousTextError, InputError, TrackerError, UnconfirmedError
from tracker.questions.records import Question
from tracker.shell import inline_command, journal_options, rerun_command
from tracker.store.location import journal_path, practice_path
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.journal.journal import Journal
    from tracker.store.ledger import Ledger

type JsonConverter = Callable[[Any], object]


@dataclass
class GlobalOptions:
    """The options that may stand before any command, or after it."""

    db: Annotated[
        str | None, Option(metavar="PATH", description="The journal, if not $TRACKER_DB or the usual one.")
    ] = None
    practice: Annotated[bool, Option("--practice", description="Use the journal of practice answers.")] = False
    as_json: Annotated[bool, Option("--json", description="Print one JSON value.")] = False
    debug: Annotated[bool, Option("--debug", description="Show a traceback on failure.")] = False


class AppContext(typer.Context):
    """Typer's context, extended with the global options, the lazily opened journal and helpers for output."""

    # A command that must leave the sync folder alone turns this off before it opens the journal.
    auto_sync_enabled = True

    def options_group[T](self, group: type[T]) -> T:
        """Return the values of one of the command's shared groups of options."""
        values: T = self.meta[f"{self.command_path} {group.__name__}"]
        return values

    @cached_property
    def _global_options(self) -> GlobalOptions:
        own, outer = self.options_group(GlobalOptions), cast(AppContext, self.find_root()).options_group(GlobalOptions)
        return replace(outer, **{name: value for name, value in vars(own).items() if value not in (None, False)})

    def set_printed_options(self, *, is_practice: bool = False) -> None:
        """Make the commands that tracker suggests repeat this run's `--db` and `--practice`."""
        db, practice = self._global_options.db, self._global_options.practice or is_practice
        journal_options.set((*(("--db", db) if db else ()), *(("--practice",) if practice else ())))

    @property
    def as_json(self) -> bool:
        return self._global_options.as_json

    @cached_property
    def journal_path(self) -> Path:
        if self._global_options.db == "":  # Most likely an unset variable in a script, which must not fall back.
            raise InputError("--db is empty. Give it a path, or leave it out.")
        real = journal_path(self._global_options.db)
        return practice_path(real) if self._global_options.practice else real

    @cached_property
    def ledger(self) -> Ledger:
        """Open the journal's ledger, and sync it first if it syncs automatically."""
        from tracker.journal.open_file import open_ledger
        from tracker.store.sqlite import may_share_connections

        may_share_connections.set(True)
        ledger = open_ledger(self.journal_path, print_notice)
        if self.auto_sync_enabled and not self.resilient_parsing:  # Shell completion parses resiliently.
            self._start_auto_sync(ledger)
            self.tell_of_changes(ledger)
        return ledger

    def tell_of_changes(self, ledger: Ledger) -> None:
        """Tell the user, on a terminal, which questions another computer has closed or retitled.

        Until the user has been told, naming such a question by words of its title asks which one is meant.
        """
        if not (sys.stderr.isatty() and ledger.store.exists()):
            return
        from tracker.sync import arrivals
        from tracker.views.sync import describe_untold

        def mark_told() -> None:
            with suppress(TrackerError), ledger.store.write() as connection:
                arrivals.mark_told(connection, untold)

        with ledger.reading() as connection:
            untold = arrivals.read_untold(connection)
        if untold:
            print_notice(describe_untold(untold))
            self.call_on_close(mark_told)

    def _start_auto_sync(self, ledger: Ledger) -> None:
        from tracker.sync.auto import auto_sync

        def sync_and_tell(*, only_send: bool) -> bool:
            result = auto_sync(ledger, only_send=only_send)
            if result and (result.arrivals or result.conflicts):
                from tracker.views.sync import describe_arrivals

                print_notice("\n".join(describe_arrivals(result)))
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
        self, result: object, view: Callable[..., None], *details: object, json: JsonConverter = lambda whole: whole
    ) -> None:
        """Print `json(result)` as JSON under `--json`, and otherwise draw `view(screen, result, *details)`."""
        if self.as_json:
            from tracker.views.as_json import dumps

            print(dumps(json(result)))
        else:
            print_view(view, result, *details)

    def show_message(self, result: object, sentence: str, path: object = None) -> None:
        """Show a result that takes one sentence, which may end in a path."""
        self.show(result, lambda screen, _: screen.path(sentence, path) if path else screen.paragraph(sentence))

    def show_if_journal(
        self, result: object, view: Callable[..., None], *details: object, **json_options: JsonConverter
    ) -> None:
        """Show a result, or how to get started if there is no journal yet."""
        if self.as_json or self.ledger.store.exists():
            self.show(result, view, *details, **json_options)
        elif self._global_options.practice:
            print_view(Screen.paragraph, f"No practice yet. {inline_command('practice')} asks a round.")
        else:
            from tracker.views.dashboard import render_no_journal

            print_view(render_no_journal, self.journal.doctor())

    def show_equivalent_command(self, option: str) -> None:
        """Record the option that a prompt's answer stands for, and print the command with all such options so far."""
        answers = self.meta.setdefault("answers", [])
        answers.append(option)
        print_view(Screen.path, "The same so far, in one go:", rerun_command(self.obj, " ".join(answers)))

    def clarified[T](self, operation: Callable[[list[str], str | None], T], words: list[str], by: str | None) -> T:
        """Return `operation(words, by)`. If a deadline is ambiguous, ask about it on a terminal and try again."""
        try:
            return operation(words, by)
        except AmbiguousTextError as error:
            if not self.is_interactive:
                raise
            if by and error.typed in by:
                return self.clarified(operation, words, clarify(by, error))
            return self.clarified(operation, clarify("\0".join(words), error).split("\0"), by)

    def clarified_deadline(self, by: str | None) -> str | None:
        """Return a typed deadline, having asked about it on a terminal if it is ambiguous."""

        def check(_: list[str], text: str | None) -> str | None:
            if text is not None:
                clock.parse_deadline(text, not_before=date.min)
            return text

        return self.clarified(check, [], by)

    def apply(self, action: Action) -> Question:
        from tracker.actions.apply import apply_action

        return apply_action(self.ledger, action)

    def require_terminal(self, missing: str) -> None:
        """Raise an error that names the `missing` argument, unless there is a terminal on which to prompt for it."""
        if not self.is_interactive:
            raise InputError(f"{missing} is missing. `{self.command_path} --help` has an example.")

    def require_argument[T](self, text: str | None, name: str, parse: Callable[[str], T]) -> T:
        """Parse a required argument, prompting for it if it is missing and there is a terminal."""
        if text is not None:
            return parse(text)
        self.require_terminal(f"The {name}")
        return prompt(name.capitalize(), parse)


def run_with_confirmation[T](ctx: AppContext, operation: Callable[[bool], T], force: bool) -> T:
    """Call `operation(force)`. If it needs confirming, ask on a terminal and call `operation(True)`."""
    try:
        return operation(force)
    except UnconfirmedError as error:
        if not ctx.is_interactive:
            raise
        print_view(Screen.paragraph, error.cause)
        if prompt(f"{error.to_do.capitalize()}? [y/N]", str.strip).lower() not in ("y", "yes"):
            raise InputError("Nothing was changed.") from error
    return operation(True)
