"""A line means the same wherever it is typed. Days are as typed on Monday 4 January 2027."""

import os
import re
import shlex
import time
from pathlib import Path

import pytest

from tests.support import answer, press, terminal

pytestmark = pytest.mark.usefixtures("monday")


@pytest.fixture
def monday(travel):
    travel("2027-01-04T12:00Z")


def meaning(title, due=None, why=None, tags=(), **forecast):
    return {"title": title, "due": due, "why": why, "tags": list(tags)} | forecast


LINES = {
    "ship the fix on sat 70": meaning("ship the fix on sat", "2027-01-09", probability=0.7),
    "I finish the report by Friday: 80%": meaning("I finish the report by Friday", "2027-01-08", probability=0.8),
    "the PR merges 70 by friday +work --by friday": meaning(
        "the PR merges", "2027-01-08", None, ["work"], probability=0.7
    ),
    '"Will I score above 70?" 40 --due 2w -t exam': meaning(
        "Will I score above 70?", "2027-01-18", None, ["exam"], probability=0.4
    ),
    "80% chance I quit because of burnout": meaning("I quit because of burnout", probability=0.8),
    "I quit before 40 because of burnout 20": meaning("I quit before 40 because of burnout", probability=0.2),
    "I get the job 55 because the field is weak": meaning("I get the job", None, "the field is weak", probability=0.55),
    "release ships friday 70 - QA is short staffed": meaning(
        "release ships friday", "2027-01-08", "QA is short staffed", probability=0.7
    ),
    "how many bugs next week 5-12": meaning("how many bugs next week", "2027-01-17", low=5, high=12, confidence=0.8),
    "how much will the flat sell for 350k-400k": meaning("how much will the flat sell for", low=350_000, high=400_000),
    "How long is the move 5..8 hours at 70% - two vans": meaning(
        "How long is the move", None, "two vans", low=5, high=8, confidence=0.7, unit="hours"
    ),
    "When is the kitchen done March - May": meaning("When is the kitchen done", "2027-05-31", low="2027-03-01"),
    "how many come between 5 and 10": meaning("how many come", low=5, high=10),
    "dry jan holds til end of month prob 40": meaning("dry jan holds til end of month", "2027-01-31", probability=0.4),
    "Which drink --option tea=60 --option coffee=30": meaning("Which drink", kind="choice"),
    "Rain soon 60 --crowd 30 --why clouds": meaning("Rain soon", None, "clouds", probability=0.6, crowd=0.3),
}


def stored(cli, keys, forecast=0):
    shown = cli.json("show", "last")
    shown["why"] = shown["forecasts"][forecast]["why"]
    return {key: shown[key] for key in keys}


@pytest.fixture
def type_at_prompts(cli, monkeypatch):
    """Runs a command in this process as if on a terminal. Once the lines run out, each prompt gets Enter."""

    def run(arguments, *lines, keys=""):
        typed, pressed = iter(lines), iter(keys)
        with monkeypatch.context() as patch:
            patch.setattr("tracker.cli.context.AppContext.is_interactive", True)
            patch.setattr("builtins.input", lambda _: next(typed, ""))
            patch.setattr("typer.getchar", lambda: next(pressed))
            return cli(*arguments)

    return run


@pytest.mark.parametrize("line", LINES)
def test_add_its_prompt_and_the_inbox_agree(cli, type_at_prompts, line):
    cli("add", *shlex.split(line))
    assert stored(cli, LINES[line]) == LINES[line]
    type_at_prompts(["add"], line)
    assert stored(cli, ["id", *LINES[line]]) == {"id": 2} | LINES[line]
    Path("inbox.txt").write_text(f"2027-01-04 08:15 {line}")
    os.utime("inbox.txt", (time.time(), time.time()))
    cli("inbox", "inbox.txt")
    cli("inbox")
    assert stored(cli, ["id", *LINES[line]]) == {"id": 3} | LINES[line]


FORECASTS = [
    (["Rain", "50"], "7 in 10", {"probability": 0.7}),
    (["Rain", "50"], "0.7 because it is cloudy", {"probability": 0.7, "why": "it is cloudy"}),
    (["Rain", "50"], "70 --crowd 40 --why clouds", {"probability": 0.7, "crowd": 0.4, "why": "clouds"}),
    (["Hours", "--range", "1h..3h"], "5..8 at 70%", {"low": 5, "high": 8, "confidence": 0.7}),
    (
        ["Hours", "--range", "1h..3h"],
        "30-90min - it is a small job",
        {"low": 0.5, "high": 1.5, "why": "it is a small job"},
    ),
    (["Hours", "--range", "1h..3h"], "1d..2d by friday", {"low": 24, "high": 48, "due": "2027-01-08"}),
    (["Parcel", "--range", "today..friday"], "March - May at 90", {"low": "2027-03-01", "confidence": 0.9}),
    (["Parcel", "--range", "today..friday"], "tomorrow..in 2 weeks", {"low": "2027-01-05", "high": "2027-01-18"}),
    (["Parcel", "--range", "today..friday"], "3-8 days", {"low": "2027-01-07", "high": "2027-01-12"}),
    (
        ["Drink", "--option", "tea=5", "--option", "coffee=5"],
        "tea=60; coffee=30",
        {"options": [{"name": "tea", "probability": 0.6}, {"name": "coffee", "probability": 0.3}]},
    ),
]


@pytest.mark.parametrize(("first", "typed", "meant"), FORECASTS)
def test_update_again_and_review_agree(cli, type_at_prompts, first, typed, meant):
    cli("add", *first)
    cli("snooze", 1, "today")
    ways = [
        lambda: cli("update", 1, *typed.split()),
        lambda: cli("again", 1, *typed.split()),
        lambda: type_at_prompts(["update", 1], typed),
        lambda: type_at_prompts(["review"], typed, keys="u "),
    ]
    for give_forecast in ways:
        give_forecast()
        assert stored(cli, meant, forecast=-1) == meant
        cli("undo")


def test_the_prompt_for_a_missing_forecast_reads_the_same(cli, type_at_prompts):
    type_at_prompts(["add", "Hours of work"], "5..8 at 70% by friday because it is tiled")
    meant = {"low": 5, "high": 8, "confidence": 0.7, "due": "2027-01-08", "why": "it is tiled"}
    assert stored(cli, meant) == meant


def test_a_range_option_takes_a_confidence_in_every_command(cli):
    cli("add", "Hours", "--range", "1..2")
    for command in ("update", "again", "edit"):
        assert cli.json(command, 1, "--range", "5..8 at 70%")["confidence"] == 0.7


@pytest.mark.parametrize(
    "line",
    [
        "conversion improves 10%",
        "sales fell 20%",
        "the index moves 5%",
        "costs are cut a further 10%",
        "my weight is dropping 5",
        "I retire before 60",
    ],
)
def test_a_number_after_a_verb_of_change_is_not_guessed(cli, line):
    assert "may belong to the question" in cli.refuses("add", *line.split())


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        (
            "score above 0.7 +work --by june --why solid",
            meaning("score above", "2027-06-30", "solid", ["work"], probability=0.7),
        ),
        ("sales rise 20% by friday -t work", meaning("sales rise", "2027-01-08", None, ["work"], probability=0.2)),
        ("I score above 1 because I guess", meaning("I score above", None, "I guess", probability=0.01)),
        ("gas bill this month 140 to 210", meaning("gas bill this month", "2027-01-31", low=140, high=210)),
        ("strike is off ~40% by fri", meaning("strike is off", "2027-01-08", probability=0.4)),
        ("acme signs, 60%, legal agreed", meaning("acme signs", None, "legal agreed", probability=0.6)),
        ("how many tickets for 4-6 --by fri", meaning("how many tickets for", "2027-01-08", low=4, high=6)),
        ("How many come 5-8 70 +home --why rsvp", meaning("How many come", None, "rsvp", ["home"], confidence=0.7)),
        (
            "Who wins Arsenal 40 City 35 +sport --by sat",
            meaning("Who wins", "2027-01-09", None, ["sport"], kind="choice"),
        ),
        ("--by june -- --force is used by 30", meaning("--force is used by", "2027-06-30", probability=0.3)),
    ],
)
def test_an_advised_command_keeps_all_that_was_typed(cli, line, meant):
    advised = re.search(r"tracker (add .*)", cli.refuses("add", *line.split()))[1]
    cli(*shlex.split(advised))
    assert stored(cli, meant) == meant


def test_a_reason_that_ends_in_a_number_gives_two_readings(cli):
    status, _, advice = cli.attempt("add", *shlex.split("I get the job 55 because they hire 40"))
    assert status == 1 and "'I get the job' 55% - 'they hire 40'" in advice and "they hire' 40%" in advice


def test_one_key_says_what_a_number_is(cli):
    with terminal("add", "score", "above", "0.7", "+work") as child:
        press(child, "[q] part of the question", "f")
    assert stored(cli, ["title", "probability", "tags"]) == {
        "title": "score above",
        "probability": 0.7,
        "tags": ["work"],
    }
    with terminal("add", "score", "above", "0.7") as child:
        press(child, "[q] part of the question", "q")
        answer(child, ("Probability: ", "40"))
    assert stored(cli, ["title", "probability"]) == {"title": "score above 0.7", "probability": 0.4}


@pytest.mark.parametrize(("key", "due"), [("1", "2027-01-04"), ("2", "2029-07-04")])
@pytest.mark.parametrize("line", ["I run 30m 70 --by 30m", "I run 30m 70 in 30m"])
def test_one_key_chooses_minutes_or_months(cli, type_at_prompts, line, key, due):
    type_at_prompts(["add", *line.split()], keys=key)
    assert stored(cli, ["title", "due"]) == {"title": "I run 30m", "due": due}
    type_at_prompts(["add"], line, keys=key)
    assert stored(cli, ["id", "title", "due"]) == {"id": 2, "title": "I run 30m", "due": due}


def test_nothing_after_two_hyphens_is_an_option(cli):
    assert "probability is missing" in cli.refuses("add", "--", "Will it pass", "--debug", "--by", "March", "15")
    cli("add", "Rain", 50)
    cli("note", "--", 1, "try", "--json", "--by", "March", "15")
    assert cli.json("show", 1)["notes"][0]["text"] == "try --json --by March 15"
