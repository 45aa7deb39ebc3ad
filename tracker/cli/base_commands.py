"""Command classes that add the options which many commands share, in groups.

A group is a dataclass whose fields are ordinary Typer options. A command gets it with `run.given(Group)`.
"""

import re
from copy import copy
from dataclasses import fields
from functools import cache
from typing import Any, ClassVar, cast

import typer
from typer._click import Command, Context, Parameter
from typer.core import TyperCommand

from tracker import clock
from tracker.cli.context import Everywhere, Run
from tracker.cli.import_options import HowToRead
from tracker.cli.options import Filters, Stated
from tracker.errors import InputError, quoted
from tracker.parsing.days import span_if_any
from tracker.shell import option

_TAKE_A_DAY = ("--by", "--due", "--at", "--since", "--until", "--due-by")
_NOT_AN_OPTION = "\0"  # No argument can hold it.


@cache
def _options_of(group: type) -> list[Parameter]:
    holder = typer.Typer(add_completion=False)
    holder.command()(group)
    return typer.main.get_command(holder).params


class Sharing(Command):
    context_class = Run
    groups: ClassVar[tuple[type, ...]] = ()

    def get_params(self, ctx: Context) -> list[Parameter]:
        own = super().get_params(ctx)
        shared = [each for group in (*self.groups, Everywhere) for each in _options_of(group)]
        return [*own[: len(self.params)], *shared, *own[len(self.params) :]]

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        _refuse_split_days(args)
        # Typer would take -5 and "- a list item" for options.
        rest = super().parse_args(ctx, [re.sub(r"^(?=-[\d. £$€])", _NOT_AN_OPTION, each) for each in args])
        ctx.params = {name: _unmarked(value) for name, value in ctx.params.items()}
        for group in (*self.groups, Everywhere):
            ctx.meta[f"{ctx.command_path} {group.__name__}"] = group(
                *(ctx.params.pop(each.name) for each in fields(group))
            )
        cast(Run, ctx).name_journal_in_commands()
        return rest

    def get_help(self, ctx: Context) -> str:
        return super().get_help(ctx).replace(" <str>", " " * 6)


def _refuse_split_days(args: list[str]) -> None:
    """In `--by March 15`, the shell hands over 15 as an argument of its own, which could pass for a probability."""
    for name, first, second in zip(args, args[1:], args[2:], strict=False):
        if name not in _TAKE_A_DAY or second.startswith("-"):
            continue
        together = span_if_any(f"{first} {second}", clock.today())
        if together and together != span_if_any(first, clock.today()):
            whole = option(name, f"{first} {second}")
            raise InputError(f"{quoted(second)} may be part of the day. Write {whole}, or put {name} last.")


def _unmarked(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_unmarked, value))
    return value.removeprefix(_NOT_AN_OPTION) if isinstance(value, str) else value


class Plain(Sharing, TyperCommand):
    pass


class Stating(Plain):
    groups = (Stated,)


class Filtering(Plain):
    groups = (Filters,)


class Importing(Plain):
    groups = (HowToRead,)


class Scoring(Plain):
    groups = (Filters, HowToRead)

    def get_params(self, ctx: Context) -> list[Parameter]:
        """The options for reading a file work here too, but only `import` lists them."""
        reading = _options_of(HowToRead)
        return [_hidden(each) if each in reading else each for each in super().get_params(ctx)]


@cache
def _hidden(parameter: Any) -> Any:
    hidden = copy(parameter)
    hidden.hidden = True
    return hidden
