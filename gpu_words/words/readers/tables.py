"""Tells a table from a grid of words, and reads the table's column of words."""

import re
import sys
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from gpu_words.words.readers.names import WORD_NAMES, is_column_name, word_columns
from gpu_words.words.readers.text import have_one_length, lines_of, quoted, unquote

Row = list[str]

_MAX_TITLE_ROWS = 20
_MAX_CELL_LINES = 100
_BATCH = 1 << 16
_DELIMITERS = ("\t", ";", ",", "|", ": ", " - ", "  ")
_FIGURE = re.compile(r"[^\w]*\d[\d\W]*(?:[eE][-+]?\d+|[kKM]|st|nd|rd|th)?")
_MISSING = {"", "-", "?", "na", "n/a", "nan", "none", "null"}
_TOTALS = {"total", "totals", "grand total", "sum"}
_TAGS = re.compile(
    r"(?i)n|v|noun|verb|adj(ective)?|adv(erb)?|nn[sp]?|vb[dgnpz]?|jj|rb|true|false|yes|no"
)


@dataclass(frozen=True)
class Table:
    delimiter: str
    column: int  # of the words
    width: int  # cells in a typical row
    start: int  # rows above the first word
    header: Row | None
    spills: bool  # whether text in the next cell can only be the rest of a phrase


def find_table(sample: str, delimiter: str | None) -> Table | None:
    """The layout of the table that starts with `sample`, or None if every cell is an entry."""
    delimiter = delimiter or _find_delimiter(sample)
    rows = [_tidy(row) for row in _rows(sample, delimiter)]
    widths = Counter(len(row) for row in reversed(rows) if _filled(row) > 1)
    if not widths:
        return None
    ((width, _),) = widths.most_common(1)
    return _named_table(rows, delimiter, width) or _unnamed_table(rows, delimiter, width)


def read_table(text: str, table: Table, remarks: list[str]) -> Iterator[list[str]]:
    """The cells of the word column, in batches."""
    if table.header and table.column < len(table.header):
        remarks.append(f"read column {quoted(table.header[table.column])} of a table")
    else:
        remarks.append(f"read column {table.column + 1} of a table with no header")
    if titles := table.start - bool(table.header):
        remarks.append(f"took {titles} line{'s' * (titles > 1)} above it as a title")

    stop = _total_row(text, table)
    if stop is not None:
        remarks.append("left out the total row")
    cells = (_word_cell(row, table) for row in islice(_body(text, table), stop))
    while batch := list(islice(cells, _BATCH)):
        yield batch


def _find_delimiter(sample: str) -> str:
    """The delimiter that most lines have. A tie goes to the tab, then to the leftmost."""
    bare = re.sub(r'"[^"]{0,2000}"|(?<=\d),(?=\d)', "_", sample)
    lines = [line.strip() for line in lines_of(bare)]

    def merit(delimiter: str) -> tuple[int, bool, int]:
        places = [line.index(delimiter) for line in lines if delimiter in line]
        return len(places), delimiter == "\t", -sum(places)

    best = max(_DELIMITERS, key=merit)
    # Aligned columns are one space apart in some rows; titles have no delimiter at all.
    needed = 0.9 if best == "  " else 0.3
    spaced = sum(" " in line and best not in line for line in lines)
    count = merit(best)[0]
    return best if count and count >= needed * (count + spaced) else " "


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Parse rows so that a stray quote spoils its own line and no other."""
    import csv

    lines = lines_of(text)
    ahead: deque[str] = deque()
    while line := ahead.popleft() if ahead else next(lines, None):
        if delimiter == " ":
            yield re.findall(r'"[^"]*"|\S+', line) if '"' in line else line.split()
        elif len(delimiter) > 1:
            yield [cell for cell in line.split(delimiter) if cell.strip()]
        elif '"' not in line:
            yield line.split(delimiter)
        else:
            ahead.extend(islice(lines, _MAX_CELL_LINES - len(ahead)))
            record = (f"{part}\n" for part in chain([line], ahead))
            reader = csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                row = next(reader)
            except csv.Error:
                row = line.split(delimiter)
            else:
                for _ in range(reader.line_num - 1):
                    ahead.popleft()
            yield row


def _named_table(rows: list[Row], delimiter: str, width: int) -> Table | None:
    """A table whose header names the column of words."""
    found = []
    for place, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        names = [cell for cell in row if cell]
        columns = word_columns(row)
        if len(names) < 2 or not columns or any(map(_is_figure, names)):
            continue
        body = rows[place + 1 :]
        column = max(columns, key=lambda column: _is_words(_column(body, column)))
        has_words = _is_words(_column(body, column), share=0)
        if body and (delimiter == " " or not has_words) and not _has_columns(body):
            continue
        figures = _figure_columns(body, width)
        known = sum(map(is_column_name, names))
        if known < len(names):
            # `words` may be just a word: among others like it, or below rows of the same shape.
            if not has_words or (have_one_length(chain(row, *body)) and not figures):
                continue
            is_first = all(_filled(above) != len(names) for above in rows[:place])
            is_regular = len(row) >= width and sum(len(r) == width for r in body) > len(body) / 2
            if known < 2 and not (is_first and is_regular and delimiter != " "):
                continue
        elif any(len(above) >= len(row) and have_one_length(above + row) for above in rows[:place]):
            continue
        merit = known == len(names), has_words, len(row) >= width, known, -place
        found.append(
            (merit, Table(delimiter, column, width, place + 1, row, column + 1 in figures))
        )
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _unnamed_table(rows: list[Row], delimiter: str, width: int) -> Table | None:
    """A table known by its columns: one of words beside counts, tags or definitions."""
    full = [row for row in rows if _filled(row) > 1]
    figures = _figure_columns(full, width)
    # Titles are at the top, so judge by the rest.
    if len(full) < 2 or not _has_columns(rows[min(len(rows) // 2, _MAX_TITLE_ROWS) :]):
        return None

    if delimiter == " " and _is_glossary(full):
        start, header = _top(rows, 0, [])
        return Table(delimiter, 0, sys.maxsize, start, header, spills=False)

    columns = {place: cells for place in range(width) if any(cells := _column(full, place))}
    variety = {
        place: len(set(cells))
        for place, cells in columns.items()
        if place not in figures and _is_words(cells) and not all(map(_TAGS.fullmatch, cells))
    }
    if not variety:
        return None
    wordy = [place for place, count in variety.items() if count > max(variety.values()) / 2]
    if not figures and len(wordy) > len(columns) / 2:
        return None
    if len(variety) > 1 and have_one_length(cell for place in variety for cell in columns[place]):
        return None
    column = wordy[0]
    start, header = _top(rows, column, figures)
    return Table(delimiter, column, width, start, header, column + 1 in figures + wordy)


def _is_glossary(rows: list[Row]) -> bool:
    """Whether each line is a word of one length and then prose: `ABACA a kind of plant`."""
    words = [row[0] for row in rows if row[0].isalpha()]
    rest = [cell for row in rows for cell in row[1:] if cell.isalpha()]
    if len(words) < max(4, 0.9 * len(rows)) or len(rest) < 2 * len(rows):
        return False
    alike = sum(len(cell) == len(words[-1]) for cell in rest)
    return have_one_length(words) and len(set(words)) > len(words) / 2 and alike < len(rest) / 3


def _top(rows: list[Row], column: int, figures: list[int]) -> tuple[int, Row | None]:
    """How many rows are titles and a header, and that header: text above columns of figures."""
    start, header, data_above = 0, None, False
    for place, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        cells = [_cell(row, figure) for figure in figures]
        word = _cell(row, column)
        names_figures = bool(cells) and all(
            cell.lower() not in _MISSING and not _is_figure(cell) for cell in cells
        )
        is_named = _filled(row) > 1 and all(is_column_name(cell) for cell in row if cell)
        if (names_figures and not data_above) or (is_named and (names_figures or not data_above)):
            start, header = place + 1, row
        elif _filled(row) > 1 or (word.islower() and word.isalpha() and word not in WORD_NAMES):
            data_above = data_above or word.isalpha()
        elif not data_above and header is None:
            start = place + 1
    return start, header


def _body(text: str, table: Table) -> Iterator[Row]:
    rows = islice(_rows(text, table.delimiter), table.start, None)
    if not table.header:
        return rows
    # Exports that were joined end to end repeat the header.
    name = _cell(table.header, table.column)
    return (row for row in rows if name not in row or _tidy(row) != table.header)


def _word_cell(row: Row, table: Table) -> str:
    column = table.column
    if column >= len(row):
        return ""
    if table.delimiter == " " and (table.spills or len(row) > table.width):
        following = _cell(row, column + 1)
        if not (following.isdigit() or following.lower() in _MISSING or _is_figure(following)):
            return f"{row[column]} {following}"  # `ad hoc 12` is one entry and its count.
    return unquote(row[column])


def _total_row(text: str, table: Table) -> int | None:
    """Where a closing total row is. `total` is also a word, so the row must prove itself."""
    tail = [_tidy(row) for row in _rows(text[-2000:], table.delimiter)][-5:]
    if not any(_cell(row, table.column).lower() in _TOTALS for row in tail):
        return None
    sums: Counter[int] = Counter()
    total_at, capitals = None, False
    for place, row in enumerate(map(_tidy, _body(text, table))):
        word = _cell(row, table.column)
        numbers = {at: _number(cell) for at, cell in enumerate(row) if _is_figure(cell)}
        if word.lower() in _TOTALS:
            adds_up = place > 1 and any(0 < sums[at] == numbers[at] for at in numbers)
            if adds_up or not (word.islower() or capitals):
                total_at = place
        elif word.isalpha() and numbers:
            total_at = None
        capitals = capitals or (word.isalpha() and not word.islower())
        sums.update(numbers)
    return total_at


def _number(figure: str) -> int:
    """A figure's digits. Sums of these match when a column keeps to one format."""
    return int(re.sub(r"\D", "", figure)[:30])


def _tidy(row: Row) -> Row:
    cells = list(map(unquote, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _has_columns(rows: list[Row]) -> bool:
    return sum(_filled(row) > 1 for row in rows) >= len(rows) / 2


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _column(rows: list[Row], column: int) -> list[str]:
    return [cell for row in rows if (cell := _cell(row, column))]


def _is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def _is_words(cells: list[str], share: float = 0.3) -> bool:
    return sum(map(str.isalpha, cells)) > share * len(cells)


def _figure_columns(rows: list[Row], width: int) -> list[int]:
    columns = (_column(rows, place) for place in range(width))
    return [
        place
        for place, cells in enumerate(columns)
        if cells and sum(map(_is_figure, cells)) >= len(cells) / 2
    ]
