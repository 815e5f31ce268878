"""One spelling for each word: lower case, NFC, one code point a letter."""

import re
import unicodedata
from collections.abc import Sequence

_ACCENTS = range(0x300, 0x370)  # Combining Diacritical Marks
_FIRST_CYRILLIC = "\u0400"  # Latin and Greek come before it.
_SPECIAL_FOLDS = {"ñ": "ñ", "ё": "е", "ѐ": "е", "ѝ": "и"}


def normalise(text: str, *, fold_accents: bool = False) -> str:
    """Normalise one word, or many in one string.

    Folding takes the accents off Latin and Greek letters, except ñ. In other scripts a mark
    makes another letter (й, が), so only Cyrillic stress marks and the dots of ё go.
    """
    if text.isascii():
        return text.lower()
    # str.lower makes two code points of a Turkish İ.
    text = re.sub("i\u0307+", "i", unicodedata.normalize("NFC", text).lower())
    text = unicodedata.normalize("NFC", text)
    if fold_accents:
        for letter in set(text):
            text = text.replace(letter, _fold(letter))
        text = unicodedata.normalize("NFC", text)
    return text


def normalise_all(entries: Sequence[str], *, fold_accents: bool = False) -> list[str]:
    """Normalise each entry, in one pass over them all."""
    words = normalise("\n".join(entries), fold_accents=fold_accents).split("\n")
    if len(words) == len(entries):
        return words
    return [normalise(entry, fold_accents=fold_accents) for entry in entries]


def has_loose_mark(entry: str) -> bool:
    """Whether an entry is letters, but for marks that NFC cannot join to them (ẹ́, कि)."""
    if entry.isascii():
        return False
    return {unicodedata.category(character)[0] for character in entry} == {"L", "M"}


def _fold(letter: str) -> str:
    if ord(letter) in _ACCENTS:
        return ""
    base = unicodedata.normalize("NFD", letter)[0]
    return _SPECIAL_FOLDS.get(letter, base if base < _FIRST_CYRILLIC else letter)
