"""Slips and habits of everyday use. Today is Wednesday 6 January 2027."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support import press, terminal


def printed(text):
    """The last command in a message, as a shell would split it."""
    return shlex.split(re.findall(r"tracker ([^`\n]*)", text)[-1])


@pytest.mark.parametrize("options", [["--db", "My Files/it's.db"], ["--practice"]])
def test_a_printed_recovery_command_mends_that_journal_and_no_other(cli, path, options):
    cli("add", "Real?", 70)
    real = path.read_bytes()
    cli(*options, "add", "Other?", 30)
    Path(cli.json("doctor", *options)["path"]).write_bytes(b"spoilt" * 1000)
    cli(*printed(cli.attempt("list", *options).err))
    assert [each["title"] for each in cli.json("list", *options)] == ["Other?"] and path.read_bytes() == real


def test_a_printed_command_is_never_broken_across_lines(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    options = ["--db", "a folder with a rather long name/journal.db"]
    cli("add", "Other?", 30, *options)
    cli(*printed(cli("delete", 1, *options)))
    assert cli.ids("list", *options) == [1]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("add Who wins Arsenal 40 Man City 35", {"title": "Who wins", "kind": "choice"}),
        ("add 80 Anna replies by Tuesday", {"title": "Anna replies by Tuesday", "probability": 0.8}),
        ("add How many come 10-25 90", {"title": "How many come", "low": 10, "confidence": 0.9}),
        ("'Will it snow' 20", {"title": "Will it snow", "probability": 0.2}),
    ],
)
def test_a_refused_entry_gives_the_line_that_works(cli, typed, expected):
    assert cli.json(*printed(cli.refuses(*shlex.split(typed)))).items() >= expected.items()


@pytest.mark.parametrize(
    ("typed", "title", "low", "high", "unit"),
    [
        ("How many people come 10-25", "How many people come", 10, 25, None),
        ("How many people come 10 to 25 at 90%", "How many people come", 10, 25, None),
        ("How long is the build 2-6 weeks +work", "How long is the build", 2, 6, "weeks"),
        ("How much is the roof £2k..£5k by friday", "How much is the roof", 2000, 5000, "£"),
        ("When is the kitchen done March..May", "When is the kitchen done", "2027-03-01", "2027-05-31", None),
        ("When is it done 10 March..5 May", "When is it done", "2027-03-10", "2027-05-05", None),
        ("When is it here 3-8 days", "When is it here", "2027-01-09", "2027-01-14", None),
        ("How many come 10 - 25", "How many come", 10, 25, None),
        ("When is it done March…May", "When is it done", "2027-03-01", "2027-05-31", None),
        ("When is it done 10 Jan - 25 Jan", "When is it done", "2027-01-10", "2027-01-25", None),
        ("Parcel --range '3 days..8 days'", "Parcel", "2027-01-09", "2027-01-14", None),
        ("Call --range mon..fri", "Call", "2027-01-11", "2027-01-15", None),
        ("Call --range wed..fri", "Call", "2027-01-06", "2027-01-08", None),
        ("Town --range 160,000..166,000", "Town", 160_000, 166_000, None),
        ("Town --range '1.2M..7.6 million'", "Town", 1_200_000, 7_600_000, None),
        ("Town --range '5-8 million'", "Town", 5_000_000, 8_000_000, None),
        ("Flat --range £2m..£5m", "Flat", 2_000_000, 5_000_000, "£"),
        ("Tree --range 2m..5m", "Tree", 2, 5, "m"),
        ("Job --range 1h..3h", "Job", 1, 3, "h"),
    ],
)
def test_ranges_as_people_write_them(cli, travel, typed, title, low, high, unit):
    added = cli.json("add", *shlex.split(typed))
    assert [added[key] for key in ("title", "low", "high", "unit")] == [title, low, high, unit]


@pytest.mark.parametrize(
    "typed",
    [
        "Will we win 2-1",
        "Will I ship 90% --by March 15",
        "How many guests 40",
        "How much is the bill 50-80 euros 90%",
        "How long is the trip 2-6 weeks, 80%",
        "How many kids aged 5-10",
        "How many kids 5-10 come",
        "Parcel --range '3-8 days'",
        "Job --range 30min..3h",
        "Job --range 1h..3h --unit days",
        "Town --range 1,5..2,500",
        "Call --range mon..tomorrow",
    ],
)
def test_ranges_in_doubt_are_refused(cli, travel, typed):
    cli.refuses("add", *shlex.split(typed))


def test_an_outcome_or_update_keeps_to_the_unit(cli):
    cli("add", "Job", "--range", "1..3", "--unit", "hours")
    cli("add", "Town", "--range", "5..9", "--unit", "millions")
    cli("add", "City", "--range", "1M..9M")
    assert "not in hours" in cli.refuses("resolve", 1, "90km")
    assert "not in hours" in cli.refuses("update", 1, "--range", "2-3 months")
    assert cli.json("update", 1, "--range", "2h..4h")["high"] == 4
    assert cli.json("resolve", 2, "7.6 million")["outcome"] == 7.6
    assert "1,000,000..9,000,000 at 80%, resolved 7,600,000" in cli("resolve", 3, "7.6", "million")


def test_m_means_in_an_outcome_what_it_meant_in_the_range(cli):
    cli("add", "How", "many", "views", "5m-8m")
    assert cli.json("update", 1, "5-7")["high"] == 7
    assert "say 6m" in cli.refuses("resolve", 1, 6_000_000) and cli.json("resolve", 1, "6M")["outcome"] == 6


def test_a_date_in_figures_in_a_title(cli, travel):
    assert cli.json("add", "Done by 20/1?", 60)["due"] == "2027-01-20"
    assert "set no deadline" in cli("add", "Done by 2/3?", 60)
    assert cli.json("add", "Will it rise by 1/20?", 60)["due"] is None


def test_a_deadline_on_the_eve_of_a_midnight_that_is_skipped(cli, travel, set_zone):
    set_zone("America/Santiago")
    cli("add", "Done?", 60, "--by", "2027-09-04")
    travel("2027-09-05T03:30Z")  # 23:30 on the 4th.
    assert not cli.json("list")[0]["overdue"]
    travel("2027-09-05T04:00Z")
    assert cli.json("list")[0]["overdue"]


def test_beside_an_outcome_stands_the_forecast_that_was_judged(cli, travel):
    cli("add", "Rain?", 70)
    cli("add", "Job", "--range", "1..3")
    cli("add", "Who?", "--option", "Ann=30", "--option", "Bob=60")
    travel("2027-01-07T12:00Z")
    cli("update", 1, 20)
    cli("update", 2, "--range", "4..9")
    assert "70% (later 20%), resolved YES" in cli("resolve", 1, "yes")
    cli("resolve", 2, 5)
    shown = cli.words("list", "--all")
    assert "70% YES" in shown and "1..3 5" in shown and "Bob 60%" in shown


def test_what_is_due_shows_no_probability(cli):
    cli("add", "Rain today?", 73)
    cli("add", "Snow tomorrow?", 21)
    assert "73" not in cli("due") + cli() and "21%" in cli()


def test_namesakes_are_told_apart_by_their_days(cli, travel):
    cli("add", "Gym?", 60, "--at", "yesterday")
    cli("add", "Gym?", 60)
    assert '#1 "Gym?" (asked Tue 5 Jan 2027)' in cli.refuses("resolve", "gym", "yes")


def test_a_series_keeps_its_schedule(cli, travel):
    cli("add", "Gym?", 60, "--every", "day")
    cli("add", "Paid?", 60, "--every", "month", "--by", "15 Jan")
    cli("edit", 1, "--by", "friday")
    travel("2027-01-11T12:00Z")
    assert cli.json("again", 1, 60, "--by", "friday")["due"] == "2027-01-15"
    travel("2027-02-20T12:00Z")
    assert [cli.json("again", number, 60)["due"] for number in (1, 2)] == ["2027-02-20", "2027-02-28"]
    travel("2027-03-02T12:00Z")
    assert cli.json("again", 2, 60)["due"] == "2027-03-15"


def test_once_today_is_resolved_again_asks_the_next(cli, travel):
    cli("add", "Gym today?", 60, "--every", "day")
    cli("resolve", 1, "yes")
    travel("2027-01-06T21:00Z")
    assert cli.json("again", 1, 70)["due"] == "2027-01-07"
    travel("2027-01-07T12:00Z")
    assert cli.json("again") == [] and "tracker update 2" in cli.refuses("again", 1, 70)
    travel("2027-01-08T12:00Z")
    assert cli.ids("again") == [2]


def test_a_number_is_no_lesson_and_a_fresh_question_is_not_still_due(cli):
    cli("add", "Gym?", 90, "--every", "day", "--at", "yesterday")
    with terminal("review") as child:
        press(child, "[q] quit", "n")
        for cue, answer in (("What did you miss?", "75"), ("no lesson", ""), ("Probability", "75")):
            child.expect_exact(cue)
            child.sendline(answer)
        press(child, "any other key ends", "q")
        child.expect_exact("1 resolved, 0 still due")
    assert cli.json("show", 1)["notes"] == []
