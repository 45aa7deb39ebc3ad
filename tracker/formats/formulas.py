"""Escapes CSV text with a leading apostrophe, so that a spreadsheet does not run it as a formula."""

_SIGNS = ("-", "=", "+", "@")
FIRST_CHARACTERS = "".join(("'", *_SIGNS))  # Text that starts with none of these needs no escaping.


def escape_formula(text: str) -> str:
    return f"'{text}" if _looks_like_a_formula(text) else text


def unescape_formula(text: str) -> str:
    return text.removeprefix("'") if _looks_like_a_formula(text) else text


def _looks_like_a_formula(text: str) -> bool:
    """Apostrophes in front are passed over, so that text which starts with one of its own comes back whole."""
    return text.lstrip("'").startswith(_SIGNS)
