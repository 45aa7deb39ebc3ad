"""The options that say how to read a file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tracker.cli.context import Run, ask, draw
from tracker.cli.options import Text, Texts, choices
from tracker.errors import BadRowsError, InputError, UnsettledError, WhoseForecastsError, listed, quoted
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.formats.reading import Reading


@dataclass
class HowToRead:
    map: Annotated[Texts, Option(metavar="FIELD=COLUMN", description="Which column holds a field. Repeatable.")] = None
    scale: Annotated[Text, choices("percent", "fraction", description="The scale of the probabilities")] = None
    dates: Annotated[Text, choices("dmy", "mdy", description="The order in dates like 03/04/2026")] = None
    right_means: Annotated[Text, choices("happened", "called-it", description='What "right" means below 50%')] = None
    me: Annotated[Text, Option(metavar="NAME", description="Your name, in a file with several people's.")] = None
    sheet: Annotated[Text, Option(metavar="NAME", description="Which sheet of a workbook.")] = None
    encoding: Annotated[Text, Option(metavar="NAME", description="If not UTF-8, UTF-16 or Windows-1252.")] = None
    skip_bad: Annotated[bool, Option("--skip-bad", description="Leave out bad rows, and list them.")] = False
    false_means: Annotated[Text, choices("open", "no", description="What FALSE means before the deadline")] = None
    marks: Annotated[Texts, Option(metavar="MARK=OUTCOME,…", description="In a list: struck=no,🟢=yes,plain=open.")] = (
        None
    )

    def read[T](self, run: Run, work: Callable[[Reading], T]) -> T:
        """Do `work` with these options. On a terminal, ask about what they leave open and do it again."""
        from tracker.cli.import_prompts import settled
        from tracker.formats.reading import Reading

        marks = _pairs([pair for text in self.marks or () for pair in text.split(",")], "--marks", "struck=no")
        reading = replace(Reading(**vars(self)), map=_pairs(self.map or (), "--map", "title=Question"), marks=marks)
        while True:
            try:
                return work(reading)
            except (WhoseForecastsError, UnsettledError, BadRowsError) as doubt:
                if not run.is_interactive:
                    raise
                if isinstance(doubt, WhoseForecastsError):
                    draw(Screen.say, f"The file has forecasts by {listed(doubt.names, most=100)}.")
                    return ask("Which is you", partial(_as_me, work, reading))
                reading = settled(run, reading, doubt)


def _as_me[T](work: Callable[[Reading], T], reading: Reading, name: str) -> T:
    return work(replace(reading, me=name))


def _pairs(texts: Iterable[str], option: str, example: str) -> dict[str, str]:
    pairs = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals or name.strip() in pairs:
            raise InputError(f"{option} {quoted(text)} lacks an = or repeats a name. Try {option} {example}.")
        pairs[name.strip()] = value
    return pairs
