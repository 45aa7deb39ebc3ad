"""What the tests of several folders share."""

import csv
import io
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pexpect
import pytest

from tracker.cli.main import run
from tracker.journal.open_file import open_ledger
from tracker.store import entries
from tracker.store.filtering import EVERY_QUESTION
from tracker.store.schema import CONTENT

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SAMPLES = ROOT.parent / "shared" / "samples"
SEEDS = int(os.environ.get("SEEDS", 1))  # Makes each random run so many times as long.


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Command:
    """The real command line, run in this process on a real file."""

    def __init__(self, capture, path):
        self.capture, self.path = capture, path

    def attempt(self, *arguments):
        status = run([*map(str, arguments)])
        return Result(status, *self.capture.readouterr())

    def __call__(self, *arguments):
        result = self.attempt(*arguments)
        assert result.status == 0, result.err
        return result.out

    def words(self, *arguments):
        """The screen's text, whatever the line breaks."""
        return " ".join(self(*arguments).split())

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"), parse_constant=pytest.fail)

    def ids(self, *arguments):
        return [question["id"] for question in self.json(*arguments)]

    def refuses(self, *arguments):
        """The message, having checked that it is a refusal: short, on stderr, and with no change."""
        before = self._bytes()
        status, out, err = self.attempt(*arguments)
        assert (status != 0, out, self._bytes()) == (True, "", before)
        assert 1 <= len(err.splitlines()) <= 12, err
        assert "unexpected went wrong" not in err
        return err

    def _bytes(self):
        return self.path.read_bytes() if self.path.is_file() else None


def spawn(*arguments, program="tracker", **options):
    """The installed command, as a process of its own."""
    options = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "text": True,
    } | options
    return subprocess.Popen([BIN / program, *map(str, arguments)], **options)


def finish(process):
    out, err = process.communicate(timeout=300)
    return Result(process.returncode, out, err)


def sample(name):
    if not (SAMPLES / name).exists():
        pytest.skip("the public samples are not beside this checkout")
    return SAMPLES / name


@contextmanager
def terminal(*arguments, program=BIN / "tracker", status=0):
    environment = os.environ | {"TERM": "xterm", "PATH": f"{BIN}:{os.environ['PATH']}"}
    child = pexpect.spawn(
        str(program),
        list(arguments),
        encoding="utf-8",
        timeout=60,
        env=environment,
        # A test run that was started in the background ignores Ctrl-C, and the child would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with closing(child):
        yield child
        child.expect(pexpect.EOF)
    assert child.exitstatus == status
    assert "Traceback" not in child.before


def press(child, cue, key):
    """A key counts only once the program has started to listen for one."""
    child.expect_exact(cue)
    seen = child.before
    child.waitnoecho()
    child.send(key)
    return seen


def answer(child, *cues_and_answers):
    for cue, text in cues_and_answers:
        child.expect_exact(cue)
        child.sendline(text)


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as journal:
        return journal.execute(statement).fetchall()


def backups(path, pattern="*"):
    return sorted(path.with_name("journal.db.backups").glob(pattern))


def content(path):
    with closing(sqlite3.connect(path)) as journal:
        return {table.name: journal.execute(f"SELECT * FROM {table.name} ORDER BY id").fetchall() for table in CONTENT}


def rows(table):
    """One case for each of the `|`-separated inputs that share a result."""
    return [(typed, result) for inputs, result in table.items() for typed in inputs.split("|")]


def counts(result):
    return [result[key] for key in ("added", "updated", "unchanged", "skipped")]


FATEBOOK = {
    "Question title": "Rain?",
    "Multiple choice option": "",
    "Forecast created by": "Ash",
    "Forecast (scale = 0-1)": "0.6",
    "Forecast created at": "2026-03-03 09:03:7",
    "Question created at": "2026-03-03 09:03:7",
    "Question resolve by": "2026-04-04 15:00:0",
    "Resolution": "YES",
    "Resolved at": "2026-03-05 09:03:7",
    "Your Brier score for this question": "0.32",
    "Question notes": "At the window",
    "Question comments": "Ash: Hm; Kit: Ha",
    "Question tags": "Home; weather",
}
SHORT = dict(
    zip(["title", "option", "by", "p", "at", "asked", "due", "outcome", "resolved", "score"], FATEBOOK, strict=False)
)


def fatebook(*rows, without=()):
    out = io.StringIO()
    sheet = csv.DictWriter(out, [name for name in FATEBOOK if name not in without], extrasaction="ignore")
    sheet.writeheader()
    sheet.writerows(FATEBOOK | {SHORT[key]: value for key, value in row.items()} for row in rows)
    return out.getvalue()


def ledger_of(path):
    return open_ledger(Path(path))


def entries_of(journal):
    with ledger_of(journal.path).reading() as connection:
        return entries.load_entries(connection, EVERY_QUESTION)


def jot(text, name="inbox.md"):
    """Write an inbox file, dated by the test's clock."""
    Path(name).write_text(text, encoding="utf-8")
    os.utime(name, (time.time(), time.time()))
