"""The tables of 0.4.0: where imported questions came from, the inbox commands taken, and what was added here."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "imported_rows",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("question_uid", sa.Text, nullable=False),
        sa.Column("path", sa.Text),
        sa.Column("title_hash", sa.Text, nullable=False),
        sa.Column("probability", sa.Double, nullable=False),
        sa.Column("created", sa.Text),
        sa.Column("id_hash", sa.Text),
        sa.Column("due", sa.Date),
        sa.Column("reason_hash", sa.Text),
        sa.Column("tags_hash", sa.Text),
        sa.Column("crowd", sa.Double),
        sa.Column("file_date", sa.Date),
        sa.Column("at_option", sa.Date),
        sa.Column("by_option", sa.Date),
        sa.PrimaryKeyConstraint("id", name="pk_imported_rows"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "inbox_commands",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("uid", sa.Text, nullable=False),
        sa.Column("question_uid", sa.Text, nullable=False),
        sa.Column("verb", sa.Text, nullable=False),
        sa.Column("made_on", sa.Date, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_inbox_commands"),
        sa.UniqueConstraint("uid", name="uq_inbox_commands_uid"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "own_additions",
        sa.Column("key", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_own_additions"),
        sqlite_with_rowid=False,
    )
