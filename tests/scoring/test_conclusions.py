import numpy as np
import pytest
from scipy import stats

import tracker
from tests.benchmarks.conclusions import NO_BIAS, ROWS, measure
from tests.benchmarks.forecasters import LEVELS, draw
from tests.support import SEEDS, sample


@pytest.mark.parametrize("number", range(0, len(ROWS), 1 if SEEDS > 1 else 3), ids=lambda number: ROWS[number].name)
def test_a_small_run_of_the_simulation(number):
    """Too few users to measure a rate closely, so this fails only on a clear miss. `make simulate` measures."""
    row = ROWS[number]
    users = (34 if row.at_least else 9) * SEEDS
    results = measure(number, users, step=25)
    if row.form != ".1%":
        margin = 2 * stats.sem(results)
        assert any(row.is_met_by(results.mean() + each) for each in (-margin, 0, margin))
    else:
        fewest, most = stats.binom.ppf([0.02, 0.98], users, [row.at_least or 0, row.at_most or 1])
        assert fewest <= results.sum() <= most


def test_little_data_promises_no_verdict_soon(cli, write):
    file = write("p,outcome\n" + "70,yes\n30,no\n" * 6)
    assert cli.json("score", "--file", file)["verdict"] == "too_early"
    assert cli.json("score", "--file", file)["finding"]["more_needed"] == 38
    assert "from 12 settled questions. A large bias typically shows after 100" in cli.words("score", "--file", file)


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


def test_a_yearly_list_with_a_gross_bias_gets_its_verdict():
    assert tracker.evaluate([0.9] * 100, np.arange(100) < 20, batches=[2026] * 100).verdict not in NO_BIAS
    assert (
        tracker.evaluate(*draw(np.random.default_rng(0), 200, shift=-2.5), batches=[2026] * 200).verdict == "too_high"
    )


def test_a_calibrated_forecaster_of_rare_events_is_left_alone():
    random = np.random.default_rng(0)
    stated = random.choice([0, 0.0004, 0.0014, 0.9999, 1], 200_000)
    assert tracker.evaluate(stated, random.random(len(stated)) < stated).verdict == "no_fault_found"


def test_one_shared_fate_is_one_piece_of_evidence():
    alone, together = (tracker.evaluate([0.9] * 60, [0] * 60, batches=batches) for batches in (None, ["vote"] * 60))
    assert (alone.verdict in NO_BIAS, together.verdict) == (False, "too_early")
    assert np.ptp(together.brier_interval) > 5 * np.ptp(alone.brier_interval)
    two_fates = tracker.evaluate([0.8] * 120, [0] * 60 + [1] * 60, batches=[1] * 60 + [2] * 60)
    assert two_fates.trend == "unclear"


def test_a_few_small_batches_that_all_went_one_way_prove_nothing():
    chances = [0.1, 0.2, 0.3, 0.4, 0.7] * 2
    assert tracker.evaluate(chances, [1] * 10, batches=[1] * 5 + [2] * 5).verdict == "too_early"


def test_missing_labels_join_no_batch():
    for missing in (None, float("nan")):
        assert tracker.evaluate([0.9] * 60, [0] * 60, batches=[missing] * 60).verdict not in NO_BIAS


def daily_rows(outcomes, due):
    days = np.datetime64("2026-01-01") + np.arange(len(outcomes)).astype("timedelta64[D]")
    return "title,p,outcome,created,resolved,due\n" + "".join(
        f"Q{day},50,{outcome},{day},{day if outcome else ''},{due}\n"
        for outcome, day in zip(outcomes, days, strict=True)
    )


def test_early_answers_wait_for_their_deadline(cli, write, travel):
    cli("import", write(daily_rows(["yes"] * 60, "2027-02-01")))
    score = cli.json("score")
    assert (score["verdict"], score["unsettled"], score["questions"]) == ("too_early", 60, 60)
    travel("2027-02-02T00:00Z")
    assert cli.json("score")["verdict"] == "too_low"


@pytest.mark.parametrize("due", ["2026-12-01", ""])
def test_a_bias_must_survive_forgotten_nos(cli, write, travel, due):
    cli("import", write(daily_rows(["yes", ""] * 60, due)))
    score = cli.json("score")
    assert (score["verdict"], score["finding"]["suspected"]) == ("no_fault_found", "too_low")
    assert "60 open questions could overturn that" in score["advice"] and "Shade" not in score["advice"]


def sheet(*columns, header="p,outcome"):
    """A row a day from 1 January 2025, each with a title of its own."""
    rows = enumerate(zip(*columns, strict=True))
    lines = (
        f"Q{n},{np.datetime64('2025-01-01') + np.timedelta64(n, 'D')},{','.join(map(str, row))}" for n, row in rows
    )
    return "\n".join([f"title,date,{header}", *lines])


@pytest.mark.parametrize(
    ("name", "verdicts", "suspected"),
    [("early-yes", NO_BIAS, "too_low"), ("timid", ["underconfident"], None), ("repeats", ["too_early"], None)],
)
def test_the_shared_cases(cli, travel, name, verdicts, suspected):
    score = cli.json("score", "--file", sample(f"../cases/{name}.csv"))
    assert (score["verdict"] in verdicts, score["finding"]["suspected"]) == (True, suspected)


def test_two_titles_forecast_daily_are_two_questions(cli, write):
    rows = (f"2026-02-{day:02},{rest}" for day in range(1, 29) for rest in ("Red wins,80,no", "blue wins,20,yes"))
    score = cli.json("score", "--file", write("\n".join(["date,title,p,outcome", *rows])))
    assert (score["verdict"], score["finding"]["suspected"]) == ("too_early", None)


def test_open_questions_cannot_prove_a_bias_from_both_sides(cli, write, travel):
    """Only YES is in: the 20s then look too low, and with the rest counted as NO the 95s look too high."""
    outcomes = np.resize(["yes", "yes", "", "", "", "", "", "", "", ""], 600)
    assert cli.json("score", "--file", write(sheet([20, 95] * 300, outcomes)))["verdict"] in NO_BIAS


def test_moved_deadlines_never_call_for_boldness(cli, travel):
    with tracker.Journal() as journal:
        for number in range(80):
            day = np.datetime64("2027-01-06") + np.timedelta64(4 * number, "D")
            travel(f"{day}T12:00Z")
            journal.add(f"Task {number}", 0.7, by="1d")
            if number % 5 > 1:
                travel(f"{day + np.timedelta64(2, 'D')}T12:00Z")
                journal.edit(number + 1, by="1d")
            journal.resolve(number + 1, "yes")
    travel("2028-06-01T12:00Z")
    score = cli.json("score")
    assert (score["verdict"], score["finding"]["suspected"]) == ("no_fault_found", "too_high")
    assert score["advice"].startswith(
        "If the 48 questions whose deadline you moved count as NO, your probabilities run"
    )
    assert "100% of the time (80 of 80), 48 of them only after the deadline was moved" in score["advice"]


@pytest.mark.parametrize(("changed", "moved"), [("2027-01-07T11:00Z", 0), ("2027-01-07T13:00Z", 1)])
def test_a_deadline_corrected_within_a_day_was_not_moved(cli, travel, changed, moved):
    cli("add", "Task", 70, "--by", "friday")
    travel(changed)
    cli("edit", 1, "--by", "2027-03-01")
    travel("2027-02-01T12:00Z")
    assert cli.json("score")["finding"]["moved"] == moved


def test_a_bias_in_one_tag_is_told_of_that_tag_alone(cli, write, travel):
    number = np.arange(400)
    is_work = number % 2 == 0
    cli(
        "import",
        write(
            sheet(
                [80] * 400,
                1 * (number // 2 % 5 < np.where(is_work, 2, 4)),
                np.where(is_work, "work", "home"),
                header="p,outcome,tags",
            )
        ),
    )
    score = cli.json("score")
    assert [(each["tag"], each["questions"]) for each in score["tag_findings"]] == [("work", 200)]
    assert (
        score["advice"].startswith("On #work ") and "your 80% came true 40% of the time (80 of 200)" in score["advice"]
    )
    assert score["advice"].endswith("No bias is proven in your other questions.")
    cli("report", "-o", "share.html")
    assert "#work" not in (cli.path.parent / "share.html").read_text()


def test_a_mended_bias_gets_no_advice(cli, write, travel):
    number = np.arange(400)
    score = cli.json("score", "--file", write(sheet([90] * 400, 1 * (number % 10 < np.where(number < 150, 5, 9)))))
    assert score["finding"]["mended"] and score["advice"].endswith("no longer shows in your later forecasts.")


def test_a_70_that_mostly_fails_is_not_sent_toward_50(cli, write, travel):
    number = np.arange(400)
    happened = (number // 2 % 7 < 2) == (number % 2 == 0)
    advice = cli.json("score", "--file", write(sheet([70, 30] * 200, 1 * happened)))["advice"]
    assert "toward 50%" not in advice and "your 70% came true 29% of the time (58 of 200)" in advice


def test_what_could_hide_is_quoted_of_an_outer_band():
    finding = tracker.evaluate([0.5] * 100 + [0.9] * 10, [0, 1] * 50 + [1] * 9 + [0]).finding
    assert (finding.stated, finding.band.count, finding.band.came_true) == (0.9, 10, 9)


@pytest.mark.parametrize(("earlier", "cause"), [(0.5, "extremity"), (0.9, "calibration")])
def test_a_trend_names_its_cause(earlier, cause):
    result = tracker.evaluate([earlier] * 200 + [0.9] * 200, [0, 1] * 100 + ([1] * 9 + [0]) * 20)
    assert (result.trend, result.trend_cause) == ("improving", cause)


def test_a_trend_must_hold_with_the_forgotten_counted_as_no(cli, write, travel):
    outcomes = ["yes", "no"] * 100 + ["yes", ""] * 100
    assert cli.json("score", "--file", write(sheet([90] * 400, outcomes)))["trend"] == "unclear"
    assert cli.json("score", "--file", write(sheet([90] * 300, list(filter(None, outcomes)))))["trend"] == "improving"


@pytest.mark.parametrize(
    ("own", "crowd", "verdict"), [(0.8, 0.5, "better"), (0.5, 0.8, "worse"), (0.9, 0.7, "unclear")]
)
def test_the_crowd_verdict(own, crowd, verdict):
    assert tracker.evaluate([own] * 200, np.arange(200) % 5 > 0, crowd=[crowd] * 200).crowd_verdict == verdict


def test_a_buckets_interval_allows_for_what_is_open(cli, write, travel):
    rows = sheet([30] * 50, ["yes"] * 15 + [""] * 35, ["2028-01-01"] * 50, header="p,outcome,due")
    result = cli.json("calibration", "--file", write(rows))
    assert [result["buckets"][3][key] for key in ("count", "open", "observed", "low")] == [15, 35, 1, 0]
    assert result["outside"] == 0


def test_a_few_large_batches_are_said_to_be_so(cli, write):
    rows = "".join(f"Q{number},70,{number % 2},202{number // 30}-01-01\n" for number in range(60))
    assert "2 batches, and may have shared their luck" in cli.words(
        "score", "--file", write("title,p,outcome,date\n" + rows)
    )


def daily_and_one_offs(daily_hits, one_off_hits):
    """200 days of "Gym?" at 80%, each with a one-off at 80%. Hits are out of ten."""
    days = np.datetime64("2025-01-01") + np.arange(200).astype("timedelta64[D]")
    rows = (
        f"{title},{day},80,{int(number * 3 % 10 < hits)}"
        for number, day in enumerate(days)
        for title, hits in (("Gym?", daily_hits), (f"Q{number}", one_off_hits))
    )
    return "\n".join(["title,date,p,outcome", *rows])


def test_a_daily_question_is_judged_apart_and_stays_in_the_brier_score(cli, write):
    cli("import", write(daily_and_one_offs(5, 8)))
    score = cli.json("score")
    assert (score["verdict"], score["finding"]["questions"]) == ("no_fault_found", 200)
    assert [(each["title"], each["questions"]) for each in score["series_findings"]] == [("Gym?", 200)]
    assert score["brier"] == pytest.approx(0.65 * 0.04 + 0.35 * 0.64) and score["advice"].startswith('On "Gym?"')
    assert cli.json("add", "gym?", 80)["adjusted"] < 0.62 < 0.76 < cli.json("add", "Other?", 80)["adjusted"]
    cli("report", "-o", "share.html")
    assert "Gym" not in (cli.path.parent / "share.html").read_text()


def test_choices_stay_out_of_the_verdict_on_yes_or_no(cli):
    with tracker.Journal() as journal, journal.together():
        for number in range(45):
            journal.resolve(journal.add(f"Q{number}", options={"A": 0.5, "B": 0.5}, at=f"{number + 1}d").id, "B")
        assert journal.score().finding.is_biased
        journal.resolve(journal.add("Rain?", 0.7).id, "yes")
    assert [cli.json("score")["finding"][key] for key in ("verdict", "questions")] == ["too_early", 1]
