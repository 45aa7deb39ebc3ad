"""Draw practice questions at random: a range to estimate for one fact, or a comparison of two.

Answering reveals a fact's value, so the least used facts come first. A comparison is harder the smaller its gap, which
is the difference between the two facts' percentile ranks.
"""

import math
import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from random import Random
from typing import NamedTuple

from tracker import clock
from tracker.actions.options import ForecastOptions
from tracker.actions.reader import read_forecast
from tracker.errors import InputError, check_choice
from tracker.practice.facts import SUBJECTS, Fact, Topic, read_facts
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Outcome, as_number

UID_PREFIX = "practice-"
ASKED_KINDS = ("binary", "range")
FIRST_GAP, NARROWEST_GAP, WIDEST_GAP, CLOSER = 0.15, 0.01, 0.9, 0.85  # A right answer multiplies the gap by CLOSER.
CANDIDATES = 5  # Several first facts are tried, as one of middling rank has no distant partner.
_SPELLINGS = {"million": "million|m", "metres": "metres|meters|m", "km²": "km²|km2", "°C": "°?c"}


class PracticeQuestion(NamedTuple):
    """A question about one fact, or one that compares two."""

    facts: tuple[Fact, ...]

    @property
    def topic(self) -> Topic:
        return self.facts[0].topic

    @property
    def kind(self) -> str:
        return "binary" if self.facts[1:] else "range"

    @property
    def unit(self) -> str | None:
        return None if self.facts[1:] else self.topic.unit

    @property
    def title(self) -> str:
        form = self.topic.comparing if self.facts[1:] else self.topic.estimating
        return form.format(*(fact.name for fact in self.facts))

    @property
    def outcome(self) -> Outcome:
        first, *other = self.facts
        return ("yes" if first.value > other[0].value else "no") if other else first.value

    @property
    def truth(self) -> str:
        """Return the sentence that reveals the true values and their source."""
        say = KINDS["range"].describe_outcome
        values = "; ".join(f"{fact.name}: {say(fact.value, self.topic.unit)}" for fact in self.facts)
        return f"{values[0].upper()}{values[1:]}. Source: {self.topic.source}."

    def read(self, text: str) -> Belief:
        """Parse a typed answer, which may include the question's unit."""
        kind, unit = KINDS[self.kind], _SPELLINGS.get(self.unit or "", re.escape(self.unit or ""))
        bare = re.sub(rf"(?i)(?<=\d) ?(?:{unit})(?![a-z])", "", text) if unit else text
        belief = kind.validate_first(read_forecast(bare, ForecastOptions(), clock.now(), kind=kind)[0])
        least, most = self.topic.plausible
        if belief.low is not None and not least <= as_number(belief.low) <= as_number(belief.high) <= most:
            raise InputError(f"Give {'millions, such as 5..20' if self.unit else 'whole years, such as 1990..1999'}.")
        return belief

    def share_held(self, belief: Belief) -> float:
        """Measure a range's width as the share of all the topic's answers that fall inside it."""
        values = [fact.value for fact in read_facts() if fact.topic is self.topic]
        return sum(as_number(belief.low) <= value <= as_number(belief.high) for value in values) / len(values)

    def new_uid(self) -> str:
        """Return a uid that names the facts, so that the saved answers record which facts have been used."""
        return UID_PREFIX + "-".join([*(fact.key for fact in self.facts), secrets.token_hex(3)])


def sample_questions(
    answered_uids: Iterable[str],
    kind: str | None,
    subject: str | None,
    random: Random,
    recent_results: Callable[[], Iterable[bool]] = tuple,
) -> Iterator[PracticeQuestion]:
    """Yield questions without end, alternating kinds unless one is given.

    `recent_results` returns whether each comparison so far was answered correctly, oldest first.
    """
    kinds = [check_choice(kind, ASKED_KINDS, "--kind")] if kind else ASKED_KINDS
    subjects = [check_choice(subject, SUBJECTS, "--subject")] if subject else SUBJECTS
    facts = [fact for fact in read_facts() if fact.topic.subject in subjects]
    uses = Counter(key for uid in answered_uids for key in uid.split("-"))

    def draw(kind: str) -> PracticeQuestion:
        least_used_first = sorted(facts, key=lambda fact: (uses[fact.key], random.random()))
        chosen = (
            random.sample(_choose_pair(least_used_first, uses, next_rank_gap(recent_results())), 2)
            if kind == "binary"
            else least_used_first[:1]
        )
        uses.update(fact.key for fact in chosen)
        return PracticeQuestion(tuple(chosen))

    return map(draw, cycle(kinds))


def next_rank_gap(results: Iterable[bool]) -> float:
    """Return the gap for the next comparison. It narrows after a right answer, and is stable at 75% right."""
    gap = FIRST_GAP
    for is_right in results:
        gap = min(max(gap * (CLOSER if is_right else CLOSER**-3), NARROWEST_GAP), WIDEST_GAP)
    return gap


def _choose_pair(least_used_first: list[Fact], uses: Counter[str], gap: float) -> tuple[Fact, Fact]:
    """Return two little-used facts of one topic, whose ranks are about `gap` apart and which are no near tie."""

    def cost(pair: tuple[Fact, Fact]) -> float:
        return abs(math.log(abs(pair[0].rank - pair[1].rank) / gap)) + uses[pair[1].key]

    least_used = [fact for fact in least_used_first[:CANDIDATES] if uses[fact.key] == uses[least_used_first[0].key]]
    pairs = ((fact, other) for fact in least_used for other in least_used_first if other.topic is fact.topic)
    return min((pair for pair in pairs if not pair[0].is_near(pair[1])), key=cost)
