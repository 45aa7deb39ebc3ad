"""The manual's examples run, and print what it says they print."""

import doctest
import os
import re
import shlex
import shutil
import subprocess

import pytest

from tests.manual import COMMANDS, DOCS, reference
from tests.support import BIN, ROOT

pytestmark = pytest.mark.usefixtures("travel")
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_commands_in_the_manual(cli, write, page):
    write("".join(blocks(page, "csv")), "forecasts.csv")
    write("".join(blocks(page, "markdown")), "2027.md")
    if page.name in ("safety.md", "report.md"):
        cli("add", "Something to keep", 50)
    for command, shown in re.findall(
        r"^\$ tracker(.*)\n((?:[^$].*\n|\n)*?)(?=\$|\Z)", "".join(blocks(page, "console")), re.M
    ):
        printed = cli(*shlex.split(command))
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE), (
            printed
        )


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_in_the_manual(page, write):
    write("".join(blocks(page, "csv")), "forecasts.csv")
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_in_help(cli, write, name):
    write("question,probability,outcome\nOld,0.7,yes\n", "forecasts.csv")
    for command in ("add Rain? 70 -t work", "add Snow? 10", "resolve 2 no"):
        cli(*command.split())
    examples = re.findall(r"^    tracker (.*)", cli(name, "--help"), re.M)
    assert any(example.startswith(name) for example in examples)
    for example in examples:
        status, _, err = cli.attempt(*shlex.split(example))
        assert status == 0 or f"{name} needs a terminal" in err


def test_the_reference_is_current():
    assert (DOCS / "commands.md").read_text(encoding="utf-8") == reference(), "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w/.]+)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / name).read_bytes().lower()
        assert not anchor or f"# {anchor.replace('-', ' ')}".encode() in text


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_function_that_forecasts_a_command(cli, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (function,) = blocks(DOCS / "scripting.md", "bash")
    script = f"{function}\nforecast 80 echo hello; forecast oops echo never; forecast 30 sh -c 'exit 3'"
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    done = subprocess.run([shell, "-c", script], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (3, "hello\n")
    assert [(cli.json("show", each)["probability"], cli.json("show", each)["outcome"]) for each in (1, 2)] == [
        (0.8, "yes"),
        (0.3, "no"),
    ]


def test_the_manuals_table_of_wordings(cli):
    rows = re.findall(r"(?m)^\| (I .*) \| (\d+)% \|$", (DOCS / "conclusions.md").read_text(encoding="utf-8"))
    assert len(rows) == 3
    assert [cli.json("add", title, 50)["adjusted"] for title, _ in rows] == [int(worth) / 100 for _, worth in rows]
