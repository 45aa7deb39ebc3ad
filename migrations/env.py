"""Runs migrations on the connection that tracker passes in, or on the file named by `alembic -x db=PATH`."""

from alembic import context
from sqlalchemy import URL, Connection, create_engine

from tracker.store.schema import metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    path = context.get_x_argument(as_dictionary=True).get("db", "scratch.db")
    with create_engine(URL.create("sqlite", database=path)).begin() as opened:
        migrate(opened)
