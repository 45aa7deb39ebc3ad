"""Which lines are still waiting. A line's uid says whether it was taken or dropped, so none of its text is kept."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from tracker import clock
from tracker.errors import InputError, JournalError
from tracker.inbox.lines import Line, read_lines
from tracker.shell import inline_command
from tracker.store.ledger import Ledger
from tracker.store.models import deleted_questions, questions
from tracker.store.settings import read_setting, save_setting

_SETTING = "inbox"


class Unsettled(NamedTuple):
    line: Line
    uid: str
    seen_at: float
    changed_at: float  # When the file had last changed, at that first sight.
    is_repeated: bool  # Its words have been met before.
    may_correct: str | None  # The uid of a question of the very same stamp, whose line has gone.


def remember(ledger: Ledger, path: Path | None) -> None:
    from tracker.store.installation import installation_id

    if path:
        read_lines(path)
    with ledger.store.write(create=bool(path)) as connection:
        earlier = read_setting(connection, _SETTING) or {"seen": {}, "returns": {}}
        save_setting(
            connection, _SETTING, earlier | {"file": path and str(path), "place": installation_id(ledger.path)}
        )


def file_of(ledger: Ledger) -> Path | None:
    if not ledger.store.exists():
        return None
    with ledger.reading() as connection:
        state = read_setting(connection, _SETTING)
    if not (state and state["file"]):
        return None
    from tracker.store.installation import installation_id

    return Path(state["file"]) if state["place"] == installation_id(ledger.path) else None


def require_file(ledger: Ledger) -> Path:
    if path := file_of(ledger):
        return path
    raise InputError(f"No inbox is set on this computer. Name its file with {inline_command('inbox FILE')}.")


def look(ledger: Ledger, path: Path) -> list[Unsettled]:
    """Notes when it first saw each, if the journal can be written."""
    files = read_lines(path)
    with ledger.reading() as connection:
        state = read_setting(connection, _SETTING)
        taken = _uids(connection, questions)
        settled = taken | _uids(connection, deleted_questions)
    lines = dict(pair for file in files for pair in _identified(file, state["returns"]))
    waiting = [uid for uid in lines if uid not in settled]
    latest = _after_seeing(state, lines, waiting, taken)
    seen = latest["seen"]
    if seen != state["seen"]:
        with suppress(JournalError), ledger.store.write() as connection:
            save_setting(connection, _SETTING, latest)
    if not waiting:
        return []

    met = {_keys_in(uid)[0] for uid in settled}
    vanished = {_keys_in(uid)[1]: uid for uid in taken - lines.keys()}
    found = []
    for uid in waiting:
        line = lines[uid]
        corrects = vanished.get(line.stamp_key) if line.time and (line.day or line.heading) else None
        found.append(Unsettled(line, uid, seen[uid][0], seen[uid][1], line.words_key in met, corrects))
        met.add(line.words_key)
    return found


def _after_seeing(state: dict[str, Any], lines: dict[str, Line], waiting: list[str], taken: set[str]) -> dict[str, Any]:
    """With the first sight of each new line, and one more return for undated words that were taken and have gone."""
    # An undated line is kept in mind while it stays, so that it can be told from the same words typed anew.
    undated = {uid: line for uid, line in lines.items() if not line.stamp_key}
    now = clock.now().timestamp()
    seen = {uid: first for uid, first in state["seen"].items() if uid in lines}
    for uid in (*waiting, *undated):
        seen.setdefault(uid, [now, lines[uid].changed_at])

    returns = Counter(state["returns"])
    present = {line.words_key for line in undated.values()}
    for uid in taken & (state["seen"].keys() - lines.keys()):
        words_key, stamp_key = _keys_in(uid)
        if not stamp_key and words_key not in present:
            returns[words_key] += 1
    return state | {"seen": seen, "returns": returns}


def _keys_in(uid: str) -> tuple[str, str]:
    """That of its words, and that of its stamp."""
    _, words_key, stamp_key, *_ = uid.split("-")
    return words_key, stamp_key


def _identified(lines: list[Line], returns: dict[str, int]) -> Iterator[tuple[str, Line]]:
    """Words that come again with no stamp of their own may be a new forecast, so each coming has a number."""
    comings: dict[str, int] = {}
    for line in lines:
        key = f"inbox-{line.words_key}-{line.stamp_key}"
        first = 0 if line.stamp_key else returns.get(line.words_key, 0)
        comings[key] = 0 if line.day else comings.get(key, first - 1) + 1
        yield f"{key}-{comings[key]}", line


def _uids(connection: Connection, table: Any) -> set[str]:
    return set(connection.scalars(select(table.c.uid).where(table.c.uid.op("GLOB")("inbox-*-*-*"))).all())
