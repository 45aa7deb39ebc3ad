"""Which inbox lines have been taken or dropped. A line that added a question gave it its own uid."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, Table, select

from tracker.store.filtering import is_in
from tracker.store.schema import deleted_questions, inbox_commands, questions


class TakenCommand(NamedTuple):
    uid: str
    question_uid: str
    verb: str
    made_on: date


def taken_uids(connection: Connection) -> set[str]:
    return _line_uids(connection, questions) | _line_uids(connection, inbox_commands)


def dropped_uids(connection: Connection) -> set[str]:
    """Return the lines that were dropped, or whose questions were deleted."""
    return _line_uids(connection, deleted_questions)


def _line_uids(connection: Connection, table: Table) -> set[str]:
    return set(connection.scalars(select(table.c.uid).where(table.c.uid.op("GLOB")("inbox-*-*-*"))).all())


def record_command(connection: Connection, command: TakenCommand) -> None:
    connection.execute(inbox_commands.insert().prefix_with("OR IGNORE"), command._asdict())


def load_commands(connection: Connection, column: str, values: Iterable[str]) -> list[TakenCommand]:
    query = select(*(inbox_commands.c[name] for name in TakenCommand._fields))
    return [TakenCommand(*row) for row in connection.execute(query.where(is_in(inbox_commands.c[column], values)))]
