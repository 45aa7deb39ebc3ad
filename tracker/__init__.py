"""A personal forecast journal: log probabilities, resolve them, and see how good they were."""

# Nothing is imported until it is asked for, not even typing: a shell prompt waits on this file.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from tracker.errors import TrackerError
    from tracker.formats.reading import Reading
    from tracker.journal.journal import Journal
    from tracker.questions.filters import Filter
    from tracker.scoring.evaluate import evaluate

__version__ = "0.4.0"
__all__ = ["Filter", "Journal", "Reading", "TrackerError", "evaluate"]

_MODULE_BY_NAME = {
    "Filter": "questions.filters",
    "Journal": "journal.journal",
    "Reading": "formats.reading",
    "TrackerError": "errors",
    "evaluate": "scoring.evaluate",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module 'tracker' has no attribute {name!r}")
    return getattr(import_module(f"tracker.{_MODULE_BY_NAME[name]}"), name)
