"""Creating and upgrading journals through Alembic, which is imported only when there is work for it."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from tracker.errors import JournalError, TrackerError
from tracker.store import undo
from tracker.store.files import temporary_file_beside
from tracker.store.health import revision_of, store_schema_checksum
from tracker.store.schema import CONTENT, REVISION
from tracker.store.sqlite import BUSY_TIMEOUT_SECONDS, driver_of, highest_ids, reserve_ids, transaction

if TYPE_CHECKING:
    from alembic.config import Config

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the migrations inside the package; a checkout keeps them beside it.
MIGRATIONS = (_PACKAGE if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent) / "migrations"


def create(path: Path, before: Callable[[], object]) -> bool:
    """Build a journal aside and move it into place, unless a racing first run does. `before` runs in the winner."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with temporary_file_beside(path) as draft:
        build(draft)
        # SQLite's lock works wherever a journal can, which hard links do not.
        lock = path.with_name(f".{path.name}.lock")
        with closing(sqlite3.connect(lock, timeout=BUSY_TIMEOUT_SECONDS, isolation_level=None)) as holder:
            holder.executescript("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")
            is_first = not path.exists()
            if is_first:
                before()
                draft.replace(path)
    with suppress(OSError):  # Windows keeps a file that another run has open; that run removes it.
        lock.unlink()
    return is_first


def build(draft: Path) -> None:
    with transaction(draft) as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        _migrate(connection)
        driver_of(connection).executescript("VACUUM")  # Rebuilt tables leave empty pages.


def upgrade(path: Path, before: Callable[[], object]) -> None:
    """Bring a journal to REVISION in one transaction. `before` runs first, once no one else can write."""
    # Foreign keys stay off, as `connect` leaves them: a table rebuild drops the parent of every row.
    with transaction(path) as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        driver = driver_of(connection)
        revision = revision_of(driver, path)
        if revision == REVISION:
            return
        refuse_newer(revision, path)
        before()
        highest = highest_ids(driver)
        try:
            _migrate(connection)
            _check_result(connection)
        except Exception as error:
            cause = getattr(error, "orig", error)
            raise JournalError(f"Upgrading {path} failed, and it is as it was: {cause}") from error
        reserve_ids(driver, highest)
        undo.clear_undo(connection)  # Its rows have the old shape. The backup still holds them.


def refuse_newer(revision: str, path: Path) -> None:
    if revision == REVISION:
        return
    from alembic.script import ScriptDirectory

    if revision not in {script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()}:
        raise JournalError(f"{path} was written by a newer release of tracker. Upgrade tracker to open it.")


def _config() -> Config:
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def _migrate(connection: Connection) -> None:
    from alembic import command

    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, REVISION)
    store_schema_checksum(driver_of(connection))


def _check_result(connection: Connection) -> None:
    """Detect orphaned rows, missing columns or a lost AUTOINCREMENT, which a table rebuild can cause."""
    if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise TrackerError("some rows lost their question")
    schema = dict(driver_of(connection).execute("SELECT name, sql FROM sqlite_master"))
    for table in CONTENT:
        if "AUTOINCREMENT" not in schema[table.name]:
            raise TrackerError(f"the table {table.name} lost AUTOINCREMENT")
        connection.execute(table.select().limit(0))  # Fails on a missing column.
