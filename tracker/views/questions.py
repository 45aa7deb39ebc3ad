"""Draws one question in the terminal: the confirmation after a change, or its full timeline for `show`.

An `Entry` is a question with its whole history. A `Question` is a summary of one.
"""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING

from tracker import clock
from tracker.errors import quoted
from tracker.parsing.days import format_day
from tracker.parsing.deadlines import find_time_words
from tracker.parsing.outcomes import AMBIGUOUS, YES
from tracker.questions.kinds import KINDS
from tracker.questions.records import Belief, Entry, Question
from tracker.questions.rules.timeline import FILE_NOTE, MATCHED_ROW, describe_value
from tracker.shell import command, inline_command
from tracker.views import conclusions
from tracker.views.formatting import format_score, format_share
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.journal.queries import Timeline
    from tracker.scoring.conclusions.advice import TrackRecord

DISPUTED = "reopened as two computers disagree on the outcome"
_SOURCES = {"file": "from an imported file", "conflict": "changed on two computers"}
_UNCOUNTED = {"slip": "not counted: replaced within a minute", "hindsight": "not counted: after the resolution"}


def describe_forecast(question: Question) -> str:
    """Describe a question's forecast. Once it is resolved, the scored forecast comes first."""
    kind = KINDS[question.kind]
    latest = kind.describe(question.belief, question.unit)
    if question.outcome is None or question.scored is None or question.scored == question.belief:
        return latest
    return f"{kind.describe(question.scored, question.unit)} (later {latest})"


def describe_outcome(question: Question) -> str:
    return "" if question.outcome is None else KINDS[question.kind].describe_outcome(question.outcome, question.unit)


def hashtags(tags: Sequence[str]) -> str:
    return " ".join(f"#{tag}" for tag in tags)


def describe_deadline(question: Question) -> str:
    due = f"due {format_day(question.due)}" if question.due else "no deadline"
    due += f", every {question.every}" if question.every else ""
    due += f", {DISPUTED}" if question.disputed else ""
    return f"{due}, snoozed until {format_day(question.snoozed_until)}" if question.snoozed_until else due


def describe_score(question: Question, explain: bool = True) -> str:
    if question.outcome is None or question.outcome == AMBIGUOUS:
        return "It does not count toward any score."
    if question.scored is None:
        return "It has no score, as every forecast came after the resolution."
    kind = KINDS[question.kind]
    first = None if question.scored == question.belief else kind.describe(question.scored, question.unit)
    if question.brier is None:
        return kind.describe_result(question.scored, question.outcome) + (
            f" That was your first, {first}." if first else ""
        )
    earner = f" for your first forecast, {first}" if first else ""
    return f"Brier score {format_score(question.brier)}{earner}{f' ({kind.scale_hint})' if explain else ''}."


def render_echo(screen: Screen, question: Question, verb: str = "") -> None:
    """Show a question after a change, so that the user sees at once if their input was misread."""
    state = describe_deadline(question) if question.outcome is None else f"resolved {describe_outcome(question)}"
    screen.paragraph(f"{verb} #{question.id} {describe_forecast(question)}, {state}".strip(), "bold")
    screen.paragraph(f"{question.title}  {hashtags(question.tags)}", lead="  ")


def render_forecast(screen: Screen, question: Question, verb: str = "") -> None:
    render_echo(screen, question, verb)
    if {0, 1} & set(KINDS[question.kind].probabilities(question.belief)):
        screen.paragraph("0% and 100% claim certainty: a miss earns the worst possible score.", "dim")


def render_new_question(screen: Screen, question: Question, deadline_omitted: bool) -> None:
    render_forecast(screen, question)
    if deadline_omitted and not question.due and (words := find_time_words(question.title)):
        screen.paragraph(f"{quoted(words)} set no deadline. To set one:", "warn")
        screen.line((command(f"edit {question.id} --by DAY"), "warn"))


def render_advice(screen: Screen, question: Question, record: TrackRecord, with_counts: bool = True) -> None:
    if isinstance(record.suggested, Belief):
        suggested = KINDS[question.kind].abbreviate(record.suggested)
        screen.paragraph(f"{conclusions.describe_range_record(record)} Your record suggests {suggested}.", "accent")
    else:
        screen.paragraph(conclusions.describe_estimate(record.suggested, record, with_counts), "accent")


def render_series(screen: Screen, latest: Entry, day: date, past: Sequence[Question]) -> None:
    """Show the title and past results of a recurring question that is about to be asked for `day`."""
    screen.line()
    period = (latest.every or "").replace("weekday", "day")
    when = f"A new {period}" if day == clock.today() else f"The next {period}, {format_day(day)}"
    screen.paragraph(f"{when}: {latest.title}", "bold")
    scored = [each for each in past if each.scored and each.outcome != AMBIGUOUS]
    if not scored:
        return
    if said := [each.scored.probability for each in scored if each.scored and each.scored.probability is not None]:
        hits = sum(each.outcome == "yes" for each in scored)
        screen.paragraph(
            f"YES {hits} of the last {len(said)}; you said {format_share(sum(said) / len(said))} on average."
        )
    else:
        screen.paragraph(f"Lately, newest first: {', '.join(map(describe_outcome, scored[:5]))}.")


def render_resolved(screen: Screen, question: Question, explain: bool, resolved_on: date | None = None) -> None:
    render_echo(screen, question)
    screen.paragraph(describe_score(question, explain), "accent")
    if question.outcome == YES and question.due and resolved_on and resolved_on > question.due:
        screen.paragraph(
            f"YES means that it came true by {format_day(question.due)}. "
            f"If it was later than that, run {inline_command('undo')} and resolve it NO.",
            "warn",
        )


def render_deleted(screen: Screen, question: Question) -> None:
    render_echo(screen, question, "Deleted")
    screen.paragraph(f"{inline_command('undo')} brings it back.", "dim")


def render_timeline(screen: Screen, timeline: Timeline, record: TrackRecord | None) -> None:
    question, entry = timeline.question, timeline.entry
    screen.paragraph(question.title, "bold", (f"#{question.id} ", "bold"))
    screen.paragraph(f"{question.status.title()}, {describe_deadline(question)}  {hashtags(question.tags)}", "dim")
    if entry.criteria:
        screen.paragraph(entry.criteria, lead=("Criteria: ", "dim"))
    screen.gap()
    for moment, event, marks, text in sorted(_timeline_events(entry, timeline.uncounted), key=lambda each: each[0]):
        stamp = f"{clock.to_local(moment):%Y-%m-%d %H:%M}"
        if screen.is_narrow:
            screen.line((stamp, "dim"))
        lead = "  " if screen.is_narrow else f"{stamp}  "
        screen.paragraph(event, "accent", (lead, "dim"))
        for extra, style in ((text, ""), ("; ".join(filter(None, marks)), "dim")):
            if extra:
                screen.paragraph(extra, style, " " * len(lead))
    if record:
        screen.gap()
        render_advice(screen, question, record)
    render_remaining_chance(screen, entry, timeline.remaining_chance)
    if question.outcome is not None:
        screen.gap()
        screen.paragraph(describe_score(question))
        if entry.amended:
            screen.paragraph("Amended: a forecast changed after the answer was known.", "dim")


def render_remaining_chance(screen: Screen, entry: Entry, chance: float | None) -> None:
    said = format_share(entry.belief.probability)
    if chance is not None and format_share(chance) != said:
        screen.paragraph(
            f"If it has not happened yet, and was as likely on any day, "
            f"your {said} would now be worth {format_share(chance)}.",
            "accent",
        )


def _timeline_events(
    entry: Entry, uncounted: list[str | None]
) -> Iterator[tuple[datetime, str, list[str], str | None]]:
    """Yield the time, heading, remarks and text of each event. `uncounted` says why each forecast is not scored."""
    kind = KINDS[entry.kind]

    def late(moment: datetime, recorded_at: datetime) -> str:
        return f"recorded later, on {format_day(clock.day_of(recorded_at))}" if recorded_at > moment else ""

    for each, reason in zip(entry.forecasts, uncounted, strict=True):
        marks = [late(each.made_at, each.recorded_at), _UNCOUNTED.get(reason or "", "")]
        yield each.made_at, kind.describe(each.belief, entry.unit), marks, each.why
    for note in entry.notes:
        yield note.made_at, "Note", [], note.text
    for change in entry.corrections:
        old, new = (describe_value(entry, change.field, value) or "none" for value in (change.old, change.new))
        marks = [_SOURCES.get(change.source or "", "")]
        if change.field == "resolution":
            yield change.made_at, "Reopened", marks, f"was {old}"
        elif change.field == MATCHED_ROW:
            yield change.made_at, "Matched with a row", marks, None
        elif change.field == "deadline":
            yield change.made_at, "Moved the deadline", marks, f"{old} → {new}"
        elif change.field != FILE_NOTE:
            yield change.made_at, f"Corrected the {change.field}", marks, f"{old} → {new}"
    if resolution := entry.resolution:
        event = f"Resolved {kind.describe_outcome(resolution.outcome, entry.unit)}"
        yield resolution.resolved_at, event, [late(resolution.resolved_at, resolution.recorded_at)], resolution.note
