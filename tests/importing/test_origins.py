"""A row changes a stored question unasked only if its own file made that question."""

import random

import pytest

from tests.support import SEEDS, press, sql, terminal

pytestmark = pytest.mark.usefixtures("travel")


def held(cli, *keys):
    return [tuple(each[key] for key in keys) for each in sorted(cli.json("list", "--all"), key=lambda each: each["id"])]


def test_last_years_graded_list_leaves_this_years_question_open(cli, write):
    cli("import", write("- I get a raise: 30%\n", "this.md"), "--by", "eoy")
    write("---\ndate: 2026-01-02\n---\n- I get a raise: 30% (happened)\n", "last.md")
    assert "--at" in cli.refuses("import", "last.md")
    cli("import", "last.md", "--at", "2026-01-02")
    assert held(cli, "outcome") == [(None,), ("yes",)]


def test_another_sheets_id_is_another_question(cli, write):
    cli("import", write("id,title,p,outcome,tags\nLON-1,Will it rain,30%,,london\n", "a.csv"))
    cli("import", write("id,title,p,outcome,tags\nPAR-7,Will it rain,80%,yes,paris\n", "b.csv"))
    assert held(cli, "probability", "outcome", "tags") == [(0.3, None, ["london"]), (0.8, "yes", ["paris"])]


def test_a_question_from_the_inbox_is_not_taken_for_an_imported_one(cli, write):
    cli("inbox", write("2027-01-05 08:00 Will it rain 30\n", "inbox.txt"))
    cli("inbox")
    assert cli.json("import", write("title,p,outcome\nWill it rain,30,yes\n"))["in_doubt"] == 1
    cli("import", write("title,p,date\nThe shop opens,30,2027-01-05\n", "b.csv"), "--prefer-file")
    assert held(cli, "title", "outcome") == [("Will it rain", None), ("The shop opens", None)]


def test_a_copy_is_confirmed_once_with_one_key(cli, write):
    cli("import", write("title,p,outcome\nPond,20,\nGate,70,\n"))
    write("title,p,outcome\nPond,20,no\nGate,70,\n", "copy.csv")
    with terminal("import", "copy.csv") as child:
        assert any("Pond" in line and "#1 Pond" in line for line in press(child, "[g] go", "a").splitlines())
        assert "open → resolved NO" in press(child, "[n] no", "y")
    assert cli.json("import", write("title,p,outcome\nPond,20,no\nGate,70,yes\n", "copy.csv"))["updated"] == 1
    assert held(cli, "outcome") == [("no",), ("yes",)]


def test_paths_stay_out_of_exports_and_sync(cli, write, tmp_path):
    cli("import", write("title,p\nPond,20\n", "secret-name.csv"))
    cli("sync", "folder", "--force")
    assert sql(cli.path, "SELECT path FROM imported_rows") == [(str(tmp_path / "secret-name.csv"),)]
    shared = [
        cli("export"),
        cli("export", "--format", "csv"),
        *map(str, map(type(tmp_path).read_bytes, tmp_path.glob("folder/*.*"))),
    ]
    assert len(shared) > 2 and not any("secret-name" in text for text in shared)


def test_undo_forgets_the_pairing(cli, write):
    cli("add", "Pond", 20)
    cli("import", write("title,p,outcome\nPond,20,no\n"), "--prefer-file")
    cli("undo")
    assert cli.json("import", "file.csv")["in_doubt"] == 1


def test_a_long_preview_is_paged_and_can_be_declined(cli, write):
    write("".join(f"- Question {chr(97 + at)}: 50%\n" for at in range(20)) + "\nThat is all.\n", "list.md")
    with terminal("import", "list.md", status=1) as child:
        assert "Question t" not in press(child, "[n] no", " ")
        press(child, "[n] no", " ")
        assert "That is all." in press(child, "[n] no", "n")
    assert not cli.path.exists()


@pytest.mark.parametrize("seed", range(6 * SEEDS))
def test_an_outcome_lands_only_on_a_question_that_its_row_made(cli, write, travel, seed):
    chance, titles = random.Random(seed), ["Will it rain", "I get a raise", "The bus is late"]
    files = {}
    for name in ("a.csv", "b.csv", "c.csv", "d.csv"):
        day, has_ids = chance.choice(["", "2027-01-05", "2027-01-06"]), chance.random() < 0.5
        files[name] = [
            [str(at) if has_ids else "", title, chance.choice(["30%", "80%"]), "", day]
            for at, title in enumerate(chance.choices(titles, k=3))
        ]
    origins, lines = {}, []
    for step in range(18):
        travel(f"2027-01-06T13:{step:02}Z")
        origin = chance.choice([*files, *files, "typed", "inbox"])
        if origin == "typed":
            cli("add", chance.choice(titles), chance.choice([30, 80]))
        elif origin == "inbox":
            lines.append(f"2027-01-06 12:{step:02} {chance.choice(titles)} {chance.choice([30, 80])}\n")
            cli("inbox", write("".join(lines), "inbox.txt"))
            cli("inbox")
        else:
            rows = files[origin]
            chance.shuffle(rows)
            rows[0][3] = rows[0][3] or chance.choice(["", "yes", "no"])
            text = "id,title,p,outcome,date\n" + "".join(",".join(row) + "\n" for row in rows)
            cli("import", write(text, origin), *chance.choice([[], ["--new"]]))
        for number, title, probability, outcome in held(cli, "id", "title", "probability", "outcome"):
            own_rows = files.get(origins.setdefault(number, origin), [])
            assert not outcome or [title, f"{probability:.0%}", outcome] in [row[1:4] for row in own_rows]


def test_a_namesake_does_not_take_an_outcome_by_its_old_probability(cli, write):
    text = "## NYC\n- Permits up: {}\n## California\n- Permits up: {}\n"
    cli("import", write(text.format("50%", "60%"), "a.md"))
    assert cli.json("import", write(text.format("60% (happened)", "70%"), "a.md"))["in_doubt"] == 2
    assert held(cli, "outcome") == [(None,), (None,)]
