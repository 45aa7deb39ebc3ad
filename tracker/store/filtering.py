"""A filter as a condition on the table of questions."""

import json
from collections.abc import Iterable, Sequence
from datetime import date

from sqlalchemy import Column, ColumnElement, LargeBinary, and_, case, cast, exists, func, or_, select, true

from tracker import clock
from tracker.errors import InputError, one_of
from tracker.filters import Filter
from tracker.kinds import KINDS
from tracker.parsing.days import BACKWARD, Span, parse_span
from tracker.parsing.text import MAX_TITLE, clean_line, clean_tags, fold
from tracker.store.models import forecasts, notes, options, questions, resolutions, tags

MAX_SEARCH_WORDS = 50
EVERY_QUESTION = true()
_SEARCHED = (forecasts.c.why, notes.c.text, resolutions.c.note, options.c.name, tags.c.name)


def condition(where: Filter) -> ColumnElement[bool]:
    parts = []
    if where.tags:
        parts.append(_has_tag(where.tags))
    if where.not_tags:
        parts.append(~_has_tag(where.not_tags))
    if where.kind is not None:
        parts.append(questions.c.kind == one_of(where.kind, KINDS, "--kind"))
    first = date.min if where.since is None else _span(where.since).first
    last = date.max if where.until is None else _span(where.until).last
    if first > last:
        raise InputError(f"--since ({first}) is after --until ({last}). Swap them, or drop one.")
    if (first, last) != (date.min, date.max):
        parts.append(questions.c.asked_on.between(first, last))
    words = fold(clean_line(where.search, "search", MAX_TITLE)).split() if where.search.strip() else []
    if len(words) > MAX_SEARCH_WORDS:
        raise InputError(f"The search has {len(words)} words. Use {MAX_SEARCH_WORDS} at most.")
    parts += (_mentions(word.lstrip("#+") or word) for word in words)
    return and_(*parts) if parts else EVERY_QUESTION


def among(column: Column[int] | Column[str], values: Iterable[int | str]) -> ColumnElement[bool]:
    """Like IN, for any number of values."""
    return column.in_(select(func.json_each(json.dumps(list(values))).table_valued("value")))


def _span(day: str | date) -> Span:
    return parse_span(day if isinstance(day, str) else f"{day:%Y-%m-%d}", clock.today(), BACKWARD)


def _has_tag(names: str | Sequence[str]) -> ColumnElement[bool]:
    own = tags.alias()
    return exists().where(own.c.question_id == questions.c.id, own.c.name.in_(clean_tags(names)))


def holds(column: ColumnElement[str], word: str) -> ColumnElement[bool]:
    """`word` is folded. SQLite can fold plain ASCII itself, which spares most rows a call into Python."""
    is_ascii = func.length(column) == func.length(cast(column, LargeBinary))
    return func.instr(case((column.is_(None), ""), (is_ascii, func.lower(column)), else_=func.fold(column)), word) > 0


def _mentions(word: str) -> ColumnElement[bool]:
    elsewhere = []
    for column in _SEARCHED:
        own = column.table.alias()
        elsewhere.append(exists().where(own.c.question_id == questions.c.id, holds(own.c[column.name], word)))
    return or_(holds(questions.c.title, word), holds(questions.c.criteria, word), *elsewhere)
