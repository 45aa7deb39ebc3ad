import re
from collections import Counter
from itertools import islice
from random import Random

import pytest

from tests.support import answer, finish, ledger_of, spawn, terminal
from tracker.practice.answers import next_questions
from tracker.practice.answers import save_answer as save
from tracker.practice.facts import read_facts
from tracker.practice.sampling import sample_questions
from tracker.questions.records import Belief

FACTS = read_facts()


def test_the_table_is_large_and_varied():
    subjects = Counter(fact.topic.subject for fact in FACTS)
    assert len({fact.key for fact in FACTS}) == len(FACTS) >= 800
    assert len(subjects) >= 5 and max(subjects.values()) <= len(FACTS) / 3


def test_no_fact_returns_until_the_rest_are_spent():
    drawn = list(islice(sample_questions([], None, None, Random(1)), 530))
    used = [fact.key for poser in drawn for fact in poser.facts]
    assert len(set(used)) == len(used) == 795
    pairs = [poser for poser in drawn if poser.kind == "binary"]
    assert not any(poser.facts[0].is_near(poser.facts[1]) for poser in pairs)
    assert 0.4 < sum(poser.outcome == "yes" for poser in pairs) / len(pairs) < 0.6


def test_what_is_spent_lasts_from_one_round_to_the_next(tmp_path):
    journal, seen = ledger_of(tmp_path / "practice.db"), []
    for _ in range(sum(fact.topic.subject == "elements" for fact in FACTS)):
        seen.append(next(next_questions(journal, "range", "elements")))
        save(journal, seen[-1], Belief(low=0, high=1))
    assert len(set(seen)) == len(seen)
    assert next(next_questions(journal, "binary", "elements")).facts[0] in [poser.facts[0] for poser in seen]


def test_a_round_on_a_terminal_leaves_the_real_journal_alone(cli, path):
    cli("add", "Real?", 70, "--by", "today")
    before = path.read_bytes()
    with terminal("practice", "--subject", "films") as child:
        answer(child, ("Probability: ", "150"))
        for _ in range(5):
            answer(child, ("Probability: ", "80"), ("80% range: ", "1900-2030"))
            child.expect_exact("Wikidata")  # A long name may part it from "Source:".
        child.expect_exact("5 of 5 ranges held the truth")
        child.expect_exact("All your practice")
    assert (path.read_bytes(), finish(spawn(program="tracker-prompt")).out) == (before, "1 due\n")

    pairs = cli.json("list", "--all", "--kind", "binary", "--practice")
    for question in pairs:
        first, second = re.findall(r": (\d{4})", cli.json("show", question["id"], "--practice")["resolution"]["note"])
        assert question["outcome"] == ("yes" if first > second else "no")
    hits = sum(question["outcome"] == "yes" for question in pairs)
    assert cli.json("--practice", "score")["brier"] == pytest.approx((hits * 0.04 + (5 - hits) * 0.64) / 5)
    assert cli.json("score", "--practice")["finding"]["few_batches"] is None
    assert "75–84%" in cli("calibration", "--practice")


def test_stopping_keeps_what_was_answered(cli, path):
    with terminal("practice", "--kind", "binary") as child:
        answer(child, ("Probability: ", "60"), ("Probability: ", "q"))
    assert (cli.json("score", "--practice")["questions"], path.exists()) == (1, False)


def test_refusals(cli):
    assert "Choose from: land" in cli.refuses("practice", "--subject", "sport")
    assert "--count" in cli.refuses("practice", "--count", 0)
    assert "No practice yet" in cli("score", "--practice")


@pytest.mark.usefixtures("travel")
@pytest.mark.parametrize("command", [(), ("score",)])
def test_the_first_weeks(cli, command):
    cli("add", "Later?", 70, "--by", "2w")
    cli("add", "Sooner?", 70, "--by", "friday")
    assert "first answers are due Fri 8 Jan 2027." in cli.words(*command)
    assert ("tracker ideas" in cli(*command)) == bool(command)


def test_an_answer_may_carry_its_unit_but_not_another():
    people, film = (next(sample_questions([], "range", subject, Random(0))) for subject in ("people", "films"))
    assert people.read("5m..10 million")[3:5] == (5, 10)
    for poser, text in ((people, "5000000..9000000"), (film, "90..99"), (film, "1990-95")):
        with pytest.raises(ValueError, match=r"millions|years|in full"):
            poser.read(text)


@pytest.mark.parametrize("noise", [0.07, 0.6])
def test_players_of_much_and_little_knowledge_are_right_about_three_times_in_four(noise):
    random, rights, outcomes = Random(2), [], []
    for poser in islice(sample_questions([], "binary", None, random, lambda: rights), 200):
        first, second = poser.facts
        outcomes.append(poser.outcome == "yes")
        rights.append((first.rank - second.rank + random.gauss(0, noise) > 0) == outcomes[-1])
    assert 0.65 < sum(rights[30:]) / 170 < 0.85 and 0.4 < sum(outcomes) / 200 < 0.6
