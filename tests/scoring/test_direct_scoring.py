"""A file that is scored directly gives the same answers as importing it, and frames hold those answers."""

import csv
import io
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tracker
from tests.support import SEEDS, finish, spawn
from tracker.formats.reading import Reading
from tracker.formats.source import SourceFile
from tracker.formats.tables.loading import read_table
from tracker.views.as_json import dumps, history_json

pytestmark = pytest.mark.usefixtures("travel")

DAYS = ["", "2026-03-01", "2026-03-02", "2026-07-01 10:30:00", "2026-12-31T23:00:00+02:00", "2027-02-01"]
CELLS = {
    "probability": ["10", "50", "70%", "99.9", "oops"],
    "outcome": ["yes", "no", "", "void", "right", "FALSE"],
    "title": ["A", "a", "B", "Rain by March"],
    "id": ["", "1", "2"],
    "tags": ["", "x", "X; y"],
    "crowd": ["", "40%"],
    **dict.fromkeys(("created", "due", "resolved"), DAYS),
}


def rounded(result):
    return json.loads(dumps(result), parse_float=lambda text: round(float(text), 9))


@settings(max_examples=20 * SEEDS)
@given(
    st.lists(st.sampled_from(list(CELLS)[2:]), unique=True),
    st.lists(st.fixed_dictionaries({name: st.sampled_from(each) for name, each in CELLS.items()}), max_size=25),
    st.sampled_from(["first", "time", "last", "every", "fatebook"]),
    st.sampled_from([{}, {"tags": "x"}, {"not_tags": "y"}, {"search": "rain"}, {"since": "2026-07"}]),
)
def test_the_same_answers_as_importing(columns, rows, method, chosen):
    where = tracker.Filter(**chosen)
    reading = Reading(skip_bad=True, right_means="called-it", false_means="open")
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "file.csv")).open("w", newline="") as file:
            sheet = csv.DictWriter(file, ["probability", "outcome", *columns], extrasaction="ignore")
            sheet.writeheader()
            sheet.writerows(rows)
        with tracker.Journal.from_file(path, reading) as direct, tracker.Journal.from_file(path, reading) as stored:
            stored.questions()
            answers = [
                rounded(
                    [
                        each.score(where, method=method, group="tag"),
                        each.calibration(where, per="month"),
                        history_json(each.history(where)),
                    ]
                )
                for each in (direct, stored)
            ]
    assert answers[0] == answers[1]


@given(st.lists(st.lists(st.text(' ,"\na#\\', max_size=3), max_size=2), max_size=6), st.sampled_from(["\n", "\r\n"]))
@example([[" "], [], ["a"]], "\n")
def test_pandas_and_csv_agree_on_cells_and_lines(rows, ending):
    out = io.StringIO()
    csv.writer(out, lineterminator=ending).writerows([["My sheet"], ["title", "p"], *rows, ["end", "1"]])
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "file.csv")).write_bytes(out.getvalue().encode())
        table = read_table(SourceFile(path, Reading()))
    filled = [[cell.strip() for cell in [*row, "", ""][:2]] for row in rows if "".join(row).strip()]
    assert list(map(list, zip(*table.columns, strict=True))) == [*filled, ["end", "1"]]
    assert table.line_of(len(filled)) == out.getvalue().count("\n")


def test_scoring_a_plain_file_loads_no_database(write, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    _, out, imports = finish(spawn("score", "--file", write("p,outcome\n0.8,1\n0.3,0\n")))
    assert "0.065" in out and "pandas" in imports and "sqlalchemy" not in imports


def test_frames_of_results(write):
    with tracker.Journal.from_file(write("p,outcome,date\n0.8,1,2026-01-05\n0.3,0,2026-02-05\n")) as journal:
        buckets, points = journal.calibration().to_frame(), journal.history().to_frame()
        assert buckets.query("count > 0")[["center", "observed"]].to_numpy().tolist() == [[0.3, 0], [0.8, 1]]
        assert journal.calibration(per="month").to_frame()["period"].unique().tolist() == ["2026-01", "2026-02"]
    assert points["running_brier"].tolist() == pytest.approx([0.04, 0.065])
    assert str(points["resolved_at"][1]) == "2026-02-05 00:00:00+00:00"


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize(
    "last", ["0.5,1", "0.5,1\n\n,\n", "o.5,1", ",1", "-0.5,1", "0.5,maybe", "0.5,1,2", "170.5,1", "inf,1"]
)
def test_parsing_numbers_at_once_changes_no_score_and_no_message(cli, write, scale, last):
    rows = [f"{scale * (at + 1) / 400:.4f},{at % 2}" for at in range(5, 305)]
    results = []
    for first in (f"{scale / 2},1", f"+{scale / 2},1"):  # A plus sign sends the column the slow way.
        write("\n".join(["A title", "p,outcome", first, *rows, last.replace("0.5", str(scale / 2))]))
        results.append(cli.attempt("score", "--file", "file.csv", "--json"))
    assert results[0] == results[1]
    assert results[0].status == 0 or "Line 304" in results[0].err
