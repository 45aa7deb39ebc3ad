"""New questions from ideas: fill in the blank and give a number, type a line of your own, or ask for another."""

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
    def __init__(self, horizon: str) -> None:
        self._horizon = horizon
        self._ideas: list[Idea] = []  # Those that are shown come first, one for each place.
        self._count = 0

    def __call__(self, session: Session) -> None:
        self._session = session
        if not self._ideas:
            self._ideas = list(iter_ideas(session.ledger, self._horizon))
            self._count = min(COUNTS[self._horizon], len(self._ideas))
            if self._ideas:
                print_view(views.render_ideas_legend)
        for place in range(self._count):
            session.offer(("idea", place), partial(self._ask, place))

    def _ask(self, place: int) -> None:
        idea, item = self._ideas[place], ("idea", place)
        print_view(views.render_idea, idea, f"{place + 1}/{self._count}")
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
            self._ideas[place] = self._ideas.pop(self._count)
            self._ideas.append(idea)


def _read_blank(idea: Idea, text: str) -> AddAction | str:
    """Return the title with its blank filled. If the text has a forecast too, ask what it is meant for."""
    if text.strip().lower() == SKIP:
        return SKIP
    title, own = clean_title(idea.text.replace(BLANK, text.strip())), _read_own_line(idea, text)
    if not own:
        return title
    forecast = kind_of(own.belief).describe(own.belief, own.unit)
    filled = _new_question(idea, idea.text.replace(BLANK, own.title))._replace(belief=own.belief, why=own.why)
    keys = {"f": f"{quoted(filled.title)}, {forecast}"} if kind_of(own.belief).name == idea.kind else {}
    keys |= {"o": f"my own: {quoted(own.title)}, {forecast}", "b": f"it all goes in the blank: {quoted(title, 45)}"}
    choices: dict[str, AddAction | str] = {"f": filled, "o": own, "b": title}
    return choices[prompt_key("Which do you mean?", keys)]


def _read_forecast(idea: Idea, title: str, text: str) -> AddAction | str:
    if text.strip().lower() == SKIP:
        return SKIP
    try:
        action = complete_forecast(_new_question(idea, title), AddOptions(unit=idea.unit), text)
    except InputError:
        own = _read_own_line(idea, text)
        if own and prompt_key(f"Ask {quoted(own.title)} instead?", {"y": "yes", "n": "no"}) == "y":
            return own
        raise
    if kind_of(action.belief).name != idea.kind:
        raise InputError(f"This is a {KINDS[idea.kind].noun} question. {_PROMPTS[idea.kind]}.")
    return action


def _new_question(idea: Idea, title: str) -> AddAction:
    return AddAction(title, Belief(), by=None if idea.kind == "date" else idea.due, tags=(idea.tag,), unit=idea.unit)


def _read_own_line(idea: Idea, text: str) -> AddAction | None:
    """Read a whole entry, which falls due with the idea unless it says when. Return None if it is no entry."""
    with suppress(InputError):
        action = read_add(*AddOptions().split_line(text))
        has_a_deadline = (
            action.by
            or kind_of(action.belief).uses_dates
            or deadline_in_title(action.title, clock.to_local(clock.now()))
        )
        return action if has_a_deadline or action.every else action._replace(by=idea.due)
    return None
