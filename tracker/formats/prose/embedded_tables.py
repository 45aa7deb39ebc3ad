"""Reads predictions from the tables inside a Markdown or HTML document.

As in a list, a row's outcome may be shown by a style or symbol (a "mark"), such as strikethrough or a tick.
"""

import re
from typing import NamedTuple

from tracker.errors import AmbiguousFileError
from tracker.formats.prose.grades import Grade, read_grade
from tracker.formats.prose.lines import HEDGE, PERCENT, ROUGH, Prediction, styles_covering
from tracker.formats.prose.outline import Grid
from tracker.formats.reading import Reading
from tracker.formats.tables import headers
from tracker.formats.tables.grid import table_from_rows
from tracker.formats.tables.outcomes import RIGHT, WRONG, is_outcome, parse_outcome
from tracker.formats.tables.table import NumberedCells as NumberedRow
from tracker.parsing.outcomes import NO, YES
from tracker.parsing.titles import SYMBOL, without_markup

_COUNTING = {"count", "n", "total", "wrong", "incorrect", "accuracy"}


class PredictionRow(NamedTuple):
    """One prediction as table cells, with the parsed `Prediction` that holds its line number and styles."""

    cells: dict[str, str]  # By the name of the field, or else of the column.
    found: Prediction  # Its place, its marks and its outcome.


def prediction_grids(grids: list[Grid], reading: Reading, has_a_list: bool) -> list[Grid]:
    """Return the tables that hold predictions. A table of results has probabilities too, but no titles."""

    def names(grid: Grid) -> list[str]:
        return [cell.text for cell in grid.rows[0]]

    def has_chances(grid: Grid) -> bool:
        has_percents = any(PERCENT.search(cell.text) for row in grid.rows[1:] for cell in row)
        return has_percents or headers.names_a_probability(names(grid), reading)

    def has_sentences(grid: Grid) -> bool:
        rows = grid.rows[1:]
        return 2 * sum(any(re.search(r"[^\W\d]{2} \w+ [^\W\d]{2}", cell.text) for cell in row) for row in rows) > len(
            rows
        )

    def has_titles(grid: Grid) -> bool:
        at = [at for at, name in enumerate(names(grid)) if headers.is_field_name("title", name)]
        return any(
            re.search(r"[^\W\d]", cell.text) for row in grid.rows[1:] for index, cell in enumerate(row) if index in at
        )

    likely = [grid for grid in grids if len(grid.rows) > 1 and has_chances(grid)]
    titled = [grid for grid in likely if has_titles(grid) or has_sentences(grid)]
    if titled or has_a_list:
        return titled
    return [grid for grid in likely if reading.map or not _COUNTING & set(map(headers.normalize_header, names(grid)))]


def read_grid(grid: Grid, reading: Reading, needs: str | None) -> tuple[list[PredictionRow], dict[str, str]]:
    """Return a table's rows, and the column that each field was taken from."""
    lines: list[NumberedRow] = [(at, [cell.text for cell in row]) for at, row in enumerate(grid.rows)]
    table = table_from_rows(lines, reading)
    names = set(map(headers.normalize_header, table.header))
    mapping = {
        field: name
        for field, name in reading.map.items()
        if not name or "," in name or headers.normalize_header(name) in names
    }
    columns = headers.assign_columns(table, mapping, ["probability", *filter(None, [needs])])
    if table.unsettled:
        raise AmbiguousFileError(table.unsettled)
    taken = {at for indexes in columns.values() for at in indexes}
    rows = []
    for index in range(len(table)):
        source = grid.rows[table.line_of(index)]
        cells = {name: table.cells(at)[index] for at, name in enumerate(table.header) if at not in taken and name}
        cells |= {field: " / ".join(table.cells(at)[index] for at in indexes) for field, indexes in columns.items()}
        for field in columns.keys() & {"probability", "crowd"}:
            if headers.says_percent(table.header[columns[field][0]]) and re.fullmatch(r"[\d.,]+", cells[field]):
                cells[field] += "%"
        prediction = Prediction(
            "", "", number=source[0].number, text=" | ".join(cell.text for cell in source), headings=grid.headings
        )
        if "title" in columns and columns["title"][0] < len(source):
            prediction.styles, prediction.as_written = (
                styles_covering(source[columns["title"][0]].pieces, ""),
                cells["title"],
            )
            symbols = re.findall(rf"^(?:{SYMBOL})+|(?:{SYMBOL})+$", cells["title"])
            prediction.grades = [read_grade(each)._replace(remark="") for each in symbols]
            prediction.title = without_markup(cells["title"].strip("".join(symbols) + " "))
        if sign := re.match(rf"{HEDGE}(?=\d)", cells.get("probability", "")):
            prediction.bound = "" if sign[0][0] in ROUGH else cells["probability"]
            cells["probability"] = cells["probability"][sign.end() :]
        if any("struck" in styles_covering(cell.pieces, "") for cell in source):
            prediction.styles |= {"struck"}
        if cells.get("outcome"):
            _add_outcome_cell(
                prediction, cells["outcome"], headers.means_right_or_wrong(table.header[columns["outcome"][0]])
            )
        rows.append(PredictionRow(cells, prediction))
    return rows, headers.name_columns(table, columns)


def _add_outcome_cell(prediction: Prediction, cell: str, means_right_or_wrong: bool) -> None:
    grade = Grade(cell) if is_outcome(cell) else read_grade(cell)
    if means_right_or_wrong and grade.outcome:
        grade = grade._replace(outcome={YES: RIGHT, NO: WRONG}.get(parse_outcome(grade.outcome), grade.outcome))
    prediction.nested.append(grade._replace(is_labelled=True))
