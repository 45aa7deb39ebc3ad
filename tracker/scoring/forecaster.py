"""Name the types of forecaster. The type selects the prior for bias-corrected probabilities ("estimates")."""

from enum import Enum, auto

# A person's estimate rests on this many of the latest questions, so it costs the same in any journal.
RECENT_QUESTIONS = 1_500
MAX_TALLIED = 1_000  # How well the estimates have done is worked out on this many of the latest questions.
MIN_ANSWERS = 10  # Fewer answers than this are not quoted.


class Forecaster(Enum):
    PERSON = auto()  # On their own questions.
    PLAYER = auto()  # On practice questions.
    UNKNOWN = auto()  # A file or a column, which may be a model's.
