"""Restores, files that cannot be read, names that an arrival has changed, and folders that hang."""

import os
import threading
import zlib
from pathlib import Path

import pytest

from tests.support import answer, sql, terminal


def run(*steps):
    for computer, lines in steps:
        for line in lines.split("; "):
            computer(line)


def file_of(computer):
    (other,) = computer("doctor")["sync"]["others"]
    return next(path for path in Path("folder").iterdir() if path.name != other["file"])


def evict(path):
    path.with_name(f".{path.name}.icloud").write_text("stub")
    return path.rename("evicted")


def test_keep_restored_keeps_what_another_computer_added_and_lists_the_rest(pair):
    a, b = pair
    run((a, "backup old.db; update 1 5; add Oops? 5"), (b, "add Snow? 10; update 1 90; note 1 Hm; resolve 1 yes"))
    run((a, "list; delete 3; undo; note 3 Mine; restore old.db"))
    expected = ['"Oops?": the whole question', '"Rain?": the forecast 5%', '"Snow?": the note "Mine"']
    for options in ("--dry-run", ""):
        result = a(f"sync --keep-restored {options}")
        assert (sorted(result["taken_back"]), result["sent"]) == (expected, 3)
    for each in pair:
        shown = each("show 1")
        assert [forecast["probability"] for forecast in shown["forecasts"]] == [0.7, 0.9]
        assert (shown["outcome"], len(shown["notes"]), [found["title"] for found in each("list")]) == (
            "yes",
            1,
            ["Snow?"],
        )


def test_an_evicted_own_file_is_waited_for(cli, pair):
    a, b = pair
    run((a, "backup old.db"), (b, "update 1 90"), (a, "list"))
    own = file_of(a)
    a("restore old.db")
    evict(own)
    assert "iCloud has not downloaded it" in a("sync --keep-restored", cli.refuses) and not own.exists()


@pytest.mark.parametrize("mode", ["auto", "manual"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(evict, "iCloud"), (lambda path: path.write_bytes(path.read_bytes()[:-9]), "not fully arrived")],
)
def test_a_computer_that_is_not_heard_from_is_named(cli, pair, mode, spoil, cause):
    a, b = pair
    run((a, f"sync; sync --{mode}"), (b, "add Snow? 10"))
    theirs, name = file_of(b), a("doctor")["sync"]["others"][0]["computer"]
    whole = theirs.read_bytes()
    spoil(theirs)
    for line in ("doctor", "", "doctor"):
        assert f"Not hearing from {name}" in a(line, cli.words) and cause in a(line, cli.words)
    theirs.write_bytes(whole)
    assert "Not hearing" not in a("", cli.words) + a("doctor", cli.words)


def test_a_backup_from_before_sync_revives_nothing(cli):
    for db, line in (
        ("a", "add Rain? 70; backup old.db; note 1 Hm; sync folder"),
        ("b", "sync folder; delete 1"),
        ("a", "restore old.db; sync"),
    ):
        for each in line.split("; "):
            cli(*each.split(), "--db", f"{db}.db")
    assert cli.json("list", "--db", "a.db") == cli.json("list", "--db", "b.db") == []


def test_a_word_that_named_another_question_asks_until_a_terminal_is_told(cli, pair):
    a, b = pair
    run((a, "add Dentist bill 60"), (b, "resolve dentist yes; add Dentist cavity 20; add Snow? 10"), (a, "export"))
    refusal = a("resolve dentist yes", cli.refuses)
    assert '#3 "Dentist cavity"' in refusal and '#2 "Dentist bill" (resolved on another computer)' in refusal
    assert a("resolve snow no")["id"] == 4
    with terminal("update", "dentist", "30", "--db", "a.db") as child:
        child.expect_exact('#2 "Dentist bill" was resolved')
        answer(child, ("Which id", "3"))
    assert a("resolve dentist no")["id"] == 3


def test_last_asks_if_the_newest_question_came_by_sync(cli, pair):
    a, b = pair
    run((b, "add Snow? 10"), (a, "export"))
    refusal = a("resolve last yes", cli.refuses)
    assert '#2 "Snow?" (from another computer)' in refusal and '#1 "Rain?" (the newest made here)' in refusal
    a("add Hail? 5")
    assert (a("resolve last no")["title"], b("add Fog? 5")["id"]) == ("Hail?", b("show last")["id"])


def test_whatever_a_merge_makes_can_be_read_back(cli, pair):
    a, b = pair
    run((a, "add Which? --option x=10 --option y=10; sync --manual"), (b, "sync; sync --manual"))
    for name, each in zip("ab", pair, strict=True):
        each("edit 1 --tag " + ",".join(f"{name}{number}" for number in range(60)))
        each("update 2 " + " ".join(f"--option {number}{name}=0.1%" for number in range(100, 160)))
    run((a, "sync"), (b, "sync; edit 1 --title Wet?; note 1 Hm; update 2 --option x=20; sync"))
    assert a("sync")["passed_over"] == [] and a("export") == b("export")
    assert (len(a("show 1")["tags"]), len(a("show 2")["options"])) == (120, 122)
    assert "at most 100" in a("edit 1 --tag more", cli.refuses)
    a("export -o all.json")
    assert cli.json("import", "all.json")["added"] == 2


def test_one_bad_question_holds_up_no_other(pair):
    a, b = pair
    b("add Snow? 10")
    b("add Hail? 10")
    header, _, body = file_of(b).read_bytes().partition(b"\n")
    spoilt = body.replace(b'"Hail?"', b'""')
    file_of(b).write_bytes(header.replace(b"%d" % zlib.crc32(body), b"%d" % zlib.crc32(spoilt)) + b"\n" + spoilt)
    result = a("sync")
    assert result["added"] == 1 and "1 of its questions" in result["passed_over"][0]


def test_last_heard_survives_a_copy(travel, pair):
    a, b = pair
    b("add Snow? 10")
    travel("2027-01-09T12:00Z")
    os.utime(file_of(b), (1_799_496_000, 1_799_496_000))
    assert a("sync")["others"][0]["last_heard"] == "2027-01-06T12:00:00+00:00"


def test_a_folder_that_hangs_on_a_write_holds_no_lock(cli, pair, monkeypatch):
    a, b = pair
    release, replace, was_free = threading.Event(), Path.replace, []

    def hang(path, target):
        if target.suffix != ".jsonl":
            return replace(path, target)
        was_free.append(sql("a.db", "BEGIN IMMEDIATE") == [])
        return release.wait(30)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", hang)
        a("add Snow? 10")
        assert "Out of step" in a("", cli.words) and was_free and all(was_free)
        release.set()
    a("list")
    assert len(b("list")) == 2


def test_two_outcomes_are_called_a_dispute(cli, pair):
    a, b = pair
    run((a, "sync --manual; resolve 1 yes"), (b, "resolve 1 no"), (a, "sync"))
    assert "two computers disagree" in a("show 1", cli.words) and "snoozed" not in a("show 1", cli.words)
    assert "disputed" in a("due", cli.words) and "snoozed until" in a("snooze 1", cli.words)


def test_restoring_a_deleted_question_keeps_what_the_other_computer_still_has(pair):
    a, b = pair
    run((a, "backup old.db"), (b, "note 1 Hm; resolve 1 yes"), (a, "delete 1; restore old.db; sync --keep-restored"))
    assert [(each("show 1")["outcome"], len(each("show 1")["notes"])) for each in pair] == [("yes", 1)] * 2


def test_keep_restored_works_with_its_own_file_cut_short(pair):
    a, b = pair
    run((a, "backup old.db; add Oops? 5; update 1 5"), (b, "add Snow? 10"))
    file_of(a).write_text("")
    run((a, "restore old.db; sync --keep-restored"))
    assert [(each["title"], each["probability"]) for each in b("list")] == [("Rain?", 0.7), ("Snow?", 0.1)]
