"""Prints results as a table, CSV or JSON.

Tables are laid out here and not by rich, which takes seconds over a list of 13,000 rows.
"""

import csv
import itertools
import json
import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import typer

from gpu_words.cli.options import Format

Record = Mapping[str, Any]

_LINES_A_WRITE = 4096


def wants_colour() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def paint(text: str, **style: Any) -> str:
    return typer.style(text, **style) if wants_colour() else text


def capital(letter: str) -> str:
    """Still one letter: ß has no such capital, and stays as it is."""
    return letter.upper() if len(letter.upper()) == 1 else letter


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def format_seconds(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def print_lines(lines: Iterable[str]) -> None:
    remaining = iter(lines)
    while batch := list(itertools.islice(remaining, _LINES_A_WRITE)):
        sys.stdout.write("\n".join(batch) + "\n")


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def print_json(value: Any) -> None:
    """One document. An array has an item a line."""
    if isinstance(value, list) and value:
        print_lines(["[", *json_items(value), "]"])
    else:
        print(json.dumps(value, ensure_ascii=False, indent=2))


def json_items(items: Iterable[Any], indent: str = "  ") -> Iterable[str]:
    """The lines between an array's brackets."""
    previous = None
    for item in items:
        if previous is not None:
            yield f"{indent}{previous},"
        previous = to_json(item)
    if previous is not None:
        yield f"{indent}{previous}"


def print_csv(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_csv_cell(value) for value in row] for row in rows)


def table_lines(
    header: Sequence[str], rows: Sequence[Sequence[Any]], decimals: int = 4
) -> list[str]:
    """Aligned lines: numbers to the right, and the rest to the left."""
    columns = []
    for title, *values in zip(header, *rows, strict=True):
        is_numeric = any(type(value) in (int, float) for value in values)
        cells = [title, *(_table_cell(value, decimals) for value in values)]
        widths = list(map(_width, cells))
        widest = max(widths)
        pads = (" " * (widest - width) for width in widths)
        padded = zip(pads, cells, strict=True) if is_numeric else zip(cells, pads, strict=True)
        columns.append(list(map("".join, padded)))
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def print_table(header: Sequence[str], rows: Sequence[Sequence[Any]], decimals: int = 4) -> None:
    title, *lines = table_lines(header, rows, decimals)
    print_lines([paint(title, bold=True, fg="cyan"), *lines])


def print_fitting_table(
    header: Sequence[str], rows: Sequence[Sequence[Any]], spare: Sequence[str]
) -> None:
    """In a terminal that is too narrow, the `spare` columns are left out, one by one."""
    for name in spare if sys.stdout.isatty() else ():
        if max(map(len, table_lines(header, rows, 4))) > shutil.get_terminal_size().columns:
            rows = [
                [cell for key, cell in zip(header, row, strict=True) if key != name] for row in rows
            ]
            header = [key for key in header if key != name]
    print_table(header, rows)


def print_records(
    keys: Sequence[str], records: Sequence[Record], form: Format, decimals: int = 4
) -> None:
    """Rows that have the same keys in every format."""
    if form is Format.json:
        print_json([{key: record[key] for key in keys} for record in records])
        return
    rows = [[record[key] for key in keys] for record in records]
    if form is Format.csv:
        print_csv(keys, rows)
    else:
        print_table(keys, rows, decimals)


def fields(rows: Iterable[Any], keys: Sequence[str]) -> list[Record]:
    return [{key: getattr(row, key) for key in keys} for row in rows]


def print_record(record: Record, form: Format, for_people: Mapping[str, str]) -> None:
    """One result: an object, a CSV row, or the labelled lines of `for_people`."""
    if form is Format.json:
        print_json(dict(record))
    elif form is Format.csv:
        print_csv(list(record), [record.values()])
    else:
        width = max(map(len, for_people))
        for label, text in for_people.items():
            print(f"{paint(label.ljust(width), bold=True, fg='cyan')}  {text}")


def _csv_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return to_json(value)
    if isinstance(value, Mapping):
        return " ".join(f"{key}:{_csv_cell(item)}" for key, item in value.items())
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else value


def _table_cell(value: Any, decimals: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.{decimals}f}"
    return "-" if value is None else str(_csv_cell(value))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
