"""Prints views and reads lines or single keys on the terminal. A view is a function that draws on a `Screen`."""

import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from importlib import import_module

import typer

from tracker.errors import AmbiguousTextError, InputError
from tracker.views.screen import Screen, escape_lines, width_of


def print_notice(message: str) -> None:
    """Print to standard error, so that the message stays out of piped output."""
    print(escape_lines(message), file=sys.stderr)


def print_view(view: Callable[..., None], *results: object) -> None:
    """Call `view(screen, *results)` on a new screen, and print what it drew."""
    screen = Screen()
    view(screen, *results)
    print(screen.text().rstrip("\n"), flush=True)


def prompt[T](label: str, parse: Callable[[str], T], start: str = "") -> T:
    """Ask for a line until `parse` accepts it, and return the parsed value.

    `start` is what the user has already typed of the answer. The up arrow recalls a refused answer.
    """
    with suppress(ImportError):
        import_module("readline")  # Loading it gives `input` line editing.
    if width_of(label) > Screen().width - 20:
        print_view(Screen.paragraph, f"{label}:")
        label = ">"
    prompt = f"{label} " if label == ">" else f"{label}: "
    while True:
        try:
            return _parse_or_clarify(parse, _input(prompt, start))
        except InputError as error:
            print_view(Screen.paragraph, str(error), "warn")
            start = ""


def _parse_or_clarify[T](parse: Callable[[str], T], text: str) -> T:
    try:
        return parse(text)
    except AmbiguousTextError as error:
        return parse(clarify(text, error))


def clarify(text: str, error: AmbiguousTextError) -> str:
    """Ask what an ambiguous part of `text` means, and return the text with that spelled out."""
    spellings = {str(key): spelling for key, spelling in enumerate(error.meanings, 1)}
    keys = {key: f"{spelling}: {error.meanings[spelling]}" for key, spelling in spellings.items()}
    before, found, after = text.rpartition(error.typed)
    if not found:
        raise error
    return before + spellings[prompt_key(f"What does {error.typed} mean?", keys)] + after


def prompt_key(question: str, keys: Mapping[str, str]) -> str:
    """Ask a question, and return which key the user presses. `keys` maps each allowed key to its meaning."""

    def offer(screen: Screen) -> None:
        screen.paragraph(question, "bold")
        screen.keys(keys, "accent")

    print_view(offer)
    while True:
        key = read_key().replace(" ", "space")
        if key not in keys:
            key = key.lower()
        if key in keys:
            print_view(Screen.paragraph, f"→ {keys[key]}")
            return key


def read_key() -> str:
    """Wait for a key. An Enter that arrives in the same burst, as on a slow link, is left off."""
    typed = typer.getchar()
    return typed[0] if typed[1:] in ("\r", "\n") else typed


def show_pages(blocks: Iterable[str], question: str, keys: Mapping[str, str]) -> str:
    """Print blocks of text a page at a time, with the question under each page. Return the key that answers it."""
    height, used = shutil.get_terminal_size().lines - 4, 0
    for block in blocks:
        if used and used + block.count("\n") >= height:
            if (key := prompt_key(question, {"space": "show more", **keys})) != "space":
                return key
            used = 0
        print(block)
        used += block.count("\n") + 1
    return prompt_key(question, keys)


def skip_if_empty[T](parse: Callable[[str], T]) -> Callable[[str], T | None]:
    """Wrap a parser so that an empty answer gives None."""
    return lambda text: parse(text) if text.strip() else None


def _input(prompt: str, start: str) -> str:
    if start.endswith(("\r", "\n")):  # The whole answer came in one burst.
        print(prompt + escape_lines(start.strip()))
        return start.strip()
    return start + input(prompt + start)  # Not as text to edit, which libedit would drop.
