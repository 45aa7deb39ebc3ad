"""Predictions in Markdown and plain text, and the review that goes back out as Markdown."""

import subprocess

import pytest
from markdown_it import MarkdownIt

from tests.support import BIN

pytestmark = pytest.mark.usefixtures("travel")

YEAR = """---
title: Guesses
odds: 50%
---

# Guesses

About 70% of last year's came true.

## House

1. The shed gets a roof before June[^roof]: 90%
2. The rent rises by more than 5% - 40%
3. We dig the [pond](https://example.org/pond) by August (25%)
   - ...and stock it by May: 10%
4. The hedge, which had a hard winter,
   comes back: 0.8

## Health

- 60%: I run a half marathon +sport

[^roof]: Felt counts: 100%
"""


def found(cli, *keys):
    return [tuple(each[key] for key in keys) for each in sorted(cli.json("list", "--all"), key=lambda each: each["id"])]


def test_the_new_years_ritual(cli, write):
    screen = cli.words(
        "import", write(YEAR.replace("\n", " \r\n"), "2026.md"), "--at", "2026-01-01", "--by", "eoy", "--tag", "2026"
    )
    assert "3 with a percent: line 3, 8, 23." in screen
    assert found(cli, "title", "probability", "due", "tags") == [
        ("The shed gets a roof before June", 0.9, "2026-05-31", ["2026", "house"]),
        ("The rent rises by more than 5%", 0.4, "2026-12-31", ["2026", "house"]),
        ("We dig the pond by August", 0.25, "2026-08-31", ["2026", "house"]),
        ("We dig the pond by August … and stock it by May", 0.1, "2026-05-31", ["2026", "house"]),
        ("The hedge, which had a hard winter, comes back", 0.8, "2026-12-31", ["2026", "house"]),
        ("I run a half marathon", 0.6, "2026-12-31", ["2026", "health", "sport"]),
    ]
    before = found(cli, "due", "tags", "asked_on")
    marked = YEAR.replace(": 90%", ": 90% - yes").replace("+sport", "✗ +sport")
    assert cli.json("import", write(marked, "2026.md"), "--tag", "later")["updated"] == 2
    assert (found(cli, "due", "tags", "asked_on"), cli.json("score")["brier"]) == (before, pytest.approx(0.185))


@pytest.mark.parametrize(
    ("line", "title", "outcome"),
    [
        ("It rains: 70%", "It rains", None),
        ("• It rains – 70% (no)", "It rains", "no"),
        ("    It rains (70%) **TRUE**", "It rains", "yes"),
        ("3) It rains: 70% ✅", "It rains", "yes"),
        ("- [x] It rains: 70%", "It rains", "yes"),
        ("[ ] It rains: 70%", "It rains", None),
        ("It rains: 70% → no (it snowed)", "It rains", "no"),
        ("70%: It rains - yes", "It rains", "yes"),
        ("70%: The vote goes: No", "The vote goes: No", None),
        ("70%: Arsenal in 2027 win", "Arsenal in 2027 win", None),
        ("I finish *Dune* and x <y or z> 2: 70%", "I finish Dune and x <y or z> 2", None),
        ("<ol><li>It <b>rains</b> &amp; pours: 70%<li>Prose</ol>", "It rains & pours", None),
        ("Our team is above:\n…fourth place: 70%", "Our team is above … fourth place", None),
        ("I visit ~~Paris~~ Rome: 70%", "I visit Rome", None),
        ("a. It rains. Confidence: 70%", "It rains.", None),
        ("It rains: 70% ([source](https://example.org))", "It rains", None),
        ("It rains: 70% — Wrong, it was close", "It rains", "no"),
        ("- WRONG: It rains: 70%", "It rains", "no"),
        ("**70%** I read 20 books", "I read 20 books", None),
        ("- It rains\n  - Probability: 70%\n  - Outcome: yes", "It rains", "yes"),
        ("- Our team ends:\n  - Top: 70%", "Our team ends … Top", None),
    ],
)
def test_one_line(cli, write, line, title, outcome):
    cli("import", write(line, "list.txt"))
    assert found(cli, "title", "probability", "outcome") == [(title, 0.7, outcome)]


def test_marks_must_be_explained(cli, write):
    file = write("1. Roof: 90%\n2. ~~Run: 60%~~\n3. *Pond is dug*: 70%\n4. Hedge: 80%\n", "marked.md")
    assert f"Run: tracker import {file} --marks" in cli.refuses("import", file)
    cli("import", file, "--marks", "struck=no,italic=ambiguous,plain=yes")
    assert cli.json("score")["brier"] == pytest.approx((0.01 + 0.36 + 0.04) / 3)


@pytest.mark.parametrize(
    "text",
    [
        '<ul><li><span style="text-decoration: line-through;"><span>A</span> war: 40%</span></li><li>B: 60%</li></ul>',
        "| Prediction | Chance |\n|---|---|\n| ~~A war~~ | 40% |\n| B | 60% |\n\n"
        "| Confidence | Right | Wrong |\n|-|-|-|\n",
    ],
)
def test_other_ways_to_strike_a_line(cli, write, text):
    assert "--marks" in cli.refuses("import", write(text, "post.md"))
    cli("import", "post.md", "--marks", "struck=no,plain=yes")
    assert found(cli, "title", "outcome") == [("A war", "no"), ("B", "yes")]


def test_a_parent_with_no_probability_tells_twins_apart(cli, write):
    cli("import", write("- North\n  - Ceasefire: 40%\n- South\n  - Ceasefire: 40%\n", "a.md"))
    cli("import", write("- South\n  - Ceasefire: 40% yes\n- North\n  - Ceasefire: 40% no\n", "a.md"))
    assert found(cli, "tags", "outcome") == [(["north"], "no"), (["south"], "yes")]


def test_next_years_list_repeats_a_line(cli, write):
    last_year = "--at", "2026-01-01", "--by", "eoy"
    cli("import", write("- I marry: 20%\n", "2026.md"), *last_year)
    write("- I marry: 20%\n- I swim: 50%\n", "2027.md")
    assert [cli.json("import", "2027.md", "--by", "eoy")[key] for key in ("in_doubt", "added")] == [1, 0]
    assert [cli.json("import", "2027.md", "--by", "eoy", "--new")["added"] for _ in "12"] == [1, 0]
    cli("import", write("- I marry: 20% no\n", "2026.md"), *last_year)
    assert found(cli, "due", "outcome") == [("2026-12-31", "no"), ("2027-12-31", None), ("2027-12-31", None)]


def test_markdown_tables_are_tables(cli, write):
    table = "| Prediction | Confidence | Outcome |\n|:--|--:|---|\n| {} |\n\n"
    text = (
        "Accuracy: 70%\n\n## Home\n"
        + table.format("Roof | 90% | **yes**")
        + "## Me\n"
        + table.format("Run | 60% | no (knee)")
    )
    cli("import", write(text + "| Confidence | Count |\n|---|---|\n| 90% | 1 |\n", "year.txt"))
    assert found(cli, "title", "outcome", "tags") == [("Roof", "yes", ["home"]), ("Run", "no", ["me"])]
    assert cli.refuses("import", write(text.replace("60%", "600%"), "year.md")).startswith("Line 11")


@pytest.mark.parametrize("text", ["It rains: 70%\n", "title;p\nIt rains;70\n"])
def test_standard_input(cli, text):
    subprocess.run([BIN / "tracker", "import", "-"], input=text, text=True, check=True, capture_output=True)
    assert found(cli, "title", "probability") == [("It rains", 0.7)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.yaml", "- title: Rain\n  probability: 0.7\n", "cannot read YAML"),
        ("a.txt", "- title: Rain\n  probability: 0.7\n", "YAML"),
        ("a.md", "Just words, no more.\n", "no line like"),
        ("a.csv", "title,p\nБудет ли завтра дождь?,70\n".encode("cp1251"), "--encoding"),
        ("a.csv", "title,p\n明天会下雨吗,70\n".encode("gbk"), "--encoding"),
    ],
)
def test_what_cannot_be_read_is_told_so(cli, write, name, content, cause):
    message = cli.refuses("import", write(content, name))
    assert cause in message and "--map" not in message


def test_a_review_to_post(cli, tmp_path):
    cli("add", "Ship <b>it</b> | *soon* [x](y)?", 90, "+work")
    cli("resolve", 1, "no", "--note", "Ask\nfirst")
    cli("add", "Secret?", 20, "+home")
    cli("report", "-o", "year.md", "--with-text", "--not-tag", "home")
    text = (tmp_path / "year.md").read_text(encoding="utf-8")
    html = MarkdownIt().enable("table").render(text)
    assert "1 question asked 6 Jan 2027, without #home" in text and "**Brier score 0.810**" in text
    assert "<td>Ship &lt;b&gt;it&lt;/b&gt; | *soon* [x](y)?</td>\n<td>90%</td>\n<td>NO</td>\n<td>Ask first</td>" in html
    assert "<h2>work</h2>" in html and "<td>85–94%</td>" in html and "Secret" not in text
    for name in ("plain.md", "plain.html"):
        cli("report", "-o", name, "--tag", "work")
        page = (tmp_path / name).read_text(encoding="utf-8")
        assert "with a certain tag" in page and not any(word in page for word in ("Ship", "#work", "Best calls"))
