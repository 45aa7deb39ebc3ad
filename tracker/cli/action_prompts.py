"""Prompts for whatever the user left out of `add`, `update`, `again` or `resolve`.

Answers are parsed like command-line arguments, into an action: a plain record of one change to the journal. An `Entry`
is a question with its whole history.
"""

from collections.abc import Callable
from datetime import date

from tracker import clock
from tracker.actions.options import AddOptions, AgainOptions, ResolveOptions, UpdateOptions
from tracker.actions.reader import MissingForecastError, read_add, read_again, read_resolve, read_update
from tracker.actions.types import AddAction, AgainAction, ResolveAction, UpdateAction
from tracker.cli.terminal import print_view, prompt, prompt_key, skip_if_empty
from tracker.errors import InputError, quoted
from tracker.parsing.days import format_day
from tracker.parsing.deadlines import deadline_in_title
from tracker.parsing.text import clean_note, clean_tags
from tracker.questions.kinds import KINDS
from tracker.questions.records import Entry
from tracker.questions.rules.postponing import PutOff, needs_reason
from tracker.views.screen import Screen

_HOW_TO_FORECAST = "Say how likely it is (70), or give options (tea=60; coffee=30) or a range (4..9)."


def prompt_question(options: AddOptions) -> AddAction:
    """Ask for a whole new question, part by part."""

    def read(line: str) -> AddAction | MissingForecastError:
        try:
            return read_add(*options.split_line(line))
        except MissingForecastError as missing:
            return missing

    answer = prompt("Question", read)
    action = prompt_missing_forecast(answer) if isinstance(answer, MissingForecastError) else answer
    if action.by is None and not isinstance(action.belief.low, date):
        in_title = deadline_in_title(action.title, clock.reference_time(action.at))
        action = action._replace(by=prompt_deadline(format_day(in_title) if in_title else "none", action.at))
    return action._replace(
        tags=action.tags or prompt("Tags (optional)", clean_tags),
        why=action.why or prompt("Why (optional)", clean_note),
        criteria=action.criteria or prompt("Criteria (optional)", clean_note),
    )


def prompt_missing_forecast(missing: MissingForecastError) -> AddAction:
    """Ask whether a number in the title is the forecast, and if it is not, ask for one."""
    for line in missing.readings:
        keys = {"f": f"my forecast for {quoted(line.title, 50)}", "q": "part of the question"}
        if prompt_key(f"What is {line.forecast}?", keys) == "f":
            return read_add(line.as_words(), missing.options)
    print_view(Screen.paragraph, missing.action.title, "bold")
    print_view(Screen.paragraph, _HOW_TO_FORECAST, "dim")
    return prompt("Probability", missing.complete)


def prompt_deadline(default: str, at: str | date | None = None, label: str = "Deadline") -> str | date | None:
    """Return the deadline that is typed, which may be "none", or None to take the default that is shown."""
    now = clock.reference_time(at)
    return prompt(f"{label} [{default}]", skip_if_empty(lambda text: clock.parse_deadline(text, now) or "none"))


def prompt_update(entry: Entry, options: UpdateOptions, label: str | None = None) -> UpdateAction | None:
    """Ask for a new forecast on an open question. Return None if the answer is empty."""
    return _prompt_new_forecast(entry, label, lambda line: read_update(entry, *options.split_line(line)))


def prompt_again(entry: Entry, options: AgainOptions, label: str) -> AgainAction | None:
    """Ask for the forecast with which to repeat a question. Return None if the answer is empty."""
    return _prompt_new_forecast(entry, label, lambda line: read_again(entry, *options.split_line(line)))


def _prompt_new_forecast[A: (UpdateAction, AgainAction)](
    entry: Entry, label: str | None, read: Callable[[str], A]
) -> A | None:
    kind = KINDS[entry.kind]

    def read_and_check(line: str) -> A:
        action = read(line)
        kind.complete_belief(action.belief, entry.belief)
        return action

    return prompt(label or kind.prompt, skip_if_empty(read_and_check))


def prompt_put_off(entry: Entry, action: UpdateAction, *, has_run_out: bool) -> UpdateAction | None:
    """Complete an update by asking for a new deadline, and why it moved, where those are needed.

    `has_run_out` says that the old deadline has come. Return None if the user does not know the outcome yet.
    """
    from tracker.actions.apply import new_deadline

    if action.by is None and (has_run_out or action.put_off) and not KINDS[entry.kind].uses_dates:
        action = action._replace(by=prompt_deadline("1w", action.at, "New deadline") or "1w")
    if action.put_off or not needs_reason(entry, *new_deadline(entry, action)):
        return action
    assert entry.due
    keys = {
        "l": "it is late: NO, and ask it again",
        "y": "it came true: YES, and ask it again",
        "p": "the event was postponed, or the day was only a reminder",
        "s": "I don't know yet",
    }
    key = prompt_key(f"{entry.title}\nThe deadline is {format_day(entry.due)}. Why put it off?", keys)
    reason = {"l": PutOff.LATE, "y": PutOff.CAME_TRUE, "p": PutOff.POSTPONED}.get(key)
    return action._replace(put_off=reason) if reason else None


def prompt_outcome(entry: Entry, options: ResolveOptions, start: str = "") -> ResolveAction | None:
    """Ask what happened, or return None if the answer is empty. `start` is what was already typed of the answer."""
    read = skip_if_empty(lambda line: read_resolve(entry, *options.split_line(line)))
    return prompt(KINDS[entry.kind].outcome_prompt, read, start)


def require_answer[T](answer: T | None) -> T:
    """Return the answer to a prompt, or cancel the command if it was empty."""
    if answer is None:
        raise InputError("Nothing was changed.")
    return answer
