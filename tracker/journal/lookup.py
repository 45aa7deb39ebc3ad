"""Turn what the user typed to name a question (ids, words from its title, or `last`) into question ids."""

from contextlib import closing

from sqlalchemy import Connection

from tracker.errors import MAX_CANDIDATES, InputError, SeveralQuestionsError, quoted
from tracker.parsing.days import format_day
from tracker.parsing.question_refs import LAST, contains_phrase, parse_ids
from tracker.parsing.text import MAX_TITLE, clean_line
from tracker.shell import inline_command
from tracker.store import listing
from tracker.store.ledger import Ledger
from tracker.sync import arrivals


def find_ids(ledger: Ledger, name: str, status: str, *, newest_of_a_title: bool = False) -> list[int]:
    """Return the ids that `name` means. Words must match exactly one question of this status.

    With `newest_of_a_title`, questions that share a title count as one match, the newest.
    """
    name = clean_line(name, "question's name", MAX_TITLE)
    ids = parse_ids(name)
    if ids is not None:
        return ids
    with ledger.reading() as connection:
        if name.lower() == LAST and (newest := _find_last(connection)):
            return [newest]
        return [_find_by_words(connection, name, status, newest_of_a_title)]


def _find_last(connection: Connection) -> int | None:
    """Return the newest question, unless it came by sync: the user may then mean the newest that was made here."""
    arrived = arrivals.read_arrived_ids(connection)
    with closing(listing.newest_first(connection)) as found:
        newest = next(found, None)
        if not newest or not any(first <= newest[0] <= last for first, last in arrived):
            return newest[0] if newest else None
        titles, remarks = dict([newest]), {newest[0]: "from another computer"}
        for question_id, title in found:
            if not any(first <= question_id <= last for first, last in reversed(arrived)):
                titles[question_id], remarks[question_id] = title, "the newest made here"
                break
    raise SeveralQuestionsError("The newest question came by sync.", titles, remarks)


def _find_by_words(connection: Connection, name: str, status: str, newest_of_a_title: bool) -> int:
    """Return the id of the only match. A question that matched until a sync changed it unseen still counts."""
    titles: dict[int, str] = {}
    remarks: dict[int, str] = {}
    with closing(listing.find_by_title(connection, name, status)) as found:
        for question_id, title, asked_on in found:
            if not (newest_of_a_title and title in titles.values()):
                titles[question_id], remarks[question_id] = title, f"asked {format_day(asked_on)}"
            if len(titles) > MAX_CANDIDATES:
                break
    if not titles:
        which = "question" if status == "all" else f"{status} question"
        raise InputError(f"No {which} has {quoted(name)} in its title. {inline_command('list --all')} shows the ids.")
    changed_by_sync = [
        each
        for each in arrivals.read_untold(connection)
        if each.id not in titles and status in (each.status, "all") and contains_phrase(each.title, name)
    ]
    for each in changed_by_sync:
        if not (newest_of_a_title and each.title in titles.values()):
            titles[each.id], remarks[each.id] = each.title, f"{each.change} on another computer"
    if len(titles) > 1:
        deleted = {each.id for each in changed_by_sync if each.change == "deleted"}
        raise SeveralQuestionsError(f"{quoted(name)} fits several questions.", titles, remarks, deleted)
    return next(iter(titles))
