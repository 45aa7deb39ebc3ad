"""The screens of `practice`."""

from collections import defaultdict
from statistics import median
from typing import TYPE_CHECKING

from tracker.questions.kinds.ranges import side_of
from tracker.questions.records import Question
from tracker.shell import command
from tracker.views import conclusions, formatting, questions
from tracker.views.formatting import count, decimal
from tracker.views.screen import Screen

if TYPE_CHECKING:
    from tracker.practice.sampling import Poser
    from tracker.scoring.summary import Score


def opening(screen: Screen) -> None:
    screen.say(
        "Say how likely a yes is (70), or give a range that you are 80% sure holds the answer (40..90, 2k..5k). "
        "q stops.",
        "dim",
    )


def card(screen: Screen, poser: Poser, place: int, total: int) -> None:
    screen.line()
    screen.say(f"{poser.title} ({poser.unit})" if poser.unit else poser.title, "bold", (f"{place}/{total}  ", "dim"))


def revealed(screen: Screen, question: Question, poser: Poser, explain: bool) -> None:
    screen.say(f"{questions.outcome(question)}. You said {questions.stated(question)}.", "bold", "→ ")
    screen.say(poser.truth, "dim", "  ")
    screen.say(questions.earned(question, explain), "accent", "  ")


def finished(screen: Screen, answered: list[Question], widths: list[float], so_far: Score) -> None:
    screen.line()
    screen.say("This round", "bold")
    if briers := [each.brier for each in answered if each.brier is not None]:
        average = decimal(sum(briers) / len(briers))
        screen.say(f"Brier score {average} on {count(len(briers), 'question')}; {formatting.yardstick(0.25)}.")
        screen.say(_tally(answered))
    if sides := [side_of(each.belief, each.outcome) for each in answered if each.belief.low is not None]:
        screen.say(f"{sides.count('inside')} of {count(len(sides), 'range')} held the truth.")
        screen.say(f"A typical one was wide enough for {formatting.share(median(widths))} of all answers of its sort.")
    screen.heading("All your practice")
    if so_far.questions:
        screen.say(f"Brier score {decimal(so_far.brier)} on {count(so_far.questions, 'question')}.")
        screen.say(conclusions.verdict(so_far, brief=True))
    if so_far.ranges.questions:
        screen.say(conclusions.ranges(so_far.ranges))
    screen.gap()
    screen.line(("Next  ", "bold"), (command("calibration" if briers else "score"), "accent"))


def _tally(answered: list[Question]) -> str:
    """10% on YES is 90% on NO."""
    rights = defaultdict(list)
    for each in answered:
        if each.probability is not None and each.probability != 0.5:
            rights[round(max(each.probability, 1 - each.probability), 6)].append((each.brier or 0) < 0.25)
    parts = [
        f"your {formatting.share(sure)}s: {sum(own)} of {len(own)}"
        for sure, own in sorted(rights.items(), reverse=True)
    ]
    return f"Right, by how sure you were of either side: {'; '.join(parts)}." if parts else "You took no side."
