"""WordList, and the checks that turn words as given into words that fit."""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, overload

from gpu_words.support.errors import InputError, shown
from gpu_words.words.normalise import has_loose_mark, normalise, normalise_all

MIN_LENGTH = 2
MAX_LENGTH = 15


class WordList(Sequence[str]):
    """An immutable sequence of normalised words of one length.

    `WordList(words)` keeps the words' order and repeats, and raises InputError on a word that
    does not fit. `load_words` reads lists as people have them, and skips such words.
    """

    __slots__ = ("_encoded", "_first_places", "_is_distinct", "_length", "_source", "_words")
    _words: tuple[str, ...]
    _length: int
    _source: str  # The list's name or file, for messages, if it was read from one.
    _is_distinct: bool  # True once it is known that no word repeats.
    _first_places: dict[str, int] | None
    _encoded: dict[str, bytes]  # The letters as letters.py has asked for them. Copies share it.

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, WordList):
            self._words, self._length = words._words, words._length
            self._first_places, self._is_distinct = words._first_places, words._is_distinct
            self._encoded, self._source = words._encoded, words._source
        else:
            self._words = _check_words(words)
            self._length, self._first_places = len(self._words[0]), None
            self._is_distinct, self._encoded, self._source = False, {}, ""

    @classmethod
    def _trusted(
        cls, words: Iterable[str], length: int, is_distinct: bool = False, source: str = ""
    ) -> WordList:
        """Wrap words that are known to be normalised and of that length."""
        self = cls.__new__(cls)
        self._words, self._length, self._first_places = tuple(words), length, None
        self._is_distinct, self._encoded, self._source = is_distinct, {}, source
        return self

    def _without_repeats(self) -> WordList:
        if self._is_distinct:
            return self
        return WordList._trusted(dict.fromkeys(self._words), self._length, is_distinct=True)

    @property
    def length(self) -> int:
        """The number of letters in each word."""
        return self._length

    def index(self, value: Any, start: int = 0, stop: int = sys.maxsize) -> int:
        """Where the word first occurs. Raises ValueError if it does not."""
        if value not in self:
            raise ValueError(f"{shown(value)} is not in the word list")
        if (start, stop) == (0, sys.maxsize):
            return self._places()[value]
        return self._words.index(value, start, stop)

    def _places(self) -> dict[str, int]:
        if self._first_places is None:
            # Backwards, so that the first of a word's repeats is written last.
            places = reversed(range(len(self)))
            self._first_places = dict(zip(reversed(self), places, strict=True))
        return self._first_places

    def __len__(self) -> int:
        return len(self._words)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> WordList: ...
    def __getitem__(self, index: int | slice) -> str | WordList:
        if isinstance(index, slice):
            return WordList._trusted(self._words[index], self._length)
        return self._words[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._words)

    def __contains__(self, value: object) -> bool:
        return isinstance(value, str) and value in self._places()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, WordList):
            return self._words == other._words
        if isinstance(other, list | tuple):
            return self._words == tuple(other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._words)

    def __reduce__(self) -> tuple[Any, ...]:
        return WordList._trusted, (self._words, self._length)

    def __repr__(self) -> str:
        if len(self) <= 6:
            return f"WordList({list(self)})"
        return f"<WordList of {len(self):,} words: {', '.join(self[:3])}, ..., {self[-1]}>"


def check_word(word: str, *, length: int | None = None, fold_accents: bool = False) -> str:
    """Normalise one word, or raise InputError if it is not a word of that length."""
    name = shown(str(word) if isinstance(word, str) else word)
    if not isinstance(word, str):
        raise InputError(
            f"{name} is not a word: its type is {type(word).__name__}. Pass words as str."
        )
    word = normalise(word, fold_accents=fold_accents)
    if not word:
        raise InputError(f"the word {name} is empty. Give {MIN_LENGTH} to {MAX_LENGTH} letters.")
    if has_loose_mark(word):
        raise InputError(
            f"{name} has a combining mark that makes no single letter. "
            "Leave the mark out, or try --fold-accents."
        )
    if not word.isalpha():
        raise InputError(f"{name} is not all letters. Give a word of letters only.")
    has = f"{name} has {len(word)} letter{'s' * (len(word) != 1)}"
    if length is not None and len(word) != length:
        raise InputError(f"{has}, but the other words have {length}. Give a {length}-letter word.")
    if not MIN_LENGTH <= len(word) <= MAX_LENGTH:
        raise InputError(f"{has}. Give a word of {MIN_LENGTH} to {MAX_LENGTH}.")
    return word


def check_length(length: int) -> int:
    """The length as an int, or InputError if no word can have it."""
    with suppress(TypeError):
        if MIN_LENGTH <= operator.index(length) <= MAX_LENGTH:
            return operator.index(length)
    raise InputError(
        f"cannot use a length of {shown(length)}. "
        f"Give --length a whole number from {MIN_LENGTH} to {MAX_LENGTH}."
    )


def is_iterable(value: object) -> bool:
    """An array of no dimensions claims to be iterable, and is not."""
    return isinstance(value, Iterable) and getattr(value, "ndim", 1) != 0


def _check_words(words: Iterable[str]) -> tuple[str, ...]:
    if isinstance(words, str | bytes | bytearray | os.PathLike) or not is_iterable(words):
        raise InputError(
            f"expected a sequence of words, not {shown(words)}. "
            "Pass a list of str, or read a built-in list or a file with load_words()."
        )
    given = words if isinstance(words, list | tuple) else list(words)
    if not given:
        raise InputError("the word list is empty. Pass at least one word.")
    length = len(check_word(given[0]))
    try:
        checked = normalise_all(given)
    except TypeError:
        pass
    else:
        if set(map(len, checked)) == {length} and "".join(checked).isalpha():
            return tuple(checked)
    try:
        return tuple(check_word(word, length=length) for word in given)
    except InputError as error:
        raise InputError(f"{error} load_words() skips words that do not fit.") from None
