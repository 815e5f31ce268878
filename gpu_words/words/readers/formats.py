"""Works out which form a file has, and hands it to that form's reader."""

import re
from collections.abc import Iterator

from gpu_words.words.readers.literals import is_literal, read_literal
from gpu_words.words.readers.plain import read_plain
from gpu_words.words.readers.tables import find_table, read_table
from gpu_words.words.readers.text import blocks, lines_of, without_comments

_SAMPLE_SIZE = 1 << 14
_HUNSPELL_ENTRY = r"(?m)^\S+(?:/\w|[ \t]+[a-z]{2}:\S)"
_MATRIX_TOP = r"guess,.*\n(?=\w+(?:,[BYG]{2,})+$)"
_WORD_COLON_COUNT = r"(?m)^[^:\s]+:\d[\d.,]*[ ]*$"


def read_entries(text: str, suffix: str, label: str, remarks: list[str]) -> Iterator[list[str]]:
    """The entries of a file, in batches and without spaces around them. Some may be empty.

    Each choice between two readings is added to `remarks`, by the time the batches end.
    """
    if header := re.match(_MATRIX_TOP, text, re.MULTILINE):
        return _read_matrix(text[header.end() :], remarks)
    if "```" in text:  # Pasted with its Markdown fence.
        text = re.sub(r"(?m)^```\w*[ ]*$", "", text)
    if is_literal(text):
        return read_literal(text, label, remarks)

    text = without_comments(text)
    if count := re.match(r"\s*\d+[ \t]*\n", text):
        if suffix == ".dic" or re.search(_HUNSPELL_ENTRY, _sample(text)):
            return _read_hunspell(text[count.end() :], remarks)
    elif suffix == ".dic":
        return _read_hunspell(text, remarks)
    if unquoted_array := re.fullmatch(r"\s*\[([^][]*)\]\s*", text):
        text = unquoted_array[1]

    delimiter = None
    if declared := re.match(r'\s*"?sep=([^\w"\n])"?.*\n', text):  # Excel's hint
        delimiter, text = declared[1], text[declared.end() :]
    sample = _sample(text)
    if not delimiter and 2 * len(re.findall(_WORD_COLON_COUNT, sample)) > sample.count("\n"):
        delimiter = ":"
    if table := find_table(sample, delimiter):
        return read_table(text, table, remarks)
    return read_plain(text, sample, suffix in (".csv", ".tsv"), remarks)


def _sample(text: str) -> str:
    """The start of the text, in whole lines where there are several."""
    first = re.search(r"\S", text)
    start = text.rfind("\n", 0, first.start()) + 1 if first else 0
    sample = text[start : start + _SAMPLE_SIZE]
    end = sample.rfind("\n")
    return sample[:end] if len(sample) == _SAMPLE_SIZE and end > _SAMPLE_SIZE / 2 else sample


def _read_hunspell(text: str, remarks: list[str]) -> Iterator[list[str]]:
    """A line is `stem/FLAGS po:field`. One that starts with a tab is a comment."""
    remarks.append("read as a hunspell dictionary: stems only, with no affixes added")
    for block in blocks(text):
        stems = re.sub(r"(?m)(?:/|\t| [a-z]{2}:).*", "", block)
        yield list(map(str.strip, stems.split("\n")))


def _read_matrix(rows: str, remarks: list[str]) -> Iterator[list[str]]:
    """The CSV that pattern-matrix writes, whose patterns look like words."""
    remarks.append("read column 'guess' of a pattern matrix")
    yield [line.partition(",")[0].strip() for line in lines_of(rows)]
