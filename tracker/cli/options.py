"""Declares the Typer arguments and options that several commands share, including the filters."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Option

from tracker.actions import options as specs
from tracker.cli import completion
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS

# Typer does not look inside a `type` alias, so the aliases of options are plain assignments.
OptionalText = str | None
TextList = list[str] | None


def choice_option(*words: str, description: str) -> Any:
    return Option(metavar="WORD", description=f"{description}: {', '.join(words)}.", autocompletion=lambda: list(words))


def tag_option(*names: str, description: str) -> Any:
    return Option(*names, metavar="TAG", description=description, autocompletion=completion.complete_tags)


def to_typer_option(name: str, spec: specs.OptionSpec) -> Any:
    if spec.choices:
        return choice_option(*spec.choices, description=spec.description)
    if spec is specs.TAG:
        return tag_option(f"--{name}", *spec.aliases, description=spec.description)
    return Option(f"--{name}", *spec.aliases, metavar=spec.metavar or None, description=spec.description)


Probability = Annotated[TextList, Argument(metavar="PROBABILITY", description="Such as 70, 70%, 0.7, 7/10 or 7:3.")]
By = Annotated[OptionalText, to_typer_option("by", specs.BY)]
At = Annotated[OptionalText, to_typer_option("at", specs.AT)]
Criteria = Annotated[OptionalText, to_typer_option("criteria", specs.CRITERIA)]
Unit = Annotated[OptionalText, to_typer_option("unit", specs.UNIT)]
NewTags = Annotated[TextList, to_typer_option("tag", specs.TAG)]
Every = Annotated[OptionalText, to_typer_option("every", specs.EVERY)]
DryRun = Annotated[bool, Option("--dry-run", description="Show what would happen, and change nothing.")]
Force = Annotated[bool, Option("--force", description="Replace the file if it exists.")]
Output = Annotated[OptionalText, Option("--output", "-o", metavar="FILE", description="Where to write.")]


def join_words(words: TextList) -> str | None:
    return " ".join(words) if words else None


@dataclass
class FilterOptions:
    """The options that choose which questions a command lists, scores or exports."""

    tag: Annotated[TextList, tag_option("--tag", "-t", description="Only with this tag. Repeatable: any of them.")] = (
        None
    )
    not_tag: Annotated[TextList, tag_option(description="Only without this tag. Repeatable.")] = None
    search: Annotated[OptionalText, Option(metavar="WORDS", description="Only with all of these words.")] = None
    since: Annotated[OptionalText, Option(metavar="DAY", description="Only if asked on or after this day.")] = None
    until: Annotated[OptionalText, Option(metavar="DAY", description="Only if asked on or before this day.")] = None
    kind: Annotated[OptionalText, choice_option(*KINDS, description="Only of this kind")] = None

    @property
    def any_given(self) -> bool:
        return any(vars(self).values())

    def to_filter(self, *words: str) -> Filter:
        search = " ".join([self.search or "", *words]).strip()
        return Filter(self.tag or (), self.not_tag or (), search, self.since, self.until, self.kind)
