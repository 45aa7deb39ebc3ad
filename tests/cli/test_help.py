"""Help, and what an unknown command suggests."""

import pytest

from tests.manual import COMMANDS


def test_the_main_help_fits_a_screen_and_names_every_command(cli):
    lines = cli("--help").splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    for page in (cli.words("--help"), cli.words("help")):
        assert [name for name in COMMANDS if name not in page] == []
    assert "--install-completion" in cli("help") and "--not-tag TAG" in cli("help")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help(cli, name):
    page = cli(name, "--help")
    assert page == cli("help", name) and "<" not in page
    assert page.splitlines()[-1] == "Shared options: --db, --practice, --json, --debug."


def test_the_filters_take_one_line(cli):
    assert "Filters: --tag, --not-tag, --search, --since, --until, --kind." in cli("list", "--help").splitlines()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ls", "list"),
        ("rm", "delete"),
        ("done", "resolve"),
        ("new", "add"),
        ("stats", "score"),
        ("reslove", "resolve"),
        ("List", "list"),
    ],
)
def test_an_unknown_command_suggests_the_likely_one(cli, typed, meant):
    for arguments in ([typed], ["help", typed], [typed, "1"]):
        assert f"Did you mean `tracker {meant}`?" in cli.refuses(*arguments)
