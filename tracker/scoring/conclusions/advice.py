"""The adjusted figure: what a forecast is worth, going by earlier answers to questions like it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.questions.kinds.base import Measure
from tracker.questions.records import Belief
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import NEVER, Bools, Floats, Ints, mean_or_none
from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.conclusions.bands import EDGES, Band, count_bands
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.conclusions.posterior import posterior_mean
from tracker.scoring.conclusions.verdict import judge_calibration
from tracker.scoring.forecaster import MIN_ANSWERS, RECENT_QUESTIONS, Forecaster

MIN_SHOWN_DIFFERENCE = 0.08
MIN_OWN_ANSWERS = 50  # With fewer answers, the figure rests mostly on the prior.
MAX_TALLIED = 1_000
_PLENTY = 10_000
_TAG_LOOKS = 10  # How many times the tally asks whether a tag's fault was proven yet.


@dataclass(frozen=True)
class TrackRecord:
    tag: str | None
    count: int | None  # How many earlier forecasts are quoted, if any are.
    came_true: int | None  # Of ranges, how many held the truth.
    suggested: float | Belief
    answers: int  # How many answers the suggestion rests on.
    band: Band | None = None  # The probabilities that are quoted.
    factor: float | None = None  # How many times as long as expected things took, if that is proven.
    mostly_from_others: bool = False


@dataclass(frozen=True)
class Tally:
    """How the adjusted figure would have scored, beside the forecasts themselves."""

    questions: int
    brier: float | None
    own_brier: float | None


class Replay(NamedTuple):
    """Scored questions in order of asking, each with the figure that it had then."""

    question: Ints
    stated: Floats
    happened: Floats
    adjusted: Floats
    answers: Ints


def is_worth_showing(stated: Floats | float, adjusted: Floats | float, answers: Ints | int) -> Bools:
    return np.asarray((np.abs(adjusted - stated) > MIN_SHOWN_DIFFERENCE - 1e-9) & (answers >= MIN_ANSWERS))


def recent_analysis(analysis: Analysis) -> Analysis:
    """Return the part of a whole journal that a new forecast's figure rests on."""
    columns = analysis.columns
    if columns.forecaster is Forecaster.UNKNOWN:
        return analysis if analysis.method == "first" else Analysis(columns)
    keep = np.zeros(len(columns.questions.id), bool)
    keep[np.argsort(columns.questions.asked_at, kind="stable")[-RECENT_QUESTIONS:]] = True
    kept = columns.where(keep)
    return Analysis(replace(kept, tags_in_use=len(kept.tags)))


def estimate_probability(
    analysis: Analysis, stated: float, tags: tuple[str, ...] = (), title: str = "", series: str | None = None
) -> TrackRecord:
    """Estimate from the question's series, or a tag with a proven bias, or else all one-off questions."""
    key, tag = series or title.lower(), None
    is_series = bool(series) or key in analysis.series
    if is_series:
        pool = analysis.series.get(key, np.zeros(0, np.int64))
    elif biased := [each.tag for each in analysis.tag_findings if each.tag in tags and not each.mended]:
        tag = biased[-1]  # The least used tag says the most about a question.
        pool = analysis.tags[tag]
    else:
        pool = np.flatnonzero(analysis.is_one_off & (analysis.measure == Measure.CHANCE))
    _, answers = _known_answers(analysis, pool)
    forecaster, count = analysis.columns.forecaster, len(answers)
    figure = float(
        posterior_mean(np.array([stated]), np.array([count]), answers.probability, answers.outcome, forecaster)[0]
    )

    from_others = forecaster is Forecaster.PERSON and count < MIN_OWN_ANSWERS
    record = TrackRecord(tag, None, None, figure, count, mostly_from_others=from_others)
    band = count_bands(analysis.evidence.where(pool)).get(int(np.searchsorted(EDGES, stated)))
    if band and band.judged_count >= MIN_ANSWERS and (band.judged_share - band.mean) * (figure - stated) > 0:
        return replace(record, count=band.count, came_true=band.came_true, band=band)
    return record


def _known_answers(analysis: Analysis, pool: Ints) -> tuple[NDArray[np.void], Sample]:
    """Return when each answer in the pool became known, and the answers in that order.

    Each time comes with the question's index, which breaks ties.
    """
    evidence, asked = analysis.evidence, analysis.columns.questions
    is_answer = (evidence.is_settled | evidence.is_late) & (
        asked.measure[analysis.evidence_questions] == Measure.CHANCE
    )
    pool = pool[is_answer[pool]]
    question, is_late = analysis.evidence_questions[pool], evidence.is_late[pool]
    deadline = np.where(asked.closes_at[question] < NEVER, asked.closes_at[question], -NEVER)
    known_at = np.where(is_late, asked.first_closes_at[question], np.maximum(asked.resolved_at[question], deadline))
    order = np.lexsort((question, known_at))
    sample = evidence.sample.where(pool)
    moments = np.rec.fromarrays([known_at[order], question[order]])
    return moments, replace(sample, outcome=sample.outcome * ~is_late).where(order)


def replay_estimates(analysis: Analysis, most: int = MAX_TALLIED) -> Replay:
    """Return the latest scored yes/no questions, each adjusted by the answers that were known when it was asked."""
    asked, evidence = analysis.columns.questions, analysis.evidence
    is_scored = (asked.measure == Measure.CHANCE) & ~np.isnan(asked.outcome)
    chosen = np.flatnonzero(is_scored[analysis.evidence_questions])[-most:]
    question, stated = analysis.evidence_questions[chosen], evidence.sample.probability[chosen]
    asked_at = np.rec.fromarrays([asked.asked_at[question], question])
    adjusted, counts = stated.copy(), np.zeros(len(chosen), np.int64)

    # A later pool takes over from an earlier one, as in `advise_on_chance`.
    pools = [(np.flatnonzero(analysis.is_one_off), False)]
    pools += [(analysis.tags[each.tag], True) for each in analysis.tag_findings]
    pools += [(members, False) for members in analysis.series.values()]
    for pool, needs_proof in pools:
        own = np.flatnonzero(np.isin(chosen, pool, kind="table"))
        known_at, answers = _known_answers(analysis, pool)
        known = np.searchsorted(known_at, asked_at[own])
        if len(known) and known.min() > _PLENTY:  # One more answer then changes nothing, so moments can be shared.
            known -= known % 100
        if needs_proof:
            is_proven = _was_proven(answers, known, analysis.columns.tags_in_use)
            own, known = own[is_proven], known[is_proven]
        if len(own):
            forecaster = analysis.columns.forecaster
            adjusted[own] = posterior_mean(stated[own], known, answers.probability, answers.outcome, forecaster)
            counts[own] = known
    return Replay(question, stated, asked.outcome[question], adjusted, counts)


def _was_proven(answers: Sample, known: Ints, test_count: int) -> Bools:
    """Return whether a bias had been proven by each count of answers, testing at a few counts only."""
    is_proven = np.zeros(len(known), bool)
    if not len(known):
        return is_proven
    # A few more answers on top of thousands change nothing, so there is a look for each twentieth of growth at most.
    times = min(_TAG_LOOKS, 1 + int(20 * np.ptp(known) / max(int(known.min()), 1)))
    for count in sorted(set(np.linspace(known.min(), known.max(), times).astype(int))):
        no_doubt = np.zeros(count, bool)
        so_far = Evidence(answers.where(np.arange(count)), ~no_doubt, ~no_doubt, no_doubt, no_doubt)
        is_proven[known >= count] = judge_calibration(so_far, test_count).is_still_biased
    return is_proven


def score_estimates(analysis: Analysis) -> Tally:
    past = replay_estimates(analysis)
    brier, own = (mean_or_none((chance - past.happened) ** 2) for chance in (past.adjusted, past.stated))
    return Tally(len(past.stated), brier, own)
