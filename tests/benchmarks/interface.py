"""Times the Python interface in one process, and prints the seconds as JSON for `speed` to report."""

import json
import sqlite3
import sys
import timeit
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import tracker


def best(work, repeat=5):
    return min(timeit.repeat(work, number=1, repeat=repeat))


def time_evaluate():
    random = np.random.default_rng(0)
    for size in (500, 100_000, 1_000_000):
        chances = random.random(size)
        yield size, best(partial(tracker.evaluate, chances, random.random(size) < chances), 50 if size == 500 else 7)


def time_journal(path):
    with tracker.Journal(path) as journal:
        ids = []
        yield "add", best(lambda: ids.append(journal.add("Will it rain?", 0.7).id))
        yield "resolve", best(lambda: journal.resolve(ids.pop(), "yes"))
        yield "questions", best(lambda: journal.questions(limit=50))
        yield "score", best(journal.score)
        yield "track_record", best(partial(journal.track_record, journal.questions(limit=1)[0]))
        yield "recap", best(journal.recap)
        yield "ideas", best(journal.ideas)
        yield "to_frame", best(journal.to_frame, 2)
    yield "from_file(...).score", best(lambda: tracker.Journal.from_file(Path(path).with_name("pairs.csv")).score(), 2)
    joined = (
        "questions JOIN forecasts AS f ON f.question_id = questions.id LEFT JOIN resolutions AS r USING (question_id)"
    )
    with closing(sqlite3.connect(path)) as database:  # The target for `to_frame` is twice this, at 100,000.
        yield "to_frame's peer, read_sql", best(lambda: pd.read_sql(f"SELECT * FROM {joined}", database), 2)


if __name__ == "__main__":
    print(json.dumps(dict(time_journal(sys.argv[1]) if sys.argv[1:] else time_evaluate())))
