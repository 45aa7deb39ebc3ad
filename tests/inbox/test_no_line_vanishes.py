"""Every line is taken, dropped by the user, or listed as waiting."""

import os
import random
import threading
import time
from pathlib import Path

import pytest

from tests.support import SEEDS, jot, press, terminal
from tracker.inbox import settings, taking
from tracker.inbox.offers import OfferReader
from tracker.journal.open_file import open_ledger


def confirm_all(path):
    """Take every line that can be read, as pressing `y` for each would."""
    ledger = open_ledger(Path(path).absolute())
    offers = OfferReader(ledger, settings.open_inbox(ledger, settings.require_file(ledger))).offers()
    taking.take(ledger, [each for each in offers if each.is_readable])
    taking.drop(ledger, [each for each in offers if not each.is_readable])
    return len(offers)


@pytest.mark.parametrize("line", ["Will I go to the gym today 70\n", "08:15 Will I go to the gym today 70\n"])
def test_a_line_typed_again_on_a_later_day_waits(cli, inbox, travel, path, line):
    jot(line)
    confirm_all(path)
    travel("2027-01-09T12:00Z")
    assert "last taken for Wed 6 Jan" in inbox(line)[1][0]
    confirm_all(path)
    assert [each["due"] for each in cli.json("list")] == ["2027-01-06", "2027-01-09"]


@pytest.mark.parametrize(("day", "questions"), [(6, 1), (9, 2)])
def test_the_day_is_part_of_an_undated_line(cli, travel, day, questions):
    for db, when in (("a.db", "06T13"), ("b.db", f"{day:02}T14")):
        travel(f"2027-01-{when}:00Z")
        jot("Gym today 70\n")
        cli("inbox", "inbox.md", "--db", db)
        confirm_all(db)
    for db in ("a.db", "b.db"):
        cli("sync", "folder", "--force", "--db", db)
    assert len(cli.json("list", "--db", "b.db")) == questions


@pytest.mark.parametrize(
    "line",
    [
        "2027-01-04 12:30 Am I going 70",
        "2027-01-04 08:15 PM resigns 20",
        "2027-01-04 10:15 PM resigns 20",
        "2027-01-04 1.25 dollars buys a euro 30",
        "2027-01-04 08:00-09:30 standup overruns 60",
        "## 2027-01-05 08:15 Heading line: 30%",
        "# of guests is over 10: 60%",
        "---\n- Rain tomorrow 30\n---",
        "---\ntags:\n- Rain: 30%\n---",
        "---\nRain tomorrow: 30\n---",
        "## 2027-01-03\nRain tomorrow 30",
    ],
)
def test_a_line_with_two_meanings_waits(inbox, line):
    added, waiting = inbox(line)
    assert (added, len(waiting)) == ([], 1)


def test_the_offered_reading_keeps_the_word_in_the_title(cli, inbox, path):
    jot("2027-01-04 12:30 Am I going 70\n# of guests is over 10: 60%\n")
    confirm_all(path)
    assert [each["title"] for each in cli.json("list")] == ["Am I going", "# of guests is over 10"]


def test_front_matter_and_plain_headings_are_passed_over(inbox):
    text = "---\ndate created: 2027-01-04 08:15\nword count: 12\ntags:\n  - bets\n---\n# Inbox 2027\n## Week 2\n\n---\n"
    assert inbox(text) == ([], [])


def test_two_stamped_entries_on_one_line(inbox):
    assert inbox("2027-01-04 08:15 Rain 30") == (["Rain"], [])
    assert inbox("2027-01-04 08:15 Rain 302027-01-04 09:00 Snow 10") == (["Snow"], [])
    assert [len(each) for each in inbox("2027-01-05 08:15 Hail 30 2027-01-05 09:00 Fog 10")] == [0, 2]
    assert [len(each) for each in inbox("Jan 5, 2027 at 7:15 AM Hail 30Jan 5, 2027 at 9:00 AM Fog 10")] == [0, 2]


def test_a_typo_corrected_under_a_heading_is_asked_about(inbox):
    inbox("## 2027-01-06\nThe trian is late 30\nSnow 10\n")
    added, (reason,) = inbox("## 2027-01-06\nThe train is late 30\nI bake bread 60\n")
    assert added == ["I bake bread"] and "correction of #1" in reason


def test_one_key_confirms_all_under_a_stale_heading(cli):
    jot("## 2025-03-03\nRain tomorrow 30\nSnow tomorrow 10\n")
    cli("inbox", "inbox.md")
    with terminal("inbox") as child:
        press(child, "[q] quit", "y")
    assert [each["due"] for each in cli.json("list")] == ["2025-03-04"] * 2


def test_a_neighbour_is_pointed_out_once_and_read_if_agreed(cli):
    for name, text in {
        "inbox.md": "",
        "inbox-DESKTOP-AB12.md": "2025-03-03 Rain 30",
        "inbox.md.conflict1": "2025-03-03 Snow 10",
    }.items():
        jot(text, name)
    cli("inbox", "inbox.md")
    assert "inbox-DESKTOP" in cli()
    assert [len(cli.json("inbox")["waiting"]) for _ in "12"] == [2, 0]
    assert [each["title"] for each in cli.json("inbox", "--also", "inbox.md.conflict1")["added"]] == ["Snow"]
    with terminal("inbox") as child:
        press(child, "leave the rest", "y")
        press(child, "[q] quit", "y")
    assert len(cli.json("list")) == 2 and "inbox-DESKTOP" not in cli()


def test_a_slow_file_is_waited_for(cli, inbox):
    Path("inbox.md").unlink()
    os.mkfifo("inbox.md")
    threading.Thread(
        target=lambda: (time.sleep(1.5), Path("inbox.md").write_text("2027-01-04 Rain 30")), daemon=True
    ).start()
    assert len(cli.json("inbox")["added"]) == 1


def test_lines_that_were_imported_are_not_added_again(cli, inbox):
    jot("## 2027-01-06\n- Rain: 30%\n")
    cli("import", "inbox.md")
    added, (reason,) = inbox("## 2027-01-06\n- Rain: 30%\n- Snow: 10%\n")
    assert added == ["Snow"] and "imported" in reason


@pytest.mark.parametrize("seed", range(5 * SEEDS))
def test_someone_who_only_appends_is_shown_each_line_exactly_once(cli, inbox, travel, path, seed):
    chance, text = random.Random(seed), "---\nmy key: value\n---\n"
    for step in range(20):
        day = f"2027-01-{7 + step // 4:02}"
        travel(f"{day}T{12 + step % 4}:00Z")
        stamp = chance.choice(["", "", "- ", f"08:{step:02} ", f"{day} 08:{step:02} ", f"## {day} 09:{step:02} "])
        words = chance.choice(
            [
                "Gym today 70",
                "Rain: 30%",
                "PM resigns 20",
                f"buy {step} eggs today",
                "update gym 80",
                "note rain wet",
                f"#1 {step + 2}",
            ]
        )
        text += chance.choice(["", "", "\n", f"## {day}\n", "## Ideas\n"]) + f"{stamp}{words}\n"
        jot(text)
        assert (confirm_all(path), cli.json()["inbox_count"]) == (1, 0), text
