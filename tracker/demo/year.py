"""Generate the demo journal's year of questions, forecasts and outcomes, from a fixed random seed."""

import math
from datetime import date, datetime, timedelta
from random import Random
from typing import NamedTuple

from tracker import clock
from tracker.demo.scenarios import SCENARIOS
from tracker.formats.reading import FileContents
from tracker.questions.kinds import kind_of
from tracker.questions.records import Belief, Entry, Outcome, Resolution
from tracker.questions.rules.lifecycle import forecasts_with_stable_uids, new_entry
from tracker.questions.rules.recurrence import join_series

SEED = 10
_CHORES = ("the write-up", "the slide deck", "the budget draft", "the grant report", "the test plan", "the handbook")


def demo_contents() -> FileContents:
    """Return a year of questions that ends today, in the same form as a file that has been read for import."""
    random, now = Random(SEED), clock.now()
    today = clock.day_of(now)
    entries: list[Entry] = []
    for days_ago in range(364, -1, -1):
        for number in range(random.choice([0, 0, 1, 1, 2]) or days_ago < 5):
            asked_at = clock.start_of(today - timedelta(days=days_ago)) + timedelta(hours=8 + number)
            entries.append(_make_question(random, min(asked_at, now), now, len(entries)))
    entries += (_make_daily_walk(random, today - timedelta(days=days_ago)) for days_ago in range(18, 0, -1))
    return FileContents("the demo", sorted(entries, key=lambda entry: entry.asked_at))


def _make_daily_walk(random: Random, day: date) -> Entry:
    """Return one day's question of the demo's recurring series."""
    morning, evening = (clock.start_of(day) + timedelta(hours=hour) for hour in (7, 21))
    forecasts = forecasts_with_stable_uids([(Belief(random.choice([0.6, 0.7, 0.8])), morning, morning, None)])
    resolution = Resolution("yes" if random.random() < 0.6 else "no", evening, evening)
    entry = new_entry("", "Will I walk at lunch today?", "binary", forecasts, due=day, tags=("health",))
    return join_series(entry._replace(resolution=resolution), "day")


def _make_question(random: Random, asked_at: datetime, now: datetime, number: int) -> Entry:
    asked_on = clock.day_of(asked_at)
    due = asked_on + timedelta(days=random.choice([1, 3, 5, 7, 14, 21, 30, 60]))
    draft = (
        _draft_date_range(random, asked_on)
        if number % 14 == 12
        else {3: _draft_choice, 9: _draft_range}.get(number % 14, _draft_yes_or_no)(random)
    )
    due = draft.outcome if isinstance(draft.outcome, date) else due
    forecasts = []
    for step, belief in enumerate(draft.beliefs):
        made_at = asked_at + (due - asked_on) * step / 2
        if made_at <= now:
            forecasts.append((belief, made_at, made_at, None if step else draft.why))
    resolved_at = clock.start_of(due) + timedelta(hours=19)
    resolution = Resolution(draft.outcome, resolved_at, resolved_at, draft.lesson)
    return new_entry(
        f"demo-{number}",
        draft.title,
        kind_of(draft.beliefs[0]).name,
        forecasts_with_stable_uids(forecasts),
        due=due,
        tags=(draft.tag,),
        unit=draft.unit,
        resolution=resolution if (now - resolved_at).days > 2 else None,
    )


class _Draft(NamedTuple):
    """The contents of an invented question, before it is given dates."""

    title: str
    tag: str
    beliefs: list[Belief]
    outcome: Outcome
    unit: str | None = None
    why: str | None = None
    lesson: str | None = None


def _draft_yes_or_no(random: Random) -> _Draft:
    """Invent a yes/no question. The forecaster is overconfident, and states twice the true log-odds."""
    scenario = random.choice(SCENARIOS)
    subject = random.choice(scenario.subjects.split("|"))
    log_odds = math.log(scenario.chance / (1 - scenario.chance)) + random.gauss(0, 0.9)
    happened = random.random() < 1 / (1 + math.exp(-log_odds))
    true_log_odds = [log_odds, log_odds + random.gauss(0.5 if happened else -0.5, 0.6)][: random.choice([1, 1, 1, 2])]
    stated = [min(max(round(20 / (1 + math.exp(-2 * view))) / 20, 0.05), 0.95) for view in true_log_odds]
    why = (scenario.reason_for if stated[0] >= 0.5 else scenario.reason_against).format(subject)
    lesson = scenario.lesson_of_yes if happened else scenario.lesson_of_no
    return _Draft(
        scenario.title.format(subject),
        scenario.tag,
        [Belief(each) for each in stated],
        "yes" if happened else "no",
        why=why,
        lesson=lesson if abs(stated[0] - happened) >= 0.85 else None,
    )


def _draft_choice(random: Random) -> _Draft:
    options = dict(zip(["Coast", "Hills", "City"], random.sample([0.55, 0.25, 0.1], 3), strict=True))
    outcome = random.choices([*options, "other"], [*options.values(), 0.1])[0]
    return _Draft("Where will we go for the day out?", "home", [Belief(options=options)], outcome)


def _draft_range(random: Random) -> _Draft:
    guess = random.randint(3, 10)
    belief, hours = Belief(low=guess - 1.0, high=guess + 2.0, confidence=0.8), guess * random.lognormvariate(0.15, 0.25)
    return _Draft(f"How long will {random.choice(_CHORES)} take?", "work", [belief], round(hours, 1), "hours")


def _draft_date_range(random: Random, asked_on: date) -> _Draft:
    guess = random.randint(5, 14)
    low, high, day = (asked_on + timedelta(round(guess * each)) for each in (0.7, 1.4, random.lognormvariate(0.4, 0.3)))
    return _Draft(
        f"When will {random.choice(_CHORES)} be signed off?", "work", [Belief(low=low, high=high, confidence=0.8)], day
    )
