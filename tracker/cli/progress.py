"""A sign of life on a terminal, for work that turns out to be long."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count


@contextmanager
def show_progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Show the elapsed time on a terminal, and the share done if the block reports it. The block must not prompt."""
    is_done, share = threading.Event(), ""

    def report(done: int, total: int) -> None:
        nonlocal share
        share = f", {done / max(total, 1):.0%}"

    def show() -> None:
        for seconds in count(1):
            if is_done.wait(1):
                break
            print(f"{doing}: {seconds} s{share}".ljust(30), end="\r", file=sys.stderr, flush=True)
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
