"""The tables. A change here needs a migration; a test compares the two."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Annotated, Any, ClassVar

from sqlalchemy import (
    JSON,
    CheckConstraint,
    Dialect,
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
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from tracker.questions.records import EPOCH
from tracker.store.due import IS_OPEN

REVISION = "0004"  # The migration that gives these tables.
_MICROSECOND = timedelta(microseconds=1)


class Moment(TypeDecorator[datetime]):
    """Microseconds since 1970 in UTC: exact, and read into numpy without parsing a date."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - EPOCH) // _MICROSECOND

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[int | None], datetime | None]:
        return _to_moment


@lru_cache(maxsize=256)  # A row's times are often equal, and many questions close at one moment.
def _to_moment(microseconds: int | None) -> datetime | None:
    return None if microseconds is None else EPOCH + microseconds * _MICROSECOND


class Model(DeclarativeBase):
    __table__: ClassVar[Table]
    type_annotation_map: ClassVar = {datetime: Moment, str: Text}
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )


Id = Annotated[int, mapped_column(primary_key=True)]
# No cascades: undo replaces a parent row while its children stay, and so does a table rebuild.
QuestionId = Annotated[int, mapped_column(ForeignKey("questions.id"))]
# Ids only ever grow. Users rely on that for questions, and undo does for every table.
_FRESH_IDS = {"sqlite_autoincrement": True}


def _child_relationship(**options: Any) -> Any:
    return relationship(cascade="all, delete-orphan", **options)


class QuestionRow(Model):
    __tablename__ = "questions"
    __table_args__ = (
        CheckConstraint("title <> ''", name="title"),
        CheckConstraint("status IN ('open', 'resolved')", name="status"),
        CheckConstraint("(due IS NULL) = (closes_at IS NULL)", name="deadline"),
        Index("ix_questions_open", "due", "snoozed_until", "status", sqlite_where=text(IS_OPEN)),
        Index(None, "asked_at"),
        Index("ix_questions_series", "series", "asked_at", sqlite_where=text("series IS NOT NULL")),
        _FRESH_IDS,
    )

    id: Mapped[Id]
    title: Mapped[str]
    kind: Mapped[str]
    # Repeats whether there is a resolution, so that open questions have an index of their own.
    status: Mapped[str]
    asked_at: Mapped[datetime]
    asked_on: Mapped[date]
    due: Mapped[date | None]
    closes_at: Mapped[datetime | None]
    snoozed_until: Mapped[date | None]
    batch: Mapped[int | None]
    amended: Mapped[bool]
    unit: Mapped[str | None]
    criteria: Mapped[str | None]
    uid: Mapped[str] = mapped_column(unique=True)
    every: Mapped[str | None]
    series: Mapped[str | None]

    forecasts: Mapped[list[ForecastRow]] = _child_relationship(order_by="ForecastRow.id")
    resolution: Mapped[ResolutionRow | None] = _child_relationship()
    tags: Mapped[list[TagRow]] = _child_relationship(order_by="TagRow.name")
    notes: Mapped[list[NoteRow]] = _child_relationship(order_by="NoteRow.id")
    corrections: Mapped[list[CorrectionRow]] = _child_relationship(order_by="CorrectionRow.id")


class ForecastRow(Model):
    """A question's forecasts have rising ids in order of time. The ends of a range of days count from 1970."""

    __tablename__ = "forecasts"
    __table_args__ = (
        CheckConstraint("probability BETWEEN 0 AND 1", name="probability"),
        CheckConstraint("crowd BETWEEN 0 AND 1", name="crowd"),
        CheckConstraint("low <= high AND confidence BETWEEN 0 AND 1", name="range"),
        Index(None, "question_id"),
        _FRESH_IDS,
    )

    id: Mapped[Id]
    question_id: Mapped[QuestionId]
    made_at: Mapped[datetime]
    recorded_at: Mapped[datetime]
    probability: Mapped[float | None]
    crowd: Mapped[float | None]
    low: Mapped[float | None]
    high: Mapped[float | None]
    confidence: Mapped[float | None]
    why: Mapped[str | None]
    uid: Mapped[str]

    options: Mapped[list[OptionRow]] = _child_relationship(order_by="OptionRow.id")


class OptionRow(Model):
    """One option of one forecast. Each forecast on a choice question lists all of its options."""

    __tablename__ = "options"
    __table_args__ = (
        CheckConstraint("probability BETWEEN 0 AND 1", name="probability"),
        UniqueConstraint("forecast_id", "name"),
        Index(None, "question_id"),
        _FRESH_IDS,
    )

    id: Mapped[Id]
    question_id: Mapped[QuestionId]
    forecast_id: Mapped[int] = mapped_column(ForeignKey("forecasts.id"))
    name: Mapped[str]
    probability: Mapped[float]


class ResolutionRow(Model):
    __tablename__ = "resolutions"
    __table_args__ = (
        CheckConstraint("(outcome IS NULL) <> (value IS NULL)", name="outcome"),
        UniqueConstraint("question_id"),
        _FRESH_IDS,
    )

    id: Mapped[Id]
    question_id: Mapped[QuestionId]
    outcome: Mapped[str | None]
    value: Mapped[float | None]
    resolved_at: Mapped[datetime]
    recorded_at: Mapped[datetime]
    note: Mapped[str | None]


class TagRow(Model):
    __tablename__ = "tags"
    __table_args__ = (UniqueConstraint("question_id", "name"), _FRESH_IDS)

    id: Mapped[Id]
    question_id: Mapped[QuestionId]
    name: Mapped[str]


class NoteRow(Model):
    __tablename__ = "notes"
    __table_args__ = (Index(None, "question_id"), _FRESH_IDS)

    id: Mapped[Id]
    question_id: Mapped[QuestionId]
    text: Mapped[str]
    made_at: Mapped[datetime]


class CorrectionRow(Model):
    __tablename__ = "corrections"
    __table_args__ = (Index(None, "question_id"), _FRESH_IDS)

    id: Mapped[Id]
    question_id: Mapped[QuestionId]
    field: Mapped[str]
    old: Mapped[Any] = mapped_column(JSON(none_as_null=True), nullable=True)
    new: Mapped[Any] = mapped_column(JSON(none_as_null=True), nullable=True)
    made_at: Mapped[datetime]
    source: Mapped[str | None]


class DeletedRow(Model):
    """The uid of a deleted question, so that importing its file again does not bring it back."""

    __tablename__ = "deleted_questions"
    __table_args__ = (_FRESH_IDS,)

    id: Mapped[Id]
    uid: Mapped[str] = mapped_column(unique=True)
    question_id: Mapped[int | None]
    fingerprint: Mapped[str | None]  # Of what was deleted, in case a copy of the journal is synced with this one.


class ImportedRow(Model):
    """The file that made a question or was paired with it, and what its row said. It is never synced or exported.

    It outlives a deleted question, so text is kept only as hashes.
    """

    __tablename__ = "imported_rows"
    __table_args__ = (_FRESH_IDS,)

    id: Mapped[Id]
    question_uid: Mapped[str]
    path: Mapped[str | None]  # None for standard input.
    title_hash: Mapped[str]
    probability: Mapped[float]
    created: Mapped[str | None]  # As the file wrote it, in ISO form.
    id_hash: Mapped[str | None]
    due: Mapped[date | None]
    reason_hash: Mapped[str | None]
    tags_hash: Mapped[str | None]
    crowd: Mapped[float | None]
    file_date: Mapped[date | None]
    at_option: Mapped[date | None]
    by_option: Mapped[date | None]


class InboxCommandRow(Model):
    """An inbox line that updated, resolved or noted a question, so that it acts only once."""

    __tablename__ = "inbox_commands"
    __table_args__ = (_FRESH_IDS,)

    id: Mapped[Id]
    uid: Mapped[str] = mapped_column(unique=True)
    question_uid: Mapped[str]
    verb: Mapped[str]
    made_on: Mapped[date]


class SyncedRow(Model):
    """A question's current versions, as the journal's own sync file holds them. Undo leaves it alone."""

    __tablename__ = "synced"
    __table_args__ = (Index(None, "changed_at", "question_id"), Index(None, "unsent", sqlite_where=text("unsent")))

    uid: Mapped[str] = mapped_column(primary_key=True)
    question_id: Mapped[int | None]
    fingerprint: Mapped[str | None]  # None if it is deleted.
    changed_at: Mapped[int]  # The edition in which a sync last changed it.
    versions: Mapped[str]
    unsent: Mapped[bool]


class OwnAdditionRow(Model):
    """A hash for each forecast, note and outcome that was added on this computer. Undo leaves it alone."""

    __tablename__ = "own_additions"
    __table_args__ = ({"sqlite_with_rowid": False},)

    key: Mapped[str] = mapped_column(primary_key=True)


class StepRow(Model):
    __tablename__ = "undo_steps"
    __table_args__ = (_FRESH_IDS,)

    id: Mapped[Id]
    description: Mapped[str]
    undone: Mapped[bool]
    added_ids: Mapped[Any] = mapped_column(JSON)  # The first and last id that the step added to each table.
    question_ids: Mapped[Any] = mapped_column(JSON)  # The first and last of each run of questions that it changed.


class ImageRow(Model):
    """A row as it is on the other side of a step, in JSON; null if it does not exist there."""

    __tablename__ = "undo_images"
    __table_args__ = ({"sqlite_with_rowid": False},)

    step_id: Mapped[int] = mapped_column(ForeignKey("undo_steps.id"), primary_key=True)
    table_name: Mapped[str] = mapped_column(primary_key=True)
    row_id: Mapped[int] = mapped_column(primary_key=True)
    image: Mapped[str | None]


class SettingRow(Model):
    """The journal's settings. Undo leaves it alone."""

    __tablename__ = "settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


# For statements that read or write many questions at once.
questions = QuestionRow.__table__
forecasts = ForecastRow.__table__
options = OptionRow.__table__
resolutions = ResolutionRow.__table__
tags = TagRow.__table__
notes = NoteRow.__table__
corrections = CorrectionRow.__table__
deleted_questions = DeletedRow.__table__
imported_rows = ImportedRow.__table__
inbox_commands = InboxCommandRow.__table__
undo_steps = StepRow.__table__
undo_images = ImageRow.__table__
settings = SettingRow.__table__
synced = SyncedRow.__table__
own_additions = OwnAdditionRow.__table__

# Parents come before their children.
_BOOKKEEPING = (undo_steps, undo_images, settings, synced, own_additions)
CONTENT = [table for table in Model.metadata.sorted_tables if table not in _BOOKKEEPING]
