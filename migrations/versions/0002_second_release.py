"""The tables of 0.2.0: recurring questions, sync, an identity for each forecast, and corrections as values."""

import json
from datetime import UTC, datetime, timedelta
from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

FRESH_IDS = {"sqlite_autoincrement": True}
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def upgrade() -> None:
    op.create_table(
        "settings", sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False)
    )
    op.create_table(
        "synced",
        sa.Column("uid", sa.Text, primary_key=True),
        sa.Column("question_id", sa.Integer),
        sa.Column("fingerprint", sa.Text),
        sa.Column("changed_at", sa.Integer, nullable=False),
        sa.Column("versions", sa.Text, nullable=False),
    )
    with op.batch_alter_table("deleted_questions", table_kwargs=FRESH_IDS, recreate="always") as deleted:
        deleted.add_column(sa.Column("question_id", sa.Integer))
        deleted.add_column(sa.Column("fingerprint", sa.Text))
    with op.batch_alter_table("questions", table_kwargs=FRESH_IDS) as questions:
        questions.drop_constraint(op.f("ck_questions_kind"))
        questions.add_column(sa.Column("every", sa.Text))
        questions.add_column(sa.Column("series", sa.Text))
        questions.create_index(
            "ix_questions_series", ["series", "asked_at"], sqlite_where=sa.text("series IS NOT NULL")
        )
    name_forecasts()
    give_corrections_values()
    op.execute("DELETE FROM undo_images")
    op.execute("DELETE FROM undo_steps")
    with op.batch_alter_table("undo_steps", table_kwargs=FRESH_IDS) as steps:
        steps.alter_column("added_ids", type_=sa.JSON)
        steps.add_column(sa.Column("question_ids", sa.JSON, nullable=False))


def name_forecasts() -> None:
    """Each gets the uid that importing it would give, and a question's ids come to rise in order of time."""
    connection = op.get_bind()
    op.add_column("forecasts", sa.Column("uid", sa.Text))
    found = connection.exec_driver_sql("SELECT question_id, made_at, id FROM forecasts ORDER BY 1, 2, 3").all()
    changes = []
    for _, group in groupby(found, key=lambda row: row.question_id):
        rows = list(group)
        free_ids = iter(sorted(row.id for row in rows))
        for made_at, ties in groupby(rows, key=lambda row: row.made_at):
            moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=made_at)
            suffix = "" if made_at == rows[0].made_at else f"-{moment:%Y%m%d%H%M%S%f}"
            changes += [(f"{place:04}{suffix}", next(free_ids), row.id) for place, row in enumerate(ties)]
    if changes:
        connection.exec_driver_sql("UPDATE forecasts SET uid = ? WHERE id = ?", [(uid, old) for uid, _, old in changes])
    moves = [(-new, old) for _, new, old in changes if new != old]
    for table, column in (("forecasts", "id"), ("options", "forecast_id")) if moves else ():
        connection.exec_driver_sql(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", moves)
        connection.exec_driver_sql(f"UPDATE {table} SET {column} = -{column} WHERE {column} < 0")
    with op.batch_alter_table("forecasts", table_kwargs=FRESH_IDS) as forecasts:
        forecasts.alter_column("uid", nullable=False)
        forecasts.drop_index("ix_forecasts_question_id_made_at")
        forecasts.create_index("ix_forecasts_question_id", ["question_id"])


def give_corrections_values() -> None:
    def value(field: str, words: str | None) -> str | None:
        if field == "tags":
            return json.dumps(words.split(", ") if words else [])
        if field == "deadline" and words:
            _, day, month, year = words.split()
            return json.dumps(f"{year}-{MONTHS.index(month) + 1:02}-{int(day):02}")
        return words and json.dumps(words)

    connection = op.get_bind()
    found = connection.exec_driver_sql("SELECT id, field, old, new FROM corrections").all()
    with op.batch_alter_table("corrections", table_kwargs=FRESH_IDS) as corrections:
        corrections.alter_column("old", type_=sa.JSON)
        corrections.alter_column("new", type_=sa.JSON)
        corrections.add_column(sa.Column("source", sa.Text))
    if changes := [(value(field, old), value(field, new), number) for number, field, old, new in found]:
        connection.exec_driver_sql("UPDATE corrections SET old = ?, new = ? WHERE id = ?", changes)
