"""Implements `tracker-prompt`, which prints how many questions are due, such as `3 due`, or nothing.

It runs before every shell prompt, so it imports very little.
"""

import sqlite3
import sys
from datetime import date

from tracker.store.due import IS_DUE
from tracker.store.location import journal_path, sqlite_uri

USAGE = """Usage: tracker-prompt [--db PATH]

Prints how many questions are due, as in "3 due", or nothing. For shell prompts and status bars."""


def main() -> None:
    arguments = [part for argument in sys.argv[1:] for part in argument.split("=", argument[:2] == "--")]
    if "--help" in arguments:
        print(USAGE)
        return
    try:
        path = journal_path(arguments[1] if arguments[:1] == ["--db"] else None)
        journal = sqlite3.connect(sqlite_uri(path, "ro"), uri=True, timeout=0.05)
        query = f"SELECT count(*) FROM questions WHERE {IS_DUE}"
        (count,) = journal.execute(query, {"today": date.today().isoformat()}).fetchone()
        if count:
            print(f"{count} due", flush=True)
    except Exception, KeyboardInterrupt:
        return  # A prompt is no place for an error; `tracker doctor` explains it.
