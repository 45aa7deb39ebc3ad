"""Whether a file is a whole journal. Only these checks may call one damaged."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import JSON, Date, Float, Integer, Text

from tracker.errors import DamagedError
from tracker.questions.kinds import KINDS
from tracker.questions.records import EPOCH, Entry
from tracker.questions.rules.timeline import describe_value
from tracker.store.errors import translate_errors
from tracker.store.schema import REVISION, Moment, metadata
from tracker.store.sqlite import connect, highest_ids

APPLICATION_ID = int.from_bytes(b"Brir")
_SOUND_VALUES = {
    Text: "typeof({0}) = 'text'",
    Integer: "typeof({0}) = 'integer'",
    Float: "abs({0}) < 1e300",
    Date: "date({0}, '+0 days') IS {0} AND {0} BETWEEN '1899-12-30' AND '3000-01-02'",
    Moment: "typeof({0}) = 'integer' AND {0} BETWEEN -2.21e15 AND 3.251e16",
    JSON: "json_valid({0})",
}


def revision_of(driver: sqlite3.Connection, path: Path) -> str:
    """Return the journal's format, after the checks that cost nothing.

    Call it in a transaction, so the size holds still.
    """
    application, pages, page_size, sealed = (
        driver.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "page_count", "page_size", "user_version")
    )
    size = path.stat().st_size
    if application != APPLICATION_ID:
        raise DamagedError(f"{path} is {'not a tracker journal' if size else 'an empty file'}.")
    if size % page_size or (size < pages * page_size and not Path(f"{path}-wal").exists()):
        raise DamagedError(f"{path} is damaged: it has been cut short.")
    revision = str(driver.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])
    if revision == REVISION and sealed != _layout_checksum(driver):
        raise DamagedError(f"{path} is damaged: its tables are not laid out as tracker left them.")
    return revision


def store_schema_checksum(driver: sqlite3.Connection) -> None:
    """Store a checksum of the schema, in which SQLite would not notice a corrupted letter."""
    driver.execute(f"PRAGMA user_version = {_layout_checksum(driver)}")


def _layout_checksum(driver: sqlite3.Connection) -> int:
    layout = dict(driver.execute("SELECT CAST(name AS BLOB), CAST(type || tbl_name || sql AS BLOB) FROM sqlite_master"))
    tables = metadata.tables
    names = sorted([*tables, *(str(index.name) for table in tables.values() for index in table.indexes)])
    return zlib.crc32(b"".join(layout.get(name.encode()) or b"" for name in names)) >> 1


def check_pages(driver: sqlite3.Connection, path: Path, *, quick: bool = False) -> None:
    if driver.execute(f"PRAGMA {'quick' if quick else 'integrity'}_check(1)").fetchone() != ("ok",):
        raise DamagedError(f"{path} is damaged: it fails SQLite's integrity check.")


def check_file(path: Path) -> str:
    """Check a journal or a backup from end to end, and return its revision."""
    try:
        with translate_errors(path), closing(connect(path)) as driver:
            driver.execute("BEGIN")
            revision = revision_of(driver, path)
            check_pages(driver, path)
            for query in ("PRAGMA foreign_key_check", *(_searches_for_damage() if revision == REVISION else ())):
                if driver.execute(query).fetchone():
                    raise DamagedError(f"{path} is damaged: it holds a value that tracker never writes.")
            if revision == REVISION:
                _read_all_text(driver)
                _read_corrections(driver, path)
            _check_writable(driver, path)
            return revision
    except (sqlite3.Error, UnicodeError) as error:
        raise DamagedError(f"{path} is damaged: part of it cannot be read.") from error


def _searches_for_damage() -> Iterator[str]:
    for table in metadata.tables.values():
        tests = (
            f"({column.name} IS NULL OR {test.format(column.name)})"
            for column in table.columns
            for kind, test in _SOUND_VALUES.items()
            if isinstance(column.type, kind)
        )
        yield f"SELECT 1 FROM {table.name} WHERE NOT ({' AND '.join(tests)})"
        if table.dialect_options["sqlite"]["autoincrement"]:
            given_out = f"SELECT seq FROM sqlite_sequence WHERE name = '{table.name}'"
            yield f"SELECT 1 FROM {table.name} WHERE id > coalesce(({given_out}), 0)"
    yield "SELECT 1 FROM sqlite_sequence WHERE typeof(name) <> 'text' OR typeof(seq) <> 'integer'"
    yield "SELECT 1 FROM synced WHERE NOT json_valid(versions) UNION SELECT 1 FROM settings WHERE NOT json_valid(value)"
    yield f"""SELECT 1 FROM questions AS q WHERE kind NOT IN {tuple(KINDS)}
        OR NOT EXISTS (SELECT 1 FROM forecasts WHERE question_id = q.id)
        OR (status = 'open') = EXISTS (SELECT 1 FROM resolutions WHERE question_id = q.id)"""


def _check_writable(driver: sqlite3.Connection, path: Path) -> None:
    """Detect a corrupt header bit that makes SQLite treat the file as read-only. Nothing is written."""
    try:
        driver.execute("PRAGMA busy_timeout = 0")
        driver.execute("DELETE FROM alembic_version WHERE 0")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname == "SQLITE_READONLY" and os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
            raise DamagedError(f"{path} is damaged: its header forbids writing.") from error


def _read_all_text(driver: sqlite3.Connection) -> None:
    """Read every text column, which fails on bytes that are not UTF-8."""
    highest_ids(driver)
    for table in metadata.tables.values():
        texts = ", ".join(column.name for column in table.columns if isinstance(column.type, Text | JSON))
        for _ in driver.execute(f"SELECT {texts} FROM {table.name}"):
            pass


def _read_corrections(driver: sqlite3.Connection, path: Path) -> None:
    """Check that the timeline can show every stored correction."""
    joined = "corrections JOIN questions ON questions.id = question_id"
    query = f"SELECT kind, field, json_array(json(old), json(new)) FROM {joined}"
    for kind, field, values in driver.execute(query).fetchall():
        try:
            for value in json.loads(values):
                describe_value(Entry("", "", kind, EPOCH, EPOCH.date(), ()), field, value)
        except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise DamagedError(f"{path} is damaged: it holds a correction that tracker never writes.") from error
