"""Defines the choice kind of question, whose forecast (its `Belief`) gives each option a probability.

One option wins. Whatever probability the options leave over goes to "other".
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import pairwise, product

from tracker.errors import InputError, quoted, quoted_list
from tracker.parsing.numbers import check_number, check_probability, format_percent, parse_probability
from tracker.parsing.outcomes import AMBIGUOUS, VOID
from tracker.parsing.text import clean_line, fold_text
from tracker.questions.kinds.base import Kind, Measure
from tracker.questions.records import Belief, Entry, Outcome

OTHER = "other"
RESERVED = (OTHER, *VOID)
MAX_OPTIONS = 100


def remainder(options: Mapping[str, float]) -> float:
    """Return what is left for "other"; below 0 if the options total over 100%. Rounding drops float dust."""
    return round(1 - math.fsum(options.values()), 9) + 0.0


def parse_options(typed: Iterable[str]) -> dict[str, float]:
    options: dict[str, float] = {}
    for text in typed:
        name, equals, chance = text.rpartition("=")
        if not equals:
            raise InputError(f'The option {quoted(text)} has no probability. Write it like "Mill Lane=30".')
        if name in options:
            raise _repeated_option_error(name)
        options[name] = parse_probability(chance)
    return options


def split_options(text: str) -> list[str]:
    """Split `tea=60; coffee=30`. A comma separates options only after a probability, and "0,7" is one probability."""
    return [part for part in re.split(r";|(?<=[\d%]),(?!\d+%?\s*(?:[,;]|$))(?=[^;]*=)", text) if part.strip()]


def _repeated_option_error(name: str) -> InputError:
    return InputError(f"The option {quoted(name)} is given twice. Name each option once.")


class ChoiceKind(Kind):
    name = "choice"
    measure = Measure.OPTIONS
    noun = "choice"
    fields = ("options",)
    how_to_forecast = "--option NAME=PROBABILITY for each option"
    prompt = "Options (name=60; name=30)"
    outcome_prompt = "Outcome (an option, other or ambiguous)"

    def _fill_missing_fields(self, stated: Belief, current: Belief | None) -> Belief:
        options = dict(current.options or {}) if current else {}
        spellings, earlier, named = {name.casefold(): name for name in options}, set(options), set()
        for typed, chance in (stated.options or {}).items():
            name = clean_line(typed, "option's name")
            name = spellings.setdefault(name.casefold(), name)
            if name.casefold() in RESERVED:
                raise InputError(
                    f'An option cannot be named {quoted(name)}. Leave it out: the remainder goes to "other".'
                )
            if name in named:
                raise _repeated_option_error(name)
            named.add(name)
            options[name] = check_probability(chance)
        for name, longer in product(named - earlier, earlier - named):
            if len(name) > 2 and fold_text(longer).startswith(fold_text(name)):
                raise InputError(
                    f"{quoted(name)} may be short for {quoted(longer)}. Give that one in full, or name both."
                )
        if remainder(options) < 0:
            total = f"{(1 - remainder(options)) * 100:.9g}%"
            shown = self.describe(Belief(options=options))
            raise InputError(f"The options total {total}: {shown}. Lower some, to 100% at most.")
        return Belief(options=options)

    def check_history(self, beliefs: Sequence[Belief], options_held: int = 0) -> None:
        names = [list(belief.options or ()) for belief in beliefs]
        if not 2 <= len(names[-1]) <= max(MAX_OPTIONS, options_held):
            raise InputError(f"A choice takes 2 to {MAX_OPTIONS} options, and this has {len(names[-1])}.")
        # Scoring follows an option from one forecast to the next by its place in the list.
        if any(not earlier or later[: len(earlier)] != earlier for earlier, later in pairwise(names)):
            raise InputError("An earlier forecast cannot have options that a later one lacks. Leave out --at.")

    def repair_after_merge(self, entry: Entry) -> Entry:
        """Give each forecast all the earlier options, and the last forecast the option that won."""
        resolution = entry.resolution
        winner = str(resolution.outcome) if resolution and resolution.outcome not in RESERVED else None
        spellings: dict[str, str] = {}
        forecasts = []
        for forecast in entry.forecasts:
            own_options = dict(forecast.belief.options or {})
            chances = {name.casefold(): chance for name, chance in own_options.items()}
            for name in own_options:
                spellings.setdefault(name.casefold(), name)
            if winner and forecast is entry.forecasts[-1]:
                spellings.setdefault(winner.casefold(), winner)
            options = {name: chances.get(key, 0.0) for key, name in spellings.items()}
            forecasts.append(forecast._replace(belief=Belief(options=options)))
        if resolution and winner:
            resolution = resolution._replace(outcome=spellings[winner.casefold()])
        return entry._replace(forecasts=tuple(forecasts), resolution=resolution)

    def repeat_belief(self, history: Sequence[Belief], since: timedelta) -> Belief:
        # In Fatebook, options may be forecast one at a time.
        return next((belief for belief in history if len(belief.options or ()) > 1), history[-1])

    def resolve(self, typed: Outcome, belief: Belief, unit: str | None = None) -> Outcome:
        # A draw or a cancellation may be an option here, or "other".
        return AMBIGUOUS if str(typed).strip().lower() in VOID else self._parse_outcome(typed, belief, unit)

    def _parse_outcome(self, typed: Outcome, belief: Belief, unit: str | None) -> Outcome:
        names = list(belief.options or ())
        text = typed.strip() if isinstance(typed, str) else f"{check_number(typed):.15g}"
        matches = (
            [name for name in (*names, OTHER) if name.casefold() == text.casefold()]
            or [name for name in names if fold_text(name) == fold_text(text)]
            # "no" is an answer to another kind of question, not the start of "North Road".
            or [
                name
                for name in names
                if fold_text(name).startswith(fold_text(text)) and fold_text(text) not in ("y", "yes", "n", "no")
            ]
        )
        if len(matches) == 1 and text:
            return matches[0]
        problem = "could be several options" if matches else "is not an option"
        raise InputError(f"{quoted(text)} {problem}. Say one of {quoted_list(matches or names)}, other or ambiguous.")

    def describe(self, belief: Belief, unit: str | None = None) -> str:
        options = dict(belief.options or {})
        rest = remainder(options)
        if rest > 0:
            options[OTHER] = rest
        return ", ".join(f"{name} {format_percent(chance)}" for name, chance in options.items())

    def abbreviate(self, belief: Belief) -> str:
        name, chance = max((belief.options or {}).items(), key=lambda option: option[1])
        return f"{name if len(name) <= 9 else name[:8].rstrip() + '…'} {format_percent(round(chance, 3))}"

    def probabilities(self, belief: Belief) -> list[float]:
        return list((belief.options or {}).values())

    def answer_keys(self, belief: Belief) -> dict[str, str]:
        # Beside options such as "2" and "3", digits would be taken for the answer itself.
        keys = "bcdfghijm" if any(name[0].isdigit() for name in belief.options or ()) else "123456789"
        return dict(zip(keys, belief.options or (), strict=False)) | {"o": OTHER}
