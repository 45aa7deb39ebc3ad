"""`tracker practice`."""

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from tracker.cli.base_commands import Plain
from tracker.cli.context import Run, ask, draw, tell
from tracker.cli.options import Text, choices
from tracker.errors import InputError
from tracker.parsing.numbers import parse_whole_number
from tracker.practice.facts import SUBJECTS
from tracker.questions.records import Belief
from tracker.shell import mention
from tracker.store.location import practice_path
from tracker.views import practice as views

if TYPE_CHECKING:
    from tracker.practice.sampling import Poser

LONGEST_ROUND = 1_000
_PROMPTS = {"binary": "Probability", "range": "80% range"}

app, PANEL = Typer(), "Try it"


@app.command(cls=Plain, rich_help_panel=PANEL)
def practice(
    run: Run,
    kind: Annotated[Text, choices(*_PROMPTS, description="Only of this kind")] = None,
    count: Annotated[str, Option(metavar="N", description="How many questions.")] = "10",
    subject: Annotated[Text, choices(*SUBJECTS, description="Only on")] = None,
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
    from tracker.practice.answers import answer, next_posers

    length = parse_whole_number(count, "a count")
    if not 0 < length <= LONGEST_ROUND:
        raise InputError(f"A round has 1 to {LONGEST_ROUND:,} questions. Give another --count.")
    run.name_journal_in_commands(is_practice=True)
    ledger = open_ledger(practice_path(run.journal_path), tell)
    posers, answered = next_posers(ledger, kind, subject), []
    if not run.is_interactive:
        raise InputError(f"practice needs a terminal. In a script, {mention('score --practice')} gives its results.")
    widths: list[float] = []
    draw(views.opening)
    for place, poser in enumerate(islice(posers, length), 1):
        draw(views.card, poser, place, length)
        belief = ask(_PROMPTS[poser.kind], partial(_read, poser))
        if belief is None:
            break
        answered.append(answer(ledger, poser, belief))
        draw(views.revealed, answered[-1], poser, has_few_answers(ledger))
        if poser.kind == "range":
            widths.append(poser.share_held(belief))
    if answered:
        draw(views.finished, answered, widths, Journal(ledger).score())


def _read(poser: Poser, text: str) -> Belief | None:
    return None if text.strip().lower() in ("q", "quit") else poser.read(text)
