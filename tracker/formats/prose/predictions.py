"""Finds the predictions among a document's paragraphs, headings and list items.

A list item with a percentage that cannot be parsed is kept with its `problem` set, so that it is reported rather than
lost. A "grade" is text that tells a prediction's outcome, such as "wrong", and a "mark" is a style, symbol or word that
may stand for one. A probability is "set off" if punctuation or a label separates it from the title.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from tracker.errors import InputError, quoted
from tracker.formats.prose.grades import Grade, heading_marks, heading_outcome, read_grade
from tracker.formats.prose.lines import (
    HEDGE,
    PERCENT,
    Prediction,
    StyledSpans,
    has_a_label,
    parse_prediction,
    visible_text,
)
from tracker.formats.prose.outline import UNSTYLED, Block, TextLine
from tracker.formats.tables import headers
from tracker.parsing.numbers import parse_probability
from tracker.parsing.titles import BULLET, without_markup

MAX_HEADING_TAG_LENGTH = 60
_DOTS = r"^(?:\.\.\.+|…) ?| ?(?:\.\.\.+|…|:)$"
_ENDS_MID_SENTENCE = r"(?:,|\b(?:a|an|the|and|or|of|to|in|on|at|by|for|with|from|that|than|is|be|will))$"
_DASHED = r"(?<!%) [-–—] (?=\d+%)"
_SEVERAL_SENTENCES = r"[a-z]{2}[.!?] [A-Z]"
_YES_NO_PREFIX = re.compile(r"(?i)(yes|no)[,;]? (?=\(?\d)")
_TITLE_LABEL = re.compile(r"(?i)^(?:prediction|claim) ?#?\d*: ")
_MAX_WRAPPED_LINES = 30
_NOT_SET_OFF = 'No probability is set off in it. Write it like "It rains tomorrow: 70%".'


@dataclass
class _Statement:
    """A line and its continuation lines, with the prediction parsed from them (`found`) or the parse error."""

    block: Block
    lines: list[TextLine]
    found: Prediction | None
    problem: str

    @cached_property
    def words(self) -> str:
        return visible_text(_join_spans(self.lines))

    @property
    def plain_words(self) -> str:
        """The words without the NULs that mark where links start."""
        return self.words.replace("\0", "")

    @property
    def is_listed(self) -> bool:
        is_an_item = self.block.is_item and self.lines[0] is self.block.lines[0]
        return is_an_item or (not self.block.is_heading and bool(re.match(BULLET, self.lines[0].text.lstrip("_*"))))


class PredictionFinder:
    """Walks a document's blocks in order, and collects what it finds in `predictions`."""

    def __init__(self, blocks: list[Block], *, only_listed: bool) -> None:
        """Find the predictions. With `only_listed`, lines outside lists are taken for prose."""
        self.predictions: list[Prediction] = []
        statements = _reparse_in_majority_style([each for block in blocks for each in _split_statements(block)])
        chances = [(each.found.chance, each.is_listed) for each in statements if each.found]
        self._has_percents = any(
            PERCENT.search(each.found.chance if each.found else each.words)
            for each in statements
            if each.found or each.is_listed
        )
        self._is_a_list = 2 * sum(is_listed for _, is_listed in chances) > len(chances)
        self._only_listed = only_listed
        self._prediction_by_block: dict[Block, Prediction] = {}  # The last prediction in each block.
        self._title_prefixes: dict[Block, str] = {}  # The text that a block's nested items may continue.
        self._ellipsis_prefix = ""  # The text that a line starting with "…" continues.
        self._subject: _Statement | None = None  # The title for a following "Probability:" line.
        self._prose: list[_Statement] = []  # The plain text since the last heading or prediction.
        self._above: Prediction | None = None  # The last prediction under the present heading.
        self._section_outcome = ""  # A bare "Correct" or "WRONG" that opens the present section.
        self._previous: _Statement | None = None
        self._grade_target: Prediction | None = None  # The prediction for a following "Outcome:" line.
        for statement in statements:
            if statement.block.is_heading:
                self._prose, self._above, self._section_outcome = [], None, ""
            self._process_statement(statement)
            if self._above and statement.lines[0].number not in self._above.numbers:
                self._above.beneath.append(statement.plain_words)
            self._previous = statement

    def _process_statement(self, statement: _Statement) -> None:
        """Handle a statement as a section label, a probability line, a grade, a prediction or ordinary text."""
        block, words, prediction = statement.block, statement.words, statement.found
        if re.match(r"\[-\] ", words):  # A task that was called off.
            return
        # If the document uses percentages, ignore whole numbers, and decimals outside lists.
        if prediction and self._has_percents and not PERCENT.search(prediction.chance):
            prediction = prediction if statement.is_listed and not prediction.chance.isdigit() else None
        owner = self._prediction_by_block.get(block) if self._is_within_an_item(statement) else None
        owner = owner or (self._prediction_by_block.get(block.parent) if block.parent else None)
        if block.is_heading and not read_grade(words).is_labelled:
            self._grade_target = None
        if not owner and self._is_a_section_label(statement):
            self._section_outcome, self._above = words.strip(": ").lower(), None
            return
        if self._consume_probability_line(statement, words) or self._consume_grade(statement, words, owner):
            return
        if prediction and not self._is_prose(statement, prediction):
            self._add_prediction(statement, self._inherit_from_parent(statement, prediction))
        elif owner:
            self._attach_grade(statement, owner, Grade(remark=statement.plain_words))
        elif PERCENT.search(words) and (statement.is_listed or self._is_among_predictions(statement)):
            self._add_prediction(statement, Prediction("", "", problem=statement.problem or _NOT_SET_OFF))
        else:
            self._title_prefixes[block] = self._ellipsis_prefix = without_markup(statement.plain_words)
            self._prose.append(statement)
            if block.is_heading and heading_outcome(words):  # "Pending" or "Wrong (3)" is no title.
                self._subject = None
                return
            is_under_a_heading = self._subject and self._subject.block.is_heading
            is_named = _TITLE_LABEL.match(words) and words.partition(":")[2].strip()
            if (
                block.is_heading
                or is_named
                or not is_under_a_heading
                or (statement.is_listed and not _is_a_field(words))
            ):
                self._subject = statement

    def _is_a_section_label(self, statement: _Statement) -> bool:
        """Return whether a line is a lone outcome, like "Correct:", that applies to the predictions below it.

        The first such label must come before any prediction under its heading, or it would be that prediction's grade.
        """
        is_bare = not (statement.is_listed or statement.block.is_heading or read_grade(statement.words).is_labelled)
        return (
            is_bare
            and bool(heading_outcome(statement.words.rstrip(":")))
            and bool(self._section_outcome or not self._grade_target)
        )

    def _is_within_an_item(self, statement: _Statement) -> bool:
        return statement.block.is_item and not statement.is_listed

    def _is_among_predictions(self, statement: _Statement) -> bool:
        """Return whether a short line that is no list item shares its block with a prediction."""
        is_long = len(statement.lines) > 1 or re.search(_SEVERAL_SENTENCES, statement.words)
        return statement.block in self._prediction_by_block and not is_long and not self._only_listed

    def _is_prose(self, statement: _Statement, prediction: Prediction) -> bool:
        """Return whether a line that parsed as a prediction is more likely an ordinary sentence with a number in it."""
        if statement.is_listed or statement.block.is_heading:
            return False
        if self._only_listed:
            return True
        has_sentences = bool(re.search(_SEVERAL_SENTENCES, prediction.title))
        if _has_clear_separator(statement):
            return bool(prediction.trailing_words) and (has_sentences or self._is_a_list or len(statement.lines) > 1)
        if prediction.grades:
            return False
        return (
            has_sentences
            or self._is_a_list
            or len(statement.lines) > 1
            or bool(
                prediction.trailing_words and (PERCENT.search(prediction.title) or not prediction.trailing_words.word)
            )
        )

    def _consume_probability_line(self, statement: _Statement, words: str) -> bool:
        """If the line is like "Probability: 30%", add a prediction titled by the text above and return True."""
        name, _, value = (part.strip() for part in statement.plain_words.partition(":"))
        side = _YES_NO_PREFIX.match(value)
        value = value[side.end() :] if side else value
        if self._only_listed or name.count(" ") > 3 or not re.match(rf"\(?(?:{HEDGE}| )?\.?\d", value):
            return False
        if not (headers.normalize_header(name) and headers.is_field_name("probability", name)):
            return False
        subject = self._subject
        if subject and statement.block.parent and subject.block is not statement.block.parent:
            subject = _Statement(statement.block.parent, statement.block.parent.lines, None, "")
        if (
            not subject
            or subject.block in self._prediction_by_block
            or (re.match(r"(?i)(?:title|question):", subject.words) and not statement.block.parent)
        ):
            raise InputError(
                f"Line {statement.lines[0].number} has a probability with no question, as in YAML, which tracker "
                'cannot read.\nWrite each prediction like "It rains tomorrow: 70%", or save the file as CSV or JSON.'
            )
        lines = [*subject.lines, TextLine(statement.lines[0].number, [(f": {value}", UNSTYLED)])]
        whole = _parse_statement(subject.block, lines)
        if side and len(PERCENT.findall(value)) > 1:
            whole = replace(whole, found=None, problem=f"{quoted(words)} has two probabilities. Keep one.")
        elif re.search(r"(?i)% (?:yes|no)$", value):
            whole = replace(whole, found=None, problem=f"{quoted(words)} may end in your answer, or in the outcome.")
        elif side and whole.found and not _agrees_with_side(whole.found.chance, side[1]):
            whole = replace(whole, found=None, problem=f"{quoted(words)} may give the chance of YES, or of NO.")
        prediction = whole.found or Prediction("", "", problem=whole.problem or _NOT_SET_OFF)
        self._collect_criteria(prediction, subject)
        self._add_prediction(whole, prediction)
        self._subject = None
        return True

    def _collect_criteria(self, prediction: Prediction, subject: _Statement) -> None:
        """Store the text around the title, up to the probability line, as the prediction's resolution criteria."""
        start = subject.block.lines[0].number
        own = [each for each in self._prose if each.lines[0].number >= start]
        others = [each for each in own if each.lines[0] not in subject.lines]
        prediction.criteria = "\n".join(each.plain_words for each in others)
        prediction.numbers += [line.number for each in others for line in each.lines]
        if self._above and own:
            del self._above.beneath[-len(own) :]

    def _consume_grade(self, statement: _Statement, words: str, owner: Prediction | None) -> bool:
        """If the line may give an earlier prediction's outcome, attach it to that prediction and return True.

        `owner` is the prediction that the line is nested under, if any.
        """
        opens_with_a_name = re.match(r"\W*\w+\W*:", words)
        if not owner and (not self._grade_target or (statement.found and not opens_with_a_name)):
            return False
        if not owner and re.match(r"\W*\w+\W+\d[\d./% ]*$", words):  # As in "Right: 12", which is a tally.
            return False
        last = self._previous
        follows = bool(last and last.found is self._grade_target and (not last.block.is_item or _is_quoted(last)))
        grade = read_grade(without_markup(words))
        stands_alone = len(words.split()) <= 3 and not statement.is_listed and not words.endswith(":")
        is_a_question = statement.found and _has_clear_separator(statement) and " " in statement.found.title
        if statement.found and not (grade.is_labelled or (grade.outcome and not is_a_question)):
            return False
        if owner or grade.is_labelled or (grade.outcome and (follows or stands_alone)):
            self._attach_grade(statement, owner or self._grade_target, grade)
            return True
        return False

    def _attach_grade(self, statement: _Statement, owner: Prediction | None, grade: Grade) -> None:
        assert owner
        owner.nested.append(grade)
        owner.beneath.append(statement.plain_words)
        self._prediction_by_block.setdefault(statement.block, owner)  # What is nested in a note is part of it.
        owner.numbers += [line.number for line in statement.lines]

    def _inherit_from_parent(self, statement: _Statement, prediction: Prediction) -> Prediction:
        """Add the parent item's text to a prediction: as the start of its title if it continues that, or as a tag."""
        parent, has_dots = statement.block.parent, prediction.title.startswith(("...", "…"))
        lead = self._title_prefixes.get(parent, "") if parent else self._ellipsis_prefix if has_dots else ""
        starts_in_lower_case = not any(map(str.isupper, prediction.title.partition(" ")[0]))
        if lead and (has_dots or re.search(_DOTS, lead) or starts_in_lower_case):
            prediction.title = f"{re.sub(_DOTS, '', lead)} … {re.sub(_DOTS, '', prediction.title)}"
        elif lead and parent not in self._prediction_by_block and len(lead) <= MAX_HEADING_TAG_LENGTH:
            prediction.tags += (lead,)  # It serves as a heading.
        self._title_prefixes[statement.block] = prediction.title
        if not has_dots:
            self._ellipsis_prefix = prediction.title
        return prediction

    def _add_prediction(self, statement: _Statement, prediction: Prediction) -> None:
        prediction.number, prediction.text = statement.lines[0].number, statement.plain_words
        prediction.title = _TITLE_LABEL.sub("", prediction.title)
        prediction.headings = statement.block.headings
        prediction.styles |= heading_marks(prediction.headings) | ({self._section_outcome} - {""})
        self.predictions.append(prediction)
        self._prediction_by_block[statement.block] = self._grade_target = self._above = prediction
        self._prose = []
        prediction.numbers += [line.number for line in statement.lines]


def _is_quoted(statement: _Statement) -> bool:
    return bool(statement.found and "quoted" in statement.found.styles)


def _is_a_field(words: str) -> bool:
    """Return whether a line is a labelled field, such as "Date predicted: 3 May"."""
    name, colon, _ = words.partition(":")
    return bool(colon) and name.count(" ") < 3 and any(headers.is_any_field_name(word) for word in name.split())


def _agrees_with_side(chance: str, side: str) -> bool:
    """Return whether the probability agrees with the stated side. In "No, 10%" it can only be the chance of YES."""
    with suppress(InputError):
        return parse_probability(chance) <= 0.5 if side.lower() == "no" else parse_probability(chance) >= 0.5
    return False


def _has_clear_separator(statement: _Statement) -> bool:
    """Return whether a label, colon, dash or arrow sets the probability off. Prose uses brackets and commas too."""
    prediction = statement.found
    if prediction and has_a_label(statement.words):
        return True
    return bool(
        prediction
        and not prediction.is_bracketed
        and not re.search(rf"[,;] {re.escape(prediction.chance)}", statement.words)
    )


def _join_spans(lines: list[TextLine]) -> StyledSpans:
    return lines[0].pieces if len(lines) == 1 else [piece for line in lines for piece in line.pieces]


def _parse_statement(block: Block, lines: list[TextLine], *, allow_no_separator: bool = False) -> _Statement:
    try:
        return _Statement(block, lines, parse_prediction(_join_spans(lines), allow_no_separator=allow_no_separator), "")
    except InputError as error:
        return _Statement(block, lines, None, str(error))


def _split_statements(block: Block) -> Iterator[_Statement]:
    """Yield a block's statements, joining lines that are one wrapped sentence."""
    so_far = _parse_statement(block, block.lines[:1])
    for line in block.lines[1:]:
        alone = _parse_statement(block, [line])
        if len(so_far.lines) < _MAX_WRAPPED_LINES and _continues(so_far, alone):
            so_far = _parse_statement(block, [*so_far.lines, TextLine(line.number, [(" ", UNSTYLED), *line.pieces])])
        else:
            yield so_far
            so_far = alone
    yield so_far


def _continues(before: _Statement, after: _Statement) -> bool:
    """Return whether the second line is the rest of the first."""
    earlier, words = before.lines[-1].text, after.lines[0].text
    if re.match(r"[(\[]?\d+ ?%[)\]]?\.?$", words) and not before.found:
        return True
    if not after.lines[0].is_wrapped or after.is_listed or words.startswith(("...", "…")):
        return False
    grade = read_grade(words)
    if (
        grade.is_labelled
        or (before.found and grade.outcome)
        or headers.is_field_name("probability", words.partition(":")[0])
    ):
        return False
    if before.found:
        is_probability_first = not earlier.rstrip(".)]").endswith("%")
        return not after.found and (words[0].islower() or (is_probability_first and before.is_listed))
    if before.is_listed:
        return True
    is_bracketed = after.found is None or after.found.is_bracketed
    is_a_sentence = len(earlier.split()) > 4 and not earlier.endswith(":")
    return bool(re.search(_ENDS_MID_SENTENCE, earlier)) or (is_a_sentence and (is_bracketed or words[0].islower()))


def _reparse_in_majority_style(statements: list[_Statement]) -> list[_Statement]:
    """Retry the list items that did not parse, if most items put a dash or nothing before the probability."""
    unread = [index for index, each in enumerate(statements) if not each.found and each.is_listed]
    if not unread:
        return statements
    read = [each for each in statements if each.found]
    uses_dashes = sum(bool(re.search(_DASHED, each.words)) for each in read) > max(2, len(read) / 2)
    again = {}
    for index in unread:
        block, lines = statements[index].block, statements[index].lines
        if uses_dashes:
            pieces = [(re.sub(_DASHED, ": ", words), styles) for words, styles in lines[-1].pieces]
            lines = [*lines[:-1], TextLine(lines[-1].number, pieces)]
        if (statement := _parse_statement(block, lines, allow_no_separator=not uses_dashes)).found:
            again[index] = statement
    if uses_dashes or len(again) >= max(3, len(read)):
        return [again.get(index, each) for index, each in enumerate(statements)]
    return statements
