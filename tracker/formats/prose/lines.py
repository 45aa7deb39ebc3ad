"""One prediction on one line: its probability set off at either end, and perhaps its outcome after."""

import re
from typing import NamedTuple

from tracker.formats.tables.outcomes import is_outcome
from tracker.parsing.text import MAX_TITLE
from tracker.parsing.titles import title_and_chance, title_and_tags

_TICK = r"[✓✔✅☑✗✘✕✖❌]\ufe0f?"
_REMARK = r"[.!]?(?: (?:\(.*\)|[-–—] .*)|(?<=[a-z]{2}), .*)?"
_PLAIN = "yes|no|true|false|right|wrong|correct|incorrect|ambiguous"
# Straight after the probability, any word for an outcome will do. After the title's words, only a plain one.
_ENDINGS = (
    rf"(?P<rest>.*[\d%)\]])[ .,;:=>→–—-]*[(\[]?(?P<word>{_TICK}|(?<![\d%])[^\W\d]{{2,}})[)\]]?{_REMARK}",
    rf"(?P<rest>.*?\S)(?: ?(?:[–—→(\[]|[-=]>| -) ?|(?<=\?) | ?(?={_TICK}))"
    rf"(?P<word>{_TICK}|{_PLAIN})[)\]]?{_REMARK}",
)
_LABEL = r"(?i)(?:(?<=[.?!])|[,;]| [-–—]) (?:confidence|probability|credence)$"
_BOXES = {"[x]": "✓", "[ ]": "open", "[]": "open"}


class Prediction(NamedTuple):
    title: str
    chance: str
    outcome: str
    tags: tuple[str, ...]


def without_bullet(words: str) -> str:
    return re.sub(r"^(?:[•·◦‣▪–]|[a-z][.)]|\(\d+\)|\d+[.)](?= )) +", "", " ".join(words.split()))


def read_line(words: str) -> Prediction | None:
    if len(words) > MAX_TITLE or not re.search(r"\d", words):
        return None
    outcome = ""
    if box := re.match(rf"(\[[ xX]?\]|{_TICK}) ?(.+)", words):
        outcome, words = _BOXES.get(box[1].lower(), box[1]), box[2]
    elif label := re.match(rf"({_PLAIN.upper()}): (.+)", words):
        outcome, words = label.groups()
    words, tags = title_and_tags(re.sub(r"^(\d+%) (?=[A-Z])", r"\1: ", words))
    endings = (found for pattern in _ENDINGS if (found := re.fullmatch(pattern, words, re.I)))
    readings = [(each["rest"], each["word"]) for each in endings if is_outcome(each["word"])]
    for rest, word in (*readings, (words, outcome)):
        title, chance = title_and_chance(rest)
        # In "60%: I read 12 no", the outcome does not follow the probability.
        if chance and not (word != outcome and rest.endswith(title) and re.fullmatch(r" \w+", words[len(rest) :])):
            title, more_tags = title_and_tags(re.sub(_LABEL, "", title))
            return Prediction(title, chance, word, tags + more_tags)
    return None
