"""Defines the exceptions with which tracker refuses a request, and helpers for wording their messages.

Each message names the cause and the fix, and whatever raised it has changed nothing.
"""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from tracker.shell import inline_command

MAX_CANDIDATES = 8


class TrackerError(Exception):
    """Anything that tracker declines to do."""


class InputError(TrackerError, ValueError):
    """Something typed, passed or read from a file cannot be used as it is."""


class JournalError(TrackerError):
    """The journal's file cannot be read or written."""


class DamagedError(JournalError):
    """A file is not a whole tracker journal."""


class UnknownQuestionError(TrackerError, LookupError):
    def __init__(self, question_id: int) -> None:
        super().__init__(f"There is no question #{question_id}. {inline_command('list --all')} shows the ids.")


class WhoseForecastsError(InputError):
    """A file has forecasts by several people, and the user has not said which are theirs."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        super().__init__(f"The file has forecasts by {quoted_list(names)}. Say which are yours with --me NAME.")


class AmbiguousFileError(InputError):
    """A file could be read in several ways.

    `causes` maps each option that would settle an ambiguity to its explanation. `aside` warns of what would stop the
    next attempt.
    """

    def __init__(self, causes: dict[str, str], aside: str = "") -> None:
        self.by_option = causes
        self.causes, self.options = "\n".join([*dict.fromkeys(causes.values()), aside]).strip(), " ".join(causes)
        super().__init__(f"{self.causes}\nSettle it with {self.options}")


class ListMark(NamedTuple):
    """A sign on some lines of an imported list, such as a tick or a strikethrough, that may give their outcome."""

    name: str
    lines: list[tuple[int, str]]  # The number and the text of each that has it.

    @property
    def example(self) -> str:
        number, text = self.lines[0]
        return f"{len(self.lines):,}, such as line {number}: {quoted(text.partition('\n')[0])}"


class UnknownMarksError(AmbiguousFileError):
    """An imported list has marks whose meaning the user must give."""

    def __init__(self, marks: list[ListMark], causes: dict[str, str], aside: str) -> None:
        self.marks = marks
        super().__init__(causes, aside)


class BadRowsError(InputError):
    """Some rows of a file cannot be read. `problems` has a message for each."""

    def __init__(self, problems: list[str], marks: list[ListMark], aside: str) -> None:
        self.problems, self.marks = problems, marks
        which = "that row" if len(problems) == 1 else f"the {len(problems):,} bad rows"
        super().__init__(
            f"{summarize_problems(problems)}\nFix {which}, or take the rest with --skip-bad.\n{aside}".rstrip()
        )


class OldListError(AmbiguousFileError):
    """An imported list has no dates, and looks too old to be from today. `offered` is a suggested day for it."""

    def __init__(self, cause: str, offered: str | None) -> None:
        self.offered = offered
        super().__init__({f"--at {offered or 'DAY'}": cause})


class AmbiguousTextError(InputError):
    """Some typed text has several meanings. `meanings` maps an unambiguous spelling of each to its description."""

    def __init__(self, typed: str, meanings: dict[str, str]) -> None:
        self.typed, self.meanings = typed, meanings
        choices = " or ".join(f"{spelling} ({meaning})" for spelling, meaning in meanings.items())
        super().__init__(f"{quoted(typed)} could mean two things. Write {choices}.")


class UnconfirmedError(InputError):
    """The request may be a mistake, and needs confirming. `to_do` says what going ahead would do."""

    def __init__(self, cause: str, to_do: str) -> None:
        self.cause, self.to_do = cause, to_do
        super().__init__(f"{cause}\nTo {to_do}, add --force.")


class FolderUnavailableError(InputError):
    """The sync folder cannot be used just now."""


class SeveralQuestionsError(InputError):
    """A name could mean any of these questions. `remarks` tells them apart, and some may have been `deleted`."""

    def __init__(
        self, cause: str, titles: dict[int, str], remarks: dict[int, str], deleted: Container[int] = ()
    ) -> None:
        self.cause, self.titles, self.remarks, self.deleted = cause, titles, remarks, deleted
        super().__init__("\n".join([f"{cause} Give the id of one:", *self.lines()]))

    def lines(self) -> list[str]:
        shown = [f"#{number} {quoted(title)} ({self.remarks[number]})" for number, title in self.titles.items()]
        return [*shown[:MAX_CANDIDATES], "and older ones"] if len(shown) > MAX_CANDIDATES else shown


def quoted(value: object, longest: int = 60) -> str:
    """Return a value as a message shows it, cut short so that the message stays a line or two."""
    text = " ".join(str(value).split())
    return f'"{text}"' if len(text) <= longest else f'"{text[: longest - 3]}…"'


def quoted_list(values: Iterable[object], most: int = 12) -> str:
    shown = [quoted(value) for value in values]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def check_choice(value: str, choices: Iterable[str], option: str) -> str:
    """Return `value` in lower case, or refuse it if it is not one of the option's choices."""
    allowed = list(choices)
    if value.lower() not in allowed:
        raise InputError(f"{option} cannot be {quoted(value)}. Choose from: {', '.join(allowed)}.")
    return value.lower()


def summarize_problems(problems: list[str]) -> str:
    """Return one example of each sort of problem, so that fixing one sort does not just uncover the next."""
    firsts: dict[str, str] = {}
    for problem in problems[:1000]:
        firsts.setdefault(re.sub(r'".*"|[\d,]+', "", problem), problem)
    return "\n".join(list(firsts.values())[:5] if len(firsts) > 1 else problems[:3])
