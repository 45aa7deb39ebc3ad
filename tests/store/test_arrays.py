import csv
import io
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import tracker

probabilities = st.one_of(st.integers(0, 10**6).map(lambda millionths: millionths / 10**6), st.floats(0, 1))


@given(st.lists(st.tuples(probabilities, st.none() | probabilities), min_size=1, max_size=6))
@example([(0.1 + 0.2, None), (0.3, 0.1 + 0.2), (1e-7, None), (0.9999995, None), (0, None), (1, 1), (5e-324, None)])
def test_every_digit_of_a_probability_reaches_a_frame_and_a_sheet(forecasts):
    with tempfile.TemporaryDirectory() as folder, tracker.Journal(Path(folder, "journal.db")) as journal:
        with journal.together():
            for probability, crowd in forecasts:
                journal.add("Rain?", probability, crowd=crowd)
        frame, sheet = journal.to_frame(), list(csv.DictReader(io.StringIO("".join(journal.export("csv")))))
    assert frame["probability"].tolist() == [probability for probability, _ in forecasts]
    assert [(float(row["probability"]), float(row["crowd"]) if row["crowd"] else None) for row in sheet] == forecasts


def test_a_command_scores_the_questions_that_a_search_finds(cli):
    """The search calls back into Python, from the thread that reads."""
    for number, (title, chance, outcome) in enumerate([("Café open?", 80, "yes"), ("Rain?", 40, "no")], 1):
        cli("add", title, chance)
        cli("resolve", number, outcome)
    assert cli.json("score", "--search", "cafe")["brier"] == pytest.approx(0.04)
    assert cli.json("score")["brier"] == pytest.approx((0.04 + 0.16) / 2)


def test_a_program_can_score_as_it_exits(cli):
    cli("add", "Rain?", 50)
    cli("resolve", 1, "yes")
    script = "import atexit, tracker; atexit.register(lambda: print(tracker.Journal().score().brier))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0.25\n"


def test_a_journal_in_memory_refuses_another_thread_rather_than_misread(write):
    with tracker.Journal.from_file(write("p,outcome\n0.8,1\n")) as journal, ThreadPoolExecutor(1) as other:
        assert len(journal.to_frame()) == 1
        with pytest.raises(Exception, match="same thread"):
            other.submit(journal.to_frame).result()
