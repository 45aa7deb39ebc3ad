"""A line's words as a question, by the reader and the rules of `add`."""

import re
from datetime import date, datetime

from tracker.actions.apply import build_entry
from tracker.actions.options import AddOptions
from tracker.actions.reader import read_add
from tracker.errors import InputError
from tracker.parsing.titles import without_markup
from tracker.questions.records import Entry
from tracker.questions.rules import lifecycle


def entry_of(words: str, when: date | datetime, uid: str) -> Entry:
    """Build the line's question. Its uids follow from the line, so two computers that take it agree."""
    if re.match(r"(?i)\[x\] |~~", words):
        raise InputError("It is ticked or struck out.")
    action = read_add(*AddOptions(at=when.isoformat()).split_line(without_markup(words)))
    if action.every or action.at != when.isoformat():
        raise InputError(f"An inbox line cannot have --{'every' if action.every else 'at'}.")
    entry = build_entry(action)
    first = entry.forecasts[0]
    forecasts = lifecycle.forecasts_with_stable_uids([(first.belief, first.made_at, first.recorded_at, first.why)])
    return entry._replace(uid=uid, forecasts=forecasts)
