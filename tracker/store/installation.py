"""An id that tells this computer from another that holds a copy of the journal."""

import re
import secrets
from pathlib import Path

from tracker.questions.digests import digest
from tracker.store.errors import translate_errors


def installation_id(journal: Path) -> str:
    """Return an id that is unique to the journal at this path on this computer."""
    return digest((_computer_token(), str(journal)))


def computer_name() -> str:
    import platform

    return re.sub(r"[^a-z0-9]+", "-", platform.node().lower().partition(".")[0])[:40].strip("-") or "computer"


def _computer_token() -> str:
    """Return this computer's random token. It is stored apart from the journal, so it is not copied with it."""
    from platformdirs import user_data_path, user_state_path

    folder = user_state_path("tracker", appauthor=False)
    is_the_data_folder = folder == user_data_path("tracker", appauthor=False)  # As on macOS and Windows.
    path = Path.home() / ".tracker-computer" if is_the_data_folder else folder / "computer"
    with translate_errors(path):
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.write_text(secrets.token_hex(8), encoding="ascii")
        return path.read_bytes().hex()
