"""The tables of the first release."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def required(name: str, kind: type[sa.types.TypeEngine[Any]]) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def create(name: str, *parts: sa.schema.SchemaItem) -> None:
    op.create_table(name, sa.Column("id", sa.Integer, primary_key=True), *parts, sqlite_autoincrement=True)


def question_id() -> sa.Column[int]:
    return sa.Column("question_id", sa.Integer, sa.ForeignKey("questions.id"), nullable=False)


def upgrade() -> None:
    op.execute(f"PRAGMA application_id = {int.from_bytes(b'Brir')}")
    create(
        "questions",
        required("title", sa.Text),
        required("kind", sa.Text),
        required("status", sa.Text),
        required("asked_at", sa.Integer),
        required("asked_on", sa.Date),
        sa.Column("due", sa.Date),
        sa.Column("closes_at", sa.Integer),
        sa.Column("snoozed_until", sa.Date),
        sa.Column("batch", sa.Integer),
        required("amended", sa.Boolean),
        sa.Column("unit", sa.Text),
        sa.Column("criteria", sa.Text),
        required("uid", sa.Text),
        sa.CheckConstraint("title <> ''", name="title"),
        sa.CheckConstraint("kind IN ('binary', 'choice', 'range')", name="kind"),
        sa.CheckConstraint("status IN ('open', 'resolved')", name="status"),
        sa.CheckConstraint("(due IS NULL) = (closes_at IS NULL)", name="deadline"),
        sa.UniqueConstraint("uid"),
    )
    op.create_index(
        "ix_questions_open", "questions", ["due", "snoozed_until", "status"], sqlite_where=sa.text("status = 'open'")
    )
    create(
        "forecasts",
        question_id(),
        required("made_at", sa.Integer),
        required("recorded_at", sa.Integer),
        *(sa.Column(name, sa.Double) for name in ("probability", "crowd", "low", "high", "confidence")),
        sa.Column("why", sa.Text),
        sa.CheckConstraint("probability BETWEEN 0 AND 1", name="probability"),
        sa.CheckConstraint("crowd BETWEEN 0 AND 1", name="crowd"),
        sa.CheckConstraint("low <= high AND confidence BETWEEN 0 AND 1", name="range"),
    )
    op.create_index("ix_forecasts_question_id_made_at", "forecasts", ["question_id", "made_at"])
    create(
        "options",
        question_id(),
        sa.Column("forecast_id", sa.Integer, sa.ForeignKey("forecasts.id"), nullable=False),
        required("name", sa.Text),
        required("probability", sa.Double),
        sa.CheckConstraint("probability BETWEEN 0 AND 1", name="probability"),
        sa.UniqueConstraint("forecast_id", "name"),
    )
    create(
        "resolutions",
        question_id(),
        sa.Column("outcome", sa.Text),
        sa.Column("value", sa.Double),
        required("resolved_at", sa.Integer),
        required("recorded_at", sa.Integer),
        sa.Column("note", sa.Text),
        sa.CheckConstraint("(outcome IS NULL) <> (value IS NULL)", name="outcome"),
        sa.UniqueConstraint("question_id"),
    )
    create("tags", question_id(), required("name", sa.Text), sa.UniqueConstraint("question_id", "name"))
    create("notes", question_id(), required("text", sa.Text), required("made_at", sa.Integer))
    create(
        "corrections",
        question_id(),
        required("field", sa.Text),
        sa.Column("old", sa.Text),
        sa.Column("new", sa.Text),
        required("made_at", sa.Integer),
    )
    for table in ("options", "notes", "corrections"):
        op.create_index(f"ix_{table}_question_id", table, ["question_id"])
    create("deleted_questions", required("uid", sa.Text), sa.UniqueConstraint("uid"))
    create(
        "undo_steps", required("description", sa.Text), required("undone", sa.Boolean), required("added_ids", sa.Text)
    )
    op.create_table(
        "undo_images",
        sa.Column("step_id", sa.Integer, sa.ForeignKey("undo_steps.id"), primary_key=True),
        sa.Column("table_name", sa.Text, primary_key=True),
        sa.Column("row_id", sa.Integer, primary_key=True),
        sa.Column("image", sa.Text),
        sqlite_with_rowid=False,
    )
