"""List, read and write the files of the sync folder, with timeouts, as it may be missing, locked or slow."""

import errno
import os
import stat
import time
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path

from tracker.errors import FolderUnavailableError, InputError
from tracker.shell import command
from tracker.store.files import atomic_write, temporary_file_beside, with_timeout
from tracker.sync.state import FileState

PATTERN = "tracker-*.jsonl*"
MAX_BYTES = 2**30
_EVICTED = FileState(size=-1, changed_ns=0)  # iCloud has left a stub in place of the file.


class SyncFolder:
    """A listing of the sync folder. All its reads together may take `timeout` seconds, and so may each write."""

    def __init__(self, path: Path, timeout: float) -> None:
        self.path, self._timeout, self._read_time_left = path, timeout, timeout
        self.files: dict[str, FileState] = {}
        try:
            with_timeout(timeout, self._list)
        except FileNotFoundError, NotADirectoryError:
            pass
        except OSError as error:
            raise FolderUnavailableError(
                f"{path} cannot be opened ({error.strerror}), so nothing was synced."
            ) from error

    def _list(self) -> None:
        for found in list(os.scandir(self.path)):
            if fnmatch(found.name, f".{PATTERN}.icloud"):
                self.files.setdefault(found.name.removeprefix(".").removesuffix(".icloud"), _EVICTED)
            elif fnmatch(found.name, PATTERN) and Path(found).exists():
                status = found.stat()
                problem = None if stat.S_ISREG(status.st_mode) else "it is no ordinary file"
                if status.st_size > MAX_BYTES:
                    problem = f"it is past the limit of {MAX_BYTES:,} bytes"
                self.files[found.name] = FileState(status.st_size, status.st_mtime_ns, problem=problem)

    @property
    def is_empty(self) -> bool:
        return not self.files

    def require_files(self) -> None:
        if self.is_empty:
            raise FolderUnavailableError(
                f"{self.path} is missing or empty, so nothing was synced. Is it mounted?\n"
                f"To start it again, name it: {command('sync', self.path)}"
            )

    def has_changed(self, name: str, before: FileState | None) -> bool:
        now = self.files[name]
        return not before or before.heard_at is None or (now.size, now.changed_ns) != (before.size, before.changed_ns)

    def read(self, name: str, max_bytes: int = -1) -> bytes:
        """Return a file's bytes. Raise OSError if that fails or takes too long."""
        if self.files[name] is _EVICTED:
            raise OSError(errno.EAGAIN, "iCloud has not downloaded it")
        if problem := self.files[name].problem:
            raise InputError(problem)

        def read_it() -> bytes:
            with (self.path / name).open("rb") as file:
                return file.read(max_bytes).removeprefix(b"\xef\xbb\xbf")

        started = time.monotonic()
        try:
            return with_timeout(self._read_time_left, read_it)
        finally:
            self._read_time_left -= time.monotonic() - started

    def check_writable(self, name: str, *, may_make: bool) -> None:
        def make_a_file() -> None:
            if may_make:
                self.path.mkdir(mode=0o700, exist_ok=True)
            with temporary_file_beside(self.path / name):
                pass

        self._attempt_write(name, make_a_file, "nothing was synced")

    def write(self, name: str, chunks: list[bytes]) -> FileState:
        """Replace a file atomically, and return its new size and modification time."""

        def write_it() -> FileState:
            with atomic_write(self.path / name) as draft, draft.open("wb") as file:
                file.writelines(chunks)
            status = (self.path / name).stat()
            return FileState(status.st_size, status.st_mtime_ns)

        return self._attempt_write(name, write_it, "nothing was sent")

    def _attempt_write[T](self, name: str, work: Callable[[], T], consequence: str) -> T:
        try:
            return with_timeout(self._timeout, work)
        except OSError as error:
            raise FolderUnavailableError(
                f"{self.path / name} cannot be written ({error.strerror}), so {consequence}.\n"
                "Another program may have it open, or the folder may be full or locked."
            ) from error

    def subfolder_in_use(self) -> Path | None:
        """Return a subfolder that holds sync files, in case the user named its parent by mistake."""
        return next((path.parent for path in self.path.glob(f"*/{PATTERN}")), None)
