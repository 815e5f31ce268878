"""Reads text in which every cell is an entry: a word a line, or many."""

import re
from collections.abc import Iterator

from gpu_words.words.readers.names import PLAIN_NAMES, WORD_NAMES, is_column_name, name_parts
from gpu_words.words.readers.text import blocks, have_one_length, lines_of, quoted, unquote

_PUNCTUATION = ",;\t|，；、"
_QUOTES = "\"'“‘"
_MAX_TITLE_LINES = 5


def read_plain(text: str, sample: str, is_csv: bool, remarks: list[str]) -> Iterator[list[str]]:
    """The entries, in batches. `sample` is the start of the text, and decides what splits it."""
    lines = [line.strip() for line in lines_of(sample)]
    top = _lines_above_words(lines, is_csv, remarks)
    for line in lines[:top]:
        text = text[text.index(line) + len(line) :]
    lines = lines[top:]

    separators = "\n"
    punctuated = sum(len(_split(line, _PUNCTUATION)) > 1 for line in lines)
    if punctuated >= len(lines) / 2 or have_one_length(_split(sample, _PUNCTUATION + "\n")):
        separators += _PUNCTUATION
    if _spaces_split_words(lines, separators):
        separators += " \xa0\u3000"
        remarks.append("took spaces to separate words")
    elif punctuated == len(lines) > 1:
        remarks.append("read every column as words")
    boundary = f'\n|[{separators}](?= *")' if '"' in sample else f"[{separators}]"
    for block in blocks(text, boundary):  # Never inside a quoted entry.
        yield _split(block, separators)


def _split(text: str, separators: str) -> list[str]:
    if any(quote in text for quote in _QUOTES):
        cell = rf'[ ]*"[^"\n]*"[ ]*(?![^{separators}])|[^{separators}]+'
        if " " in separators:
            cell = cell.replace("[ ]*", "")
        cells = re.findall(cell, text)
        return [unquote(cell.strip().strip(_PUNCTUATION)) for cell in cells]
    for separator in separators:
        text = text.replace(separator, "\n")
    entries = list(map(str.strip, text.split("\n")))
    if any(mark in text for mark in _PUNCTUATION):  # Empty cells beside a lone entry.
        entries = [entry.strip(_PUNCTUATION).strip() for entry in entries]
    return entries


def _spaces_split_words(lines: list[str], separators: str) -> bool:
    """Whether `ad hoc` is two words here. It is one entry where most entries have no space."""
    text = "\n".join(lines)
    cells = [cell.split() for cell in _split(re.sub(r'"[^"\n]*"', "_", text), separators) if cell]
    spaced = [cell for cell in cells if len(cell) > 1]
    if not spaced:
        return False
    words = [word for cell in cells for word in cell]
    if have_one_length(words):
        mixes_separators = "," in text and ";" in text and len(cells) > 1.5 * len(lines)
        # Wrapped words start with a full line, and a word-a-line file with a lone word.
        needed = 0.5 if len(cells[0]) > 1 else 0.75
        return mixes_separators or sum(map(len, spaced)) > needed * len(words)
    if sum(len(cell) > 2 for cell in spaced) >= len(cells) / 2:
        return True
    return len(cells) == len(lines) and len(spaced) > 0.75 * len(cells)


def _lines_above_words(lines: list[str], is_csv: bool, remarks: list[str]) -> int:
    """How many lines are a title, or the header of a single column."""
    top = 0
    for place, line in enumerate(lines[:_MAX_TITLE_LINES]):
        cells = [cell for cell in _split(line, _PUNCTUATION) if cell]
        name = cells[0] if len(cells) == 1 else line
        rest = [cell for cell in _split("\n".join(lines[place + 1 :]), "\n") if cell]
        if name.lower() in WORD_NAMES:
            if is_csv or _stands_apart(name, rest):
                remarks.append(f"took {quoted(name)} at the top as a header")
                return place + 1
            if name.lower() in PLAIN_NAMES:
                remarks.append(f"took {quoted(name)} at the top as a word (# makes it a comment)")
        elif name.isalpha() and not name.islower() and _has_own_case(name, rest):
            if is_column_name(name):
                remarks.append(f"took {quoted(name)} at the top as a header")
                return place + 1
            if is_csv:
                remarks.append(f"took {quoted(name)} at the top as a word (# makes it a comment)")
        if name.isalpha():
            break
        if place + 1 < len(lines) and _is_title(name):
            top = place + 1
    if top:
        remarks.append(f"took {quoted(lines[top - 1])} as a title")
    return top


def _stands_apart(name: str, rest: list[str]) -> bool:
    """Whether a first entry such as `words` is unlike the words below it, or is among them."""
    words = [cell for cell in rest if cell.isalpha()]
    if not words:
        return False
    if {len(word) for word in words} == {len(words[0])} != {len(name)}:
        return True
    return _has_own_case(name, words) or (name.lower() in PLAIN_NAMES and name in words)


def _has_own_case(name: str, rest: list[str]) -> bool:
    cases = {_case(cell) for cell in rest if cell.isalpha()}
    return bool(cases) and _case(name) not in cases


def _case(word: str) -> tuple[bool, bool]:
    return word.islower(), word.isupper()


def _is_title(line: str) -> bool:
    if line.endswith(":"):
        return True
    parts = name_parts(line)
    names_a_list = not PLAIN_NAMES.isdisjoint(parts) or "list" in parts
    return names_a_list and line[0].isupper() and len(parts) <= 8 and not have_one_length(parts)
