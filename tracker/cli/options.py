"""Arguments and options that several commands share. A dataclass becomes one option for each field."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Any

from typer import Argument, Option

from tracker import clock
from tracker.cli import completion
from tracker.parsing.day_ranges import parse_ends
from tracker.parsing.numbers import parse_probability
from tracker.parsing.quantities import refuse_a_unit
from tracker.parsing.question_line import RANGE_SIGN
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS
from tracker.questions.kinds.choice import parse_options
from tracker.questions.records import Belief, Entry
from tracker.questions.rules.recurrence import PERIODS

# Typer does not look inside a `type` alias, so the aliases of options are plain assignments.
Text = str | None
Texts = list[str] | None


def choices(*words: str, description: str) -> Any:
    return Option(metavar="WORD", description=f"{description}: {', '.join(words)}.", autocompletion=lambda: list(words))


def tag_option(*names: str, description: str) -> Any:
    return Option(*names, metavar="TAG", description=description, autocompletion=completion.tags)


Probability = Annotated[Texts, Argument(metavar="PROBABILITY", description="Such as 70, 70%, 0.7, 7/10 or 7:3.")]
By = Annotated[Text, Option("--by", "--due", metavar="DAY", description="The deadline: friday, 2w, 15 March, none.")]
At = Annotated[Text, Option(metavar="WHEN", description="The day or ISO time, if it was earlier.")]
Why = Annotated[Text, Option(metavar="TEXT", description="Your reason.")]
Criteria = Annotated[Text, Option(metavar="TEXT", description="What will count as an answer.")]
Unit = Annotated[Text, Option(metavar="TEXT", description="What a range measures, such as hours.")]
NewTags = Annotated[Texts, tag_option("--tag", "-t", description="Add a tag. Repeatable.")]
Every = Annotated[Text, choices(*PERIODS, "none", description="Ask it afresh every")]
DryRun = Annotated[bool, Option("--dry-run", description="Show what would happen, and change nothing.")]
Force = Annotated[bool, Option("--force", description="Replace the file if it exists.")]
Output = Annotated[Text, Option("--output", "-o", metavar="FILE", description="Where to write.")]


def joined(words: Texts) -> str | None:
    return " ".join(words) if words else None


@dataclass
class Stated:
    """The parts of a forecast besides a plain probability."""

    option: Annotated[Texts, Option(metavar="NAME=P", description="An option of a choice. Repeatable.")] = None
    range: Annotated[Text, Option(metavar="LOW..HIGH", description="A quantity or a day: 4..9, 12±4, March..May.")] = (
        None
    )
    confidence: Annotated[Text, Option(metavar="P", description="In the range; 80% at first unless given.")] = None
    crowd: Annotated[Text, Option(metavar="P", description="What a market or a friend says.")] = None

    def belief(self, probability: str | None = None, at: str | None = None, about: Entry | None = None) -> Belief:
        """`about` is the question, if it has been asked already."""
        if about and about.belief.low is not None and self.range is None and re.search(RANGE_SIGN, probability or ""):
            return replace(self, range=probability).belief(None, at, about)
        own, crowd, confidence = (
            None if text is None else parse_probability(text) for text in (probability, self.crowd, self.confidence)
        )
        stated = Belief(own, crowd, parse_options(self.option or ()) or None, confidence=confidence)
        if self.range is None:
            return stated
        title, unit = (about.title, about.unit) if about else ("", None)
        low, high, named = parse_ends(self.range, clock.said_at(at), title, unit)
        if about and not unit:
            refuse_a_unit(named, self.range)
        return stated._replace(low=low, high=high)


@dataclass
class Filters:
    tag: Annotated[Texts, tag_option("--tag", "-t", description="Only with this tag. Repeatable: any of them.")] = None
    not_tag: Annotated[Texts, tag_option(description="Only without this tag. Repeatable.")] = None
    search: Annotated[Text, Option(metavar="WORDS", description="Only with all of these words.")] = None
    since: Annotated[Text, Option(metavar="DAY", description="Only if asked on or after this day.")] = None
    until: Annotated[Text, Option(metavar="DAY", description="Only if asked on or before this day.")] = None
    kind: Annotated[Text, choices(*KINDS, description="Only of this kind")] = None

    @property
    def are_given(self) -> bool:
        return any(vars(self).values())

    def filter(self, *words: str) -> Filter:
        search = " ".join([self.search or "", *words]).strip()
        return Filter(self.tag or (), self.not_tag or (), search, self.since, self.until, self.kind)
