"""Load the table of facts behind the practice questions, and define how each topic is asked about.

`make facts` builds the table, `facts.csv`.
"""

import csv
import math
import zlib
from bisect import bisect_left
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Topic(NamedTuple):
    """A quantity that facts measure, such as area, with the templates for questions about it."""

    subject: str
    source: str
    comparing: str  # A yes/no question, whose answer is YES if the first fact has the greater value.
    estimating: str  # A question that asks for a range.
    unit: str | None
    tie: float  # Two values this close are a near tie...
    tie_share: float = 0.1  # ...and so are two within this share of the greater.
    plausible: tuple[float, float] = (-math.inf, math.inf)  # Beyond these, an answer is in the wrong unit.


_FACTBOOK, _GEONAMES, _ELEMENTS = "CIA World Factbook", "GeoNames", "mendeleev"
TOPICS = {
    "area": Topic("land", _FACTBOOK, "Is {} larger than {}?", "What is the total area of {}?", "km²", 0),
    "peak": Topic(
        "land",
        _FACTBOOK,
        "Is the highest point of {} higher than that of {}?",
        "How high is the highest point of {}?",
        "metres",
        50,
    ),
    "population": Topic(
        "people",
        "UN World Population Prospects 2024",
        "In 2020, did {} have more people than {}?",
        "How many million people lived in {} in 2020?",
        "million",
        0,
        plausible=(0, 10_000),
    ),
    "distance": Topic(
        "cities",
        _GEONAMES,
        "As the crow flies, is it further from {} than from {}?",
        "As the crow flies, how far is it from {}?",
        "km",
        100,
    ),
    "equator": Topic(
        "cities", _GEONAMES, "Is {} further from the equator than {}?", "How far is {} from the equator?", "km", 100
    ),
    "film": Topic(
        "films",
        "Wikidata",
        "Did the film {} come out later than {}?",
        "In which year did {} come out?",
        None,
        2,
        0,
        (1800, 2200),
    ),
    "melting": Topic(
        "elements",
        _ELEMENTS,
        "Does {} melt at a higher temperature than {}?",
        "At what temperature does {} melt?",
        "°C",
        15,
    ),
    "density": Topic("elements", _ELEMENTS, "Is {} denser than {}?", "How dense is {}, where water is 1?", "g/cm³", 0),
}
SUBJECTS = list(dict.fromkeys(topic.subject for topic in TOPICS.values()))


class Fact(NamedTuple):
    """The value of one topic for one thing, such as the area of France."""

    topic: Topic
    name: str
    value: float
    key: str  # Stays the same when the table is built again.
    rank: float  # The share of its topic's facts that have a lower value.

    def is_near(self, other: Fact) -> bool:
        """Return whether the two values are too close for a fair comparison."""
        greater = max(abs(self.value), abs(other.value))
        return abs(self.value - other.value) <= max(self.topic.tie, self.topic.tie_share * greater)


@cache
def read_facts() -> tuple[Fact, ...]:
    with Path(__file__).with_name("facts.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    values = {topic: sorted(float(value) for measure, _, value in rows if measure == topic) for topic in TOPICS}
    facts = []
    for measure, name, value in rows:
        rank = bisect_left(values[measure], float(value)) / len(values[measure])
        facts.append(Fact(TOPICS[measure], name, float(value), f"{zlib.crc32((measure + name).encode()):08x}", rank))
    return tuple(facts)
