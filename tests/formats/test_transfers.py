"""Other tools' exports, and our own."""

import csv
import io
import json
import tempfile
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar

import tracker
from tests.support import SEEDS, counts, fatebook
from tracker.formats.json_codec import VERSION

pytestmark = pytest.mark.usefixtures("travel")


@pytest.mark.parametrize("layout", ["current", "no tags", "oldest"])
def test_fatebook(cli, write, set_zone, layout):
    set_zone("Pacific/Honolulu")
    rows = [
        {"p": "0.9", "at": "2026-03-04 09:03:7"},
        {"by": "Kit", "p": "0.1"},
        {},
        {"title": "Hidden", "p": ""},
        {"title": "Theirs", "by": "Kit"},
    ]
    content = fatebook(
        *rows, without=["Question tags", "Multiple choice option"][: ["current", "no tags", "oldest"].index(layout)]
    )
    if layout == "oldest":
        content = content.replace("Resolution,Resolved at", "Question resolution,Question resolved at")
    assert '"Ash", "Kit"' in cli.refuses("import", write(content))
    assert counts(cli.json("import", "file.csv", "--me", "ash")) == [1, 0, 0, 0]
    shown = cli.json("show", 1)
    assert [(each["probability"], each["made_at"]) for each in shown["forecasts"]] == [
        (0.6, "2026-03-02T23:03:07-10:00"),
        (0.9, "2026-03-03T23:03:07-10:00"),
    ]
    assert (shown["due"], shown["criteria"], shown["notes"][0]["text"]) == (
        "2026-04-05",
        "At the window",
        "Ash: Hm; Kit: Ha",
    )
    assert shown["tags"] == (["home", "weather"] if layout == "current" else [])
    assert cli.json("score", "--method", "fatebook")["brier"] == pytest.approx(0.16 + 0.01)


@pytest.mark.parametrize(
    ("a", "b", "outcomes"),
    [
        ({}, {"outcome": "NO"}, {"Rain?": "A"}),
        ({"outcome": "NO"}, {"outcome": "NO"}, {"Rain?": "other"}),
        ({"outcome": "NO", "score": ""}, {"outcome": "NO", "score": ""}, {"Rain?": "ambiguous"}),
        ({"outcome": "", "resolved": ""}, {"outcome": "", "resolved": "", "at": "2026-03-04 00:00:0"}, {"Rain?": None}),
        ({}, {}, {"Rain?: A": "yes", "Rain?: B": "yes"}),
        ({}, {"outcome": "NO", "p": "0.5"}, {"Rain?: A": "yes", "Rain?: B": "no"}),
        ({}, {"outcome": "NO", "resolved": "2026-03-09 00:00:0"}, {"Rain?: A": "yes", "Rain?: B": "no"}),
        ({}, {"outcome": "", "resolved": ""}, {"Rain?: A": "yes", "Rain?: B": None}),
    ],
)
def test_fatebook_choices(cli, write, a, b, outcomes):
    cli("import", write(fatebook({"option": "A"} | a, {"option": "B", "p": "0.4"} | b)))
    assert {each["title"]: each["outcome"] for each in cli.json("list", "--all")} == outcomes
    cli("export", "-o", "all.json")
    assert cli.json("import", "all.json", "--db", "other.db")["added"] == len(outcomes)


def test_a_fatebook_choice_that_turns_out_not_to_be_exclusive(cli, write):
    rows = [{"option": "A"}, {"option": "B", "p": "0.4"}]
    cli("import", write(fatebook(*(row | {"outcome": "", "resolved": ""} for row in rows))))
    result = cli.json("import", write(fatebook(*rows)))
    assert result["added"] == 2 and "divides its options differently" in result["conflicts"][0]


def test_a_later_fatebook_export(cli, write):
    first = fatebook({}, {"title": "Flat", "option": "A"})
    later = fatebook(
        {}, {"title": "Flat", "option": "A"}, {"title": "Flat", "option": "B", "p": "0.1", "outcome": "NO"}
    )
    cli("import", write(first))
    assert cli.json("import", write(later.replace("Kit: Ha", "Kit: Ha; Ash: Ho")))["conflicts"][0].startswith(
        '#2 "Flat: A"'
    )
    assert cli.json("import", write(first))["updated"] == 0
    assert [note["text"] for note in cli.json("show", 1)["notes"]] == ["Ash: Hm; Kit: Ha; Ash: Ho"]
    assert "Leave --map out" in cli.refuses("import", "file.csv", "--map", "title=x")


def test_predictionbook(cli, write):
    rows = """uuid,description_with_group,mean_confidence,outcome,created_at,deadline,last_judgement_at,visibility
a,Mine,1,false,2023-08-01 16:25:04 +1000,2023-09-01 08:00:00 +1000,2023-09-02 10:00:00 UTC,visible_to_creator
b,Shared,0,,2023-08-01 16:25:04 UTC,2033-09-01 12:00:00 UTC,,visible_to_everyone
"""
    assert "mean of everyone's" in cli.words("import", write(rows))
    mine, shared = cli.json("show", 1), cli.json("show", 2)
    assert [mine[key] for key in ("probability", "outcome", "asked_at", "due", "notes")] == [
        0.01,
        "no",
        "2023-08-01T06:25:04+00:00",
        "2023-09-01",
        [],
    ]
    assert "mean of everyone" in shared["notes"][0]["text"]
    assert cli.json("import", write(rows.replace("Mine", "Renamed")))["added"] == 0


def test_manifold(cli, write):
    markets = [
        ("BINARY", 50, 0.2),
        ("Binary ", 99, 0.6),
        ("BINARY", 49, 0.9),
        ("BINARY", 70, 0.995),
        ("POLL", 80, None),
    ]
    file = write(
        json.dumps(
            [
                {"outcomeType": kind, "uniqueBettorCount": n, "probability": price, "p": 0.5}
                for kind, n, price in markets
            ]
        )
    )
    spread = cli.json("distribution", "--file", file)
    keys = ("count", "dropped", "mean", "best_constant_brier", "expected_brier")
    assert [spread[key] for key in keys] == pytest.approx([2, 1, 0.4, 0.24, 0.2])
    assert cli.json("distribution", "--file", file, "--min-bettors", 0)["count"] == 3
    assert "--crowd" in cli.refuses("import", file)


texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12).map(
    "{}x".format
) | st.sampled_from(["=1+1", "'=x", "-5", "@a", "NA", 'a,"b";\r\nc', "1.50"])
chances = st.floats(0, 1)
kinds = st.one_of(
    st.tuples(
        st.lists(st.fixed_dictionaries({"probability": chances, "crowd": st.none() | chances}), min_size=1, max_size=3),
        st.sampled_from(["yes", "no"]),
    ),
    st.tuples(
        st.lists(
            st.fixed_dictionaries({"options": st.fixed_dictionaries(dict.fromkeys(["-1", "é;="], st.floats(0, 0.5)))}),
            min_size=1,
            max_size=3,
        ),
        st.sampled_from(["-1", "é;=", "other"]),
    ),
    st.tuples(
        st.lists(
            st.fixed_dictionaries({"range": st.tuples(st.floats(-1e9, 0), st.floats(0, 1e9))}), min_size=1, max_size=3
        ),
        st.floats(-9, 9),
    ),
)


@settings(max_examples=9 * SEEDS)
@given(
    st.lists(
        st.tuples(texts, kinds, st.sampled_from(["resolve", "resolve", "void", "reopen", "delete", "snooze"])),
        min_size=1,
        max_size=5,
    )
)
def test_exports_come_back_whole(questions):
    folder = Path(tempfile.mkdtemp(dir="."))
    with tracker.Journal(folder / "first.db") as journal:
        for text, (beliefs, outcome), ending in questions:
            times = (datetime(2026, 1, 1, 9, 30, 0, 123) + timedelta(days=3 * step) for step in range(9))
            number = journal.add(text, **beliefs[0], at=next(times), by="20d", tags=text, criteria=text, why=text).id
            for belief in beliefs[1:]:
                journal.update(number, **belief, at=next(times))
            journal.note(number, text)
            if ending in ("resolve", "void", "reopen"):
                journal.resolve(number, "void" if ending == "void" else outcome, note=text)
            if ending in ("reopen", "delete", "snooze"):
                getattr(journal, ending)(number)
        for ending in ("json", "csv"):
            file = journal.export_file(folder / f"all.{ending}")
            with tracker.Journal(folder / f"{ending}.db") as copy:
                copy.import_file(file)
                assert "".join(copy.export(ending)) == "".join(journal.export(ending))
                assert [(q.title, q.brier) for q in copy.questions(status="all")] == [
                    (q.title, q.brier) for q in journal.questions(status="all")
                ]
                for again in (copy.import_file(file), journal.import_file(file)):
                    assert (again.added, again.updated, again.conflicts) == (0, 0, [])


def test_a_second_computer_gains_what_is_new_and_loses_nothing(cli):
    cli("add", "Shared", 50, "--at", "yesterday")
    cli("export", "-o", "one.json")
    cli("add", "Only there", 10, "--db", "second.db")
    cli("import", "one.json", "--db", "second.db")
    cli("edit", 2, "--title", "Renamed", "--db", "second.db")
    for command in ("update 1 80", "note 1 Hm", "resolve 1 yes", "export -o two.json"):
        cli(*command.split())
    assert counts(cli.json("import", "two.json", "--db", "second.db")) == [0, 1, 0, 0]
    shown = cli.json("show", 2, "--db", "second.db")
    assert (shown["title"], shown["probability"], shown["outcome"], len(shown["notes"])) == ("Renamed", 0.8, "yes", 1)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (f'"version": {VERSION}', f'"version": {VERSION + 1}', "newer release"),
        ('"probability":0.5', '"probability":50', "0 to 1"),
        ('"kind":"binary"', '"kind":"range"', "range question"),
        ('"title":"One"', '"title":5', "must be text"),
        ('"asked_on"', '"asked"', "missing or wrong"),
        ('"made_at":"2027', '"made_at":"3031', "out of range"),
        ('"id":1', '"id":1e30', "out of range"),
    ],
)
def test_a_mangled_export_is_refused(cli, write, old, new, cause):
    cli("add", "One", 50)
    assert cause in cli.refuses("import", write(cli("export").replace(old, new)))


def test_formulas_stay_text_in_a_spreadsheet(cli):
    cli("add", "=1+1", "--range", "-5..5", "--why", "@me", "--criteria", "- first", "-t", "+x")
    (row,) = csv.DictReader(io.StringIO(cli("export", "--format", "csv")))
    assert [row[key] for key in ("title", "why", "criteria", "tags", "low")] == [
        "'=1+1",
        "'@me",
        "'- first",
        "'+x",
        "-5.0",
    ]


def test_the_calendar(cli):
    def events():
        return Calendar.from_ical(cli("export", "--format", "ics")).walk("VEVENT")

    cli("add", "One; two, \\n", 50, "--by", "friday", "--criteria", "x\nEND:VEVENT")
    cli("add", "Undated", 50)
    cli("add", "Resolved", 50, "--by", "friday")
    cli("resolve", 3, "no")
    (before,) = events()
    cli("edit", 1, "--by", "2027-02-01")
    (after,) = events()
    assert (after["uid"], after.start, after.end) == (before["uid"], date(2027, 2, 1), date(2027, 2, 2))
    assert after["sequence"] > before["sequence"] and after["summary"].startswith("One; two,")


def test_an_export_replaces_a_file_only_with_force(cli, write):
    cli("add", "One", 50)
    file = write("precious", "out.json")
    assert "--force" in cli.refuses("export", "-o", file)
    assert "--format" in cli.refuses("export", "-o", "out.txt")
    assert "Cannot write" in cli.refuses("export", "-o", "missing/out.json")
    assert file.read_text() == "precious"
    cli("export", "-o", file, "--force")
    assert file.read_text() == cli("export")


def test_the_calendars_sequence_rises_after_an_undo_and_it_is_never_empty(cli):
    def calendar():
        return Calendar.from_ical(cli("export", "--format", "ics"))

    assert calendar().subcomponents
    sequences = []
    for command in ("add One 50 --by friday", "backup old.db", "edit 1 --by 2w", "undo", "redo", "restore old.db"):
        cli(*command.split())
        sequences += [calendar().walk("VEVENT")[0]["sequence"]] * (command != "backup old.db")
    assert sequences == sorted(set(sequences))


@pytest.mark.parametrize("ending", ["json", "csv"])
def test_an_export_comes_back_from_the_last_year_and_into_another_zone(cli, set_zone, ending):
    cli("add", "Far off", 5, "--by", 2999, "--at", "2026-03-01")
    cli("add", "Long ago", 5, "--at", "1900-01-01")
    cli("export", "-o", f"all.{ending}")
    set_zone("America/Los_Angeles")
    cli("import", f"all.{ending}", "--db", "west.db")
    assert cli.json("list", "--db", "west.db") == cli.json("list")


def test_a_file_adds_no_forecast_to_a_resolved_question_and_amends_a_reopened_one(cli, write):
    rows = "id,title,p,created,outcome\n1,A,20,2026-01-01,yes\n"
    cli("import", write(rows))
    later = write(rows + "1,A,99,2026-01-02,\n")
    assert "having more forecasts" in cli.json("import", later)["conflicts"][0]
    assert len(cli.json("show", 1)["forecasts"]) == 1
    cli("reopen", 1)
    cli("import", later)
    assert (len(cli.json("show", 1)["forecasts"]), cli.json("show", 1)["amended"]) == (2, True)


def test_again_on_a_fatebook_choice_whose_options_came_minutes_apart(cli, write):
    rows = [{"option": "A"}, {"option": "B", "p": "0.3", "at": "2026-03-03 09:08:7", "outcome": "NO"}]
    cli("import", write(fatebook(*rows)))
    assert "A 60%, B 30%" in cli("again", 1)
