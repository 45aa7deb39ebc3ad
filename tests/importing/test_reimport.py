"""A sheet that comes back sorted, mended or added to."""

import pytest

from tests.support import counts, fatebook

pytestmark = pytest.mark.usefixtures("travel")


def both(cli, write, header, first, second, *options):
    cli("import", write(f"{header}\n{first}\n"))
    return cli.json("import", write(f"{header}\n{second}\n"), *options)


def outcomes(cli):
    return [each["outcome"] for each in sorted(cli.json("list", "--all"), key=lambda each: each["id"])]


@pytest.mark.parametrize(
    ("column", "one", "other"),
    [
        ("notes", "first team", "reserves"),
        ("due", "2026-12-20", "2026-12-27"),
        ("tags", "a", "b"),
        ("crowd", "20", "30"),
    ],
)
def test_sorting_never_swaps_outcomes(cli, write, column, one, other):
    both(
        cli,
        write,
        f"title,p,outcome,{column}",
        f"Win?,50,,{one}\nWin?,50,,{other}",
        f"Win?,50,no,{other}\nWin?,50,yes,{one}",
    )
    assert outcomes(cli) == ["yes", "no"]


def test_a_new_week_above_the_old_one(cli, write):
    both(cli, write, "title,p,outcome,due", "Swim?,70,,2026-12-20", "Swim?,70,no,2026-12-27\nSwim?,70,yes,2026-12-20")
    assert outcomes(cli) == ["yes", "no"]
    assert counts(cli.json("import", "file.csv")) == [0, 0, 2, 0]


def test_rows_in_doubt_are_listed_and_change_nothing(cli, write):
    result = both(cli, write, "title,p,outcome,notes", "Win?,50,,first\nWin?,50,,second", "Win?,50,no,\nWin?,50,yes,")
    assert (outcomes(cli), result["in_doubt"]) == ([None, None], 2)
    cli("import", write("title,p\nTwin,60\nTwin,60\n"))
    cli("update", 4, 90)
    assert cli.json("import", write("title,p,outcome\nTwin,60,yes\nTwin,60,\n"))["in_doubt"] == 2
    assert outcomes(cli) == [None] * 4


def test_a_changed_title_is_in_doubt_until_you_say(cli, write):
    header, mended = "id,title,p,outcome,date,due", "1,Is the bus late?,30,no,2026-11-02,2026-11-03"
    assert counts(both(cli, write, header, "1,Is the bsu late?,30,,2026-11-02,", mended)) == [0, 0, 0, 0]
    assert counts(cli.json("import", "file.csv", "--prefer-file")) == [0, 1, 0, 0]
    assert [cli.json("show", 1)[key] for key in ("title", "outcome", "due")] == ["Is the bus late?", "no", "2026-11-03"]
    assert counts(cli.json("import", "file.csv")) == [0, 0, 1, 0]
    assert cli.json("import", write(f"{header}\n1,Will it snow?,30,,2026-11-02,\n"), "--new")["added"] == 1


def test_a_conflict_waits_for_the_option(cli, write):
    header = "id,title,p,outcome,date,tags"
    assert both(cli, write, header, "1,A,30,yes,2026-11-02,a", "1,A,30,no,2026-11-02,b")["conflicts"]
    assert [cli.json("show", 1)[key] for key in ("outcome", "tags")] == ["yes", ["b"]]
    assert cli.json("import", write(f"{header}\n1,A,40,no,2026-11-02,b\n"))["in_doubt"] == 1
    assert cli.json("show", 1)["probability"] == 0.3
    assert cli.json("import", "file.csv", "--prefer-file")["conflicts"] == []
    assert [cli.json("show", 1)[key] for key in ("probability", "outcome", "amended")] == [0.4, "no", True]


def test_a_second_sheet_that_repeats_a_title_is_not_lost_in_silence(cli, write):
    assert counts(both(cli, write, "title,p", "Promoted,40", "Promoted,40\nMoved,10")) == [1, 0, 1, 0]
    assert cli.json("import", write("title,p\nPromoted,90\n"))["doubts"][0]["candidates"][0]["id"] == 1
    assert cli.json("import", "file.csv", "--new")["added"] == 1
    assert counts(cli.json("import", "file.csv")) == [0, 0, 1, 0]


def test_an_undated_outcome_leaves_the_last_forecast_its_weight(cli, write):
    rows = "id,title,p,date,outcome\n1,A,20,2026-12-27,\n1,A,80,2027-01-01,yes\n"
    cli("import", write(rows))
    assert cli.json("score")["time_brier"] == pytest.approx((5 * 0.64 + 5.5 * 0.04) / 10.5)


def test_an_unticked_box_before_the_deadline_is_asked_about(cli, write):
    file = write("title,p,outcome,due\nA,70,FALSE,2027-06-01\nB,70,FALSE,2026-06-01\n")
    assert "--false-means" in cli.refuses("import", file)
    cli("import", file, "--false-means", "open")
    assert outcomes(cli) == [None, "no"]


def test_an_unticked_box_whose_deadline_is_not_in_the_sheet(cli, write):
    assert "--false-means" in cli.refuses("import", write("title,p,outcome\nRain by March,30,FALSE\n"))
    assert "--false-means" in cli.refuses("import", write("title,p,outcome\nRain,30,FALSE\n"), "--by", "eoy")
    cli("import", "file.csv", "--by", "eoy", "--false-means", "open")
    assert "--false-means" in cli.refuses("import", "file.csv") and outcomes(cli) == [None]


def test_a_changed_number_is_no_typo(cli, write):
    rows = "1,Bitcoin above 100k,30,,2026-11-02", "1,Bitcoin above 150k,30,no,2026-11-02"
    assert counts(both(cli, write, "id,title,p,outcome,date", *rows)) == [0, 0, 0, 0]
    assert cli.json("import", "file.csv", "--prefer-file")["remarks"][0].startswith("Corrected from the file")
    assert counts(cli.json("import", "file.csv")) == [0, 0, 1, 0] and outcomes(cli) == ["no"]


def test_headers_by_their_parts(cli, write):
    file = write("open_date,description,predicted_prob,actual_outcome,expiry\n2026-07-28,A,0.55,0,2026-08-01\n")
    cli("import", file, "--map", "created=")
    result = cli.json("import", file)
    assert result["added"] == 0
    assert list(result["columns"]) == ["title", "probability", "outcome", "created", "due"]


def test_one_refusal_has_every_cause_and_the_whole_command(cli, write):
    file = write(",".join(f"c{n}" for n in range(15)) + ",date\n" + "1," * 15 + "03/04/2026\n")
    causes, _, command = cli.refuses("import", file).rstrip().rpartition("\n")
    assert '"c14"' in causes
    assert command == f"Run: tracker import {file} --map probability=COLUMN --map title=COLUMN --dates ORDER"


def test_map_joins_ids(cli, write):
    file = write("a,b,title,p,date\n1,1,X,20,2026-01-01\n1,2,X,30,2026-01-01\n1,1,X,40,2026-01-02\n")
    assert cli.json("import", file, "--map", "id=a,b")["added"] == 2


def test_fatebook_as_its_own_code_writes_it(cli, write):
    rows = [{"due": "2026-04-04 11:00:0", "resolved": "2030-01-01 00:00:0"}, {"by": "", "p": ""}]
    cli("import", write(fatebook(*rows)))
    assert [cli.json("show", 1)[key] for key in ("due", "outcome")] == ["2026-04-05", "yes"]
    assert counts(cli.json("import", write(fatebook(rows[0] | {"title": "Wet?"})))) == [0, 1, 0, 0]
    options = (
        {"title": "Flat", "option": name, "p": "0.3", "outcome": "NO", "asked": "2026-03-01 00:00:0"} for name in "AB"
    )
    cli("import", write(fatebook(*options, without=["Your Brier score for this question"])))
    assert (cli.json("show", 1)["title"], cli.json("show", 2)["outcome"]) == ("Wet?", "other")


def test_predictionbooks_first_page(cli, write):
    rows = "".join(f"{n},Q{n},70\n" for n in range(100))
    assert "page_size=1000" in cli("import", write(f"uuid,description_with_group,mean_confidence\n{rows}"))


def test_a_value_that_you_replaced_is_no_conflict_and_does_not_come_back(cli, write):
    cli("import", write("title,p,date,due\nRain,30,2026-11-02,2027-02-01\n"))
    cli("edit", 1, "--title", "Snow", "--by", "2027-03-01")
    for options in ((), ("--prefer-file",)):
        assert cli.json("import", "file.csv", *options)["conflicts"] == []
    assert [cli.json("show", 1)[key] for key in ("title", "due")] == ["Snow", "2027-03-01"]
