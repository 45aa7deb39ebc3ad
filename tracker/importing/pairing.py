"""Which row is which question, among those that share a title. Where it could matter which, it never guesses."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from tracker.formats.defaults import Defaults
from tracker.importing.likeness import Fit, Row, deadlines, fit, probabilities, titles
from tracker.questions.records import FILE, Entry
from tracker.questions.rules.timeline import FILE_NOTE

MOST_COMPARISONS = 250_000


class _Facts(NamedTuple):
    """For each thing that a row can state, the values that it, or a question, has had. None of them means blank."""

    title: frozenset[object]
    probability: frozenset[object]
    deadline: frozenset[object]
    reason: frozenset[object]
    tags: frozenset[object]
    crowd: frozenset[object]


class _Alike(NamedTuple):
    """What rows, or questions, have in common if nothing but an outcome or an id tells them apart."""

    facts: _Facts
    when: object


class Pairing(NamedTuple):
    pairs: list[tuple[Row, Entry]]
    left: list[tuple[Row, list[Entry]]]  # With the questions that each may be.


def pair_up(rows: Sequence[Row], known: Sequence[Entry], defaults: Defaults) -> Pairing:
    if len(rows) == len(known) == 1:
        found = fit(rows[0], known[0], defaults)
        if found is Fit.SURE:
            return Pairing([(rows[0], known[0])], [])
        return Pairing([], [(rows[0], list(known) if found is Fit.MAYBE else [])])
    twins, questions = defaultdict(list), defaultdict(list)
    for row in rows:
        twins[_Alike(_facts(row.entry._replace(due=row.stated.due)), row.stated.created)].append(row)
    pairs: list[tuple[Row, Entry]] = []
    by_uid = {entry.uid: entry for entry in known}
    for ours, own in list(twins.items()):  # Rows that are just as they were imported need no comparing.
        if all(
            row.entry.uid in by_uid and _outcome(row.entry) in (None, _outcome(by_uid[row.entry.uid])) for row in own
        ):
            pairs += [(row, by_uid.pop(row.entry.uid)) for row in twins.pop(ours)]
    for entry in by_uid.values():
        questions[_Alike(_facts(entry), entry.batch is None and entry.asked_at)].append(entry)

    sure: dict[_Alike, list[_Alike]] = defaultdict(list)
    maybe: dict[_Alike, list[_Alike]] = defaultdict(list)
    for number, (ours, theirs) in enumerate(_within_reach(twins, questions)):
        if number > MOST_COMPARISONS + 3 * len(rows):
            return Pairing(pairs, [(row, list(known[:9])) for own in twins.values() for row in own])
        fits = {fit(twins[ours][0], entry, defaults) for entry in questions[theirs]}
        if fits != {Fit.NONE}:
            (sure if Fit.SURE in fits else maybe)[ours].append(theirs)

    for ours, theirs in _plain_choices(sure, twins, questions):
        for row, entry in _among_twins(twins[ours], questions[theirs]):
            pairs.append((row, entry))
    paired_rows, paired = {row.place for row, _ in pairs}, {entry.uid for _, entry in pairs}
    left = []
    for ours, own in twins.items():
        free = [
            entry for theirs in (*sure[ours], *maybe[ours]) for entry in questions[theirs] if entry.uid not in paired
        ]
        left += [(row, free) for row in own if row.place not in paired_rows]
    return Pairing(pairs, left)


def _within_reach(
    twins: dict[_Alike, list[Row]], questions: dict[_Alike, list[Entry]]
) -> Iterator[tuple[_Alike, _Alike]]:
    """So that a title that is asked daily is not compared with every other day's."""
    by_day: dict[int | None, list[_Alike]] = defaultdict(list)
    by_deadline, unlimited = defaultdict(list), []
    for theirs, (entry, *_) in questions.items():
        by_day[entry.asked_on.toordinal() if entry.batch is None else None].append(theirs)
        for day in theirs.facts.deadline:
            by_deadline[day].append(theirs)
        if not entry.resolution or not entry.due:
            unlimited.append(theirs)
    for ours, (row, *_) in twins.items():
        if row.stated.created:
            day = row.entry.asked_on.toordinal()
            near = [*by_day[day - 1], *by_day[day], *by_day[day + 1], *by_day[None]]
            near += [] if by_day[day] else by_deadline[row.stated.due]
        elif row.stated.due:
            near = by_deadline[row.stated.due] or unlimited
        else:
            near = list(questions)
        yield from ((ours, theirs) for theirs in dict.fromkeys(near))


def _plain_choices(
    sure: dict[_Alike, list[_Alike]], twins: dict[_Alike, list[Row]], questions: dict[_Alike, list[Entry]]
) -> Iterator[tuple[_Alike, _Alike]]:
    """Those with no rival, and those that agree better than every rival in all else that they state."""
    rivals = defaultdict(list)
    for ours, fitting in sure.items():
        for theirs in fitting:
            rivals[theirs].append(ours)
    by_agreement = defaultdict(list)
    for ours, fitting in sure.items():
        for theirs in fitting:
            if len(fitting) == len(rivals[theirs]) == len(twins[ours]) == len(questions[theirs]) == 1:
                yield ours, theirs
            elif (agreement := _agreement(ours.facts, theirs.facts)) is not None:
                by_agreement[agreement].append((ours, theirs))
    spent_rows, spent = set[_Alike](), set[_Alike]()
    for agreement in sorted(by_agreement, reverse=True):
        level = [
            (ours, theirs) for ours, theirs in by_agreement[agreement] if ours not in spent_rows and theirs not in spent
        ]
        row_uses, uses = Counter(ours for ours, _ in level), Counter(theirs for _, theirs in level)
        yield from ((ours, theirs) for ours, theirs in level if row_uses[ours] == uses[theirs] == 1)
        spent_rows.update(row_uses)
        spent.update(uses)


def _agreement(row: _Facts, question: _Facts) -> int | None:
    """None if they differ in anything that both state."""
    pairs = list(zip(row, question, strict=True))
    if any(ours and theirs and not ours & theirs for ours, theirs in pairs[1:]):
        return None
    # A row with no deadline may have got one from its title or --by, so two blanks there say nothing.
    blanks = sum(not ours and not theirs for ours, theirs in pairs[3:])
    return blanks + sum(bool(ours & theirs) for ours, theirs in pairs)


def _among_twins(rows: list[Row], known: list[Entry]) -> Iterator[tuple[Row, Entry]]:
    """Rows that are alike but for an outcome or an id, and questions that were."""
    has_history = any(
        each.forecasts[len(rows[0].entry.forecasts) :] or each.notes or each.corrections for each in known
    )
    outcomes = {_outcome(row.entry) for row in rows}
    if has_history and len(rows) + len(known) > 2 and (len(outcomes) > 1 or len(rows) < len(known)):
        return
    free_rows, free = list(rows), list(known)
    # The same outcome settles it first, as ids may be row numbers. Then the same uid does, and then the order.
    keys: list[Callable[[Entry], object]] = [_outcome, attrgetter("uid"), lambda _: True]
    for key in keys:
        waiting = defaultdict[object, deque[Entry]](deque)
        for entry in free:
            waiting[key(entry)].append(entry)
        waiting.pop(None, None)
        unpaired, taken = [], set()
        for row in free_rows:
            if waiting.get(key(row.entry)):
                entry = waiting[key(row.entry)].popleft()
                taken.add(entry.uid)
                yield row, entry
            else:
                unpaired.append(row)
        free_rows, free = unpaired, [entry for entry in free if entry.uid not in taken]


def _outcome(entry: Entry) -> object:
    return entry.resolution.outcome if entry.resolution else None


def _facts(entry: Entry) -> _Facts:
    first = entry.forecasts[0]
    filled_in = [each.new for each in entry.corrections if each.field == FILE_NOTE]
    taggings = [tuple(each.old) for each in entry.corrections if each.field == "tags"]
    from_file = [tuple(each.new) for each in entry.corrections if each.field == "tags" and each.source == FILE]
    return _Facts(
        title=frozenset(titles(entry)),
        probability=probabilities(entry),
        deadline=deadlines(entry),
        reason=frozenset([*(each.why for each in entry.forecasts), *filled_in]) - {None},
        tags=frozenset([taggings[0] if taggings else entry.tags, *from_file]) - {()},
        crowd=frozenset([first.belief.crowd]) - {None},
    )
