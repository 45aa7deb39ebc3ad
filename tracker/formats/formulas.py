"""Escapes CSV text with a leading apostrophe, so that a spreadsheet does not run it as a formula."""

import re

_FORMULA = r"(?='*[-=+@])"


def escape_formula(text: str) -> str:
    return re.sub(f"^{_FORMULA}", "'", text)


def unescape_formula(text: str) -> str:
    return re.sub(f"^'{_FORMULA}", "", text)
