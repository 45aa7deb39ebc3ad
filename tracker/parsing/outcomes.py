"""Lists the words that mean a yes, no or ambiguous outcome, whether typed or in a file."""

import re

from tracker.errors import InputError, quoted

YES, NO, AMBIGUOUS = "yes", "no", "ambiguous"
VOID = (AMBIGUOUS, "void")  # These always mean ambiguous, so no option of a choice may have such a name.

_SPELLINGS = {
    YES: "yes y true t 1 win won happened",
    NO: "no n false f 0 loss lose lost",
    AMBIGUOUS: "ambiguous void annulled cancelled canceled tie tied draw partial",
}
OUTCOME_WORDS = {word: outcome for outcome, words in _SPELLINGS.items() for word in words.split()}
# A word on the left means the opposite, or yes, when the title has one on the right.
_UNCLEAR_WITH_TITLE = {
    "win|won|loss|lose|lost": "los[est]|losing|defeated",
    "tied?|draw": "tie|draw",
    "annulled|cancell?ed": "annul|cancel",
}


def check_against_title(word: str, title: str) -> None:
    """Refuse an outcome that the title makes unclear, such as "lost" for "Will we lose?"."""
    for words, in_title in _UNCLEAR_WITH_TITLE.items():
        if re.fullmatch(words, word.strip().lower()) and re.search(rf"\b({in_title})", title.lower()):
            raise InputError(f"{quoted(word)} could mean two things for {quoted(title)}. Say yes, no or ambiguous.")
