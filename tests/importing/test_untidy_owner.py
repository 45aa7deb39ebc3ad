"""A sheet that is sorted, renumbered, mended and repeated, and imported on either of two computers."""

import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

import tracker
from tests.support import ROOT, SEEDS, entries_of, press, terminal

pytestmark = pytest.mark.usefixtures("travel")


@pytest.mark.parametrize("seed", range(2 * SEEDS))
def test_no_outcome_or_forecast_reaches_another_question(travel, set_zone, seed):
    """Every row has a crowd figure of its own, which the import copies and the test knows it by."""
    random, journals = Random(seed), [tracker.Journal(name) for name in ("a.db", "b.db")]
    fields = ["title", "p", "outcome", "crowd", *random.sample(["id", "date", "notes"], random.randint(0, 3))]
    sheets, truth = {2025: [], 2026: []}, {}
    for turn in range(40):
        year = random.choice(list(sheets))
        rows, dice = sheets[year], random.random()
        if dice < 0.35 or not rows:
            row = {"title": random.choice(["Team A wins", "Team B wins", "I move"]), "p": random.choice([20, 80])}
            row |= {"date": f"{year}-03-0{random.randint(1, 2)}", "crowd": turn + 2, "outcome": ""}
            rows.append(truth.setdefault((turn + 2) / 100, row))
        elif dice < 0.5:
            random.shuffle(rows)
        elif dice < 0.6:
            random.choice(rows)["title"] += f" {turn}"
        elif dice < 0.7:
            random.choice(rows)["notes"] = f"Reason {turn}"
        elif not (row := random.choice(rows))["outcome"]:
            row["outcome"] = random.choice(["yes", "no"])
        with Path("sheet.csv").open("w", newline="") as file:
            sheet = csv.DictWriter(file, fields, extrasaction="ignore")
            sheet.writeheader()
            sheet.writerows(row | {"id": number} for number, row in enumerate(rows, 1))
        travel(f"2027-01-06T12:{turn:02}Z")
        here = random.randrange(2)
        set_zone(["UTC", "America/New_York"][here])
        options = {"at": f"{year}-01-01", "by": f"{year}-12-31"} if "date" not in fields or dice < 0.5 else {}
        journals[here].import_file("sheet.csv", **options, new=random.random() < 0.2)
        if random.random() < 0.3:
            journals[here].sync("folder", force=True)
    for journal in journals * 2:
        journal.sync("folder", force=True)
    for entry in entries_of(journals[0]):
        (forecast,) = entry.forecasts
        row = truth[forecast.belief.crowd]
        assert (forecast.probability, entry.asked_on.year) == (row["p"] / 100, int(row["date"][:4]))
        assert not entry.resolution or entry.resolution.outcome == row["outcome"]
        assert not [each for each in entry.corrections if each.source == "conflict"]


def held(cli, *keys, db="journal.db"):
    found = sorted(cli.json("list", "--all", "--db", db), key=lambda each: each["id"])
    return [tuple(each[key] for key in keys) for each in found]


def sync_both(cli):
    return [cli.json("sync", "folder", "--force", "--db", db)["conflicts"] for db in ("journal.db", "b.db") * 2]


def test_last_years_line_is_another_question(cli, write):
    cli("import", write("- I move house: 20%", "a.md"), "--by", "eoy")
    cli("import", write("- I move house: 20% - no", "b.md"), "--at", "2025-01-01", "--by", "2025-12-31")
    assert held(cli, "due", "outcome") == [("2027-12-31", None), ("2025-12-31", "no")]
    assert cli.json("import", "b.md")["unchanged"] == 1
    assert cli.json("import", shutil.copy("b.md", "c.md"))["in_doubt"] == 1


@pytest.mark.parametrize("again", [(), ("--by", "eoy"), ("--by", "eoy", "--at", "2027-01-01")])
def test_the_usual_round_is_smooth(cli, write, again):
    text = "- A roof before June: 90%{}\n- A pond: 20%{}\n"
    cli("import", write(text.format("", ""), "a.md"), "--by", "eoy", "--at", "2027-01-01")
    cli("import", write(text.format(" yes", " no"), "a.md"), *again)
    assert held(cli, "due", "outcome") == [("2027-05-31", "yes"), ("2027-12-31", "no")]


def test_the_title_beats_a_row_number(cli, write):
    rows = "id,title,p,date,outcome\n1,Will team {} win,60,2026-03-01,{}\n2,Will team {} win,60,2026-03-01,{}\n"
    cli("import", write(rows.format("A", "", "B", "")))
    assert cli.json("import", write(rows.format("B", "no", "A", "yes")))["in_doubt"] == 2
    cli("import", "file.csv", "--prefer-file")
    assert held(cli, "title", "outcome") == [("Will team A win", "yes"), ("Will team B win", "no")]


def test_a_typed_question_is_never_taken_unasked(cli, write):
    cli("add", "Rain", 80)
    assert "Rain | #1 Rain" in cli.words("import", write("title,p,outcome\nRain,80,yes\n"))
    assert held(cli, "outcome") == [(None,)]
    cli("import", "file.csv", "--prefer-file")
    assert (held(cli, "outcome"), cli.json("import", "file.csv")["unchanged"]) == ([("yes",)], 1)


def test_a_terminal_asks_about_each_row_in_doubt_or_all(cli, write):
    cli("import", write("title,p\nKept,10\nBsu,20\nTrian,30\nTarm,40\n"))
    write("title,p,outcome\nKept,10,\nBus,20,no\nTrain,30,\nTram,40,\n")
    with terminal("import", "file.csv") as child:
        assert "#2 Bsu" in press(child, "skip, for all", "s")
        press(child, "skip, for all", "N")
        assert "Bsu, open → Bus, resolved NO" in press(child, "[n] no", "y")
    assert held(cli, "title", "outcome")[1:] == [
        ("Bus", "no"),
        *((each, None) for each in ("Trian", "Tarm", "Train", "Tram")),
    ]


def test_one_file_on_two_computers_gives_one_of_each(cli, write, set_zone, travel):
    rows = ["1,A,20,2026-01-01 09:00,{}", "1,A,60,2026-07-01 09:00,", "2,Rain,80,,", "3,Rain,20,,"]
    for minute, (zone, db, reason) in enumerate(
        [
            ("UTC", "journal.db", ""),
            ("Asia/Tokyo", "b.db", ""),
            ("UTC", "journal.db", "Hm"),
            ("Asia/Tokyo", "b.db", "Hm"),
        ]
    ):
        set_zone(zone)
        travel(f"2027-01-06T12:0{minute}Z")
        rows.reverse()
        cli("import", write("id,title,p,date,why\n" + "\n".join(rows).format(reason)), "--db", db)
    assert sync_both(cli) == [[]] * 4
    assert sorted(held(cli, "title", "probability")) == [("A", 0.6), ("Rain", 0.2), ("Rain", 0.8)]
    assert [len(cli.json("show", "A")[key]) for key in ("forecasts", "notes")] == [2, 1]


def test_an_import_does_not_resolve_again_what_the_other_computer_reopened(cli, write, travel):
    cli("import", write("title,p,outcome\nRain,80,yes\n"))
    cli("reopen", 1)
    travel("2027-01-07T12:00Z")
    cli("import", "file.csv", "--db", "b.db")
    assert "open again" in sync_both(cli)[1][0] and held(cli, "outcome") == [(None,)]


def test_what_earlier_releases_imported_is_known_and_what_was_deleted_stays_away(cli, path):
    folder = ROOT / "tests/importing/earlier"
    with closing(sqlite3.connect(path)) as journal:
        journal.executescript((folder / "journal.sql").read_text(encoding="utf-8"))
    before = held(cli, "tags")
    marks = "--marks", "🟢=yes,🔴=no,italic=no,plain=open"
    for name, options in (("sheet.csv", ()), ("list.md", marks)):
        assert cli.json("import", shutil.copy(folder / name, "."), *options)["added"] == 0
    assert held(cli, "tags") == before
    for name, options in (("sheet.csv", ()), ("list.md", marks)):
        cli("import", name, *options, "--prefer-file")
        assert [cli.json("import", name, *options)[key] for key in ("added", "updated", "in_doubt")] == [0, 0, 0]
    assert held(cli, "title", "outcome")[-3:] == [
        ("The pond freezes", "yes"),
        ("The roof leaks", "no"),
        ("The hens lay", "no"),
    ]


def test_a_deleted_row_stays_away_with_or_without_its_dates(cli, write):
    cli("import", write("- Pond: 20%\n- Gate: 20%", "a.md"), "--by", "eoy")
    cli("delete", 1)
    for options in (("--by", "eoy"), ()):
        assert [cli.json("import", "a.md", *options)[key] for key in ("added", "in_doubt")] == [0, 0]
    assert cli.json("import", "a.md", "--by", "2028")["in_doubt"] == 2
    assert cli.json("import", "a.md", "--by", "2028", "--new")["added"] == 2


@pytest.mark.parametrize("is_older", [False, True])
def test_a_journal_started_from_a_csv_syncs_with_its_original(cli, write, travel, is_older):
    cli("add", "When?", "--range", "10 Jan..20 Jan")
    lines = cli("export", "--format", "csv").splitlines()
    write("\n".join(line.rpartition(",")[0] if is_older else line for line in lines))
    cli("import", "file.csv", "--db", "b.db")
    travel("2027-01-07T12:00Z")
    cli("update", 1, "--range", "15 Jan..30 Jan")
    assert cli.json("import", "file.csv")["unchanged"] == 1
    assert sync_both(cli) == [[]] * 4 and len(cli.json("show", 1)["forecasts"]) == 2
