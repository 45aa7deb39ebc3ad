"""Where the journal is. Shared with tracker-prompt, so it imports as little as it can."""

import os
from pathlib import Path
from urllib.parse import quote


def journal_path(given: str | os.PathLike[str] | None = None) -> Path:
    if named := given or os.environ.get("TRACKER_DB"):
        return Path(named).expanduser().resolve()
    from platformdirs import user_data_path

    return (user_data_path("tracker", appauthor=False) / "journal.db").resolve()


def practice_path(journal: Path) -> Path:
    """Return the path of the practice journal beside a real one. A practice journal maps to itself."""
    return journal.with_name(journal.name.removesuffix(".db").removesuffix(".practice") + ".practice.db")


def sqlite_uri(path: Path, mode: str) -> str:
    """Return the file's SQLite URI. Every slash is escaped, so a network path is not taken for a host."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"
