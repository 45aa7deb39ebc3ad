"""Entries as people type them in a hurry: understood and echoed, or refused with the fix."""

import re
import shlex

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tracker
from tests.support import SEEDS, answer, rows, terminal
from tracker.parsing.numbers import format_percent


@pytest.fixture
def tuesday(travel):
    travel("2026-11-17T12:00Z")


@pytest.mark.usefixtures("tuesday")
@pytest.mark.parametrize(
    ("typed", "title", "chance", "due", "tags"),
    [
        ("Will I go to the gym today 70", "Will I go to the gym today", 0.7, "2026-11-17", []),
        ('70 "Will I go to the gym today?"', "Will I go to the gym today?", 0.7, "2026-11-17", []),
        ('"I finish the report by Friday: 80%"', "I finish the report by Friday", 0.8, "2026-11-20", []),
        ('"Will the PR merge?" 70 percent by next friday +work', "Will the PR merge?", 0.7, "2026-11-27", ["work"]),
        ('"#work Will the PR merge?" 65 --due friday', "Will the PR merge?", 0.65, "2026-11-20", ["work"]),
        ("+work Will the PR merge 65 by friday", "Will the PR merge", 0.65, "2026-11-20", ["work"]),
        ('"Will the PR merge?" 7 in 10 friday', "Will the PR merge?", 0.7, "2026-11-20", []),
        ("Will I score above 70 60", "Will I score above 70", 0.6, None, []),
        ("Will inflation exceed 5% 20%", "Will inflation exceed 5%", 0.2, None, []),
        ("50 people come to the party 35", "50 people come to the party", 0.35, None, []),
        ("80% chance I get the job", "I get the job", 0.8, None, []),
        ("Will it rain? 3", "Will it rain?", 0.03, None, []),
        ("Will it ship by March 80", "Will it ship by March", 0.8, "2027-03-31", []),
        ('"Gym? 70%" 70', "Gym?", 0.7, None, []),
        ('"Gym +health (70%)"', "Gym", 0.7, None, ["health"]),
        ('"60%: I run a half marathon"', "I run a half marathon", 0.6, None, []),
        ('"Rent rises by more than 5% - 40%"', "Rent rises by more than 5%", 0.4, None, []),
        ('"Growth is 15-30%" 60', "Growth is 15-30%", 0.6, None, []),
        ("2028 50", "2028", 0.5, None, []),
    ],
)
def test_whole_entries(cli, typed, title, chance, due, tags):
    added = cli.json("add", *shlex.split(typed))
    assert [added[key] for key in ("title", "probability", "due", "tags")] == [title, chance, due, tags]


@pytest.mark.parametrize(
    ("typed", "cause"),
    rows(
        {
            '"Will inflation exceed 5%"|Will I score above 70|Will I finish chapter 40|Will Ann turn 40'
            "|Will I buy an iPhone 20|Will it ship on March 15|Will sales rise 20% by friday|Will I meet Sam 10:30"
            '|"Growth is 15-30%"|"Growth is 15 - 30%"|"Growth is 15%–30%"|"Growth is -5%"|"Growth is - -5%"'
            '|70% of people agree|"Meet at 10:30"|"Final score: 3"|Will I read 20 by friday': "probability is missing",
            "Will I get the job 12": "tracker add 'Will I get the job' 12%",
            '"Gym today? 70%" 60|70 "Gym today?" 60': "two probabilities",
            '"Gym today?" 70 I feel fine': "not a day",
            '"Gym today?" 70 by friday --by monday': "two deadlines",
            '"Gym today?" likely|"Gym today?" 60-70': "not a probability",
        }
    ),
)
def test_a_number_that_belongs_to_the_question_is_not_its_probability(cli, typed, cause):
    assert cause in cli.refuses("add", *shlex.split(typed))


def test_python_takes_no_probability_from_a_title():
    with tracker.Journal() as journal:
        assert journal.add("Gym today? 70%", 0.6).title == "Gym today? 70%"
        with pytest.raises(tracker.TrackerError, match="missing"):
            journal.add("Gym today? 70%")


PIECES = "Will I rain? above gym 70 5% 0.3 12 7/10 percent by friday in 10 +work #home - : (20%) chance March 2028"


@pytest.mark.usefixtures("tuesday")
def test_no_entry_stores_a_probability_or_loses_a_word_that_the_echo_does_not_show(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    phrases = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=3).map(" ".join)

    @settings(max_examples=100 * SEEDS)
    @given(st.lists(phrases, min_size=1, max_size=5), st.sampled_from([[], ["70"], ["20%", "by", "friday"]]))
    @example(["Will", "70 : 2028"], [])
    @example(["Will", "0.3 percent"], [])
    @example(["Will", "70", "-", "gym"], [])
    def check(words, ending):
        status, echo, refusal = cli.attempt("add", *words, *ending)
        assert "unexpected" not in refusal
        if status == 0:
            stored, echo = cli.json("show", "last"), " ".join(echo.split())
            assert echo.startswith(f"#{stored['id']} {format_percent(stored['probability'])},")
            assert " ".join(stored["title"].split()) in echo
            lost = re.findall(r"[\w./]+", " ".join([*words, *ending]))
            reason = stored["forecasts"][0]["why"] or ""
            for kept in re.findall(r"[\w./]+", f"{stored['title']} {reason}"):
                lost.remove(kept)
            # What is not in the title or the reason is a tag, the probability or the deadline, and the echo has each.
            figures = {"70": 0.7, "5": 0.05, "0.3": 0.3, "12": 0.12, "7/10": 0.7, "20": 0.2, "10": 0.1}
            if "0.3 percent" in " ".join(words) and "percent" in lost and "0.3" in lost:
                figures["0.3"] = 0.003
            of_ratio, of_deadline = (
                {"in", *figures} if "in" in lost else (),
                {"by", "friday", "in", "March", "2028", *figures},
            )
            of_odds = [
                term
                for pro, con in re.findall(r"(?=\b([\d.]+) : ([\d.]+))", " ".join([*words, *ending]))
                if stored["probability"] == pytest.approx(float(pro) / (float(pro) + float(con)))
                for term in (pro, con)
            ]
            for word in set(lost) - {"percent", "chance", *stored["tags"], *of_ratio, *of_odds}:
                assert figures.get(word) == stored["probability"] or (stored["due"] and word in of_deadline), word
            assert all(f"#{tag}" in echo for tag in stored["tags"])

    check()


@pytest.mark.parametrize(
    ("typed", "said"),
    rows(
        {
            "30-45|30 to 45|30 – 45|37.5±7.5|37.5 +/- 7.5": "30..45",
            "12±4": "8..16",
            "0.3±0.1": "0.2..0.4",
            "2k..5k|2K-5K|2000..5k": "2000..5000",
            "-5-10": "-5..10",
            "£2,000..£3,000|£2k-3k|£2,000 to 3,000": "£2000..£3000",
        }
    ),
)
def test_ranges(cli, typed, said):
    assert cli("add", "How much?", "--range", typed).startswith(f"#1 {said} at 80%")


@pytest.mark.parametrize(
    ("typed", "cause"),
    rows({"2-5k": "2 or 2k", "€2.000..€3.000": "thousands", "2m..5km": "mixes units", "$5..£9": "not in $"}),
)
def test_refused_ranges(cli, typed, cause):
    assert cause in cli.refuses("add", "How much?", "--range", typed)


def test_resolve_takes_the_words_that_import_does(cli):
    for typed, outcome in rows({"won|TRUE|happened": "yes", "lost|f": "no", "cancelled|tie": "ambiguous"}):
        cli("add", "Match", 50)
        assert cli.json("resolve", "last", typed)["outcome"] == outcome
    cli("add", "Will we lose, or be cancelled?", 50)
    for typed in ("right", "wrong", "lost", "cancelled"):
        assert "yes, no or ambiguous" in cli.refuses("resolve", "last", typed)
    cli("add", "Result?", "--option", "Home win=50", "--option", "Draw=20")
    assert cli.json("resolve", "result", "draw")["outcome"] == "Draw"
    cli("add", "Rent?", "--range", "£2k..£3k")
    assert cli.json("resolve", "rent", "2,500")["outcome"] == 2500


@pytest.fixture
def several(cli):
    for title in ("Will it rain?", "Is the train late?", "Gym today? #health", "Gym tomorrow?", "Café in 東京タワー"):
        cli("add", title, 50)


@pytest.mark.usefixtures("several", "tuesday")
def test_naming_a_question(cli):
    assert [cli.json("show", name)["id"] for name in ("RAIN", "last", "gym today", "cafe", "#2", "東京")] == [
        1,
        5,
        3,
        5,
        2,
        5,
    ]
    assert '#4 "Gym tomorrow?" (asked' in cli.refuses("resolve", "gym", "yes")
    cli("resolve", 3, "no")
    assert cli.json("update", "gym", "40", "percent")["id"] == 4
    assert cli.json("reopen", "gym")["id"] == 3
    assert "No open question" in cli.refuses("update", "rai", 40)
    assert cli.ids("list", "health") == cli.ids("list", "#health") == [3]
    cli("note", 2, "tooth", "hurts", "a", "bit")
    assert cli.json("show", 2)["notes"][0]["text"] == "tooth hurts a bit"
    assert cli.json("snooze", 2, "next", "week")["snoozed_until"] == "2026-11-29"
    assert [cli.json("again", "rain")["id"] for _ in range(2)] == [6, 7]


@pytest.mark.usefixtures("several")
def test_a_terminal_asks_which(cli):
    with terminal("resolve", "gym", "yes") as child:
        answer(child, ("Which id", "both"), ("Which id", "3"))
    assert cli.ids("list", "--resolved") == [3]


@pytest.mark.usefixtures("several")
@pytest.mark.parametrize("command", ["resolve {} no", "delete {}", "snooze {}", "edit {} --tag x"])
def test_a_list_of_ids_is_all_or_nothing_and_one_step(cli, command):
    before = cli("export")
    assert "no question #6" in cli.refuses(*command.format("1,4-6").split())
    assert cli.ids(*command.format("1,3-5").split()) == [1, 3, 4, 5]
    cli("undo")
    assert cli("export") == before
    assert "one question at a time" in cli.refuses("show", "1,2")


@pytest.mark.usefixtures("tuesday")
@pytest.mark.parametrize(
    ("title", "due"),
    rows(
        {
            "The bridge opens by Dec. 1, 2029|It opens on Sat. 1 Dec. 2029": "2029-12-01",
            "The bridge opens in Feb. 2030": "2030-02-28",
            "By 2035 rents will be double what they are today": "2035-12-31",
            "By 2030 the bridge is open|In 2030 cars fly|If I move, will I be happy by 2030?": "2030-12-31",
            "It is open as of 30 June 2027|It is open through 30 June 2027|Open no later than June 2027": "2027-06-30",
            "It is open at the end of 2027": "2027-12-31",
            "Report done by the 25th|Paid on the 25th?": "2026-11-25",
            "Report done tmrw|Up by 7am?|Done by 5pm tomorrow|Tomorrow I am home by 5pm": "2026-11-18",
            "Report done by 5pm|Done before 17:30|Done by midnight|Rain in the next 3 hours": "2026-11-17",
            "Report done in 48 hours": "2026-11-19",
            "Report done 3 years from now|Done in three years' time": "2029-11-17",
            "The home side wins Saturday|We win Saturday night|Done by 5pm on Saturday": "2026-11-21",
            "I am home by Christmas|Snow on Christmas Day?": "2026-12-25",
            "Sales in 2028 beat what they were in 2026|I move house in 2027 or later|I move in 2027 at the earliest"
            "|If I start running today, will I lose 3kg?|Will I lose 3kg if I start today?"
            "|Will the interview tomorrow lead to a job offer?|Will the contract signed on Friday be countersigned?"
            "|Will they honour the contract signed on Friday?|Will rents be higher than they were in 2026?"
            "|Will I buy it Black Friday?|Will I swim every Saturday?|Will I run it in 4 hours?"
            "|Will I pass by the 3rd attempt?|Will I live on the 5th floor?|In bed by 11pm every day?"
            "|As of today it is shut; will it open?|Will I sleep through the night?|Will I read 3 books?": None,
        }
    ),
)
def test_deadlines_in_titles(cli, title, due):
    assert cli.json("add", title, 50)["due"] == due


@pytest.mark.usefixtures("tuesday")
@pytest.mark.parametrize(
    ("typed", "due"),
    rows(
        {
            "Dec. 1, 2029": "2029-12-01",
            "as of 30 June 2027|through 30 June 2027": "2027-06-30",
            "at the end of 2027": "2027-12-31",
            "the 25th": "2026-11-25",
            "tmrw|9am|in 12 hours": "2026-11-18",
            "5pm": "2026-11-17",
            "in 48 hours": "2026-11-19",
            "3 years from now": "2029-11-17",
            "Christmas": "2026-12-25",
            "New Year's Eve": "2026-12-31",
        }
    ),
)
def test_by_reads_the_same_phrases(cli, typed, due):
    assert cli.json("add", "It", 50, "--by", typed)["due"] == due


def test_on_a_sunday_this_week_is_the_week_ahead(cli, travel):
    travel("2026-11-22T12:00Z")
    titles = ("Swim this week?", "Done by the end of the week?", "Rain this weekend?")
    assert [cli.json("add", title, 50)["due"] for title in titles] == ["2026-11-29", "2026-11-29", "2026-11-22"]
    assert cli.ids("list", "--since", "this week") == [3, 1, 2]


@pytest.mark.usefixtures("tuesday")
def test_words_about_time_that_set_no_deadline_are_pointed_out(cli):
    assert "tracker edit 1 --by DAY" in cli.words("add", "Will the interview tomorrow lead to an offer?", 50)
    for arguments in (["Will May resign?"], ["Is my birthday cake good?"], ["Rain tomorrow?", "--by", "none"]):
        assert "--by" not in cli("add", *arguments, 50)


@pytest.mark.usefixtures("tuesday")
def test_again_reads_the_title_afresh(cli):
    cli("add", "Do we win on Saturday?", 50, "--at", "2026-11-13")
    assert cli.json("again", 1)["due"] == "2026-11-21"


@pytest.mark.usefixtures("tuesday")
def test_the_dashboard_counts_what_waits_in_review(cli):
    cli("add", "Will I move?", 50, "--at", "2026-01-01")
    assert "1 question with no deadline" in cli() and "Nothing is due" not in cli() and "tracker week" in cli()


@pytest.fixture
def monday(travel):
    travel("2027-01-04T12:00Z")


@pytest.mark.usefixtures("monday")
@pytest.mark.parametrize(
    ("title", "due"),
    rows(
        {
            "ship the fix on sat|done by sat|done by sat night": "2027-01-09",
            "call the bank thurs|call the bank thu|call the bank on thurs": "2027-01-07",
            "tax form in by 12th|paid on 12th": "2027-01-12",
            "finish the draft this wk|no sugar all week|rain over the weekend|snow this wknd|done eow": "2027-01-10",
            "lose 2kg within 6 wks|lose 2kg in 6wks|lose 2kg in 6w|roof done by mid feb|roof done by mid-February"
            "|roof done by the middle of feb": "2027-02-15",
            "no alcohol all january|no alcohol throughout jan|dry for the rest of the month": "2027-01-31",
            "moved in by start of march|moved by the beginning of March": "2027-03-01",
            "reply in a couple of days": "2027-01-06",
            "new job within 3 mths": "2027-04-04",
            "parcel comes tmw|parcel comes 2moro": "2027-01-05",
            "The cat sat|we get sun|Ann and Bob wed|will they all march|I burn in sun|the film is in 3d"
            "|I finish in 2nd|I win on 5th try|we all may win|it goes over the top|I pay for the rest of it": None,
        }
    ),
)
def test_short_spellings_of_deadlines(cli, title, due):
    assert cli.json("add", title, 50)["due"] == due


@pytest.mark.usefixtures("monday")
@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("gym sat", "sat"),
        ("roof done by early feb", "early feb"),
        ("done in a few wks", "few wks"),
        ("done by lunch", "by lunch"),
        ("reply in 20 mins", "in 20 mins"),
        ("the 5pm train is late", "5pm"),
        ("ship it asap", "asap"),
    ],
)
def test_the_echo_names_words_about_time_that_set_no_deadline(cli, title, words):
    assert f'"{words}" set no deadline' in cli.words("add", title, 50)


@pytest.mark.usefixtures("monday")
def test_a_bare_m_after_a_multiple_of_five_may_be_minutes_or_months(cli):
    assert "30min (today) or 30mo (Wed 4 Jul 2029)" in cli.refuses("add", "Build passes", 70, "--by", "30m")
    dues = [cli.json("add", "Build passes", 70, "--by", by)["due"] for by in ("30min", "30mo", "3m", "720 minutes")]
    assert dues == ["2027-01-04", "2029-07-04", "2027-04-04", "2027-01-05"]
    assert cli.ids("list", "--since", "5m") == [1, 4, 3, 2]


@pytest.mark.parametrize(("typed", "hours"), [("90min", 1.5), ("2 days", 48), ("45 mins", 0.75), ("3h", 3)])
def test_an_outcome_in_another_unit_of_time_is_converted(cli, typed, hours):
    cli("add", "How long?", "--range", "1h..3h")
    assert "not in h" in cli.refuses("resolve", 1, "2 months")
    assert cli.json("resolve", 1, typed)["outcome"] == hours


@pytest.mark.parametrize("typed", ["30..90min", "30min..1.5h", "60±30 minutes"])
def test_an_update_in_another_unit_of_time_is_converted(cli, typed):
    cli("add", "How long?", "--range", "1h..3h")
    updated = cli.json("update", 1, "--range", typed)
    assert (updated["low"], updated["high"]) == (0.5, 1.5)
