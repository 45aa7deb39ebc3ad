"""The inbox, on Wednesday 6 January 2027."""

import json
import os
import re
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest
from icalendar import Calendar

from tests.support import BIN, ROOT, jot, press, terminal
from tracker import Journal

EXAMPLE = """2027-01-04 08:15 Will the train be late today 30 +travel
## 2027-01-05
- The builder calls back by Friday: 60%
Will the parcel come tomorrow 80
When is the kitchen done March..May
## 2027-01-06
"""


def test_lines_are_taken_once_as_one_undo_step(cli, travel):
    jot(EXAMPLE)
    assert cli.json("inbox", "inbox.md")["added"] == [] and "4 lines waiting" in cli()
    added = cli.json("inbox")["added"]
    assert [(each["title"], each["probability"], each["due"]) for each in added] == [
        ("Will the train be late today", 0.3, "2027-01-04"),
        ("The builder calls back by Friday", 0.6, "2027-01-08"),
        ("Will the parcel come tomorrow", 0.8, "2027-01-06"),
        ("When is the kitchen done", None, "2027-05-31"),
    ]
    assert Path("inbox.md").read_text() == EXAMPLE and cli.json()["inbox_count"] == 0
    cli("undo")
    assert len(Journal().inbox().added) == 4
    cli("delete", "train")
    for text in ("", EXAMPLE):
        jot(text)
        assert cli.json("inbox") == {
            "file": str(Path("inbox.md").absolute()),
            "added": [],
            "waiting": [],
            "updated": [],
            "resolved": [],
        }
    cli("inbox", "--off")
    assert "No inbox" in cli.refuses("inbox")


@pytest.mark.parametrize(
    "stamp",
    [
        "2027-01-04T20:15:00Z",
        "2027-01-04T21:15:00+01:00",
        "- [2027-01-04 20:15]",
        "4 Jan 2027 at 20.15",
        "2027-01-04 20h15",
        "2027-01-04 8.15pm",
        "Jan 4, 2027 at 8:15\u202fPM",
        "4 January 2027 at 21:15:00 GMT+1",
        "Monday, January 4, 2027 8:15 pm -",
        "Mon, 04 Jan 2027 15:15:00 -0500",
        "# Monday 4 January 2027\n### Work\n- 20:15",
        "2027-01-04 8:15 PM",
    ],
)
def test_stamps(cli, inbox, stamp):
    assert inbox(f"{stamp} Rain tomorrow 30\n# 5 Jan 2027") == (["Rain tomorrow"], [])
    assert cli.json("show", 1)["forecasts"][0]["made_at"].startswith("2027-01-04T20:15:00")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Rain 30", "no date"),
        ("01/04/2027 08:15 Rain 30", "ambiguous"),
        ("4 Jan 08:15 Rain 30", "year"),
        ("2027-01-07 Rain 30", "future"),
        ("## 2027-01-01\nRain 30", "file changed as late as"),
        ("## 2027-01-05\n## Ideas\nRain 30", "no date"),
        ("2027-01-05 Will I score above 70", "probability is missing"),
        ("2027-01-05 Gym 70 --every day", "--every"),
    ],
)
def test_a_line_in_doubt_waits_however_long(cli, inbox, travel, text, reason):
    added, (said,) = inbox(text)
    travel("2027-02-01T12:00Z")
    assert not added and reason in said and not cli.json("inbox")["added"]


def test_a_heading_that_was_fresh_at_first_sight_stays_so(cli, inbox, travel):
    jot("## 2027-01-06\nRain 30\n")
    cli()
    travel("2027-02-01T12:00Z")
    assert inbox("## 2027-01-06\nRain 30\nSnow 10\n")[0] == ["Rain"]


def test_options_and_quotes_as_a_phone_types_them(cli, inbox):
    inbox("2027-01-05 “Will I score above 70?” 40 —by friday --why I slept badly")
    shown = cli.json("show", 1)
    assert (shown["title"], shown["due"]) == ("Will I score above 70?", "2027-01-08")
    assert shown["forecasts"][0]["why"] == "I slept badly"


def test_words_that_come_back_and_corrections(inbox):
    assert inbox("2027-01-04 08:15 Rain 30\n2027-01-05 08:15 Rain 30")[0] == ["Rain", "Rain"]
    added, (again, mended) = inbox("## 2027-01-06\nRain 30\n2027-01-04 08:15 Rain 80")
    assert not added and "same words" in again and "correction of #1" in mended


def test_a_conflicted_copy_is_read_too(inbox):
    jot("2027-01-04 Rain 30\n2027-01-04 Snow 10", "inbox.sync-conflict-20270105-101010-ABCDEFG.md")
    jot("2027-01-04 Hail 10", "inbox of ideas.md")
    assert inbox("2027-01-04 Rain 30")[0] == ["Rain", "Snow"]


def test_two_computers_that_take_a_line_get_one_question(cli, travel):
    jot(EXAMPLE)
    for hour, name in enumerate(("a.db", "b.db"), 13):
        travel(f"2027-01-06T{hour}:00Z")
        cli("inbox", "inbox.md", "--db", name)
        cli("inbox", "--db", name)
    assert [cli.json("sync", "folder", "--db", name)["conflicts"] for name in ("a.db", "b.db", "a.db")] == [[]] * 3
    assert [len(each["forecasts"]) for each in cli.json("export", "--db", "a.db")["questions"]] == [1] * 4


@pytest.mark.parametrize("spoil", [lambda _: None, os.mkfifo, os.mkdir, lambda name: jot("x" * 3_000_000, name)])
def test_a_bad_file_gets_one_line_and_fails_nothing_else(cli, inbox, spoil, monkeypatch):
    monkeypatch.setattr("tracker.inbox.settings.open_inbox.__defaults__", (0.5,))
    Path("inbox.md").unlink()
    spoil("inbox.md")
    assert "inbox" not in cli("add", "Rain?", 30) and cli().count("The inbox") == 1
    assert len(cli.refuses("inbox").splitlines()) == 1


def test_purge_leaves_none_of_a_deleted_line(cli, inbox, path):
    inbox("2027-01-04 Zanzibar trip happens 30\nZanzibar undated 40")
    cli("delete", 1)
    assert "yours to clear" in cli.words("purge", "--force") and b"anzibar" not in path.read_bytes()
    assert len(cli.json("inbox")["waiting"]) == 1


def test_review_starts_with_the_inbox(cli):
    jot("2025-03-03 Rain today 30\nSnow 10\nbuy milk\nWill I score above 70")
    cli("inbox", "inbox.md")
    with terminal("review") as child:
        for cue, key in (
            ("[q] quit", "y"),
            ("leave the rest", "y"),
            ("leave the rest", "d"),
            ("leave the rest", "m"),
        ):
            press(child, cue, key)
        for cue, answer in (("Made on", ""), ("The whole entry", "Will I score above 70? 40")):
            child.expect_exact(cue)
            child.sendline(answer)
        for cue, key in (("leave the rest", "y"), ("[q] quit", "n"), ("any other key ends", "q")):
            press(child, cue, key)
    assert [each["probability"] for each in cli.json("list", "--all")] == [0.1, 0.4, 0.3]
    assert cli.json("inbox")["waiting"] == []
    jot("")
    cli()
    jot("Snow 10\nbuy milk")
    assert [each["text"] for each in cli.json("inbox")["waiting"]] == ["Snow 10"]


def test_a_corrected_line_can_replace_its_question(cli):
    jot("2025-03-03 08:15 Trian late 30")
    cli("inbox", "inbox.md")
    cli("inbox")
    jot("2025-03-03 08:15 Train late 35")
    with terminal("inbox") as child:
        press(child, "leave the rest", "r")
    assert [(each["title"], each["probability"]) for each in cli.json("list")] == [("Train late", 0.35)]


def test_a_deadline_rings_on_its_morning(cli):
    cli("add", "Rain tomorrow?", 30)
    (alarm,) = Calendar.from_ical(cli("export", "--format", "ics")).walk("VALARM")
    assert alarm["trigger"].dt == timedelta(hours=9)


@pytest.mark.parametrize("kind", ["crontab", "launchd"])
def test_the_manuals_notifications_come_only_when_something_is_due(cli, kind):
    line = re.search(rf"```{kind}\n(.*)", (ROOT / "docs/habit.md").read_text())[1]
    script = line.split(" ", 5)[5] if kind == "crontab" else json.loads(re.search(r"'(\[.*\])'", line)[1])[2]
    for name in ("notify-send", "osascript"):
        Path(name).write_text('#!/bin/sh\necho "$@"')
        Path(name).chmod(0o700)
    environment = os.environ | {"PATH": f"{Path.cwd()}:{BIN}:{os.environ['PATH']}"}
    shown = []
    for title in ("Rain tomorrow?", "Rain today?"):
        cli("add", title, 30)
        shown.append(subprocess.run(["sh", "-c", script], env=environment, capture_output=True, text=True).stdout)
    assert shown[0] == "" and "1 due" in shown[1]


@pytest.mark.parametrize("is_resolved", [False, True])
def test_a_corrected_line_never_replaces_a_resolved_question(cli, is_resolved):
    jot("2026-01-05 08:15 Rain 30")
    cli("inbox", "inbox.md")
    cli("inbox")
    if is_resolved:
        cli("resolve", 1, "yes")
    jot("2026-01-05 08:15 Rain 80")
    with terminal("inbox") as child:
        assert ("it replaces #1" in press(child, "[q] leave the rest", "q")) != is_resolved
