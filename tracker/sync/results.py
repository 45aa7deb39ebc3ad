"""Define the results of a sync and the status of a journal's sync, as shown to the user."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tracker.sync.state import FolderLink

COPY_OF = "it is a copy of"


class OtherComputer(NamedTuple):
    """A computer that syncs through the same folder, and when it last wrote its file."""

    computer: str
    file: str
    last_heard: datetime


class UnheardComputer(NamedTuple):
    """A computer whose sync file cannot be read, and the reason."""

    computer: str
    file: str
    problem: str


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
    namesakes: list[tuple[int, int]] = field(default_factory=list)  # Ids of a new and an open question of one title.
    renumbered: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # The files that were skipped, each with the reason.
    others: list[OtherComputer] = field(default_factory=list)
    was_paused: bool = False
    taken_back: list[str] = field(default_factory=list)  # What --keep-restored removes on every computer.
    deleted_text_in: list[str] = field(default_factory=list)  # After a purge: other computers' files that hold some.


@dataclass(frozen=True)
class SyncStatus:
    """The sync settings of a journal, and whether there are changes to send or fetch."""

    folder: Path
    mode: str  # auto, manual, paused; or elsewhere, for a copy of a journal that is synced.
    others: list[OtherComputer]
    to_send: bool
    to_fetch: bool
    away_since: datetime | None
    unheard: list[UnheardComputer]


def computer_of(file: str) -> str:
    """Return the computer's name from a file name of the form `tracker-NAME-ID.jsonl`."""
    return file.removeprefix("tracker-").rpartition("-")[0]


def other_computers(link: FolderLink) -> list[OtherComputer]:
    return [
        OtherComputer(computer_of(name), name, datetime.fromisoformat(seen.heard_at))
        for name, seen in sorted(link.seen.items())
        if name != link.file and seen.heard_at
    ]


def file_problems(link: FolderLink) -> dict[str, str]:
    problems = {name: seen.problem for name, seen in link.seen.items() if seen.problem} | link.unavailable
    return dict(sorted(problems.items()))


def unheard_computers(link: FolderLink) -> list[UnheardComputer]:
    """Return the computers whose files cannot be read. A duplicate made by a sync tool does not count."""
    return [
        UnheardComputer("this computer" if name == link.file else computer_of(name), name, problem)
        for name, problem in file_problems(link).items()
        if not problem.startswith(COPY_OF)
    ]
