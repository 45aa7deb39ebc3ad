import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.conftest import finish, spawn
from tracker.store import sqlite


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as journal:
        return journal.execute(statement).fetchall()


def backups(path, pattern="*"):
    return sorted(path.with_name("journal.db.backups").glob(pattern))


def writer(script):
    """A process that runs the command over and over, without paying for a start each time."""
    program = f"from tracker.cli.main import run\n{script}"
    return subprocess.Popen([sys.executable, "-uc", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_sixteen_first_runs_at_once(cli, tmp_path):
    results = [finish(each) for each in [spawn("add", f"Question {number}", 50) for number in range(16)]]
    assert [result.status for result in results] == [0] * 16
    assert "".join(result.err for result in results) == f"Started a new journal at {cli.path}\n"
    assert len({question["title"] for question in cli.json("list")}) == 16
    assert sorted(each.name for each in tmp_path.iterdir()) == ["journal.db", "journal.db.backups"]


def test_eight_writers_make_four_hundred_entries(cli):
    cli("add", "First", 50)
    writers = [writer(f"for n in range(50): assert not run(['add', f'{who} {{n}}', '50'])") for who in range(8)]
    assert [(result.status, result.err) for result in map(finish, writers)] == [(0, "")] * 8
    assert len({question["title"] for question in cli.json("list")}) == 401


@pytest.mark.parametrize("delay", [0, 0.003, 0.007, 0.012, 0.03])
def test_a_killed_write_is_all_there_or_not_at_all(cli, path, delay):
    process = writer("while True: run(['add', 'Q #a #b', '--option', 'A=10', '--option', 'B=20', '--json'])")
    process.stdout.readline()
    time.sleep(delay)
    process.kill()
    confirmed = 1 + finish(process).out.count("\n")
    count = len(cli.ids("list"))
    assert count >= confirmed
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    tables = {"forecasts": count, "options": 2 * count, "tags": 2 * count, "undo_steps": count}
    assert {table: sql(path, f"SELECT count(*) FROM {table}")[0][0] for table in tables} == tables


@pytest.mark.parametrize("delay", [0, 0.05, 0.2, 0.4, 0.8])
def test_a_killed_import_is_all_there_or_not_at_all(cli, path, write, delay):
    cli("add", "First", 50)
    process = spawn("import", write("title,p,outcome\n" + "Question,70,yes\n" * 20_000))
    while process.poll() is None and not path.with_name("journal.db-journal").exists():
        time.sleep(0.001)
    time.sleep(delay)
    process.kill()
    finish(process)
    assert (cli.json("doctor")["questions"], cli.json("score")["questions"]) in ((1, 0), (20_001, 20_000))


def test_seven_daily_and_twelve_monthly_backups_are_kept(cli, path, travel, write):
    days = [date(2026, 1, 3) + timedelta(days=10 * step) for step in range(45)]
    for day in days:
        travel(f"{day}T12:00Z")
        cli("add", "Question", 50)
    for number in range(12):
        travel(f"{days[-1]}T13:{number:02}Z")
        cli("import", write(f"title,p\nImported {number},50\n"))
    firsts = {(day.year, day.month): day for day in reversed(days)}
    kept = sorted({*days[-7:], *sorted(firsts.values())[-12:]})
    assert [each.name for each in backups(path, "daily*")] == [f"daily-{day}.db" for day in kept]
    assert len(backups(path, "before-import*")) == 10
    assert sql(backups(path, "daily*")[-1], "SELECT count(*) FROM questions") == [(44,)]


def garble_a_page(data):
    return data[:8192] + b"\xff" * 4096 + data[12288:]


def foreign(_):
    with closing(sqlite3.connect(":memory:")) as other:
        other.execute("CREATE TABLE questions (id)")
        return other.serialize()


DAMAGE = {
    "garbled": lambda data: data[::-1],
    "a garbled page": garble_a_page,
    "cut short": lambda data: data[: len(data) // 8192 * 4096],
    "a few bytes short": lambda data: data[:-10],
    "emptied": lambda data: b"",
    "someone else's": foreign,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_ruined_journal_is_refused_untouched_and_can_be_restored(cli, path, travel, damage):
    for day in (6, 7, 8):
        travel(f"2027-01-0{day}T12:00Z")
        cli("add", "Question", 50)
    _, good, newest = backups(path)
    for file in (path, newest):
        file.write_bytes(DAMAGE[damage](file.read_bytes()))
    ruined = path.read_bytes()
    for command in ("add X 50", "list", "score", "undo", "export", "backup"):
        assert f"tracker restore {good}" in cli.refuses(*command.split())
    assert cli.attempt("doctor").status == 1
    assert "Nothing was restored" in cli.refuses("restore", newest)

    kept = cli.json("restore", good.name)["kept"]
    assert (cli.ids("list"), Path(kept).read_bytes()) == ([1], ruined)


def test_damage_in_a_large_journal_never_reaches_a_backup(cli, path, write, travel):
    cli("import", write("title,p\n" + "Question,50\n" * 10_000))
    data = path.read_bytes()
    middle = len(data) // 8192 * 4096
    path.write_bytes(data[:middle] + b"\xff" * 4096 + data[middle + 4096 :])
    travel("2027-01-07T12:00Z")
    assert "damaged" in cli.refuses("add", "X", 50)
    assert len(backups(path)) == 1


def test_restore_keeps_what_it_replaces(cli):
    cli("add", "One", 10)
    cli("backup", "one.db")
    cli("add", "Two", 20)
    kept = cli.json("restore", "one.db")["kept"]
    assert cli.ids("list") == [1]
    cli("restore", kept)
    assert cli.ids("list") == [1, 2]


def test_a_deleted_journal_points_to_its_backups(cli, path):
    cli("add", "One", 10)
    path.unlink()
    assert backups(path)[0].name in cli("list")
    cli("restore", backups(path)[0])
    assert cli.ids("list") == [1]


@pytest.mark.parametrize(
    "command", ["export --force -o", "export --format csv --force -o", "report --force -o", "backup --force"]
)
def test_nothing_is_written_over_the_journal(cli, path, tmp_path, command):
    cli("add", "One", 10)
    (tmp_path / "link.json").symlink_to(path)
    os.link(path, tmp_path / "hard.json")
    for name in ("journal.db", "link.json", "hard.json", backups(path)[0]):
        assert "Choose another name" in cli.refuses(*command.split(), name)


def test_a_locked_journal(cli, path, monkeypatch):
    cli("add", "One", 10)
    monkeypatch.setattr(sqlite, "PATIENCE_SECONDS", 0.1)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "locked by another program" in cli.refuses("add", "Two", 20)


def test_a_full_disk(cli, path):
    cli("add", "One", 10)
    before = path.read_bytes()

    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before)))

    status, _, err = finish(spawn("add", "Two", 20, "--why", "x" * 90_000, preexec_fn=no_room))
    assert (status, "full" in err, len(err.splitlines())) == (1, True, 1)
    assert (cli.ids("list"), path.read_bytes()) == ([1], before)


def test_a_read_only_folder(cli, tmp_path):
    cli("add", "One", 10)
    tmp_path.chmod(0o500)
    # Root may write anywhere, unless it gives that right up.
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    added, listed, created = (
        subprocess.run([*as_a_user, sys.executable, "-m", "tracker", *arguments], capture_output=True, text=True)
        for arguments in (["add", "Two", "20"], ["list"], ["--db", "new.db", "add", "Two", "20"])
    )
    tmp_path.chmod(0o700)
    assert ["read-only" in each.stderr and len(each.stderr.splitlines()) for each in (added, created)] == [1, 1]
    assert "One" in listed.stdout


def test_a_backup_that_cannot_be_taken_does_not_cost_the_entry(cli, path):
    path.with_name("journal.db.backups").touch()
    status, _, err = cli.attempt("add", "One", 10)
    assert (status, "backup was not taken" in err, cli.ids("list")) == (0, True, [1])


def test_every_file_is_private(cli, tmp_path):
    for command in ("add One 10", "backup copy.db", "restore copy.db", "export -o out.csv", "report"):
        cli(*command.split())
    assert {file.stat().st_mode & 0o077 for file in tmp_path.rglob("*")} == {0}
