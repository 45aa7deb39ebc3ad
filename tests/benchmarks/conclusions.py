"""Simulated forecasters, and how often each is told of a bias or a trend. Run it with `make simulate`."""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import tracker
from tests.benchmarks import forecasters as who
from tests.benchmarks.forecasters import LEVELS, draw
from tracker.parsing.wording import wording_of
from tracker.questions.records import Belief
from tracker.scoring.calibration import calibrate
from tracker.scoring.conclusions.advice import replay_estimates
from tracker.scoring.conclusions.alternatives import logistic, logit
from tracker.scoring.conclusions.crowd import compare_with_crowd
from tracker.scoring.conclusions.dates import score_dates
from tracker.scoring.conclusions.posterior import Answers, posterior_mean
from tracker.scoring.conclusions.range_advice import suggest_range
from tracker.scoring.conclusions.ranges import score_ranges
from tracker.scoring.conclusions.verdict import NO_BIAS
from tracker.scoring.forecaster import Forecaster


def told_of_a_bias(analysis):
    return analysis.finding.is_biased


def told_of_any_bias(analysis):
    spans = score_ranges(analysis), score_dates(analysis)
    return told_of_a_bias(analysis) or any(each.verdict not in NO_BIAS or each.lean != "unclear" for each in spans)


def told_of_a_trend(analysis):
    return analysis.trend.direction != "unclear"


def told_or_warned(*biases):
    return lambda analysis: bool({analysis.finding.verdict, analysis.finding.suspected} & set(biases))


def crowd_verdict(analysis):
    return compare_with_crowd(analysis.evidence, analysis.crowd)


def ever(forecaster, is_told):
    return lambda random, step: any(map(is_told, forecaster(random).looks(step)))


def at(count, forecaster, is_told):
    return lambda random, _: is_told(forecaster(random).after(count))


def told_of_any_tag(random, step):
    """A new question changes only its own tag's verdict, and `tag_findings` has the same bar as `score -t`."""
    life = who.tagged(random, 8)
    by_tag = (life.after(last + 1, tag=tag) for tag, members in life.columns.tags.items() for last in members[::step])
    return any(map(told_of_a_bias, life.looks(step))) or any(map(told_of_a_bias, by_tag))


def names_the_tag(analysis):
    return "tag 0" in [finding.tag for finding in analysis.tag_findings]


def still_told(later_stretch):
    def trial(random, _):
        halves = draw(random, 200, stretch=0.5), draw(random, 200, stretch=later_stretch)
        return tracker.evaluate(*np.concatenate(halves, axis=1)).finding.is_still_biased

    return trial


def beats_the_crowd(random, step):
    life = who.beside_a_crowd(random, 0.03)
    return any(crowd_verdict(life.after(count)) == "better" for count in range(400, 0, -step))


def found(verdict, batches=None, **bias):
    return lambda random, _: tracker.evaluate(*draw(random, 200, **bias), batches=batches).verdict == verdict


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


def gains(past):
    return (past.stated - past.happened) ** 2 - (past.estimate - past.happened) ** 2


def replayed(*stretches, titles=None):
    stated, happened = np.concatenate(stretches, axis=1)
    return replay_estimates(who.life(stated, happened, titles=titles).after(len(stated)))


def gained_by_adjusting(**bias):
    return lambda random, _: gains(replayed(draw(random, 300, **bias))).mean()


def sees_the_line(faulty, calibrated, after):
    def trial(random, _):
        past = replayed(draw(random, faulty, stretch=0.5), draw(random, calibrated))
        return past.is_shown[after:].mean()

    return trial


def in_three_wordings(random):
    endings = random.choice(["", " happens by then", " does not happen"], 300, p=[0.62, 0.27, 0.11])
    return replayed(draw(random, 300), titles=[f"{number}{ending}" for number, ending in enumerate(endings)])


def beside_a_daily_one(is_told, one_offs, **bias):
    return at(365 + one_offs, partial(who.beside_a_daily_one, one_offs=one_offs, **bias), is_told)


def names_the_daily_one(analysis):
    return [(each.title, each.verdict in NO_BIAS) for each in analysis.series_findings] == [("Gym today?", False)]


def real_gains(*, with_answers=True, only_shown=False):
    """For each real person, the Brier score gained on each of their forecasts."""
    for analysis in who.real_people(REAL_PEOPLE):
        past = replay_estimates(analysis, most=10**6)
        if not with_answers:
            wording = np.array([wording_of(title) for title in analysis.columns.questions.name[past.question]], int)
            nothing = Answers(past.stated[:0], past.stated[:0], wording[:0])
            past = past._replace(estimate=posterior_mean(past.stated, wording, 0 * wording, nothing, Forecaster.PERSON))
        yield gains(past) * past.is_shown if only_shown else gains(past)


def suggested_ranges_hold(random, step):
    life, held = who.ranger(random, narrow_by=2), []
    made, truth = life.columns.forecasts, life.columns.questions.outcome
    for number in range(1, len(life), step):
        if columns := suggest_range(
            life.after(number), Belief(low=made.low[number], high=made.high[number], confidence=0.8)
        ):
            held.append(columns.suggested.low <= truth[number] <= columns.suggested.high)
    return np.mean(held)


@dataclass
class Row:
    name: str
    trial: Callable
    at_least: float | None = None
    at_most: float | None = None
    form: str = ".1%"  # A rate, unless it is the mean of something else.

    def is_met_by(self, value):
        return (self.at_least is None or value >= self.at_least) and (self.at_most is None or value <= self.at_most)

    def aim(self):
        bounds = {"at least": self.at_least, "at most": self.at_most}
        form = self.form.replace(".1%", ".0%")
        return " and ".join(f"{word} {bound:{form}}" for word, bound in bounds.items() if bound is not None)


REAL_PEOPLE = Path(__file__).parents[3] / "shared/samples/predictionbook-people.csv"
always_moves = partial(who.mover, share=1, shift=-0.8)
SURE = np.arange(95, 99) / 100
ROWS = [
    Row("Calibrated: ever told of a bias", ever(who.calibrated, told_of_a_bias), at_most=0.05),
    Row("Calibrated, updates, YES comes early: the same", ever(who.updater, told_of_a_bias), at_most=0.05),
    Row("Calibrated, leaves half of NO overdue: the same", ever(who.forgetful, told_of_a_bias), at_most=0.05),
    Row("Calibrated, fives that share a draw: the same", ever(who.in_fives, told_of_a_bias), at_most=0.05),
    Row("Calibrated, all four kinds: the same", ever(who.all_kinds, told_of_any_bias), at_most=0.05),
    Row("Calibrated, moves half of missed deadlines: the same", ever(who.mover, told_of_a_bias), at_most=0.05),
    Row(
        "Calibrated, no deadlines, never closes a NO: the same",
        ever(who.never_closes_a_no, told_of_a_bias),
        at_most=0.05,
    ),
    Row("Calibrated, five nested dates a day: the same", ever(who.nested, told_of_a_bias), at_most=0.05),
    Row("Calibrated, one title daily, luck that lasts: the same", ever(who.one_title, told_of_a_bias), at_most=0.07),
    Row("Calibrated, eight tags, checks each too: the same", told_of_any_tag, at_most=0.06),
    Row("Half the log-odds: overconfident at 200", found("overconfident", stretch=0.5), 0.75),
    Row("The same in two batches", found("overconfident", np.arange(200) // 100, stretch=0.5), 0.60),
    Row("Twice the log-odds: underconfident at 200", found("underconfident", stretch=2), 0.80),
    Row("Log-odds less 0.8: too_high at 200", found("too_high", shift=-0.8), 0.80),
    Row(
        "The same, moving every missed deadline: too_high or suspected",
        at(200, always_moves, told_or_warned("too_high")),
        0.70,
    ),
    Row(
        "The same: ever told to go higher or be bolder",
        ever(always_moves, lambda analysis: analysis.finding.verdict in ("too_low", "underconfident")),
        at_most=0.02,
    ),
    Row(
        "Twice the log-odds, a fifth left open: underconfident or suspected",
        at(250, who.leaves_a_fifth_open, told_or_warned("underconfident")),
        0.80,
    ),
    Row(
        "One tag of four has log-odds less 1.5: named after 80 of its own",
        at(320, partial(who.tagged, tags=4, count=320, first_shift=-1.5), names_the_tag),
        0.85,
    ),
    Row("Half the log-odds for 200, then calibrated for 200: still told", still_told(1), at_most=0.15),
    Row("Half the log-odds for all 400: still told", still_told(0.5), 0.90),
    Row(
        "Calibrated, only early YES answers in: buckets outside their interval",
        at(300, who.early_yes, lambda analysis: calibrate(analysis).outside),
        at_most=0.8,
        form=".2f",
    ),
    Row(
        "As good as the crowd, 1,000 questions: ever told better or worse",
        ever(who.beside_a_crowd, lambda analysis: crowd_verdict(analysis) != "unclear"),
        at_most=0.05,
    ),
    Row("Brier 0.03 better than the crowd: told so by 400", beats_the_crowd, 0.65),
    Row("Unchanging: ever told of a trend", ever(who.calibrated, told_of_a_trend), at_most=0.05),
    Row("Unchanging, in fives: the same", ever(who.in_fives, told_of_a_trend), at_most=0.05),
    Row("Brier 0.30 then 0.18: improving", improvement_found, 0.55),
    *(Row(f"Interval holds the truth at {count}", covered(count), 0.93) for count in (20, 50, 200)),
    *(Row(f"Says 95 to 98%: holds at {count}", covered(count, SURE), 0.93) for count in (20, 50, 200)),
    Row("In fives: holds at 200", covered(200, shared_by=5), 0.93),
    Row("Interval is under 0.07 wide at 200", narrow, 1),
    Row(
        "Half the log-odds: Brier score gained by the estimate, over 300",
        gained_by_adjusting(stretch=0.5),
        0.0065,
        form=".4f",
    ),
    Row("Log-odds less 0.8: the same", gained_by_adjusting(shift=-0.8), 0.016, form=".4f"),
    Row("Calibrated: the same", gained_by_adjusting(), -0.001, form=".4f"),
    Row("Twice the log-odds: the same", gained_by_adjusting(stretch=2), form=".4f"),
    Row("Log-odds plus 0.8: the same", gained_by_adjusting(shift=0.8), form=".4f"),
    Row(
        "Calibrated: share of entries after 100 that show an estimate",
        sees_the_line(0, 300, 100),
        at_most=0.02,
        form=".3f",
    ),
    Row(
        "Calibrated, with titles of all three sorts: gained",
        lambda random, _: gains(in_three_wordings(random)).mean(),
        -0.001,
        form=".4f",
    ),
    Row(
        "The same: share after 100 that show an estimate",
        lambda random, _: in_three_wordings(random).is_shown[100:].mean(),
        at_most=0.02,
        form=".3f",
    ),
    Row(
        "Half the log-odds for 200, then calibrated: that share after 400",
        sees_the_line(200, 400, 400),
        at_most=0.05,
        form=".3f",
    ),
    Row(
        "150 one-offs at log-odds less 0.8, beside a calibrated daily one: too_high",
        beside_a_daily_one(lambda analysis: analysis.finding.verdict == "too_high", 150, shift=-0.8),
        0.65,
    ),
    Row(
        "100 calibrated one-offs, beside a daily 80% that comes true 55% of the time: told of a bias in them",
        beside_a_daily_one(told_of_a_bias, 100, daily_hits=0.55),
        at_most=0.05,
    ),
    Row("The same: the daily one is named", beside_a_daily_one(names_the_daily_one, 100, daily_hits=0.55), 0.90),
    Row("80% ranges half as wide as they should be: suggested ones hold", suggested_ranges_hold, 0.75, 0.85, ".3f"),
    Row(
        "Things take 1.6 times as long: told so once 50 date questions are answered",
        lambda random, _: score_dates(who.planner(random, 1.6).after(50, days=1000)).lean == "too_low",
        0.80,
    ),
    Row(
        "The same, once 25 are",
        lambda random, _: score_dates(who.planner(random, 1.6).after(25, days=1000)).lean == "too_low",
        0.70,
    ),
]


def measure(number, users, step=1):
    """The result of row `number` for each of `users`, who look after every `step` questions."""
    return np.array([ROWS[number].trial(np.random.default_rng([number, user]), step) for user in range(users)], float)


def main(users=2000, step=1):
    with ProcessPoolExecutor() as pool:
        for row, results in zip(
            ROWS, pool.map(partial(measure, users=users, step=step), range(len(ROWS))), strict=True
        ):
            missed = "" if row.is_met_by(results.mean()) else " MISSED"
            print(f"| {row.name} | {row.aim()} | {results.mean():{row.form}}{missed} |", flush=True)
    if REAL_PEOPLE.exists():
        for name, aim, options in (
            ("Real people", "at least 0.011 and 70%", {}),
            ("The same, counting only the estimates shown", "at least 0.0075", {"only_shown": True}),
            ("Real people, by the prior alone", "", {"with_answers": False}),
        ):
            each = list(real_gains(**options))
            share = np.mean([own.mean() > 0 for own in each])
            print(f"| {name}: gain, and who gains | {aim} | {np.concatenate(each).mean():.4f}; {share:.0%} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
