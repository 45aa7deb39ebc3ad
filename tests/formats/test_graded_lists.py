"""Lists with their outcomes marked: each is read whole, or the import stops and asks."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tracker
from tests.support import SEEDS, answer, press, terminal

pytestmark = pytest.mark.usefixtures("travel")

BOLD = "**1. Pond: 70%**  \n_2. Gate: 20%  \n3. Roof: 10%  \n_**4. Hens: 80%**  \n5. Well: 40%\n"
CIRCLES = "- 🟢 Pond: **70%**\n- 🔴 Gate: **20%**\n- Hens: **80%** 🟢\n"
TALLY = "- Pond: 70%\n- ~~Gate: 60%~~\n\n## Calibration\n- At the 70% level I had 3 right and 1 wrong (75%).\n"
OLD = "---\ndate: 2019-01-05\n---\n- The pond freezes this year: 70%\n"


def held(cli, *keys):
    found = sorted(cli.json("list", "--all"), key=lambda each: each["id"])
    return [tuple(each[key] for key in keys) for each in found]


@pytest.mark.parametrize(
    ("text", "stop", "options", "expected"),
    [
        (
            BOLD,
            "bold (2, such as line 1",
            "--marks bold=yes,italic=no,plain=ambiguous",
            "Pond yes,Gate no,Roof no,Hens yes,Well ambiguous",
        ),
        (CIRCLES, "🔴 (1, such as line 2", "--marks 🟢=yes,🔴=no", "Pond yes,Gate no,Hens yes"),
        (
            "1. Pond: 70%\n2. [Gate: 20%](http://example.com)\n",
            "link (1",
            "--marks link=no,plain=yes",
            "Pond yes,Gate no",
        ),
        (
            "1. Pond: 70%\n2. [Gate](http://example.com): 20%\n",
            "link (1",
            "--marks link=plain,plain=yes",
            "Pond yes,Gate yes",
        ),
        (
            "- Pond: 70% nope\n- Gate: 20% (nope)\n- Hens: 5%\n",
            "nope (2",
            "--marks nope=no",
            "Pond no,Gate no,Hens None",
        ),
        ("- Pond: 70%\n  - Yep\n- Gate: 20%\n  - Yep. Easily\n", "yep (2", "--marks yep=yes", "Pond yes,Gate yes"),
        ("- 70%: Pond (nope)\n- 20%: Gate (nope)\n", "nope (2", "--marks nope=no", "Pond no,Gate no"),
        (
            '- <span style="color: red">Pond: 70%</span>\n- Gate: 20%\n',
            "red (1",
            "--marks red=no,plain=yes",
            "Pond no,Gate yes",
        ),
        (
            "|Question|Chance|Result|\n|-|-|-|\n|Pond|70%|🟢|\n|Gate|20%|no|\n",
            "🟢 (1",
            "--marks 🟢=yes",
            "Pond yes,Gate no",
        ),
        ("- Pond: 70%\n  - False, but only just\n", "qualifies", "--marks qualified=plain", "Pond no"),
        (
            "- Pond ~~by May~~: 70%\n- Gate: 20%\n",
            "part-struck",
            "--marks part-struck=no,plain=yes",
            "Pond by May no,Gate yes",
        ),
        (TALLY, "Line 5", "--marks struck=no,plain=yes --skip-bad", "Pond yes,Gate no"),
        (
            "- Pond: 30% (happened)\n- Gate: 20% (did not happen)\n- Hens: 80% (happened, but disqualified)\n",
            "Line 3",
            "--skip-bad",
            "Pond yes,Gate no",
        ),
        (
            "- Pond: 30%\n- Inflation stays under 5%\n- Hens: 70% -> 80%\n",
            '"Inflation stays under 5%"',
            "--skip-bad",
            "Pond None",
        ),
        (
            "- Pond: >99% (yes)\n- Gate (< 1%)\n- Hens: ~70%",
            '">99%" is a bound',
            "--marks bound=plain",
            "Pond yes,Gate None,Hens None",
        ),
        (
            "> 1. A pond: 70%\n> 2. A gate: 20% (no)\n\n## Prediction #1: Pond, 70%\nVerdict: true\n",
            "quoted (1",
            "--marks quoted=skip",
            "Pond yes",
        ),
        (
            "***Pond: 70%  \nGate: 20%  \n***Hens: 5%\n",
            "starred (2",
            "--marks starred=no,plain=yes",
            "Pond no,Gate yes,Hens no",
        ),
        ("- ~~Pond: 70%~~\n  - Outcome:\n", "struck (1", "--marks struck=no", "Pond no"),
        ("- Pond: 60%\n  - Right, so it never froze\n", "qualifies", "--marks 1=no", "Pond no"),
        ("- Pond: 30% — happened (EDIT: this is false)\n", "qualifies", "--marks qualified=no", "Pond no"),
        ("- Pond: 60% — correct?\n", '"correct?" qualifies', "--marks qualified=open", "Pond None"),
        ("## Pond\nPrediction: 80% no\n## Gate\nPrediction: ~70%\n", "your answer, or", "--skip-bad", "Gate None"),
        (
            "## Hits\n- Pond: 70%\n## Misses\n- Gate: 60%\n",
            "misses (1",
            "--marks hits=yes,misses=no",
            "Pond yes,Gate no",
        ),
        (
            "|Question|Chance|\n|-|-|\n|Pond|~15%|\n|Gate|>99%|\n",
            "a bound",
            "--marks bound=plain",
            "Pond None,Gate None",
        ),
        ("- Pond: 30%, as it did every winter before\n", "remark=plain", "--marks remark=plain", "Pond None"),
    ],
)
def test_what_is_unknown_stops_the_import_once(cli, write, text, stop, options, expected):
    assert stop in cli.refuses("import", write(text, "list.md"))
    cli("import", "list.md", *options.split())
    assert ",".join(f"{title} {outcome}" for title, outcome in held(cli, "title", "outcome")) == expected


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (
            "1. Pond. ⇒ 70%\n2. We catch bus 12 – 70%\n3. On target to ±2% – 70%\n4. Gate => 70%",
            "Pond.|We catch bus 12|On target to ±2%|Gate",
        ),
        (
            "1. A plan for\n   Canal Street: 70%\n2. The <style> tag: 70%\n3. 10<sup>26</sup> FLOP: 70%",
            "A plan for Canal Street|The <style> tag|10^26 FLOP",
        ),
        ("Pond: 70%\nGate: 70%\n---\nRoof: 70%\n~~~~~~~~\nHens: 70%\n---\n", "Pond|Gate|Roof|Hens"),
        ("My low guesses went badly, though I did better at 80%\n(75%) and at 90% (100%).\n\n- Pond: 70%", "Pond"),
        (
            "".join(f"{'  ' * depth}- L{depth}: 70%\n" for depth in range(12)),
            "|".join(f"L{depth}" for depth in range(12)),
        ),
        (
            "%%\n- Draft: 10%\n%%\n- [-] Dropped: 20%\n- See [[Notes/pond|the pond]] {#pond}: 70%\n\n•\xa0Gate: 70%",
            "See the pond|Gate",
        ),
        ("- Pond – 70%\n- Gate – 70%\n- Roof – 70%\n- Article 50 – 70%", "Pond|Gate|Roof|Article 50"),
        (
            "- [friend] moves: 70%\n- [redacted]: 70%\n- Index above 10: 70%\n- ...20: 70%",
            "[friend] moves|[redacted]|Index above 10|Index above 10 … 20",
        ),
        ("- Pond<sub>70%</sub>\n- Gate<sup>[70%](a.html)</sup>\n- Cost: 35 minutes", "Pond|Gate"),
        ("- A post gets 100,000 hits: 70%", "A post gets 100,000 hits"),
        ("1. Pond: 70%\n2. Gate: 70%\n\nHens [confidence: 70%]", "Pond|Gate|Hens"),
        ("- Pond: 70%\n- Gate: 70%\n\nRight: 70%\n\nWrong: 3\n", "Pond|Gate"),
        ("- **Pond**: 70%\n- **Gate**: 70%", "Pond|Gate"),
        (
            "- The [pond](http://example.com) freezes over: 70%\n- The gate **really** rusts: 70%",
            "The pond freezes over|The gate really rusts",
        ),
        ("| Predicted probability | Actual |\n|---|---|\n| 70-79% | 60% |\n\n- Pond: 70%", "Pond"),
        (
            "|Prediction|Made|Confidence|\n|-|-|-|\n|Pond|2026-01-03|70%|\n\n|Claim|p (%)|\n|-|-|\n|Gate|70|\n",
            "Pond|Gate",
        ),
        (
            "- The pond freezes 70%\n- The gate rusts 70%\n- The hens lay 70%",
            "The pond freezes|The gate rusts|The hens lay",
        ),
    ],
)
def test_ordinary_lists(cli, write, text, titles):
    cli("import", write(text, "list.md"))
    assert held(cli, "title", "probability", "outcome") == [(title, 0.7, None) for title in titles.split("|")]


def test_a_page_with_unclosed_tags(cli, write):
    page = "<html><head><title>50% off</title><body>" + "<a <b>" * 20_000 + "<ul><li>Pond:\n70%<li>Gate: 20%</ul>"
    cli("import", write(page, "page.html"))
    assert held(cli, "title", "probability") == [("Pond", 0.7), ("Gate", 0.2)]


def test_nested_words_are_outcomes_or_notes(cli, write):
    text = "- Rain: 60%\n  - true [spring, 4.5%](http://example.com)\n- Pond: 20%\n  - No thin ice counts\n"
    text += "- ...and cracks: 10%\n  - false\n"
    assert "Outcomes: 1 yes, 1 no, 0 ambiguous, 1 open." in cli("import", write(text, "list.md"))
    assert held(cli, "title", "outcome") == [("Rain", "yes"), ("Pond", None), ("Pond … and cracks", "no")]
    assert cli.json("show", 2)["notes"][0]["text"] == "No thin ice counts"


PARTS = [
    *("- Item N: 70%", "1. Item N – 60% (no)", "- Item N stays under 5%", "Bare line N: 30%", "  - Nested N: 20%"),
    *("- The <style> tag N: 40%", "- At 70% I had N right and 1 wrong (75%)", "> Quoted N: 10%", "- [-] Dropped N: 5%"),
    *("  - true", "---", "~~~~", "", "## Heading", "```", "<!--", "<script>"),
    "I did well in year N, and better at 90% (100%). So it goes.",
]


@settings(max_examples=50 * SEEDS)
@given(st.lists(st.sampled_from(PARTS), max_size=12))
def test_every_line_with_a_percent_is_taken_or_reported(parts):
    lines = [part.replace("N", str(1000 + number)) for number, part in enumerate(["- First: 50%", "", *parts])]
    Path("list.md").write_text("\n".join(lines), encoding="utf-8")
    reading = tracker.Reading(skip_bad=True, marks={"quoted": "plain", "so it goes": "plain"})
    result = tracker.Journal().import_file("list.md", reading, dry_run=True)
    passed = re.search(r"with a percent: line ([\d, ]+)", " ".join(result.remarks))
    reported = {row.line for row in result.bad_rows} | set(map(int, passed[1].split(", ") if passed else ()))
    seen = str([(entry.title, entry.notes) for entry in result.sample]) + str(result.bad_rows)
    for number, line in enumerate(lines[1:], 2):
        assert "%" not in line or number in reported or str(999 + number) in seen


def test_an_old_list_is_not_about_this_year(cli, write):
    assert cli.refuses("import", write(OLD, "old.md")).endswith("--at 2019-01-05\n")
    assert cli.refuses("import", write(OLD + "- Gate: 20% no\n", "graded.md")).endswith("--at DAY\n")
    for name, options in (("guesses-2025.md", ()), ("guesses.md", ("--by", "2025-12-31"))):
        assert "--at DAY" in cli.refuses("import", write("- Pond: 70%", name), *options)
    cli("import", "old.md", "--at", "2019-01-05")
    assert held(cli, "due") == [("2019-12-31",)] and cli.json("import", "old.md")["added"] == 0
    assert cli.json("add", "We sail on July 1–12, 2026", 50)["due"] is None


def test_a_terminal_asks_one_key_a_mark_and_prints_the_command(cli, write):
    write(OLD + "- ~~Gate: 60%~~\n", "old.md")
    with terminal("import", "old.md") as child:
        for key in "no":
            press(child, "[s] skip", key)
        answer(child, ("Made on", "5 Jan 2019"))
        child.expect_exact("tracker import old.md --marks struck=no,plain=open --at 2019-01-05")
        press(child, "[n] no", "y")
    assert held(cli, "asked_on", "outcome") == [("2019-01-05", None), ("2019-01-05", "no")]


def test_a_dry_run_lists_every_row_of_a_short_file(cli, write):
    assert cli("import", write("- Pond: 70%\n" * 200, "list.md"), "--dry-run").count("Pond") == 200


def test_the_review_comes_back(cli):
    cli("add", "Ship *it*?", 90, "+work", "+home", "--crowd", 50)
    cli("add", "Rain?", 20)
    cli("resolve", 1, "no", "--note", "Ask first")
    cli("report", "-o", "review.md", "--with-text")
    before = held(cli, "title", "probability", "outcome", "tags")
    cli.path.unlink()
    cli("import", "review.md")
    assert held(cli, "title", "probability", "outcome", "tags") == before


def test_columns_that_need_a_word_from_the_user(cli, write):
    message = cli.refuses(
        "import", write("|Question|Ann's Prediction|Bob's Prediction|\n|-|-|-|\n|Pond|70%|60%|\n", "a.md")
    )
    assert all(word in message for word in ("--map", "Ann's", "Bob's"))
    assert cli.json("import", "a.md", "--map", "probability=Bob's Prediction")["sample"][0]["probability"] == 0.6
    assert cli.json(
        "import", write('[{"what": "Gate", "myOdds": 0.2}]', "a.json"), "--map=title=what", "--map=probability=myOdds"
    )["added"]
    rows = "id,title,p,{}\n7,Roof,0.7,2026-03-01T10:00:00\n7,Roof,0.8,2026-03-02T10:00:00\n"
    assert "--map created=" in cli.refuses("import", write(rows.format("stamp")))
    assert cli.json("import", write(rows.format("run_time_iso")))["added"] == 1


def test_me_picks_one_persons_rows(cli, write):
    file = write("name,title,p,outcome\nAnn,Pond,80,yes\nBob,Pond,40,yes\n")
    assert [cli.json("score", "--file", file, "--me", name)["brier"] for name in ("ann", "Bob")] == pytest.approx(
        [0.04, 0.36]
    )
    assert '"Ann", "Bob"' in cli.refuses("import", file, "--me", "Cy")
    assert "Leave --me out" in cli.refuses("import", write("- Pond: 70%", "list.md"), "--me", "Ann")


def test_a_section_for_each_prediction(cli, write):
    text = "## Ice\n**Prediction:** Pond\\\n**Probability:** 70%\n### Verdict: Correct ✅\n"
    text += "## Gate (20%)\n[False](a.html). Oiled.\n"
    cli("import", write(text, "post.md"))
    assert held(cli, "title", "probability", "outcome") == [("Pond", 0.7, "yes"), ("Gate", 0.2, "no")]


def test_a_lone_word_among_nested_grades_is_asked_about(cli, write):
    write("- Rain: 70%\n  - true\n- Snow: 10%\n  - false\n- Travel: 90%\n  - undefined (what counts)\n", "list.md")
    assert "undefined=MEANING" in cli.refuses("import", "list.md")
    outcomes = cli.json("import", "list.md", "--marks", "undefined=ambiguous")["outcomes"]
    assert (outcomes["ambiguous"], outcomes["open"]) == (1, 0)


def test_the_first_stop_names_all_that_the_second_try_needs(cli, write):
    qualified = "".join(f"- Pond {number}: 70%\n  - True, but late\n" for number in range(4))
    write(OLD + qualified + "- Gate: 20% (correct)\n\n## Results\n- At 70% I had 3 right and 1 wrong (75%)\n", "a.md")
    stop = cli.refuses("import", "a.md")
    assert all(option in stop for option in ("--right-means", "qualified=plain", "a tally", "--skip-bad", "--at DAY"))
    options = "--right-means happened --marks qualified=plain --skip-bad --at 2019-01-05"
    assert "5 yes, 0 no, 0 ambiguous, 1 open" in cli("import", "a.md", *options.split())
    assert "--at DAY" in cli.refuses("import", write(OLD + "- Inflation stays under 5%\n", "b.md"))


def test_a_terminal_shows_the_bad_rows_and_asks(cli, write):
    write("- Pond: 70%\n- Inflation stays under 5%\n", "list.md")
    with terminal("import", "list.md", status=1) as child:
        assert "Inflation" in press(child, "[q] quit", "q")
    assert not cli.path.exists()
    with terminal("import", "list.md") as child:
        press(child, "[q] quit", "s")
        child.expect_exact("tracker import list.md --skip-bad")
        assert "Lines left out" in press(child, "[n] no", "y")
    assert held(cli, "title") == [("Pond",)]


def test_a_link_may_hold_brackets_and_span_lines(cli, write):
    text = "[ 1\\. I publish [secret]: 20%  \n2\\. [secret]: 50%](http://example.com)  \n3\\. I move: 80%\n"
    cli("import", write(text, "post.md"), "--marks", "link=no,plain=yes")
    assert held(cli, "title", "outcome") == [("I publish [secret]", "no"), ("[secret]", "no"), ("I move", "yes")]


def test_a_line_may_be_graded_by_its_number(cli, write):
    write("- Pond: 70%\n- ~~Gate: 20%~~\n- Hens: 60% (yes)\n- Roof: 10%\n", "list.md")
    assert "line 9, where 0 predictions start" in cli.refuses("import", "list.md", "--marks", "9=no")
    assert "skips every line" in cli.refuses("import", "list.md", "--marks", "plain=skip,struck=skip,3=skip")
    with terminal("import", "list.md") as child:
        for key in "neya":
            press(child, "[s] skip", key)
        child.expect_exact("--marks struck=no,1=yes,4=ambiguous")
        press(child, "[n] no", "y")
    assert held(cli, "outcome") == [("yes",), ("no",), ("yes",), ("ambiguous",)]
    assert cli.json("import", "list.md", "--marks", "2=yes,3=no", "--db", "other.db")["outcomes"]["no"] == 1


def test_a_heading_takes_nothing_from_the_one_before_it(cli, write):
    cli("import", write("# Year\n## Farm\n### Pond: 70%\n### Correct\n### Gate: 80%\n### Hens: 90%\n", "post.md"))
    assert held(cli, "title", "tags", "outcome")[1:] == [("Gate", ["farm"], None), ("Hens", ["farm"], None)]


def test_fields_under_a_question_in_a_heading(cli, write):
    entry = "## {}\n- Date predicted: 3 May\n- Prediction: {}\n- Resolution: {}\n"
    cli("import", write(entry.format("Pond?", "No, 10%", "False") + entry.format("Gate?", "Yes, 70%", ""), "a.md"))
    assert held(cli, "title", "probability", "outcome") == [("Pond?", 0.1, "no"), ("Gate?", 0.7, None)]
    assert "chance of YES, or of NO" in cli.refuses("import", write(entry.format("Roof?", "No, 90%", ""), "b.md"))
    assert "two probabilities" in cli.refuses("import", write(entry.format("Roof?", "No, 35% → yes, 60%", ""), "b.md"))


def test_an_answer_is_no_title(cli, write):
    assert "an answer where the question" in cli.refuses("import", write("- Pond: 70%\n- No, 10%\n", "list.md"))


def test_a_sign_in_the_title_is_no_bound(cli, write):
    cli("import", write("- Inflation (>3%): 40%\n- Rain: <5mm: 20%\n- 70%: Growth (~2%)\n", "list.md"))
    assert held(cli, "title", "probability") == [("Inflation (>3%)", 0.4), ("Rain: <5mm", 0.2), ("Growth (~2%)", 0.7)]


def test_a_terminal_settles_everything_in_one_run(cli, write):
    write("- Pond: 70%\n  - True, but late\n- Gate: 20% (correct)\n- At 70% I had 3 right and 1 wrong (75%)\n", "a.md")
    with terminal("import", "a.md", "--force") as child:
        press(child, "[c] called-it", "c")
        assert "True, but late" in press(child, "[s] skip", "p")
        press(child, "[q] quit", "s")
        child.expect_exact("tracker import a.md --force --right-means called-it --marks qualified=plain --skip-bad")
    assert held(cli, "title", "outcome") == [("Pond", "yes"), ("Gate", "no")]


def test_a_grade_after_each_quoted_item(cli, write):
    cli("import", write("> 1. Pond: 80%\n\nYes.\n\n> 2. Gate: 35%\n\nNo. Not even close.\n", "post.md"))
    assert held(cli, "outcome") == [("yes",), ("no",)]
