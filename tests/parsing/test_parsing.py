from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import rows
from tracker.errors import InputError
from tracker.parsing.days import BACKWARD, FORWARD, parse_span
from tracker.parsing.deadlines import deadline_in_title
from tracker.parsing.numbers import format_percent, parse_probability
from tracker.parsing.quantities import parse_amount
from tracker.parsing.titles import split_tags
from tracker.questions.kinds.choice import parse_options, split_options

WEDNESDAY = date(2027, 1, 6)


@pytest.mark.parametrize(
    ("typed", "chance"),
    rows(
        {
            "70|70%|0.7|.7|0,7|7/10|7 in 10|7:3| 70 % |70 percent|7 OUT OF 10|70.0|14 : 6|70/100": 0.7,
            "1%|1 in 100|1:99|0.01": 0.01,
            "0.5%|1 in 200|0,5%": 0.005,
            "99.9|99,9%": 0.999,
            "1 in 1,000|1/1000": 0.001,
            "1.5": 0.015,
            "0|0%|0/5": 0,
            "100|100%|1 in 1": 1,
        }
    ),
)
def test_probabilities(typed, chance):
    assert parse_probability(typed) == chance


@pytest.mark.parametrize(
    ("typed", "message"),
    rows(
        {
            "1|1.0|1,0|1.00": "1% or 100%",
            "50/50": "50:50",
            "30/70": "30:70",
            "150|-5|nan|inf|3/0|likely||100.1%|10/7|0:0|1e-1|60-70|60 to 70|7_0|70%%": "not a probability",
            "1 in 1.000": "thousands",
        }
    ),
)
def test_refused_probabilities(typed, message):
    with pytest.raises(InputError, match=message):
        parse_probability(typed)


@pytest.mark.parametrize(
    ("chance", "shown"),
    [(0.7, "70%"), (0.005, "0.5%"), (0.999, "99.9%"), (0.99999, "99.999%"), (0.31506, "31.5%"), (1, "100%")],
)
def test_percent(chance, shown):
    assert format_percent(chance) == shown


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_only_a_certainty_is_shown_as_one(chance):
    assert format_percent(chance) not in ("0%", "100%", "1e+02%")


@pytest.mark.parametrize(
    ("typed", "number"), [("-3.5", -3.5), ("11,5", 11.5), ("1,500,000", 1.5e6), ("1e3", 1000), ("−2", -2)]
)
def test_numbers(typed, number):
    assert parse_amount(typed, None) == number


@pytest.mark.parametrize("typed", ["1,500", "nan", "inf", "1e999", "4 hours", ""])
def test_refused_numbers(typed):
    with pytest.raises(InputError):
        parse_amount(typed, None)


@pytest.mark.parametrize(
    ("typed", "day"),
    rows(
        {
            "today|wednesday|Wed|tonight|eod": "2027-01-06",
            "tomorrow|before friday|1d": "2027-01-07",
            "fri|Friday|this friday|on Friday|Fri 8 Jan 2027": "2027-01-08",
            "next friday|friday next week": "2027-01-15",
            "monday|next monday": "2027-01-11",
            "10d|10 days|+10d|within 10 days": "2027-01-16",
            "2w|two weeks|a fortnight": "2027-01-20",
            "in 3 weeks": "2027-01-27",
            "3m|in 3 months": "2027-04-06",
            "1y|in a year": "2028-01-06",
            "this week|eow|end of the week|this weekend": "2027-01-10",
            "next week|end of next week": "2027-01-17",
            "end of month|eom|January": "2027-01-31",
            "next month|before March|feb|2027-02": "2027-02-28",
            "eoy|this year|year end|before 2028|2027": "2027-12-31",
            "March|Q1|end of March|before the end of March|this quarter": "2027-03-31",
            "end of Q3|Q3 2027|2027-Q3|Sept.": "2027-09-30",
            "March 2028": "2028-03-31",
            "2028|next year": "2028-12-31",
            "15 March|Mar 15th|2027-03-15|15.03.2027|15/03/2027|03/15/2027|2027/3/15": "2027-03-15",
            "the 15th of March|March 15, 2027|15-Mar-2027|15mar": "2027-03-15",
            "2 January": "2028-01-02",
            "29 February": "2028-02-29",
            "04/04/2027": "2027-04-04",
        }
    ),
)
def test_deadlines(typed, day):
    assert parse_span(typed, WEDNESDAY, FORWARD).last == date.fromisoformat(day)


@pytest.mark.parametrize(
    ("typed", "cause"),
    rows(
        {
            "03/04/2027|3.4.2027": "ambiguous",
            "31 February|2027-02-29|2027-13-01|13/13/2027": "not a day in the calendar",
            "70%|70|soon||next|may be|ay": "not a day that I know",
            "Thursday 8 January": "not a Thursday",
            "3500|1500-01-01": "out of range",
        }
    ),
)
def test_refused_deadlines(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_span(typed, WEDNESDAY, FORWARD)


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("friday", "2027-01-01", "2027-01-01"),
        ("wednesday", "2027-01-06", "2027-01-06"),
        ("last wednesday", "2026-12-30", "2026-12-30"),
        ("yesterday", "2027-01-05", "2027-01-05"),
        ("3m", "2026-10-06", "2026-10-06"),
        ("2 weeks ago", "2026-12-23", "2026-12-23"),
        ("2026", "2026-01-01", "2026-12-31"),
        ("March", "2026-03-01", "2026-03-31"),
        ("last month", "2026-12-01", "2026-12-31"),
    ],
)
def test_phrases_that_look_backward(typed, first, last):
    assert [str(day) for day in parse_span(typed, WEDNESDAY, BACKWARD)] == [first, last]


@pytest.mark.parametrize(
    ("title", "day"),
    rows(
        {
            "Will it ship by Friday?|By Friday, will it ship?|Will Ann call on Friday morning?": "2027-01-08",
            "Will we move before June?|Done by May?|Will May resign by the end of May?": "2027-05-31",
            "Will he reply within 10 days?|Snow in the next 10 days?|Done in ten days": "2027-01-16",
            "Will I marry this year?|Profit by year end?|Sold by the end of the year?|Sold by EOY": "2027-12-31",
            "Will it snow in 2028?|Will we have fusion by 2028?|A recession next year?": "2028-12-31",
            "Will it rain tomorrow?|Tomorrow I run 5k in 25 minutes|Rain tomorrow morning?": "2027-01-07",
            "Paid by March 15, 2027?|Paid by 2027-03-15|Paid by 15 March or not at all": "2027-03-15",
            "Will it rise by 2000 by next friday?": "2027-01-15",
            "Will it be warmer this weekend than today?": "2027-01-10",
            "Done by March next year?|Done in Q1 next year?|Done by the end of March next year?": "2028-03-31",
            "Done by Friday next week?|Will the parcel I ordered come by next friday?": "2027-01-15",
            "Will we ship on or before Friday?|Will it ship by Friday, I wonder?": "2027-01-08",
            "Will I be married by 2030?|Done before the end of 2030?": "2030-12-31",
            "Will I arrive on time on Friday?|Signed by Friday 5pm?|Can I bill 3 days by Friday?": "2027-01-08",
            "Will I run 5 days this week?": "2027-01-10",
            "Will it be done by December?": "2027-12-31",
            "Will it rain this afternoon?|Will it rain today?": "2027-01-06",
            "Will it snow in the next month?": "2027-02-06",
        }
    ),
)
def test_deadlines_in_titles(title, day):
    assert deadline_in_title(title, WEDNESDAY) == date.fromisoformat(day)


@pytest.mark.parametrize(
    "title",
    [
        "Will May resign?",
        "run 5k in 25 minutes",
        "score 8/10",
        "grow by 5m",
        "rise by 2000",
        "pass the SAT",
        "Was inflation in 2025 above 3%?",
        "Will sales rise by 2030?",
        "Will she win by 2050 votes?",
        "Will it be late by 2 weeks?",
        "Will I run a mile in 5m?",
        "Will I do well on SAT?",
        "Will I lie in the sun?",
        "Will Duke win in March Madness?",
        "Will it be backed by May's party?",
        "Will USA Today fold?",
        "Will it be dearer than today?",
        "Will it ship within 10 days of the order?",
        "Will it ship by Friday or by March?",
        "Did it rain on Friday?",
        "Will it be paid by February 31?",
        "Will it be paid by 03/04/2027?",
        "Will inflation in December be above 3%?",
        "Will the parcel sent on 2 January arrive?",
        'Will I like "Tomorrow Never Dies"?',
        "Will I be paid by the month?",
        "Will this work?",
        "Done by this time next year?",
        "Done by 15 Jan '28?",
        "Done by Q2 FY28?",
        "Done in a year and a half?",
        "Done in 2 weeks and 3 days?",
        "Done by Friday week?",
        "Done 2 weeks before June?",
        "Done by 3 March or 10 March?",
        "Done by Friday the 15th?",
        "Done by 31 February next year?",
        "Will the bug I found today be fixed?",
        "Will the team I joined in March hit its target?",
        "Will the paper by March et al. replicate?",
        "Will I read Dune in 3 days once it arrives?",
    ],
)
def test_titles_with_no_deadline(title):
    assert deadline_in_title(title, WEDNESDAY) is None


@pytest.mark.parametrize(
    ("typed", "title", "tags"),
    [
        ("Ship it? #Work #q1", "Ship it?", ("q1", "work")),
        ("Merge PR #123", "Merge PR #123", ()),
        ("Merge PR #123 #work", "Merge PR #123", ("work",)),
        ("#work +Q1 Ship it? +soon", "Ship it?", ("q1", "soon", "work")),
        ("#1 seed gains +5", "#1 seed gains +5", ()),
        ("Is #metoo trending in C#", "Is #metoo trending in C#", ()),
    ],
)
def test_tags_in_titles(typed, title, tags):
    assert split_tags(typed) == (title, tags)


@pytest.mark.parametrize("typed", ["A=60; B=30", "A=60, B=30", "A=0,6,B=0,3", "A=60%,B=30%;"])
def test_options_on_one_line(typed):
    assert {n.strip(): p for n, p in parse_options(split_options(typed)).items()} == {"A": 0.6, "B": 0.3}
