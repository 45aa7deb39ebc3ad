"""The weekly round, `recap` and `ideas`, from Wednesday 6 January 2027."""

import csv
import sys
from collections import Counter
from datetime import date, timedelta

import pytest

from tests.support import ROOT, press, rows, terminal
from tracker import Filter, Journal

# The real command, with its clock at noon on the day in its first argument.
ON_A_DAY = (
    "import sys, time_machine, datetime as d; from tracker.cli.main import main\n"
    "time_machine.travel(d.datetime.fromisoformat(sys.argv.pop(1) + 'T12:00Z').timestamp()).start(); main()"
)


def week_on(day, *arguments):
    return terminal("-c", ON_A_DAY, day, *arguments or ["week"], program=sys.executable)


def play_round(child):
    """Answer whatever is asked until the round ends, as a new user would."""
    lines = {"Fill in the blank: ": "the plan", "in percent: ": "70", "4..9: ": "3..8", "..friday: ": "tomorrow..3d"}
    keys = {"[y] yes  [n] no": "y", "[y] it happened": "y", "type the number": "5\r", "any other key ends": " "}
    lines |= {"Probability today: ": "50", "day did it happen?": "today"}
    while (cue := [*lines, *keys][child.expect_exact([*lines, *keys])]) != "any other key ends":
        if cue in lines:
            child.sendline(lines[cue])
        else:
            child.waitnoecho()
            child.send(keys[cue])
    child.waitnoecho()
    child.send(" ")


@pytest.mark.parametrize("first_day", [date(2027, 1, 4), date(2027, 1, 16)])
def test_three_rounds_give_a_new_user_ten_answers(cli, travel, first_day):
    for week in range(3):
        with week_on(str(first_day + timedelta(weeks=week))) as child:
            child.expect_exact("seven should come true" if week == 0 else "1/5")
            play_round(child)
            child.expect_exact("What falls due")
    travel(f"{first_day + timedelta(weeks=2)}T13:00Z")
    assert len(cli.json("list", "--resolved")) == 10 and len(cli.json("list")) == 5


def test_a_first_week_starts_with_today_and_tomorrow_and_changes_nothing(cli, travel):
    week = cli.json("week")
    assert list(week) == ["due", "recap", "second_looks", "ideas"] and not cli.path.exists()
    assert [each["due"] for each in week["ideas"]] == ["2027-01-06", "2027-01-07", *["2027-01-12"] * 3]
    assert "tracker week" in cli() and "needs a terminal" in cli.refuses("week")


def test_ideas_change_each_week_and_leave_out_what_is_open(cli, travel):
    cli("add", "Start", 50)
    first = Journal().ideas()
    cli("add", first[0].text.replace("___", "the thing"), 60)
    assert first[0] not in Journal().ideas() and first[1] in Journal().ideas()
    travel("2027-01-13T12:00Z")
    assert not {each.text for each in first} & {each["text"] for each in cli.json("ideas")}
    year = cli.json("ideas", "year")
    assert (len(year), {each["due"] for each in year}) == (20, {"2027-12-31"})
    assert {each["due"] for each in cli.json("ideas", "month")} == {"2027-01-31"}
    assert "week, month, year" in cli.refuses("ideas", "decade")


def test_the_ideas_cover_every_topic_and_sort():
    with (ROOT / "tracker/ideas/ideas.csv").open(encoding="utf-8") as file:
        ideas = list(csv.DictReader(file))
    tags = Counter(each["tag"] for each in ideas)
    assert set(tags) == {"work", "home", "health", "money", "people", "world"} and min(tags.values()) >= 10
    assert {each["sort"] for each in ideas} == {"likely", "even", "unlikely", "range", "date"}


def test_an_idea_can_be_swapped_replaced_and_undone(cli, travel):
    with week_on("2027-01-04", "ideas", "year") as child:
        child.expect_exact("1/20")
        for line in ("", "The bus is late 30", "z", "I win a prize by March 5%", "q"):
            key = "oy"[child.expect_exact(["blank: ", "percent: "])]
            child.sendline(line)
            if len(line) > 1:
                press(child, f"[{key}] ", key)
    assert [(each["title"], each["due"]) for each in cli.json("list")] == [("I win a prize by March", "2027-03-31")]


def test_second_looks_are_halfway_to_a_distant_deadline(cli, travel):
    for title, asked, due in (
        ("Stale", 1, 9),
        ("Fresh", 4, 20),
        ("Short", 3, 8),
        ("Just six days", 2, 8),
        ("Due", 1, 6),
    ):
        cli("add", title, 60, "--at", f"2027-01-{asked:02}", "--by", f"2027-01-{due:02}")
    cli("add", "How many", "--range", "1..2", "--at", "2027-01-01", "--by", "2027-01-09")
    assert [each["title"] for each in cli.json("week")["second_looks"]] == ["Just six days", "Stale"]


def test_a_second_look_hides_the_old_number_then_shows_what_is_left_of_it(cli, travel):
    cli("add", "We ship by 10 Jan", 64, "--at", "2027-01-02")
    travel("2027-01-06T12:00Z")  # Half of the nine days are left.
    assert cli.json("show", 1)["remaining_chance"] == pytest.approx(1 - 0.36**0.5)
    assert "as likely on any day, your 64% would now be worth 40%" in cli.words("show", 1)
    with week_on("2027-01-06") as child:
        child.expect_exact("Probability today: ")
        assert "64" not in child.before
        child.sendline("64")
        child.expect_exact("40%")
        child.expect(["blank: ", "percent: "])
        child.sendline("q")
    assert [each["probability"] for each in cli.json("show", 1)["forecasts"]] == [0.64, 0.64]
    for title in ("It rains on 10 Jan", "We do not ship by 10 Jan", "We ship by then"):
        assert cli.json("show", cli.json("add", title, 50)["id"])["remaining_chance"] is None


def test_recap_goes_by_the_day_of_resolution(cli, travel):
    for title, said, outcome, day in (
        ("Old", 50, "yes", "2026-12-30"),
        ("Hit", 80, "yes", "2026-12-31"),
        ("Miss", 90, "no", "2027-01-05"),
    ):
        cli("add", title, said, "--at", "2026-11-01", "--why", "A hunch", "--tag", title)
        cli("update", "last", 60, "--at", "2026-11-05")
        cli("resolve", "last", outcome, "--at", day, "--note", "Ask first")
    cli("add", "New", 50)
    recap = cli.json("recap")
    assert ([each["title"] for each in recap["settled"]], recap["asked"], recap["came_true"]) == (["Hit", "Miss"], 1, 1)
    assert (recap["expected"], recap["brier"]) == pytest.approx((1.7, (0.04 + 0.81) / 2))
    assert [(each["title"], each["why"], each["lessons"]) for each in recap["surprises"]] == [
        ("Miss", "A hunch", ["Ask first"])
    ]
    assert "helped: the score went from 0.425 to 0.260" in cli.words("recap")
    periods = ("last month", "2026", "30d", "2027-01-05")
    assert [len(cli.json("recap", each)["settled"]) for each in periods] == [2, 2, 3, 1]
    assert Journal().recap("2026", Filter(tags="old")).came_true == 1 and "not begun" in cli.refuses("recap", "2030")


@pytest.mark.parametrize(
    ("period", "days"),
    rows(
        {
            "|7d|last 7 days|past week": ("2026-12-31", "2027-01-06"),
            "2w|two weeks|2 wks|a fortnight|last fortnight|over the past fortnight": ("2026-12-24", "2027-01-06"),
            "a month|1mo|past month|in the last month": ("2026-12-07", "2027-01-06"),
            "1yr|4 quarters|the past year": ("2026-01-07", "2027-01-06"),
            "1d|12 hours": ("2027-01-06", "2027-01-06"),
            "2 weeks ago": ("2026-12-23", "2026-12-23"),
            "last month": ("2026-12-01", "2026-12-31"),
        }
    ),
)
def test_a_recap_of_a_length_of_time_runs_up_to_today(cli, travel, period, days):
    recap = cli.json("recap", *period.split())
    assert (recap["first_day"], recap["last_day"]) == days


def test_a_long_recap_is_summed_up(cli, write, travel):
    cli("import", write("title,p,outcome\n" + "".join(f"Question {number},30,no\n" for number in range(40))))
    assert "0 of 40 yes/no questions came true; you expected 12.0" in cli.words("recap") and "Question" not in cli(
        "recap"
    )


def test_the_dashboard_suggests_a_round_after_a_quiet_week(cli, travel):
    cli("add", "Rain", 50, "--by", "2027-01-14")
    for day, command in ((12, "add"), (13, "week"), (14, "review")):
        travel(f"2027-01-{day}T12:00Z")
        assert cli.words().endswith(f"Next tracker {command}")
