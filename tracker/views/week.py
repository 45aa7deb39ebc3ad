"""Draws the screens of `week`, `recap` and `ideas`.

A recap sums up the questions resolved in a period. A second look asks for a fresh forecast on an open question. An idea
is a suggested new question.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tracker import clock
from tracker.parsing.days import format_day
from tracker.questions.records import Entry, Question
from tracker.shell import inline_command
from tracker.views import lists, questions
from tracker.views.formatting import format_score, format_share, pluralize
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.ideas.selection import Idea
    from tracker.journal.queries import QuestionList
    from tracker.journal.recap import Recap

MAX_RECAP_ROWS, MAX_ROUND_ROWS = 20, 10


def render_first_run(screen: Screen) -> None:
    screen.paragraph(
        "A forecast is a statement and how likely you think it is. Saying 70% means that, of ten things you feel "
        "this sure of, about seven should come true."
    )


def render_recap(screen: Screen, recap: Recap) -> None:
    days = " to ".join(dict.fromkeys(map(format_day, (recap.first_day, recap.last_day))))
    screen.heading(f"{days}: {recap.settled_count:,} settled, {recap.asked:,} asked")
    if recap.settled:
        lists.render_rows(screen, recap.settled, header=True)
    if recap.scored:
        screen.paragraph(
            f"{recap.came_true:,} of {pluralize(recap.scored, 'yes/no question')} came true; you expected "
            f"{recap.expected:,.1f}. Brier score {format_score(recap.brier)} (0 is perfect; saying 50% earns 0.25)."
        )
    if updated := recap.updates.questions:
        first, last = format_score(recap.updates.first_brier), format_score(recap.updates.last_brier)
        effect = "made no difference" if first == last else "helped" if last < first else "did not help"
        screen.paragraph(f"Updating {pluralize(updated, 'question')} {effect}: the score went from {first} to {last}.")
    if recap.surprises:
        screen.heading("Biggest surprises")
    for question, why, lessons in recap.surprises:
        said, outcome = questions.describe_forecast(question), questions.describe_outcome(question)
        screen.paragraph(question.title, lead=f"  #{question.id} ")
        screen.paragraph(f"You said {said}, and it was {outcome}.", lead="    ")
        for label, text in (("Reason", why), *(("Lesson", each) for each in lessons)):
            if text:
                screen.paragraph(text, lead=(f"    {label}: ", "dim"))
    if recap.scored:
        screen.paragraph(
            f"This is only what was settled then. {inline_command('score')} judges your whole record.", "dim"
        )


def render_second_look(screen: Screen, entry: Entry, is_first: bool) -> None:
    assert entry.due
    screen.line()
    if is_first:
        screen.paragraph("A second look. Give today's number, then see your old one. Enter skips.", "dim")
    screen.paragraph(entry.title, "bold")
    screen.paragraph(f"#{entry.id}, due {format_day(entry.due)}  {questions.hashtags(entry.tags)}", "dim")
    if entry.criteria:
        screen.paragraph(entry.criteria, lead=("Criteria: ", "dim"))


def render_both_forecasts(screen: Screen, before: Entry, after: Question, remaining_chance: float | None) -> None:
    old = before.forecasts[-1]
    then = f"{format_share(old.probability)} on {format_day(clock.day_of(old.made_at))}"
    screen.paragraph(f"Stored {format_share(after.probability)}. You said {then}.", lead="→ ")
    if old.why:
        screen.paragraph(f"“{old.why}”", lead="  ")
    questions.render_remaining_chance(screen, before, remaining_chance)


def render_ideas_legend(screen: Screen) -> None:
    screen.line()
    screen.heading("New questions")
    screen.paragraph("Answer each idea, or type your own, like: The bus is late 30", "dim")
    screen.keys({"Enter": "another idea", "k Enter": "skip", "z Enter": "undo", "q Enter": "quit"}, "dim")


def render_idea(screen: Screen, idea: Idea, position: str) -> None:
    screen.line()
    screen.paragraph(idea.text, "bold", (f"{position}  ", "dim"))


def render_ideas(screen: Screen, ideas: Sequence[Idea]) -> None:
    for idea in ideas:
        screen.paragraph(f"{idea.text}  #{idea.tag}", lead="- ")
    if not ideas:
        screen.paragraph("Every idea is open already.")


def render_what_falls_due(screen: Screen, due: QuestionList, coming: QuestionList) -> None:
    screen.line()
    if due or coming:
        screen.heading("What falls due")
        lists.render_rows(screen, [*due, *coming], are_due=True)
    if more := due.total + coming.total - len(due) - len(coming):
        screen.paragraph(f"… and {more:,} more.", "dim")
    screen.paragraph(f"Run {inline_command('week')} again in a week, or {inline_command('review')} as answers come in.")
