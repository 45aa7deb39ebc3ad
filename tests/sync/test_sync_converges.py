"""Three journals with clocks that disagree, and files that come late, twice or cut short."""

from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, date, datetime, timedelta
from itertools import permutations
from random import Random

import pytest
import time_machine

from tests.support import SEEDS, entries_of, ledger_of
from tracker import Journal
from tracker.errors import FolderUnavailableError, InputError
from tracker.sync.auto import auto_sync
from tracker.sync.versions import Version, latest_versions

START = datetime(2027, 1, 6, tzinfo=UTC)


class Computer:
    def __init__(self, home, random):
        self.home, self.random, self.skew = home, random, timedelta(hours=random.uniform(-30, 30))
        self.folder, self.journal = home / "folder", Journal(home / "journal.db")
        self.journal.sync(self.folder, force=True)
        self.own = next(self.folder.iterdir())
        self.published, self.backups, self.ids = [], [self.journal.backup()], {}
        self.own_forecasts = set()

    def forecasts(self):
        return {(entry.uid, each.uid) for entry in entries_of(self.journal) for each in entry.forecasts}

    def belief(self, kind):
        random, today = self.random, date.today()
        return {
            "binary": {"probability": random.randint(1, 9) / 10},
            "choice": {
                "options": dict.fromkeys(["tea", "milk", random.choice(["ale", "Ale", "rum"])], random.random() / 9)
            },
            "range": {"range": (1, random.randint(2, 9))},
            "date": {"range": (today, today + timedelta(random.randint(1, 9)))},
        }[kind]

    def write(self):
        random, journal, word = self.random, self.journal, self.random.choice("abc")
        if not (found := entries_of(journal)) or random.random() < 0.1:
            kind = random.choice(["binary", "choice", "range", "date"])
            return journal.add(f"Q {word}", **self.belief(kind), tags=word, every=random.choice([None, "day"]))
        entry = random.choice(found[:4])
        outcomes = {
            "binary": ["yes", "no"],
            "choice": list(entry.belief.options or ()),
            "range": [1, 2],
            "date": ["today"],
        }
        by, belief = random.choice(["1w", "2w", "none"]), self.belief(entry.kind)
        return random.choice(
            [
                lambda: journal.update(entry, **belief, by=None if entry.kind == "date" else by),
                lambda: journal.again(entry, **belief),
                lambda: journal.edit(entry, **belief, first=word == "a"),
                lambda: journal.edit(
                    entry, **random.choice([{"title": word}, {"by": by}, {"tags": word}, {"untag": word}])
                ),
                lambda: journal.edit(entry, criteria=word, every=random.choice(["week", "none"])),
                lambda: journal.resolve(entry, random.choice(outcomes[entry.kind]), note=word),
                lambda: journal.reopen(entry),
                lambda: journal.snooze(entry, by),
                lambda: journal.note(entry, word),
                lambda: journal.rename_tag(word, "b"),
                lambda: journal.delete(entry) if word == "a" else journal.import_file(self.sheet(word)),
                journal.undo,
                journal.redo,
            ]
        )()

    @contextmanager
    def as_a_command(self):
        """It takes in first and sends afterwards, as the command line does, while the folder may be away."""
        ledger, away = ledger_of(self.journal.path), self.folder.with_name("away")
        is_away = self.random.random() < 0.3
        if is_away:
            self.folder.rename(away)
        auto_sync(ledger)
        yield
        auto_sync(ledger, only_send=True)
        if is_away:
            assert not self.folder.exists()
            away.rename(self.folder)
        self.published.append(self.own.read_bytes())

    def sheet(self, word):
        (path := self.home / "sheet.csv").write_text(f"title,p,outcome\nRow,70,{'yes' * (word == 'b')}\n")
        return path

    @contextmanager
    def evicting(self):
        """iCloud leaves a stub in place of one of the files."""
        path = self.random.choice(sorted(self.folder.iterdir()))
        stub = path.rename(path.with_name(f".{path.name}.icloud"))
        yield
        assert not path.exists()
        stub.rename(path)

    def sync(self, **options):
        result = self.journal.sync(self.folder, **options)
        assert not [each for each in result.passed_over if "not fully arrived" not in each and "iCloud" not in each]
        self.published.append(self.own.read_bytes())
        return result


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("by_itself", [False, True])
def test_three_journals_converge_and_lose_no_forecast(tmp_path, seed, by_itself):
    random, made, taken_back = Random(seed), set(), set()
    for name in "abc":
        (tmp_path / name).mkdir()
    computers = [Computer(tmp_path / name, random) for name in "abc"]
    for turn in range(50 * min(SEEDS, 3)):
        here, there = random.sample(computers, 2)
        with time_machine.travel(START + turn * timedelta(minutes=20) + here.skew, tick=False):
            before, dice = here.forecasts(), random.random()
            if dice < 0.5:
                with here.as_a_command() if by_itself else nullcontext():
                    before = here.forecasts()
                    with suppress(InputError):
                        here.write()
                    taken_back |= before - here.forecasts()
                    here.own_forecasts |= here.forecasts() - before
                for entry in entries_of(here.journal):  # One that is deleted and then asked anew has a new id.
                    if here.ids.get(entry.uid, entry.id) != entry.id:
                        del here.ids[entry.uid]
            elif dice < 0.55:
                with here.evicting(), suppress(FolderUnavailableError):
                    auto_sync(ledger_of(here.journal.path))
                    here.journal.sync()
            elif dice < 0.75:
                here.sync()
                made |= before
                assert not [
                    each for each in entries_of(here.journal) if here.ids.setdefault(each.uid, each.id) != each.id
                ]
            elif dice < 0.92 and there.published:
                data = random.choice([there.published[-1], random.choice(there.published)])
                (here.folder / there.own.name).write_bytes(data[: len(data) // random.choice([1, 1, 1, 2])])
            elif dice < 0.95:
                here.backups.append(here.journal.backup())
            else:
                here.journal.restore(random.choice(here.backups), force=True)
                here.ids = {}
                if random.random() < 0.7:
                    with here.evicting() if random.random() < 0.3 else nullcontext(), suppress(FolderUnavailableError):
                        here.journal.sync(keep_restored=True)
                        taken_back |= here.own_forecasts - here.forecasts()  # It may take back only its own.
    for here, there in [*permutations(computers, 2)] * 2:
        made |= there.forecasts()
        there.sync()
        (here.folder / there.own.name).write_bytes(there.published[-1])
        here.sync()
    held = [{entry.uid: entry._replace(id=0) for entry in entries_of(each.journal)} for each in computers]
    assert held[0] == held[1] == held[2] and made - taken_back <= computers[0].forecasts()
    assert [each.journal.score().brier for each in computers] == [pytest.approx(computers[0].journal.score().brier)] * 3
    for each in computers:
        assert (each.sync().sent, each.journal.doctor().problem) == (0, None)
    copy = Journal(tmp_path / "copy.db")
    copy.import_file(computers[0].journal.export_file(tmp_path / "all.json"))
    assert entries_of(copy) == entries_of(computers[0].journal)


def test_merging_is_commutative_associative_and_idempotent():
    random = Random(0)
    for _ in range(300):
        a, b, c = (
            latest_versions(Version(frozenset(random.sample("wxyz", random.randint(1, 3)))) for _ in "12")
            for _ in "abc"
        )
        assert latest_versions(a + b) == latest_versions(b + a) and latest_versions(a + a) == a
        assert latest_versions(latest_versions(a + b) + c) == latest_versions(a + latest_versions(b + c))
