"""Undo and redo for any write to any table.

A step notes the range of ids that it added, and temporary triggers keep an image of each older row
that it changes. Undo swaps those rows with their images; redo is the same swap again.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby

from sqlalchemy import Connection, Float, Table, select

from tracker.questions.records import Entry
from tracker.store import saving
from tracker.store.filtering import is_in
from tracker.store.schema import CONTENT, questions, undo_images, undo_steps
from tracker.store.sqlite import advance_change_counter, change_counter, driver_of, highest_ids

_EVENTS = ("UPDATE", "DELETE")


@dataclass
class Step:
    """One command's writes, which all go through it."""

    id: int
    description: str = ""
    question_ids: list[list[int]] = field(default_factory=list, compare=False)  # Runs, each a first and a last id.
    uids: set[str] = field(default_factory=set, compare=False)  # The uids of those questions, until the step is saved.
    connection: Connection = field(kw_only=True, compare=False)

    def insert(self, new: list[Entry]) -> list[int]:
        ids = saving.insert_entries(self.connection, new)
        self._record_ids(ids)
        self.uids.update(entry.uid for entry in new)
        return ids

    def save(self, changed: list[Entry]) -> None:
        saving.save_entries(self.connection, changed)
        self._record_ids(entry.id for entry in changed)
        self.uids.update(entry.uid for entry in changed)

    def delete(self, gone: list[Entry]) -> None:
        saving.delete_entries(self.connection, gone)
        self._record_ids(entry.id for entry in gone)
        self.uids.update(entry.uid for entry in gone)

    def has_changed(self, question_id: int) -> bool:
        return any(first <= question_id <= last for first, last in self.question_ids)

    def existing_uids(self) -> set[str]:
        """Return the uids of the questions that this step changed and that the journal still holds."""
        ids = (number for first, last in self.question_ids for number in range(first, last + 1))
        return set(self.connection.scalars(select(questions.c.uid).where(is_in(questions.c.id, ids))))

    def _record_ids(self, ids: Iterable[int]) -> None:
        for _, run in groupby(enumerate(sorted(ids)), key=lambda pair: pair[1] - pair[0]):
            numbers = [number for _, number in run]
            self.question_ids.append([numbers[0], numbers[-1]])


@contextmanager
def record_step(connection: Connection) -> Iterator[Step]:
    """Make the block one step. A block that changes nothing leaves none, and keeps what can be redone."""
    driver = driver_of(connection)
    _prepare_connection(connection)
    before, changes = highest_ids(driver), driver.total_changes
    step = Step(change_counter(driver) + 1, connection=connection)
    for table in CONTENT:
        for event in _EVENTS:
            driver.execute(f"""
                CREATE TEMP TRIGGER keep_{table.name}_{event} BEFORE {event} ON main.{table.name}
                WHEN old.id <= {before.get(table.name, 0)} BEGIN
                    INSERT OR IGNORE INTO undo_images
                    VALUES ({step.id}, '{table.name}', old.id, {_row_to_json_sql(table, "old")});
                END""")
    yield step
    for table in CONTENT:
        for event in _EVENTS:
            driver.execute(f"DROP TRIGGER keep_{table.name}_{event}")
    if driver.total_changes == changes:
        step.id = 0  # The next step will take that id, and must not be mistaken for this one.
        return
    added = {
        name: (before.get(name, 0) + 1, last)
        for name, last in highest_ids(driver).items()
        if last > before.get(name, 0)
    }
    _forget_redo(connection)
    row = {"id": step.id, "description": step.description, "question_ids": step.question_ids}
    connection.execute(undo_steps.insert().values(**row, added_ids=added, undone=False))


def next_step(connection: Connection, *, undone: bool) -> Step | None:
    """Return the step that redo would take if `undone`, else the one that undo would."""
    order = undo_steps.c.id if undone else undo_steps.c.id.desc()
    query = select(undo_steps.c.id, undo_steps.c.description, undo_steps.c.question_ids).where(
        undo_steps.c.undone == undone
    )
    row = connection.execute(query.order_by(order).limit(1)).first()
    return Step(**row._asdict(), connection=connection) if row else None


def swap(connection: Connection, step: Step) -> None:
    driver = driver_of(connection)
    _prepare_connection(connection)
    this_step = undo_steps.c.id == step.id
    added = connection.execute(select(undo_steps.c.added_ids).where(this_step)).scalar_one()
    for table in reversed(CONTENT):
        name, (first, last) = table.name, added.get(table.name, (1, 0))
        mine = f"step_id = {step.id} AND table_name = '{name}'"
        current = f"SELECT {_row_to_json_sql(table, name)} FROM {name} WHERE id = row_id"
        for statement in (
            f"CREATE TEMP TABLE other_{name} AS SELECT image FROM undo_images WHERE {mine} AND image NOT NULL",
            f"""INSERT OR IGNORE INTO undo_images
                SELECT {step.id}, '{name}', id, NULL FROM {name} WHERE id BETWEEN {first} AND {last}""",
            f"UPDATE undo_images SET image = ({current}) WHERE {mine}",
            f"DELETE FROM {name} WHERE id IN (SELECT row_id FROM undo_images WHERE {mine})",
        ):
            driver.execute(statement)
    for table in CONTENT:
        columns = ", ".join(f'"{column.name}"' for column in table.columns)
        driver.execute(f"INSERT INTO {table.name} ({columns}) SELECT {_json_to_row_sql(table)} FROM other_{table.name}")
        driver.execute(f"DROP TABLE other_{table.name}")
    connection.execute(undo_steps.update().where(this_step).values(undone=~undo_steps.c.undone, added_ids={}))
    advance_change_counter(driver)


def _forget_redo(connection: Connection) -> None:
    undone = select(undo_steps.c.id).where(undo_steps.c.undone)
    connection.execute(undo_images.delete().where(undo_images.c.step_id.in_(undone)))
    connection.execute(undo_steps.delete().where(undo_steps.c.undone))


def clear_undo(connection: Connection) -> None:
    connection.execute(undo_images.delete())
    connection.execute(undo_steps.delete())


def _prepare_connection(connection: Connection) -> None:
    driver = driver_of(connection)
    driver.execute("PRAGMA defer_foreign_keys = ON")
    # SQLite's JSON keeps 15 digits of a float, and undo must give back all of them.
    driver.create_function("float_to_text", 1, lambda number: None if number is None else repr(number))
    driver.create_function("text_to_float", 1, lambda text: None if text is None else float(text))


def _row_to_json_sql(table: Table, row: str) -> str:
    values = (
        f"float_to_text({row}.{column.name})" if isinstance(column.type, Float) else f'{row}."{column.name}"'
        for column in table.columns
    )
    return f"json_array({', '.join(values)})"


def _json_to_row_sql(table: Table) -> str:
    return ", ".join(
        f"{'text_to_float' if isinstance(column.type, Float) else ''}(json_extract(image, '$[{index}]'))"
        for index, column in enumerate(table.columns)
    )
