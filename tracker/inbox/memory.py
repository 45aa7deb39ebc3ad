"""Tracks which inbox lines are still waiting, meaning neither taken into the journal nor dropped by the user.

A line is identified by a uid made of hashes, so none of its text is stored. The uid is `inbox-WORDS-STAMP-N`: the hash
of its text, the hash of its date and time, and a count of repeats. For an undated line, N starts with the day that it
was written.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import count
from typing import Any, NamedTuple

from tracker import clock
from tracker.errors import JournalError
from tracker.inbox import settings
from tracker.inbox.files import InboxFile, InboxFiles
from tracker.inbox.lines import Line, parse_lines
from tracker.questions.digests import digest_of_text
from tracker.store import inbox_lines
from tracker.store.ledger import Ledger


class PendingLine(NamedTuple):
    """A waiting line, with what is known of its age and of similar earlier lines."""

    line: Line
    uid: str
    position: int
    seen_at: datetime  # When this computer first saw it.
    written_on: date  # The day on which the file had last changed, at that first sight.
    namesakes: list[str]  # The uids of taken lines with the same words.
    is_repeated: bool  # Whether its words were taken before, or are waiting further up.
    vanished: list[str]  # The uids of taken lines with the same stamp that have left the file.


class Pending(NamedTuple):
    lines: list[PendingLine]
    positions: dict[str, int]  # Of every line in the file, by its uid.


def find_pending(ledger: Ledger, inbox: InboxFiles) -> Pending:
    """Return the lines that are neither taken nor dropped, and note when each was first seen."""
    state = settings.load_state(ledger)
    with ledger.reading() as connection:
        taken = inbox_lines.taken_uids(connection)
        settled = taken | inbox_lines.dropped_uids(connection)
    lines = {uid: (line, file) for file in inbox.files for uid, line in _assign_uids(file, state, settled)}
    waiting = [uid for uid, (line, _) in lines.items() if uid not in settled and uid_on_any_day(line) not in settled]
    seen = _save_first_seen(ledger, state, inbox, lines, waiting, taken)
    if not waiting:
        return Pending([], {})

    by_words, vanished = defaultdict(list), defaultdict(list)
    for uid in settled:
        _, words_key, stamp_key, _ = uid.split("-")
        by_words[words_key].append(uid)
        if uid in taken and uid not in lines:
            vanished[stamp_key].append(uid)
    pending, words_seen, positions = [], set(by_words), {uid: position for position, uid in enumerate(lines)}
    for uid in waiting:
        line, (seen_at, changed_at) = lines[uid][0], seen[uid]
        pending.append(
            PendingLine(
                line,
                uid,
                positions[uid],
                datetime.fromtimestamp(seen_at, UTC),
                _day_of(min(changed_at, seen_at)),
                by_words[line.words_key],
                line.words_key in words_seen,
                vanished[line.stamp_key] if line.day else [],
            )
        )
        words_seen.add(line.words_key)
    return Pending(pending, positions)


def uid_on_any_day(line: Line) -> str:
    """Return a uid that matches an undated line on whatever day it is written.

    It is used to drop text that is not a forecast, such as the note's title, permanently.
    """
    return f"inbox-{line.words_key}-{line.stamp_key}-any"


def _assign_uids(file: InboxFile, state: dict[str, Any], settled: set[str]) -> Iterator[tuple[str, Line]]:
    """Give each line its uid. An undated line keeps the one it had, unless the file was rewritten on a later day."""
    written_on, is_appended = _day_of(file.changed_at), _is_only_appended_to(file, state["versions"].get(file.name))
    remembered = defaultdict[str, deque[str]](deque)
    for uid, (_, changed_at) in state["seen"].items():
        if is_appended or uid not in settled or written_on <= _day_of(changed_at):
            remembered[uid.rpartition("-")[0]].append(uid)
    repeats, in_use = defaultdict[str, Iterator[int]](count), set(state["gone"])
    for line in parse_lines(file.text):
        key = f"inbox-{line.words_key}-{line.stamp_key}"
        if line.day:
            yield f"{key}-{0 if line.stamp.day and line.stamp.time else next(repeats[key])}", line
            continue
        fresh = (f"{key}-{written_on:%Y%m%d}.{number}" for number in repeats[key])
        uid = remembered[key].popleft() if remembered[key] else next(each for each in fresh if each not in in_use)
        in_use.add(uid)
        yield uid, line


def _fingerprint(file: InboxFile) -> list[Any]:
    return [len(file.text), digest_of_text(file.text), file.changed_at]


def _is_only_appended_to(file: InboxFile, earlier: list[Any] | None) -> bool:
    if earlier is None:
        return True
    length, digest, changed_at = earlier
    is_written_again = len(file.text) == length and file.changed_at != changed_at
    return not is_written_again and digest_of_text(file.text[:length]) == digest


def _save_first_seen(
    ledger: Ledger,
    state: dict[str, Any],
    inbox: InboxFiles,
    lines: dict[str, tuple[Line, InboxFile]],
    waiting: list[str],
    taken: set[str],
) -> dict[str, list[float]]:
    """Save when each waiting or undated line was first seen, if the journal can be written, and return those times."""
    undated = [uid for uid, (line, _) in lines.items() if not line.day]
    seen = {uid: first for uid, first in state["seen"].items() if uid in lines}
    for uid in (*undated, *waiting):
        seen.setdefault(uid, [clock.now().timestamp(), lines[uid][1].changed_at])
    # Words that are taken, cleared and typed again on one day are a new line too.
    today = f"-{_day_of(inbox.files[0].changed_at):%Y%m%d}."
    gone = sorted(uid for uid in {*state["gone"], *state["seen"]} if today in uid and uid in taken and uid not in lines)
    versions = {file.name: _fingerprint(file) for file in inbox.files} if undated else {}
    if (seen, gone, versions) != (state["seen"], state["gone"], state["versions"]):
        with suppress(JournalError):
            settings.update_state(ledger, seen=seen, gone=gone, versions=versions)
    return seen


def _day_of(timestamp: float) -> date:
    return clock.day_of(datetime.fromtimestamp(timestamp, UTC))
