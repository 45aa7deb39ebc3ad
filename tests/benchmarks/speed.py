"""Every command at every size, as ratios within one run. Run it with `make benchmark`.

This process imports nothing large, because a child's peak memory starts from its parent's.
"""

import argparse
import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
FLOOR = [sys.executable, "-c", "import typer, sqlalchemy.orm"]
IMPORT_FLOOR = [sys.executable, "-c", "import pandas, sqlalchemy.orm"]
PANDAS = [sys.executable, "-c", "import pandas"]
MILLION = 1_000_000
SCRIPT = """import sys, pandas
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss
table = pandas.read_csv(sys.argv[1]).query("outcome != 'open'")
happened = table.outcome.isin([1, "yes"])
print(brier_score_loss(happened, table.probability), calibration_curve(happened, table.probability, n_bins=10))"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds * 1000:,.0f} ms, {self.megabytes:,.0f} MB"


# The highest ratio that is aimed at: at every size, or at the sizes that are named.
TARGETS = {
    **dict.fromkeys(["update", "due", "list", "list, with nothing new", "bare tracker, 5,000 old lines"], 1.1),
    **dict.fromkeys(["add", "resolve", "resolve, by words", "show", "show, by words", "practice"], 1.4),
    **{name: {5_000: 1, 100_000: 1} for name in ("week --json", "recap")},
    **{name: {100_000: 1.75} for name in ("export", "export --format csv")},
    **{name: {5_000: 2} for name in ("add, with its send", "list, with one arrival")},
    **{f"{name}, with sync and an inbox": {100: 1.8} for name in ("bare tracker", "score")},
    **{f"score --file {name}.csv": {100_000: 0.4, MILLION: 1.1} for name in ("pairs", "six", "model")},
    "score --file sheet.csv": {100_000: 1},
    "--help": 0.6,
    "tracker-prompt": 0.65,
    "score": {100_000: 0.5},
    "list --all --limit 0": {100_000: 1.5},
    "import": {100_000: 10.9},
    "import list.md": {100_000: 15},
}


def until_it_asks(command):
    """For `practice`, which needs a terminal."""
    ours, theirs = os.openpty()
    start, shown = time.perf_counter(), b""
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs)
    while b"Probability: " not in shown:
        shown += os.read(ours, 4096)
    seconds = time.perf_counter() - start
    os.write(ours, b"q\n")
    _, process.returncode, usage = os.wait4(process.pid, 0)
    os.close(ours), os.close(theirs)
    return Cost(seconds, usage.ru_maxrss / 1024)


def once(command):
    if command[-1] == "practice":
        return until_it_asks(command)
    start = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"Failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def compare(seconds, command, reference, before=lambda: None):
    """Medians of runs taken turn about, so that a busy moment weighs on both alike."""
    ours, theirs = [], []
    while len(ours) < 9 and sum(cost.seconds for cost in ours + theirs) < seconds:
        before()
        ours.append(once(command))
        theirs.append(once(reference))
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in (ours, theirs)]


def module(name, *arguments):
    command = [sys.executable, "-m", f"tests.benchmarks.{name}", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def install_peer(folder):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "-q", "augur-cli==0.3.0"], check=True, capture_output=True)
    return folder / "bin/augur"


def cases(folder, size, augur):
    """A name, our command, the reference's name and command, and what to do before each run."""
    journal, fresh = folder / "journal.db", folder / "fresh.db"

    def ours(*arguments):
        return [BIN / "tracker", "--db", journal, *arguments]

    def doing(*arguments):
        return lambda: once(ours(*arguments))

    def removing(*paths):
        return lambda: [path.unlink() for pattern in paths for path in folder.glob(pattern)]

    def peer(command):
        return f"augur {command}", [augur, "--db", folder / "peer.db", command]

    floor, new = ("floor", FLOOR), str(size + 1)
    importing = [BIN / "tracker", "--db", fresh, "import", folder / "sheet.csv"]
    yield "import", importing, "import floor", IMPORT_FLOOR, removing("fresh.db", "fresh.db.backups/*")
    for name in ("pairs.csv", "six.csv", "model.csv", "sheet.csv"):
        script = [sys.executable, "-c", SCRIPT, folder / name]
        yield f"score --file {name}", ours("score", "--file", folder / name), "pandas and scikit-learn", script
    yield (
        "score --file --tag",
        ours("score", "--file", folder / "sheet.csv", "-t", "work"),
        "pandas and scikit-learn",
        script,
    )
    if size == MILLION:
        yield "score", ours("score"), *floor
        return
    subprocess.run([*peer("import")[1], folder / "peer.json"], check=True, capture_output=True)
    yield "import, again", importing, "import floor", IMPORT_FLOOR
    yield (
        "undo of the import",
        [*importing[:3], "undo"],
        *floor,
        lambda: subprocess.run([*importing[:3], "redo"], capture_output=True),
    )
    yield "add", ours("add", "Will it rain by Friday?", "70", "-t", "home"), *floor
    yield "add, first of the day", ours("add", "Will it?", "70"), *floor, removing("journal.db.backups/daily*")
    for arguments in (("update", new, "60"), ("due",), ("list",), ("show", "1"), ("note", new, "x"), ("again", new)):
        yield arguments[0], ours(*arguments), *floor
    yield "show, by words", ours("show", f"{size - 1}?"), *floor
    yield "practice", ours("practice"), *floor
    yield "snooze", ours("snooze", new), *floor
    yield "edit", ours("edit", new, "--by", "1y"), *floor, doing("edit", new, "--by", "2y")
    once(ours("resolve", new, "no"))
    yield "resolve", ours("resolve", new, "yes"), *floor, doing("reopen", new)
    once(ours("edit", new, "--title", "Will the zebra cross?"))
    yield "resolve, by words", ours("resolve", "zebra", "yes"), *floor, doing("reopen", new)
    yield "reopen", ours("reopen", new), *floor, lambda: subprocess.run(ours("resolve", new, "no"), capture_output=True)
    yield "undo", ours("undo"), *floor, doing("note", new, "x")
    yield "redo", ours("redo"), *floor, doing("undo")
    yield "delete", ours("delete", new), *floor, doing("undo")
    for arguments in (
        ("--help",),
        ("--version",),
        ("list", "--all"),
        ("list", "--all", "cafe"),
        ("list", "--sort", "score"),
    ):
        yield " ".join(arguments), ours(*arguments), *floor
    yield "tracker-prompt", [BIN / "tracker-prompt", "--db", journal], *peer("due")
    yield "bare tracker", ours(), *peer("score")
    for arguments in (("week", "--json"), ("recap",), ("recap", "last year"), ("ideas",)):
        yield " ".join(arguments), ours(*arguments), "bare tracker", ours()
    yield "help", ours("help"), *floor
    for command in ("score", "calibration", "history", "distribution", "tags"):
        yield command, ours(command), *peer("score")
    yield "list --all --limit 0", ours("list", "--all", "--limit", "0"), *peer("list")
    yield "export", ours("export"), *peer("export")
    yield "export --format csv", ours("export", "--format", "csv"), *peer("export")
    yield "report", ours("report"), *floor
    yield "backup", ours("backup", folder / "copy.db", "--force"), *floor
    yield "restore", ours("restore", folder / "copy.db"), *floor, removing("journal.db.backups/before*")
    yield "purge", ours("purge", "--force"), *floor
    yield "doctor", ours("doctor"), *floor
    other = [BIN / "tracker", "--db", folder / "other.db"]
    shutil.copy(journal, folder / "alone.db")
    for command in (ours("sync", folder / "sync"), [*other, "sync", folder / "sync"], ours("sync")):
        once(command)
    alone = [BIN / "tracker", "--db", folder / "alone.db"]
    yield "sync, nothing to do", ours("sync"), *floor
    yield "list, with nothing new", ours("list"), "no sync", [*alone, "list"]
    yield "add, with its send", ours("add", "Will it?", "70"), *floor
    yield "list, with one arrival", ours("list"), *floor, lambda: once([*other, "note", "1", "x"])
    jotted = [
        f"2020-01-01 {number // 3600:02}:{number // 60 % 60:02}:{number % 60:02} Old {number}? 60\n"
        for number in range(5000)
    ]
    (folder / "inbox.txt").write_text("".join(jotted))
    for command in (ours("inbox", folder / "inbox.txt"), ours("inbox"), [*alone, "inbox", folder / "inbox.txt"]):
        once(command)
    once([*alone, "inbox"])
    once([*alone, "inbox", "--off"])
    yield "bare tracker, with sync and an inbox", ours(), *floor
    yield "score, with sync and an inbox", ours("score"), *floor
    yield "bare tracker, 5,000 old lines", ours(), "no inbox or sync", alone
    commands = (f'{date.today()} note "Old {number}" Seen\n' for number in count(1))

    def jot_a_command():
        with (folder / "inbox.txt").open("a") as file:
            file.write(next(commands))

    yield "inbox, with one command", ours("inbox"), *floor, jot_a_command
    to_sheet = ours("import", folder / "list.md", "--to-sheet", folder / "corrected.csv", "--force")
    yield "import --to-sheet", to_sheet, "import floor", IMPORT_FLOOR
    once([*other, "export", "-o", folder / "all.json"])
    for name in ("list.md", "all.json"):
        yield (
            f"import {name}",
            [*importing[:4], folder / name],
            "import floor",
            IMPORT_FLOOR,
            removing("fresh.db", "fresh.db.backups/*"),
        )


def target_for(name, size):
    targets = TARGETS.get(name)
    return targets.get(size) if isinstance(targets, dict) else targets


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 5_000, 100_000, MILLION])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=15, help="after which a comparison takes no more runs")
    options = parser.parse_args()
    compileall.compile_dir(ROOT / "tracker", quiet=1)  # As installing would.
    print("| Work | Questions | Ratio | Reference | Our cost | Its cost | Target |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = scratch
        augur = install_peer(Path(scratch) / "peer")
        for size in options.sizes:
            (folder := Path(scratch) / str(size)).mkdir()
            module("inputs", folder, size, options.seed)
            for name, command, against, reference, *before in cases(folder, size, augur):
                ours, theirs = compare(options.seconds, command, reference, *before)
                ratio = ours.seconds / theirs.seconds
                target = target_for(name, size)
                verdict = "" if target is None else f"{target}{' MISSED' if ratio > target else ''}"
                print(f"| {name} | {size:,} | {ratio:.2f} | {against} | {ours} | {theirs} | {verdict} |", flush=True)
            if size < MILLION:
                report(
                    json.loads(module("interface", folder / "journal.db")), f"Journal.{{}} | {size:,}", "floor", FLOOR
                )
            shutil.rmtree(folder)
    report(json.loads(module("interface")), "evaluate | {}", "import pandas", PANDAS)


def report(timings, label, against, reference):
    theirs = statistics.median(once(reference).seconds for _ in range(5))
    for name, seconds in timings.items():
        print(f"| {label.format(name)} | {seconds / theirs:.4f} | {against} | {seconds * 1000:,.1f} ms | |", flush=True)


if __name__ == "__main__":
    main()
