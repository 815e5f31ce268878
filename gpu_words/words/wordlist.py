"""WordList, and the check that turns any sequence of words into one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import overload

from gpu_words.errors import InputError
from gpu_words.words.normalise import normalise

MIN_LENGTH = 2
MAX_LENGTH = 15


class WordList(Sequence[str]):
    """An immutable sequence of normalised words of one length.

    `WordList(words)` keeps the words' order and repeats, and raises InputError on a word that
    does not fit. `load_words` reads lists as people have them, and skips such words.
    """

    __slots__ = ("_length", "_words")
    _words: tuple[str, ...]
    _length: int

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, WordList):
            self._words, self._length = words._words, words._length
            return
        self._words = tuple(map(normalise, words))
        if not self._words or len(set(map(len, self._words))) != 1:
            raise InputError("bad words")
        self._length = len(self._words[0])

    @classmethod
    def _trusted(cls, words: Iterable[str], length: int) -> WordList:
        """Wrap words that are known to be normalised and of that length."""
        self = cls.__new__(cls)
        self._words, self._length = tuple(words), length
        return self

    @property
    def length(self) -> int:
        """The number of letters in each word."""
        return self._length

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
