from functools import partial

import pytest


@pytest.fixture
def pair(cli):
    """Two journals that sync by themselves through one folder, and share one question."""

    def run(name, line, how=cli.json):
        return how(*line.split(), "--db", f"{name}.db")

    run("a", "add Rain? 70 --by today")
    for name in "ab":
        run(name, "sync folder")
    return partial(run, "a"), partial(run, "b")
