"""Reads numbers as people write them, exactly."""

import re
from collections.abc import Iterable
from decimal import Decimal

# Anything that fills a column of numbers, dates and ranks included.
_FIGURE = re.compile(r"\W*\d[\d\W]*(?:[eE][-+]?\d+|[kKM]|st|nd|rd|th)?")
_NUMBER = r"([-+]?)(\d{{1,3}}(?:[{group} '’_]\d{{2,3}})*(?<=\d{{3}})|\d*)(?:[{mark}](\d*))?"
_ENDING = r"(e[-+]?\d{1,3}| ?[%km])?"
_NUMBERS = {
    mark: re.compile(_NUMBER.format(mark=mark, group=group) + _ENDING)
    for mark, group in (".,", ",.")
}
_SCALES = {"%": "e-2", "k": "e3", "m": "e6"}
_SPELLINGS = str.maketrans("−\xa0\u2009\u202f", "-   ")
MISSING = {"", "-", "?", "na", "n/a", "nan", "none", "null"}


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def unambiguous(number: object) -> str:
    """A number whose point is known to be decimal, in a spelling that has one reading."""
    text = str(number)
    return f"{text}0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text


def values(figure: str) -> dict[str, Decimal]:
    """What a figure is worth, by each decimal mark that makes a number of it."""
    if figure.isdecimal():
        return dict.fromkeys(_NUMBERS, Decimal(figure))
    found = {}
    for mark, pattern in _NUMBERS.items():
        if match := pattern.fullmatch(figure.translate(_SPELLINGS).lower()):
            sign, whole, fraction, ending = match.groups("")
            digits = re.sub(r"\D", "", whole)
            is_grouped = digits != whole
            if (digits or fraction) and not (is_grouped and (whole[0] == "0" or "e" in ending)):
                scale = _SCALES.get(ending.strip(), ending)
                found[mark] = Decimal(f"{sign}{digits}.{fraction}{scale}")
    return found


def decimal_marks(figures: Iterable[str]) -> set[str]:
    """The marks that a column proves: `0,5` and `1.234.567` prove a comma, `1,234` nothing."""
    readings = (values(figure) for figure in figures if not figure.isdecimal())
    return {mark for found in readings if len(found) == 1 for mark in found}
