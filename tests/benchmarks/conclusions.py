"""Simulated forecasters, and how often each is told of a fault or a trend. Run it with `make simulate`."""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

import tracker
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import (
    BINARY,
    CHOICE,
    DAY,
    NEVER,
    RANGE,
    ForecastColumns,
    OptionColumns,
    QuestionColumns,
    Record,
)
from tracker.scoring.evidence import logistic, logit
from tracker.scoring.ranges import score_ranges

LEVELS = np.arange(1, 20) / 20
NO_FAULT = ("too_early", "no_fault_found")


@dataclass
class Life:
    """All that will ever happen to a forecaster's questions, of which one is asked each day."""

    record: Record

    def on_day(self, day):
        """The record as it stood at the end of `day`."""
        whole, now = self.record, (day + 1) * DAY - 1
        asked = QuestionColumns(*(column[: day + 1] for column in vars(whole.questions).values()))
        known = asked.resolved_at <= now
        questions = replace(
            asked, resolved_at=np.where(known, asked.resolved_at, NEVER), outcome=np.where(known, asked.outcome, np.nan)
        )
        made = whole.forecasts.made_at <= now
        forecasts = ForecastColumns(*(column[made] for column in vars(whole.forecasts).values()))
        kept = made[whole.options.forecast]
        options = OptionColumns(*(column[kept] for column in vars(whole.options).values()))
        return Analysis(Record(questions, forecasts, options, now))

    def ever(self, is_told, step):
        return any(is_told(self.on_day(day)) for day in range(step - 1, len(self.record.questions.id), step))


def life(stated, happened, *, batch_size=1, resolved_after=0, closes_after=0):
    each, nothing = np.arange(len(stated)), np.full(len(stated), np.nan)
    asked = each * DAY
    questions = QuestionColumns(
        id=each,
        kind=np.full(len(each), BINARY),
        asked_at=asked,
        asked_on=each,
        closes_at=asked + closes_after * DAY + 2,
        resolved_at=np.minimum(asked + resolved_after + 1, NEVER),
        outcome=happened.astype(float),
        batch=each // batch_size,
        amended=each < 0,
    )
    forecasts = ForecastColumns(each, asked, stated, nothing, nothing, nothing)
    return Life(Record(questions, forecasts, OptionColumns(each[:0], stated[:0], each[:0] > 0), NEVER - 1))


def draw(random, count, *, stretch=1, shift=0, shared_by=1, levels=LEVELS):
    stated = random.choice(levels, count)
    luck = np.repeat(random.random(count // shared_by), shared_by)
    return stated, luck < logistic(stretch * logit(stated) + shift)


def calibrated(random, batch_size=1):
    return life(*draw(random, 500, shared_by=batch_size), batch_size=batch_size)


def updater(random):
    """Asks "will it happen within 60 days?", and every ten days lowers the chance of what has not yet."""
    stated = random.choice(LEVELS, 500)
    wait = random.exponential(-60 / np.log(1 - stated))
    ends = np.minimum(wait, 60)
    whole = life(stated, wait < 60, resolved_after=(ends * DAY).astype(int), closes_after=60).record
    question, update = np.nonzero(np.arange(0, 60, 10) < ends[:, None])
    chance, nothing = 1 - (1 - stated[question]) ** (1 - update / 6), np.full(len(question), np.nan)
    forecasts = ForecastColumns(question, (question + update * 10) * DAY, chance, nothing, nothing, nothing)
    return Life(replace(whole, forecasts=forecasts))


def forgetful(random):
    stated, happened = draw(random, 500)
    return life(stated, happened, resolved_after=np.where(~happened & (random.random(500) < 0.5), NEVER, 0))


def all_kinds(random):
    whole = calibrated(random).record
    kind = random.choice([BINARY, CHOICE, RANGE], 500)
    choices = np.flatnonzero(kind == CHOICE)
    shares = random.dirichlet(np.ones(4), len(choices))
    won = random.multinomial(1, shares) > 0
    options = OptionColumns(np.repeat(choices, 3), shares[:, :3].ravel(), won[:, :3].ravel())
    outcome = np.where(kind == RANGE, random.random(500), whole.questions.outcome)
    chance = np.where(kind == RANGE, 0.8, whole.forecasts.probability)
    forecasts = replace(whole.forecasts, probability=chance, low=np.full(500, 0.1), high=np.full(500, 0.9))
    return Life(Record(replace(whole.questions, kind=kind, outcome=outcome), forecasts, options, whole.now))


def told_of_a_fault(analysis):
    return analysis.finding.verdict not in NO_FAULT


def told_of_any_fault(analysis):
    ranges = score_ranges(analysis.record, analysis.firsts)
    return told_of_a_fault(analysis) or ranges.verdict not in NO_FAULT or ranges.lean != "unclear"


def told_of_a_trend(analysis):
    return analysis.trend != "unclear"


def ever(forecaster, is_told):
    return lambda random, step: forecaster(random).ever(is_told, step)


def found(verdict, batches=None, **fault):
    return lambda random, _: tracker.evaluate(*draw(random, 200, **fault), batches=batches).verdict == verdict


def improvement_found(random, _):
    """The same probabilities throughout. They first say next to nothing (0.30), then nearly all (0.18)."""

    def stretch_for(brier):
        stretches = np.linspace(0, 1.2, 1201)
        true = logistic(stretches[:, None] * logit(LEVELS))
        return stretches[np.abs((true * (1 - LEVELS) ** 2 + (1 - true) * LEVELS**2).mean(axis=1) - brier).argmin()]

    halves = [draw(random, 100, stretch=stretch_for(brier)) for brier in (0.30, 0.18)]
    return tracker.evaluate(*np.concatenate(halves, axis=1)).trend == "improving"


def covered(count, levels=LEVELS, shared_by=1):
    def trial(random, _):
        stated, happened = draw(random, count, levels=levels, shared_by=shared_by)
        low, high = tracker.evaluate(stated, happened, batches=np.arange(count) // shared_by).brier_interval
        return low <= (levels * (1 - levels)).mean() <= high

    return trial


def narrow(random, _):
    low, high = tracker.evaluate(*draw(random, 200)).brier_interval
    return high - low < 0.07


@dataclass
class Row:
    name: str
    trial: Callable
    at_least: float = 0
    at_most: float = 1


def in_fives(random):
    return calibrated(random, 5)


SURE = np.arange(95, 99) / 100
ROWS = [
    Row("Calibrated: ever told of a fault", ever(calibrated, told_of_a_fault), at_most=0.05),
    Row("Calibrated, updates, YES comes early: the same", ever(updater, told_of_a_fault), at_most=0.05),
    Row("Calibrated, leaves half of NO overdue: the same", ever(forgetful, told_of_a_fault), at_most=0.05),
    Row("Calibrated, fives that share a draw: the same", ever(in_fives, told_of_a_fault), at_most=0.05),
    Row("Calibrated, all three kinds: the same", ever(all_kinds, told_of_any_fault), at_most=0.05),
    Row("Half the log-odds: overconfident at 200", found("overconfident", stretch=0.5), 0.75),
    Row("The same in two batches", found("overconfident", np.arange(200) // 100, stretch=0.5), 0.60),
    Row("Twice the log-odds: underconfident at 200", found("underconfident", stretch=2), 0.80),
    Row("Log-odds less 0.8: too_high at 200", found("too_high", shift=-0.8), 0.80),
    Row("Unchanging: ever told of a trend", ever(calibrated, told_of_a_trend), at_most=0.05),
    Row("Unchanging, in fives: the same", ever(in_fives, told_of_a_trend), at_most=0.05),
    Row("Brier 0.30 then 0.18: improving", improvement_found, 0.55),
    *(Row(f"Interval holds the truth at {count}", covered(count), 0.93) for count in (20, 50, 200)),
    *(Row(f"Says 95 to 98%: holds at {count}", covered(count, SURE), 0.93) for count in (20, 50, 200)),
    Row("In fives: holds at 200", covered(200, shared_by=5), 0.93),
    Row("Interval is under 0.07 wide at 200", narrow, 1),
]


def rate(number, users, step=1):
    """The share of `users` for whom row `number` happens, when they look after every `step` questions."""
    return np.mean([ROWS[number].trial(np.random.default_rng([number, user]), step) for user in range(users)])


def main(users):
    with ProcessPoolExecutor() as pool:
        rates = pool.map(rate, range(len(ROWS)), [users] * len(ROWS))
        for row, share in zip(ROWS, rates, strict=True):
            bound = f"at least {row.at_least:.0%}" if row.at_least else f"at most {row.at_most:.0%}"
            missed = "" if row.at_least <= share <= row.at_most else " MISSED"
            print(f"| {row.name} | {bound} | {share:.1%}{missed} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
