"""Reads the words and the numbers of a table, without its header and its total."""

from collections import deque
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import islice

from gpu_words.words.readers.columns import Layout, find_layout, has_own_case
from gpu_words.words.readers.lines import Cells, unquote
from gpu_words.words.readers.numbers import MISSING, is_figure, values
from gpu_words.words.readers.reading import RawRow, Reading, quoted

SAMPLE_ROWS = 500
_FOOTER_ROWS = 5
_TOTALS = {"total", "totals", "grand total", "sum"}


def read_table(
    grid: Callable[[], Iterator[Cells]],
    reading: Reading,
    separator: str = "\t",
    has_header: bool = False,
) -> Iterator[RawRow] | None:
    """The rows, or None if this is no table. Each call of `grid` starts from the top."""
    sample = [_tidy(cells[:SAMPLE_ROWS]) for _, cells in islice(grid(), SAMPLE_ROWS)]
    layout = find_layout(sample, reading, separator == " ", has_header)
    return layout and _rows(grid, layout, separator, sample, reading)


def _rows(
    grid: Callable[[], Iterator[Cells]],
    layout: Layout,
    separator: str,
    sample: list[list[str]],
    reading: Reading,
) -> Iterator[RawRow]:
    name = _cell(layout.header, layout.words)
    tail: deque[RawRow] = deque()
    for place, cells in islice(grid(), layout.start, None):
        entry, figure = _entry_and_figure(cells, layout, separator)
        if entry == name and _tidy(cells) == layout.header:  # Exports joined end to end.
            reading.remarks += [
                remark
                for remark in ["left out repeats of the header"]
                if remark not in reading.remarks
            ]
        elif entry:
            tail.append((entry, figure, place))
            if len(tail) > _FOOTER_ROWS:
                yield tail.popleft()

    words = [row for row in tail if row[0].isalpha() or row[0].lower().rstrip(":") in _TOTALS]
    last = next((row for row in reversed(words) if row[1]), words[-1] if words else None)
    if last and layout.figures and last[0].lower().rstrip(":") in _TOTALS:
        others = (_cell(row, layout.words) for row in sample[layout.start :])
        if (
            not last[0].isalpha()
            or has_own_case(last[0], (word for word in others if word != last[0]))
            or any(_adds_up(islice(grid(), layout.start, None), n, last[2]) for n in layout.figures)
        ):
            reading.remarks.append("left out the total row")
            tail.remove(last)
        else:
            reading.remarks.append(f"took {quoted(last[0])} in the last row as a word, not a sum")
    yield from tail


def _entry_and_figure(cells: list[str], layout: Layout, separator: str) -> tuple[str, str]:
    entry, numbers = _cell(cells, layout.words), layout.numbers
    if separator == " " and layout.figures:
        following = _cell(cells, layout.words + 1)
        spills = layout.words + 1 in layout.figures or len(cells) > layout.width
        if spills and not (is_figure(following) or following.lower() in MISSING):
            entry += f" {following}"  # `ad hoc 12` is one entry and its count.
            if numbers is not None and numbers > layout.words:
                numbers += max(0, len(cells) - layout.width)
    if numbers is None:
        return entry, ""
    if numbers + 1 == (len(layout.header) or layout.width) < len(cells):
        return entry, separator.join(_tidy(cells[numbers:]))  # As in `crane,1,234`.
    return entry, _cell(cells, numbers)


def _adds_up(body: Iterator[Cells], column: int, total_place: int) -> bool:
    """Whether a row holds the sum of those above it. Rounded shares may miss it a little."""
    sums, count = dict.fromkeys(".,", Decimal()), 0
    for place, cells in body:
        found = values(_cell(cells, column))
        if place == total_place:
            return count > 1 and any(
                total > 0
                and abs(sums[mark] - total)
                <= total / 50 * (sums[mark] != sums[mark].to_integral_value())
                for mark, total in found.items()
            )
        count += bool(found)
        for mark, value in found.items():
            sums[mark] += value
    return False


def _cell(cells: list[str], place: int) -> str:
    return unquote(cells[place]) if place < len(cells) else ""


def _tidy(row: list[str]) -> list[str]:
    cells = list(map(unquote, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells
