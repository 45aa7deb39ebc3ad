"""A question that missed its first deadline may be a NO, whatever was recorded later."""

import re
from datetime import date, timedelta
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from tests.support import SEEDS
from tracker import Journal


@pytest.fixture
def journal(path, travel):
    with Journal(path) as opened:
        yield opened


def test_an_overdue_question_takes_no_update_until_it_has_a_new_deadline(cli, travel):
    cli("add", "Sprint done?", 90, "--at", "2026-12-20", "--by", "2027-01-02")
    cli("add", "Hours?", "--range", "4..9", "--at", "2026-12-20", "--by", "2027-01-02")
    assert "Sat 2 Jan 2027" in cli.refuses("update", 1, 80)
    assert "was due Sat 2 Jan 2027" in cli.refuses("update", 2, "5..9")


@pytest.mark.parametrize(("changed_at", "moved"), [("2027-01-06T23:30Z", 0), ("2027-01-07T00:30Z", 1)])
def test_a_change_within_a_day_of_asking_is_a_move_once_the_deadline_has_passed(journal, travel, changed_at, moved):
    journal.add("Report sent?", 0.9, by="today")
    travel(changed_at)
    journal.edit(1, by="2027-01-08")
    assert journal.score().finding.moved == moved


def ask_twelve_at_90(journal, travel, *, moved):
    """All twelve come true, `moved` of them only after the deadline was put off."""
    for day in range(1, 13):
        travel(f"2027-02-{day:02}T12:00Z")
        journal.add(f"Task {day} done?", 0.9, by="2027-02-20")
    travel("2027-02-21T12:00Z")
    for number in range(1, moved + 1):
        journal.edit(number, by="2027-02-25")
    travel("2027-02-26T12:00Z")
    for number in range(1, 13):
        journal.resolve(number, "yes")
    travel("2027-02-27T12:00Z")


def test_the_calibration_interval_allows_for_late_questions_being_no(journal, travel):
    ask_twelve_at_90(journal, travel, moved=6)
    bucket = journal.calibration().buckets[9]
    assert (bucket.count, bucket.observed) == (12, 1)
    assert bucket.low == pytest.approx(binomtest(6, 12).proportion_ci(method="wilson").low)


def test_the_estimate_counts_late_questions_as_no(journal, travel, tmp_path):
    ask_twelve_at_90(journal, travel, moved=6)
    honest = Journal(tmp_path / "honest.db")
    for number in range(12):
        honest.resolve(honest.add(f"Task {number} done?", 0.9).id, number >= 6)
    travel("2027-02-28T12:00Z")
    assert journal.score().suggest(0.9) == pytest.approx(honest.score().suggest(0.9), abs=0.011)
    assert journal.score().suggest(0.9) < 0.75


def test_a_sentence_quotes_what_was_recorded_and_then_the_doubt(cli, journal, travel):
    ask_twelve_at_90(journal, travel, moved=6)
    for number in (10, 11, 12):
        journal.reopen(number)
        journal.resolve(number, "no")
    screen = cli.words("calibration")
    assert "75% of the time (9 of 12), 6 of them only after the deadline was moved" in screen and "75% of 12" in screen


FATES = ["yes", "no", "moved, yes", "moved, no", "moved, open", "forgotten", "early yes", "early no"]


def test_every_screen_quotes_the_counts_of_the_calibration_table(cli, tmp_path, travel):
    names = count()

    @settings(max_examples=6 * SEEDS)
    @given(st.lists(st.tuples(st.sampled_from([10, 70, 90]), st.sampled_from(FATES), st.integers(1, 12)), min_size=2))
    def check(groups):
        db = tmp_path / f"{next(names)}.db"
        questions = [(said, fate) for said, fate, repeats in [(90, "yes", 1), *groups[:12]] for _ in range(repeats)]
        with Journal(db) as journal, journal.together():
            for number, (said, fate) in enumerate(questions):
                asked = date(2026, 1, 1) + timedelta(days=number)
                by = "2028-01-01" if "early" in fate else asked + timedelta(days=2)
                question = journal.add(f"Task {number}", said / 100, at=asked, by=by)
                if "moved" in fate:
                    journal.edit(question.id, by="2026-12-01" if number % 2 else "2028-01-01")
                if fate.endswith(("yes", "no")):
                    journal.resolve(question.id, fate.split()[-1])
        cli("report", "-o", "page.html", "--force", "--db", db)
        screens = [cli.words(*command, "--db", db) for command in (["score"], ["calibration"], [])]
        pattern = r"our (\d+)% came true (?:\d+% of the time \()?(\d+) of (\d+)"
        (quote,) = {tuple(re.findall(pattern, text)) for text in (*screens, Path("page.html").read_text())}
        for said, came_true, answered in (map(int, numbers) for numbers in quote):
            fates = [fate for stated, fate in questions if stated == said and fate.endswith(("yes", "no"))]
            assert (came_true, answered) == (sum(fate.endswith("yes") for fate in fates), len(fates))
            assert cli.json("calibration", "--db", db)["buckets"][said // 10]["count"] == answered
            assert ("after the deadline was moved" in screens[0]) == ("moved, yes" in fates)

    check()
