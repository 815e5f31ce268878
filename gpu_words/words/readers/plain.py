"""Reads text in which every cell is an entry: a word a line, or many."""

import re
from collections.abc import Iterator
from itertools import islice

from gpu_words.words.readers.columns import has_own_case, have_one_length
from gpu_words.words.readers.lines import numbered_lines, unquote
from gpu_words.words.readers.names import (
    OTHER_NAMES,
    PLAIN_NAMES,
    WORD_NAMES,
    is_column_name,
    name_parts,
)
from gpu_words.words.readers.reading import RawRow, Reading, counted, quoted

_PUNCTUATION = ",;\t|，；、"
_SPACES = " \xa0\u3000"
_MAX_TITLE_LINES = 5
_FOOTER = r"(?i)\n[ \t]*((?:grand )?total\b[^\w\n]*(?:words\W*)?\d.*)\s*\Z"


def read_plain(text: str, sample: list[str], is_csv: bool, reading: Reading) -> Iterator[RawRow]:
    """`sample` is the first lines of the text, and decides what splits it."""
    if footer := re.search(_FOOTER, text[-200:]):
        reading.remarks.append(f"left out the total {quoted(footer[1])}")
        text, sample = (
            text[: -len(footer[0])],
            [s for s in sample if s.strip() != footer[1].strip()],
        )
    top = _lines_above_words(sample, is_csv, reading)
    lines = [line.strip() for line in sample[top:]]

    separators = "\n"
    rows = [_split(line, _PUNCTUATION) for line in lines]
    punctuated = sum(len(row) > 1 for row in rows)
    if punctuated >= len(lines) / 2 or have_one_length(cell for row in rows for cell in row):
        separators += _PUNCTUATION
    if _spaces_split_words(lines, separators):
        separators += _SPACES
        reading.remarks.append("took spaces to separate words")
    elif punctuated == len(lines) > 1:
        reading.remarks.append("read every column as words")
    for number, line in islice(numbered_lines(text), top, None):
        if line.isalpha():
            yield line, "", number
        else:
            yield from ((entry, "", number) for entry in _split(line, separators))


def _split(line: str, separators: str) -> list[str]:
    spaces = "" if " " in separators else "[ ]*"
    cells = re.findall(rf'{spaces}"[^"\n]*"{spaces}(?![^{separators}])|[^{separators}]+', line)
    entries = (unquote(cell.strip().strip(_PUNCTUATION)) for cell in cells)
    return [entry for entry in entries if entry.strip('"')]


def _spaces_split_words(lines: list[str], separators: str) -> bool:
    """Whether `ad hoc` is two words here. It is one entry where most entries have no space."""
    text = "\n".join(lines)
    cells = [cell.split() for cell in _split(re.sub(r'"[^"\n]*"', "_", text), separators)]
    spaced = [cell for cell in cells if len(cell) > 1]
    words = [word for cell in cells for word in cell]
    if spaced and have_one_length(words):
        mixes_separators = "," in text and ";" in text and len(cells) > 1.5 * len(lines)
        # Wrapped words start with a full line, and a word-a-line file with a lone word.
        needed = 0.5 if len(cells[0]) > 1 else 0.75
        return mixes_separators or sum(map(len, spaced)) > needed * len(words)
    if sum(len(cell) > 2 for cell in spaced) >= len(cells) / 2 > 0:
        return True
    return len(cells) == len(lines) and len(spaced) > 0.75 * len(cells)


def _lines_above_words(lines: list[str], is_csv: bool, reading: Reading) -> int:
    """How many lines are a title, or the header of a single column."""
    top, header = 0, ""
    for place, line in enumerate(lines[:_MAX_TITLE_LINES]):
        name = ", ".join(_split(line, _PUNCTUATION))
        rest = [cell for below in lines[place + 1 :] for cell in _split(below, _PUNCTUATION)]
        is_asked = reading.column is not None and name.casefold() == reading.column.casefold()
        is_capital = name.isalpha() and has_own_case(name, rest)
        if is_asked or (is_capital and is_column_name(name)) or _is_header(name, rest, is_csv):
            header = name
        elif name.lower() in PLAIN_NAMES or is_capital or (is_csv and name in OTHER_NAMES):
            reading.remarks.append(
                f"took {quoted(name)} at the top as a word (# makes it a comment)"
            )
        elif rest and _is_title(name, lines[place + 1]):
            top = place + 1
        if header or name.isalpha():
            break
    if header:
        reading.remarks.append(f"took {quoted(header)} at the top as a header")
        top = place
    if top:
        reading.remarks.append(f"took {counted(top, 'line')} from {quoted(lines[0])} as a title")
    if not reading.choices:
        reading.pick([header])
    return top + bool(header)


def _is_header(name: str, rest: list[str], is_csv: bool) -> bool:
    """Whether an entry such as `words` is unlike the words below it, or is among them."""
    lengths = {len(cell) for cell in rest if cell.isalpha()}
    if rest and not lengths and name.lower() in OTHER_NAMES:  # As `count` is, above numbers.
        return True
    is_repeated = name.lower() in PLAIN_NAMES and name in rest
    has_own_length = len(lengths) == 1 and len(name) not in lengths
    is_lower_alone = name.islower() and bool(lengths) and not any(map(str.islower, rest))
    return name.lower() in WORD_NAMES and (
        is_csv or has_own_length or is_lower_alone or is_repeated
    )


def _is_title(line: str, below: str) -> bool:
    """A phrase about a list, unless it is a row of words like the one below it."""
    parts = name_parts(line)
    names_a_list = not PLAIN_NAMES.isdisjoint(parts) or "list" in parts
    is_phrase = 1 < len(parts) <= 8 and not have_one_length(parts) and not line[0].islower()
    both = f"{line} {below}"
    is_row = len(parts) == len(name_parts(below)) and (both.isupper() or both.istitle())
    return line.endswith(":") or (names_a_list and is_phrase and not is_row)
