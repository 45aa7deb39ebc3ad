"""The daily loop, import, sync and recovery on Windows Python under Wine. Run it with `make test-windows`.

It needs wine and micromamba. The first run sets Windows Python up in the folder that it is given.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def set_up(home):
    """Gives the Windows interpreter, with this checkout's wheel installed."""
    windows = home / "python"
    os.environ |= {
        "WINEPREFIX": str(home / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
        "WINEPATH": f"Z:{windows};Z:{windows}/Library/bin",
    }
    if not windows.exists():
        create = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge", "python=3.14"]
        subprocess.run([*create, "-p", windows], check=True)
        subprocess.run(["wineboot", "-i"], check=True)
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True)
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--upgrade", "--target", home / "uv", "uv"], check=True
    )
    target = ["--target", windows / "Lib/site-packages", "--python-version", "3.14", "--python-platform", "windows"]
    install = [home / "uv/bin/uv", "pip", "install", "-q", "--python", sys.executable, *target]
    subprocess.run([*install, "--reinstall-package", "forecast-tracker", ROOT], check=True)
    return ["wine", str(windows / "python.exe")]


def check(python):
    def attempt(*words):
        return subprocess.run([*python, "-m", "tracker", *words], input=b"", capture_output=True)

    def run(*words, db="My Files/a.db"):
        done = attempt(*words, "--db", db, "--json")
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    run("add", "Café 東京 today?", "70")
    assert [each["title"] for each in run("due")] == ["Café 東京 today?"]
    run("resolve", "1", "yes")
    assert round(run("score")["brier"], 2) == 0.09
    run("report")

    Path("sheet.csv").write_text("title,p\n" + "".join(f"Question {number},40\n" for number in range(2000)))
    assert run("import", "sheet.csv")["added"] == 2000
    with subprocess.Popen(
        [*python, "-m", "tracker", "export", "--db", "My Files/a.db"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as export:
        export.stdout.close()
        assert export.stderr.read() == b""
    run("undo")

    run("sync", "folder")
    assert run("sync", "folder", db="b.db")["added"] == 1
    run("add", "Snow?", "10", db="b.db")
    assert [each["title"] for each in run("list")] == ["Snow?"]

    Path("inbox.txt").write_text("2026-01-05 08:15 Hail tomorrow 40\r\n")
    run("inbox", "inbox.txt")
    assert len(run("inbox")["added"]) == 1

    run("backup")
    Path("My Files/a.db").write_bytes(b"spoilt" * 1000)
    printed = re.search(r"tracker (restore .*)", attempt("list", "--db", "My Files/a.db").stderr.decode())[1]
    assert attempt(*shlex.split(printed)).returncode == 0  # Plain single quotes mean the same to PowerShell.
    assert len(run("list", "--all")) == 3


if __name__ == "__main__":
    interpreter = set_up(Path(sys.argv[1]).absolute())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        check(interpreter)
    print("Passed on Windows Python under Wine.")
