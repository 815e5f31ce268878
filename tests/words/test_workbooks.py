import io
import sys
from decimal import Decimal

import pytest

from gpu_words.support.errors import InputError
from gpu_words.words.readers import sources
from gpu_words.words.rows import Row, read_rows

openpyxl = pytest.importorskip("openpyxl")

COUNTS = [["My list"], [], ["word", "count"], ["slate", 1.234], ["ad hoc", 2], ["crane", 7]]


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def counts():
    return workbook(Notes=[["Read this first"]], Counts=COUNTS)


def test_the_sheet_with_words_is_read_as_a_table(read, write, counts):
    assert read(counts) == ["slate", "crane"]
    assert read_rows(write(counts))[0][0] == Row("slate", Decimal("1.234"), "list.txt, row 4")


def test_column_picks_one_of_several_sheets(read):
    content = workbook(Counts=COUNTS, Pairs=[["guess", "answer"], ["brick", "jumpy"]])
    with pytest.raises(InputError, match=r"2 sheets \('Counts', 'Pairs'\)"):
        read(content)
    assert read(content, column="counts") == ["slate", "crane"]
    assert read(content, column="Pairs!answer") == ["jumpy"]


def test_text_named_like_a_workbook_is_text(read):
    assert read("slate\ncrane\n", "list.xlsx") == ["slate", "crane"]


def test_missing_extra_gives_the_install_line(read, monkeypatch, counts):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(InputError, match=r"pip install '\.\[xlsx\]'"):
        read(counts)


def test_workbook_over_the_limit_is_refused(read, monkeypatch, counts):
    monkeypatch.setattr(sources, "MAX_WORKBOOK_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        read(counts)
