"""Defines the journal's tables. A change here needs a migration, and a test compares the two."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    text,
)
from sqlalchemy.schema import SchemaItem

from tracker.questions.records import as_moment, to_microseconds
from tracker.store.due import IS_OPEN

REVISION = "0004"  # The migration that gives these tables.


class Moment(TypeDecorator[datetime]):
    """Microseconds since 1970 in UTC: exact, and read into numpy without parsing a date."""

    impl = Integer
    cache_ok = True

    def bind_processor(self, dialect: Dialect) -> Callable[[datetime | None], int | None]:
        return lambda moment: None if moment is None else to_microseconds(moment)

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[int | None], datetime | None]:
        return lambda microseconds: None if microseconds is None else as_moment(microseconds)


metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)


def _numbered_table(name: str, *parts: SchemaItem) -> Table:
    """Define a table whose ids only ever grow. Users rely on that for questions, and undo does for every table."""
    return Table(name, metadata, Column("id", Integer, primary_key=True), *parts, sqlite_autoincrement=True)


def _question_id() -> Column[int]:
    # No cascades: undo replaces a parent row while its children stay, and so does a table rebuild.
    return Column("question_id", Integer, ForeignKey("questions.id"), nullable=False)


questions = _numbered_table(
    "questions",
    Column("title", Text, nullable=False),
    Column("kind", Text, nullable=False),
    # This repeats whether there is a resolution, so that open questions have an index of their own.
    Column("status", Text, nullable=False),
    Column("asked_at", Moment, nullable=False),
    Column("asked_on", Date, nullable=False),
    Column("due", Date),
    Column("closes_at", Moment),
    Column("snoozed_until", Date),
    Column("batch", Integer),
    Column("amended", Boolean, nullable=False),
    Column("unit", Text),
    Column("criteria", Text),
    Column("uid", Text, nullable=False, unique=True),
    Column("every", Text),
    Column("series", Text),
    CheckConstraint("title <> ''", name="title"),
    CheckConstraint("status IN ('open', 'resolved')", name="status"),
    CheckConstraint("(due IS NULL) = (closes_at IS NULL)", name="deadline"),
    Index("ix_questions_open", "due", "snoozed_until", "status", sqlite_where=text(IS_OPEN)),
    Index(None, "asked_at"),
    Index("ix_questions_series", "series", "asked_at", sqlite_where=text("series IS NOT NULL")),
)

# A question's forecasts have rising ids in order of time. The ends of a range of days count from 1970.
forecasts = _numbered_table(
    "forecasts",
    _question_id(),
    Column("made_at", Moment, nullable=False),
    Column("recorded_at", Moment, nullable=False),
    Column("probability", Double),
    Column("crowd", Double),
    Column("low", Double),
    Column("high", Double),
    Column("confidence", Double),
    Column("why", Text),
    Column("uid", Text, nullable=False),
    CheckConstraint("probability BETWEEN 0 AND 1", name="probability"),
    CheckConstraint("crowd BETWEEN 0 AND 1", name="crowd"),
    CheckConstraint("low <= high AND confidence BETWEEN 0 AND 1", name="range"),
    Index(None, "question_id"),
)

# Each forecast on a choice question lists all of its options.
options = _numbered_table(
    "options",
    _question_id(),
    Column("forecast_id", Integer, ForeignKey("forecasts.id"), nullable=False),
    Column("name", Text, nullable=False),
    Column("probability", Double, nullable=False),
    CheckConstraint("probability BETWEEN 0 AND 1", name="probability"),
    UniqueConstraint("forecast_id", "name"),
    Index(None, "question_id"),
)

resolutions = _numbered_table(
    "resolutions",
    _question_id(),
    Column("outcome", Text),
    Column("value", Double),
    Column("resolved_at", Moment, nullable=False),
    Column("recorded_at", Moment, nullable=False),
    Column("note", Text),
    CheckConstraint("(outcome IS NULL) <> (value IS NULL)", name="outcome"),
    UniqueConstraint("question_id"),
)

tags = _numbered_table(
    "tags",
    _question_id(),
    Column("name", Text, nullable=False),
    UniqueConstraint("question_id", "name"),
)

notes = _numbered_table(
    "notes",
    _question_id(),
    Column("text", Text, nullable=False),
    Column("made_at", Moment, nullable=False),
    Index(None, "question_id"),
)

corrections = _numbered_table(
    "corrections",
    _question_id(),
    Column("field", Text, nullable=False),
    Column("old", JSON(none_as_null=True)),
    Column("new", JSON(none_as_null=True)),
    Column("made_at", Moment, nullable=False),
    Column("source", Text),
    Index(None, "question_id"),
)

# The uid of each deleted question is kept, so that importing its file again does not bring it back.
deleted_questions = _numbered_table(
    "deleted_questions",
    Column("uid", Text, nullable=False, unique=True),
    Column("question_id", Integer),
    Column("fingerprint", Text),  # Of what was deleted, in case a copy of the journal is synced with this one.
)

# This names the file that made a question or was paired with it, and says what its row held. It is never synced or
# exported. It outlives a deleted question, so text is kept only as hashes.
imported_rows = _numbered_table(
    "imported_rows",
    Column("question_uid", Text, nullable=False),
    Column("path", Text),  # None for standard input.
    Column("title_hash", Text, nullable=False),
    Column("probability", Double, nullable=False),
    Column("created", Text),  # As the file wrote it, in ISO form.
    Column("id_hash", Text),
    Column("due", Date),
    Column("reason_hash", Text),
    Column("tags_hash", Text),
    Column("crowd", Double),
    Column("file_date", Date),
    Column("at_option", Date),
    Column("by_option", Date),
)

# Each inbox line that updated, resolved or noted a question is recorded, so that it acts only once.
inbox_commands = _numbered_table(
    "inbox_commands",
    Column("uid", Text, nullable=False, unique=True),
    Column("question_uid", Text, nullable=False),
    Column("verb", Text, nullable=False),
    Column("made_on", Date, nullable=False),
)

# This has each question's current versions, as the journal's own sync file holds them.
synced = Table(
    "synced",
    metadata,
    Column("uid", Text, primary_key=True),
    Column("question_id", Integer),
    Column("fingerprint", Text),  # None if it is deleted.
    Column("changed_at", Integer, nullable=False),  # The change counter when a sync last changed it.
    Column("versions", Text, nullable=False),
    Column("unsent", Boolean, nullable=False),
    Index(None, "changed_at", "question_id"),
    Index(None, "unsent", sqlite_where=text("unsent")),
)

# This has a hash for each forecast, note and outcome that was added on this computer.
own_additions = Table("own_additions", metadata, Column("key", Text, primary_key=True), sqlite_with_rowid=False)

undo_steps = _numbered_table(
    "undo_steps",
    Column("description", Text, nullable=False),
    Column("undone", Boolean, nullable=False),
    Column("added_ids", JSON, nullable=False),  # The first and last id that the step added to each table.
    Column("question_ids", JSON, nullable=False),  # The first and last of each run of questions that it changed.
)

# An image is a row as it is on the other side of a step, in JSON. It is null if the row does not exist there.
undo_images = Table(
    "undo_images",
    metadata,
    Column("step_id", Integer, ForeignKey("undo_steps.id"), primary_key=True),
    Column("table_name", Text, primary_key=True),
    Column("row_id", Integer, primary_key=True),
    Column("image", Text),
    sqlite_with_rowid=False,
)

settings = Table("settings", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False))

_BOOKKEEPING = (undo_steps, undo_images, settings, synced, own_additions)  # Undo leaves these alone.
# Parents come before their children.
CONTENT = [table for table in metadata.sorted_tables if table not in _BOOKKEEPING]
