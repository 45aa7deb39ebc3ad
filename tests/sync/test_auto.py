"""Once a folder is set, every command syncs."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import BIN, ROOT, press, terminal


def files():
    return {path.name: path.read_bytes() for path in Path("folder").iterdir()}


def test_a_write_is_sent_and_the_next_command_says_what_came(cli, pair):
    a, b = pair
    a("add rain 20")
    _, out, err = b("note 1 Hm", cli.attempt)
    assert re.fullmatch(r'From .*: #2 "rain" added. #2 has the title of #1, which is open here.\n', err)
    assert out.startswith("Noted on #1") and a("show 1")["notes"][0]["text"] == "Hm"
    assert b("list", cli.attempt).err == ""


def test_each_answer_of_a_review_is_sent(pair):
    _, b = pair
    with terminal("review", "--db", "a.db") as child:
        press(child, "[q] quit", "y")
        child.expect_exact("any other key")
        assert b("show 1")["outcome"] == "yes"
        child.send(" ")


def test_what_never_touches_the_folder(cli, pair, write):
    a, b = pair
    b("add Snow? 10")
    before = files()
    write("title,p,outcome\nHail,5,no\n")
    shutil.copy("a.db", "copy.db")
    cli("add", "Scratch?", 50, "--db", "copy.db")
    for line in ("import file.csv --dry-run", "sync --dry-run", "score --file file.csv", "doctor", "backup", "purge"):
        assert "From" not in a(line, cli.attempt).err
    assert (files(), a("doctor")["questions"], len(cli.json("list", "--db", "copy.db"))) == (before, 1, 2)


def test_manual_auto_and_off(pair):
    a, b = pair
    for mode, arrives in (("manual", 1), ("auto", 3), ("off", 3)):
        a(f"sync --{mode}")
        a(f"add {mode}? 50")
        assert len(b("list")) == arrives
    assert a("doctor")["sync"] is None


def test_undo_and_redo_travel_and_an_undone_import_can_be_made_anywhere(pair, write):
    a, b = pair
    write("title,p\nHail,5\n")
    for line, held in (("import file.csv", 2), ("undo", 1), ("redo", 2), ("undo", 1)):
        a(line)
        assert len(b("list")) == held
    assert b("import file.csv")["added"] == 1


@pytest.mark.parametrize("mistake", ["delete 1", "edit 1 --title Oops 5", "add Oops? 5"])
def test_restore_rescues_a_mistake_that_has_travelled(cli, pair, mistake):
    a, b = pair
    before = a("show 1")
    for each, line in ((a, "backup old.db"), (a, mistake), (b, "list")):
        each(line)
    assert "Sync is paused" in a("restore old.db", cli.words)
    b("add Meanwhile? 50")
    assert [each["title"] for each in a("list")] == ["Rain?"] and "paused" in a("", cli.words)
    assert a("sync --keep-restored")["conflicts"] == []
    for each in pair:
        assert ([found["title"] for found in each("list")], each("show 1")) == (["Rain?", "Meanwhile?"], before)


@pytest.mark.parametrize(("key", "held"), [("k", 1), ("f", 0)])
def test_after_a_restore_a_terminal_shows_the_folders_changes_and_asks(pair, key, held):
    a, b = pair
    for line in ("backup old.db", "delete 1", "restore old.db"):
        a(line)
    with terminal("sync", "--db", "a.db") as child:
        assert '#1 "Rain?" deleted' in press(child, "take the folder's", key)
    assert len(a("list")) == len(b("list")) == held


def test_a_folder_that_is_away_fails_nothing_and_is_not_made_again(cli, pair, travel):
    a, b = pair
    Path("folder").rename("away")
    a("add Snow? 10")
    travel("2027-01-09T12:00Z")
    assert "Out of step since Wed 6 Jan 2027, 12:00" in a("", cli.words) and not Path("folder").exists()
    Path("away").rename("folder")
    assert "Out of step" not in a("", cli.words) and len(b("list")) == 2


def test_a_file_that_blocks_is_given_up_on(cli, pair, monkeypatch):
    a, b = pair
    b("add Snow? 10")
    with monkeypatch.context() as patch:
        opening = Path.open
        patch.setattr(
            Path,
            "open",
            lambda path, *how, **more: time.sleep(3) if path.suffix == ".jsonl" else opening(path, *how, **more),
        )
        assert "Out of step" in a("", cli.words)
    assert len(a("list")) == 2


def test_a_file_that_is_in_use_for_a_moment_is_still_written(pair, monkeypatch):
    a, b = pair
    replacing, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 2

    def replace(path, target):
        if refusals and target.suffix == ".jsonl":
            raise refusals.pop()
        return replacing(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    a("add Snow? 10")
    assert (len(b("list")), refusals) == (2, [])


def test_backups_before_syncs_do_not_crowd_out_older_ones(pair, travel):
    a, b = pair
    for day, changes in ((6, 1), (7, 12)):
        for minute in range(changes):
            travel(f"2027-01-0{day}T12:{minute:02}Z")
            a("add Snow? 10")
            b("sync")
    days = [path.name[12:22] for path in sorted(Path("b.db.backups").glob("before-sync-*"))]
    assert days[0] == "2027-01-06" and len(days) <= 5


def test_slips_need_confirming(cli, pair):
    a, _ = pair
    assert "change folders, add --force" in a("sync fodler", cli.refuses) and not Path("fodler").exists()
    Path("cloud").mkdir()
    Path("folder").rename("cloud/tracker")
    assert "cloud/tracker does" in cli.refuses("sync", "cloud")
    cli("add", "Mine?", 50)
    assert "holds the journal itself" in cli.refuses("sync", ".")


def test_sync_and_doctor_name_the_other_computers(cli, pair):
    a, _ = pair
    for line in ("sync", "doctor"):
        assert re.search(r"folder .*, last heard from \w{3} \d", a(line, cli.words))


def test_what_real_folders_hold(cli, pair):
    a, b = pair
    a("sync --manual")
    b("add Snow? 10")
    theirs = max(Path("folder").iterdir(), key=lambda path: path.stat().st_size)
    placeholder = theirs.rename(theirs.with_name(f".{theirs.name}.icloud"))
    assert "iCloud has not downloaded it" in a("sync", cli.words)
    placeholder.rename(theirs.with_stem(f"{theirs.stem} (1)"))
    assert a("sync")["added"] == 1


@pytest.mark.parametrize("is_synced", [True, False])
def test_a_copy_does_not_bring_back_what_was_undone(cli, is_synced):
    cli("add", "Rain?", 70)
    if is_synced:
        cli("sync", "folder", "--manual")
    cli("edit", 1, "--title", "Oops")
    shutil.copy(cli.path, "copy.db")
    cli("undo")
    for journal in ("copy.db", cli.path, "copy.db"):
        cli("sync", "folder", "--db", journal)
    assert [cli.json("show", 1, "--db", journal)["title"] for journal in (cli.path, "copy.db")] == ["Rain?"] * 2


def test_the_token_is_not_kept_beside_the_journal(cli, monkeypatch, tmp_path):
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "support"))
    cli("sync", "folder", "--force")
    assert not (tmp_path / "support").exists()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_manuals_git_line_works_from_an_empty_remote(cli):
    def shell(line, folder="."):
        who = {f"GIT_{role}_{part}": "a@example.org" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
        subprocess.run(line, shell=True, check=True, cwd=folder, capture_output=True, env=os.environ | who)

    (line,) = re.findall(r"(?m)^git add .*", (ROOT / "docs/sync.md").read_text(encoding="utf-8"))
    shell("git init --bare hub && git clone hub a && git clone hub b")
    for name in "ab":
        cli("add", name, 50, "--db", f"{name}.db")
        cli("sync", name, "--db", f"{name}.db")
    for name in "ababab":
        shell(line, name)
        cli("note", 1, name, "--db", f"{name}.db")
    assert [len(cli.json("list", "--db", f"{name}.db")) for name in "ab"] == [2, 2]


def test_a_note_that_0_2_0_lost_between_two_pythons_comes_back(cli):
    """A, on 3.11, wrote the note. B, on a newer one, added a tag. Both synced, and B was left without the note."""
    earlier = ROOT / "tests/sync/two_pythons"
    shutil.copytree(earlier / "folder", "folder")
    for name in "ab":
        with closing(sqlite3.connect(f"{name}.db")) as journal:
            journal.executescript((earlier / f"{name}.sql").read_text(encoding="utf-8"))
    for name in "baba":
        assert cli.json("sync", "folder", "--force", "--db", f"{name}.db")["conflicts"] == []
    for name in "ab":
        shown = cli.json("show", 1, "--db", f"{name}.db")
        assert ([note["text"] for note in shown["notes"]], shown["tags"]) == (["lovely day 🩷"], ["weather"])


@pytest.mark.skipif("OTHER_TRACKER" not in os.environ, reason="CI names an installation of release 0.3.1")
def test_sync_with_the_previous_release_on_another_python():
    def run(name, *words):
        program = BIN / "tracker" if name == "a" else os.environ["OTHER_TRACKER"]
        return subprocess.run([program, "--db", f"{name}.db", *words], check=True, capture_output=True).stdout

    run("a", "add", "Rain?", "70")
    for name in "ab":
        run(name, "sync", "folder", "--manual")
        run(name, "add", "Gym 🩷?", "60", "--every", "month")
    run("a", "note", "1", "lovely day 🩷")
    run("b", "edit", "1", "--tag", "weather")
    for name in "aba":
        run(name, "sync")
    assert json.loads(run("a", "export")) == json.loads(run("b", "export"))
    assert b"lovely" in run("b", "show", "1")
    assert run("b", "list").count(b"Gym") == 1


@pytest.mark.skipif("OTHER_TRACKER" not in os.environ, reason="CI names an installation of release 0.3.1")
def test_the_previous_release_loses_nothing_to_a_restore_here(cli):
    def old(*words):
        return subprocess.run(
            [os.environ["OTHER_TRACKER"], "--db", "b.db", *words], check=True, capture_output=True
        ).stdout

    for line in ("add Rain? 70", "sync folder", "backup old.db", "add Oops? 5"):
        cli(*line.split())
    for line in ("sync folder", "add Snow? 10", "note 1 Hm", "resolve 1 yes"):
        old(*line.split())
    for line in ("list", "restore old.db", "sync --keep-restored"):
        cli(*line.split())
    held = json.loads(old("export"))
    assert held == cli.json("export")
    assert [(each["title"], len(each["notes"]), bool(each["resolution"])) for each in held["questions"]] == [
        ("Rain?", 1, True),
        ("Snow?", 0, False),
    ]
