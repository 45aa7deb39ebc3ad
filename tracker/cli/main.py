"""Runs the command line, and turns any exception into a message and an exit status."""

import errno
import gc
import os
import sys
from contextvars import copy_context
from typing import NoReturn

from tracker.errors import AmbiguousFileError, TrackerError
from tracker.shell import options_part, rerun_command

REFUSED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def main() -> NoReturn:
    # A command is over in a moment, so collecting garbage and tearing modules down would only add to it.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Starting a pool costs more than it would save.
    for stream in (sys.stdout, sys.stderr):  # Windows would write to a pipe in a code page that lacks most letters.
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")  # type: ignore[union-attr]
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # The classic console shows escape codes until they are switched on.
    status = run(sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)


def run(arguments: list[str]) -> int:
    """Run one command and return its exit status."""
    try:
        return copy_context().run(_dispatch, arguments)  # No context variable outlasts the run.
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except Exception as error:
        if "--debug" in options_part(arguments):
            raise
        notes = getattr(error, "__notes__", [])
        if isinstance(error, AmbiguousFileError):
            return _print_error("\n".join([error.causes, *notes, f"Run: {rerun_command(arguments, error.options)}"]))
        if isinstance(error, TrackerError):
            return _print_error("\n".join([str(error), *notes]))
        if isinstance(error, MemoryError):
            return _print_error("There is not enough memory for that. Split the file, or narrow it with filters.")
        if isinstance(error, OSError) and os.name == "nt" and (error.errno, error.filename) == (errno.EINVAL, None):
            return PIPE_CLOSED  # Windows reports a closed pipe as EINVAL.
        if isinstance(error, OSError):
            return _print_error(f"{error.strerror or error}. Check {error.filename or 'where the output goes'}.")
        return _print_error(
            f"Something unexpected went wrong ({type(error).__name__}). Run it with --debug to see what."
        )


def _dispatch(arguments: list[str]) -> int:
    import typer

    from tracker.cli import completion, typer_patches
    from tracker.cli.app import app

    typer_patches.skip_coercion()
    completion.patch_installers()
    try:
        status = typer.main.get_command(app).main(arguments, "tracker", standalone_mode=False, obj=arguments)
    except SystemExit as stop:  # How Typer ends completion, and a write to a closed pipe.
        status = stop.code
    except typer.Abort:
        return INTERRUPTED
    except typer.TyperException as misuse:
        context = getattr(misuse, "ctx", None)
        message = " ".join(misuse.format_message().split())
        if message.startswith("No such command") and _looks_like_a_forecast(arguments):
            _print_error(f"{message}\nTo log it as a forecast, run: {rerun_command(['add', *arguments])}")
            return MISUSED
        advice = "Put quotes around text that has spaces. " if "extra argument" in message else ""
        _print_error(f"{message}\n{advice}See `{context.command_path if context else 'tracker'} --help`.")
        return MISUSED
    sys.stdout.flush()
    return status if isinstance(status, int) else 0


def _looks_like_a_forecast(arguments: list[str]) -> bool:
    return any(" " in each for each in arguments) or (len(arguments) > 3 and arguments[-1][:1].isdigit())


def _print_error(message: str) -> int:
    """Print a message to standard error, and return the exit status for a refused command."""
    from tracker.views.screen import escape_lines

    print(escape_lines(message), file=sys.stderr)
    return REFUSED
