import pytest

import tracker
from tests.support import answer, press, terminal


@pytest.mark.parametrize(
    ("every", "due", "too_soon", "ready", "next_due"),
    [
        ("day", "2027-01-08", "2027-01-08", "2027-01-11", "2027-01-11"),
        ("weekday", "2027-01-08", "2027-01-10", "2027-01-11", "2027-01-11"),
        ("week", "2027-01-10", "2027-01-09", "2027-01-20", "2027-01-24"),
        ("month", "2027-01-31", "2027-01-31", "2027-02-01", "2027-02-28"),
    ],
)
def test_a_period_is_asked_once_and_missed_ones_are_skipped(cli, travel, every, due, too_soon, ready, next_due):
    travel("2027-01-08T09:00Z")
    first = cli.json("add", "Gym?", 60, "--every", every, "+health")
    assert (first["every"], first["due"]) == (every, due)
    travel(f"{too_soon}T23:00Z")
    assert cli.ids("again") == [] and "tracker update 1" in cli.refuses("again", 1, 70)
    assert "tracker update 1" in cli.refuses("add", "gym?", 70, "--every", every)
    travel(f"{ready}T00:30Z")
    assert cli.ids("again") == [1] and "Ready for a new forecast" in cli() and cli.ids("list") == [1]
    assert "fresh forecast" in cli.refuses("again", 1)
    second = cli.json("again", "gym", 70)
    assert (second["id"], second["due"], second["tags"], cli.ids("again")) == (2, next_due, ["health"], [])
    assert "tracker update 2" in cli.refuses("again", 1, 70)


def test_any_member_starts_or_stops_a_series(cli, travel):
    cli("add", "Gym today?", 60)
    assert "every day" in cli("edit", 1, "--every", "day")
    travel("2027-01-07T09:00Z")
    cli("again", 1, 50)
    cli("edit", 1, "--every", "none")
    travel("2027-01-08T09:00Z")
    assert cli.ids("again") == []
    cli("undo")
    cli("export", "-o", "all.csv")
    cli("import", "all.csv", "--db", "other.db")
    assert cli.ids("again") == cli.ids("again", "--db", "other.db") == [2]


def test_a_week_asked_on_sunday_is_the_one_to_come(cli, travel):
    travel("2027-01-10T20:00Z")
    assert cli.json("add", "Three runs?", 60, "--every", "week")["due"] == "2027-01-17"
    travel("2027-01-11T09:00Z")
    assert cli.ids("again") == []


def test_a_series_is_related_evidence_whatever_its_titles(path, travel):
    journal = tracker.Journal(path)
    latest = journal.add("Gym?", 0.9, every="day")
    for number in range(30):
        journal.resolve(latest.id, number < 15)
        journal.edit(latest.id, title=f"Gym {number}?")
        travel(f"2027-03-{number + 1:02}T09:00Z")
        latest = journal.again(latest.id, 0.9)
    assert journal.score().verdict == "too_early"
    assert tracker.evaluate([0.9] * 30, [1] * 15 + [0] * 15).finding.is_biased


def test_review_asks_for_the_new_forecast_after_the_old_outcome(cli):
    cli("add", "Gym today?", 60, "--every", "day", "--at", "3d")
    cli("resolve", 1, "no")
    cli("add", "Gym today?", 70, "--every", "day", "--at", "2d")
    cli("add", "Read?", 50, "--every", "day", "--at", "1d")
    cli("resolve", 3, "yes")
    with terminal("review") as child:
        press(child, "[q] quit", "y")
        child.expect_exact("YES 1 of the last 2; you said 65% on average.")
        answer(child, ("Probability", "55"), ("Probability", ""))
        press(child, "any other key", " ")
    assert (cli.json("show", 4)["probability"], cli.ids("again")) == (0.55, [3])
    with terminal("again") as child:
        answer(child, ("Probability", "40"))
    assert (cli.json("show", 5)["title"], cli.ids("again")) == ("Read?", [])


@pytest.mark.parametrize(
    ("every", "by", "due"),
    [("month", "the 25th", "2027-01-25"), ("week", "friday", "2027-01-08"), ("week", "tuesday", "2027-01-10")],
)
def test_a_deadline_keeps_its_day_of_the_period(cli, travel, every, by, due):
    cli("add", "Paid?", 90, "--every", every, "--by", by, "--at", "2026-12-21")
    assert cli.json("again", 1, 90)["due"] == due
