import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import tracker
from tests.support import SEEDS, content, ledger_of
from tracker.journal.writes import undo_or_redo

ids = st.integers(1, 5)
chances = st.floats(0.001, 0.45).map("{:.17f}".format)
words = st.sampled_from(["a", "b", "[1]", "null", "é 東京", '"quoted"', "1e3"])
beliefs = st.one_of(
    st.tuples(chances),
    st.tuples(st.just("--option"), chances.map("A={}".format), st.just("--option"), chances.map("B={}".format)),
    st.tuples(st.just("--range"), chances.map("{}..9".format)),
)
commands = st.one_of(
    st.builds(lambda word, belief: ("add", word, *belief, "-t", "a"), words, beliefs),
    st.builds(lambda verb, number, belief: (verb, number, *belief), st.sampled_from(["update", "again"]), ids, beliefs),
    st.tuples(st.just("resolve"), ids, st.sampled_from(["yes", "A", "0.1234567890123456789", "void"])),
    st.tuples(st.sampled_from(["reopen", "delete", "snooze"]), ids),
    st.tuples(st.just("edit"), ids, st.sampled_from(["--title", "--tag", "--untag", "--criteria"]), words),
    st.tuples(st.just("edit"), ids, st.sampled_from([("--probability=33"), "--option=B=7", "--by=2w"])),
    st.tuples(st.just("note"), ids, words),
    st.tuples(st.just("tags"), st.just("--rename"), words, words),
    st.tuples(st.just("import"), st.sampled_from(["open.csv", "later.csv"])),
)


def test_undoing_everything_gives_the_start_and_redoing_it_the_end(cli, write):
    write("title,p,outcome\nOne,31.4159,\nTwo,20,\n", "open.csv")
    write("title,p,outcome\nOne,31.4159,yes\nThree,20,no\n", "later.csv")

    class Journal(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.path = Path(tempfile.mkdtemp(dir=".")) / "journal.db"
            self.run("add", "First", 50)
            self.states, self.undone, self.uids = [content(self.path)], [], {}

        def run(self, *arguments):
            result = cli.attempt("--db", self.path, *arguments)
            assert "unexpected" not in result.err and "damaged" not in result.err
            return result.status

        @rule(command=commands)
        def change(self, command):
            status, now = self.run(*command), content(self.path)
            if now != self.states[-1]:
                assert status == 0
                self.states.append(now)
                self.undone.clear()
            for number, *_, uid in now["questions"]:
                assert self.uids.setdefault(number, uid) == uid

        @rule()
        def undo(self):
            if len(self.states) > 1:
                self.run("undo")
                self.undone.append(self.states.pop())
                assert content(self.path) == self.states[-1]

        @rule()
        def redo(self):
            assert (self.run("redo") == 0) == bool(self.undone)
            with suppress(IndexError):
                self.states.append(self.undone.pop())
            assert content(self.path) == self.states[-1]

        def teardown(self):
            steps = len(self.states) - 1
            for move in (self.undo, self.redo):
                for _ in range(steps):
                    move()

        @rule(several=st.lists(commands, min_size=3, max_size=6))
        def changes(self, several):
            for command in several:
                self.change(command)

    run_state_machine_as_test(Journal, settings=settings(max_examples=7 * SEEDS, stateful_step_count=12))


def test_each_step_says_what_it_did(cli):
    cli("add", "Rain?", 70)
    cli("resolve", 1, "yes")
    assert cli("undo") == 'Undid: resolve #1 "Rain?"\n'
    assert cli("undo") == 'Undid: add #1 "Rain?"\n'
    assert "nothing to undo" in cli.refuses("undo")
    assert cli("redo") == 'Redid: add #1 "Rain?"\n'


@pytest.mark.parametrize("command", ["delete 2", "undo", "restore one.db"])
def test_an_id_is_never_given_to_another_question(cli, command):
    cli("add", "One", 10)
    cli("backup", "one.db")
    cli("add", "Two", 20)
    cli(*command.split())
    assert cli.json("add", "Three", 30)["id"] == 3


def test_a_correction_keeps_the_old_value(cli, travel):
    cli("add", "Rian by Friday?", 7, "-t", "a")
    cli("edit", 1, "--title", "Rain?", "--probability", 70, "--by", "none", "--tag", "B", "--untag", "a")
    shown = cli.json("show", 1)
    assert {each["field"]: (each["old"], each["new"]) for each in shown["corrections"]} == {
        "title": ("Rian by Friday?", "Rain?"),
        "deadline": ("Fri 8 Jan 2027", None),
        "forecast": ("7%", "70%"),
        "tags": ("a", "b"),
    }
    assert [each["probability"] for each in shown["forecasts"]] == [0.7]
    assert "what to change" in cli.refuses("edit", 1)
    assert "no tag" in cli.refuses("edit", 1, "--untag", "a")


def test_tags_are_listed_and_merged(cli):
    cli("add", "One #job #work", 80)
    cli("add", "Two #Job", 50)
    cli("resolve", 1, "yes")
    assert cli.json("tags", "--rename", "JOB", "work")["questions"] == 2
    (tag,) = cli.json("tags")
    assert [tag[key] for key in ("name", "total", "questions", "brier")] == pytest.approx(["work", 2, 1, 0.04])


def test_purge_is_rid_of_deleted_text(cli, tmp_path):
    cli("add", "A secret plan", 50, "--why", "secret reason")
    cli("add", "Kept", 50)
    cli("backup")
    cli("report")
    cli("delete", 1)
    assert "--force" in cli.refuses("purge")
    cli("purge", "--force")
    assert [file for file in tmp_path.rglob("*") if file.is_file() and b"secret" in file.read_bytes()] == []
    assert (cli.ids("list"), len(cli.json("doctor")["backups"])) == ([2], 1)


def test_undoing_an_edit_that_changed_nothing_spares_the_next_write(cli):
    ledger = ledger_of(cli.path)
    with tracker.Journal(ledger) as journal:
        journal.edit(journal.add("Mine", 0.5).id, title="Mine")
        cli("add", "Someone else's", 50)
        with pytest.raises(tracker.TrackerError):
            undo_or_redo(ledger, undone=False, only=ledger.last_step)
    assert cli.ids("list") == [1, 2]


def test_several_writes_can_be_one_step(cli):
    cli("add", "One", 10)
    with tracker.Journal() as journal:
        with suppress(tracker.TrackerError), journal.together():
            journal.resolve(1, "yes")
            journal.resolve(2, "yes")
        assert cli.ids("list") == [1]
        with journal.together("both"):
            journal.resolve(1, "no")
            journal.again(1)
    assert (cli.ids("list"), cli("undo"), cli.ids("list", "--all")) == ([2], "Undid: both\n", [1])


def test_writes_that_are_one_step_can_start_the_journal(cli):
    with tracker.Journal() as journal, journal.together():
        journal.add("One", 0.1)
    assert cli.ids("list") == [1]
