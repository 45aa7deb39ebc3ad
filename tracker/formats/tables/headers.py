"""Works out from a table's headers which column holds each field of a question, such as its title or probability."""

import re
from collections.abc import Iterable
from itertools import islice

from tracker.errors import InputError, check_choice, quoted, quoted_list
from tracker.formats.reading import Reading
from tracker.formats.source import MAX_COLUMNS
from tracker.formats.tables.outcomes import is_outcome
from tracker.formats.tables.table import Table, cell_text
from tracker.parsing.text import fold_text

# The usual names of each field, best first.
_NAMES = {
    "title": "title, question, question title, question text, prediction, statement, claim, event, description, "
    "forecast, text, name",
    "probability": "probability, prob, confidence, credence, forecast, prediction, chance, likelihood, p, y prob, "
    "y proba, my probability, my confidence, my forecast, predicted probability, said, ",
    "outcome": "outcome, result, resolution, happened, y true, actual, observed, came true, did it happen, verdict, "
    "correct, right, was i right",
    "created": "created, created at, created on, date created, created date, creation date, asked, asked at, "
    "asked on, date asked, made at, made on, date made, prediction date, forecast date, date, timestamp, "
    "made, logged at, run time",
    "due": "due, due date, due on, due by, date due, deadline, resolve by, resolves by, resolves, by, closes",
    "resolved": "resolved, resolved at, resolved on, date resolved, resolved date, resolution date",
    "tags": "tags, tag, category, categories, topic",
    "why": "why, reason, reasons, reasoning, rationale, notes, note, comment, comments",
    "criteria": "criteria, resolution criteria",
    "crowd": "crowd, crowd probability, market probability, community prediction",
    "id": "id, question id, qid",
}
NAMES = {field: names.split(", ") for field, names in _NAMES.items()}
_KNOWN = {name for names in NAMES.values() for name in names if name}
# Failing those, part of a name will do, if just one column has it and holds the right sort of value.
_NUMBER, _DATE = r"[\d.,%/: \xa0eE+-]+", r"(?i).*(?:\d[-/.]\d+[-/.]\d|[a-z]{3}.* \d{4}|^1\d{9}).*"
_PARTIAL_NAMES = {
    "outcome": (r"\b(?:outcome|result|resolution|actual|happened)", None),
    "probability": (
        r"^(?!.*(?:crowd|market|community)).*\b(?:prob(?!l)|confidence|credence|chance|likelihood)",
        _NUMBER,
    ),
    "resolved": (r"\bresolved\b", _DATE),
    "due": (r"\b(?:expir|deadline|due\b|clos(?:e|es|ing)\b)", _DATE),
    "created": (r"\b(?:open(?:ed)?|created|creation|asked|logged|run time)\b", _DATE),
    "title": (r"\b(?:title|question|prediction|statement|claim|description)\b", r".*\w \w.*"),
}
_YES_NO_PICK_HEADERS = (
    "prediction",
    "my prediction",
    "forecast",
    "my forecast",
    "guess",
    "my guess",
    "pick",
    "my answer",
)
_YES_OR_NO = "(?i)y|yes|n|no|true|false"
_MULTI_COLUMN_FIELDS = ("title", "tags", "why", "id")
_UNITS = r"\((?:[^a-z]|scale|percent|pct|yes|no|true|false|[ynmd])*\)|\b(?:in )?(?:percent|pct)\b|\bin %"

HEADER_WITHIN = 30  # Rows from the top, not counting empty ones.

type ColumnMap = dict[str, list[int]]


def normalize_header(name: str) -> str:
    """Return a header without its case, punctuation or unit: `Probability (%)` is `probability`."""
    words = fold_text(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name[:200]))
    return " ".join(re.findall(r"[^\W_]+", re.sub(_UNITS, " ", words)))


def says_percent(name: str) -> bool:
    return re.search(r"%|percent|pct|0\s*(-|–|to)\s*100", name.lower()) is not None


def count_field_names(row: Iterable[str], reading: Reading) -> int:
    """Return how many of a row's cells are names of fields."""
    mapped = {normalize_header(name) for names in reading.map.values() for name in (names, *names.split(","))} - {""}
    return sum(name in _KNOWN or name in mapped or _matches_partial_name(name) for name in map(normalize_header, row))


def _matches_partial_name(name: str) -> bool:
    return name.count(" ") < 2 and any(
        re.search(_PARTIAL_NAMES[field][0], name) for field in ("probability", "outcome")
    )


def names_a_probability(row: Iterable[str], reading: Reading) -> bool:
    names = [name for name in map(normalize_header, row) if name and name.count(" ") < 3 and not name[-1].isdigit()]
    return bool(reading.map) or any(
        name in NAMES["probability"] or re.search(_PARTIAL_NAMES["probability"][0], name) for name in names
    )


def is_field_name(field: str, name: str) -> bool:
    return normalize_header(name) in NAMES[field]


def is_any_field_name(name: str) -> bool:
    return normalize_header(name) in _KNOWN


def may_hold_creation_time(name: str) -> bool:
    return is_field_name("created", name) or bool(re.search(_PARTIAL_NAMES["created"][0], normalize_header(name)))


def means_right_or_wrong(name: str) -> bool:
    """Return whether a header such as "Correct?" makes a yes mean "I was right" rather than "it happened"."""
    return normalize_header(name) in ("correct", "right", "was i right")


def name_columns(table: Table, columns: ColumnMap) -> dict[str, str]:
    """Return the headers that each field was taken from, to show to the user."""
    return {field: " + ".join(table.header[at] for at in indexes) for field, indexes in columns.items()}


def unused_times(table: Table, columns: ColumnMap) -> list[str]:
    """Return the headers of columns that hold dates but were assigned to no field."""
    taken = {at for indexes in columns.values() for at in indexes}
    return [name for at, name in enumerate(table.header) if at not in taken and _mostly_matches(table, at, _DATE)]


def find_column(table: Table, *names: str) -> int | None:
    """Return the first column that has one of these names."""
    header = [normalize_header(name) for name in table.header]
    return next((header.index(name) for name in map(normalize_header, names) if name in header), None)


def assign_columns(table: Table, mapping: dict[str, str], needed: Iterable[str]) -> ColumnMap:
    """Return the column indexes for each field: from `mapping` (--map), then by usual name, then by partial name.

    If a field is ambiguous, or is `needed` and missing, that is recorded in `table.unsettled` for the user to answer.
    """
    mapping = {check_choice(field, NAMES, "The FIELD of --map"): names for field, names in mapping.items()}
    columns = {field: _find_mapped(table, field, names) for field, names in mapping.items()}

    def free() -> list[int]:
        return sorted(set(range(len(table.header))).difference(*columns.values()))

    for field in sorted(NAMES.keys() - mapping, key=lambda field: (field != "probability", field)):
        columns[field] = _find_by_name(table, field, free())
    for field in _PARTIAL_NAMES:
        if not columns[field] and field not in mapping:
            indexes = _find_by_name_part(table, field, free())
            columns[field] = indexes if len(indexes) == 1 or field in (*needed, "outcome") else []
    _check_yes_no_columns(table, columns, mapping)
    for field in NAMES:
        if len(columns[field]) > 1 and field not in mapping:
            either = " or ".join(quoted(table.header[at]) for at in columns.pop(field))
            table.unsettled[f"--map {field}=COLUMN"] = f"The {field} could be the column {either}."
    if absent := [field for field in needed if columns.get(field) == []]:
        names = quoted_list(filter(None, table.header), most=MAX_COLUMNS)
        cause = f"No column looks like the {' or the '.join(absent)} among {names}."
        table.unsettled |= {f"--map {field}=COLUMN": cause for field in absent}
    return {field: columns[field] for field in NAMES if columns.get(field)}


def _find_by_name_part(table: Table, field: str, free: list[int]) -> list[int]:
    part, values = _PARTIAL_NAMES[field]
    named = [at for at in free if re.search(part, normalize_header(table.header[at]))]
    return [
        at
        for at in named
        if (_mostly_matches(table, at, values) if values else all(map(is_outcome, _sample(table, at))))
    ]


def _check_yes_no_columns(table: Table, columns: ColumnMap, mapping: dict[str, str]) -> None:
    """Refuse or ignore a column of yes and no under a header that usually holds something else."""
    if columns["resolved"] and "resolved" not in mapping and _mostly_matches(table, columns["resolved"][0], _YES_OR_NO):
        at = columns["resolved"][0]
        if not columns["outcome"]:
            raise InputError(
                f"The column {quoted(table.header[at])} holds yes and no, not dates.\n"
                f"If it is what happened, say --map {quoted(f'outcome={table.header[at]}')}. If not, --map resolved=."
            )
        columns["resolved"] = []
    side = find_column(table, *_YES_NO_PICK_HEADERS)
    if (
        side is not None
        and "probability" not in mapping
        and side not in columns["outcome"]
        and _mostly_matches(table, side, _YES_OR_NO)
    ):
        raise InputError(
            f"The column {quoted(table.header[side])} picks yes or no, so an 80 beside a no may mean a 20% chance.\n"
            "Give the chance of yes in every row, then name that column with --map probability=COLUMN."
        )


def _find_mapped(table: Table, field: str, names: str) -> list[int]:
    """Return the indexes of the columns that --map names for a field."""

    def matching(name: str) -> list[int]:
        exact = [at for at, each in enumerate(table.header) if each == name.strip()]
        return exact or [
            at
            for at, each in enumerate(table.header)
            if normalize_header(name) and normalize_header(each) == normalize_header(name)
        ]

    columns = []
    for name in filter(None, [names] if field not in _MULTI_COLUMN_FIELDS or matching(names) else names.split(",")):
        indexes = matching(name)
        if len(indexes) != 1:
            count = "no column" if not indexes else "several columns"
            raise InputError(
                f"The file has {count} named {quoted(name)}. Its columns are {quoted_list(table.header, MAX_COLUMNS)}."
            )
        columns += indexes
    return columns


def _find_by_name(table: Table, field: str, free: list[int]) -> list[int]:
    names = {at: normalize_header(table.header[at]) for at in free}
    indexes = [at for at, name in names.items() if name in NAMES[field] and (name or says_percent(table.header[at]))]
    if field == "probability":  # "Forecast" and "Prediction" head titles as often as numbers.
        numeric = [at for at in indexes if _mostly_matches(table, at, _NUMBER)]
        indexes = numeric or [at for at in indexes if names[at] not in NAMES["title"]]
    elif field == "outcome":
        indexes = [at for at in indexes if any(map(is_outcome, filter(None, _sample(table, at))))] or indexes
    elif indexes:
        best = min(NAMES[field].index(names[at]) for at in indexes)
        indexes = [at for at in indexes if names[at] == NAMES[field][best]]
    return indexes


def _sample(table: Table, column: int) -> list[str]:
    """Return up to 200 non-empty cells from the top of a column."""
    if column in table.numbers:
        return [cell_text(number) for number in table.numbers[column][:200].tolist()]
    return list(islice(filter(None, table.cells(column)), 200))


def _mostly_matches(table: Table, column: int, pattern: str) -> bool:
    sample = _sample(table, column)
    return 2 * sum(re.fullmatch(pattern, text) is not None for text in sample) >= max(len(sample), 1)
