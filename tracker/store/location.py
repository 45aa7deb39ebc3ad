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
    """The practice journal beside a real one; or itself."""
    return journal.with_name(journal.name.removesuffix(".db").removesuffix(".practice") + ".practice.db")


def address(path: Path, mode: str) -> str:
    """The file as SQLite's URI. With every slash escaped, a network path is not taken for a host."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"
