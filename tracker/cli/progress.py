"""Shows a progress line on the terminal for work that takes more than a second."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count


@contextmanager
def show_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show the elapsed time while the `with` block runs. The block must not prompt.

    The block may call the yielded function with `(done, total)` to show a percentage too.
    """
    is_done, percent_text = threading.Event(), ""

    def report(done: int, total: int) -> None:
        nonlocal percent_text
        percent_text = f", {done / max(total, 1):.0%}"

    def show() -> None:
        for seconds in count(1):
            if is_done.wait(1):
                break
            print(f"{label}: {seconds} s{percent_text}".ljust(30), end="\r", file=sys.stderr, flush=True)
        if seconds > 1:
            print(" " * 30, end="\r", file=sys.stderr, flush=True)

    ticker = threading.Thread(target=show, daemon=True)
    if sys.stderr.isatty():
        ticker.start()
    try:
        yield report
    finally:
        is_done.set()
        if ticker.is_alive():
            ticker.join()
