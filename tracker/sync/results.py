"""What a sync did, and how a journal stands with its folder."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from tracker.questions.records import EPOCH
from tracker.sync.state import FolderLink


class OtherComputer(NamedTuple):
    computer: str
    file: str
    last_heard: datetime


@dataclass
class SyncResult:
    """What one sync did. The counts are of questions."""

    folder: Path
    is_first: bool = False
    dry_run: bool = False
    sent: int = 0
    added: int = 0
    updated: int = 0
    deleted: int = 0
    arrivals: list[str] = field(default_factory=list)  # A description of each question that changed here.
    sources: list[str] = field(default_factory=list)  # The computers that they came from.
    namesakes: list[tuple[int, int]] = field(default_factory=list)  # An arrival, and an open question of its title.
    renumbered: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    others: list[OtherComputer] = field(default_factory=list)
    was_paused: bool = False
    newest_before: int = 0  # The highest id here before anything arrived.
    deleted_text_in: list[str] = field(default_factory=list)  # After a purge: other computers' files that hold some.


@dataclass(frozen=True)
class SyncStatus:
    folder: Path
    mode: str  # auto, manual, paused; or elsewhere, for a copy of a journal that is synced.
    others: list[OtherComputer]
    to_send: bool
    to_fetch: bool
    away_since: datetime | None


def computer_of(file: str) -> str:
    return file.removeprefix("tracker-").rpartition("-")[0]


def other_computers(link: FolderLink) -> list[OtherComputer]:
    return [
        OtherComputer(computer_of(name), name, EPOCH + timedelta(microseconds=seen.changed_ns // 1000))
        for name, seen in sorted(link.seen.items())
        if name != link.file and not seen.problem
    ]
