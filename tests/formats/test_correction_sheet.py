"""`import --to-sheet`, and the lists that need a second look."""

import csv
import json
from pathlib import Path

import pytest

from tests.support import answer, fatebook, press, terminal
from tracker import Journal

pytestmark = pytest.mark.usefixtures("travel")
MARKED = """# Guesses

- ~~The pond freezes: 70%~~
  - It came close in March.
- =SUM(A1) wins: 20% (happened)
- Inflation stays under 5%
- The gate holds: >99%
- The roof leaks: 30% (right)

Half of these, or 50%, were about the house. That is too many.
"""


def held(cli, *keys):
    return [tuple(cli.json("show", number)[key] for key in keys) for number in sorted(cli.ids("list", "--all"))]


def sheet(*names, path="out.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[name] for name in names) for row in csv.DictReader(file)]


def test_every_line_with_a_percent_gets_a_row_and_nothing_is_stored(cli, write):
    assert "--to-sheet" in cli.refuses("import", write(MARKED, "list.md"))
    assert cli.json("import", "list.md", "--to-sheet", "out.csv")["rows"] == 6 and not cli.path.exists()
    assert sheet("line", "title", "probability", "outcome", "marks", "remarks") == [
        ("3", "The pond freezes", "70%", "", "struck", "It came close in March."),
        ("5", "'=SUM(A1) wins", "20%", "yes", "happened", ""),
        ("6", "", "", "", "", ""),
        ("7", "The gate holds", "", "", "", ""),
        ("8", "The roof leaks", "30%", "", "right", "Half of these, or 50%, were about the house. That is too many."),
        ("10", "", "", "", "", ""),
    ]
    assert sheet("full text")[2] == ("Inflation stays under 5%",)


def test_the_corrected_sheet_imports_with_no_options(cli, write):
    cli("import", write(MARKED, "list.md"), "--to-sheet", "out.csv")
    write(Path("out.csv").read_text(encoding="utf-8").replace("70%,,", "70%,no,"), "out.csv")
    assert "no probability: 3" in cli.words("import", "out.csv")
    assert held(cli, "title", "outcome") == [
        ("The pond freezes", "no"),
        ("=SUM(A1) wins", "yes"),
        ("The roof leaks", None),
    ]
    assert cli.json("show", 1)["notes"][0]["text"] == "It came close in March."


def test_a_table_keeps_its_bad_rows_and_leaves_doubts_blank(cli, write):
    cli("import", write("title,p,date\nA,6o,03/04/2026\nB,70,05/06/2026\n"), "--to-sheet", "out.csv")
    assert sheet("probability", "created", "full text") == [
        ("", "", "A | 6o | 03/04/2026"),
        ("70%", "", "B | 70 | 05/06/2026"),
    ]


def test_an_old_list_is_dated_only_if_it_is_ungraded(cli, write):
    cli("import", write("- Pond this year: 70%\n", "2019-01-05.md"), "--to-sheet", "out.csv")
    assert sheet("created", "due") == [("2019-01-05", "2019-12-31")]
    graded = write("- Pond this year: 70% - true\n", "2019-12-30.md")
    assert "fill in when" in cli.words("import", graded, "--to-sheet", "out.csv", "--force")
    assert sheet("created", "due") == [("", "")]
    assert "--at DAY" in cli.refuses("import", graded) and cli.json("score", "--file", graded)["questions"] == 1


def test_no_file_is_overwritten_and_known_formats_are_refused(cli, write):
    write("title,p\nA,60\n")
    assert "exists already" in cli.refuses("import", "file.csv", "--to-sheet", write("mine", "out.csv"))
    assert "being read" in cli.refuses("import", "file.csv", "--to-sheet", "file.csv", "--force")
    assert "without --to-sheet" in cli.refuses("import", write(fatebook({})), "--to-sheet", "new.csv")


def test_a_stop_shows_the_remark_and_offers_the_sheet(cli, write):
    write("- ~~The pond freezes: 70%~~\n  - It came close.\n- Gate: 20%\n", "list.md")
    with terminal("import", "list.md") as child:
        assert "It came close." in press(child, "[s] skip", "t")
        answer(child, ("Write it to", ""))
    assert len(sheet("line", path="list-corrected.csv")) == 2 and not cli.path.exists()


def test_the_text_above_a_probability_is_kept(cli, write):
    cli("import", write("# Plot\n\n## Water\n\nThe tank leaks.\nIt is replaced.\n\nProbability: 25%\n", "a.md"))
    assert held(cli, "title", "criteria") == [("Water", "The tank leaks.\nIt is replaced.")]


def test_a_status_heading_is_no_title(cli, write):
    section = "### {} (1/2)\n\n{}  \n**Confidence:** {}%\n\n"
    cli(
        "import",
        write(section.format("Pending", "The ferry closes", 60) + section.format("Wrong", "We move", 70), "a.md"),
    )
    assert held(cli, "title", "probability", "outcome") == [("The ferry closes", 0.6, None), ("We move", 0.7, "no")]


def test_a_wrappers_date_dates_its_records(cli, write):
    records = [{"question": "The seeds sprout within 10 days", "probability": 0.8}]
    cli("import", write(json.dumps({"date": "2026-03-01", "predictions": records}), "a.json"))
    assert held(cli, "asked_on", "due") == [("2026-03-01", "2026-03-11")]


def test_one_meaning_cannot_serve_opposite_grades(cli, write):
    write("- A tenor joins: 70% - true, but he left\n- We repaint: 60% - false, but we tried\n", "a.md")
    assert "opposite things" in cli.refuses("import", "a.md", "--marks", "qualified=yes")
    cli("import", "a.md", "--marks", "qualified=plain")
    assert held(cli, "outcome") == [("yes",), ("no",)]


def test_false_is_an_answer_where_open_rows_are_blank(cli, write):
    cli("import", write("title,p,outcome\nA,60%,TRUE\nDone by 2040,30%,FALSE\nC,80%,\n"))
    assert held(cli, "outcome") == [("yes",), ("no",), (None,)]


def test_an_escaped_bracket_loses_its_backslash(cli, write):
    cli("import", write("- Inflation is \\<3 in May: 40%\n", "a.md"))
    assert held(cli, "title") == [("Inflation is <3 in May",)]


def test_remarks_under_open_questions_are_pointed_out(cli, write):
    assert "may be grades: 1." in cli.words(
        "import", write("1. Hens: 30%\n\n   They stopped.\n\n2. Fox: 80%\n", "a.md")
    )


@pytest.mark.parametrize("label", ["**{}**", "{}:"])
def test_a_section_label_does_not_grade_the_line_above_it(cli, write, label):
    write(f"{label.format('Correct')}\n\n- It snows: 70%\n\n{label.format('Incorrect')}\n\n- It hails: 80%\n", "a.md")
    assert "--marks correct=MEANING,incorrect=MEANING" in cli.refuses("import", "a.md")
    cli("import", "a.md", "--marks", "correct=right,incorrect=wrong")
    assert held(cli, "outcome") == [("yes",), ("no",)]


def test_an_item_whose_number_lacks_its_percent_sign_is_named(cli, write):
    assert "needs a % to be a probability: see line 2" in cli.words(
        "import", write("- We move: 30%\n- A dog: 40\n", "a.md")
    )


def test_python_writes_the_same_sheet(cli, write):
    cli("import", write(MARKED, "list.md"), "--to-sheet", "out.csv")
    assert Journal().to_sheet("list.md", "other.csv").read_bytes() == Path("out.csv").read_bytes()
