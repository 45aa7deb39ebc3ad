"""Defines `tracker practice`, a quiz of questions with known answers, which is saved in a separate journal."""

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from tracker.cli.base_commands import BaseCommand
from tracker.cli.context import AppContext
from tracker.cli.options import OptionalText, choice_option
from tracker.cli.terminal import print_notice, print_view, prompt
from tracker.errors import InputError
from tracker.parsing.numbers import parse_whole_number
from tracker.practice.facts import SUBJECTS
from tracker.questions.records import Belief
from tracker.shell import inline_command
from tracker.store.location import practice_path
from tracker.views import practice as views

if TYPE_CHECKING:
    from tracker.practice.sampling import PracticeQuestion

MAX_ROUND_LENGTH = 1_000
_PROMPTS = {"binary": "Probability", "range": "80% range"}

app, PANEL = Typer(), "Try it"


@app.command(cls=BaseCommand, rich_help_panel=PANEL)
def practice(
    ctx: AppContext,
    kind: Annotated[OptionalText, choice_option(*_PROMPTS, description="Only of this kind")] = None,
    count: Annotated[str, Option(metavar="N", description="How many questions.")] = "10",
    subject: Annotated[OptionalText, choice_option(*SUBJECTS, description="Only on")] = None,
) -> None:
    """A round of questions whose answers are known.

    Answers go to a journal of their own, which --practice points any command at. Needs a terminal.

    \b
    Example:
      tracker practice --kind binary --count 20
    """
    from tracker.journal.journal import Journal
    from tracker.journal.open_file import open_ledger
    from tracker.journal.queries import has_few_answers
    from tracker.practice.answers import next_questions, save_answer

    length = parse_whole_number(count, "a count")
    if not 0 < length <= MAX_ROUND_LENGTH:
        raise InputError(f"A round has 1 to {MAX_ROUND_LENGTH:,} questions. Give another --count.")
    ctx.set_printed_options(is_practice=True)
    ledger = open_ledger(practice_path(ctx.journal_path), print_notice)
    practice_questions, answered = next_questions(ledger, kind, subject), []
    if not ctx.is_interactive:
        raise InputError(
            f"practice needs a terminal. In a script, {inline_command('score --practice')} gives its results."
        )
    widths: list[float] = []
    print_view(views.render_instructions)
    for index, practice_question in enumerate(islice(practice_questions, length), 1):
        print_view(views.render_practice_card, practice_question, index, length)
        belief = prompt(_PROMPTS[practice_question.kind], partial(_parse_answer, practice_question))
        if belief is None:
            break
        answered.append(save_answer(ledger, practice_question, belief))
        print_view(views.render_practice_answer, answered[-1], practice_question, has_few_answers(ledger))
        if practice_question.kind == "range":
            widths.append(practice_question.share_held(belief))
    if answered:
        print_view(views.render_round_summary, answered, widths, Journal(ledger).score())


def _parse_answer(practice_question: PracticeQuestion, text: str) -> Belief | None:
    """Return the forecast that was typed, or None if the user quits."""
    return None if text.strip().lower() in ("q", "quit") else practice_question.read(text)
