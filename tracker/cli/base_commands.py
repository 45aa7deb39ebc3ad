"""Defines the Typer command classes that add shared options, such as `--db` and the filters, to a command.

Shared options come in groups. A group is a dataclass with a field for each option, and a command reads its values with
`ctx.options_group(Group)`.
"""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import fields, make_dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, cast

import typer
from typer._click import Command, Context, HelpFormatter, Parameter
from typer.core import TyperCommand

from tracker import clock
from tracker.actions.options import AddOptions, AgainOptions, ForecastOptions, Options, ResolveOptions, UpdateOptions
from tracker.cli.context import AppContext, GlobalOptions
from tracker.cli.import_options import ImportOptions
from tracker.cli.options import FilterOptions, to_typer_option
from tracker.errors import InputError, quoted
from tracker.parsing.days import try_parse_span
from tracker.shell import format_option, options_part

_TAKE_A_DAY = ("--by", "--due", "--at", "--since", "--until", "--due-by")
_NOT_AN_OPTION = "\0"  # Prefixed to an argument such as -5 while parsing. No real argument contains it.


@cache
def build_options(group: type) -> list[Parameter]:
    """Convert a dataclass of options into Typer parameters, one for each field."""
    if issubclass(group, Options):
        typer_fields = [
            (name, Annotated[kind, to_typer_option(name, spec)], getattr(group, name))
            for name, (kind, spec) in group.specs().items()
        ]
        group = make_dataclass(group.__name__, typer_fields)
    holder = typer.Typer(add_completion=False)
    holder.command()(group)
    return typer.main.get_command(holder).params


class SharedOptionsMixin(Command):
    """Adds the global options and those in `groups` to a command, and stores their values on the context."""

    context_class = AppContext
    groups: ClassVar[tuple[type, ...]] = ()

    def get_params(self, ctx: Context) -> list[Parameter]:
        own = super().get_params(ctx)
        shared = [each for group in (*self.groups, GlobalOptions) for each in build_options(group)]
        return [*own[: len(self.params)], *shared, *own[len(self.params) :]]

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        _refuse_split_days(options_part(args))
        # Typer would take -5 and "- a list item" for options.
        rest = super().parse_args(ctx, [re.sub(r"^(?=-[\d. £$€])", _NOT_AN_OPTION, each) for each in args])
        ctx.params = {name: _remove_marker(value) for name, value in ctx.params.items()}
        for group in (*self.groups, GlobalOptions):
            ctx.meta[f"{ctx.command_path} {group.__name__}"] = group(
                *(ctx.params.pop(each.name) for each in fields(group))
            )
        cast(AppContext, ctx).set_printed_options()
        return rest

    def format_options(self, ctx: Context, formatter: HelpFormatter) -> None:
        """List a command's own options in full. The filters and those of every command take a line each."""
        groups: dict[str, type] = {"Filters": FilterOptions} if FilterOptions in self.groups else {}
        shared = {title: build_options(group) for title, group in (groups | {"Shared options": GlobalOptions}).items()}
        own = [each for each in self.get_params(ctx)[:-1] if not any(each in options for options in shared.values())]
        for title, kind in (("Arguments", "argument"), ("Options", "option")):
            if rows := help_rows(ctx, [each for each in own if each.param_type_name == kind]):
                with formatter.section(title):
                    formatter.write_dl(rows)
        formatter.write_paragraph()
        for title, options in shared.items():
            formatter.write_text(f"{title}: {', '.join(each.opts[0] for each in options)}.")


def help_rows(ctx: Context, parameters: Iterable[Parameter]) -> list[tuple[str, str]]:
    """Return each parameter's name and description, without the Python type that Typer adds."""
    records = filter(None, (each.get_help_record(ctx) for each in parameters))
    return [(re.sub(r" <.*>$", "", name), description) for name, description in records]


def _refuse_split_days(args: list[str]) -> None:
    """Refuse an unquoted `--by March 15`, whose 15 could pass for a probability."""
    for name, first, second in zip(args, args[1:], args[2:], strict=False):
        if name not in _TAKE_A_DAY or second.startswith("-"):
            continue
        together = try_parse_span(f"{first} {second}", clock.today())
        if together and together != try_parse_span(first, clock.today()):
            whole = format_option(name, f"{first} {second}")
            raise InputError(f"{quoted(second)} may be part of the day. Write {whole}, or put {name} last.")


def _remove_marker(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_remove_marker, value))
    return value.removeprefix(_NOT_AN_OPTION) if isinstance(value, str) else value


class BaseCommand(SharedOptionsMixin, TyperCommand):
    """A command that takes the global options, such as `--db` and `--json`."""


class ForecastCommand(BaseCommand):
    groups = (ForecastOptions,)


class AddCommand(BaseCommand):
    groups = (AddOptions,)


class UpdateCommand(BaseCommand):
    groups = (UpdateOptions,)


class AgainCommand(BaseCommand):
    groups = (AgainOptions,)


class ResolveCommand(BaseCommand):
    groups = (ResolveOptions,)


class FilterCommand(BaseCommand):
    groups = (FilterOptions,)


class ImportCommand(BaseCommand):
    groups = (ImportOptions,)


class ScoreCommand(BaseCommand):
    groups = (FilterOptions, ImportOptions)

    def get_params(self, ctx: Context) -> list[Parameter]:
        """Accept the options for reading a file, but hide them from `--help`, as `import` lists them."""
        reading = build_options(ImportOptions)
        return [_hidden_copy(each) if each in reading else each for each in super().get_params(ctx)]


@cache
def _hidden_copy(parameter: Any) -> Any:
    hidden = copy(parameter)
    hidden.hidden = True
    return hidden
