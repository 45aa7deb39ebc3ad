import re
from datetime import date, timedelta

import numpy as np
import pytest
from scipy.special import expit, logit

import tracker
from tests.benchmarks.conclusions import real_gains
from tests.support import ROOT, answer, press, rows, sample, terminal
from tracker.parsing.wording import wording_of


def history(cli, write, *groups):
    """Each group is a tag, a probability, how many questions, and one in how many came true."""
    made = sorted((n, tag, said, n % every == 0) for tag, said, count, every in groups for n in range(count))
    lines = (
        f"Q{at},{said},{hit},{tag},{date(2020, 1, 1) + timedelta(at)}\n" for at, (_, tag, said, hit) in enumerate(made)
    )
    cli("import", write("title,probability,outcome,tags,created\n" + "".join(lines)))
    return [(said / 100, hit) for _, _, said, hit in made]


def posterior_mean(stated, answers, factor=0.8):
    """The manual's definition, by sampling its prior. `answers` are pairs with plain titles, oldest first."""
    random = np.random.default_rng(0)
    stretch = np.append(random.normal(0.7, 0.27, 20_000), np.ones(20_000))
    departure, ignores_wording = random.normal(0, 0.37, 20_000), random.random(20_000) < 0.15

    def shift(factor):
        return np.append(-0.5 * factor + departure * np.where(ignores_wording, 1, factor), np.zeros(20_000))

    fit, plain = np.zeros(40_000), shift(0.8)
    for age, (said, happened) in enumerate(reversed(answers)):
        chance = expit(stretch * logit(min(said, 0.98)) + plain)
        fit += np.log(chance if happened else 1 - chance) * 0.5 * 0.5 ** (age / 200)
    return np.average(expit(stretch * logit(stated) + shift(factor)), weights=np.exp(fit - fit.max()))


@pytest.mark.parametrize(
    ("title", "wording"),
    rows(
        {
            "It rains|Sales rise by 10%|We win by at least 3 goals|Within $5 of it": "PLAIN",
            "Whether or not it rains|No. 1 seed wins": "PLAIN",
            "Done by then|Ships by 12 March|In by 5 pm|Before the move|Within 3 days": "DEADLINE",
            "By 2030 it is|No later than May": "DEADLINE",
            "I will not finish by Friday|It won’t rain|No rain|He never calls|I can't go": "NEGATED",
        }
    ),
)
def test_wordings(title, wording):
    assert wording_of(title).name == wording


def test_the_estimate_reads_the_wording(cli):
    figures = [cli.json("add", title, 50)["adjusted"] for title in ("I will not go", "I will go", "I go by then")]
    assert figures == pytest.approx([posterior_mean(0.5, [], factor) for factor in (0, 0.8, 2)], abs=0.008)
    assert figures[0] == 0.5 and tracker.Journal().score().suggest(0.5, title="I go by then") == figures[2]


def test_a_biased_tag_does_not_drag_down_the_rest(cli, write):
    days = (date(2020, 1, 1) + timedelta(at) for at in range(240))
    outcomes = [("work", at % 5 < 2) if at % 3 == 0 else ("home", at % 15 != 1) for at in range(240)]
    lines = (f"Q{day},90,{hit},{tag},{day}\n" for day, (tag, hit) in zip(days, outcomes, strict=True))
    cli("import", write("title,probability,outcome,tags,created\n" + "".join(lines)))
    home, work = (cli.json("add", "Next?", 90, tag) for tag in ("+home", "+work"))
    assert (home["adjusted"], home["track_record"]) == (pytest.approx(0.9, abs=0.015), None) and work["adjusted"] < 0.6


@pytest.mark.parametrize("groups", [[], [("", 90, 30, 2)], [("", 100, 5, 5), ("", 50, 250, 2)]])
def test_the_estimate_is_the_posterior_mean(cli, write, groups):
    answers = history(cli, write, *groups)
    suggested = tracker.Journal().score().suggest(0.8)
    asked = cli.json("add", "Next?", 80)
    assert asked["adjusted"] == suggested == pytest.approx(posterior_mean(0.8, answers), abs=0.008)
    assert (asked["probability"], cli.json("show", "last")["adjusted"]) == (0.8, suggested)
    assert cli.json("add", "How many?", "--range", "1..2")["adjusted"] is None


def test_a_proven_bias_in_a_tag_uses_its_own_questions(cli, write):
    history(cli, write, ("work", 90, 64, 2), ("home", 10, 60, 10))
    lines = cli("add", "Deck on time?", 90, "+work").splitlines()
    asked = cli.json("again", "last")
    assert lines[2:] == [f"Estimate on #work: worth about {asked['adjusted']:.0%} (your 90% came true 32 of 64 times)."]
    assert asked["track_record"]["suggested"] == asked["adjusted"] < 0.62
    assert "Estimate" not in cli("update", "last", 91)


def test_the_line_shows_from_the_first_question_unless_the_users_band_disagrees(cli, write):
    assert re.fullmatch(
        r"Estimate: worth about 8\d%, going by how other people's .*", cli("add", "Sure?", 90).splitlines()[2]
    )
    assert cli.json("add", "Small change?", 5)["track_record"] is None
    history(cli, write, ("", 90, 10, 1), ("", 65, 60, 6))
    asked = cli.json("add", "More?", 90)
    assert asked["adjusted"] < 0.82 and asked["track_record"] is None


def test_it_rests_only_on_answers_known_at_the_asking(cli, write):
    history(cli, write, ("", 90, 40, 2))
    shown = [cli.json("show", number) for number in range(1, 41)]
    figures, is_shown = np.array([each["adjusted"] for each in shown]), [bool(each["track_record"]) for each in shown]
    assert figures[0] == pytest.approx(posterior_mean(0.9, []), abs=0.008)
    tally, hits = cli.json("score")["adjusted"], 1.0 * (np.arange(40) % 2 == 0)
    errors, own = (figures - hits) ** 2, (0.9 - hits) ** 2
    expected = [40, errors.mean(), 0.41, sum(is_shown), errors[is_shown].mean(), own[is_shown].mean()]
    assert list(tally.values())[:6] == pytest.approx(expected)
    assert f"would have scored {tally['shown_brier']:.3f}, better than your" in cli.words("score")


def test_the_tally_says_when_it_covers_only_the_latest_questions(cli, write):
    history(cli, write, ("", 90, 1_200, 2))
    assert "On the 1,000 questions with an estimate among your latest 1,000," in cli.words("score")
    assert "among your latest" not in cli.words("score", "--until", "2020-12-31")


def test_the_tally_also_says_when_the_estimate_does_worse(cli, write):
    history(cli, write, ("", 90, 30, 1))
    assert "worse than your 0.010. That may be luck." in cli.words("score")


def test_advice_and_the_estimate_give_one_number(cli, write):
    history(cli, write, ("", 90, 90, 2))
    think = f"think {tracker.Journal().score().suggest(0.9):.0%}."
    assert think in cli.words("score") and think == f"think {cli.json('add', 'Next?', 90)['adjusted']:.0%}."


def test_no_bias_found_quotes_the_band_that_is_furthest_out(cli, write):
    history(cli, write, ("", 10, 50, 10), ("", 65, 20, 2))
    assert "your 65% came true 50% of the time (10 of 20)" in cli.words("score")


def test_distribution_gives_the_marks_and_no_praise(cli, write):
    history(cli, write, ("", 90, 10, 2))
    assert "Your own score is 0.410" in cli.words("distribution") and "good score" not in cli.words("distribution")


def test_a_model_is_not_expected_to_err_as_people_do_and_nothing_is_forgotten():
    assert tracker.evaluate([], []).suggest(0.5) == 0.5
    early, late = [0] * 500 + [1] * 500, [1] * 500 + [0] * 500
    assert (
        tracker.evaluate([0.7] * 1000, early).suggest(0.7) == tracker.evaluate([0.7] * 1000, late).suggest(0.7) == 0.5
    )


def test_real_people_gain():
    sample("predictionbook-people.csv")
    each = list(real_gains())
    assert np.concatenate(each).mean() >= 0.011 and np.mean([own.mean() > 0 for own in each]) >= 0.7
    assert np.concatenate(list(real_gains(only_shown=True))).mean() >= 0.0075


def ranges(path, truths):
    journal = tracker.Journal(path)
    with journal.together():
        for number, truth in enumerate(truths):
            journal.resolve(journal.add(f"Q{number}", range=(90, 110), at=f"{99 - number}d").id, truth)


def test_one_end_alone_is_a_lean_and_the_range_is_moved(cli, path):
    ranges(path, [128, 130, 132] * 3 + [100] * 13)
    assert cli.json("score")["ranges"]["lean"] == "too_low"
    assert "move your ranges up. Of 22 ranges at 80%, 13 held the truth; 0 came below and 9 above." in cli.words(
        "score"
    )
    suggested = cli.json("add", "Next?", "--range", "90..110")["track_record"]["suggested"]
    assert 99 <= suggested["low"] <= 100 and 132 <= suggested["high"] <= 133


def test_a_width_that_looks_wrong_is_not_called_sound(cli, path):
    ranges(path, [100, 100, 100, 50, 150] * 6)
    assert "They look narrow, but that is not yet proven." in cli.words("score")


def test_narrow_ranges_get_a_wider_one_from_twenty_on(cli, path):
    journal = tracker.Journal(path)
    for number in range(20):
        asked = journal.add(f"Q{number}", range=(9, 11), at=f"{40 - number}d")
        assert journal.track_record(asked) is None
        journal.resolve(asked.id, 10 + (-1) ** number * (0.5 if number < 4 else 3))
    # Sixteen truths lay three half-widths out, and the ends are rounded outward.
    assert "4 of 20 times. Your record suggests 34..66." in cli.words("add", "Next?", "--range", "45..55")
    assert cli.json("add", "Small?", "--range", "1..5")["track_record"]["suggested"]["low"] == 0


def test_review_offers_to_note_the_lesson_and_the_report_shows_it(cli, tmp_path):
    for title in ("Slip?", "Miss?"):
        cli("add", title, 90, "--by", "today")
    with terminal("review") as child:
        press(child, "[q] quit", "n")
        answer(child, ("What did you miss?", "z"))
        for key in "yn":
            press(child, "[q] quit", key)
        answer(child, ("What did you miss?", "Ask before <promising>"))
        press(child, "any other key", " ")
    assert cli.json("show", 1)["outcome"] == "yes"
    cli("report", "-o", "page.html", "--with-text")
    assert "Lesson:</b> Ask before &lt;promising&gt;" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_the_demo_gives_the_advice_and_the_score_that_the_readme_shows(cli, travel):
    travel("2027-01-02T15:00Z")
    cli("demo", "--keep", "demo.db")
    shown = (ROOT / "README.md").read_text(encoding="utf-8").split("```")[1]
    printed = cli(*["add", "Will", "the", "release", "ship", "by", "Friday", "90", "+work", "--db", "demo.db"]) + cli(
        "score", "--db", "demo.db"
    )
    assert [line for line in shown.splitlines() if line not in printed and line[:1] not in "$."] == []
