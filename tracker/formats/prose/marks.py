"""Works out each listed prediction's outcome from its grades and marks.

A "grade" is text beside a prediction that tells its outcome, such as "wrong". A "mark" is a style, symbol or word that
only some lines have, such as bold or strikethrough. Authors use marks differently, so the user says what each means
with --marks.
"""

from collections import Counter
from collections.abc import Mapping

from tracker.errors import InputError, ListMark, quoted
from tracker.formats.prose.grades import Grade, heading_outcome
from tracker.formats.prose.lines import Prediction
from tracker.formats.tables.outcomes import OPEN, parse_outcome
from tracker.parsing.outcomes import NO, YES

PLAIN, SKIP = "plain", "skip"
# A row with one of these special marks is rejected, unless --marks gives the mark a meaning.
REMARK, QUALIFIED, BOUND = "remark", "qualified", "bound"
_REJECTIONS = {
    REMARK: "is no plain outcome. If such words grade nothing",
    QUALIFIED: "qualifies its outcome. To take such outcomes as they stand",
    BOUND: "is a bound. To take such a figure as the probability",
}


class MarkInterpreter:
    """Decides the outcomes of one list's predictions, given the `meanings` from --marks."""

    def __init__(self, predictions: list[Prediction], meanings: Mapping[str, str]) -> None:
        self._meanings = {_normalize_mark(mark): meaning.strip().lower() for mark, meaning in meanings.items()}
        for meaning in set(self._meanings.values()) - {PLAIN, SKIP}:
            parse_outcome(meaning)
        lines = Counter(str(each.number) for each in predictions)
        for number in filter(str.isdigit, self._meanings):
            if lines[number] != 1:
                raise InputError(f"--marks names line {number}, where {lines[number]} predictions start, not one.")
        valid = [each for each in predictions if not each.problem]
        self._check_qualified(valid)
        self._word_counts = Counter(
            word for each in valid for word in {grade.word for grade in _grades_after_title(each)}
        )
        marked = Counter(mark for each in valid for mark in _style_marks(each) | {grade.word for grade in each.grades})
        # A mark that is on every line is ignored, except strikethrough and those that the user explained.
        self._ignored_marks = {mark for mark, count in marked.items() if count == len(valid)} - {
            "struck",
            *self._meanings,
        }
        # Where most lines have their grade beneath them, any other opening word there may be one too.
        self._is_graded_beneath = 2 * sum(any(grade.outcome for grade in each.nested) for each in valid) > len(valid)
        self._predictions_by_mark: dict[str, list[Prediction]] = {}
        self.bad: dict[str, ListMark] = {}  # The rejecting marks that have made a row bad.

    def _check_qualified(self, predictions: list[Prediction]) -> None:
        """Raise InputError if --marks would give "true, but…" and "false, but…" the same outcome."""
        meaning = self._meanings.get(QUALIFIED, PLAIN)
        if meaning in (PLAIN, SKIP) or _as_yes_or_no(meaning) not in (YES, NO):
            return
        lines = {
            _as_yes_or_no(grade.outcome): each.number
            for each in predictions
            for grade in (*each.grades, *_grades_after_title(each))
            if grade.is_qualified and str(each.number) not in self._meanings
        }
        if YES in lines and NO in lines:
            raise InputError(
                f"Lines {lines[YES]} and {lines[NO]} say opposite things, so both cannot be {meaning}.\n"
                f"Give --marks {QUALIFIED}={PLAIN} to take each as it stands, or grade one line with {lines[NO]}=no."
            )

    def marks_on(self, prediction: Prediction) -> list[str]:
        """Return what sets a line apart from the others: its styles, symbols and words of grading."""
        outcomes = {each.outcome for each in (*prediction.grades, *_grades_after_title(prediction))}
        return sorted((self._word_marks(prediction) | outcomes | _style_marks(prediction)) - self._ignored_marks - {""})

    def settle(self, prediction: Prediction) -> tuple[str, str]:
        """Return a prediction's outcome and note, and set its `problem` if it has one.

        The outcome may be SKIP, and is blank while one of its marks is unexplained.
        """
        if prediction.possible_title_mark and self._is_a_mark(prediction.possible_title_mark):
            prediction.title = prediction.title.removesuffix(prediction.possible_title_mark.remark)
        grades = [*prediction.grades, *_grades_after_title(prediction)]
        notes = [
            each.remark
            for each in grades
            if each is not prediction.possible_title_mark and _is_worth_a_note(each, self._is_a_mark(each))
        ]
        if user_outcome := self._outcome_from_user(prediction):
            return user_outcome, "\n".join(notes)
        if prediction.bound and BOUND not in self._meanings:
            self._reject(prediction, BOUND, prediction.bound)
        outcomes = (
            self._outcomes_in_words(prediction, grades)
            or _outcomes_from_heading(prediction)
            or self._outcomes_by_marks(prediction)
        )
        if SKIP in outcomes:
            return SKIP, ""
        if len(set(map(_as_yes_or_no, outcomes))) > 1:
            prediction.problem = f"It is graded both {quoted(outcomes[0])} and {quoted(outcomes[-1])}."
        # In a list, "false" is never a box that is yet to be ticked.
        return outcomes[0].lower().replace("false", "no") if outcomes else "", "\n".join(notes)

    def _reject(self, prediction: Prediction, mark: str, words: str) -> None:
        if not prediction.problem:
            prediction.problem = f"{quoted(words)} {_REJECTIONS[mark]}, give --marks {mark}={PLAIN}."
            if mark == REMARK:
                prediction.problem += f" If they do, say how, as in --marks {prediction.number}=yes."
            self.bad.setdefault(mark, ListMark(mark, [])).lines.append(
                (prediction.number, f"{words[:200]} ({_text_with_remarks(prediction)})")
            )

    def _outcome_from_user(self, prediction: Prediction) -> str | None:
        """Return the outcome that the user gave with --marks, where that overrides the author's own words."""
        if any(self._meanings.get(style) == SKIP for style in _style_marks(prediction)):
            return SKIP
        user_outcome = self._meanings.get(str(prediction.number)) or self._meanings.get(
            BOUND if prediction.bound else ""
        )
        return None if user_outcome == PLAIN else user_outcome

    def _outcomes_in_words(self, prediction: Prediction, grades: list[Grade]) -> list[str]:
        outcomes = []
        for grade in grades:
            meaning = self._meanings.get(QUALIFIED if grade.is_qualified else _normalize_mark(grade.outcome), PLAIN)
            if grade.is_qualified and QUALIFIED not in self._meanings:
                self._reject(prediction, QUALIFIED, grade.remark or f"{grade.outcome}?")
            if grade.outcome:
                outcomes.append(grade.outcome if meaning == PLAIN else meaning)
        return outcomes

    def _outcomes_by_marks(self, prediction: Prediction) -> list[str]:
        """Return the outcomes that a prediction's marks stand for, and record the marks for `unexplained`.

        The prediction is rejected if it has a remark that the user has not explained.
        """
        marks = self._word_marks(prediction)
        if self._is_graded_beneath:
            marks |= {each.word for each in prediction.nested}
        marks = (marks | _style_marks(prediction)) - self._ignored_marks - {""}
        for grade in (prediction.trailing_words, *(each for each in prediction.nested if each.is_labelled)):
            if grade and grade.remark and not self._is_a_mark(grade):
                marks.add(REMARK)
                if REMARK not in self._meanings:
                    self._reject(prediction, REMARK, grade.remark)
        if prediction.problem:
            return []
        meaningful = sorted(mark for mark in marks if self._meanings.get(mark) != PLAIN) or [PLAIN]
        for mark in meaningful:
            self._predictions_by_mark.setdefault(mark, []).append(prediction)
        return [self._meanings[mark] for mark in meaningful if self._meanings.get(mark, OPEN) not in (OPEN, PLAIN)]

    def unexplained(self) -> list[ListMark]:
        """Return the marks that still need explaining, commonest first. Call it after `settle` has seen every line."""
        unknown = sorted(
            self._predictions_by_mark.keys() - self._meanings,
            key=lambda mark: (mark == PLAIN, -len(self._predictions_by_mark[mark]), mark),
        )
        if unknown == [PLAIN]:
            return []
        return [
            ListMark(mark, [(each.number, _text_with_remarks(each)) for each in self._predictions_by_mark[mark]])
            for mark in unknown
        ]

    def _word_marks(self, prediction: Prediction) -> set[str]:
        """Return the words and symbols around a prediction that may grade it."""
        after_title = [each for each in _grades_after_title(prediction) if self._is_a_mark(each)]
        return {each.word for each in (*prediction.grades, *after_title)}

    def _is_a_mark(self, grade: Grade) -> bool:
        """Return whether a grade's word is a symbol, is used on several lines, or is named in --marks."""
        is_a_symbol = not grade.word[:1].isalpha()
        return bool(grade.word) and (is_a_symbol or self._word_counts[grade.word] > 1 or grade.word in self._meanings)


def _text_with_remarks(prediction: Prediction) -> str:
    return "\n".join([prediction.text, *prediction.beneath])


def _normalize_mark(mark: str) -> str:
    return mark.strip().lower().replace("\ufe0f", "")


def _grades_after_title(prediction: Prediction) -> list[Grade]:
    return [each for each in (prediction.trailing_words, prediction.possible_title_mark, *prediction.nested) if each]


def _is_worth_a_note(grade: Grade, is_a_mark: bool) -> bool:
    return bool(grade.remark) and not (is_a_mark and _normalize_mark(grade.remark.strip("()[].! ")) == grade.word)


def _as_yes_or_no(outcome: str) -> str:
    meaning = parse_outcome(outcome)
    return {"right": "yes", "wrong": "no"}.get(meaning, meaning)


def _outcomes_from_heading(prediction: Prediction) -> list[str]:
    outcome = heading_outcome(prediction.headings[-1][1]) if prediction.headings else ""
    return [outcome] if outcome else []


def _style_marks(prediction: Prediction) -> set[str]:
    """Return a prediction's styles. One that covers only the probability gets a % after its name."""
    return {*prediction.styles, *(f"{style}%" for style in prediction.chance_styles - prediction.styles)}
