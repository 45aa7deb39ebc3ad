"""Asks the user to settle whatever is unclear in a file that is being imported, with one key for each answer.

A `Reading` holds the options for parsing the file. A mark is a sign on a line of a list, such as a tick or a
strikethrough, that may give its outcome. A `Doubt` is a row that may be a question already in the journal.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from tracker.cli.context import AppContext
from tracker.cli.terminal import print_view, prompt_key, show_pages
from tracker.errors import AmbiguousFileError, BadRowsError, InputError, ListMark, UnknownMarksError
from tracker.shell import format_option
from tracker.views import import_plan
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.formats.reading import FileContents, Reading
    from tracker.importing.plan import Doubt, Plan

_MEANINGS = {meaning[0]: meaning for meaning in ("yes", "no", "ambiguous", "open", "right", "wrong", "plain", "skip")}
_TO_SHEET = {"t": "write a sheet to correct by hand"}
_MAX_REMARK_LENGTH = 600


class SheetRequestedError(Exception):
    """The user would rather correct the file in a spreadsheet than answer questions about it."""


def _prompt_key_or_sheet(ctx: AppContext, question: str, keys: dict[str, str]) -> str:
    """Ask for one of the keys. `import` also offers to write a sheet, which raises `SheetRequestedError`."""
    key = prompt_key(question, _TO_SHEET | keys if ctx.command.name == "import" else keys)
    if key in _TO_SHEET:
        raise SheetRequestedError
    return key


def prompt_for_reading(ctx: AppContext, reading: Reading, error: AmbiguousFileError | BadRowsError) -> Reading:
    """Return `reading` with the user's answers added. Re-raise an error that no single key can settle."""
    from tracker.formats.reading import OPTION_CHOICES

    if isinstance(error, UnknownMarksError | BadRowsError) and error.marks:
        return replace(reading, marks={**reading.marks, **_ask_about_marks(ctx, error.marks)})
    if isinstance(error, BadRowsError):
        _ask_about_bad_rows(ctx, error.problems)
        return replace(reading, skip_bad=True)
    option_usage, cause = next(iter(error.by_option.items()))
    name = option_usage.split()[0]
    field = name.removeprefix("--").replace("-", "_")
    if field not in OPTION_CHOICES or getattr(reading, field):
        raise error
    keys = {choice[0]: choice for choice in OPTION_CHOICES[field]}
    answer = keys[_prompt_key_or_sheet(ctx, cause, keys)]
    ctx.show_equivalent_command(format_option(name, answer))
    return replace(reading, **{field: answer})  # type: ignore[arg-type]


def _ask_about_marks(ctx: AppContext, marks: list[ListMark]) -> dict[str, str]:
    """Ask what each mark means. Return the meanings by mark, or by line number where they differ by line."""
    shown = [f"{mark.name}: {mark.example}" for mark in marks]
    print_view(Screen.bullet_list, "Marks, which authors mean differently", shown)
    print_view(Screen.paragraph, "The answer `plain` reads a line as if it had no such mark.", "dim")
    meanings: dict[str, str] = {}
    for name, lines in marks:
        has_own_lines = 1 < len(lines) == len(dict(lines))
        _print_line(*lines[0])
        question = "What of the lines with no mark?" if name == "plain" else f"What does {name} mean?"
        key = _prompt_key_or_sheet(
            ctx, question, _MEANINGS | {"e": "ask for each line"} if has_own_lines else _MEANINGS
        )
        if key != "e":
            meanings[name] = _MEANINGS[key]
            continue
        keys = {key: meaning for key, meaning in _MEANINGS.items() if meaning != "plain"}
        for number, text in lines:
            if str(number) not in meanings:
                _print_line(number, text)
                meanings[str(number)] = keys[_prompt_key_or_sheet(ctx, "How did it turn out?", keys)]
    ctx.show_equivalent_command(
        format_option("--marks", ",".join(f"{mark}={meaning}" for mark, meaning in meanings.items()))
    )
    return meanings


def _print_line(number: int, text: str) -> None:
    """Show a line of a list, and what its author wrote under it."""
    shown = text if len(text) <= _MAX_REMARK_LENGTH else f"{text[:_MAX_REMARK_LENGTH]}…"
    print_view(lambda screen: screen.paragraph(shown, lead=(f"Line {number}: ", "dim")))


def _ask_about_bad_rows(ctx: AppContext, problems: list[str]) -> None:
    print_view(Screen.bullet_list, "Bad rows", problems)
    if (
        _prompt_key_or_sheet(ctx, "What now?", {"s": "skip them, and take the rest", "q": "quit, to fix the file"})
        == "q"
    ):
        raise InputError("Nothing has changed.")
    ctx.show_equivalent_command("--skip-bad")


def ask_about_rows(doubts: list[Doubt]) -> dict[str, str]:
    """Ask which stored question each doubtful row is. Return that question's uid, or NEW, by the row's uid."""
    from tracker.importing.plan import NEW

    answers = _confirm_obvious_matches([each for each in doubts if each.is_plain])
    doubts = [each for each in doubts if each.row.uid not in answers]
    key_for_all = ""
    for index, (row, candidates, _) in enumerate(doubts, 1):
        unmatched = [each for each in candidates if each.uid not in answers.values()][:9]
        key = key_for_all
        if not key or (key == "s" and len(unmatched) != 1):
            print_view(import_plan.render_doubt, row, unmatched, f"{index}/{len(doubts)}")
            same = (
                {"s": "the same"}
                if len(unmatched) == 1
                else {str(at): f"it is #{each.id}" for at, each in enumerate(unmatched, 1)}
            )
            keys = same | {"n": "new", "k": "skip"}
            if index < len(doubts):
                keys |= {key.upper(): f"{meaning}, for all" for key, meaning in keys.items() if key.isalpha()}
            key = prompt_key("Which is it? If it is the same, the question is corrected from the file.", keys)
            if key.isupper():
                key = key_for_all = key.lower()
        if key == "n":
            answers[row.uid] = NEW
        elif key != "k":
            answers[row.uid] = unmatched[0 if key == "s" else int(key) - 1].uid
    return answers


def _confirm_obvious_matches(doubts: list[Doubt]) -> dict[str, str]:
    """Offer to accept all the obvious matches at once. Return each accepted question's uid by its row's uid."""
    if not doubts:
        return {}
    question = "Is each row the question beside it? They differ by a new outcome at most."
    key = show_pages(import_plan.pair_blocks(doubts), question, {"a": "accept all", "g": "go through them"})
    return {each.row.uid: each.candidates[0].uid for each in doubts} if key == "a" else {}


def confirm_plan(plan: Plan, contents: FileContents) -> None:
    """Show what an import would do, and return only if the user agrees."""
    keys = {"y": "yes, store it", **(_TO_SHEET if contents.is_correctable else {}), "n": "no"}
    key = show_pages(import_plan.plan_blocks(plan, contents), import_plan.describe_plan(plan), keys)
    if key in _TO_SHEET:
        raise SheetRequestedError
    if key == "n":
        raise InputError("Nothing has changed.")
