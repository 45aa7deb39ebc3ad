import json
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import pytest
import time_machine
from hypothesis import HealthCheck, settings

from tracker.cli.main import run

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SAMPLES = ROOT.parent / "shared" / "samples"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
        assert len(err.splitlines()) in (1, 2), err
        assert "unexpected went wrong" not in err
        return err

    def _bytes(self):
        return self.path.read_bytes() if self.path.is_file() else None


@pytest.fixture(autouse=True)
def set_zone(monkeypatch):
    def change(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    change("UTC")
    return change


@pytest.fixture(autouse=True)
def path(tmp_path, monkeypatch):
    """The journal. Every test has a home and a working folder of its own, and an 80-column screen."""
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path.parent / "matplotlib"))
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME", "NO_COLOR", "BROWSER", "DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"HOME": tmp_path, "TRACKER_DB": tmp_path / "journal.db", "COLUMNS": 80}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "journal.db"


@pytest.fixture
def cli(capsys, path):
    return Command(capsys, path)


@pytest.fixture
def travel():
    """Stops the clock at noon UTC on Wednesday 6 January 2027. Call it with an ISO time to move it."""
    with time_machine.travel(datetime.fromisoformat("2027-01-06T12:00Z").timestamp(), tick=False) as clock:
        yield lambda when: clock.move_to(datetime.fromisoformat(when).timestamp())


@pytest.fixture
def write(tmp_path):
    def save(content, name="file.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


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
