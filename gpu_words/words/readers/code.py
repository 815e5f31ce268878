"""Gets the values out of JSON, JSON Lines, JavaScript and Python. Nothing is run."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from gpu_words.support.errors import InputError
from gpu_words.words.readers.numbers import unambiguous
from gpu_words.words.readers.reading import Reading

MAX_JSON = 64 << 20
MAX_SOURCE = 8 << 20  # A syntax tree takes a hundred times the memory of its text.

_COMMENT = r"(?:#|//)[^\n]*(?![^\n])|/\*(?:[^*]|\*(?!/))*\*/"
_GAP = rf"(?:\s|{_COMMENT})*"
_STRING = (
    r"""(?s:\"\"\".*?\"\"\"|'''.*?''')|`[^`]*`"""
    r"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'"""
)
_CALL = r"(?:(?:new )?[\w.]+(?=\())?"
_TYPE = r"(?:\[[^]\n]{0,40}\])?(?:[ ]?:[^=\n]{1,80})?"
_NAME = rf"(?<![\w$])(?:(?P<name>[\w$]+){_TYPE}[ ]*\+?=|export default|return)\s*"
_OPENING = (
    rf"""(?:[\[({{]{_GAP}(?:new \w+)?)+(?:[ur]?["'`]|[\w$]+\s*:|\d+\s*,|null\b|[\]}}]\s*;?\s*\Z)"""
)
_ASSIGNED = re.compile(
    rf"{_NAME}{_CALL}(?:(?=[\[({{])|(?P<words>{_STRING})\.split\()|{_COMMENT}|{_STRING}"
)
_JOINED = re.compile(rf"{_GAP}(?:\+|\.concat\(|(?P<next>,?)){_GAP}(?=[\[({{])")
_TOKEN = re.compile(rf"(?P<comment>{_COMMENT})|(?P<string>{_STRING})|[][(){{}}$]|\bnew ")
_FLAT = re.compile(r"""\[(?:[^]["\\]*|[^]['\\]*)\]""")
_JSON = json.JSONDecoder(parse_float=unambiguous, parse_int=lambda text: text, strict=False)


def is_code(text: str) -> bool:
    head = text[: 1 << 14]
    statement = rf"(?m)^[\w$.\[\]<>* \t]{{0,80}}?{_NAME}"
    return bool(
        re.match(rf"{_GAP}{_OPENING}", head)
        or re.search(rf"{statement}{_CALL}{_OPENING}", head)
        or (".split(" in text and re.search(rf"{statement}[\"'`]", head))
    )


def parse_code(text: str, reading: Reading) -> Any:
    """The file's one value, or a dict of the values that it assigns. Numbers come as str."""
    _check_size(len(text), MAX_JSON, "JSON", reading)
    try:
        if re.search(r"(?:\[\s*){100}", text[: 1 << 14]):  # Python's limit differs by version.
            raise RecursionError
        if start := re.match(rf"{_GAP}(?={_OPENING})", text):
            value, end = _joined_values(text, start.end(), reading)
            if stray := re.match(rf"(?:[\s,;)]|{_COMMENT})*(?!{_COMMENT})[^\s,;)]", text[end:]):
                raise _malformed(text, end + stray.end(), reading)
            return value
        named = _assignments(text, reading)
    except RecursionError:
        raise InputError(f"{reading.label} is nested too deeply. Save a flat array.") from None
    return next(iter(named.values())) if len(named) == 1 else named


def has_text(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(has_text, value))
    return any(map(str.isalpha, value)) if isinstance(value, str) else bool(value)


def _assignments(text: str, reading: Reading) -> dict[str, Any]:
    named: dict[str, Any] = {}
    end = 0
    while match := _ASSIGNED.search(text, end):
        name, end, value = match["name"] or "default", match.end(), None
        if match["words"]:
            value = re.split(r"(?:[\s,;|]|\\n)+", match["words"].strip("\"'`"))
        elif re.match(_NAME, match[0]) and re.match(_OPENING, text[end : end + (1 << 14)]):
            value, end = _joined_values(text, end, reading)
        if isinstance(value, list | dict) and has_text(value) and not name.startswith("__"):
            named[name] = _join([named[name], value]) if name in named else value
    return named


def _joined_values(text: str, start: int, reading: Reading) -> tuple[Any, int]:
    """One value, arrays joined by + or concat, or the records of JSON Lines; and their end."""
    value, end = _value(text, start, reading)
    values, are_records = [value], False
    while joint := _JOINED.match(text, end):
        value, end = _value(text, joint.end(), reading)
        values.append(value)
        are_records = joint["next"] is not None
    return values if are_records else _join(values) if values[1:] else value, end


def _join(values: list[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _value(text: str, start: int, reading: Reading) -> tuple[Any, int]:
    with suppress(ValueError):
        return _JSON.raw_decode(text, start)
    if flat := _FLAT.match(text, start):  # The usual long array is JSON but for its quotes.
        with suppress(ValueError):
            return _JSON.decode(flat[0].rstrip("], \t\n").replace("'", '"') + "]"), flat.end()
    source, end = _as_python(text, start, reading)
    try:
        return _literal(ast.parse(source, mode="eval").body), end
    except (SyntaxError, ValueError) as error:
        raise _malformed(text, start, reading, getattr(error, "lineno", None) or 1) from None


def _as_python(text: str, start: int, reading: Reading) -> tuple[str, int]:
    """The brackets that open at `start`, without what only JavaScript allows; and their end."""
    pieces: list[str] = []
    depth, end, after_string = 0, start, False
    for token in _TOKEN.finditer(text, start):
        between, piece, end = text[end : token.start()], token[0], token.end()
        _check_size(end - start, MAX_SOURCE, "source code that is not JSON", reading)
        if token["string"]:
            piece = f'"""{piece[1:-1]}"""' if piece[0] == "`" else piece
            if "\\" in piece:  # Python warns of escapes that it does not know.
                piece = re.sub(r"""(\\[\\'"ntux])|\\""", r"\1", piece)
            if after_string and not between.strip():  # Python would make one word of the two.
                between += ","
        elif token["comment"] or piece in ("$", "new "):
            piece = "\n" * piece.count("\n")
        else:
            depth += 1 if piece in "[({" else -1
        after_string = bool(
            token["string"] or (token["comment"] and after_string > bool(between.strip()))
        )
        pieces += between.replace("...", "*"), piece
        if not depth:
            return "".join(pieces), end
    raise InputError(
        f"{reading.label} ends before its {text[start]} is closed. Check that it is complete."
    )


def _literal(node: ast.expr | None) -> Any:
    """What a node spells out. Names and other expressions become None."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return unambiguous(number)
        case ast.UnaryOp(op=ast.USub(), operand=number):
            return f"-{_literal(number)}"
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            return list(map(_literal, items))
        case ast.Dict(keys=keys, values=items):
            names = [key.id if isinstance(key, ast.Name) else str(_literal(key)) for key in keys]
            return dict(zip(names, map(_literal, items), strict=True))
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _join([_literal(left), _literal(right)])
        case ast.Call(args=[ast.List() | ast.Set() as inner]):
            return _literal(inner)
    return None


def _check_size(size: int, limit: int, kind: str, reading: Reading) -> None:
    if size > limit:
        raise InputError(
            f"{reading.label} is over the limit of {limit >> 20} MB for {kind}. "
            "Save the words as CSV or plain text."
        )


def _malformed(text: str, start: int, reading: Reading, line: int = 1) -> InputError:
    line += text.count("\n", 0, start)
    return InputError(
        f"{reading.label}, line {line}: this is not JSON, nor an array in JavaScript or Python. "
        "Check its quotes, commas and brackets."
    )
