import pytest

from tests.support import jot


@pytest.fixture
def inbox(cli, travel):
    """Writes the file, and gives what a script's `tracker inbox` then says."""
    jot("")
    cli("inbox", "inbox.md")

    def take(text):
        jot(text)
        result = cli.json("inbox")
        return [each["title"] for each in result["added"]], [each["reason"] for each in result["waiting"]]

    return take
