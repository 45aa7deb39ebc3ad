"""Invented inputs for the benchmark. `python -m tests.benchmarks.inputs FOLDER SIZE SEED` writes them."""

import csv
import json
import sys
from datetime import timedelta
from pathlib import Path
from random import Random

from tests.support import ledger_of
from tracker import clock
from tracker.formats.reading import FileContents
from tracker.importing.apply import import_contents
from tracker.questions.records import Belief, Resolution
from tracker.questions.rules.lifecycle import forecasts_with_stable_uids, new_entry

WORDS = "the launch rain café budget strike paper train review parcel 東京 vote deal repair exam offer match"
TAGS = ["work", "home", "health", "world", "sport", "money", "travel", "family"]


def questions(size, seed):
    """Five years of them: a tenth choices or ranges, a third updated, one in twenty still open.

    The forecaster is overconfident, so that `add` has advice to give.
    """
    random, now, words = Random(seed), clock.now(), WORDS.split()
    for number in range(size):
        asked_at = now - timedelta(days=1825 * (1 - number / size) + random.random())
        due = clock.day_of(asked_at) + timedelta(days=random.choice([1, 7, 30, 90, 365]))
        kind = random.choices(["binary", "choice", "range"], [18, 1, 1])[0]
        resolved_at = min(clock.end_of(due) + timedelta(hours=random.uniform(-20, 50)), now)
        times = sorted(
            asked_at + (resolved_at - asked_at) * random.random() for _ in range(random.choice([0, 0, 0, 0, 1, 2]))
        )
        forecasts = forecasts_with_stable_uids(
            (belief(random, kind), at, at, random.choice([None, "It went this way last time."]))
            for at in (asked_at, *times)
        )
        outcome = {
            "binary": "yes" if random.random() < (forecasts[0].probability or 0) * 0.6 + 0.2 else "no",
            "choice": random.choice(["Coast", "Hills", "City", "other"]),
            "range": random.uniform(0, 12),
        }[kind]
        is_open = resolved_at == now or random.random() < 0.002
        yield new_entry(
            uid=random.randbytes(12).hex(),
            title=f"Will {' '.join(random.choices(words, k=random.randint(3, 9)))} {number}?",
            kind=kind,
            forecasts=forecasts,
            due=due,
            tags=tuple(sorted(random.sample(TAGS, random.choice([0, 1, 1, 2])))),
            resolution=None if is_open else Resolution(outcome, resolved_at, resolved_at),
        )


def belief(random, kind):
    if kind == "choice":
        return Belief(options={name: random.randint(5, 33) / 100 for name in ("Coast", "Hills", "City")})
    if kind == "range":
        return Belief(low=random.uniform(0, 3), high=random.uniform(8, 12), confidence=0.8)
    return Belief(random.randint(1, 99) / 100)


def as_one_forecast(entry):
    """The peer and a plain sheet know only one yes/no forecast a question."""
    resolution = entry.resolution
    return {
        "statement": entry.title,
        "probability": entry.forecasts[0].probability or 0.5,
        "created_at": entry.asked_at.isoformat(timespec="seconds"),
        "resolve_by": entry.due.isoformat(),
        "resolved_at": resolution and resolution.resolved_at.isoformat(timespec="seconds"),
        "outcome": "open" if not resolution else "yes" if resolution.outcome == "yes" else "no",
        "tags": list(entry.tags),
    }


def write(folder, size, seed):
    entries = list(questions(size, seed))
    import_contents(ledger_of(folder / "journal.db"), FileContents("the benchmark", entries), "the benchmark")
    rows = [as_one_forecast(entry) for entry in entries]
    (folder / "peer.json").write_text(json.dumps(rows))
    with (folder / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
        sheet = csv.DictWriter(file, rows[0])
        sheet.writeheader()
        sheet.writerows(row | {"tags": "; ".join(row["tags"])} for row in rows)
    random = Random(seed)
    for name, digits in (
        ("pairs.csv", 2),
        ("six.csv", 6),
        ("model.csv", 17),
    ):  # As people state them, and as a model does.
        chances = (round(random.random(), digits) for _ in rows)
        lines = (f"{chance},{int(random.random() < chance)}\n" for chance in chances)
        (folder / name).write_text("probability,outcome\n" + "".join(lines))
    listed = (f"- {row['statement']}: {row['probability']:.0%}\n" for row in rows[:100_000])
    (folder / "list.md").write_text("".join(listed), encoding="utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
