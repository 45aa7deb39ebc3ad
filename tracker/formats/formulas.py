"""Keeping text from being run as a formula by a spreadsheet. An apostrophe in front makes it text."""

import re

_FORMULA = r"(?='*[-=+@])"


def escape_formula(text: str) -> str:
    return re.sub(f"^{_FORMULA}", "'", text)


def unescape_formula(text: str) -> str:
    return re.sub(f"^'{_FORMULA}", "", text)
