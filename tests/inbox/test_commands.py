"""Inbox lines that resolve, update and note, on Wednesday 6 January 2027."""

import pytest

from tests.support import finish, jot, press, spawn, terminal

MONDAY = "--at", "2027-01-04T07:00"


def history(cli, number, *options):
    shown = cli.json("show", number, *options)
    return (
        [each["probability"] for each in shown["forecasts"]],
        [each["text"] for each in shown["notes"]],
        shown["outcome"],
    )


def test_commands_act_once_at_the_time_of_their_line(cli, inbox):
    cli("add", "We ship", 60, *MONDAY)
    cli("add", "The parcel comes", 70, *MONDAY)
    jot(
        "2027-01-05 09:00 resolve parcel yes\n2027-01-04 10:00 Update ship 90 --why tests pass\n"
        "2027-01-04 11:00 note ship QA is back\n"
    )
    taken = cli.json("inbox")
    assert [[each["id"] for each in taken[key]] for key in ("added", "updated", "resolved", "waiting")] == [
        [],
        [1],
        [2],
        [],
    ]
    update = cli.json("show", 1)["forecasts"][1]
    assert (update["why"], update["made_at"][:16]) == ("tests pass", "2027-01-04T10:00")
    cli("reopen", 2)
    assert cli.json("inbox")["resolved"] == [] and history(cli, 1) == ([0.6, 0.9], ["QA is back"], None)
    cli("undo")
    cli("undo")
    assert history(cli, 1) == ([0.6], [], None) and cli.json()["inbox_count"] == 3


def test_mondays_command_never_reaches_wednesdays_question(cli, inbox):
    cli("add", "Gym today", 70)
    assert "no question that was open" in inbox("2027-01-04 20:00 resolve gym yes")[1][0]
    inbox("2027-01-04 08:00 Gym today 60\n2027-01-04 20:00 resolve gym yes")
    assert [cli.json("show", number)["outcome"] for number in (1, 2)] == [None, "yes"]


def test_lines_under_one_heading_act_in_order(cli, inbox):
    cli("add", "Gym", 50, *MONDAY)
    assert inbox("## 2027-01-06\nresolve gym yes\nGym again 70\nupdate gym 90\nresolve gym no\n")[1] == []
    assert [history(cli, 1), history(cli, 2)] == [([0.5], [], "yes"), ([0.7, 0.9], [], "no")]
    assert cli.json("show", 2)["brier"] == pytest.approx(0.49)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("resolve bill yes", "no date"),
        ("2027-01-05 resolve dentist yes", "several questions"),
        ("2027-01-05 #1 90", "another computer"),
        ("2027-01-05 resolve last yes", "another computer"),
        ("2027-01-05 Note bill arrives by March 60", "new forecast"),
        ("2027-01-05 Update the resume by Friday 70", "no question"),
        ("2027-01-05 Update bill by Friday 70", ""),
        ("2027-01-05 resolve bill maybe", "maybe"),
        ("2027-01-05 update bill", "missing"),
        ("2027-01-05 resolve", "which question"),
        ("2027-01-05 update bill 40 --by fri", "deadline of #1"),
        ("Bill is late 20\n2027-01-05 resolve bill yes", "still waiting"),
    ],
)
def test_a_command_in_doubt_waits_and_becomes_no_question(cli, inbox, line, reason):
    cli("add", "Dentist bill is small", 60, "--by", "tomorrow", *MONDAY)
    cli("add", "Dentist finds a cavity", 20, *MONDAY)
    before = cli("export")
    assert reason in inbox(line)[1][-1] and cli("export") == before


def test_several_words_name_a_question(cli, inbox):
    for title in ("Dentist bill is small", "Dentist finds a cavity"):
        cli("add", title, 60, *MONDAY)
    assert inbox("2027-01-05 resolve dentist bill yes\n2027-01-05 note “finds a cavity” it aches")[1] == []
    assert [history(cli, 1)[2], history(cli, 2)[1]] == ["yes", ["it aches"]]


@pytest.mark.parametrize("syncs_between", [False, True])
@pytest.mark.parametrize("stamp", ["2027-01-06 09:00", "2027-01-06"])
def test_two_computers_get_one_of_each(cli, travel, syncs_between, stamp):
    for title in ("We ship", "The parcel comes", "Sprint done by 5 jan"):
        cli("add", title, 60, *MONDAY)
    lines = "update ship 90", "note ship QA is back", "resolve parcel yes", "update sprint 80 --by fri --late"
    jot("".join(f"{stamp} {line}\n" for line in lines))

    def sync():
        assert not any(cli.json("sync", "folder", "--db", db)["conflicts"] for db in ("journal.db", "b.db") * 2)

    sync()
    for hour, db in enumerate(("journal.db", "b.db"), 13):
        travel(f"2027-01-06T{hour}:00Z")
        cli("inbox", "inbox.md", "--db", db)
        assert cli.json("inbox", "--db", db)["waiting"] == []
        if syncs_between:
            sync()
    sync()
    expected = [([0.6, 0.9], ["QA is back"], None), ([0.6], [], "yes"), ([0.6], [], "no"), ([0.8], [], None)]
    assert [
        history(cli, number, "--db", "b.db") for number in sorted(cli.ids("list", "--all", "--db", "b.db"))
    ] == expected


def test_keys_take_an_id_make_a_question_and_say_why(cli):
    cli("add", "We ship", 60, "--by", "2025-03-04", "--at", "2025-03-01")
    jot("2025-03-02 #1 90\n2025-03-03 Update the resume by Friday 70\n2025-03-05 update ship 50 --by friday\n")
    cli("inbox", "inbox.md")
    with terminal("inbox") as child:
        assert "We ship" in press(child, "leave the rest", "y")
        for key in "aly":
            press(child, "leave the rest", key)
    assert history(cli, 1) == ([0.6, 0.9], [], "no")
    assert [cli.json("show", number)["title"] for number in (2, 3)] == ["Update the resume by Friday", "We ship"]


def test_review_can_undo_the_inbox(cli):
    jot("2025-03-03 Rain today 30\n")
    cli("inbox", "inbox.md")
    with terminal("review") as child:
        for cue, key in (("[q] quit", "y"), ("[q] quit", "z"), ("[q] quit", "k")):
            press(child, cue, key)
    assert cli.json("list", "--all") == []


@pytest.mark.parametrize("stamp", ["2027-01-06", "2027-01-06 12:00"])
def test_another_outcome_for_a_reopened_question_waits(cli, inbox, stamp):
    cli("add", "Parcel comes", 30, *MONDAY)
    cli("resolve", 1, "no")
    cli("reopen", 1)
    assert "reopened" in inbox(f"{stamp} resolve parcel yes")[1][0]


def test_a_line_that_is_repeated_on_a_bare_day_waits(cli, inbox):
    cli("add", "Parcel comes", 30, *MONDAY)
    assert "same words" in inbox("".join(f"2027-01-05 update parcel {each}\n" for each in (50, 70, 50)))[1][0]


def test_a_command_for_an_earlier_period_of_a_series_waits(cli, inbox):
    cli("add", "Gym today", 70, "--every", "day", *MONDAY)
    assert "new period" in inbox("2027-01-06 09:00 resolve gym yes")[1][0]


def test_a_line_taken_elsewhere_never_reaches_a_namesake(cli, travel):
    cli("add", "Parcel comes", 30, *MONDAY)
    jot("2027-01-04 12:00 resolve parcel yes\n")
    for line in ("inbox inbox.md", "inbox", "edit 1 --title Box", "add Parcel late 20 --at 2027-01-04", "sync folder"):
        cli(*line.split())
    for line in ("sync folder", "inbox inbox.md"):
        cli(*line.split(), "--db", "b.db")
    assert cli.json("inbox", "--db", "b.db")["waiting"] == [] and cli.ids("list", "--db", "b.db") == [2]


def test_two_commands_at_once_take_each_line_once(cli):
    cli("add", "Parcel comes", 30, "--at", "2025-03-01")
    jot("2025-03-03 11:00 Rain 50\n2025-03-03 12:00 update parcel 80\n")
    cli("inbox", "inbox.md")
    assert [finish(each).status for each in [spawn("inbox") for _ in range(4)]] == [0] * 4
    assert (len(cli.json("list")), history(cli, 1)[0]) == (2, [0.3, 0.8])
