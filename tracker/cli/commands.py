"""The table of commands, and how a function becomes one. A command's module loads only when it runs."""

import inspect
import re
from collections.abc import Callable
from dataclasses import is_dataclass
from importlib import import_module
from types import SimpleNamespace
from typing import Annotated, Any

import typer
from typer._click import Command, Context, HelpFormatter, Parameter
from typer.core import TyperCommand, TyperGroup

import tracker
from tracker.cli.run import Run

# Section: (module in this package, {command: summary}).
SECTIONS = {
    "Forecast": (
        "forecasting",
        {
            "add": "Ask a question and say how likely it is.",
            "update": "Add a new forecast to a question.",
            "again": "Ask a question afresh.",
            "resolve": "Record what happened.",
            "reopen": "Take a resolution back.",
            "snooze": "Bring a question up on a later day.",
        },
    ),
    "Keep up": ("review", {"review": "Go through what is due, one key an answer."}),
    "Look up": (
        "browsing",
        {
            "list": "List questions, open ones unless told.",
            "due": "List the questions whose day has come.",
            "show": "Show one question's timeline.",
        },
    ),
    "Correct": (
        "editing",
        {
            "edit": "Correct a question or its latest forecast.",
            "note": "Add a note to a question.",
            "delete": "Delete a question.",
            "tags": "List tags with their scores, or rename one.",
            "undo": "Take back the last command.",
            "redo": "Do again what was undone.",
        },
    ),
    "See how you are doing": (
        "figures",
        {
            "score": "Brier score, skill and a verdict.",
            "calibration": "How often each probability came true.",
            "history": "The running Brier score and skill.",
            "distribution": "How your probabilities are spread.",
            "report": "All of these on one offline page.",
        },
    ),
    "Bring and take away": (
        "transfers",
        {"import": "Add the questions in a file.", "export": "Write the journal as JSON, CSV or a calendar."},
    ),
    "Keep it safe": (
        "upkeep",
        {
            "backup": "Copy the journal.",
            "restore": "Put a backup in the journal's place.",
            "doctor": "Find and check the journal and its backups.",
            "purge": "Be rid of deleted text for good.",
        },
    ),
    "Try it": ("demo", {"demo": "A tour on a throwaway journal."}),
}
COMMANDS = {name: (module, summary) for module, commands in SECTIONS.values() for name, summary in commands.items()}


def _everywhere(
    db: Annotated[
        str | None, typer.Option(metavar="PATH", help="The journal, if not $TRACKER_DB or the usual one.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON value.")] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Show a traceback on failure.")] = False,
) -> None:
    """The options that may stand before any command, or after it."""


def today(run: Run, version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    """A personal forecast journal. With no command, shows today at a glance.

    \b
    Example:
      tracker add "Will it rain tomorrow?" 70
    """
    if version:
        run.report({"version": tracker.__version__}, f"tracker {tracker.__version__}")
        raise typer.Exit
    if run.context.invoked_subcommand is None:
        from tracker.views import dashboard

        run.show_reading(run.journal.today(), dashboard.today)


def root() -> Command:
    app = typer.Typer(cls=_Commands, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})
    app.callback(invoke_without_command=True)(_for_typer(today))
    return typer.main.get_command(app)


class _TakesText(Command):
    """Every value is a flag, or text that our own parsers read.

    That leaves Typer's coercion nothing to do but import pydantic, which would add a quarter to `add`.
    """

    def get_params(self, ctx: Context) -> list[Parameter]:
        parameters = super().get_params(ctx)
        for parameter in parameters:
            vars(parameter)["_runtime_param"] = SimpleNamespace(coerce=lambda value, **_: value)
        return parameters

    def get_help(self, ctx: Context) -> str:
        return super().get_help(ctx).replace(" <str>", " " * 6)


class _Commands(_TakesText, TyperGroup):
    def list_commands(self, ctx: Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Context, cmd_name: str) -> Command | None:
        if cmd_name not in COMMANDS:
            self.commands = dict.fromkeys(COMMANDS, self)  # Typer suggests a near miss among these names.
            return None
        module, summary = COMMANDS[cmd_name]
        functions = vars(import_module(f"tracker.cli.{module}"))
        function = functions.get(f"{cmd_name}_") or functions[cmd_name]
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        help_text = f"{summary}\n\n{inspect.getdoc(function)}"
        app.command(cmd_name, cls=_Command, help=help_text, short_help=summary)(_for_typer(function))
        return typer.main.get_command(app)

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        for title, (_, commands) in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:12}", summary) for name, summary in commands.items()])


class _Command(_TakesText, TyperCommand):
    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        # Typer would take -5 and "- a list item" for options. A space hides them, and is trimmed later.
        return super().parse_args(ctx, [f" {each}" if re.match(r"-[\d. ]", each) else each for each in args])


def _for_typer(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command its `Run`, and spread each dataclass among its parameters into one option a field."""
    _, *own = inspect.signature(function).parameters.values()
    groups = {each.name: each.annotation for each in own if is_dataclass(each.annotation)}
    spread = {name: inspect.signature(group).parameters for name, group in groups.items()}  # type: ignore[arg-type]

    def command(context: typer.Context, db: str | None, as_json: bool, debug: bool, **given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in spread[name]})  # type: ignore[operator]
        function(Run(context), **given)

    parameters = [
        inspect.signature(command).parameters["context"],
        *(field for each in own for field in (spread[each.name].values() if each.name in groups else [each])),
        *inspect.signature(_everywhere).parameters.values(),
    ]
    vars(command)["__signature__"] = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters])
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    command.__doc__ = function.__doc__
    return command
