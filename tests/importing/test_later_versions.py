"""Importing a sheet, and then a later version of it."""

import pytest

from tests.support import counts

pytestmark = pytest.mark.usefixtures("travel")


def test_a_dry_run_shows_the_first_rows_and_changes_nothing(cli, write):
    screen = cli.words("import", write("claim,chance,deadline\nRain,70,2027-02-01\n"), "--dry-run")
    assert "title ← claim" in screen and "70%, asked Wed 6 Jan 2027, due Mon 1 Feb 2027, open" in screen
    assert not cli.path.exists()


def test_a_later_version_adds_what_is_new_and_the_journal_stays(cli, write, travel):
    rows = "title,p,outcome\nSame,10,\nSame,20,\nEdited,30,\nDeleted,40,\nDisputed,50,\nReopened,60,yes\n"
    cli("import", write(rows))
    travel("2027-01-07T12:00Z")
    for command in ("update 2 25", "edit 3 --title New --probability 35", "delete 4", "resolve 5 no", "reopen 6"):
        cli(*command.split())
    before = cli("export")
    assert counts(cli.json("import", write(rows))) == [0, 0, 6, 0]

    result = cli.json("import", write(rows.replace("20,", "20,yes").replace("50,", "50,yes") + "Same,70,\n"))
    assert counts(result) == [1, 1, 5, 0]
    assert [conflict[:2] for conflict in result["conflicts"]] == ["#3", "#5", "#6"]
    assert [cli.json("show", number)["outcome"] for number in (1, 2, 5, 6)] == [None, "yes", "no", None]
    assert [each["uncounted"] for each in cli.json("show", 2)["forecasts"]] == [None, None]
    cli("undo")
    assert cli("export") == before


def test_rows_with_one_title_may_be_moved_and_added_to(cli, write):
    cli("import", write("title,p,outcome,notes\nGym,70,yes,\nGym,60,,\nSwim,10,,\n"))
    later = write("title,p,outcome,notes\nGym,90,,\nGym,70,yes,\nGym,60,no,Too tired\nSwim,80,yes,\n")
    assert counts(cli.json("import", later)) == [1, 1, 1, 0]
    found = sorted((each["id"], each["probability"], each["outcome"]) for each in cli.json("list", "--all"))
    assert found == [(1, 0.7, "yes"), (2, 0.6, "no"), (3, 0.1, None), (4, 0.9, None)]
    assert cli.json("show", 2)["notes"][0]["text"] == "Too tired"
    assert counts(cli.json("import", later)) == [0, 0, 3, 0]


def test_fixing_a_skipped_row_adds_its_forecast(cli, write):
    rows = "id,title,p,created,tags\n1,A,6o,2026-03-01,\n1,A,80,2026-03-11,a\n1,A,90,2026-03-12,b\n"
    cli("import", write(rows), "--skip-bad")
    assert cli.json("import", write(rows.replace("6o", "60")))["in_doubt"] == 1  # Its first probability differs.
    cli("import", "file.csv", "--prefer-file")
    shown = cli.json("show", 1)
    assert [(each["probability"], each["made_at"][8:10]) for each in shown["forecasts"]] == [
        (0.6, "01"),
        (0.8, "11"),
        (0.9, "12"),
    ]
    assert shown["tags"] == ["a", "b"]


def test_a_new_row_never_changes_how_an_old_one_is_known(cli, write):
    rows = "title,p,created\nA,60,2026-03-01 00:00\n"
    cli("import", write(rows))
    assert counts(cli.json("import", write(rows + "B,70,2026-03-02 09:30\n"))) == [1, 0, 1, 0]


def test_a_title_alone_does_not_carry_an_outcome_to_another_forecast(cli, write):
    cli("import", write("title,p,outcome,due\nPromoted,90,,2025-12-31\n"))
    result = cli.json("import", write("title,p,outcome,due\nPromoted,10,no,2026-12-31\n"))
    assert (result["in_doubt"], result["updated"], cli.json("show", 1)["outcome"]) == (1, 0, None)


def test_importing_again_from_another_time_zone_adds_nothing(cli, write, set_zone):
    rows = "id,title,p,created\n1,A,20,2026-01-01\n1,A,60,2026-07-01\n"
    cli("import", write(rows))
    set_zone("America/New_York")
    assert counts(cli.json("import", write(rows))) == [0, 0, 1, 0]
    assert counts(cli.json("import", write(rows + "1,A,80,2026-08-01\n"))) == [0, 1, 0, 0]
    assert [each["probability"] for each in cli.json("show", 1)["forecasts"]] == [0.2, 0.6, 0.8]


def test_an_undone_import_can_be_made_again(cli, write):
    cli("import", write("title,p\nA,20\n"))
    cli("undo")
    assert counts(cli.json("import", "file.csv")) == [1, 0, 0, 0]
