"""Write exports and reports safely: atomically, readable only by the user, and never over a journal."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tracker.errors import InputError
from tracker.store.backups import Backups
from tracker.store.files import SQLITE_HEADER, SQLITE_SUFFIXES, atomic_write


def report_path(journal: Path) -> Path:
    return journal.with_name(f"{journal.name}.report.html")


def check_output(output_path: str | os.PathLike[str], journal: Path, *, force: bool) -> Path:
    """Return the resolved path, or raise `InputError` if it must not be written. `force` allows overwriting."""
    path = Path(output_path).expanduser().resolve()
    journal_files = [Path(f"{journal}{suffix}") for suffix in SQLITE_SUFFIXES]
    with _translate_os_errors(path):
        if path in journal_files or (path.exists() and journal.exists() and path.samefile(journal)):
            raise InputError(f"{path} is the journal itself. Choose another name.")
        if path.exists() and (not path.is_file() or path.parent == Backups(journal).folder):
            raise InputError(f"{path} is a folder, a device or a backup. Choose another name.")
        if path.exists() and not force:
            raise InputError(f"{path} exists already. Choose another name, or replace it with --force.")
    return path


def starts_with(path: Path, prefix: bytes) -> bool:
    with _translate_os_errors(path):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(prefix)) == prefix


def write_output(output_path: str | os.PathLike[str], chunks: Iterable[str], journal: Path, *, force: bool) -> Path:
    path = check_output(output_path, journal, force=force)
    if starts_with(path, SQLITE_HEADER):
        raise InputError(f"{path} is a database, perhaps another journal. Choose another name.")
    with _translate_os_errors(path), atomic_write(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(chunks)
    return path


@contextmanager
def _translate_os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
