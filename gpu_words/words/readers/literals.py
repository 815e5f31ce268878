"""Reads JSON, and the arrays in JavaScript and Python source. Nothing is evaluated."""

import re
from collections.abc import Iterator
from typing import Any

from gpu_words.support.errors import InputError
from gpu_words.words.readers.names import is_column_name, word_columns
from gpu_words.words.readers.text import quoted

_COMMENT = r"(?:#|//)[^\n]*(?![^\n])|/\*(?:[^*]|\*(?!/))*\*/"
_GAP = rf"(?:\s|{_COMMENT})*"
_OPENING = rf"""(?:[\[({{]{_GAP})+(?:["'`]|[\w$]+\s*:|\d+\s*,|null\b|[\]}}]\s*;?\s*\Z)"""
_ASSIGNMENT = r"^[ \t]*(?:[\w$.\[\]<> ]{1,80}(?::[^=\n]{1,80})?=|export default|return)\s*"
_CALL = r"(?:(?:new )?[\w.]+(?=\())?"
_TOKEN = rf"""(?x)
    (?P<comment> {_COMMENT.replace("#", "[#]")} )
  | (?P<long> \"\"\"(?s:.*?)\"\"\" | '''(?s:.*?)''' )
  | [ur]?(?P<string> "[^"\\\n]*(?:\\.[^"\\\n]*)*" | '[^'\\\n]*(?:\\.[^'\\\n]*)*' | `[^`]*` )
  | (?P<bare> [\w$.]+ )
  | [][(){{}}:,=]
"""
_MAX_NAMED_LISTS = 8  # An object with more lists than this maps words to their details.
_RUN = 10_000
_HEAD = 1 << 14
_TOO_DEEP = r"(?:\[\s*){100}"


def is_literal(text: str) -> bool:
    """Whether the text starts as JSON or source code does."""
    head = text[:_HEAD]
    return bool(
        re.match(rf"{_GAP}{_OPENING}", head)
        or re.search(rf"{_ASSIGNMENT}{_CALL}{_OPENING}", head, re.MULTILINE)
        or (".split(" in text and re.search(rf"{_ASSIGNMENT}[\"'`]", head, re.MULTILINE))
    )


def read_literal(text: str, label: str, remarks: list[str]) -> Iterator[list[str]]:
    """The entries, in batches."""
    import json

    # A long flat array is taken a run of strings at a time, which bounds the memory.
    if text.count("[") == 1 and "{" not in text:
        run = re.compile(rf"""(?:\s*"[^"\\\n]*"\s*,){{{_RUN}}}|(?:\s*'[^'\\\n]*'\s*,){{{_RUN}}}""")
        start = end = text.index("[") + 1
        while match := run.match(text, end):
            strings = match[0].lstrip()
            yield list(map(str.strip, strings.split(strings[0])[1::2]))
            end = match.end()
        text = text[:start] + text[end:]

    try:
        if re.search(_TOO_DEEP, text[:_HEAD]):  # Python's own limit differs between versions.
            raise RecursionError
        try:
            value = json.loads(text, strict=False)
        except ValueError:
            value = _parse_source(text, label)
        entries = _entries(value, label, remarks)
    except RecursionError:
        raise InputError(f"{label} is nested too deeply. Save a flat array of words.") from None
    yield [entry.strip() if isinstance(entry, str) else f"<{entry}>" for entry in entries]


def _parse_source(text: str, label: str) -> Any:
    """The values that the file assigns, by name; or those that stand alone, in a list."""
    tokens = (token for token in re.finditer(_TOKEN, text) if token.lastgroup != "comment")
    values: list[tuple[str, Any]] = []
    name, in_type, wants_value = "", False, True
    for token in tokens:
        value = None
        if token[0] in "[({":
            value = _parse_brackets(token[0], tokens, label)
        elif token.lastgroup in ("long", "string") and text.startswith(".split(", token.end()):
            value = re.split(r"(?:[\s,;]|\\n)+", token[0].strip("\"'`"))
        elif token[0] in ":=":
            in_type, wants_value = token[0] == ":", token[0] == "="
        elif token["bare"] and not in_type and not _is_call(token):
            name, wants_value = token[0], token[0] in ("default", "return")
        if value is not None and wants_value:
            if _has_text(value) and not name.startswith("__"):
                values.append((name, value))
            wants_value = not name  # JSON Lines has one unnamed value after another.
    if len(values) == 1:
        return values[0][1]
    named = dict(values)
    return named if len(named) == len(values) > 0 else [value for _, value in values]


def _is_call(token: re.Match[str]) -> bool:
    return token[0] == "new" or token.string.startswith("(", token.end())


def _parse_brackets(opening: str, tokens: Iterator[re.Match[str]], label: str) -> Any:
    """Parse up to the closing bracket. Names and numbers become None, unless they are keys."""
    items: list[Any] = []
    pairs: dict[str, Any] = {}
    key, previous = None, ""
    for token in tokens:
        value: Any = None
        if token[0] in "])}":
            is_wrapper = opening == "(" and len(items) == 1 and isinstance(items[0], list | dict)
            return pairs or (items[0] if is_wrapper else items)
        if token[0] in ":,=":
            key = previous if token[0] == ":" and opening == "{" else None
            continue
        if token[0] in "[({":
            value = _parse_brackets(token[0], tokens, label)
        elif token["string"]:
            value = _unescape(token["string"][1:-1])
        previous = value if isinstance(value, str) else token[0]
        if key is None:
            items.append(value)
        else:
            pairs[key] = value
    raise InputError(
        f"{label} ends before its {opening} is closed. Check that the file is complete."
    )


def _unescape(string: str) -> str:
    """Decode the escapes that can spell a letter. Others stay, and the entry is skipped."""
    escape = r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|\\)"
    return re.sub(escape, lambda code: chr(int(code[1] or code[2] or "5c", 16)), string)


def _has_text(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_text, value))
    return bool(value) and isinstance(value, str | dict)


def _entries(value: Any, label: str, remarks: list[str]) -> list[Any]:
    if isinstance(value, dict):
        return _object_entries(value, label, remarks)
    if value and all(isinstance(item, dict) for item in value):
        return _record_entries(value, label, remarks)
    if value and all(isinstance(item, list) for item in value):
        cells = [cell for row in value for cell in row]
        if all(isinstance(cell, str) for cell in cells):
            remarks.append("read every string of the nested arrays")
            return cells
        remarks.append("read the first string of each row")
        rows = value[bool(value[0]) and all(is_column_name(str(cell)) for cell in value[0]) :]
        return [next((cell for cell in row if isinstance(cell, str)), None) for row in rows]
    return list(value)


def _record_entries(records: list[dict[str, Any]], label: str, remarks: list[str]) -> list[Any]:
    """An array of objects is a table, with a field for a column."""
    if len(records) == 1 and any(isinstance(value, list) for value in records[0].values()):
        return _object_entries(records[0], label, remarks)
    sample = records[:1000]
    words: dict[str, set[str]] = {}
    for record in sample:
        for field, value in record.items():
            if isinstance(value, str) and value.strip().isalpha():
                words.setdefault(field, set()).add(value)
    if not words:
        return [key for record in records for key in record if not is_column_name(key)]
    fields = list(words)
    named = [fields[place] for place in word_columns(fields)]
    field = max(named or fields, key=lambda field: len(words[field]))
    remarks.append(f"read the field {quoted(field)} of each object")
    return [record.get(field) for record in records]


def _object_entries(members: dict[str, Any], label: str, remarks: list[str]) -> list[Any]:
    """An object maps words to their details, or holds a list of words under some key."""
    keys = list(members)
    if keys and all(key.isdigit() or len(key) == 1 for key in keys):  # by place, length or initial
        groups = (value if isinstance(value, list) else [value] for value in members.values())
        return _entries([item for group in groups for item in group], label, remarks)

    nested = [key for key in keys if not isinstance(members[key], str) and _has_text(members[key])]
    lists = [key for key in nested if isinstance(members[key], list)]
    named = [nested[place] for place in word_columns(nested[: _MAX_NAMED_LISTS + 1])]
    are_details = len(nested) == len(keys) > 1 and not lists and not _is_by_place(members[keys[0]])
    if len(nested) > _MAX_NAMED_LISTS or are_details or not nested:
        if len(keys) == 1 and word_columns(keys) and not isinstance(members[keys[0]], int | float):
            return [members[keys[0]]] if members[keys[0]] else []
        remarks.append("read the keys of an object")
        return keys
    choices = named if len(named) == 1 and _is_sure(named[0], lists) else lists or nested
    if len(choices) > 1:
        raise InputError(
            f"{label} holds {len(choices)} lists ({', '.join(map(quoted, choices))}). "
            "Save the one you want in a file of its own."
        )
    remarks.append(f"read the list under {quoted(choices[0])}")
    return _entries(members[choices[0]], label, remarks)


def _is_by_place(members: dict[str, Any]) -> bool:
    return all(key.isdigit() for key in members)


def _is_sure(name: str, lists: list[str]) -> bool:
    """`words` beside `tags` is the list. `answers` beside `allowed` is only one of two."""
    others = [key for key in lists if key != name]
    return all(is_column_name(key) and not word_columns([key]) for key in others)
