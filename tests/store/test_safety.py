import os
import random
import resource
import secrets
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import date, datetime, timedelta
from pathlib import Path, PureWindowsPath

import pytest

from tests.support import SEEDS, backups, finish, spawn, sql
from tracker import clock
from tracker.store import entries, location, sqlite

# Root may write anywhere, unless it gives that right up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []


def writer(script):
    """A process that runs the command over and over, without paying for a start each time."""
    program = f"import gc; gc.disable()\nfrom tracker.cli.main import run\n{script}"
    return subprocess.Popen([sys.executable, "-uc", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_many_first_runs_at_once(cli, tmp_path):
    runs = min(6 * SEEDS, 16)
    results = [finish(each) for each in [spawn("add", f"Question {number}", 50) for number in range(runs)]]
    assert [result.status for result in results] == [0] * runs
    assert "".join(result.err for result in results) == f"Started a new journal at {cli.path}\n"
    assert len({question["title"] for question in cli.json("list")}) == runs
    assert sorted(each.name for each in tmp_path.iterdir()) == ["journal.db", "journal.db.backups"]


def test_writers_at_once_lose_no_entry(cli):
    count = min(3 * SEEDS, 8)
    cli("add", "First", 50)
    writers = [writer(f"for n in range(50): assert not run(['add', f'{who} {{n}}', '50'])") for who in range(count)]
    assert [(result.status, result.err) for result in map(finish, writers)] == [(0, "")] * count
    assert len({question["title"] for question in cli.json("list")}) == 50 * count + 1


@pytest.mark.parametrize("delay", [0, 0.007, 0.03, 0.003, 0.012][: 3 * SEEDS])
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


@pytest.mark.parametrize("delay", [0, 0.4, 0.05, 0.2, 0.8][: 3 * SEEDS - 1])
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
        cli("import", write(f"title,p\nImported {number},50\n", f"{number}.csv"))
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
        assert f"tracker restore '{good}'" in cli.refuses(*command.split())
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
    monkeypatch.setattr(sqlite, "BUSY_TIMEOUT_SECONDS", 0.1)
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
    added, listed, created = (
        subprocess.run([*AS_A_USER, sys.executable, "-m", "tracker", *arguments], capture_output=True, text=True)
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


def test_a_new_journal_never_displaces_the_backups_of_one_that_went_missing(cli, path, write, travel):
    cli("import", write("title,p\nOld,10\nOlder,20\n"))
    only_copy = backups(path)[0].read_bytes()
    path.unlink()
    command = cli.attempt("add", "New", 50).err.splitlines()[0].split("tracker ")[-1]
    for month in range(14):
        travel(f"{date(2027, 2, 1) + timedelta(days=31 * month)}T12:00Z")
        cli("add", "Newer", 50)
    assert only_copy in [each.read_bytes() for each in backups(path)]
    cli(*command.split())
    assert [each["title"] for each in cli.json("list")] == ["Old", "Older"]


def test_backups_from_a_clock_that_ran_ahead_push_out_no_real_ones(cli, path, travel):
    for day in [*(f"2028-01-{day:02}" for day in range(1, 9)), *(f"2027-01-{day:02}" for day in range(10, 17))]:
        travel(f"{day}T12:00Z")
        cli("add", "Question", 50)
    assert len(backups(path, "daily-2027*")) == 7


@pytest.mark.parametrize("changed", [b"criterib TEXT", b"criteri\xe1 TEXT", b"criteria TEX\xd4"])
def test_a_changed_letter_in_the_schema_is_damage(cli, path, travel, changed):
    cli("add", "One", 10)
    cli("backup", "good.db")
    spoilt = path.read_bytes().replace(b"criteria TEXT", changed)
    (path.parent / "journal.db.backups/manual-spoilt.db").write_bytes(spoilt)
    (path.parent / "journal.db.backups/dangling.db").symlink_to("nowhere")
    assert sorted(each["good"] for each in cli.json("doctor")["backups"]) == [False, False, True]
    path.write_bytes(spoilt)
    travel("2027-01-07T12:00Z")
    for command in ("list", "add Two 20"):
        assert "backups/daily-2027-01-06.db" in cli.refuses(*command.split())
    assert cli.attempt("doctor").status == 1
    cli("restore", "good.db")
    assert cli.ids("list") == [1]


def flip_bits(cli, path, flips):
    """Gives the places where a flip broke a command though `doctor` saw nothing, or broke `restore`."""
    for command in (
        "add Rain? 70 -t home --by 2030 --why Clouds",
        "add Which? --option A=50 --option B=20",
        "add Hours? --range 4..9 --unit h",
        "edit 1 --probability 60 --by 2031 --tag city",
        "note 1 Hm",
        "resolve 2 A",
        "resolve 3 5",
        "backup good.db",
    ):
        cli(*command.split())
    whole, failures = path.read_bytes(), []
    in_use = [place for place, byte in enumerate(whole) if byte or place < 100]
    for place in [18, *random.Random(0).sample(in_use, flips)]:  # That one allows writing.
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1 :])
        commands = ["list --all", "show 1", "score", "export", "update 1 55", "add New --range 1..2", "undo"]
        passes = cli.attempt("doctor")
        failed = [each for each in commands if not passes.status and cli.attempt(*each.split()).status]
        if failed or "unexpected" in passes.err or cli.attempt("restore", "good.db").status:
            failures.append((place, whole[place - 20 : place + 20], failed))
        for each in backups(path, "[bd][ea][fm]*"):
            each.unlink()
    return failures


@pytest.mark.usefixtures("travel")
def test_after_any_flipped_bit_commands_work_or_doctor_says_so(cli, path, monkeypatch):
    seeded = random.Random(0)  # With the clock stopped too, every run flips the same bits of the same file.
    monkeypatch.setattr(secrets, "token_hex", lambda size: seeded.randbytes(size).hex())
    failures = flip_bits(cli, path, 20 * SEEDS)
    assert not failures, "\n".join(map(str, failures))


def test_a_failed_statement_is_not_called_damage(cli, monkeypatch):
    cli("add", "One", 10)
    monkeypatch.setattr(
        entries, "count_all", lambda connection: connection.exec_driver_sql("SELECT no_such_function()")
    )
    message = cli.refuses("backup")
    assert "passes every check" in message and "damaged" not in message and "restore" not in message


def test_an_old_sqlite_is_named(cli, monkeypatch):
    cli("add", "One", 10)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 29, 0))
    assert "3.30 or later" in cli.refuses("list")


def test_force_replaces_a_backup_and_never_a_journal(cli, path, tmp_path):
    cli("add", "Mine", 10)
    cli("add", "Theirs", 10, "--db", "other.db")
    (tmp_path / "moved.db").write_bytes((tmp_path / "other.db").read_bytes())
    for name in ("copy.db", "copy.db", "used.db"):
        cli("backup", name, "--force")
    cli("add", "Written in a backup", 10, "--db", "used.db")
    for name in ("other.db", "moved.db", "used.db"):
        before = (tmp_path / name).read_bytes()
        assert "not a backup" in cli.refuses("backup", name, "--force")
        assert (tmp_path / name).read_bytes() == before


def test_a_purge_that_cannot_finish_loses_nothing(cli, path):
    cli("add", "One", 10)
    backups(path)[0].parent.chmod(0o500)
    refused = subprocess.run([*AS_A_USER, sys.executable, "-m", "tracker", "purge", "--force"], capture_output=True)
    backups(path)[0].parent.chmod(0o700)
    assert (refused.returncode, b"read-only" in refused.stderr, cli("undo")[:10]) == (1, True, "Undid: add")


def test_purge_names_manual_backups_and_removes_leftover_drafts(cli, write):
    cli("add", "One", 10)
    name, draft = Path(cli.json("backup")["path"]).name, write("secret", ".tracker-abc.tmp")
    assert name in cli.refuses("purge")
    assert (cli.json("purge", "--force")["manual_backups"], draft.exists()) == ([name], False)


def test_a_journal_starts_where_there_are_no_hard_links(cli, monkeypatch):
    monkeypatch.delattr(os, "link")
    assert cli.json("add", "One", 10)["id"] == 1


def test_a_network_path_names_no_host():
    assert location.sqlite_uri(PureWindowsPath(r"\\nas\share\j.db"), "rw") == "file:%5C%5Cnas%5Cshare%5Cj.db?mode=rw"


def test_piped_output_is_utf_8_whatever_the_code_page(cli, monkeypatch):
    cli("add", "東京", 10)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "東京" in finish(spawn("list")).out


def test_a_time_before_1970_never_asks_the_system_for_its_zone(cli, set_zone):
    set_zone("Asia/Singapore")  # In 1935 it was ten minutes behind its offset of 1970.
    assert clock.to_local(clock.first_moment(datetime(1935, 6, 1))).isoformat() == "1935-06-01T00:00:00+07:30"
    assert cli.json("add", "Landing", 80, "--at", "1969-06-01")["asked_on"] == "1969-06-01"
