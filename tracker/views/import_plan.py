"""Draws the preview of an import: how the file was parsed, and which questions it would add or change.

A `Plan` lists those changes. A `Doubt` is a row that may be a question already in the journal. An `Entry` is a question
with its whole history.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from tracker.parsing.days import format_day
from tracker.questions.kinds import KINDS
from tracker.views.formatting import pluralize
from tracker.views.questions import hashtags
from tracker.views.screen import Screen, pad, wrap

if TYPE_CHECKING:
    from tracker.formats.reading import FileContents
    from tracker.importing.apply import Imported
    from tracker.importing.plan import Doubt, Plan
    from tracker.questions.records import Entry


def render_reading(screen: Screen, result: Imported | FileContents) -> None:
    """Show the file's format, which column gave each field, and which rows were skipped."""
    screen.paragraph(f"Read as {result.format}.")
    width = max(map(len, result.columns), default=0)
    for field, column in result.columns.items():
        screen.paragraph(column, lead=(f"  {field:{width}} ← ", "dim"))
    counts = [f"{number:,} {word}" for word, number in result.outcomes.items() if number or word != "other"]
    screen.paragraph(f"Outcomes: {', '.join(counts)}.")
    for remark in result.remarks:
        screen.paragraph(remark, "dim")
    screen.bullet_list("Skipped", [row.problem for row in result.bad_rows])


def describe_plan(plan: Plan) -> str:
    changes = f" and change {len(plan.changed):,}" if plan.changed else ""
    return f"Add {pluralize(len(plan.new), 'question')}{changes}?"


def plan_blocks(plan: Plan, contents: FileContents) -> Iterator[str]:
    """Yield the preview piece by piece, so that a long one is rendered only as far as it is read."""
    yield from _rendered(render_reading, contents)
    yield from _rendered(Screen.bullet_list, "Conflicts, where the journal stays as it is", plan.conflicts)
    if plan.changed:
        yield from ["", *_rendered(Screen.heading, "Changes to your questions")]
    for before, after in plan.changed:
        yield from _rendered(_render_change, before, after)
    if plan.new:
        yield from ["", *_rendered(Screen.heading, "New questions")]
    for entry, _ in plan.new:
        yield from _rendered(render_entry, entry)
    for index, line in enumerate(contents.left_out):
        if not index:
            yield from ["", *_rendered(Screen.heading, "Lines left out")]
        yield from _rendered(Screen.paragraph, line.text[:500], "", (f"{line.number:>6}  ", "dim"))


def pair_blocks(doubts: Sequence[Doubt]) -> Iterator[str]:
    """Yield blocks of text that show each doubtful row beside the questions that it may be."""
    for index, (row, candidates, _) in enumerate(doubts):
        yield from _rendered(_render_pair, row, candidates, not index)
        yield ""


def _rendered(view: Callable[..., None], *results: object) -> list[str]:
    screen = Screen()
    view(screen, *results)
    return [screen.text()] if screen.text() else []


def render_entry(screen: Screen, entry: Entry) -> None:
    screen.paragraph(entry.title, lead="  ")
    screen.paragraph(", ".join(_facts_of(entry)), "dim", "    ")


def _render_change(screen: Screen, before: Entry, after: Entry) -> None:
    screen.paragraph(before.title, lead=f"  #{before.id} ")
    old, new = [before.title, *_facts_of(before)], [after.title, *_facts_of(after)]
    was, becomes = [each for each in old if each not in new], [each for each in new if each not in old]
    changes = [f"{', '.join(was)} → {', '.join(becomes)}".lstrip()] if was or becomes else []
    changes += [
        f"forecast: {KINDS[after.kind].describe(each.belief)}"
        for each in after.forecasts
        if each not in before.forecasts
    ]
    changes += [f"note: {each.text}" for each in after.notes if each not in before.notes]
    changes += [f"criteria: {after.criteria}"] if after.criteria != before.criteria else []
    for change in changes or ["its history"]:
        screen.paragraph(change[:500], "accent", "    ")


def render_doubt(screen: Screen, row: Entry, candidates: Sequence[Entry], index: str = "") -> None:
    screen.gap()
    if index:
        screen.paragraph(index, "dim")
    _render_pair(screen, row, candidates, with_header=True)


def _render_pair(screen: Screen, row: Entry, candidates: Sequence[Entry], with_header: bool) -> None:
    """Show a file's row on the left, and the questions that it may be on the right."""
    width = (screen.prose_width - 3) // 2
    stored = "\n".join(f"#{each.id} {each.title}\n{', '.join(_facts_of(each))}" for each in candidates)
    left, right = (
        f"{row.title}\n{', '.join(_facts_of(row))}",
        stored or "A question that you deleted, or one of several alike",
    )
    if with_header:
        screen.line((f"{pad('In the file', width)}   In the journal", "bold"))
    for left_line, right_line in zip_longest(wrap(left, width), wrap(right, width), fillvalue=""):
        screen.line(pad(left_line, width), (" | ", "dim"), right_line)


def _facts_of(entry: Entry) -> list[str]:
    kind, resolution = KINDS[entry.kind], entry.resolution
    facts = [
        kind.describe(entry.belief, entry.unit),
        f"asked {format_day(entry.asked_on)}",
        f"due {format_day(entry.due)}" if entry.due else "",
        f"resolved {kind.describe_outcome(resolution.outcome, entry.unit)}" if resolution else "open",
        hashtags(entry.tags),
    ]
    return list(filter(None, facts))
