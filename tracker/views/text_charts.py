"""Draws charts for the terminal out of Unicode characters. Each can be read without colour."""

import math
from collections.abc import Sequence

BLOCKS = "▁▂▃▄▅▆▇█"
_NICE_STEPS = (0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.125, 0.25)


def sparkline(values: Sequence[float], least_span: float) -> str:
    """Draw values as a row of bars. `least_span` keeps a small wobble from filling the whole height."""
    span = max(max(values) - min(values), least_span)
    floor = (max(values) + min(values) - span) / 2
    return "".join(BLOCKS[round((value - floor) / span * 7)] for value in values)


def day_bars(counts: Sequence[int]) -> str:
    return "".join(BLOCKS[math.ceil(count / max(4, *counts) * 8) - 1] if count else "·" for count in counts)


def interval_bar(stated: float, observed: float, low: float, high: float, width: int) -> str:
    """Draw a line from `low` to `high` on a scale of 0 to 1, and mark the stated and the observed probability."""
    cells = [" "] * width
    start, end, said, seen = (round(value * (width - 1)) for value in (low, high, stated, observed))
    cells[start : end + 1] = "─" * (end - start + 1)
    cells[said] = "┼" if start <= said <= end else "│"
    cells[seen] = "◉" if seen == said else "●"
    return "".join(cells)


def axis(left: str, middle: str, right: str, width: int) -> str:
    """Return a line of `width` characters with a label at each end and one in the middle."""
    return left + middle.center(width)[len(left) : width - len(right)] + right


def line_chart(values: Sequence[float], reference: float, width: int, height: int = 12) -> list[tuple[float, str]]:
    """Return a chart's rows from the top down, each with its value. A dotted line marks `reference`."""
    low, high = min(reference, *values), max(reference, *values)
    step = next(step for step in _NICE_STEPS if (high - low) / step < height - 1)
    levels = [round(values[column * len(values) // width] / step) for column in range(width)]
    rows = {level: [" "] * width for level in range(round(high / step), round(low / step) - 1, -1)}
    rows[round(reference / step)] = ["┄"] * width
    for column, (before, level) in enumerate(zip([levels[0], *levels], levels, strict=False)):
        for between in range(min(before, level), max(before, level)):
            rows[between][column] = "│"
        rows[before][column], rows[level][column] = "──" if before == level else "╯╭" if level > before else "╮╰"
    return [(level * step, "".join(cells)) for level, cells in rows.items()]


def histogram(counts: Sequence[int], fitted: Sequence[float | None], bar_width: int, height: int = 8) -> list[str]:
    top = max(*counts, *(value or 0 for value in fitted))
    columns = []
    for count, expected in zip(counts, fitted, strict=True):
        eighths = math.ceil(count / top * height * 8)
        cells = [(" " + BLOCKS)[min(max(eighths - 8 * row, 0), 8)] * bar_width for row in range(height)]
        if expected is not None:
            row = min(int(expected / top * height), height - 1)
            cells[row] = cells[row][: bar_width // 2] + "○" + cells[row][bar_width // 2 + 1 :]
        columns.append(cells)
    return ["".join(row) for row in zip(*columns, strict=True)][::-1]


def scatter_on_diagonal(points: Sequence[tuple[float, float]], width: int, height: int = 9) -> list[str]:
    low, high = min(map(min, points)), max(map(max, points))
    rows = [[" "] * width for _ in range(height)]
    diagonal = [(low + (high - low) * column / (width - 1),) * 2 for column in range(width)]
    for mark, marked in (("·", diagonal), ("●", points)):
        for x, y in marked:
            rows[round((high - y) / (high - low) * (height - 1))][round((x - low) / (high - low) * (width - 1))] = mark
    return ["".join(row) for row in rows]
