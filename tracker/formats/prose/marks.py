"""What differs between a list's lines is a mark. The user says what each means, as authors agree on none."""

from collections import Counter
from collections.abc import Mapping

from tracker.errors import InputError, ListMark, quoted
from tracker.formats.prose.grades import Grade, heading_outcome
from tracker.formats.prose.lines import Prediction
from tracker.formats.tables.outcomes import OPEN, parse_outcome
from tracker.parsing.outcomes import NO, YES

PLAIN, SKIP = "plain", "skip"
# Rows with these are bad, unless --marks names them.
REMARK, QUALIFIED, BOUND = "remark", "qualified", "bound"
_REJECTIONS = {
    REMARK: "is no plain outcome. If such words grade nothing",
    QUALIFIED: "qualifies its outcome. To take such outcomes as they stand",
    BOUND: "is a bound. To take such a figure as the probability",
}


class MarkInterpreter:
    def __init__(self, found: list[Prediction], meanings: Mapping[str, str]) -> None:
        self._meanings = {_normalize_mark(mark): meaning.strip().lower() for mark, meaning in meanings.items()}
        for meaning in set(self._meanings.values()) - {PLAIN, SKIP}:
            parse_outcome(meaning)
        lines = Counter(str(each.number) for each in found)
        for number in filter(str.isdigit, self._meanings):
            if lines[number] != 1:
                raise InputError(f"--marks names line {number}, where {lines[number]} predictions start, not one.")
        sound = [each for each in found if not each.problem]
        self._check_qualified(sound)
        self._uses = Counter(word for each in sound for word in {grade.word for grade in _grades_after_title(each)})
        marked = Counter(mark for each in sound for mark in _style_marks(each) | {grade.word for grade in each.grades})
        # What every line has tells none from another. To strike them all out is still a verdict.
        self._on_all = {mark for mark, count in marked.items() if count == len(sound)} - {"struck", *self._meanings}
        # Where most lines have their grade beneath them, any other opening word there may be one too.
        self._is_graded_beneath = 2 * sum(any(grade.outcome for grade in each.nested) for each in sound) > len(sound)
        self._seen: dict[str, list[Prediction]] = {}
        self.bad: dict[str, ListMark] = {}  # The rejecting marks that have made a row bad.

    def _check_qualified(self, found: list[Prediction]) -> None:
        """Refuse one outcome for both "true, but…" and "false, but…"."""
        meaning = self._meanings.get(QUALIFIED, PLAIN)
        if meaning in (PLAIN, SKIP) or _as_yes_or_no(meaning) not in (YES, NO):
            return
        lines = {
            _as_yes_or_no(grade.outcome): each.number
            for each in found
            for grade in (*each.grades, *_grades_after_title(each))
            if grade.is_qualified and str(each.number) not in self._meanings
        }
        if YES in lines and NO in lines:
            raise InputError(
                f"Lines {lines[YES]} and {lines[NO]} say opposite things, so both cannot be {meaning}.\n"
                f"Give --marks {QUALIFIED}={PLAIN} to take each as it stands, or grade one line with {lines[NO]}=no."
            )

    def marks_on(self, found: Prediction) -> list[str]:
        """Return what sets a line apart from the others: its styles, symbols and words of grading."""
        words = {each.word for each in found.grades} | {
            each.word for each in _grades_after_title(found) if self._is_a_mark(each)
        }
        outcomes = {each.outcome for each in (*found.grades, *_grades_after_title(found))}
        return sorted((words | outcomes | _style_marks(found)) - self._on_all - {""})

    def settle(self, found: Prediction) -> tuple[str, str]:
        """Return a prediction's outcome and note, and set its `problem` if it has one.

        The outcome may be SKIP, and is blank while one of its marks is unexplained.
        """
        if found.possible_title_mark and self._is_a_mark(found.possible_title_mark):
            found.title = found.title.removesuffix(found.possible_title_mark.remark)
        grades = [*found.grades, *_grades_after_title(found)]
        notes = [
            each.remark
            for each in grades
            if each is not found.possible_title_mark and _says_more(each, self._is_a_mark(each))
        ]
        if told := self._given_by_user(found):
            return told, "\n".join(notes)
        if found.bound and BOUND not in self._meanings:
            self._reject(found, BOUND, found.bound)
        outcomes = (
            self._outcomes_in_words(found, grades) or _under_a_graded_heading(found) or self._outcomes_by_marks(found)
        )
        if SKIP in outcomes:
            return SKIP, ""
        if len(set(map(_as_yes_or_no, outcomes))) > 1:
            found.problem = f"It is graded both {quoted(outcomes[0])} and {quoted(outcomes[-1])}."
        # In a list, "false" is never a box that is yet to be ticked.
        return outcomes[0].lower().replace("false", "no") if outcomes else "", "\n".join(notes)

    def _reject(self, found: Prediction, mark: str, words: str) -> None:
        if not found.problem:
            found.problem = f"{quoted(words)} {_REJECTIONS[mark]}, give --marks {mark}={PLAIN}."
            if mark == REMARK:
                found.problem += f" If they do, say how, as in --marks {found.number}=yes."
            self.bad.setdefault(mark, ListMark(mark, [])).lines.append(
                (found.number, f"{words[:200]} ({_with_remarks(found)})")
            )

    def _given_by_user(self, found: Prediction) -> str | None:
        """Return the outcome that the user gave with --marks, where that overrides the author's own words."""
        if any(self._meanings.get(style) == SKIP for style in _style_marks(found)):
            return SKIP
        told = self._meanings.get(str(found.number)) or self._meanings.get(BOUND if found.bound else "")
        return None if told == PLAIN else told

    def _outcomes_in_words(self, found: Prediction, grades: list[Grade]) -> list[str]:
        outcomes = []
        for grade in grades:
            meaning = self._meanings.get(QUALIFIED if grade.is_qualified else _normalize_mark(grade.outcome), PLAIN)
            if grade.is_qualified and QUALIFIED not in self._meanings:
                self._reject(found, QUALIFIED, grade.remark or f"{grade.outcome}?")
            if grade.outcome:
                outcomes.append(grade.outcome if meaning == PLAIN else meaning)
        return outcomes

    def _outcomes_by_marks(self, found: Prediction) -> list[str]:
        marks = {each.word for each in found.grades} | {
            each.word for each in _grades_after_title(found) if self._is_a_mark(each)
        }
        if self._is_graded_beneath:
            marks |= {each.word for each in found.nested}
        marks = (marks | _style_marks(found)) - self._on_all - {""}
        for grade in (found.trailing_words, *(each for each in found.nested if each.is_labelled)):
            if grade and grade.remark and not self._is_a_mark(grade):
                marks.add(REMARK)
                if REMARK not in self._meanings:
                    self._reject(found, REMARK, grade.remark)
        if found.problem:
            return []
        telling = sorted(mark for mark in marks if self._meanings.get(mark) != PLAIN) or [PLAIN]
        for mark in telling:
            self._seen.setdefault(mark, []).append(found)
        return [self._meanings[mark] for mark in telling if self._meanings.get(mark, OPEN) not in (OPEN, PLAIN)]

    def unexplained(self) -> list[ListMark]:
        """Return the marks that still need explaining, commonest first. Call it after `settle` has seen every line."""
        unknown = sorted(
            self._seen.keys() - self._meanings, key=lambda mark: (mark == PLAIN, -len(self._seen[mark]), mark)
        )
        if unknown == [PLAIN]:
            return []
        return [ListMark(mark, [(each.number, _with_remarks(each)) for each in self._seen[mark]]) for mark in unknown]

    def _is_a_mark(self, grade: Grade) -> bool:
        is_a_symbol = not grade.word[:1].isalpha()
        return bool(grade.word) and (is_a_symbol or self._uses[grade.word] > 1 or grade.word in self._meanings)


def _with_remarks(found: Prediction) -> str:
    return "\n".join([found.text, *found.beneath])


def _normalize_mark(mark: str) -> str:
    return mark.strip().lower().replace("\ufe0f", "")


def _grades_after_title(found: Prediction) -> list[Grade]:
    return [each for each in (found.trailing_words, found.possible_title_mark, *found.nested) if each]


def _says_more(grade: Grade, is_a_mark: bool) -> bool:
    return bool(grade.remark) and not (is_a_mark and _normalize_mark(grade.remark.strip("()[].! ")) == grade.word)


def _as_yes_or_no(outcome: str) -> str:
    meaning = parse_outcome(outcome)
    return {"right": "yes", "wrong": "no"}.get(meaning, meaning)


def _under_a_graded_heading(found: Prediction) -> list[str]:
    outcome = heading_outcome(found.headings[-1][1]) if found.headings else ""
    return [outcome] if outcome else []


def _style_marks(found: Prediction) -> set[str]:
    """Return a prediction's styles. One that covers only the probability gets a % after its name."""
    return {*found.styles, *(f"{style}%" for style in found.chance_styles - found.styles)}
