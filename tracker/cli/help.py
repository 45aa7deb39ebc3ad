"""Defines `tracker help`, the short `tracker --help`, and the suggestion for an unknown command."""

from collections import defaultdict
from difflib import get_close_matches
from typing import Annotated, cast

from typer import Argument, Typer
from typer._click import Command, Context, HelpFormatter
from typer._click.exceptions import UsageError
from typer.core import TyperGroup

from tracker.cli.base_commands import BaseCommand, SharedOptionsMixin, build_options, help_rows
from tracker.cli.context import AppContext, GlobalOptions
from tracker.cli.options import FilterOptions, OptionalText
from tracker.errors import quoted

EVERYDAY = ("week", "add", "review", "list", "show", "update", "resolve", "score", "undo", "import")
# What other programs call these commands.
_OTHER_NAMES = {
    "ls": "list",
    "rm": "delete",
    "del": "delete",
    "remove": "delete",
    "done": "resolve",
    "close": "resolve",
    "new": "add",
    "predict": "add",
    "stats": "score",
    "search": "list",
    "find": "list",
}

app, PANEL = Typer(), "Try it"


class MainGroup(SharedOptionsMixin, TyperGroup):
    """The top-level `tracker` command, with its own help layout and "Did you mean" suggestions."""

    def format_help(self, ctx: Context, formatter: HelpFormatter) -> None:
        """Write help that fits one screen. Typer's own layout would load rich, which triples the time of --help."""
        formatter.write_usage(ctx.command_path, "[COMMAND] [OPTIONS]")
        self.format_help_text(ctx, formatter)
        with formatter.section("Everyday commands"):
            formatter.write_dl([self._describe(name) for name in EVERYDAY])
        formatter.write_paragraph()
        formatter.write_text(f"More: {', '.join(name for name in self.commands if name not in EVERYDAY)}.")
        formatter.write_text("`tracker help` describes them all, and `tracker help COMMAND` one in full.")

    def format_all_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        sections = defaultdict(list)
        for name, command in self.commands.items():
            sections[vars(command)["rich_help_panel"]].append(self._describe(name))
        for title, options in (
            ("Options of every command", build_options(GlobalOptions)),
            ("Filters, for commands that list, score or export", build_options(FilterOptions)),
            ("With no command", self.params),
        ):
            sections[title] = help_rows(ctx, options)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)

    def _describe(self, name: str) -> tuple[str, str]:
        return f"{name:12}", self.commands[name].get_short_help_str(80)

    def resolve_command(self, ctx: Context, args: list[str]) -> tuple[str | None, Command | None, list[str]]:
        typed = args[0]
        if typed not in self.commands and not typed.startswith("-") and not ctx.resilient_parsing:
            likely = get_close_matches(_OTHER_NAMES.get(typed.lower(), typed.lower()), self.commands, n=1)
            suggestion = f" Did you mean `tracker {likely[0]}`?" if likely else ""
            raise UsageError(f"No such command {quoted(typed)}.{suggestion}", ctx)
        return super().resolve_command(ctx, args)


@app.command("help", cls=BaseCommand, rich_help_panel=PANEL)
def help_(
    ctx: AppContext,
    name: Annotated[OptionalText, Argument(metavar="COMMAND", description="Else all are listed.")] = None,
) -> None:
    """List every command, or explain one.

    \b
    Example:
      tracker help add
    """
    root = ctx.find_root()
    group = cast(MainGroup, root.command)
    if name is None:
        formatter = root.make_formatter()
        group.format_all_commands(root, formatter)
        text = formatter.getvalue()
    else:
        _, command, _ = group.resolve_command(root, [name])
        assert command
        text = command.get_help(AppContext(command, root, name))
    if ctx.as_json:
        ctx.show_message({"help": text}, "")
    else:
        print(text.strip("\n"))
