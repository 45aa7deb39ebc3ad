import csv
import io
import tempfile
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


def test_a_score_within_a_transaction_counts_what_that_has_written(path):
    with tracker.Journal(path) as journal, journal.together():
        journal.resolve(journal.add("Café open?", 0.8).id, True)
        assert journal.score(tracker.Filter(search="cafe")).brier == pytest.approx(0.04)
        journal.resolve(journal.add("Rain?", 0.4).id, False)
        assert journal.score().brier == pytest.approx((0.04 + 0.16) / 2)
