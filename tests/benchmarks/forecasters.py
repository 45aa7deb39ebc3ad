"""Simulated forecasters, whose records follow the journal's own rules for batches, titles and deadlines."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from tracker.formats.catalog import read_file
from tracker.importing.file_columns import columns_of
from tracker.questions.filters import EVERYTHING
from tracker.questions.kinds.base import Measure
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import (
    BY_DAY,
    DAY,
    NEVER,
    Columns,
    ForecastColumns,
    OptionColumns,
    QuestionColumns,
    first_deadlines,
    number_batches,
    number_titles,
)
from tracker.scoring.conclusions.alternatives import logistic, logit
from tracker.scoring.forecaster import Forecaster

LEVELS = np.arange(1, 20) / 20


@dataclass
class Life:
    """All that will ever happen to a forecaster's questions."""

    columns: Columns
    moved_to: np.ndarray  # The new deadline of a question that missed its first; NEVER for the others.

    def __len__(self):
        return len(self.moved_to)

    def after(self, count, days=0, tag=None):
        """The record just after `count` questions, or `days` later, as `score` or `score -t` sees it."""
        whole = self.columns
        now = whole.questions.asked_at[count - 1] + 2 + days * DAY
        tags = {name: members[members < count] for name, members in whole.tags.items()}
        chosen = np.arange(count) if tag is None else tags[tag]
        asked = QuestionColumns(*(column[chosen] for column in vars(whole.questions).values()))
        known, moved_to = asked.resolved_at <= now, self.moved_to[chosen]
        is_moved = (moved_to < NEVER) & (asked.closes_at <= now)
        missed = asked.closes_at[is_moved]
        questions = replace(
            asked,
            resolved_at=np.where(known, asked.resolved_at, NEVER),
            outcome=np.where(known, asked.outcome, np.nan),
            closes_at=np.where(is_moved, moved_to, asked.closes_at),
            first_closes_at=first_deadlines(asked.asked_at, np.flatnonzero(is_moved), missed, missed),
        )
        made = (whole.forecasts.made_at <= now) & np.isin(whole.forecasts.question, chosen)
        forecasts = ForecastColumns(*(column[made] for column in vars(whole.forecasts).values()))
        forecasts = replace(forecasts, question=np.searchsorted(chosen, forecasts.question))
        options = OptionColumns(*(column[made[whole.options.forecast]] for column in vars(whole.options).values()))
        return Analysis(
            Columns(
                questions,
                forecasts,
                options,
                now,
                {} if tag else tags,
                len(tags),
                bool(tag),
                forecaster=Forecaster.PERSON,
            )
        )

    def looks(self, step):
        return (self.after(count) for count in range(step, len(self) + 1, step))

    def changed(self, **parts):
        return replace(self, columns=replace(self.columns, **parts))


def life(stated, happened, *, a_day=1, resolved_after=0, closes_after=0, moved_to=NEVER, titles=None, crowd=np.nan):
    """The three times are in days from the asking, and NEVER for none."""
    each, nothing = np.arange(len(stated)), np.full(len(stated), np.nan)
    asked, titles = (each * DAY // a_day).astype(np.int64), titles or list(map(str, each))

    def later(days):
        return np.where(days >= NEVER, NEVER, asked + 1 + (np.minimum(days, 10**5) * DAY).astype(np.int64))

    questions = QuestionColumns(
        id=each,
        measure=np.full(len(each), Measure.CHANCE),
        asked_at=asked,
        asked_on=asked // DAY,
        due=later(closes_after) // DAY,
        closes_at=later(closes_after),
        first_closes_at=later(NEVER),
        resolved_at=later(resolved_after),
        outcome=happened.astype(float),
        batch=number_batches(np.full(len(each), BY_DAY), asked // DAY),
        title=number_titles(titles),
        amended=each < 0,
        name=np.array(titles, object),
        series=np.full(len(each), None),
    )
    forecasts = ForecastColumns(each, asked, stated, crowd + np.zeros(len(each)), nothing, nothing)
    return Life(
        Columns(questions, forecasts, OptionColumns(each[:0], stated[:0], each[:0] > 0), NEVER - 1), later(moved_to)
    )


def draw(random, count, *, stretch=1, shift=0, shared_by=1, levels=LEVELS):
    stated = random.choice(levels, count)
    luck = np.repeat(random.random(count // shared_by), shared_by)
    return stated, luck < logistic(stretch * logit(stated) + shift)


def calibrated(random):
    return life(*draw(random, 500))


def in_fives(random):
    return life(*draw(random, 500, shared_by=5), a_day=5)


def updater(random):
    """Asks "will it happen within 60 days?", and every ten days lowers the chance of what has not yet."""
    stated = random.choice(LEVELS, 500)
    wait = random.exponential(-60 / np.log(1 - stated))
    ends = np.minimum(wait, 60)
    question, update = np.nonzero(np.arange(0, 60, 10) < ends[:, None])
    chance, nothing = 1 - (1 - stated[question]) ** (1 - update / 6), np.full(len(question), np.nan)
    forecasts = ForecastColumns(question, (question + update * 10) * DAY, chance, nothing, nothing, nothing)
    return life(stated, wait < 60, resolved_after=ends, closes_after=60).changed(forecasts=forecasts)


def forgetful(random):
    stated, happened = draw(random, 500)
    return life(stated, happened, resolved_after=np.where(~happened & (random.random(500) < 0.5), NEVER, 0))


def all_kinds(random):
    whole = calibrated(random)
    questions, forecasts = whole.columns.questions, whole.columns.forecasts
    kind = random.choice([Measure.CHANCE, Measure.OPTIONS, Measure.QUANTITY, Measure.DAY], 500)
    choices = np.flatnonzero(kind == Measure.OPTIONS)
    shares = random.dirichlet(np.ones(4), len(choices))
    won = random.multinomial(1, shares) > 0
    outcome = np.where(kind == Measure.QUANTITY, random.random(500), questions.outcome)
    chance = np.where(kind >= Measure.QUANTITY, 0.8, forecasts.probability)
    is_date, dated = kind == Measure.DAY, planner(random).columns
    own = {name: np.where(is_date, vars(dated.questions)[name], column) for name, column in vars(questions).items()}
    return whole.changed(
        questions=QuestionColumns(**own | {"measure": kind, "outcome": np.where(is_date, own["outcome"], outcome)}),
        forecasts=replace(
            forecasts,
            probability=chance,
            low=np.where(is_date, dated.forecasts.low, 0.1),
            high=np.where(is_date, dated.forecasts.high, 0.9),
        ),
        options=OptionColumns(np.repeat(choices, 3), shares[:, :3].ravel(), won[:, :3].ravel()),
    )


def ranger(random, count=300, narrow_by=1):
    """80% ranges of many sizes, around truths that are normal."""
    middle, spread = random.uniform(-50, 50, count), random.lognormal(0, 1, count)
    reach = 1.2816 * spread / narrow_by
    whole = life(np.full(count, 0.8), random.normal(middle, spread))
    return whole.changed(
        questions=replace(whole.columns.questions, measure=np.full(count, Measure.QUANTITY)),
        forecasts=replace(whole.columns.forecasts, low=middle - reach, high=middle + reach),
    )


def planner(random, factor=1, count=500):
    """80% ranges of days around log-normal waits, which take `factor` times as long as expected."""
    typical, spread = random.uniform(10, 40, count), random.uniform(0.2, 0.6, count)
    low, high, wait = (
        np.rint(typical * np.exp(spread * z))
        for z in (-1.2816, 1.2816, random.normal(size=count) + np.log(factor) / spread)
    )
    day = np.arange(count)
    whole = life(np.full(count, 0.8), day + wait, resolved_after=wait, closes_after=high + 1)
    return whole.changed(
        questions=replace(whole.columns.questions, measure=np.full(count, Measure.DAY), due=(day + high).astype(int)),
        forecasts=replace(whole.columns.forecasts, low=day + low, high=day + high),
    )


def mover(random, share=0.5, **bias):
    """Has a week for each, moves `share` of the missed deadlines by two more, and 70% of those then happen."""
    stated, on_time = draw(random, 500, **bias)
    is_moved = ~on_time & (random.random(500) < share)
    happened = on_time | (is_moved & (random.random(500) < 0.7))
    resolved_after = np.where(is_moved, np.where(happened, random.uniform(8, 21, 500), 21), 7 - on_time)
    return life(stated, happened, resolved_after=resolved_after, closes_after=7, moved_to=np.where(is_moved, 21, NEVER))


def never_closes_a_no(random):
    stated, happened = draw(random, 500)
    return life(
        stated, happened, resolved_after=np.where(happened, random.gamma(9, 10, 500), NEVER), closes_after=NEVER
    )


def nested(random):
    """Five deadlines for one event, asked together."""
    stated = np.sort(random.choice(LEVELS, (100, 5))).ravel()
    days = np.tile([7, 14, 30, 60, 90], 100)
    return life(stated, np.repeat(random.random(100), 5) < stated, a_day=5, resolved_after=days, closes_after=days)


def one_title(random):
    """Each day's luck is half that of the day before."""
    from scipy import signal, special

    stated = random.choice(LEVELS, 500)
    luck = signal.lfilter([0.75**0.5], [1, -0.5], random.normal(size=550))[50:]
    return life(stated, special.ndtr(luck) < stated, titles=["Gym today?"] * 500)


def tagged(random, tags, count=500, first_shift=0):
    tag = random.permutation(np.arange(count) % tags)
    members = {f"tag {number}": np.flatnonzero(tag == number) for number in range(tags)}
    return life(*draw(random, count, shift=first_shift * (tag == 0))).changed(tags=members)


def leaves_a_fifth_open(random):
    is_open = random.permutation(250) < 50
    return life(*draw(random, 250, stretch=2), resolved_after=np.where(is_open, NEVER, 0))


def early_yes(random):
    """Every deadline is a year off, and only what has happened is resolved."""
    stated, happened = draw(random, 300)
    return life(stated, happened, resolved_after=np.where(happened, random.uniform(0, 365, 300), 365), closes_after=365)


def beside_a_crowd(random, lead=0.0):
    """Both see the truth through noise in the log-odds. The crowd's is widened until it costs `lead` more."""
    truth, own, theirs = random.choice(LEVELS, 1000), random.normal(0, 0.5, 1000), random.normal(0, 1, 1000)
    scale = {0: 0.5, 0.03: 1.16}[lead]
    return life(
        logistic(logit(truth) + own), random.random(1000) < truth, crowd=logistic(logit(truth) + theirs * scale)
    )


def beside_a_daily_one(random, one_offs, shift=0, daily_hits=None):
    """A year of both. With `daily_hits`, the daily question is always "80%" and comes true that often."""
    is_daily = random.permutation(365 + one_offs) < 365
    stated, happened = draw(random, len(is_daily), shift=np.where(is_daily, 0, shift))
    if daily_hits:
        stated[is_daily], happened[is_daily] = 0.8, random.random(365) < daily_hits
    titles = ["Gym today?" if daily else str(number) for number, daily in enumerate(is_daily)]
    return life(stated, happened, a_day=len(stated) / 365, titles=titles)


def real_people(sample):
    """Each person's own journal, as it stands today."""
    for _, rows in pd.read_csv(sample, dtype=str).groupby("person"):
        with tempfile.TemporaryDirectory() as folder:
            rows.drop(columns="person").to_csv(path := Path(folder, "person.csv"), index=False)
            columns = columns_of(read_file(path, None, "outcome"), EVERYTHING)
        yield Analysis(replace(columns, forecaster=Forecaster.PERSON))
