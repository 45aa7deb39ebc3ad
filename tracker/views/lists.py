"""Draws lists of questions in the terminal.

A list may run to 100,000 rows, so each distinct cell is laid out only once.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, partial
from typing import TYPE_CHECKING

from tracker import clock
from tracker.parsing.days import format_day
from tracker.questions.kinds import KINDS
from tracker.questions.records import Question
from tracker.shell import inline_command
from tracker.views.formatting import format_score
from tracker.views.questions import hashtags
from tracker.views.screen import Screen, escape_controls, fit_to_width, pad, width_of

if TYPE_CHECKING:
    from tracker.journal.queries import QuestionList

WIDEST_BELIEF, WIDEST_STATE = 17, 15


HIDDEN = "?"


def render_list(
    screen: Screen, questions: QuestionList, empty_message: str, hint: str = "", are_due: bool = False
) -> None:
    if not questions:
        screen.paragraph(empty_message)
        return
    render_rows(screen, questions, header=True, are_due=are_due)
    if more := questions.total - len(questions):
        screen.paragraph(f"… and {more:,} more. --limit 0 shows all.", "dim")
    today = clock.today()
    if not are_due and any(each.is_due(today) for each in questions):
        screen.paragraph(
            f"{HIDDEN} hides the forecast of a due question, until you answer it in {inline_command('review')}.", "dim"
        )
    if hint:
        screen.paragraph(hint, "dim")


def render_rows(screen: Screen, questions: Sequence[Question], *, header: bool = False, are_due: bool = False) -> None:
    """Draw one line a question, or two on a narrow screen. The forecasts of due questions are hidden."""
    cells = [("", *each[1:]) for each in _row_cells(questions)] if are_due else list(_row_cells(questions))
    distinct = set(cells)
    beliefs, states, scores, styles = map(set, zip(*distinct, strict=True))
    state_title = "Due" if "" not in styles else "Outcome" if styles == {""} else "Due/outcome"
    said_title = "First" if any(each.scored not in (None, each.belief) for each in questions) else "Said"
    id_width = len(str(max(each.id for each in questions))) + 1
    belief_width = min(max(map(width_of, {said_title, *beliefs})), WIDEST_BELIEF)
    state_width = min(max(map(width_of, {state_title, *states})), WIDEST_STATE)
    score_width = 7 if any(scores) else 0

    def columns(belief: str, state: str, score: str) -> str:
        said = "" if are_due else f"  {pad(belief, belief_width, right=True)}"
        text = f"{said}  {pad(state, state_width)}{score:>{score_width}}"
        return fit_to_width(text, screen.width - id_width)[0]

    heading = " " * id_width + columns(said_title, state_title, "Brier"[:score_width])
    if header and not screen.is_narrow:
        screen.line((f"{heading}  Question", "dim"))
    room, gap = (screen.width - 2, "\n  ") if screen.is_narrow else (screen.width - len(heading) - 2, "  ")
    middles = {each: screen.paint(columns(*each[:3]), each[3]) + gap for each in distinct}

    @cache
    def tags_within(tags: tuple[str, ...], free: int) -> str:
        labels = escape_controls(f"  {hashtags(tags)}")
        return screen.paint(labels, "dim") if tags and width_of(labels) <= free else ""

    def line(question: Question, middle: str) -> str:
        title, free = fit_to_width(question.title, room)
        return f"{f'#{question.id}':>{id_width}}{middle}{title}{tags_within(question.tags, free)}"

    screen.add_styled_lines(map(line, questions, map(middles.__getitem__, cells), strict=True))


def _row_cells(questions: Sequence[Question]) -> Iterator[tuple[str, str, str, str]]:
    """Yield each question's forecast, deadline or outcome, score and style."""
    today = clock.today()
    when, as_decimal = cache(partial(_describe_due, today)), cache(format_score)
    for each in questions:
        kind = KINDS[each.kind]
        said = HIDDEN if each.is_due(today) else kind.abbreviate(each.scored or each.belief)
        if each.outcome is None:
            yield (
                said,
                "disputed" if each.disputed else when(each.due, each.snoozed_until),
                "",
                "warn" if each.overdue else "accent",
            )
        else:
            score = "" if each.brier is None else as_decimal(each.brier)
            yield said, kind.describe_outcome(each.outcome, each.unit), score, ""


def _describe_due(today: date, due: date | None, snoozed_until: date | None) -> str:
    if snoozed_until and snoozed_until > today:
        return f"snoozed {snoozed_until.day} {snoozed_until:%b}"
    if due is None:
        return "–"
    days = (due - today).days
    if days in (-1, 0, 1):
        return ("yesterday", "today", "tomorrow")[days + 1]
    if -100 < days < 0:
        return f"{-days} days ago"
    return format_day(due)[:-5] if 0 < days < 180 else format_day(due)[4:]
