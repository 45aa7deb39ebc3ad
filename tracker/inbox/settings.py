"""Stores this computer's inbox settings: the file's path, and whether to read each "neighbour".

A neighbour is a file in the same folder whose name starts like the inbox's, and so may be a copy of it.
"""

from pathlib import Path
from typing import Any

from tracker.errors import InputError
from tracker.inbox.files import PATIENT_SECONDS, InboxFiles, read_files
from tracker.shell import inline_command
from tracker.store.ledger import Ledger
from tracker.store.settings import read_setting, save_setting

READ, IGNORED, MENTIONED = "read", "ignored", "mentioned"
_SETTING = "inbox"


def load_state(ledger: Ledger) -> dict[str, Any]:
    """Return the saved settings. `inbox/memory.py` keeps `seen`, `gone` and `versions` to recognise lines."""
    with ledger.reading() as connection:
        saved = read_setting(connection, _SETTING) or {}
    return {"file": None, "seen": {}, "gone": [], "versions": {}, "neighbours": {}} | saved


def update_state(ledger: Ledger, *, create: bool = False, **changes: object) -> None:
    with ledger.store.write(create=create) as connection:
        save_setting(connection, _SETTING, (read_setting(connection, _SETTING) or {}) | changes)


def set_file(ledger: Ledger, path: Path | None) -> None:
    from tracker.store.installation import installation_id

    update_state(ledger, create=bool(path), file=path and str(path), place=installation_id(ledger.path))


def file_of(ledger: Ledger) -> Path | None:
    """Return the inbox's path, or None if none was set for this copy of the journal."""
    state = load_state(ledger) if ledger.store.exists() else None
    if not (state and state["file"]):
        return None
    from tracker.store.installation import installation_id

    return Path(state["file"]) if state["place"] == installation_id(ledger.path) else None


def require_file(ledger: Ledger) -> Path:
    if path := file_of(ledger):
        return path
    raise InputError(f"No inbox is set on this computer. Name its file with {inline_command('inbox FILE')}.")


def open_inbox(ledger: Ledger, path: Path, seconds: float = PATIENT_SECONDS) -> InboxFiles:
    """Read the inbox. Its `neighbours` are those that the user has not yet been asked about."""
    answers = load_state(ledger)["neighbours"]
    inbox = read_files(path, {name for name, answer in answers.items() if answer == READ}, seconds)
    others = [
        name for name in inbox.neighbours if answers.get(name) != IGNORED and not name.startswith(ledger.path.name)
    ]
    return inbox._replace(neighbours=others)


def record_neighbour(ledger: Ledger, name: str, answer: str) -> None:
    update_state(ledger, neighbours=load_state(ledger)["neighbours"] | {name: answer})
