"""Parses Markdown or HTML into blocks of styled text and tables, noting the headings and list item above each."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple

from tracker.formats.prose.markup import VOID_TAGS, Markdown, sanitize_html
from tracker.formats.source import MAX_NESTING, limit_error

type Styles = frozenset[str]
type Headings = tuple[tuple[int, str], ...]  # The level and the words of each.
UNSTYLED: Styles = frozenset()

_STYLES = {"s": "struck", "del": "struck", "strike": "struck", "em": "italic", "i": "italic", "b": "bold"}
_STYLES |= {
    "strong": "bold",
    "a": "link",
    "u": "underlined",
    "ins": "underlined",
    "mark": "highlighted",
    "sup": "raised",
    "sub": "lowered",
    "blockquote": "quoted",
}
_CSS_STYLES = {
    "line-through": "struck",
    "italic": "italic",
    r"weight: ?(?:bold|[6-9]00)": "bold",
    "underline": "underlined",
}
_BLOCKS = frozenset(
    [
        "p",
        "div",
        "hr",
        "ul",
        "ol",
        "li",
        "dl",
        "dd",
        "dt",
        "blockquote",
        "section",
        "article",
        "details",
        "summary",
        "table",
        "tr",
        "body",
    ]
)
_MAX_OPEN_TAGS = 100


@dataclass(slots=True)
class TextLine:
    """One source line or table cell, as pieces of text with their styles."""

    number: int
    pieces: list[tuple[str, Styles]]
    is_wrapped: bool = False  # Whether only a line break in the source parts it from the line before.

    @property
    def text(self) -> str:
        return " ".join("".join([words for words, _ in self.pieces]).split())


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading or list item."""

    headings: Headings
    parent: Block | None  # The start of the list item that it is nested in.
    is_item: bool = False
    is_heading: bool = False
    lines: list[TextLine] = field(default_factory=list)


@dataclass
class Grid:
    """A table in the document, as rows of cells."""

    headings: Headings
    rows: list[list[TextLine]] = field(default_factory=list)


class _OpenTag(NamedTuple):
    tag: str
    styles: Styles  # With those of the elements around it.


class Outline(HTMLParser):
    """Parses a document into `blocks` and `grids`. Markdown tokens are fed to the same handlers as HTML tags."""

    def __init__(self, text: str, is_html: bool) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.grids: list[Grid] = []
        self.levels: list[int] = []  # The level of every heading.
        self._line_number = 1
        self._headings: Headings = ()
        self._open_tags = [_OpenTag("", UNSTYLED)]
        self._items: list[Block | None] = []  # The first block of each open item, once it has one.
        self._lists: list[int] = []  # How many items were open at the start of each open list.
        self._block: Block | None = None
        self._line: TextLine | None = None
        self._is_wrapped = self._in_cell = False
        self._heading_level = 0  # The level of the heading that is being read.
        if is_html:
            self.feed(sanitize_html(text))
            self.close()
        else:
            self._read_markdown(Markdown(text))

    def _read_markdown(self, markdown: Markdown) -> None:
        for token in markdown.blocks():
            if token.map:
                self._line_number = token.map[0] + 1
            if token.type != "inline":
                if token.nesting < 0:
                    self.handle_endtag(token.tag)
                else:
                    self.handle_starttag(token.tag, [])
                continue
            if "\n" in token.content:  # Several lines over a row of dashes are no heading.
                self._heading_level = 0
            html = markdown.inline_html(token.content)
            if html is None:
                self.handle_data(token.content)
            else:
                self.feed(html)
                self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if attrs:
            self._line_number += (self.get_starttag_text() or "").count("\n")
        if tag == "br":
            self._line, self._is_wrapped = self._line if self._in_cell else None, False
            self._append_text(" ")
        elif tag == "input" and ("type", "checkbox") in attrs:
            self._append_text("[x] " if "checked" in dict(attrs) else "[ ] ")
        elif tag == "img" and len(dict(attrs).get("alt") or "") in (1, 2):  # An emoji, as blogs serve them.
            self._append_text(dict(attrs)["alt"] or "")
        else:
            self._start_block(tag)
            if tag not in VOID_TAGS and len(self._open_tags) < _MAX_OPEN_TAGS:
                self._open_tags.append(_OpenTag(tag, self._open_tags[-1].styles | _styles_of(tag, dict(attrs))))

    def _start_block(self, tag: str) -> None:
        if tag in ("ul", "ol"):
            self._lists.append(len(self._items))
            if len(self._lists) > MAX_NESTING:
                raise limit_error("levels of nesting", MAX_NESTING)
        elif tag == "li":
            depth = self._lists[-1] if self._lists else 0
            if len(self._items) > depth:  # HTML need not close the one before.
                self._pop_open_tag("li")
            self._items[depth:] = [None]
        elif tag == "table":
            self.grids.append(Grid(self._headings))
        elif tag == "tr" and self.grids:
            self.grids[-1].rows.append([])
            self._in_cell = False
        elif tag in ("td", "th") and self.grids and self.grids[-1].rows:
            self._line, self._in_cell = TextLine(self._line_number, []), True
            self.grids[-1].rows[-1].append(self._line)
        elif len(tag) == 2 and tag[0] == "h" and tag[1].isdigit():
            self._heading_level = int(tag[1])
            self._end_block()
        if tag in _BLOCKS:
            self._end_block()

    def handle_endtag(self, tag: str) -> None:
        self._pop_open_tag(tag)
        if tag in ("td", "th", "tr", "table"):
            self._in_cell = False
        elif tag in ("ul", "ol") and self._lists:
            del self._items[self._lists.pop() :]
        elif tag == "li":
            del self._items[self._lists[-1] if self._lists else 0 :]
        elif self._heading_level and tag == f"h{self._heading_level}":
            if self._block:
                self._headings = (
                    *self._block.headings,
                    (self._heading_level, " ".join(line.text for line in self._block.lines)),
                )
                self.levels.append(self._heading_level)
            self._heading_level = 0
            self._end_block()
        if tag in _BLOCKS or tag in ("h1", "h2", "td", "th"):
            self._end_block()

    def _pop_open_tag(self, tag: str) -> None:
        for index in range(len(self._open_tags) - 1, 0, -1):
            if self._open_tags[index].tag == tag:
                del self._open_tags[index:]
                return

    def _end_block(self) -> None:
        if self._in_cell:
            self._append_text(" ")
        else:
            self._block = self._line = None

    def handle_data(self, data: str) -> None:
        first, *others = data.split("\n")
        self._append_text(first)
        for words in others:
            self._line_number += 1
            if self._line and not self._in_cell:
                self._line, self._is_wrapped = None, True
            self._append_text(f" {words}")

    def _append_text(self, words: str) -> None:
        styles = self._open_tags[-1].styles
        if self._line is None:
            if not words.strip():
                return
            self._line = TextLine(self._line_number, [], self._is_wrapped and self._block is not None)
            self._block = self._block or self._new_block()
            self._block.lines.append(self._line)
        if styles & {"raised", "lowered"} and re.fullmatch(r"[\d.]+ ?%", words):
            words, styles = f" ({words})", UNSTYLED
        elif "raised" in styles and not re.fullmatch("st|nd|rd|th", words):
            is_a_power = "link" not in styles and self._line.text[-1:].isdigit()
            words = f"^{words}" if is_a_power else ""  # Otherwise it points to a footnote.
        self._line.pieces.append((words, styles))

    def _new_block(self) -> Block:
        is_item = bool(self._items) and self._items[-1] is None
        parent = next(filter(None, reversed(self._items)), None)
        above = (
            tuple(each for each in self._headings if each[0] < self._heading_level)
            if self._heading_level
            else self._headings
        )
        block = Block(above, parent, is_item, bool(self._heading_level))
        if is_item:
            self._items[-1] = block
        self.blocks.append(block)
        return block


def _styles_of(tag: str, attributes: dict[str, str | None]) -> set[str]:
    styles = {_STYLES[tag]} if tag in _STYLES else set()
    if not attributes:
        return styles
    css = (attributes.get("style") or "").lower()
    styles.update(style for pattern, style in _CSS_STYLES.items() if re.search(pattern, css))
    colours = [*re.findall(r"(?:color|background): ?([^;]+)", css), attributes.get("color") or ""]
    if tag in ("span", "li", "tr", "td"):  # A style sheet may grade by class.
        colours += (attributes.get("class") or "").split()
    return styles | {re.sub(r"[\s,=]+", "-", name.strip().lower()) for name in colours if name}
