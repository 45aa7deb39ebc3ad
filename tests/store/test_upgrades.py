import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import create_engine

from tests.support import ROOT, backups, content, sql
from tracker.store import database, health, upgrades
from tracker.store.schema import metadata

RELEASES = sorted((ROOT / "tests/releases").iterdir())
REBUILD = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "test", {previous!r}

def upgrade():
    keep = {{"sqlite_autoincrement": {fresh_ids}}}
    with op.batch_alter_table("questions", recreate="always", table_kwargs=keep) as table:
        table.add_column(sa.Column("mood", sa.Text))
    {then}
"""


def schema(path):
    """Every column, constraint and index, in no particular order."""
    statements = sql(path, "SELECT name, sql FROM sqlite_master WHERE sql NOT NULL AND name <> 'alembic_version'")
    return {name: set(re.split(r",?\s*\n\s*|, ", text.replace('"', ""))) for name, text in statements}


@pytest.fixture
def full(cli, path, write):
    """A journal from the first release, whose highest id belongs to a deleted question."""
    with closing(sqlite3.connect(path)) as journal:
        journal.executescript((RELEASES[0] / "journal.sql").read_text(encoding="utf-8"))
    cli("import", write("title,p\nImported,50\n"))
    sql(path, "INSERT INTO inbox_commands VALUES (1, 'inbox-a-b-0', 'c', 'note', '2027-01-01')")
    sql(path, "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'questions'")
    return content(path)


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    def install(then="pass", fresh_ids=True):
        folder = shutil.copytree(upgrades.MIGRATIONS, tmp_path / "migrations")
        script = REBUILD.format(previous=upgrades.REVISION, then=then, fresh_ids=fresh_ids)
        (folder / "versions" / "test.py").write_text(script)
        monkeypatch.setattr(upgrades, "MIGRATIONS", folder)
        for module in (upgrades, health, database):
            monkeypatch.setattr(module, "REVISION", "test")

    return install


def test_the_migrations_match_the_schema(cli, path, tmp_path):
    cli("add", "One", 10)
    engine = create_engine(f"sqlite:///{tmp_path}/models.db")
    metadata.create_all(engine)
    engine.dispose()
    assert schema(path) == schema(tmp_path / "models.db")
    assert (
        max(re.match(r"\d+", each.name)[0] for each in upgrades.MIGRATIONS.glob("versions/*.py")) == upgrades.REVISION
    )


def test_rebuilding_the_questions_table_loses_nothing(cli, path, full, next_release):
    before, (highest,) = schema(path), sql(path, "SELECT seq FROM sqlite_sequence WHERE name = 'questions'")[0]
    assert highest > full["questions"][-1][0] and all(full.values())
    next_release()
    assert "Upgraded" in cli.attempt("list").err
    assert content(path) == full | {"questions": [(*row, None) for row in full["questions"]]}
    assert schema(path) == before | {"questions": before["questions"] | {"mood TEXT"}}
    assert content(backups(path, "before-upgrade*")[-1]) == full
    assert cli.json("add", "New", 50)["id"] == highest + 1


@pytest.mark.usefixtures("full")
@pytest.mark.parametrize(
    "breakage",
    [{"then": "raise RuntimeError('halfway')"}, {"then": "op.execute('DELETE FROM questions')"}, {"fresh_ids": False}],
)
def test_a_failed_upgrade_leaves_the_old_journal_whole(cli, next_release, breakage):
    next_release(**breakage)
    assert "it is as it was" in cli.refuses("add", "New", 50)


@pytest.mark.usefixtures("full")
def test_a_journal_from_a_newer_release_is_refused_untouched(cli, path):
    sql(path, "UPDATE alembic_version SET version_num = '9999'")
    shutil.copy(path, "newer.db")
    for command in ("list", "add X 50", "restore newer.db"):
        assert "newer release" in cli.refuses(*command.split())


@pytest.mark.usefixtures("travel")
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_what_a_release_stored_opens_whole(cli, path, release):
    def assert_holds(found, stored):
        """Later versions may add keys."""
        if isinstance(stored, dict):
            for key, value in stored.items():
                assert_holds(found[key], value)
        elif isinstance(stored, list):
            for pair in zip(found, stored, strict=True):
                assert_holds(*pair)
        else:
            assert found == stored

    with closing(sqlite3.connect(path)) as journal:
        journal.executescript((release / "journal.sql").read_text(encoding="utf-8"))
    cli("import", release / "export.json", "--db", "imported.db")
    stored = json.loads((release / "export.json").read_text())["questions"]
    journals = [path, "imported.db"]
    for file in release.glob("tracker-*.jsonl"):
        Path("folder").mkdir()
        shutil.copy(file, "folder")
        journals.append("synced.db")
        assert cli.json("sync", "folder", "--db", "synced.db")["passed_over"] == []
    for journal in journals:
        assert_holds(cli.json("export", "--db", journal)["questions"], stored)
        assert cli.json("doctor", "--db", journal)["problem"] is None
        score = cli.json("score", "--db", journal)
        assert (score["brier"], score["choices"]["brier"]) == pytest.approx(((0.09 + 0.04) / 2, 0.13))


def test_a_move_and_a_backdated_update_of_the_first_release_still_count(cli, path, travel):
    with closing(sqlite3.connect(path)) as journal:
        journal.executescript((RELEASES[0] / "journal.sql").read_text(encoding="utf-8"))
        journal.executescript("""
            INSERT INTO corrections VALUES (8, 1, 'deadline', 'Thu 5 Mar 2026', 'Wed 1 Apr 2026', 1772800000000000);
            INSERT INTO forecasts (id, question_id, made_at, recorded_at) VALUES (11, 2, 1775e12, 1798e12);
            INSERT INTO options VALUES (6, 2, 11, 'Canal Street', 0.5), (7, 2, 11, 'Mill Lane', 0.4);
        """)
    assert cli.json("score")["finding"]["moved"] == 1
    assert [each["options"][0]["probability"] for each in cli.json("show", 2)["forecasts"]] == [0.6, 0.5, 0.6]
    assert len(cli.json("list", "--all", "flat")[0]["options"]) == 3
