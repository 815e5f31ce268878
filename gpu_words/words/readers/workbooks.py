"""Turns a sheet of an .xlsx workbook into tab-separated text, a line for each row."""

import csv
import io
import re
import warnings
from contextlib import closing
from typing import Any

from gpu_words.support.errors import InputError
from gpu_words.support.extras import import_extra
from gpu_words.words.readers.numbers import unambiguous
from gpu_words.words.readers.reading import Reading, quoted


def sheet_text(data: bytes, reading: Reading) -> str:
    """The one sheet with words, or the one that `--column SHEET` or `SHEET!COLUMN` names."""
    openpyxl = import_extra("openpyxl", "xlsx", f"reading {reading.label}")
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # On styles that it drops.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            with closing(book):
                shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
                sheets = {sheet.title: text for sheet in shown if (text := _text(sheet)).strip()}
    except MemoryError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError(f"{reading.label} is a damaged workbook. Save it again.") from None
    reading.unit, names, asked = "row", list(sheets), reading.column
    if len(names) < 2 and "!" not in (asked or ""):
        return "".join(sheets.values())
    reading.column, bang, column = (asked or "").partition("!")
    lists = [name for name in names if len(re.findall(r'"[^\W\d]+"', sheets[name])) > 2] or names
    is_meant = bang or len(lists) > 1 or not reading.column.isdigit()
    if is_meant and (place := reading.pick(names)) is not None:
        lists, asked, reading.used_column = [names[place]], column or None, not column
    elif len(lists) > 1 or bang:
        raise reading.ambiguous("sheets", list(map(quoted, names)))
    reading.column, reading.choices = asked, []
    reading.remarks.append(f"read sheet {quoted(lists[0])}")
    return sheets[lists[0]]


def _text(sheet: Any) -> str:
    sheet.reset_dimensions()  # Some programs store wrong ones.
    out = io.StringIO()
    for row in sheet.iter_rows(values_only=True):
        cells = [" ".join(_cell(value).split()) for value in row]
        # Quotes keep a phrase, and a cell that starts with #, whole.
        writer = csv.writer(out, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerow(cells if any(cells) else [])
    return out.getvalue()


def _cell(value: object) -> str:
    return "" if value is None else unambiguous(value) if isinstance(value, float) else str(value)
