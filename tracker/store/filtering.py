"""A filter as a condition on the table of questions."""

import json
from collections.abc import Iterable, Sequence
from datetime import date

from sqlalchemy import (
    ColumnElement,
    Connection,
    LargeBinary,
    Table,
    and_,
    case,
    cast,
    exists,
    func,
    or_,
    select,
    true,
)

from tracker.questions.filters import Filter
from tracker.store.schema import forecasts, notes, options, questions, resolutions, tags

EVERY_QUESTION = true()
_SEARCHED = (forecasts.c.why, notes.c.text, resolutions.c.note, options.c.name, tags.c.name)


def filter_clause(where: Filter) -> ColumnElement[bool]:
    terms, parts = where.parse(), []
    if terms.tags:
        parts.append(_has_tag(terms.tags))
    if terms.not_tags:
        parts.append(~_has_tag(terms.not_tags))
    if terms.kind:
        parts.append(questions.c.kind == terms.kind)
    if (terms.first, terms.last) != (date.min, date.max):
        parts.append(questions.c.asked_on.between(terms.first, terms.last))
    parts += map(_mentions, terms.words)
    return and_(*parts) if parts else EVERY_QUESTION


def is_in(column: ColumnElement[int] | ColumnElement[str], values: Iterable[int | str]) -> ColumnElement[bool]:
    """Return an IN clause that takes any number of values."""
    return column.in_(select(func.json_each(json.dumps(list(values))).table_valued("value")))


def covering_clause(connection: Connection, ids: Sequence[int]) -> ColumnElement[bool]:
    """Select these questions, or all if they are most of a large journal, which is quicker than picking them out."""
    is_most = len(ids) > 1_000 and 2 * len(ids) > (connection.scalar(func.max(questions.c.id)) or 0)
    return EVERY_QUESTION if is_most else is_in(questions.c.id, ids)


def belongs_to(table: Table, clause: ColumnElement[bool]) -> ColumnElement[bool]:
    """Return the rows of any table that belong to the questions that meet `clause`."""
    if table is questions or clause is EVERY_QUESTION:
        return clause
    return table.c.question_id.in_(select(questions.c.id).where(clause))


def _has_tag(names: Sequence[str]) -> ColumnElement[bool]:
    own = tags.alias()
    return exists().where(own.c.question_id == questions.c.id, own.c.name.in_(names))


def contains_word(column: ColumnElement[str], word: str) -> ColumnElement[bool]:
    """Match a folded word. SQLite folds plain ASCII itself, which spares most rows a call into Python."""
    is_ascii = func.length(column) == func.length(cast(column, LargeBinary))
    return func.instr(case((column.is_(None), ""), (is_ascii, func.lower(column)), else_=func.fold(column)), word) > 0


def _mentions(word: str) -> ColumnElement[bool]:
    elsewhere = []
    for column in _SEARCHED:
        own = column.table.alias()
        elsewhere.append(exists().where(own.c.question_id == questions.c.id, contains_word(own.c[column.name], word)))
    return or_(contains_word(questions.c.title, word), contains_word(questions.c.criteria, word), *elsewhere)
