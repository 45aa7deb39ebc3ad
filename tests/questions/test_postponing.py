"""Putting a deadline off, on Monday 4 January 2027."""

import pytest

from tests.support import answer, press, terminal
from tracker import Journal, TrackerError


@pytest.fixture
def sprint(cli, travel):
    travel("2027-01-04T12:00Z")
    cli("add", "sprint done by 2 jan", 90, "--at", "2026-12-20", "-t", "work", "--criteria", "All merged")


@pytest.mark.usefixtures("sprint")
def test_a_late_question_is_a_miss_and_a_new_question_in_one_step(cli):
    for arguments in ([], ["--by", "fri"], ["--by", "none"]):
        refusal = cli.refuses("update", 1, 80, *arguments)
        assert all(word in refusal for word in ("--late", "--postponed", "snooze", "sprint done"))
    before = cli("export")
    new = cli.json("update", 1, 80, "--by", "fri", "--late", "--why", "Nearly there")
    assert [new[key] for key in ("id", "title", "probability", "due", "tags")] == [
        2,
        "sprint done by 8 Jan",
        0.8,
        "2027-01-08",
        ["work"],
    ]
    assert (cli.json("show", 1)["brier"], cli.json("show", 2)["criteria"]) == (pytest.approx(0.81), "All merged")
    cli("undo")
    assert cli("export") == before


@pytest.mark.usefixtures("sprint")
def test_a_postponed_question_keeps_its_id_and_names_the_new_day(cli):
    moved = cli.json("update", 1, 80, "by", "fri", "--postponed")
    assert (moved["id"], moved["title"], moved["due"]) == (1, "sprint done by 8 Jan", "2027-01-08")
    assert cli.json("update", 1, 70, "--by", "1 Dec", "--postponed")["title"] == "sprint done by 1 Dec 2027"
    assert cli.json("update", 1, 70, "--by", "none", "--postponed")["title"] == "sprint done"


@pytest.mark.usefixtures("sprint")
def test_python_takes_the_same_reasons(path):
    journal = Journal(path)
    for reasons in ({}, {"late": True, "postponed": True}):
        with pytest.raises(TrackerError, match="--late"):
            journal.update(1, 0.8, by="fri", **reasons)
    assert journal.update(1, 0.8, by="fri", postponed=True).id == 1
    assert journal.update(1, 0.8, by="2w", late=True).id == 2


@pytest.mark.usefixtures("sprint")
def test_a_reason_that_does_not_fit_is_refused(cli):
    cli("add", "Hours", "--range", "4..9", "--by", "wed")
    cli("add", "Rain", 50, "--by", "fri")
    assert "--by" in cli.refuses("update", 1, 80, "--late")
    assert "yes/no" in cli.refuses("update", 2, "5..9", "--by", "fri", "--late")
    assert "later deadline" in cli.refuses("update", 3, 80, "--by", "wed", "--late")


@pytest.mark.parametrize(
    ("asked", "change", "is_asked_why"),
    [
        (["--by", "fri"], ["update", 1, 80, "--by", "2w"], False),
        (["--by", "today"], ["update", 1, 80, "--by", "2w"], True),
        (["--by", "2027-01-08", "--at", "2027-01-04"], ["update", 1, 80, "--by", "2w"], True),
        (["--by", "2027-01-08", "--at", "2027-01-04"], ["update", 1, 80, "--by", "thu"], False),
        (["--by", "2027-01-08", "--at", "2027-01-04"], ["edit", 1, "--by", "2w"], False),
        (["--at", "2027-01-04"], ["update", 1, 80, "--by", "2w"], False),
        (["--every", "day", "--at", "2027-01-04"], ["update", 1, 80, "--by", "2w"], False),
    ],
)
def test_when_a_reason_is_needed(cli, travel, asked, change, is_asked_why):
    cli("add", "Report sent", 70, *asked)
    assert cli.attempt(*change).status == is_asked_why


@pytest.mark.parametrize(
    ("title", "by", "new_title"),
    [
        ("Report sent by Friday?", "fri", "Report sent by Friday?"),
        ("Report sent by Friday?", "2w", "Report sent by 18 Jan?"),
        ("Gym today", "today", "Gym today"),
        ("Gym today", "wed", "Gym on 6 Jan"),
        ("Before 1 Jan, the bridge opens", "wed", "By 6 Jan, the bridge opens"),
        ("Draft done this week?", "2w", "Draft done by 18 Jan?"),
        ("Home by 5pm tomorrow", "wed", "Home by 5pm on 6 Jan"),
        ("No sugar all week", "2w", "No sugar until 18 Jan"),
        ('I read "By Friday" by Dec. 31', "wed", 'I read "By Friday" by 6 Jan'),
        ("Will May resign?", "wed", "Will May resign?"),
    ],
)
def test_again_keeps_only_the_words_that_are_still_true(cli, travel, title, by, new_title):
    travel("2027-01-04T12:00Z")
    cli("add", title, 50, "--at", "2026-12-28")
    assert cli.json("again", 1, "--by", by)["title"] == new_title


def test_a_recurring_question_and_a_date_that_was_no_deadline_keep_the_title(cli, travel):
    cli("add", "Gym by Friday", 50, "--at", "2026-12-28", "--every", "week")
    cli("add", "Rain on 29 Dec", 50, "--at", "2026-12-28", "--by", "2027-01-02")
    assert cli.json("again", 1, 60, "--by", "sat")["title"] == "Gym by Friday"
    assert cli.json("update", 2, 60, "--by", "sat", "--postponed")["title"] == "Rain on 29 Dec"


@pytest.mark.usefixtures("sprint")
def test_a_yes_after_the_deadline_names_the_day(cli):
    assert "came true by Sat 2 Jan 2027" in cli.words("resolve", 1, "yes")
    cli("undo")
    assert "came true by" not in cli.words("resolve", 1, "yes", "--at", "2027-01-01")


@pytest.mark.parametrize(
    ("key", "outcome", "due", "questions"),
    [
        ("l", "no", "2026-12-02", 2),
        ("y", "yes", "2026-12-02", 2),
        ("p", None, "2099-01-01", 1),
        ("s", None, "2026-12-02", 1),
    ],
)
def test_one_key_says_why(cli, key, outcome, due, questions):
    cli("add", "The bridge does not open by 2 Dec 2026", 90, "--at", "2026-11-20")
    with terminal("update", "1", "80") as child:
        answer(child, ("New deadline", "2099-01-01"))
        assert "The bridge does not open" in press(child, "[s] I don't know yet", key)
    first = cli.json("show", 1)
    assert (first["outcome"], first["due"], len(cli.ids("list", "--all"))) == (outcome, due, questions)
    assert (first["snoozed_until"] is not None) == (key == "s")


def test_review_names_the_day_and_asks_what_was_missed(cli):
    cli("add", "Sprint done", 90, "--at", "2026-11-20", "--by", "2026-12-02")
    with terminal("review") as child:
        assert "Did it come true by Wed 2 Dec 2026?" in press(child, "[q] quit", "l")
        answer(child, ("New deadline", ""), ("Probability", "80"), ("What did you miss", "Reviews take days"))
        press(child, "any other key", " ")
    assert cli.json("show", 1)["notes"][0]["text"] == "Reviews take days"
