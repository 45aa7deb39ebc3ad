"""Draws the dashboard that `tracker` shows with no command, or a welcome if the journal is empty."""

from typing import TYPE_CHECKING

from tracker import clock
from tracker.parsing.days import format_day
from tracker.shell import command, inline_command
from tracker.views import conclusions, formatting, lists, scores, sync, text_charts
from tracker.views.formatting import pluralize
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.journal.maintenance import Health
    from tracker.journal.reports import Dashboard

FIRST_ENTRY = 'add "Will it rain tomorrow?" 70'


def render_welcome(screen: Screen) -> None:
    screen.paragraph("No forecasts yet. The weekly round gets you started, in three minutes:")
    screen.gap()
    screen.line("" if screen.is_narrow else "  ", (command("week"), "accent"))
    screen.gap()
    screen.paragraph("Or ask a question of your own, and say how likely you think it is:")
    screen.gap()
    screen.line("" if screen.is_narrow else "  ", (command(FIRST_ENTRY), "accent"))
    screen.gap()
    screen.paragraph(
        f"{inline_command('practice')} gives you a score in two minutes, {inline_command('demo')} a tour, and "
        f"{inline_command('import FILE')} brings your history.",
        "dim",
    )


def render_no_journal(screen: Screen, health: Health) -> None:
    render_welcome(screen)
    screen.gap()
    screen.path("Your journal will be", health.path)
    if backup := next((each.path for each in health.backups if each.good), None):
        screen.path("One was there before. To bring it back:", command("restore", backup.name))


def render_dashboard(screen: Screen, dashboard: Dashboard) -> None:
    overview = dashboard.overview
    if not overview.total:
        render_welcome(screen)
        _render_inbox(screen, dashboard)
        sync.render_sync_status(screen, dashboard.sync)
        return
    screen.line((format_day(clock.today()), "dim"))
    _render_inbox(screen, dashboard)
    for title, questions in (("Due", dashboard.due), ("Coming up", dashboard.coming)):
        if questions:
            screen.heading(f"{title} ({questions.total:,})")
            lists.render_rows(screen, questions, are_due=questions is dashboard.due)
    if dashboard.ready:
        screen.heading(f"Ready for a new forecast ({dashboard.ready.total:,})")
        for each in dashboard.ready[:5]:
            screen.paragraph(f"{each.title} (every {each.every})", lead="  ")
    if dashboard.idle:
        screen.gap()
        screen.paragraph(
            f"Waiting for an answer: {pluralize(dashboard.idle.total, 'question')} with no deadline, idle for a month."
        )
    elif not (dashboard.due or dashboard.ready):
        screen.gap()
        screen.paragraph("Nothing is due.")

    activity, score = overview.activity, overview.score
    screen.gap()
    screen.line(
        ("Streak ", "bold"),
        f"{pluralize(activity.streak, 'day'):9} ",
        (text_charts.day_bars(activity.daily[-14:]), "accent"),
    )
    screen.paragraph(
        f"{pluralize(activity.this_week, 'forecast')} in the last 7 days; {score.open:,} open.", "dim", " " * 7
    )
    if score.baseline is not None:
        recent = [point.rolling_brier for point in overview.history.evenly_spaced(14)]
        screen.line(
            ("Brier  ", "bold"),
            f"{formatting.format_score(score.brier):9} ",
            (text_charts.sparkline(recent, 0.1), "accent"),
        )
        skill = formatting.format_signed(score.skill)
        summary = f"Lower is better. Skill {skill} over {pluralize(score.questions, 'question')}."
        screen.paragraph(summary, "dim", " " * 7)
        screen.paragraph(conclusions.describe_verdict(score, brief=True), lead=" " * 7)
    elif not (score.ranges.questions or score.dates.questions):
        screen.gap()
        screen.paragraph(scores.describe_no_scores(score))
    screen.gap()
    sync.render_sync_status(screen, dashboard.sync)
    screen.line(("Next   ", "bold"), (command(dashboard.next_command), "accent"))


def _render_inbox(screen: Screen, dashboard: Dashboard) -> None:
    if dashboard.inbox_problem:
        screen.line((dashboard.inbox_problem, "warn"))
    if dashboard.inbox_count:
        screen.heading(f"Inbox: {pluralize(dashboard.inbox_count, 'line')} waiting")
