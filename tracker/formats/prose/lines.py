"""Parses one line of a list into a `Prediction`: its title, probability, tags and any signs of its outcome.

A "grade" is text that tells the outcome, such as "wrong". A "mark" is a style, symbol or word whose meaning the user
must give. A probability is "set off" if punctuation, a label or a style separates it from the title.
"""

import re
from dataclasses import dataclass, field

from tracker.errors import InputError, quoted
from tracker.formats.prose.grades import Grade, read_grade
from tracker.formats.prose.outline import Headings, Styles
from tracker.formats.tables.outcomes import TICKS
from tracker.parsing.question_line import precedes_a_number
from tracker.parsing.text import MAX_TITLE
from tracker.parsing.titles import SYMBOL, split_probability, split_tags, without_markup

type StyledSpans = list[tuple[str, Styles]]
PERCENT = re.compile(r"\d ?(?:%|percent|per cent)")
_MAX_LINE_LENGTH, _MAX_CANDIDATE_NUMBERS = 5 * MAX_TITLE, 8
_PERCENT_END = re.compile(r"\d ?(?:%|percent|per cent)(?: (?:chance|likely|sure|confident|confidence)\b)?[)\]]?")
_NUMBER_END = re.compile(r"(?<![/\d])\d+(?:\.\d+)?(?![.,/:]?\d)[)\]]?")
_LEADING_MARK = re.compile(
    rf"((?:{SYMBOL})+|\[[^\d\[\]]{{0,20}}\](?!\()|\([^\d()]{{2,20}}\)|[^\W\d][\w ]{{1,14}}(?::| [-–—])(?= )) ?"
)
_TRAILING_MARK = re.compile(rf" ?(?:(?:{SYMBOL})+|[(\[][^\d()\[\]]{{2,20}}[)\]])$")
_LABEL = r"\b(?:my )?(?:confidence|probability|credence|prob|p)(?: ?[:=] ?| )(?=\d[\d.,]* ?%|0?\.\d)"
ROUGH = "~≈"
HEDGE = rf"[<>≤≥{ROUGH}] ?"  # Before a probability that is a bound, or rough.
_SIGN = re.compile(rf"(?:[:(\[–—] ?| - )({HEDGE})\d[\d.]* ?%[^%]*$")
_RESULT_WORDS = r"right|wrong|correct(?:ly)?|incorrect|true|false|came true|hits?|miss(?:es)?"
_TALLY = re.compile(  # This is searched for in lower case.
    rf"\b\d+ (?:\w+ )?(?:{_RESULT_WORDS})\b.*\b(?:\d+(?![\d.]* ?%)|none)\b.*%"  # 3 right and 1 wrong (75%)
    rf"|\b(?:{_RESULT_WORDS}):? \d+\b.*%.*%|%.*\b\d+ (?:\w+ )?(?:{_RESULT_WORDS})\b.*%"  # 70%: 3 right (75%)
    r"|%.*\b\d+ ?(?:/|of|out of) ?\d+\b.*%"  # 70%: 3 of 4 (75%)
    r"|%.{0,25}\b(?:predictions?|bucket|bin|level|guesses)\b.*%"
    rf"|\b\d+ ?(?:/|of|out of) ?\d+ (?:\w+ ){{0,2}}(?:{_RESULT_WORDS})\b"
)
_TITLE_OF_A_TALLY = (
    rf"(?i)(?=\w)(?:[\W\d]|\b(?:{_RESULT_WORDS}|my|of|out|to|at|was|were|overall|total|average|mean|accuracy|brier|log|score"
    r"|rate|calibration|expected|actual|predicted|confidence|predictions?|results?)\b)*"
)


@dataclass(slots=True)
class Prediction:
    """A prediction found in a document. `chance` is its probability as text, and `number` is its line number."""

    title: str
    chance: str
    tags: tuple[str, ...] = ()
    grades: list[Grade] = field(default_factory=list)  # From around the title.
    trailing_words: Grade | None = None  # Words after the probability that are no plain outcome.
    possible_title_mark: Grade | None = None  # The title's last words, which are a mark if other lines use them too.
    styles: Styles = frozenset()  # Over the whole title.
    chance_styles: Styles = frozenset()
    is_bracketed: bool = False
    bound: str = ""  # The probability as it was written, if like ">99%".
    as_written: str = ""  # The title with its marks still on, to match rows that 0.2.0 imported.
    number: int = 0
    text: str = ""
    headings: Headings = ()
    nested: list[Grade] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # The numbers of all its lines, nested ones too.
    problem: str = ""
    criteria: str = ""  # The text between its title and its probability.
    beneath: list[str] = field(default_factory=list)  # What follows it, up to the next prediction or heading.


def visible_text(pieces: StyledSpans) -> str:
    """Join a line's text, leaving out words that were struck out and replaced. A NUL marks the start of a link."""
    if len(pieces) == 1 and not pieces[0][1]:
        return " ".join(pieces[0][0].split())
    is_struck = "struck" in styles_covering(pieces, "".join(words for words, _ in pieces).rpartition(":")[0], 0.5)
    kept = [(words, styles) for words, styles in pieces if is_struck or "struck" not in styles]
    if not any(PERCENT.search(words) for words, _ in kept):  # Only the probability is struck.
        kept = [(words, styles) for words, styles in pieces if (words, styles) in kept or PERCENT.search(words)]
    return " ".join("".join(f"\0{words}" if "link" in styles else words for words, styles in kept).split())


def styles_covering(pieces: StyledSpans, part: str, share: float = 0.8) -> Styles:
    """Return the styles that cover this share of the letters of `part`, or of the line if `part` is not in it."""
    if not any(styles for _, styles in pieces):
        return frozenset()
    letters = [(letter, styles) for words, styles in pieces for letter in words if letter.isalnum() or letter == "%"]
    wanted = "".join(letter for letter in part if letter.isalnum() or letter == "%")
    start = "".join(letter for letter, _ in letters).rfind(wanted)
    covered = [styles for _, styles in (letters[start : start + len(wanted)] if wanted and start >= 0 else letters)]
    return frozenset(
        style for style in frozenset().union(*covered) if sum(style in each for each in covered) > share * len(covered)
    )


def parse_prediction(pieces: StyledSpans, *, allow_no_separator: bool = False) -> Prediction | None:
    """Parse a line. Return None if it has no set-off probability, and raise InputError if it is ambiguous.

    With `allow_no_separator`, a final percentage counts even with no punctuation before it.
    """
    words = without_markup(visible_text(pieces))
    if len(words) > _MAX_LINE_LENGTH or not re.search(r"\d", words):
        return None
    if _TALLY.search(words.lower()):
        raise InputError("It looks like a tally of results, not a prediction.")
    words, leading_grades = _strip_leading_marks(words)
    if not words:
        return None
    words, tags = split_tags(words.replace("\0", "\1")) if len(words) <= MAX_TITLE else (words, ())
    words = words.replace("\1", "\0")
    prediction = _split_at_probability(_with_explicit_separator(words, pieces, allow_no_separator)) or _parse_hedged(
        words
    )
    if not prediction:
        return None
    if re.fullmatch(_TITLE_OF_A_TALLY, prediction.title):
        raise InputError("It looks like a tally of results, not a prediction.")
    if prediction.title.strip("\"“'").lower() in ("yes", "no"):
        raise InputError("It has an answer where the question should be.")
    prediction.as_written = " ".join([*(each.word for each in leading_grades if each.word), prediction.title])
    _strip_trailing_mark(prediction)
    prediction.title, more_tags = split_tags(prediction.title)
    prediction.tags, prediction.grades = tags + more_tags, leading_grades + prediction.grades
    prediction.styles, prediction.chance_styles = (
        styles_covering(pieces, prediction.title),
        styles_covering(pieces, prediction.chance),
    )
    if "struck" not in prediction.styles | prediction.chance_styles and any("struck" in styles for _, styles in pieces):
        prediction.styles |= {"part-struck"}
    return prediction


def _strip_leading_marks(words: str) -> tuple[str, list[Grade]]:
    """Remove leading symbols, checkboxes and outcome words. Return the rest, and what was removed as grades."""
    grades = []
    while front := _LEADING_MARK.match(words):
        grade = Grade("✓") if front[1].lower() == "[x]" else read_grade(front[1].replace("\0", ""))
        # Words in brackets may be the start of the title, as in "[friend] moves house".
        is_a_box = front[1][0] == "[" and (len(front[1]) < 4 or words[front.end() :][:1].isupper())
        is_a_mark = bool(re.match(SYMBOL, front[1])) or (is_a_box and words[front.end() :][:1] != ":")
        if not (grade.outcome or is_a_mark):
            break
        grades.append(grade._replace(remark=""))
        words = without_markup(words[front.end() :].lstrip(":–—- "))
    return words, [each for each in grades if each.outcome or each.word]


def has_a_label(words: str) -> bool:
    """Return whether a probability in the line is named as one, as in "confidence: 70%"."""
    return bool(re.search(_LABEL, words.lower()))


def _with_explicit_separator(words: str, pieces: StyledSpans, allow_no_separator: bool) -> str:
    """Insert punctuation wherever a label or a style sets the probability off."""
    words = re.sub(r"\0(?=\W*\d[\d.]* ?%)", "", words)
    if has_a_label(words):
        words = re.sub(rf"(?i)[,;]? ?([(\[])?{_LABEL}", lambda match: f" {match[1]}" if match[1] else ": ", words)
    words = re.sub(r"^(\d+%) (?=\0?[A-Z])", r"\1: ", words).replace(" –: ", ": ").replace(" -: ", ": ")
    if not (allow_no_separator or any(styles for _, styles in pieces)):
        return words
    last = re.search(r"(\S*\w) (\d[\d.]* ?%)(?=$| ?[^\w\s])", words)
    if last and not precedes_a_number(last[1]):
        is_styled = any(styles and piece.strip() == last[2] for piece, styles in pieces)
        if (allow_no_separator or is_styled) and len(PERCENT.findall(words)) == 1:
            return f"{words[: last.end(1)]}: {words[last.start(2) :]}"
    return words


def _split_at_probability(words: str) -> Prediction | None:
    """Split a line into title, probability and trailing text. Raise InputError if two numbers could fit."""
    ends = [each.end() for each in (_PERCENT_END if PERCENT.search(words) else _NUMBER_END).finditer(words)]
    candidates = []
    for end in ends[:_MAX_CANDIDATE_NUMBERS]:
        head, rest = words[:end].replace("\0", ""), words[end:]
        title, chance = split_probability(head, in_list=True)
        if not chance or not head.startswith(title):
            continue
        prediction = Prediction(title, chance, is_bracketed=head[-1] in ")]")
        if not re.search(rf"[\w*?!~]|{SYMBOL}", re.sub(r"\0[^\0]*?(?=[,)\]]|$)", "", rest)):  # At most, links follow.
            candidates.append(prediction)
            break
        grade = read_grade(rest)
        if grade.outcome:
            prediction.grades.append(grade)
            return prediction
        runs_on = re.match(r" \0?[a-z]", rest) and (prediction.is_bracketed or end != ends[-1])
        if not runs_on or (grade.word and end == ends[-1] and not prediction.is_bracketed):
            prediction.trailing_words = grade
            candidates.append(prediction)
    if len(candidates) > 1 and candidates[0].is_bracketed and not candidates[-1].is_bracketed:
        return candidates[-1]  # As in "Inflation (3%), as measured in May: 70%".
    if len(candidates) > 1:
        raise InputError(
            f"Either {quoted(candidates[0].chance)} or {quoted(candidates[1].chance)} could be the probability."
        )
    title, chance = split_probability(words.replace("\0", ""), in_list=True)
    if chance and not words.replace("\0", "").startswith(title):
        if candidates and not candidates[0].is_bracketed:
            raise InputError(f"Either {quoted(chance)} or {quoted(candidates[0].chance)} could be the probability.")
        return _parse_leading_probability(title, chance)
    return candidates[0] if candidates else None


def _parse_hedged(words: str) -> Prediction | None:
    """Parse a prediction whose probability is approximate, like "~70%", or a bound, like ">99%"."""
    sign = _SIGN.search(words)
    prediction = _split_at_probability(words[: sign.start(1)] + words[sign.end(1) :]) if sign else None
    if sign and prediction and sign[1][0] not in ROUGH:
        prediction.bound = sign[1] + prediction.chance
    return prediction


def _parse_leading_probability(title: str, chance: str) -> Prediction:
    """Parse a line that starts with its probability. Only a plain outcome or a recurring mark can end its title."""
    title, leading_grades = _strip_leading_marks(title)
    prediction = Prediction(title, chance, grades=leading_grades)
    for gap in re.finditer(rf"(?<=[.?!]) | ?(?:[–—→⇒(\[]|[-=]>| -)| ?(?=[{TICKS}])", title):
        grade = read_grade(title[gap.start() :]) if gap.start() else Grade()
        if grade.outcome:
            prediction.title = title[: gap.start()]
            prediction.grades.append(grade)
            break
        if grade.word and grade.remark.strip("([]). ").lower() == grade.word:
            prediction.possible_title_mark = grade._replace(remark=title[gap.start() :])
    return prediction


def _strip_trailing_mark(prediction: Prediction) -> None:
    """Take a symbol, or a plain outcome in brackets, off the end of the title."""
    may_have_one = prediction.title.endswith((")", "]")) or not prediction.title[-1:].isascii()
    ending = _TRAILING_MARK.search(prediction.title[-40:]) if may_have_one else None
    if ending and len(ending[0]) < len(prediction.title):
        grade = read_grade(ending[0])
        if grade.outcome or ending[0][-1] not in ")]":
            prediction.title = prediction.title.removesuffix(ending[0])
            prediction.grades.append(grade._replace(remark=""))
    prediction.title = without_markup(prediction.title)
