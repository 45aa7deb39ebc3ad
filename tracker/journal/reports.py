"""Gather the data for the terminal dashboard and the HTML report. A `Ledger` is the open journal."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from tracker import clock
from tracker.errors import InputError
from tracker.inbox import settings as inbox_settings
from tracker.inbox.files import HURRIED_SECONDS
from tracker.journal import queries
from tracker.journal.queries import QuestionList
from tracker.local_days import local_days_of
from tracker.questions.filters import EVERYTHING, Filter
from tracker.questions.kinds.base import Measure
from tracker.questions.records import Entry, Question, as_day
from tracker.scoring.activity import Activity, measure_activity
from tracker.scoring.analysis import Analysis
from tracker.scoring.calibration import Calibration, calibrate
from tracker.scoring.columns import Ints
from tracker.scoring.conclusions.advice import MIN_OWN_ANSWERS, estimate_probability, recent_analysis
from tracker.scoring.distribution import Distribution, fit_distribution
from tracker.scoring.groups import PERIODS, group_questions
from tracker.scoring.history import History, build_history
from tracker.scoring.range_positions import outcome_positions
from tracker.scoring.summary import Group, Score, score_groups, summarize
from tracker.shell import inline_command
from tracker.store import entries
from tracker.store.filtering import filter_clause
from tracker.store.ledger import Ledger
from tracker.store.summaries import summarize_questions
from tracker.sync import auto
from tracker.sync.results import SyncStatus

QUIET_FOR = timedelta(days=7)
MAX_PERIODS = 8
MAX_REPORT_TAGS = 15
MAX_SURPRISES = 5
SAMPLE_PROBABILITIES = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Overview:
    """The figures that the dashboard and the report share."""

    total: int
    score: Score
    history: History
    activity: Activity


@dataclass(frozen=True)
class Dashboard:
    """What needs the user's attention, with an overview of their scores."""

    due: QuestionList
    coming: QuestionList
    idle: QuestionList
    ready: QuestionList
    overview: Overview
    sync: SyncStatus | None
    inbox_count: int
    inbox_problem: str | None
    last_asked_on: date | None

    @property
    def next_command(self) -> str:
        """Return the name of the command to suggest to the user."""
        is_quiet = not self.last_asked_on or clock.today() - self.last_asked_on >= QUIET_FOR
        if is_quiet and not self.due:
            return "week"
        if self.due or self.idle or self.inbox_count:
            return "review"
        if self.ready:
            return "again"
        return "score" if self.overview.activity.daily[-1] and self.overview.score.questions else "add"


@dataclass(frozen=True)
class Report:
    """Everything that the report shows."""

    overview: Overview
    is_dated: bool
    calibration: Calibration
    distribution: Distribution
    by_tag: list[Group]
    by_horizon: list[Group]
    estimates: list[tuple[float, float]]  # Some probabilities and their estimates, once there are enough answers.
    range_positions: dict[Measure, list[float]]
    surprises: list[tuple[Entry, float]]
    period: tuple[date, date] | None  # The first and the last day of asking, if the questions have dates.


def build_dashboard(ledger: Ledger) -> Dashboard:
    waiting, problem = 0, None
    try:
        if path := inbox_settings.file_of(ledger):
            from tracker.inbox.offers import count_waiting

            inbox = inbox_settings.open_inbox(ledger, path, HURRIED_SECONDS)
            waiting = count_waiting(ledger, inbox)
            if inbox.neighbours:
                problem = f"{inbox.neighbours[0]} may be a copy of the inbox. {inline_command('inbox')} asks about it."
    except InputError as error:
        problem = str(error)
    columns = ledger.columns(EVERYTHING)
    return Dashboard(
        last_asked_on=as_day(int(columns.questions.asked_on.max())) if len(columns.questions.id) else None,
        inbox_count=waiting,
        inbox_problem=problem,
        due=queries.list_due(ledger, limit=5),
        coming=queries.list_upcoming(ledger, limit=3),
        idle=queries.list_idle(ledger, EVERYTHING, limit=1),
        ready=queries.list_ready(ledger),
        overview=build_overview(Analysis(columns)),
        sync=auto.sync_status(ledger, check_folder=not ledger.has_synced),
    )


def build_overview(analysis: Analysis) -> Overview:
    columns = analysis.columns
    activity = measure_activity(local_days_of(columns.forecasts.made_at), clock.today())
    return Overview(len(columns.questions.id), summarize(analysis), build_history(analysis), activity)


def build_report(ledger: Ledger, where: Filter, method: str) -> Report:
    analysis = Analysis(ledger.columns(where), method)
    columns, scores = analysis.columns, analysis.scores

    def highlights(order: Ints) -> list[tuple[Entry, float]]:
        chosen = scores.where(order[:MAX_SURPRISES])
        ids = columns.questions.id[chosen.question].tolist()
        return [(ledger.entry(number), brier) for number, brier in zip(ids, chosen.brier.tolist(), strict=True)]

    days = columns.questions.asked_on
    commonest_tags = sorted(columns.tags.items(), key=lambda tag: -len(tag[1]))[:MAX_REPORT_TAGS]
    period = next((each for each in PERIODS if len(group_questions(columns, each)) <= MAX_PERIODS), "year")
    overview = build_overview(analysis)
    answers = estimate_probability(recent_analysis(analysis), 0.5).record.answers
    # Only a forecast that scored worse than equal odds is a surprise.
    by_score = np.argsort(scores.brier, kind="stable")
    gain_over_baseline = (scores.baseline - scores.brier)[by_score]
    return Report(
        overview=overview,
        is_dated=columns.is_dated,
        calibration=calibrate(analysis, period),
        distribution=fit_distribution(columns.all_binary.probability),
        by_tag=score_groups(analysis, dict(commonest_tags)),
        by_horizon=score_groups(analysis, group_questions(columns, "horizon")),
        estimates=[(each, overview.score.suggest(each)) for each in SAMPLE_PROBABILITIES if answers >= MIN_OWN_ANSWERS],
        range_positions={measure: outcome_positions(analysis, measure) for measure in (Measure.QUANTITY, Measure.DAY)},
        surprises=highlights(by_score[gain_over_baseline < -1e-9][::-1]),
        period=(as_day(int(days.min())), as_day(int(days.max()))) if columns.is_dated and len(days) else None,
    )


def load_questions(ledger: Ledger, where: Filter) -> list[tuple[Question, Entry]]:
    """Return every matching question with its history, in order of id."""
    with ledger.reading() as connection:
        found = entries.load_entries(connection, filter_clause(where))
        return list(zip(summarize_questions(connection, found), found, strict=True))
