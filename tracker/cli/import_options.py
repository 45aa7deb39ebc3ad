"""Declares the options that say how to parse a file, for `import` and for the scoring commands' `--file`.

`ImportOptions` holds them as typed, and converts them to the `Reading` that the file parsers take.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tracker.cli.context import AppContext
from tracker.cli.options import OptionalText, TextList, choice_option
from tracker.cli.terminal import print_view, prompt
from tracker.errors import AmbiguousFileError, BadRowsError, InputError, WhoseForecastsError, quoted, quoted_list
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.formats.reading import Reading


@dataclass
class ImportOptions:
    map: Annotated[TextList, Option(metavar="FIELD=COLUMN", description="Which column holds a field. Repeatable.")] = (
        None
    )
    scale: Annotated[
        OptionalText, choice_option("percent", "fraction", description="The scale of the probabilities")
    ] = None
    dates: Annotated[OptionalText, choice_option("dmy", "mdy", description="The order in dates like 03/04/2026")] = None
    right_means: Annotated[
        OptionalText, choice_option("happened", "called-it", description='What "right" means below 50%')
    ] = None
    me: Annotated[OptionalText, Option(metavar="NAME", description="Your name, in a file with several people's.")] = (
        None
    )
    sheet: Annotated[OptionalText, Option(metavar="NAME", description="Which sheet of a workbook.")] = None
    encoding: Annotated[OptionalText, Option(metavar="NAME", description="If not UTF-8, UTF-16 or Windows-1252.")] = (
        None
    )
    skip_bad: Annotated[bool, Option("--skip-bad", description="Leave out bad rows, and list them.")] = False
    false_means: Annotated[
        OptionalText, choice_option("open", "no", description="What FALSE means before the deadline")
    ] = None
    marks: Annotated[
        TextList, Option(metavar="MARK=OUTCOME,…", description="In a list: struck=no,🟢=yes,plain=open.")
    ] = None

    def to_reading(self) -> Reading:
        from tracker.formats.reading import Reading

        marks = _parse_pairs([pair for text in self.marks or () for pair in text.split(",")], "--marks", "struck=no")
        return replace(Reading(**vars(self)), map=_parse_pairs(self.map or (), "--map", "title=Question"), marks=marks)

    def read[T](self, ctx: AppContext, operation: Callable[[Reading], T]) -> T:
        """Call `operation` with these options. If the file is ambiguous, ask about it on a terminal and try again."""
        from tracker.cli.import_prompts import prompt_for_reading

        reading = self.to_reading()
        while True:
            try:
                return operation(reading)
            except (WhoseForecastsError, AmbiguousFileError, BadRowsError) as error:
                if not ctx.is_interactive:
                    raise
                if isinstance(error, WhoseForecastsError):
                    print_view(Screen.paragraph, f"The file has forecasts by {quoted_list(error.names, most=100)}.")
                    return prompt("Which is you", partial(_run_as_forecaster, operation, reading))
                reading = prompt_for_reading(ctx, reading, error)


def _run_as_forecaster[T](operation: Callable[[Reading], T], reading: Reading, name: str) -> T:
    return operation(replace(reading, me=name))


def _parse_pairs(texts: Iterable[str], option: str, example: str) -> dict[str, str]:
    """Parse NAME=VALUE texts into a dict. `option` and `example` are for the error message."""
    pairs = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals or name.strip() in pairs:
            raise InputError(f"{option} {quoted(text)} lacks an = or repeats a name. Try {option} {example}.")
        pairs[name.strip()] = value
    return pairs
