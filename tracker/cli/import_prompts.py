"""Asking on a terminal, one key at a time, about what a file leaves open."""

from dataclasses import replace
from typing import TYPE_CHECKING

from tracker.cli.context import Run, choose, draw
from tracker.errors import BadRowsError, InputError, Mark, UnknownMarksError, UnsettledError
from tracker.formats.reading import CHOICES, Reading
from tracker.shell import option
from tracker.views import files
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.importing.plan import Doubt

_MEANINGS = {meaning[0]: meaning for meaning in ("yes", "no", "ambiguous", "open", "right", "wrong", "plain", "skip")}


def settled(run: Run, reading: Reading, doubt: UnsettledError | BadRowsError) -> Reading:
    """With the user's answers. A doubt that no key can settle is raised again."""
    if isinstance(doubt, UnknownMarksError | BadRowsError) and doubt.marks:
        return replace(reading, marks={**reading.marks, **_ask_about_marks(run, doubt.marks)})
    if isinstance(doubt, BadRowsError):
        _ask_about_bad_rows(run, doubt.problems)
        return replace(reading, skip_bad=True)
    blank, cause = next(iter(doubt.by_option.items()))
    name = blank.split()[0]
    field = name.removeprefix("--").replace("-", "_")
    if field not in CHOICES or getattr(reading, field):
        raise doubt
    keys = {choice[0]: choice for choice in CHOICES[field]}
    answer = keys[choose(cause, keys)]
    run.note_answer(option(name, answer))
    return replace(reading, **{field: answer})  # type: ignore[arg-type]


def _ask_about_marks(run: Run, marks: list[Mark]) -> dict[str, str]:
    shown = [f"{mark.name}: {mark.example}" for mark in marks]
    draw(Screen.some, "Marks, which authors mean differently", shown)
    draw(Screen.say, "One that is plain changes nothing, and its lines are read as they stand.", "dim")
    meanings: dict[str, str] = {}
    for name, lines in marks:
        has_own_lines = 1 < len(lines) == len(dict(lines))
        key = choose(f"What does {name} mean?", _MEANINGS | {"e": "ask for each line"} if has_own_lines else _MEANINGS)
        if key != "e":
            meanings[name] = _MEANINGS[key]
            continue
        keys = {key: meaning for key, meaning in _MEANINGS.items() if meaning != "plain"}
        for number, text in lines:
            if str(number) not in meanings:
                meanings[str(number)] = keys[choose(f"Line {number}: {text}", keys)]
    run.note_answer(option("--marks", ",".join(f"{mark}={meaning}" for mark, meaning in meanings.items())))
    return meanings


def _ask_about_bad_rows(run: Run, problems: list[str]) -> None:
    draw(Screen.some, "Bad rows", problems)
    if choose("Take the rest without them?", {"s": "skip them", "q": "quit, to mend the file"}) == "q":
        raise InputError("Nothing has changed.")
    run.note_answer("--skip-bad")


def ask_about_rows(doubts: list[Doubt]) -> dict[str, str]:
    """By each row's uid: that of the question which it is, or NEW. One that is skipped has no answer."""
    from tracker.importing.plan import NEW

    answers: dict[str, str] = {}
    for_all = ""
    for place, (row, candidates) in enumerate(doubts, 1):
        free = [each for each in candidates if each.uid not in answers.values()][:9]
        key = for_all
        if not key or (key == "s" and len(free) != 1):
            draw(files.doubt, row, free, f"{place}/{len(doubts)}")
            same = (
                {"s": "the same"}
                if len(free) == 1
                else {str(at): f"it is #{each.id}" for at, each in enumerate(free, 1)}
            )
            keys = same | {"n": "new", "k": "skip"}
            if place < len(doubts):
                keys |= {key.upper(): f"{meaning}, for all" for key, meaning in keys.items() if key.isalpha()}
            key = choose("Which is it? If it is the same, the question is corrected from the file.", keys)
            if key.isupper():
                key = for_all = key.lower()
        if key == "n":
            answers[row.uid] = NEW
        elif key != "k":
            answers[row.uid] = free[0 if key == "s" else int(key) - 1].uid
    return answers
