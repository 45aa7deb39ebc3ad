"""What differs on macOS and Windows, as far as it can be tried here."""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import press, terminal
from tracker.shell import quote_for_powershell
from tracker.store.sqlite import connect


def test_a_journal_is_flushed_in_full(cli, path):
    cli("add", "Rain?", 70)
    with closing(connect(path)) as journal:
        assert journal.execute("PRAGMA fullfsync").fetchone() == (1,)


@pytest.mark.parametrize("shell", ["powershell", "pwsh"])
def test_completion_leaves_powershells_policy_alone(cli, monkeypatch, shell):
    monkeypatch.setattr("shellingham.detect_shell", lambda: (shell, shell))
    assert "--show-completion" in cli.refuses("--install-completion")


def test_words_that_rest_on_a_guessed_encoding_are_shown(cli, write):
    write("title,p\nWill the café open before the summer is over?,70\n".encode("mac_roman"))
    assert '"cafŽ". If that is garbled, give --encoding' in cli.words("import", "file.csv", "--dry-run")
    with terminal("import", "file.csv", status=1) as child:
        press(child, "[n] no", "n")
    assert not Path("journal.db").exists()
    assert "garbled" not in cli("import", "file.csv", "--encoding", "mac_roman") and "café" in cli("list")


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_a_command_printed_on_windows_can_be_pasted_into_powershell():
    values = [
        "$500",
        "#tag",
        "a & b",
        "it's ‘so’",
        'say "hi"',
        "C:\\My Files\\",
        "a,b",
        "@me",
        "(1)",
        "a;b|c",
        "`n",
        "~",
        "*",
    ]
    values += [
        "-t",
        "-a.b",
        "--by",
        "--",
        "5..8",
        "0.70",
        "1kb",
        "70%",
        "+work",
        "struck=no",
        "é東",
        "{x}",
        "<3",
        "“x”",
        "",
    ]
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    Path("pasted.ps1").write_text("& " + " ".join(map(quote_for_powershell, [*echo, *values])), encoding="utf-8")
    done = subprocess.run(["pwsh", "-NoProfile", "-File", "pasted.ps1"], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == values


def test_a_backslash_stays_one_in_the_calendar(cli):
    cli("add", r"C:\New is full", 30, "--by", "1w")
    assert "SUMMARY:C:\\\\New is full" in cli("export", "--format", "ics")
