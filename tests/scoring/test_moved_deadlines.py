"""A question that missed its first deadline may be a NO, whatever was recorded later."""

import pytest
from scipy.stats import binomtest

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
