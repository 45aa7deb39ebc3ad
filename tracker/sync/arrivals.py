"""Remember which questions a sync added or changed, so that `last` or a title word never picks one by surprise.

An arrival is a question that came from another computer. A change is untold until the user has been shown it.
"""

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
    """Record the ids of added questions, and the untold changes. `changed` holds (before, after) pairs."""
    if added:
        runs = read_setting(connection, "arrived_ids") or []
        for question_id in sorted(each.id for each in added):
            if runs and runs[-1][1] == question_id - 1:
                runs[-1][1] = question_id
            else:
                runs.append([question_id, question_id])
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
    """Return the earlier state of each question whose change by sync has not yet been shown to the user."""
    return [FormerQuestion(*each) for each in read_setting(connection, "untold") or []]


def mark_told(connection: Connection, told: Sequence[FormerQuestion]) -> None:
    """Forget these changes, now that the user has been shown them."""
    save_setting(connection, "untold", [each for each in read_untold(connection) if each not in told] or None)
