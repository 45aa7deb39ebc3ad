"""Defines `Screen`, which builds wrapped and styled terminal text, and helpers that measure text in columns.

All text is escaped on its way in, so that a title or a note cannot act as a terminal escape code.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WORDS = re.compile("(?:^| )(`tracker [^`]{0,400}`[^ ]*|[^ ]*)")  # A command is one word, so that it can be pasted.
_STYLES = {"bold": "1", "dim": "2", "warn": "33", "accent": "36"}
# Stand for the other half of a wide character, and for a character that joins its neighbours.
_FILLER, _JOINING = "\0", "\1"
PROSE_WIDTH = 80
NARROW = 60
MAX_LISTED = 50

type StyledText = str | tuple[str, str]  # Text, or text and its style.


def escape_controls(text: str) -> str:
    """Show control characters, and those that reorder a line, as `\\x1b` and the like."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda match: " " if match[0] == "\t" else ascii(match[0])[1:-1], text)


def escape_lines(text: str) -> str:
    return "\n".join(map(escape_controls, re.split(r"\r?\n", text)))


class _Cells(dict[int, str]):
    """A `str.translate` table after which a text's length is its width in columns, which is faster than measuring."""

    def __missing__(self, code: int) -> str:
        from rich.cells import get_character_cell_size

        character = chr(code)
        self[code] = (_JOINING, character, _FILLER + character)[get_character_cell_size(character)]
        return self[code]


_CELLS = _Cells()


def width_of(text: str) -> int:
    """Return how many terminal columns the text takes up."""
    cells = text if text.isascii() else text.translate(_CELLS)
    if _JOINING not in cells:
        return len(cells)
    from rich.cells import cell_len

    return cell_len(text)


def _chop(text: str, width: int) -> list[str]:
    from rich.cells import chop_cells

    return chop_cells(text, max(width, 2))


def fit_to_width(text: str, width: int) -> tuple[str, int]:
    """Escape text and cut it to `width`. Return it with the number of columns left free."""
    text = escape_controls(text)
    cells = text if text.isascii() else text.translate(_CELLS)
    is_simple = _JOINING not in cells
    free = width - (len(cells) if is_simple else width_of(text))
    if free >= 0:
        return text, free
    start = cells[: width - 1].replace(_FILLER, "") if is_simple else _chop(text[: 8 * width], width - 1)[0]
    return start.rstrip() + "…", 0


def truncate(text: str, width: int) -> str:
    return fit_to_width(text, width)[0]


def pad(text: str, width: int, *, right: bool = False) -> str:
    text = truncate(text, width)
    space = " " * (width - width_of(text))
    return space + text if right else text + space


def wrap(text: str, width: int) -> Iterator[str]:
    """Wrap text like textwrap, but by the columns that characters take up."""
    for paragraph in escape_lines(text).split("\n"):
        line = ""
        for word in _WORDS.findall(paragraph):
            joined = f"{line} {word}" if line else word
            if width_of(joined) <= width:
                line = joined
            elif width_of(word) <= width or word.startswith("`tracker "):
                yield from [line] if line else []
                line = word
            else:
                *whole, line = _chop(joined, width)
                yield from whole
        yield line


class Screen:
    """A buffer of lines that views draw on. A style is "bold", "dim", "warn", "accent", or "" for none."""

    def __init__(self) -> None:
        self.width = max(shutil.get_terminal_size().columns, 32)
        self.prose_width = min(self.width, PROSE_WIDTH)
        self.is_narrow = self.width < NARROW
        self._in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._lines: list[str] = []

    def text(self) -> str:
        return "\n".join(self._lines)

    def line(self, *parts: StyledText) -> None:
        """Add one line without wrapping it."""
        pieces = [escape_controls(part) if isinstance(part, str) else self.paint(*part) for part in parts]
        self._lines.append("".join(pieces).rstrip())

    def add_styled_lines(self, lines: Iterable[str]) -> None:
        """Add many lines, whose every part has already been through `paint` or `fit_to_width`."""
        self._lines += lines

    def gap(self) -> None:
        """Add a blank line, unless the screen is empty or already ends in one."""
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def paragraph(self, text: str, style: str = "", lead: StyledText = "") -> None:
        """Add wrapped text. Its first line starts with `lead`, and the others are indented to match."""
        indent = width_of(lead if isinstance(lead, str) else lead[0])
        for number, line in enumerate(wrap(text, self.prose_width - indent)):
            self.line(" " * indent if number else lead, (line, style))

    def heading(self, text: str) -> None:
        self.gap()
        self.paragraph(text, "bold")

    def path(self, sentence: str, path: object) -> None:
        """Add a sentence that ends in a path, which is never wrapped, so that it can be copied."""
        whole = f"{sentence} {path}"
        if width_of(whole) <= self.width:
            self.line(whole)
        else:
            self.paragraph(sentence)
            self.line(str(path))

    def keys(self, keys: Mapping[str, str], style: str) -> None:
        """Add a legend of keys and their meanings, such as `[y] yes  [n] no`."""
        # No-break spaces keep a key on the same line as its meaning.
        items = (truncate(f"[{key}] {meaning}", self.prose_width).replace(" ", "\xa0") for key, meaning in keys.items())
        for line in wrap("  ".join(items), self.prose_width):
            self.line((line.replace("\xa0", " "), style))

    def bullet_list(self, title: str, items: Sequence[str]) -> None:
        if items:
            self.heading(title)
            for item in items[:MAX_LISTED]:
                self.paragraph(item, lead="  ")
            if len(items) > MAX_LISTED:
                self.paragraph(f"… and {len(items) - MAX_LISTED:,} more. --json lists all.", "dim", "  ")

    def figures(self, rows: Iterable[tuple[str, str, str]], style: str = "") -> None:
        """Add a name, a value and a remark on each line. On a narrow screen the remark goes below."""
        rows = list(rows)
        names, values = (max((width_of(row[column]) for row in rows), default=0) for column in (0, 1))
        for name, value, remark in rows:
            lead = f"{pad(name, names)}  {pad(value, values, right=True)}  "
            if self.is_narrow or not remark:
                self.line((lead.rstrip(), style))
                lead = "  "
            if remark:
                self.paragraph(remark, "dim", (lead, style))

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """Add a column of names, then columns of figures. The last columns are left out if there is no room."""
        widths = [max(width_of(escape_controls(cell)) for cell in column) for column in zip(header, *rows, strict=True)]
        while len(widths) > 2 and min(widths[0], 14) + sum(width + 2 for width in widths[1:]) > self.width:
            widths.pop()
        widths[0] = min(widths[0], self.prose_width - sum(width + 2 for width in widths[1:]))
        for row in (header, *rows):
            cells = (pad(cell, width, right=at > 0) for at, (cell, width) in enumerate(zip(row, widths, strict=False)))
            self.line(("  ".join(cells), "dim" if row is header else ""))

    def paint(self, text: str, style: str) -> str:
        """Return the text escaped, and in the style if the terminal shows colour."""
        return (
            f"\x1b[{_STYLES[style]}m{escape_controls(text)}\x1b[0m"
            if self._in_colour and style and text
            else escape_controls(text)
        )
