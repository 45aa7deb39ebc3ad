import math
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logit
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import tracker
from tests.benchmarks.forecasters import life
from tracker.scoring.analysis import Analysis
from tracker.scoring.calibration import calibrate
from tracker.scoring.distribution import fit_distribution
from tracker.scoring.isotonic import isotonic

pytestmark = pytest.mark.usefixtures("travel")
pairs = st.lists(st.tuples(st.floats(0, 1) | st.sampled_from([0, 0.3, 0.5, 1]), st.booleans()), min_size=1, max_size=60)


def calibration_of(chances, outcomes):
    return calibrate(Analysis(life(np.array(chances, float), np.array(outcomes)).columns))


def random_forecasts(seed):
    """Ties, 0% and 100% included."""
    random = np.random.default_rng(seed)
    chances = np.concatenate([random.random(150), random.integers(0, 11, 150) / 10])
    return chances, random.random(300) < 0.1 + 0.8 * chances


@pytest.mark.parametrize("seed", range(5))
def test_figures_agree_with_scikit_learn_and_scipy(seed):
    chances, outcomes = random_forecasts(seed)
    result, parts = tracker.evaluate(chances, outcomes), calibration_of(chances, outcomes).decomposition
    assert result.brier == pytest.approx(metrics.brier_score_loss(outcomes, chances))
    assert result.log_loss == pytest.approx(metrics.log_loss(outcomes, np.clip(chances, 1e-6, 1 - 1e-6)))
    fit = IsotonicRegression().fit_transform(chances, outcomes)
    assert parts.miscalibration == pytest.approx(result.brier - metrics.brier_score_loss(outcomes, fit))
    kept, spread = chances[(chances >= 0.01) & (chances <= 0.99)], fit_distribution(chances)
    assert (spread.mu, spread.sigma) == pytest.approx(stats.norm.fit(logit(kept)))
    assert (spread.count, spread.dropped, sum(b.count for b in spread.histogram)) == (
        len(kept),
        300 - len(kept),
        len(kept),
    )


def test_isotonic_regression_on_its_worst_case():
    values = np.append(np.linspace(0.5, 1, 5000), 0)
    weights = np.append(np.ones(5000), 1e6)
    assert isotonic(values * weights, weights) == pytest.approx(
        IsotonicRegression().fit_transform(range(5001), values, sample_weight=weights)
    )


@given(pairs)
def test_the_decomposition_adds_up(forecasts):
    parts = calibration_of(*zip(*forecasts, strict=True)).decomposition
    assert parts.brier == pytest.approx(parts.miscalibration - parts.discrimination + parts.uncertainty, abs=1e-12)


@given(pairs, st.randoms())
def test_row_order_changes_nothing_but_the_trend(forecasts, random):
    def figures(rows):
        columns = list(zip(*rows, strict=True))
        score, calibration = tracker.evaluate(*columns), calibration_of(*columns)
        parts = vars(calibration.decomposition).values()
        return [
            score.verdict,
            score.brier,
            score.log_loss,
            *score.brier_interval,
            *parts,
            *(b.high for b in calibration.buckets),
        ]

    assert figures(random.sample(forecasts, len(forecasts))) == pytest.approx(figures(forecasts), abs=1e-9)


def test_seven_hits_in_ten_at_70_percent_are_calibrated():
    result = calibration_of([0.7] * 10, [0, 1, 1, 0, 1, 1, 1, 1, 1, 0])
    assert result.decomposition.miscalibration == pytest.approx(0, abs=1e-15)
    assert (result.buckets[7].low, result.buckets[7].high) == pytest.approx(
        stats.binomtest(7, 10).proportion_ci(method="wilson")
    )


def test_bucket_edges_are_exact():
    edges = [percent / 100 for percent in range(5, 100, 10)]
    assert [bucket.count for bucket in calibration_of(edges, [1] * 10).buckets] == [0] + [1] * 10
    assert [bucket.count for bucket in calibration_of([e - 1e-9 for e in edges], [1] * 10).buckets] == [1] * 10 + [0]


def test_several_forecasts_on_one_question_widen_the_interval(cli):
    cli("add", "One", 70, "--at", "2026-01-01")
    for day in range(2, 6):
        cli("update", 1, 70, "--at", f"2026-01-0{day}")
    cli("resolve", 1, "yes")
    bucket = cli.json("calibration", "--method", "every")["buckets"][7]
    assert (bucket["count"], bucket["low"]) == pytest.approx(
        (5, stats.binomtest(1, 1).proportion_ci(method="wilson").low)
    )


def test_the_lesser_figures():
    result = tracker.evaluate(pd.Series([0.8, 0.3, 0.5, 0.4]), np.array([1, 0, 1, 1]), crowd=[0.5, 0.5, None, 0.5])
    brier = (0.04 + 0.09 + 0.25 + 0.36) / 4
    expected = {
        "brier": brier,
        "skill": 1 - brier / 0.25,
        "base_rate": 0.75,
        "skill_vs_base_rate": 1 - brier / (0.75 * 0.25),
        "skill_vs_crowd": 1 - (0.04 + 0.09 + 0.36) / 0.75,
        "accuracy": 2.5 / 4,
        "expected_brier": (0.16 + 0.21 + 0.25 + 0.24) / 4,
        "profit_per_bet": (0.2 - 0.3 + 0.5 + 0.6) / 4,
        "log_loss": -math.log(0.8 * 0.7 * 0.5 * 0.4) / 4,
    }
    assert {name: getattr(result, name) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"probabilities": [0.5], "outcomes": [1, 0]}, "length 2"),
        ({"probabilities": [0.5, math.nan], "outcomes": [1, 0]}, "NaN at position 1"),
        ({"probabilities": [70], "outcomes": [1]}, "70 at position 0"),
        ({"probabilities": [0.5], "outcomes": [0.5]}, "0 or 1"),
        ({"probabilities": [0.5], "outcomes": ["yes"]}, "must hold numbers"),
        ({"probabilities": [[0.5]], "outcomes": [1]}, "one column"),
        ({"probabilities": [0.5], "outcomes": [1], "batches": "ab"}, "length 2"),
        ({"probabilities": [0.5], "outcomes": [1], "crowd": [2]}, "crowd"),
    ],
)
def test_evaluate_refuses(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        tracker.evaluate(**arguments)


@pytest.mark.parametrize(
    ("resolved", "method", "brier"),
    [
        ("2026-01-05T00:00", "time", (1 * 0.64 + 3 * 0.16) / 4),
        ("2026-06-01T00:00", "time", (1 * 0.64 + 9 * 0.16) / 10),  # Resolving late changes nothing.
        ("2026-01-05T00:00", "first", 0.64),
        ("2026-01-05T00:00", "last", 0.16),
        ("2026-01-05T00:00", "every", 0.40),
        ("2026-01-05T00:00", "fatebook", 2 * (1 * 0.64 + 3 * 0.16) / 4),
        ("2026-01-01T12:00", "time", 0.64),  # The update is hindsight.
    ],
)
def test_methods(cli, resolved, method, brier):
    cli("add", "Question", 20, "--at", "2026-01-01", "--by", "2026-01-10")
    cli("update", 1, 60, "--at", "2026-01-02")
    cli("resolve", 1, "yes", "--at", resolved)
    assert cli.json("score", "--method", method)["brier"] == pytest.approx(brier)


@pytest.mark.parametrize(("seconds", "marks"), [(59, ["slip", None]), (60, [None, None])])
def test_a_forecast_replaced_within_a_minute_is_a_slip(cli, seconds, marks):
    cli("add", "Question", 7, "--at", "2026-01-01T10:00:00")
    cli("update", 1, 70, "--at", f"2026-01-01T10:{seconds // 60:02}:{seconds % 60:02}")
    cli("resolve", 1, "yes")
    assert [each["uncounted"] for each in cli.json("show", 1)["forecasts"]] == marks
    assert cli.json("score")["first_brier"] == pytest.approx(0.09 if marks[0] else 0.93**2)


def test_hindsight_makes_no_slip_of_the_forecast_before_it(cli):
    cli("add", "Question", 70, "--at", "2026-01-01T10:00:00")
    cli("update", 1, 99, "--at", "2026-01-01T10:00:30")
    assert cli.json("resolve", 1, "yes", "--at", "2026-01-01T10:00:10")["brier"] == pytest.approx(0.09)


@given(st.lists(st.tuples(st.integers(1, 60), st.floats(0, 1)), max_size=6), st.floats(0, 1), st.integers(1, 60))
def test_the_fatebook_method_against_an_hour_by_hour_count(tmp_path_factory, updates, opening, tail):
    def hour(number):
        return pd.Timestamp("2026-01-01") + pd.Timedelta(hours=number)

    starts = np.cumsum([0, *(gap for gap, _ in updates), tail]).tolist()
    chances = [opening, *(chance for _, chance in updates)]
    with tracker.Journal(tmp_path_factory.mktemp("each") / "journal.db") as journal:
        journal.add("Question", opening, at=hour(0).isoformat())
        for start, chance in zip(starts[1:], chances[1:], strict=False):
            journal.update(1, chance, at=hour(start).isoformat())
        journal.resolve(1, "yes", at=hour(starts[-1]).isoformat())
        hourly = np.repeat(chances, [end - start for start, end in pairwise(starts)])
        days = np.split(hourly, range(24, len(hourly), 24))
        expected = sum(len(day) * 2 * (day.mean() - 1) ** 2 for day in days) / len(hourly)
        assert journal.score(method="fatebook").brier == pytest.approx(expected)


@pytest.fixture
def year(cli, write):
    rows = """title,p,outcome,created,due,resolved,tags
A,80,yes,2026-01-10,2026-01-17,2026-12-20,work
B,40,yes,2026-02-10,2026-06-01,2026-06-01,work;home
C,10,no,2026-05-01,,2026-05-02,
D,50,,2026-05-02,2026-05-03,,home
E,60,void,2026-05-03,,2026-05-04,home
F,90,yes,2027-01-01,2027-12-31,2027-01-02,
"""
    cli("import", write(rows))


@pytest.mark.usefixtures("year")
@pytest.mark.parametrize(
    ("grouping", "groups"),
    [
        ("tag", {"home": 0.36, "work": 0.2}),
        ("horizon", {"up to a week": 0.04, "up to a year": 0.185, "no deadline": 0.01}),
        ("quarter", {"2026-Q1": 0.2, "2026-Q2": 0.01, "2027-Q1": 0.01}),
        ("month", {"2026-01": 0.04, "2026-02": 0.36, "2026-05": 0.01, "2027-01": 0.01}),
        ("year", {"2026": 0.41 / 3, "2027": 0.01}),
    ],
)
def test_groups(cli, grouping, groups):
    assert {each["name"]: each["brier"] for each in cli.json("score", "--group", grouping)["groups"]} == pytest.approx(
        groups
    )


@pytest.mark.usefixtures("year")
def test_history_goes_by_resolution_and_periods_by_asking(cli):
    points = cli.json("history")["points"]
    assert [point["id"] for point in points] == [3, 2, 1, 6]
    assert [point["running_brier"] for point in points] == pytest.approx([0.01, 0.185, 0.41 / 3, 0.105])
    assert points[1]["running_skill"] == pytest.approx(0.26)
    periods = cli.json("calibration", "--per", "quarter")["periods"]
    assert [(each["period"], each["forecasts"], each["open"]) for each in periods] == [
        ("2026-Q1", 2, 0),
        ("2026-Q2", 1, 1),
        ("2027-Q1", 1, 0),
    ]
    assert "Incomplete: 2026-Q2 (1 open)" in cli("calibration", "--per", "quarter")
    score = cli.json("score")
    assert [score[key] for key in ("overdue", "unsettled", "recent_brier")] == pytest.approx([1, 1, 0.025])


def test_rolling_brier_is_the_last_twenty(cli, write):
    chances, outcomes = random_forecasts(0)
    file = write(pd.DataFrame({"p": chances, "outcome": outcomes}).to_csv(index=False))
    expected = pd.Series((chances - outcomes) ** 2).rolling(20, min_periods=1).mean()
    assert [point["rolling_brier"] for point in cli.json("history", "--file", file)["points"]] == pytest.approx(
        list(expected)
    )


@pytest.mark.parametrize(
    "rows",
    [
        [],
        ["50,"],
        ["70,yes"],
        ["90,yes", "60,yes"] * 40,
        ["70,yes", "70,no"] * 40,
        ["100,no"],
        ["100,yes", "0,no"] * 40,
        ["100,no"] * 99,
    ],
    ids=["empty", "open", "one", "all yes", "all alike", "wrong 100", "always sure", "always wrong"],
)
@pytest.mark.parametrize("width", [80, 40])
def test_no_journal_gives_nan_or_a_traceback(cli, write, monkeypatch, rows, width):
    monkeypatch.setenv("COLUMNS", str(width))
    cli("add", "To be deleted", 50)
    cli("delete", 1)
    cli("import", write("\n".join(["title,p,outcome", *(f"Question,{row}" for row in rows)])))
    for command in (
        "",
        "score --group month",
        "score --method fatebook",
        "calibration",
        "calibration --per year",
        "history",
        "distribution",
    ):
        assert cli.json(*command.split())
        screen = cli(*command.split())
        assert "nan" not in screen.lower()
        assert max(map(len, screen.splitlines())) <= width


def test_every_screen_shows_the_first_forecasts_of_yes_no_questions(cli):
    cli("add", "Updated", 20, "--at", "2026-01-01")
    cli("update", 1, 60, "--at", "2026-01-02")
    cli("resolve", 1, "yes", "--at", "2026-01-05T00:00")
    cli("add", "Which?", "--option", "A=60", "--option", "B=30")
    cli("resolve", 2, "A")
    score = cli.json("score")
    assert [score[key] for key in ("questions", "brier", "baseline", "time_brier")] == pytest.approx(
        [1, 0.64, 0.25, 0.28]
    )
    assert score["choices"] == pytest.approx({"questions": 1, "brier": 0.13, "skill": 0.61, "baseline": 1 / 3})
    assert all("0.640" in cli(*command.split()) for command in ("", "score", "calibration --details", "history"))
    assert "With your updates 0.280" in cli.words("score", "--details")
    assert ("Log loss" in cli("score"), "Log loss" in cli("score", "--details")) == (False, True)
    assert cli.json("score", "--kind", "choice")["brier"] == pytest.approx(0.13)
    assert "15–24%" in cli("calibration") and "55–64%" not in cli("calibration")


def test_equal_scores_round_alike(cli):
    for number, (chance, outcome) in enumerate([(95, "no"), (5, "yes")], 1):
        cli("add", "Question", chance)
        assert "0.903" in cli("resolve", number, outcome)
    assert cli("list", "--resolved").count("0.903") == 2


def test_a_filter_keeps_each_forecast_with_its_question(cli):
    """Under a filter, SQLite finds forecasts by their question, and not in the order that they were made."""
    for title, chance in (("Pond", 10), ("Gate", 20)):
        cli("add", title, chance, "+home", "--at", "2026-01-01")
    cli("update", 1, 60, "--crowd", 50, "--at", "2026-01-02")
    cli("resolve", 1, "yes")
    cli("resolve", 2, "no")
    score = cli.json("score", "--tag", "home", "--method", "last")
    assert (score["brier"], score["crowd"]["brier"]) == pytest.approx(((0.4**2 + 0.2**2) / 2, 0.5**2))
