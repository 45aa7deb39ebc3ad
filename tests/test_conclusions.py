import numpy as np
import pytest
from scipy import stats

import tracker
from tests.benchmarks.conclusions import LEVELS, NO_FAULT, ROWS, draw, rate


@pytest.mark.parametrize("number", range(len(ROWS)), ids=[row.name for row in ROWS])
def test_a_small_run_of_the_simulation(number):
    """Too few users to measure a rate closely, so this fails only on a clear miss. `make simulate` measures."""
    row = ROWS[number]
    users = 300 if row.at_least else 100
    share = rate(number, users, step=10)
    assert (
        stats.binom.ppf(0.02, users, row.at_least) <= round(share * users) <= stats.binom.ppf(0.98, users, row.at_most)
    )


def test_little_data_says_how_much_more_it_takes(cli, write):
    file = write("p,outcome\n" + "70,yes\n30,no\n" * 6)
    assert cli.json("score", "--file", file)["verdict"] == "too_early"
    assert "about 38 more questions" in cli.words("score", "--file", file)


def test_one_wrong_certainty_is_no_verdict():
    assert tracker.evaluate([1.0], [0]).verdict == "too_early"


@pytest.mark.parametrize(
    ("chance", "hits", "verdict"),
    [(0.9, 75, "overconfident"), (0.6, 90, "underconfident")],
)
def test_advice_is_in_the_users_own_numbers(chance, hits, verdict):
    outcomes = np.tile(np.arange(100) < hits, 3)
    finding = tracker.evaluate([chance] * 300 + [1 - chance] * 300, np.append(outcomes, ~outcomes)).finding
    assert finding.verdict == verdict
    assert (abs(finding.stated - 0.5), abs(finding.behaved_like - 0.5)) == pytest.approx(
        (chance - 0.5, hits / 100 - 0.5), abs=0.005
    )


def test_too_low_and_uneven():
    random = np.random.default_rng(0)
    assert tracker.evaluate(*draw(random, 500, shift=0.8)).verdict == "too_low"
    stated = random.choice(LEVELS, 2000)
    true = np.where(np.abs(stated - 0.5) < 0.31, 1 - stated, 0.99 * (stated > 0.5))
    assert tracker.evaluate(stated, random.random(2000) < true).verdict == "uneven"


def test_no_fault_found_says_how_much_could_hide():
    def reach(count):
        finding = tracker.evaluate([0.7] * count, np.arange(count) % 10 < 7).finding
        assert (finding.verdict, finding.stated) == ("no_fault_found", 0.7)
        return finding.could_be

    for count in (100, 1000):
        assert reach(count) == pytest.approx(
            stats.binomtest(count * 7 // 10, count).proportion_ci(method="wilson"), abs=0.01
        )


@pytest.mark.parametrize("chance", [0.99, 1])
def test_what_could_hide_behind_near_certainty(chance):
    low, high = tracker.evaluate([chance] * 60, [1] * 60).finding.could_be
    assert (low, high) == pytest.approx(stats.binomtest(60, 60).proportion_ci(method="wilson"))


def test_a_yearly_list_with_a_gross_fault_gets_its_verdict():
    assert tracker.evaluate([0.9] * 100, np.arange(100) < 20, batches=[2026] * 100).verdict not in NO_FAULT
    assert (
        tracker.evaluate(*draw(np.random.default_rng(0), 200, shift=-2.5), batches=[2026] * 200).verdict == "too_high"
    )


def test_a_calibrated_forecaster_of_rare_events_is_left_alone():
    random = np.random.default_rng(0)
    stated = random.choice([0, 0.0004, 0.0014, 0.9999, 1], 200_000)
    assert tracker.evaluate(stated, random.random(len(stated)) < stated).verdict == "no_fault_found"


def test_one_shared_fate_is_one_piece_of_evidence():
    alone, together = (tracker.evaluate([0.9] * 60, [0] * 60, batches=batches) for batches in (None, ["vote"] * 60))
    assert (alone.verdict in NO_FAULT, together.verdict) == (False, "too_early")
    assert np.ptp(together.brier_interval) > 5 * np.ptp(alone.brier_interval)
    two_fates = tracker.evaluate([0.8] * 120, [0] * 60 + [1] * 60, batches=[1] * 60 + [2] * 60)
    assert two_fates.trend == "unclear"


def test_a_few_small_batches_that_all_went_one_way_prove_nothing():
    chances = [0.1, 0.2, 0.3, 0.4, 0.7] * 2
    assert tracker.evaluate(chances, [1] * 10, batches=[1] * 5 + [2] * 5).verdict == "too_early"


def test_missing_labels_join_no_batch():
    for missing in (None, float("nan")):
        assert tracker.evaluate([0.9] * 60, [0] * 60, batches=[missing] * 60).verdict not in NO_FAULT


def daily_rows(outcomes, due):
    days = np.datetime64("2026-01-01") + np.arange(len(outcomes))
    return "title,p,outcome,created,resolved,due\n" + "".join(
        f"Q,50,{outcome},{day},{day if outcome else ''},{due}\n" for outcome, day in zip(outcomes, days, strict=True)
    )


def test_early_answers_wait_for_their_deadline(cli, write, travel):
    cli("import", write(daily_rows(["yes"] * 60, "2027-02-01")))
    score = cli.json("score")
    assert (score["verdict"], score["unsettled"], score["questions"]) == ("too_early", 60, 60)
    travel("2027-02-02T00:00Z")
    assert cli.json("score")["verdict"] == "too_low"


@pytest.mark.parametrize("due", ["2026-12-01", ""])
def test_a_fault_must_survive_forgotten_nos(cli, write, travel, due):
    cli("import", write(daily_rows(["yes", ""] * 60, due)))
    assert cli.json("score")["verdict"] == "no_fault_found"
