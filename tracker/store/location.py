"""Where the journal is. Shared with tracker-prompt, so it imports as little as it can."""

import os
from pathlib import Path


def journal_path(given: str | os.PathLike[str] | None = None) -> Path:
    if named := given or os.environ.get("TRACKER_DB"):
        return Path(named).expanduser().resolve()
    from platformdirs import user_data_path

    return (user_data_path("tracker", appauthor=False) / "journal.db").resolve()
