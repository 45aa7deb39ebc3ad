"""Questions in the terminal: what a write understood, lists, and timelines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import cache, partial
from typing import TYPE_CHECKING

from tracker import clock
from tracker.kinds import KINDS
from tracker.parsing.days import say_day
from tracker.records import AMBIGUOUS, Entry, Question
from tracker.views.screen import Screen, cut, pad, width_of
from tracker.views.words import decimal

if TYPE_CHECKING:
    from tracker.journal.browsing import Listing, Timeline

_UNCOUNTED = {"slip": "not counted: replaced within a minute", "hindsight": "not counted: after the resolution"}


def stated(question: Question) -> str:
    return KINDS[question.kind].describe(question.belief, question.unit)


def outcome(question: Question) -> str:
    return "" if question.outcome is None else KINDS[question.kind].describe_outcome(question.outcome, question.unit)


def hashtags(tags: Sequence[str]) -> str:
    return " ".join(f"#{tag}" for tag in tags)


def deadline(question: Question) -> str:
    due = f"due {say_day(question.due)}" if question.due else "no deadline"
    return f"{due}, snoozed until {say_day(question.snoozed_until)}" if question.snoozed_until else due


def earned(question: Question) -> str:
    if question.outcome is None or question.outcome == AMBIGUOUS:
        return "It does not count toward any score."
    return KINDS[question.kind].describe_result(question.belief, question.outcome, question.brier)


def echo(screen: Screen, question: Question, verb: str = "") -> None:
    """What the journal now holds, so that a misreading would be seen at once."""
    state = deadline(question) if question.outcome is None else f"resolved {outcome(question)}"
    screen.say(f"{verb} #{question.id} {stated(question)}, {state}".strip(), "bold")
    screen.say(f"{question.title}  {hashtags(question.tags)}", lead="  ")


def forecast(screen: Screen, question: Question, verb: str = "") -> None:
    echo(screen, question, verb)
    if {0, 1} & set(KINDS[question.kind].chances(question.belief)):
        screen.say("0% and 100% claim certainty: a miss earns the worst possible score.", "dim")


def resolved(screen: Screen, question: Question) -> None:
    echo(screen, question)
    screen.say(earned(question), "accent")


def deleted(screen: Screen, question: Question) -> None:
    echo(screen, question, "Deleted")
    screen.say("`tracker undo` brings it back.", "dim")


def listing(screen: Screen, found: Listing, if_none: str, hint: str = "") -> None:
    if not found:
        screen.say(if_none)
        return
    rows(screen, found, header=True)
    if more := found.total - len(found):
        screen.say(f"… and {more:,} more. --limit 0 shows all.", "dim")
    if hint:
        screen.say(hint, "dim")


def rows(screen: Screen, found: Sequence[Question], *, header: bool = False) -> None:
    """One line a question, or two on a narrow screen. Cells repeat, so each distinct one is laid out once."""
    today = clock.today()
    when, tags = cache(partial(_when, today)), cache(hashtags)
    beliefs = [KINDS[each.kind].abbreviate(each.belief) for each in found]
    states = [when(each.due, each.snoozed_until) if each.outcome is None else outcome(each) for each in found]
    any_resolved, any_open = (any((each.outcome is None) == is_open for each in found) for is_open in (False, True))
    titles = "Said", "Due" if not any_resolved else "Due/outcome" if any_open else "Outcome"
    id_width = len(str(max(each.id for each in found))) + 1
    belief_width, state_width = (
        min(max(map(width_of, {title, *cells})), most)
        for title, cells, most in zip(titles, (beliefs, states), (11, 14), strict=True)
    )
    score_width = 7 * any(each.brier is not None for each in found)

    @cache
    def middle(belief: str, state: str) -> str:
        return f"  {pad(belief, belief_width, right=True)}  {pad(state, state_width)}"

    room = screen.width - (2 if screen.is_narrow else id_width + belief_width + state_width + score_width + 6)
    if header and not screen.is_narrow:
        screen.line((f"{'':{id_width}}{middle(*titles)}{'  Brier'[:score_width]}  Question", "dim"))
    for each, belief, state in zip(found, beliefs, states, strict=True):
        score = "" if not score_width else " " * score_width if each.brier is None else f"  {decimal(each.brier)}"
        lead = f"#{each.id}".rjust(id_width) + middle(belief, state) + score
        title, labels = cut(each.title, room), tags(each.tags)
        labels = f"  {labels}" if labels.isprintable() and width_of(title + labels) + 2 <= room else ""
        style = "warn" if each.outcome is None and each.due and each.due < today else "accent"
        if screen.is_narrow:
            screen.line((cut(lead, screen.width), style))
            lead = ""
        screen.line((lead, style), f"  {title}", (labels, "dim"))


def _when(today: date, due: date | None, snoozed_until: date | None) -> str:
    if snoozed_until and snoozed_until > today:
        return f"snoozed {snoozed_until.day} {snoozed_until:%b}"
    if due is None:
        return "–"
    days = (due - today).days
    if days in (-1, 0, 1):
        return ("yesterday", "today", "tomorrow")[days + 1]
    if -100 < days < 0:
        return f"{-days} days ago"
    return say_day(due)[:-5] if 0 < days < 180 else say_day(due)[4:]


def timeline(screen: Screen, shown: Timeline) -> None:
    question, entry = shown.question, shown.entry
    screen.say(question.title, "bold", (f"#{question.id} ", "bold"))
    screen.say(f"{question.status.title()}, {deadline(question)}  {hashtags(question.tags)}", "dim")
    if entry.criteria:
        screen.say(entry.criteria, lead=("Criteria: ", "dim"))
    screen.gap()
    for moment, event, marks, text in sorted(_events(entry, shown.uncounted), key=lambda each: each[0]):
        stamp = f"{moment.astimezone():%Y-%m-%d %H:%M}"
        if screen.is_narrow:
            screen.line((stamp, "dim"))
        lead = "  " if screen.is_narrow else f"{stamp}  "
        screen.say(event, "accent", (lead, "dim"))
        for extra, style in ((text, ""), ("; ".join(filter(None, marks)), "dim")):
            if extra:
                screen.say(extra, style, " " * len(lead))
    if question.outcome is not None:
        screen.gap()
        screen.say(earned(question))
        if entry.amended:
            screen.say("Amended: a forecast changed after the answer was known.", "dim")


def _events(entry: Entry, uncounted: list[str | None]) -> Iterator[tuple[datetime, str, list[str], str | None]]:
    kind = KINDS[entry.kind]

    def late(moment: datetime, recorded_at: datetime) -> str:
        return f"recorded later, on {say_day(clock.day_of(recorded_at))}" if recorded_at > moment else ""

    for each, reason in zip(entry.forecasts, uncounted, strict=True):
        marks = [late(each.made_at, each.recorded_at), _UNCOUNTED.get(reason or "", "")]
        yield each.made_at, kind.describe(each.belief, entry.unit), marks, each.why
    for note in entry.notes:
        yield note.made_at, "Note", [], note.text
    for field, old, new, made_at in entry.corrections:
        event = "Reopened" if field == "resolution" else f"Corrected the {field}"
        yield made_at, event, [], f"was {old}" if field == "resolution" else f"{old or 'none'} → {new or 'none'}"
    if resolution := entry.resolution:
        event = f"Resolved {kind.describe_outcome(resolution.outcome, entry.unit)}"
        yield resolution.resolved_at, event, [late(resolution.resolved_at, resolution.recorded_at)], resolution.note
