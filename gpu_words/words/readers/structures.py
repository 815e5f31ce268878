"""Finds the words in nested arrays and objects."""

from collections.abc import Iterable, Iterator
from typing import Any

from gpu_words.words.readers.code import has_text
from gpu_words.words.readers.names import is_column_name, number_columns, word_columns
from gpu_words.words.readers.numbers import is_figure
from gpu_words.words.readers.reading import RawRow, Reading, quoted
from gpu_words.words.readers.tables import SAMPLE_ROWS, read_table

_MAX_LISTS = 8  # An object with more lists than this maps words to their details.


def read_structure(value: Any, reading: Reading) -> Iterator[RawRow]:
    reading.unit = "item"
    if isinstance(value, dict):
        return _read_object(value, reading)
    items = value if isinstance(value, list) else [value]
    kinds = {type(item) for item in items if item is not None}
    if kinds == {dict}:
        return _read_records([item or {} for item in items], reading)
    if kinds == {list}:
        rows = [list(map(_cell, item or [])) for item in items]
        if table := read_table(lambda: enumerate(rows, 1), reading):
            return table
        reading.remarks.append("read every string of the nested arrays")
        return ((cell.strip(), "", n) for n, row in enumerate(rows, 1) for cell in row)
    return ((_cell(item).strip(), "", place) for place, item in enumerate(items, 1))


def _cell(value: Any) -> str:
    """What is no string becomes an entry that is no word, so that the note counts it."""
    return (
        value if isinstance(value, str) else "-" if value is None else f"<{type(value).__name__}>"
    )


def _read_records(records: list[dict[str, Any]], reading: Reading) -> Iterator[RawRow]:
    """An array of objects is a table, with a column for each key."""
    sample = records[:SAMPLE_ROWS]
    keys = list(dict.fromkeys(key for record in sample for key in record))
    if len(records) == 1 and any(isinstance(value, list) for value in records[0].values()):
        return _read_object(records[0], reading)
    has_values = any(has_text(value) for record in sample for value in record.values())
    are_unshared = sum(map(len, sample)) < 1.25 * len(keys)
    if are_unshared and (len(sample) > 1 or not has_values):  # As in [{"crane": 5}, {"slate": 3}].
        return _read_keys([pair for record in records for pair in record.items()], reading)
    rows = [keys, *([_cell(record.get(key)) for key in keys] for record in records)]
    if table := read_table(lambda: enumerate(rows), reading, has_header=True):
        return table
    reading.remarks.append("no key of its objects holds words")
    return iter(())


def _read_object(members: dict[str, Any], reading: Reading) -> Iterator[RawRow]:
    """An object maps words to their details, or holds a list of words under some key."""
    nested = [
        k for k, value in members.items() if isinstance(value, list | dict) and has_text(value)
    ]
    if (place := reading.pick(nested)) is not None:
        return _read_member(members, nested[place], reading)
    if members and all(key.isdigit() or len(key) == 1 for key in members):  # by length or initial
        reading.remarks += ["read what is under every key"] * any(map(str.isalpha, nested))
        groups = (value if isinstance(value, list) else [value] for value in members.values())
        return read_structure([item for group in groups for item in group], reading)
    if len(members) == 1 and word_columns(list(members)) and has_text(*members.values()):
        return _read_member(members, next(iter(members)), reading)
    if not 0 < len(nested) <= _MAX_LISTS or _share_fields(members.values()):
        return _read_keys(list(members.items()), reading)

    # `words` beside `tags` or `about` is the list. `answers` beside `allowed` is one of two.
    lists = [key for key in nested if isinstance(members[key], list)]
    named = [nested[place] for place in word_columns(nested)]
    rivals = [
        key
        for key in lists
        if key not in named and (word_columns([key]) or not is_column_name(key))
    ]
    choices = [key for key in nested if key in named + rivals] or lists or nested
    if len(choices) > 1:
        raise reading.ambiguous("lists", list(map(quoted, choices)))
    return _read_member(members, choices[0], reading)


def _share_fields(details: Iterable[Any]) -> bool:
    fields = [set(detail) if isinstance(detail, dict) else set() for detail in details]
    return len(fields) > 1 and any(not name.isdigit() for name in set.intersection(*fields))


def _read_member(members: dict[str, Any], key: str, reading: Reading) -> Iterator[RawRow]:
    """A list under a key, with the numbers in any parallel list, as pandas writes them."""
    reading.remarks.append(f"read the list under {quoted(key)}")
    columns = {
        name: list(value.values()) if isinstance(value, dict) else value
        for name, value in members.items()
        if isinstance(value, list) or (isinstance(value, dict) and all(map(str.isdigit, value)))
    }
    words = columns.get(key, [])
    numbers = {n: c for n, c in columns.items() if len(c) == len(words) and not has_text(c)}
    if numbers and all(isinstance(word, str) for word in words):
        details = (
            dict(zip(numbers, row, strict=True)) for row in zip(*numbers.values(), strict=True)
        )
        return _with_numbers(list(zip(words, details, strict=True)), reading)
    return read_structure(members[key], reading)


def _read_keys(pairs: list[tuple[str, Any]], reading: Reading) -> Iterator[RawRow]:
    reading.remarks += ["read the keys of an object"] * bool(pairs)
    return _with_numbers(pairs, reading)


def _with_numbers(pairs: list[tuple[str, Any]], reading: Reading) -> Iterator[RawRow]:
    """Each word's detail is its number, or an object that may hold it."""
    columns: dict[str, list[str]] = {}
    for _, detail in pairs[:SAMPLE_ROWS]:
        for name, value in (detail if isinstance(detail, dict) else {"value": detail}).items():
            columns.setdefault(name, []).append(_cell(value))
    names = [
        name for name, cells in columns.items() if 2 * sum(map(is_figure, cells)) >= len(cells)
    ]
    names = [names[place] for place in number_columns(names, [columns[name] for name in names])]
    reading.number_columns = list(map(quoted, names))
    for place, (word, detail) in enumerate(pairs, 1):
        number = detail.get(names[0]) if names and isinstance(detail, dict) else detail
        yield word.strip(), _cell(number) if names else "", place
