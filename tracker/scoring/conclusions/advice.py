"""Correct a stated probability for the forecaster's past bias, and measure how well such corrections have done.

The corrected probability is called the estimate. It is learned from a pool of earlier questions: the same series (a
recurring question), a tag with a proven bias, or else the one-offs, which are the questions in no series. A band is one
of the five probability ranges in `bands.py`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.parsing.wording import Wording, wording_of
from tracker.questions.kinds.base import Measure
from tracker.questions.records import Belief
from tracker.scoring.analysis import Analysis
from tracker.scoring.columns import NEVER, Bools, Floats, Ints, TextArray, mean_or_none
from tracker.scoring.conclusions.alternatives import Sample
from tracker.scoring.conclusions.bands import Band, band_numbers, count_bands
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.conclusions.posterior import Answers, posterior_mean
from tracker.scoring.conclusions.verdict import judge_calibration
from tracker.scoring.dependence import design_effect
from tracker.scoring.forecaster import MAX_TALLIED, MIN_ANSWERS, RECENT_QUESTIONS, Forecaster

MIN_SHOWN_DIFFERENCE = 0.08
MIN_OWN_ANSWERS = 50  # With fewer answers, the figure rests mostly on the prior.
_PLENTY = 10_000
_CLEAR_STANDARD_ERRORS = 2.5
_TAG_LOOKS = 10  # At how many points a replay tests whether a tag's bias had been proven yet.


@dataclass(frozen=True)
class TrackRecord:
    """A suggested probability or range, with the past results that are quoted in its support."""

    tag: str | None
    count: int | None  # How many earlier forecasts are quoted, if any are.
    came_true: int | None  # Of ranges, how many held the truth.
    suggested: float | Belief
    answers: int  # How many answers the suggestion rests on.
    band: Band | None = None  # The probabilities that are quoted.
    factor: float | None = None  # How many times as long as expected things took, if that is proven.
    mostly_from_others: bool = False
    by_wording: bool = False  # Whether a deadline or a negation in the title has moved it.


@dataclass(frozen=True)
class Tally:
    """The Brier scores that the estimates would have had, beside those of the user's own forecasts."""

    questions: int
    brier: float | None
    own_brier: float | None
    shown: int  # The rest are of the estimates that `add` would have shown.
    shown_brier: float | None
    shown_own_brier: float | None
    may_be_luck: bool


class Replay(NamedTuple):
    """Scored questions in order of asking, each with the estimate that it would have been given then."""

    question: Ints
    stated: Floats
    happened: Floats
    estimate: Floats
    is_shown: Bools


class Estimate(NamedTuple):
    """An estimate, and whether it is worth showing to the user."""

    record: TrackRecord
    is_shown: bool


class _KnownAnswers(NamedTuple):
    """A pool's answers, in the order that they became known. A missed deadline is a NO."""

    moments: NDArray[np.void]  # When each became known, with its question's index to break ties.
    sample: Sample
    question: Ints

    def count_before(self, moments: NDArray[np.void]) -> Ints:
        return np.searchsorted(self.moments, moments)


def recent_analysis(analysis: Analysis) -> Analysis:
    """Return an analysis of only the latest questions, on which a new estimate rests. A file is used whole."""
    columns = analysis.columns
    if columns.forecaster is Forecaster.UNKNOWN:
        return analysis if analysis.method == "first" else Analysis(columns)
    keep = np.zeros(len(columns.questions.id), bool)
    keep[np.argsort(columns.questions.asked_at, kind="stable")[-RECENT_QUESTIONS:]] = True
    kept = columns.where(keep)
    return Analysis(replace(kept, tags_in_use=len(kept.tags)))


def estimate_probability(
    analysis: Analysis, stated: float, tags: tuple[str, ...] = (), title: str = "", series: str | None = None
) -> Estimate:
    """Estimate from the question's series, or a tag with a proven bias, or else the other one-off questions."""
    key, tag, forecaster = series or title.lower(), None, analysis.columns.forecaster
    is_series = bool(series) or key in analysis.series
    if is_series:
        pool = analysis.series.get(key, np.zeros(0, np.int64))
    elif biased := [each.tag for each in analysis.tag_findings if each.tag in tags and not each.mended]:
        tag = biased[-1]  # The least used tag says the most about a question.
        pool = analysis.tags[tag]
    else:
        pool = np.setdiff1d(np.flatnonzero(analysis.is_one_off), _in_biased_tags(analysis), assume_unique=True)
    answers = _known_answers(analysis, pool)
    count, wording = len(answers.question), _wordings(np.array([title]), forecaster)
    estimates, is_shown = _estimate(analysis, answers, np.array([stated]), wording, np.array([count]))

    estimate, from_others = float(estimates[0]), forecaster is Forecaster.PERSON and count < MIN_OWN_ANSWERS
    by_wording = bool(wording[0] != Wording.PLAIN) and not is_series
    record = TrackRecord(tag, None, None, estimate, count, mostly_from_others=from_others, by_wording=by_wording)
    band = count_bands(analysis.evidence.where(pool)).get(int(band_numbers(np.array([stated]))[0])) if count else None
    if band and band.judged_count >= MIN_ANSWERS:
        record = replace(record, count=band.count, came_true=band.came_true, band=band)
    return Estimate(record, bool(is_shown[0]))


def _in_biased_tags(analysis: Analysis) -> Ints:
    """Return the evidence indexes of the biased tags' questions, if the bias is confined to those tags."""
    members = [analysis.tags[each.tag] for each in analysis.tag_findings if analysis.lies_in_tags]
    return np.unique(np.concatenate(members)) if members else np.zeros(0, np.int64)


def _wordings(titles: TextArray, forecaster: Forecaster) -> Ints:
    if forecaster is not Forecaster.PERSON:
        return np.zeros(len(titles), np.int64)
    return np.fromiter((wording_of(title or "") for title in titles.tolist()), np.int64, len(titles))


def _known_answers(analysis: Analysis, pool: Ints) -> _KnownAnswers:
    evidence, questions = analysis.evidence, analysis.columns.questions
    is_yes_or_no = questions.measure[analysis.evidence_questions] == Measure.CHANCE
    pool = pool[((evidence.is_settled | evidence.is_late) & is_yes_or_no)[pool]]
    question, is_late = analysis.evidence_questions[pool], evidence.is_late[pool]
    deadline = np.where(questions.closes_at[question] < NEVER, questions.closes_at[question], -NEVER)
    known_at = np.where(
        is_late, questions.first_closes_at[question], np.maximum(questions.resolved_at[question], deadline)
    )
    order = np.lexsort((question, known_at))
    sample = evidence.sample.where(pool)
    moments = np.rec.fromarrays([known_at[order], question[order]])
    return _KnownAnswers(moments, replace(sample, outcome=sample.outcome * ~is_late).where(order), question[order])


def _estimate(
    analysis: Analysis, pool: _KnownAnswers, stated: Floats, wording: Ints, known: Ints
) -> tuple[Floats, Bools]:
    """Return the estimate for each forecast from its first `known` answers, and whether it is worth showing."""
    forecaster = analysis.columns.forecaster
    first = 0 if forecaster is Forecaster.UNKNOWN else max(int(known.min()) - RECENT_QUESTIONS, 0)
    used, known = slice(first, int(known.max())), known - first
    titles = analysis.columns.questions.name[pool.question[used]]
    answers = Answers(pool.sample.probability[used], pool.sample.outcome[used], _wordings(titles, forecaster))
    estimates = posterior_mean(stated, wording, known, answers, forecaster)
    is_shown = np.abs(estimates - stated) > MIN_SHOWN_DIFFERENCE - 1e-9
    # Once a band has enough answers, show an estimate only if they point in the same direction.
    bands, answer_bands = band_numbers(stated), band_numbers(answers.said)
    for band in set(bands[is_shown].tolist()):  # np.unique would import numpy.ma, which is slow.
        members, in_band = np.flatnonzero(answer_bands == band), bands == band
        counts = np.searchsorted(members, known[in_band])
        surplus = np.append(0, np.cumsum(answers.happened[members] - answers.said[members]))[counts]
        is_shown[in_band] &= (counts < MIN_ANSWERS) | (surplus * (estimates - stated)[in_band] > 1e-9)
    return estimates, is_shown


def replay_estimates(analysis: Analysis, most: int = MAX_TALLIED) -> Replay:
    """Return the latest scored yes/no questions, each estimated from the answers that were known when it was asked."""
    questions, evidence = analysis.columns.questions, analysis.evidence
    is_scored = (questions.measure == Measure.CHANCE) & ~np.isnan(questions.outcome)
    chosen = np.flatnonzero(is_scored[analysis.evidence_questions])[-most:]
    question, stated = analysis.evidence_questions[chosen], evidence.sample.probability[chosen]
    asked_at = np.rec.fromarrays([questions.asked_at[question], question])
    wording = _wordings(questions.name[question], analysis.columns.forecaster)
    estimates, is_shown = stated.copy(), np.zeros(len(chosen), bool)

    for pool, needs_proof_in in _pools(analysis):
        in_pool = np.flatnonzero(np.isin(chosen, pool, kind="table"))
        if not len(in_pool):
            continue
        answers = _known_answers(analysis, pool)
        if needs_proof_in is not None:
            proof = answers if needs_proof_in is pool else _known_answers(analysis, needs_proof_in)
            in_pool = in_pool[
                _was_proven(proof.sample, proof.count_before(asked_at[in_pool]), analysis.columns.tags_in_use)
            ]
        if len(in_pool):
            known = answers.count_before(asked_at[in_pool])
            if known.min() > _PLENTY:  # One more answer then changes nothing, so moments can be shared.
                known -= known % 100
            estimates[in_pool], is_shown[in_pool] = _estimate(
                analysis, answers, stated[in_pool], wording[in_pool], known
            )
    return Replay(question, stated, questions.outcome[question], estimates, is_shown)


def _pools(analysis: Analysis) -> Iterator[tuple[Ints, Ints | None]]:
    """Yield each pool, with the questions in which a bias must be proven before it is used, or None.

    If a question is in several pools, the later one overrides the earlier.
    """
    one_offs, biased = np.flatnonzero(analysis.is_one_off), _in_biased_tags(analysis)
    yield one_offs, None
    if len(biased):
        yield np.setdiff1d(one_offs, biased, assume_unique=True), biased
    yield from ((analysis.tags[each.tag], analysis.tags[each.tag]) for each in analysis.tag_findings)
    yield from ((members, None) for members in analysis.series.values())


def _was_proven(answers: Sample, known: Ints, test_count: int) -> Bools:
    """Return whether a bias had been proven by each count of answers, testing at a few counts only."""
    is_proven = np.zeros(len(known), bool)
    if not len(known):
        return is_proven
    # A few more answers on top of thousands change nothing, so test at most once for each 5% of growth.
    times = min(_TAG_LOOKS, 1 + int(20 * np.ptp(known) / max(int(known.min()), 1)))
    for count in sorted(set(np.linspace(known.min(), known.max(), times).astype(int))):
        no_doubt = np.zeros(count, bool)
        so_far = Evidence(answers.where(np.arange(count)), ~no_doubt, ~no_doubt, no_doubt, no_doubt)
        is_proven[known >= count] = judge_calibration(so_far, test_count).is_still_biased
    return is_proven


def score_estimates(analysis: Analysis) -> Tally:
    """Compare the Brier score of the replayed estimates with that of the stated probabilities."""
    past, questions = replay_estimates(analysis), analysis.columns.questions
    errors, own_errors = ((chance - past.happened) ** 2 for chance in (past.estimate, past.stated))
    shown, gains = past.question[past.is_shown], (own_errors - errors)[past.is_shown]
    is_significant = False
    if len(shown) >= MIN_ANSWERS:
        # A short run of equal outcomes has almost no sample variance, so the expected variance is a lower bound.
        possible = 4 * (past.estimate - past.stated) ** 2 * past.estimate * (1 - past.estimate)
        variance = max(gains.var(), possible[past.is_shown].mean())
        discount = design_effect(gains - gains.mean(), questions.batch[shown], questions.title[shown])
        is_significant = bool(len(shown) * gains.mean() ** 2 > _CLEAR_STANDARD_ERRORS**2 * variance * discount)
    return Tally(
        questions=len(past.stated),
        brier=mean_or_none(errors),
        own_brier=mean_or_none(own_errors),
        shown=len(shown),
        shown_brier=mean_or_none(errors[past.is_shown]),
        shown_own_brier=mean_or_none(own_errors[past.is_shown]),
        may_be_luck=not is_significant,
    )
