"""Arguments that name questions, and acting on one or several of them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from tracker.cli import completion
from tracker.cli.context import Run, ask, draw
from tracker.errors import InputError, SeveralQuestionsError, quoted
from tracker.parsing.question_refs import LAST, is_a_list, parse_ids
from tracker.questions.records import Question
from tracker.views import questions
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.store.ledger import Which


def _argument(status: str, description: str = "The question: its id, a word of its title, or last.") -> Any:
    return Argument(metavar="ID", description=description, autocompletion=completion.ids(status))


_SEVERAL = "The question: its id, a word of its title, last, or several as 1,2,5-9."
OpenId = Annotated[str | None, _argument("open")]
AnyId = Annotated[str | None, _argument("all")]
OpenIds = Annotated[str | None, _argument("open", _SEVERAL)]
ResolvedIds = Annotated[str | None, _argument("resolved", _SEVERAL)]
AnyIds = Annotated[str | None, _argument("all", _SEVERAL)]


def named(run: Run, given: str | None, status: str, **options: bool) -> list[Which]:
    """`status` is that of the questions that the command can act on."""
    from tracker.journal.queries import find

    name = run.required(given, "question's id", str)
    ledger = run.ledger
    if name.strip().lower() == LAST and run.newest_before_arrivals is not None:
        if not run.newest_before_arrivals:
            raise InputError("There was no question here before the ones that have just arrived. Give an id.")
        return [run.newest_before_arrivals]
    try:
        return list(find(ledger, name, status, **options))
    except SeveralQuestionsError as several:
        if not run.is_interactive:
            raise
        offered = {number: run.ledger.entry(number) for number in several.titles}
        draw(Screen.say, "\n".join([f"{quoted(name)} fits several questions:", *several.lines()]))

    def choose(text: str) -> Which:
        ids = parse_ids(text) or []
        if ids and len(ids) == 1:
            return offered.get(ids[0], ids[0])
        raise InputError("Type one id, or press Ctrl-C to stop.")

    return [ask("Which id", choose)]


def one(run: Run, given: str | None, status: str, **options: bool) -> Which:
    first, *others = named(run, given, status, **options)
    if others:
        raise InputError(f"`{run.command_path}` takes one question at a time. Give one id.")
    return first


def act(
    run: Run,
    given: str | None,
    chosen: list[Which],
    change: Callable[[Which], Question],
    view: Callable[..., None] = questions.echo,
    *details: object,
) -> None:
    """Change every one or none, as one undo step."""
    with run.ledger.step() as step:
        changed = [change(which) for which in chosen]
        if len(chosen) > 1:
            step.description = f"{run.info_name} {given}"

    def each(screen: Screen, _: object) -> None:
        for question in changed:
            view(screen, question, *details)

    run.show(changed if is_a_list(given or "") or len(changed) > 1 else changed[0], each)
