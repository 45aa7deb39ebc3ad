"""Declares the ID argument of commands, finds the questions that it names, and applies a change to each."""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument

from tracker.cli import completion
from tracker.cli.context import AppContext
from tracker.cli.terminal import print_view, prompt
from tracker.errors import InputError, SeveralQuestionsError
from tracker.parsing.question_refs import is_id_list, parse_ids
from tracker.questions.records import Question, QuestionRef
from tracker.views import questions
from tracker.views.screen import Screen


def _id_argument(status: str, description: str = "The question: its id, a word of its title, or last.") -> Any:
    return Argument(metavar="ID", description=description, autocompletion=completion.id_completer(status))


_SEVERAL = "The question: its id, a word of its title, last, or several as 1,2,5-9."
OpenId = Annotated[str | None, _id_argument("open")]
AnyId = Annotated[str | None, _id_argument("all")]
OpenIds = Annotated[str | None, _id_argument("open", _SEVERAL)]
ResolvedIds = Annotated[str | None, _id_argument("resolved", _SEVERAL)]
AnyIds = Annotated[str | None, _id_argument("all", _SEVERAL)]


def select_questions(ctx: AppContext, id_text: str | None, status: str, **options: bool) -> list[QuestionRef]:
    """Return the questions that an ID argument names, among those of this status. Prompt if several match."""
    from tracker.journal.lookup import find_ids

    name = ctx.require_argument(id_text, "question's id", str)
    ledger = ctx.ledger
    try:
        return list(find_ids(ledger, name, status, **options))
    except SeveralQuestionsError as error:
        if not ctx.is_interactive:
            raise
        offered = {number: ledger.entry(number) for number in error.titles if number not in error.deleted}
        print_view(Screen.paragraph, "\n".join([error.cause, *error.lines()]))

    def choose(text: str) -> QuestionRef:
        ids = parse_ids(text) or []
        if ids and len(ids) == 1:
            return offered.get(ids[0], ids[0])
        raise InputError("Type one id, or press Ctrl-C to stop.")

    return [prompt("Which id", choose)]


def select_question(ctx: AppContext, id_text: str | None, status: str, **options: bool) -> QuestionRef:
    first, *others = select_questions(ctx, id_text, status, **options)
    if others:
        raise InputError(f"`{ctx.command_path}` takes one question at a time. Give one id.")
    return first


def apply_to_each(
    ctx: AppContext,
    id_text: str | None,
    chosen: list[QuestionRef],
    change: Callable[[QuestionRef], Question],
    view: Callable[..., None] = questions.render_echo,
    *details: object,
) -> None:
    """Apply a change to every chosen question as one undo step, and show the results.

    `id_text` is the ID argument as it was typed. `details` are passed on to `view`.
    """
    with ctx.ledger.step() as step:
        changed = [change(reference) for reference in chosen]
        if len(chosen) > 1:
            step.description = f"{ctx.info_name} {id_text}"

    def each(screen: Screen, _: object) -> None:
        for question in changed:
            view(screen, question, *details)

    ctx.show(changed if is_id_list(id_text or "") or len(changed) > 1 else changed[0], each)
