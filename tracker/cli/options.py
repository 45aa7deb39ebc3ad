"""Arguments and options that several commands share. A dataclass becomes one option for each field."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Any

from typer import Argument, Option

from tracker import clock
from tracker.cli import completion
from tracker.parsing.day_ranges import parse_any_range
from tracker.parsing.numbers import parse_probability
from tracker.parsing.quantities import require_no_unit
from tracker.parsing.question_line import RANGE_SIGN
from tracker.questions.filters import Filter
from tracker.questions.kinds import KINDS
from tracker.questions.kinds.choice import parse_options
from tracker.questions.records import Belief, Entry
from tracker.questions.rules.recurrence import RECURRENCES

# Typer does not look inside a `type` alias, so the aliases of options are plain assignments.
OptionalText = str | None
TextList = list[str] | None


def choice_option(*words: str, description: str) -> Any:
    return Option(metavar="WORD", description=f"{description}: {', '.join(words)}.", autocompletion=lambda: list(words))


def tag_option(*names: str, description: str) -> Any:
    return Option(*names, metavar="TAG", description=description, autocompletion=completion.complete_tags)


Probability = Annotated[TextList, Argument(metavar="PROBABILITY", description="Such as 70, 70%, 0.7, 7/10 or 7:3.")]
By = Annotated[
    OptionalText, Option("--by", "--due", metavar="DAY", description="The deadline: friday, 2w, 15 March, none.")
]
At = Annotated[OptionalText, Option(metavar="WHEN", description="The day or ISO time, if it was earlier.")]
Why = Annotated[OptionalText, Option(metavar="TEXT", description="Your reason.")]
Criteria = Annotated[OptionalText, Option(metavar="TEXT", description="What will count as an answer.")]
Unit = Annotated[OptionalText, Option(metavar="TEXT", description="What a range measures, such as hours.")]
NewTags = Annotated[TextList, tag_option("--tag", "-t", description="Add a tag. Repeatable.")]
Every = Annotated[OptionalText, choice_option(*RECURRENCES, "none", description="Ask it afresh every")]
DryRun = Annotated[bool, Option("--dry-run", description="Show what would happen, and change nothing.")]
Force = Annotated[bool, Option("--force", description="Replace the file if it exists.")]
Output = Annotated[OptionalText, Option("--output", "-o", metavar="FILE", description="Where to write.")]


def join_words(words: TextList) -> str | None:
    return " ".join(words) if words else None


@dataclass
class ForecastOptions:
    """The parts of a forecast besides a plain probability."""

    option: Annotated[TextList, Option(metavar="NAME=P", description="An option of a choice. Repeatable.")] = None
    range: Annotated[
        OptionalText, Option(metavar="LOW..HIGH", description="A quantity or a day: 4..9, 12±4, March..May.")
    ] = None
    confidence: Annotated[OptionalText, Option(metavar="P", description="In the range; 80% at first unless given.")] = (
        None
    )
    crowd: Annotated[OptionalText, Option(metavar="P", description="What a market or a friend says.")] = None

    def belief(self, probability: str | None = None, at: str | None = None, about: Entry | None = None) -> Belief:
        """Parse the options into a belief. `about` is the question, if it already exists."""
        if about and about.belief.low is not None and self.range is None and re.search(RANGE_SIGN, probability or ""):
            return replace(self, range=probability).belief(None, at, about)
        own, crowd, confidence = (
            None if text is None else parse_probability(text) for text in (probability, self.crowd, self.confidence)
        )
        stated = Belief(own, crowd, parse_options(self.option or ()) or None, confidence=confidence)
        if self.range is None:
            return stated
        title, unit = (about.title, about.unit) if about else ("", None)
        low, high, named = parse_any_range(self.range, clock.reference_time(at), title, unit)
        if about and not unit:
            require_no_unit(named, self.range)
        return stated._replace(low=low, high=high)


@dataclass
class FilterOptions:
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
