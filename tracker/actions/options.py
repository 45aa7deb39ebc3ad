"""Declares the options of `add`, `update`, `again` and `resolve`, and parses them out of a typed line.

The command line, the prompts and the inbox (a text file of lines jotted down on a phone) all share these declarations.
"""

import re
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, NamedTuple, Self

from tracker.errors import InputError
from tracker.questions.rules.recurrence import RECURRENCES

_QUOTES = '"“”„'


class OptionSpec(NamedTuple):
    """How one option is spelled and described in `--help`."""

    metavar: str
    description: str
    aliases: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()


BY = OptionSpec("DAY", "The deadline: friday, 2w, 15 March, none.", ("--due",))
AT = OptionSpec("WHEN", "The day or ISO time, if it was earlier.")
TAG = OptionSpec("TAG", "Add a tag. Repeatable.", ("-t",))
CRITERIA = OptionSpec("TEXT", "What will count as an answer.")
UNIT = OptionSpec("TEXT", "What a range measures, such as hours.")
EVERY = OptionSpec("WORD", "Ask it again every", choices=(*RECURRENCES, "none"))


@dataclass(frozen=True)
class Options:
    """The base of a group of options. Each field of a subclass is the command-line option of the same name."""

    @classmethod
    def specs(cls) -> dict[str, tuple[Any, OptionSpec]]:
        """Return each option's type and description, by its name."""
        annotations: dict[str, Any] = {each.name: each.type for each in fields(cls)}
        return {name: (each.__origin__, each.__metadata__[0]) for name, each in annotations.items()}

    def as_arguments(self) -> list[str]:
        """Return the options that are set, as command-line arguments."""
        arguments = []
        for name, value in vars(self).items():
            if value is True:
                arguments.append(f"--{name}")
            elif value:
                for each in [value] if isinstance(value, str) else value:
                    arguments += [f"--{name}", each]
        return arguments

    def split_line(self, line: str) -> tuple[list[str], Self]:
        """Return the words of a typed line, and a copy of these options with those in the line added.

        Options come last, so their values need no quotes. The line may start with a title in quotes.
        """
        specs = self.specs()
        names = {spelling: name for name, (_, spec) in specs.items() for spelling in (f"--{name}", *spec.aliases)}
        line, dashes, after_dashes = line.partition(" -- ")
        # A phone's keyboard turns two hyphens into a dash.
        line = re.sub(rf"(?<!\S)—(?=(?:{'|'.join(specs)}|due)\b)", "--", line)
        text, *parts = re.split(r"(?:^| )(--[a-z]+|-t)(?==| |$)=?", line)
        options = self
        for spelling, typed in zip(parts[::2], parts[1::2], strict=True):
            if spelling not in names:
                raise InputError(f"There is no option {spelling} here. The options are --{', --'.join(specs)}.")
            name, value = names[spelling], typed.strip(f" '{_QUOTES}")
            if (specs[name][0] is bool) == bool(value):
                raise InputError(f"{spelling} {'takes no' if value else 'needs a'} value. Put options last.")
            if specs[name][0] == list[str] | None:
                options = replace(options, **{name: [*(getattr(options, name) or ()), value]})
            else:
                options = replace(options, **{name: value or True})
        text += dashes + after_dashes
        words = re.findall(rf"^[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}](?= \.?\d| \+|$)|(\S+)", text.strip())
        return [title or word for title, word in words], options


@dataclass(frozen=True)
class ForecastOptions(Options):
    """The parts of a forecast besides a plain probability."""

    option: Annotated[list[str] | None, OptionSpec("NAME=P", "An option of a choice. Repeatable.")] = None
    range: Annotated[str | None, OptionSpec("LOW..HIGH", "A quantity or a day: 4..9, 12±4, March..May.")] = None
    confidence: Annotated[str | None, OptionSpec("P", "How sure you are of a range; at first, 80%.")] = None
    crowd: Annotated[str | None, OptionSpec("P", "What a market or a friend says.")] = None


@dataclass(frozen=True)
class AgainOptions(ForecastOptions):
    by: Annotated[str | None, BY] = None
    why: Annotated[str | None, OptionSpec("TEXT", "Your reason.")] = None


@dataclass(frozen=True)
class UpdateOptions(AgainOptions):
    late: Annotated[bool, OptionSpec("", "It missed its deadline: resolve NO, and ask it again.")] = False
    postponed: Annotated[bool, OptionSpec("", "The event moved: just move the deadline.")] = False
    at: Annotated[str | None, AT] = None


@dataclass(frozen=True)
class AddOptions(AgainOptions):
    tag: Annotated[list[str] | None, TAG] = None
    criteria: Annotated[str | None, CRITERIA] = None
    unit: Annotated[str | None, UNIT] = None
    at: Annotated[str | None, AT] = None
    every: Annotated[str | None, EVERY] = None


@dataclass(frozen=True)
class ResolveOptions(Options):
    note: Annotated[str | None, OptionSpec("TEXT", "What you learned.")] = None
    at: Annotated[str | None, AT] = None
