"""Parses the words and options of a command into an action, without changing the journal.

An action is a plain record of one change to the journal, such as adding or resolving a question. An `Entry` is a
question with its whole history. A `Belief` is what one forecast says: a probability, options or a range.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from tracker import clock
from tracker.actions.options import AddOptions, AgainOptions, ForecastOptions, ResolveOptions, UpdateOptions
from tracker.actions.types import AddAction, AgainAction, ResolveAction, UpdateAction
from tracker.errors import InputError, quoted
from tracker.parsing.day_ranges import asks_for_amount, parse_any_range, parse_day_range
from tracker.parsing.days import MONTH, UNIT
from tracker.parsing.numbers import parse_probability
from tracker.parsing.quantities import needs_converting, require_no_unit, unit_in
from tracker.parsing.question_line import (
    RANGE_SIGN,
    RANGE_WANTED,
    QuestionLine,
    RephraseError,
    asks_for_range,
    doubtful_readings,
    is_a_probability,
    parse_question_line,
    split_forecast_text,
)
from tracker.questions.kinds import KINDS, kind_of
from tracker.questions.kinds.base import Kind
from tracker.questions.kinds.choice import parse_options, split_options
from tracker.questions.records import Belief, Entry, RangePoint
from tracker.questions.rules.postponing import parse_put_off
from tracker.shell import command


class MissingForecastError(InputError):
    """A new question was typed without a forecast.

    `action` holds everything else that was typed. `readings` are other ways to parse the line, each of which takes a
    number in the title as the forecast.
    """

    def __init__(self, action: AddAction, readings: list[QuestionLine], options: AddOptions) -> None:
        self.action, self.readings, self.options = action, readings, options
        advice = [
            f"{line.forecast} may belong to the question. If it is your forecast, type: "
            + _add_command(line.as_words(), options)
            for line in readings
        ]
        if asks_for_range(action.title):
            super().__init__("\n".join(["The range is missing.", *(advice or [RANGE_WANTED])]))
        else:
            example = f"Put it after the question, as in: {command('add', 'Will it rain tomorrow?', 70)}"
            if number := re.search(r" (\d\d)$", action.title):
                example = f"If {number[1]} is your forecast, and not a year or an amount, write {number[1]}%."
            elif options.why:
                example = "If your reason has several words, put quotes around it."
            super().__init__("\n".join(["The probability is missing.", *(advice or [example])]))

    def complete(self, text: str) -> AddAction:
        """Return the action with the forecast in `text` filled in."""
        return complete_forecast(self.action, self.options, text)


def complete_forecast(action: AddAction, options: AddOptions, text: str) -> AddAction:
    """Give a new question a forecast that was typed separately, perhaps with a deadline or a reason."""
    now = clock.reference_time(action.at)
    words, options = replace(options, by=str(action.by) if action.by else None, why=action.why).split_line(text)
    line = split_forecast_text(words, now)
    belief, unit = read_forecast(line.forecast, options, now, title=action.title, unit=options.unit)
    by, why = _deadline_and_reason(line, options, now)
    return action._replace(belief=kind_of(belief).validate_first(belief), unit=unit, by=by, why=why)


def _add_command(words: list[str], options: AddOptions) -> str:
    if any(word.startswith("--") for word in words[:1]):
        return command("add", *options.as_arguments(), "--", *words)
    return command("add", *words, *options.as_arguments())


def read_add(words: Sequence[str], options: AddOptions) -> AddAction:
    """Parse the arguments of `add`. Raise `MissingForecastError` if they hold no forecast."""
    now, has_forecast = clock.reference_time(options.at), options.range is not None or bool(options.option)
    try:
        line = parse_question_line(words, now, has_forecast=has_forecast)
    except RephraseError as error:
        raise InputError(f"{error}\n{_add_command(error.words, options)}") from None
    if options.range and len(words) > 1 and re.search(rf"(?i)\? (?:{MONTH}|{UNIT})(?: \d+)?$", line.title):
        raise InputError("The end of the range seems to have run into the title. Put quotes around the range.")
    belief, unit = read_forecast(line.forecast, options, now, title=line.title, unit=options.unit)
    by, why = _deadline_and_reason(line, options, now)
    tags = (*line.tags, *(options.tag or ()))
    action = AddAction(line.title, belief, by, why, options.at, tags, options.criteria, unit, options.every)
    if belief.is_empty:
        readings = [each for each in doubtful_readings(words, now) if not (each.why and options.why)]
        raise MissingForecastError(action, readings, options)
    return action


def read_update(entry: Entry, words: Sequence[str], options: UpdateOptions) -> UpdateAction:
    """Parse the arguments of `update`. The action's belief is empty if no forecast was given."""
    put_off = parse_put_off(late=options.late, postponed=options.postponed)
    return UpdateAction(entry, *_read_new_forecast(entry, words, options, options.at), options.at, put_off)


def read_again(entry: Entry, words: Sequence[str], options: AgainOptions) -> AgainAction:
    return AgainAction(entry, *_read_new_forecast(entry, words, options, None))


def read_resolve(entry: Entry, words: Sequence[str], options: ResolveOptions) -> ResolveAction:
    """Parse the arguments of `resolve`.

    The outcome is validated but kept as typed, because `resolve_entry` also checks its wording against the title.
    """
    outcome = " ".join(words)
    KINDS[entry.kind].resolve(outcome, entry.belief, entry.unit)
    return ResolveAction(entry, outcome, options.note, options.at)


def _read_new_forecast(
    entry: Entry, words: Sequence[str], options: AgainOptions, at: str | None
) -> tuple[Belief, str | None, str | None]:
    """Return the belief, the deadline and the reason that were typed for an existing question."""
    now = clock.reference_time(at)
    line = split_forecast_text(words, now)
    belief, _ = read_forecast(line.forecast, options, now, title=entry.title, unit=entry.unit, kind=KINDS[entry.kind])
    return belief, *_deadline_and_reason(line, options, now)


def _deadline_and_reason(line: QuestionLine, options: AgainOptions, now: datetime) -> tuple[str | None, str | None]:
    """Return the deadline and the reason, each of which may come from the words or from an option."""
    if len({clock.parse_deadline(each, now) for each in (line.by, options.by) if each is not None}) > 1:
        raise InputError("That gives two deadlines. Leave one out.")
    return options.by or line.by, "\n".join(filter(None, [line.why, options.why])) or None


def read_forecast(
    text: str | None,
    options: ForecastOptions,
    now: datetime,
    *,
    title: str = "",
    unit: str | None = None,
    kind: Kind | None = None,
) -> tuple[Belief, str | None]:
    """Return the belief that some text and options state, and its unit. `kind` is given if the question exists.

    The text may be a probability (`70`), options (`tea=60; coffee=30`) or a range (`4..9 at 90%`).
    """
    probability, named_options, typed_range = None, list(options.option or ()), options.range
    if text is None:
        pass
    elif "=" in text:
        named_options += split_options(text)
    elif not _is_a_range(text, kind):
        probability = parse_probability(text)
    elif typed_range is None:
        typed_range = text
    else:
        raise InputError("That gives two ranges. Leave one out.")

    ends, _, inline_confidence = (typed_range or "").partition(" at ")
    confidences = {
        parse_probability(each) for each in (inline_confidence or None, options.confidence) if each is not None
    }
    if len(confidences) > 1:
        raise InputError("That gives two confidences. Leave one out.")
    crowd = None if options.crowd is None else parse_probability(options.crowd)
    belief = Belief(probability, crowd, parse_options(named_options) or None, confidence=next(iter(confidences), None))
    if typed_range is None:
        return belief, unit
    low, high, unit = _read_range(ends, now, title, unit, kind)
    return belief._replace(low=low, high=high), unit


def _is_a_range(text: str, kind: Kind | None) -> bool:
    if is_a_probability(text):
        return False
    return "low" in kind.fields if kind else bool(re.search(RANGE_SIGN, text))


def _read_range(
    text: str, now: datetime, title: str, unit: str | None, kind: Kind | None
) -> tuple[RangePoint, RangePoint, str | None]:
    if kind and kind.uses_dates:
        return *parse_day_range(text, now), None
    low, high, typed_unit = parse_any_range(text, now, title, unit)
    if isinstance(low, date) and asks_for_amount(title) and not kind:
        raise InputError(f"The title asks for an amount, and {quoted(text)} gives days. Try --range 3..5 --unit days.")
    if unit and not kind and not isinstance(low, date) and needs_converting(unit_in(text), unit):
        raise InputError(f"{quoted(text)} is not in {unit}. Leave --unit out, or give plain numbers.")
    if kind and not unit:
        require_no_unit(typed_unit, text)
    return low, high, unit or typed_unit
