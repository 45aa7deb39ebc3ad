"""Suggests ideas for new questions, and adds those that the user gives a forecast for.

An idea is a ready-made title, which may have a blank to fill in. The user may also type a question of their own, or ask
for another idea. A stage is one part of an interactive session (see `session.py`).
"""

from contextlib import suppress
from functools import partial

from tracker import clock
from tracker.actions.options import AddOptions
from tracker.actions.reader import complete_forecast, read_add
from tracker.actions.types import AddAction
from tracker.cli.add import show_new_question
from tracker.cli.stages.session import SKIP, Session
from tracker.cli.terminal import print_view, prompt_key
from tracker.errors import InputError, quoted
from tracker.ideas.selection import BLANK, COUNTS, Idea, iter_ideas
from tracker.parsing.deadlines import deadline_in_title
from tracker.parsing.text import clean_title
from tracker.questions.kinds import KINDS, kind_of
from tracker.questions.records import Belief
from tracker.views import week as views
from tracker.views.screen import Screen

_PROMPTS = {
    "binary": "How likely, in percent",
    "range": "A range that you are 80% sure of, like 4..9",
    "date": "Days that you are 80% sure of, like tomorrow..friday",
}


class IdeasStage:
    """The stage that offers ideas for one `horizon`: "week", "month" or "year"."""

    def __init__(self, horizon: str) -> None:
        self._horizon = horizon
        self._ideas: list[Idea] = []  # Those that are shown come first, and the rest are spares.
        self._count = 0

    def __call__(self, session: Session) -> None:
        self._session = session
        if not self._ideas:
            self._ideas = list(iter_ideas(session.ledger, self._horizon))
            self._count = min(COUNTS[self._horizon], len(self._ideas))
            if self._ideas:
                print_view(views.render_ideas_legend)
        for index in range(self._count):
            session.offer(("idea", index), partial(self._ask, index))

    def _ask(self, index: int) -> None:
        """Show one idea and act on the answer. An empty answer swaps in a spare idea."""
        idea, item = self._ideas[index], ("idea", index)
        print_view(views.render_idea, idea, f"{index + 1}/{self._count}")
        answer: AddAction | str | None = idea.text
        if BLANK in idea.text:
            answer = self._session.prompt_line("Fill in the blank", partial(_read_blank, idea))
        if isinstance(answer, str) and answer != SKIP:
            if answer != idea.text:
                print_view(Screen.paragraph, answer, "bold", "     ")
            answer = self._session.prompt_line(_PROMPTS[idea.kind], partial(_read_forecast, idea, answer))
        if isinstance(answer, AddAction):
            asked = self._session.ctx.apply(answer)
            self._session.record(item)
            self._session.asked.add(asked.id)
            show_new_question(self._session.ctx, asked, False)
        elif answer == SKIP or len(self._ideas) == self._count:
            self._session.handled.add(item)
        else:
            self._ideas[index] = self._ideas.pop(self._count)
            self._ideas.append(idea)


def _read_blank(idea: Idea, text: str) -> AddAction | str:
    """Return the title with its blank filled. If the text has a forecast too, ask what it is meant for."""
    if text.strip().lower() == SKIP:
        return SKIP
    title, own_question = clean_title(idea.text.replace(BLANK, text.strip())), _read_own_line(idea, text)
    if not own_question:
        return title
    forecast = kind_of(own_question.belief).describe(own_question.belief, own_question.unit)
    filled = _new_question(idea, idea.text.replace(BLANK, own_question.title))._replace(
        belief=own_question.belief, why=own_question.why
    )
    keys = {"f": f"{quoted(filled.title)}, {forecast}"} if kind_of(own_question.belief).name == idea.kind else {}
    keys |= {
        "o": f"my own: {quoted(own_question.title)}, {forecast}",
        "b": f"it all goes in the blank: {quoted(title, 45)}",
    }
    choices: dict[str, AddAction | str] = {"f": filled, "o": own_question, "b": title}
    return choices[prompt_key("Which do you mean?", keys)]


def _read_forecast(idea: Idea, title: str, text: str) -> AddAction | str:
    """Parse the forecast for an idea into the question to add, or return SKIP."""
    if text.strip().lower() == SKIP:
        return SKIP
    try:
        action = complete_forecast(_new_question(idea, title), AddOptions(unit=idea.unit), text)
    except InputError:
        own_question = _read_own_line(idea, text)
        if own_question and prompt_key(f"Ask {quoted(own_question.title)} instead?", {"y": "yes", "n": "no"}) == "y":
            return own_question
        raise
    if kind_of(action.belief).name != idea.kind:
        raise InputError(f"This is a {KINDS[idea.kind].noun} question. {_PROMPTS[idea.kind]}.")
    return action


def _new_question(idea: Idea, title: str) -> AddAction:
    return AddAction(title, Belief(), by=None if idea.kind == "date" else idea.due, tags=(idea.tag,), unit=idea.unit)


def _read_own_line(idea: Idea, text: str) -> AddAction | None:
    """Parse text as the user's own question with its forecast, or return None if it is not one.

    The question takes the idea's deadline unless it has its own.
    """
    with suppress(InputError):
        action = read_add(*AddOptions().split_line(text))
        has_a_deadline = (
            action.by
            or kind_of(action.belief).uses_dates
            or deadline_in_title(action.title, clock.to_local(clock.now()))
        )
        return action if has_a_deadline or action.every else action._replace(by=idea.due)
    return None
