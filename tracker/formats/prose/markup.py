"""Cleans up Markdown and HTML for parsing, and wraps the Markdown parser.

Comments, scripts and code blocks are blanked and a stray `<` is escaped, so that unclosed markup cannot hide the lines
after it. Line numbers are preserved.
"""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tracker.formats.source import MAX_NESTING, limit_error

FRONT_MATTER = r"(?s)\A\n*(?:---\n\w[\w-]*:.*?\n(?:---|\.\.\.)|\+\+\+\n.*?\n\+\+\+)(?=\n|\Z)"
# Each is hidden only if it is closed, and before another of its sort opens.
_HIDDEN_IN_HTML = (
    r"(?s)<!--(?:(?!<!--).)*?-->|<![A-Za-z][^<>]*>|<\?xml[^<>]*>",
    r"(?ism)(?:^ *|(?<=>) *)<(script|style|title|pre|svg|noscript)\b(?:(?!<\1\b).)*?</\1>",
)
_HIDDEN_IN_MARKDOWN = (
    FRONT_MATTER,
    r"(?ms)^ *```[^`\n]*\n.*?^ *```+$",
    r"(?m)^ *(?:~{3,}|```+)[\w-]*$",
    r"(?s)%%.*?%%",  # A comment in Obsidian.
    r"(?m)^\[\^[^\]\n]+\]:.*(?:\n(?: {2,}|\t).*)*",
    r"\[\^[^\]\n]{1,99}\]",
)
_TAG = re.compile(r"""<(?:/?([a-zA-Z][\w:-]*)(?:\s(?:[^<>"']|"[^"]{0,2000}"|'[^']{0,2000}'){0,2000})?/?>)?""")
VOID_TAGS = frozenset(["br", "hr", "img", "input", "meta", "link", "wbr", "source", "col"])
_OPTIONAL_END_TAGS = frozenset(
    ["html", "head", "body", "p", "ul", "ol", "li", "table", "tr", "td", "th", "dd", "dt", "div"]
)
_RAW_TEXT_TAGS = frozenset(
    ["script", "style", "title", "textarea", "xmp", "plaintext", "noembed", "noframes", "iframe"]
)
_MAX_INLINE_LENGTH = 10_000  # Past this, Markdown's inline rules take quadratic time.
_HAS_INLINE_MARKUP = re.compile(r"[<&\\*_~`\[]|  \n")
_EMPHASIS = r"\*\*|~~|(?<![^\W_])_+|_+(?![^\W_])"


def sanitize_html(text: str) -> str:
    return _escape_stray_brackets(_blank_out(text, _HIDDEN_IN_HTML), "&lt;")


class Markdown:
    """Parses cleaned Markdown into block tokens, and renders their inline content on demand."""

    def __init__(self, text: str) -> None:
        text = _blank_out(text, (*_HIDDEN_IN_MARKDOWN, *_HIDDEN_IN_HTML))
        if not re.search(r"[^\s*]\*{3}", text):  # Stars that only ever open a line would pair up as emphasis.
            text = re.sub(r"(?m)^\*{3}([^*\n]*[^*\s])(?= *$)", r'<span class="starred">\1</span>', text)
        text = _escape_stray_brackets(text, "\\<")
        # Unescaped, "[redacted]: 70%" would define a link.
        self._text = re.sub(r"\[([^\[\]\n]*)(?<!\\)\](?=: [\d.,]+ ?%)", r"\\[\1\\]", text)
        self._links: dict[str, object] = {}
        # In plain text an indented line is no code, and the other two rules run on to the end of the file.
        self._parser = MarkdownIt("commonmark", {"maxNesting": 4 * MAX_NESTING}).enable(["table", "strikethrough"])
        self._parser.disable(["code", "fence", "html_block"])

    def blocks(self) -> Iterator[Token]:
        tokens: list[Token] = []
        self._parser.block.parse(self._text, self._parser, self._links, tokens)
        for token in tokens:
            if token.level > 3 * MAX_NESTING:
                raise limit_error("levels of nesting", MAX_NESTING)
            yield token

    def inline_html(self, content: str) -> str | None:
        """Render inline Markdown as HTML. Return None for plain text, which needs no parser."""
        if not _HAS_INLINE_MARKUP.search(content):
            return None
        if len(content) > _MAX_INLINE_LENGTH:
            if "\n" in content:
                return "\n".join(self.inline_html(line) or line for line in content.split("\n"))
            return content.replace("\\<", "&lt;")
        html: str = self._parser.renderInline(_fix_emphasis(content), self._links)
        return html


def _fix_emphasis(content: str) -> str:
    """Move closing emphasis marks before any space or line break, after which Markdown would ignore them."""
    parts, is_open = re.split(rf"(?<!\\)({_EMPHASIS})", content), set[str]()
    for index in range(1, len(parts), 2):
        sign, before = parts[index], parts[index - 1]
        if sign not in is_open and (parts[index + 1][:1].strip() or not parts[index + 1] or not before.strip()):
            is_open.add(sign)
        elif sign in is_open:
            is_open.remove(sign)
            words = before.rstrip()
            parts[index - 1 : index + 1] = (words, sign + before[len(words) :])
    return "".join(parts).replace("****", "")


def _blank_out(text: str, patterns: tuple[str, ...]) -> str:
    """Remove every match of the patterns, but keep its line breaks."""
    for pattern in patterns:
        text = re.sub(pattern, lambda match: "\n" * match[0].count("\n"), text)
    return text


def _escape_stray_brackets(text: str, escaped: str) -> str:
    """Escape each `<` that opens no real tag, as in "x <y" or "the <style> tag"."""
    closed = {name.lower() for name in re.findall(r"</([a-zA-Z][\w:-]*)\s*>", text)}

    def kept(tag: re.Match[str]) -> str:
        name = (tag[1] or "").lower()
        stands_apart = text[max(tag.start() - 200, 0) : tag.start()].rstrip(" \t")[-1:] in ("", "\n", ">")
        is_real = name in closed or name in VOID_TAGS or (name in _OPTIONAL_END_TAGS and (stands_apart or name == "li"))
        if name in _RAW_TEXT_TAGS and name in closed and stands_apart:
            return "\n" * tag[0].count("\n")
        is_escaped = text.startswith(escaped, max(tag.start() - 1, 0))
        return tag[0] if is_escaped or (is_real and name not in _RAW_TEXT_TAGS) else escaped + tag[0][1:]

    return _TAG.sub(kept, text)
