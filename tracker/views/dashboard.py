"""Bare `tracker`: today at a glance, or how to start."""

from typing import TYPE_CHECKING

from tracker import clock
from tracker.parsing.days import say_day
from tracker.shell import command, mention
from tracker.views import conclusions, formatting, lists, scores, sync, text_charts
from tracker.views.formatting import count
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.journal.maintenance import Health
    from tracker.journal.reports import Today

FIRST_ENTRY = 'add "Will it rain tomorrow?" 70'


def welcome(screen: Screen) -> None:
    screen.say("No forecasts yet. Ask a question, and say how likely you think it is:")
    screen.gap()
    screen.line("" if screen.is_narrow else "  ", (command(FIRST_ENTRY), "accent"))
    screen.gap()
    screen.say(f"Once you know the answer, {mention('review')} asks for it and {mention('score')} says how you did.")
    screen.say(f"{mention('demo')} gives a tour, and {mention('import FILE')} brings your history.", "dim")
    screen.gap()
    scores.meanwhile(screen)


def no_journal(screen: Screen, health: Health) -> None:
    welcome(screen)
    screen.gap()
    screen.path("Your journal will be", health.path)
    if backup := next((each.path for each in health.backups if each.good), None):
        screen.path("One was there before. To bring it back:", command("restore", backup.name))


def today(screen: Screen, glance: Today) -> None:
    overview = glance.overview
    if not overview.total:
        welcome(screen)
        _inbox(screen, glance)
        sync.standing(screen, glance.sync)
        return
    screen.line((say_day(clock.today()), "dim"))
    _inbox(screen, glance)
    for title, found in (("Due", glance.due), ("Coming up", glance.coming)):
        if found:
            screen.heading(f"{title} ({found.total:,})")
            lists.rows(screen, found, are_due=found is glance.due)
    if glance.ready:
        screen.heading(f"Ready for a new forecast ({glance.ready.total:,})")
        for each in glance.ready[:5]:
            screen.say(f"{each.title} (every {each.every})", lead="  ")
    if glance.idle:
        screen.gap()
        screen.say(f"Waiting in `review`: {count(glance.idle.total, 'question')} with no deadline, idle for a month.")
    elif not (glance.due or glance.ready):
        screen.gap()
        screen.say("Nothing is due.")

    activity, score = overview.activity, overview.score
    screen.gap()
    screen.line(
        ("Streak ", "bold"),
        f"{count(activity.streak, 'day'):9} ",
        (text_charts.day_bars(activity.daily[-14:]), "accent"),
    )
    screen.say(f"{count(activity.this_week, 'forecast')} in the last 7 days; {score.open:,} open.", "dim", " " * 7)
    if score.baseline is not None:
        recent = [point.rolling_brier for point in overview.history.spaced(14)]
        screen.line(
            ("Brier  ", "bold"), f"{formatting.decimal(score.brier):9} ", (text_charts.sparkline(recent, 0.1), "accent")
        )
        summary = f"Lower is better. Skill {formatting.signed(score.skill)} over {count(score.questions, 'question')}."
        screen.say(summary, "dim", " " * 7)
        screen.say(conclusions.verdict(score, brief=True), lead=" " * 7)
    elif not (score.ranges.questions or score.dates.questions):
        screen.gap()
        scores.first_weeks(screen, score)
    screen.gap()
    sync.standing(screen, glance.sync)
    screen.line(("Next   ", "bold"), (command(_next_step(glance)), "accent"))


def _inbox(screen: Screen, glance: Today) -> None:
    if glance.inbox_problem:
        screen.line((glance.inbox_problem, "warn"))
    if glance.inbox_count:
        screen.heading(f"Inbox: {count(glance.inbox_count, 'line')} waiting")


def _next_step(glance: Today) -> str:
    if glance.due or glance.idle or glance.inbox_count:
        return "review"
    if glance.ready:
        return "again"
    return "score" if glance.overview.activity.daily[-1] and glance.overview.score.questions else "add"
