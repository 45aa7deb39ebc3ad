"""What a newcomer must be able to follow on each screen."""

import re

import pytest

pytestmark = pytest.mark.usefixtures("travel")


def test_the_counts_in_a_verdict_are_a_row_of_the_calibration_table(cli):
    cli("demo", "--keep", "demo.db")
    screen = cli.words("calibration", "--db", "demo.db")
    low, high, share, came_true, count = re.search(
        r"your (\d+) to (\d+%) came true (\d+%) of the time \((\d+) of (\d+)", screen
    ).groups()
    assert f"{low}–{high} {share} of {count} the verdict's count: {came_true} came true" in screen


def test_the_interval_and_the_time_weighted_score_are_details(cli):
    cli("add", "Rain", 70, "--at", "2d")
    cli("update", 1, 90, "--at", "1d")
    cli("resolve", 1, "yes")
    for label in ("Allowing for luck", "With your updates"):
        assert label not in cli("score") and label in cli("score", "--details")


def test_list_hides_the_forecast_of_a_due_question(cli):
    cli("add", "Rain today", 73)
    cli("add", "Snow tomorrow", 11)
    assert "73" not in cli("list") and "11%" in cli("list") and cli.json("list")[0]["probability"] == 0.73
    cli("snooze", 1)
    assert "73%" in cli("list")


@pytest.mark.parametrize("command", ["score", "calibration", "history"])
def test_a_filter_that_matches_nothing_says_so(cli, command):
    cli("add", "Rain", 70)
    cli("resolve", 1, "yes")
    assert "matches those filters" in cli.words(command, "--tag", "work")


def test_a_markdown_report_describes_ranges_and_dates(cli, tmp_path):
    cli("demo", "--keep", "demo.db")
    cli("report", "--db", "demo.db", "-o", "year.md")
    assert (tmp_path / "year.md").read_text(encoding="utf-8").count("held the truth") == 2
