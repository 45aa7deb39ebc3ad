"""What the journal remembers of arrivals, so that a word or `last` never names an unexpected question."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from tracker.questions.records import Entry
from tracker.store.settings import read_setting, save_setting

_MAX_REMEMBERED = 1_000


class FormerQuestion(NamedTuple):
    """A question as it was before a sync resolved, reopened, retitled or deleted it."""

    id: int
    title: str
    status: str
    change: str


def record_arrivals(
    connection: Connection, added: Sequence[Entry], changed: Iterable[tuple[Entry, Entry | None]]
) -> None:
    """Record the ids that came by sync, and the changes that no terminal has been told of."""
    if added:
        runs = read_setting(connection, "arrived_ids") or []
        for number in sorted(each.id for each in added):
            if runs and runs[-1][1] == number - 1:
                runs[-1][1] = number
            else:
                runs.append([number, number])
        save_setting(connection, "arrived_ids", runs[-_MAX_REMEMBERED:])
    former = [
        FormerQuestion(before.id, before.title, "resolved" if before.resolution else "open", change)
        for before, after in changed
        if (change := _describe_change(before, after))
    ]
    if former:
        save_setting(connection, "untold", [*read_untold(connection), *former][-_MAX_REMEMBERED:])


def _describe_change(before: Entry, after: Entry | None) -> str:
    if not after:
        return "deleted"
    if bool(before.resolution) != bool(after.resolution):
        return "resolved" if after.resolution else "reopened"
    return "retitled" if before.title != after.title else ""


def read_arrived_ids(connection: Connection) -> list[tuple[int, int]]:
    """Return the first and the last id of each run of questions that came by sync."""
    return [(first, last) for first, last in read_setting(connection, "arrived_ids") or []]


def read_untold(connection: Connection) -> list[FormerQuestion]:
    return [FormerQuestion(*each) for each in read_setting(connection, "untold") or []]


def mark_told(connection: Connection, told: Sequence[FormerQuestion]) -> None:
    save_setting(connection, "untold", [each for each in read_untold(connection) if each not in told] or None)
