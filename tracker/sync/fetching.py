"""Read the sync folder's files into memory. The folder may hang, so this is done while no database lock is held."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tracker import clock
from tracker.errors import InputError
from tracker.sync import sync_file
from tracker.sync.folder import SyncFolder
from tracker.sync.results import COPY_OF
from tracker.sync.state import FileState, FolderLink


@dataclass
class FetchedFiles:
    """What was read from the sync folder. Each dict is keyed by file name."""

    seen: dict[str, FileState]  # Every file in the folder that has been looked at, now or earlier.
    bodies: dict[str, bytes] = field(default_factory=dict)  # The contents of files that may hold something new.
    writers: dict[str, str] = field(default_factory=dict)  # The file name written in the header of each body.
    unavailable: dict[str, str] = field(default_factory=dict)  # The reason for each temporary failure to read.


def fetch_files(folder: SyncFolder, link: FolderLink, names: Iterable[str]) -> FetchedFiles:
    """Read the named files. A file that cannot be read is recorded with its problem, and skipped."""
    fetched = FetchedFiles({name: seen for name, seen in link.seen.items() if name in folder.files})
    for name in sorted(names):
        try:
            fetched.seen[name] = _fetch(folder, link, name, fetched)
        except OSError as error:
            fetched.unavailable[name] = f"it cannot be read ({error.strerror})"
        except InputError as error:
            if isinstance(error, sync_file.NewerFileError) and name == link.file:
                raise InputError(f"{name} was written by a newer release. Upgrade tracker to sync.") from error
            heard_at = link.seen[name].heard_at if name in link.seen else None
            fetched.seen[name] = folder.files[name]._replace(problem=str(error), heard_at=heard_at or "")
    return fetched


def _fetch(folder: SyncFolder, link: FolderLink, name: str, fetched: FetchedFiles) -> FileState:
    """Return a file's present state, and add its body to `fetched` if it may hold something new."""
    listed, before = folder.files[name], link.seen.get(name)
    header = sync_file.read_header(folder.read(name, sync_file.MAX_HEADER_BYTES))
    if header.file != name and header.file in folder.files:
        raise InputError(f"{COPY_OF} {header.file}, such as a sync tool makes in a conflict")
    if (
        before
        and before.heard_at
        and not before.problem
        and (before.size, before.checksum) == (listed.size, header.checksum)
    ):
        return before._replace(changed_ns=listed.changed_ns)
    if header.state != link.state or name == link.file:
        fetched.bodies[name], fetched.writers[name] = sync_file.checked_body(folder.read(name)), header.file
    # A file's time of change is reset by git and by copying, so it serves only where the header has no time.
    written_at = (
        datetime.fromisoformat(header.written_at)
        if header.written_at
        else datetime.fromtimestamp(listed.changed_ns / 1e9, UTC)
    )
    return listed._replace(checksum=header.checksum, heard_at=min(written_at, clock.now()).isoformat())
