"""Draws the questions, answers and summary of `practice`, the quiz with known answers."""

from collections import defaultdict
from statistics import median
from typing import TYPE_CHECKING

from tracker.questions.kinds.ranges import outcome_position
from tracker.questions.records import Question
from tracker.shell import command
from tracker.views import conclusions, formatting, questions
from tracker.views.formatting import format_score, pluralize
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.practice.sampling import PracticeQuestion
    from tracker.scoring.summary import Score


def render_instructions(screen: Screen) -> None:
    screen.paragraph(
        "Say how likely a yes is (70), or give a range that you are 80% sure holds the answer (40..90, 2k..5k). "
        "q stops.",
        "dim",
    )


def render_practice_card(screen: Screen, practice_question: PracticeQuestion, index: int, total: int) -> None:
    screen.line()
    screen.paragraph(
        f"{practice_question.title} ({practice_question.unit})" if practice_question.unit else practice_question.title,
        "bold",
        (f"{index}/{total}  ", "dim"),
    )


def render_practice_answer(
    screen: Screen, question: Question, practice_question: PracticeQuestion, explain: bool
) -> None:
    screen.paragraph(
        f"{questions.describe_outcome(question)}. You said {questions.describe_forecast(question)}.", "bold", "→ "
    )
    screen.paragraph(practice_question.truth, "dim", "  ")
    screen.paragraph(questions.describe_score(question, explain), "accent", "  ")


def render_round_summary(screen: Screen, answered: list[Question], widths: list[float], so_far: Score) -> None:
    """Show the results of this round, then of all practice so far.

    `widths` has, for each range that was given, the share of all such answers that it would have held.
    """
    screen.line()
    screen.paragraph("This round", "bold")
    if briers := [each.brier for each in answered if each.brier is not None]:
        average = format_score(sum(briers) / len(briers))
        screen.paragraph(
            f"Brier score {average} on {pluralize(len(briers), 'question')}; {formatting.describe_baseline(0.25)}."
        )
        screen.paragraph(_describe_accuracy(answered))
    if sides := [outcome_position(each.belief, each.outcome) for each in answered if each.belief.low is not None]:
        screen.paragraph(f"{sides.count('inside')} of {pluralize(len(sides), 'range')} held the truth.")
        screen.paragraph(
            f"A typical one was wide enough for {formatting.format_share(median(widths))} of all answers of its sort."
        )
    screen.heading("All your practice")
    if so_far.questions:
        screen.paragraph(f"Brier score {format_score(so_far.brier)} on {pluralize(so_far.questions, 'question')}.")
        screen.paragraph(conclusions.describe_verdict(so_far, brief=True))
    if so_far.ranges.questions:
        screen.paragraph(conclusions.describe_ranges(so_far.ranges))
    screen.gap()
    screen.line(("Next  ", "bold"), (command("calibration" if briers else "score"), "accent"))


def _describe_accuracy(answered: list[Question]) -> str:
    """Count right answers by confidence, where 10% on YES counts as 90% on NO."""
    rights = defaultdict(list)
    for each in answered:
        if each.probability is not None and each.probability != 0.5:
            rights[round(max(each.probability, 1 - each.probability), 6)].append((each.brier or 0) < 0.25)
    parts = [
        f"your {formatting.format_share(sure)}s: {sum(own)} of {len(own)}"
        for sure, own in sorted(rights.items(), reverse=True)
    ]
    return f"Right, by how sure you were of either side: {'; '.join(parts)}." if parts else "You took no side."
