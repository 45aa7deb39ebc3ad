"""What needs a real terminal, a real shell, or a close look at the screen."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from rich.cells import cell_len

from tests.support import answer, fatebook, finish, press, spawn, terminal


@pytest.fixture
def due(cli):
    early = ["--at", "3 days ago", "--by", "1d"]
    cli("add", "Rain?", 73, "--why", "Dark clouds", "--criteria", "At my window", *early)
    cli("add", "Flat?", "--option", "Canal=61", "--option", "Mill=29", *early)
    cli("add", "Hours?", "--range", "4..9", *early)


@pytest.mark.usefixtures("due")
def test_review_hides_the_forecast_until_the_answer(cli):
    cli("add", "Idle?", 40, "--at", "2m")
    cli("add", "Fresh?", 40)
    with terminal("review") as child:
        card = press(child, "[q] quit", "y")
        assert "At my window" in card and "73%" not in card and "clouds" not in card
        reveal = press(child, "[q] quit", "2")
        assert all(part in reveal for part in ("73%", "Dark clouds", "0.073")) and "61%" not in reveal
        assert "4..9" not in press(child, "[q] quit", "1")
        answer(child, ("Outcome", "1.5"))
        assert "Idle?" in press(child, "[q] quit", "a")
        press(child, "any other key", " ")
    assert [cli.json("show", number)["outcome"] for number in range(1, 6)] == ["yes", "Mill", 11.5, "ambiguous", None]


@pytest.mark.usefixtures("due")
def test_the_other_keys_of_review(cli):
    with terminal("review") as child:
        for key in "nzt":
            press(child, "[q] quit", key)
        answer(child, ("Note", "Ask Sam"))
        press(child, "[q] quit", "u")
        answer(child, ("Probability", ""))
        press(child, "[q] quit", "u")
        answer(child, ("Probability", "150"), ("Probability", "20"), ("deadline", "2w"))
        press(child, "[s] I don't know yet", "p")
        answer(child, ("Why", ""))
        for key in "sq":
            press(child, "[q] quit", key)
    first = cli.json("show", 1)
    assert (first["status"], first["probability"], first["notes"][0]["text"]) == ("open", 0.2, "Ask Sam")
    assert cli.ids("due") == [3]


@pytest.mark.usefixtures("due")
def test_ctrl_c_in_review_loses_nothing_and_no_lock_is_held(cli):
    with terminal("review", status=130) as child:
        press(child, "[q] quit", "n")
        child.expect_exact("Flat?")
        cli("add", "Meanwhile", 50)
        press(child, "[q] quit", "z")
        child.expect_exact("Something else has changed")
        press(child, "[q] quit", "\x03")
    assert (cli.json("show", 1)["outcome"], cli.ids("list")) == ("no", [2, 3, 4])


def test_in_review_a_digit_never_picks_another_number(cli):
    cli("add", "Rooms?", "--option", "2=30", "--option", "3=40", "--by", "today")
    with terminal("review") as child:
        assert "[b] 2  [c] 3" in press(child, "[q] quit", "c")
        press(child, "any other key", " ")
    assert cli.json("show", 1)["outcome"] == "3"


def test_add_asks_for_each_part_and_again_after_a_bad_answer(cli):
    with terminal("add") as child:
        answer(child, ("Question: ", ""), ("Question: ", "ain?\x01R"), ("Probability: ", "1"), ("1% or 100%", "7:3"))
        answer(
            child,
            ("Deadline", "31 Feb"),
            ("Deadline", "2099-01-01"),
            ("Tags", "Home"),
            ("Why", "Clouds"),
            ("Criteria", ""),
        )
    shown = cli.json("show", 1)
    assert [shown[key] for key in ("title", "probability", "due", "tags")] == ["Rain?", 0.7, "2099-01-01", ["home"]]
    assert shown["forecasts"][0]["why"] == "Clouds"


def test_ctrl_c_in_add_saves_nothing(path):
    with terminal("add", "Rain?", status=130) as child:
        child.expect_exact("Probability: ")
        child.sendintr()
    assert not path.exists()


def test_import_asks_whose_forecasts(cli, write):
    with terminal("import", str(write(fatebook({}, {"by": "Kit", "p": "0.1"})))) as child:
        answer(child, ("Which is you", "Lee"), ("Which is you", "Kit"))
        assert "sheet" not in press(child, "[n] no", "y")
    assert cli.json("show", 1)["probability"] == 0.1


def test_import_shows_progress_while_it_waits(cli, path, write):
    cli("add", "Rain?", 70)
    with closing(sqlite3.connect(path, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")  # Saving cannot end until this lock is released.
        with terminal("import", str(write("title,p\nSnow?,50\n")), "--force") as child:
            child.expect_exact("Saving")
            other_program.rollback()
    assert cli.ids("list") == [1, 2]


@pytest.mark.parametrize("command", ["add", "review", "resolve", "import"])
def test_without_a_terminal_nothing_waits(command):
    with spawn(command, stdin=subprocess.PIPE) as process:
        assert process.wait(timeout=60) == 1


HOSTILE = "\x1b]0;owned\x07\x1b[31m[bold]x[/red]\x9b\u202e"


def test_escape_codes_and_markup_are_shown_as_text(cli, write):
    cli(
        "add", HOSTILE, "--option", f"{HOSTILE}=50", "--option", "B=5", "-t", HOSTILE, "--why", HOSTILE, "--by", "today"
    )
    commands = ["", "list", "due", "resolve 1 \x1b]", "show 1", "list --all", "tags", "show 1 --json", "export", "undo"]
    for screen in [*(cli(*command.split()) for command in commands), cli.refuses("resolve", 1, "\x1b[0m")]:
        assert not set(screen) & set("\x1b\x07\x9b\u202e")
    assert r"\x1b[31m[bold]x[/red]" in cli("show", 1)
    assert cli.json("show", 1)["title"] == HOSTILE


@pytest.mark.parametrize("width", [40, 60, 80])
def test_screens_fit(cli, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    cli("demo", "--keep", "demo.db")
    cli("restore", "demo.db")
    numbers = [
        cli.json("add", title, "--range", "-1000000..1e12", "--by", "today", "-t", title[:60], "--why", title)["id"]
        for title in ("明日は東京で雨が降るでしょうか" * 9, "👩‍👩‍👧 🎉 " * 40, "A very long title " * 40, "x" * 300)
    ]
    commands = [
        "demo",
        "list --all",
        "list --resolved",
        "due",
        "tags",
        "calibration --per month",
        "distribution",
        "score --group horizon",
        "",
    ]
    for command in (*commands, *(f"{verb} {number}" for number in numbers for verb in ("show", "snooze"))):
        assert max(map(cell_len, cli(*command.split()).splitlines())) <= width, command


@pytest.mark.parametrize(("no_color", "has_colour"), [("", True), ("1", False)])
def test_colour(monkeypatch, no_color, has_colour):
    monkeypatch.setenv("NO_COLOR", no_color)
    with terminal("add", "Rain?", "70") as child:
        child.expect_exact("Rain?")
        assert ("\x1b[" in child.before) == has_colour


def test_the_prompt_counts_what_due_lists(cli, path, due):
    cli("snooze", 1)
    assert finish(spawn(program="tracker-prompt")) == (0, "2 due\n", "")
    assert finish(spawn(f"--db={path}x", program="tracker-prompt")) == (0, "", "")
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert finish(spawn(program="tracker-prompt")) == (0, "", "")
    path.write_text("ruined")
    assert finish(spawn(program="tracker-prompt")) == (0, "", "")


def test_the_prompt_loads_only_the_standard_library_and_platformdirs(monkeypatch):
    monkeypatch.delenv("TRACKER_DB")
    script = (
        "import sys; old = set(sys.modules); from tracker.prompt import main; main(); print(*set(sys.modules) - old)"
    )
    loaded = {name.split(".")[0] for name in subprocess.check_output([sys.executable, "-c", script], text=True).split()}
    assert loaded - sys.stdlib_module_names == {"tracker", "platformdirs"}


@pytest.mark.parametrize("command", ["list", "due", "update 1 60", "note 1 Hm", "export"])
def test_a_daily_command_loads_no_library_that_it_can_do_without(cli, monkeypatch, command):
    cli("add", "Rain?", 70)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    status, _, imports = finish(spawn(*command.split()))
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert status == 0 and "sqlalchemy" in loaded
    assert not loaded & {"sqlalchemy.orm", "alembic", "numpy", "pandas", "matplotlib", "rich.console", "jinja2"}


SHELLS = {
    "bash": (["--norc"], 'eval "$(_TRACKER_COMPLETE=source_bash tracker)"'),
    "zsh": (["-f"], 'autoload -Uz compinit; compinit -u; eval "$(_TRACKER_COMPLETE=source_zsh tracker)"'),
    "fish": (["--no-config"], "env _TRACKER_COMPLETE=source_fish tracker | source"),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_completion_in_a_real_shell(cli, tmp_path, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    cli("add", "Umbrella \\$(touch ran) `touch ran` it's [/x]", 70, "-t", "weather")
    cli("add", "Second", 70)
    options, setup = SHELLS[shell]
    with terminal(*options, program=shell) as child:
        child.sendline(f"{setup}; echo READY$HOME")
        child.expect_exact("READY/")
        child.send("tracker lis\t-t wea\t\n")
        child.expect_exact("#1")
        child.send("tracker resolve \t\t")
        child.expect(r"1\s+2" if shell == "bash" else "Umbrella")
        child.send("\x15exit 0\n")
    assert not (tmp_path / "ran").exists()


@pytest.mark.usefixtures("due")
def test_a_late_question_is_a_no_and_a_new_question_in_one_step(cli):
    with terminal("review") as child:
        assert "[l] it is late" in press(child, "[q] quit", "l")
        answer(child, ("New deadline", "2099-01-01"), ("Probability", "55"))
        press(child, "[q] quit", "q")
    fresh = cli.json("show", 4)
    assert (cli.json("show", 1)["outcome"], fresh["probability"], fresh["due"]) == ("no", 0.55, "2099-01-01")
    cli("undo")
    assert cli.ids("list", "--all") == [1, 2, 3]


@pytest.mark.parametrize("library", ["", *map(str, Path("/usr/lib").glob("*/libedit.so.2"))])
def test_review_keeps_the_first_digit_under_any_line_editor(cli, monkeypatch, library):
    cli("add", "How many?", "--range", "4..9", "--by", "today")
    monkeypatch.setenv("LD_PRELOAD", library)
    with terminal("review") as child:
        press(child, "[q] quit", "1")
        answer(child, ("Outcome", "25"))
        press(child, "any other key", " ")
    assert cli.json("show", 1)["outcome"] == 125


def test_review_never_answers_the_question_of_a_file_that_took_the_journals_place(cli, path, tmp_path):
    for journal, title in ((path, "Mine?"), ("other.db", "Theirs?")):
        cli("add", title, 50, "--by", "today", "--db", journal)
    with terminal("review") as child:
        child.expect_exact("Mine?")
        (tmp_path / "other.db").replace(path)
        press(child, "[q] quit", "y")
        child.expect_exact("no longer in the journal")
    assert cli.json("show", 1)["outcome"] is None


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
def test_the_first_tab_of_a_new_zsh_completes(cli):
    cli("add", "Umbrella", 70)
    with terminal("-f", program="zsh") as child:
        child.sendline("tracker --install-completion; source ~/.zshrc; echo READY$HOME")
        child.expect_exact("READY/")
        child.send("tracker lis\t\n")
        child.expect_exact("Umbrella")
        child.sendline("exit 0")


@pytest.mark.parametrize(("deadline", "is_offered"), [("today", True), ("tomorrow", False)])
def test_review_offers_late_from_the_last_day_on(cli, deadline, is_offered):
    cli("add", "Report sent?", 70, "--by", deadline)
    cli("snooze", 1, "today")
    with terminal("review") as child:
        assert ("[l]" in press(child, "[q] quit", "q")) == is_offered
