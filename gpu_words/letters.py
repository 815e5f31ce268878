"""How often letters occur in a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpu_words.backends.layouts import Array
from gpu_words.errors import InputError
from gpu_words.words.letters import code_points
from gpu_words.words.wordlist import WordList


@dataclass(frozen=True)
class LetterFrequency:
    letter: str
    count: int
    share: float  # Of all letters, from 0 to 1.


@dataclass(frozen=True)
class LetterPositions:
    letter: str
    counts: tuple[int, ...]  # One for each place in a word.


@dataclass(frozen=True)
class LetterPair:
    pair: str
    count: int  # Words that hold both letters.


@dataclass(frozen=True)
class AnagramGroup:
    words: tuple[str, ...]
    score: float  # The sum of the letters' shares.


class LetterCounts:
    """Counts over one list, as arrays indexed by a letter's place in `alphabet`.

    One more place, with counts of zero, stands for every letter that the list does not use.
    """

    def __init__(self, letters: Array) -> None:
        self._codes = np.flatnonzero(np.bincount(letters.ravel()))
        self.alphabet = "".join(map(chr, self._codes.tolist()))
        self.total = letters.size
        self._ids = self.ids(letters)
        size = len(self.alphabet) + 1
        self.positions: Array = np.stack([np.bincount(c, minlength=size) for c in self._ids.T], 1)
        self.frequency: Array = self.positions.sum(axis=1)

    def ids(self, letters: Array) -> Array:
        table = np.full(
            max(letters.max(initial=0), self._codes[-1]) + 1, len(self._codes), np.int32
        )
        table[self._codes] = np.arange(len(self._codes))
        return table.take(letters)

    def distinct_ids(self, letters: Array) -> Array:
        """`ids`, with each word's repeated letters turned into the unused one."""
        ids = self.ids(letters)
        for place in range(1, ids.shape[1]):
            for earlier in range(place):
                ids[letters[:, place] == letters[:, earlier], place] = len(self.alphabet)
        return ids

    def word_counts(self, letters: Array) -> Array:
        """For each word, the sum of its distinct letters' counts: its `letters` score × total."""
        sums: Array = self.frequency[self.distinct_ids(letters)].sum(axis=1)
        return sums

    @cached_property
    def pairs(self) -> Array:
        """The words that hold both letters. The diagonal is the words that hold the one."""
        size = len(self.alphabet) + 1
        ids = self.distinct_ids(np.append(self._codes, 0)[self._ids]).astype(np.int64)
        pairs = np.zeros(size * size, np.int32)
        for column in ids.T:
            np.add.at(pairs, column[:, None] * size + ids, np.int32(1))
        table = pairs.reshape(size, size)
        table[-1], table[:, -1] = 0, 0
        return table


class LetterStats:
    """Four views of a list's letters. Each is sorted commonest first, then by the alphabet."""

    def __init__(self, words: WordList) -> None:
        """Internal: use `letter_stats`."""
        self._words, self._letters = words, code_points(words)
        self._counts = LetterCounts(self._letters)
        self._order = np.argsort(-self._counts.frequency[:-1], kind="stable").tolist()

    @cached_property
    def frequency(self) -> tuple[LetterFrequency, ...]:
        counts, alphabet = self._counts.frequency.tolist(), self._counts.alphabet
        total = self._counts.total
        return tuple(
            LetterFrequency(alphabet[i], counts[i], counts[i] / total) for i in self._order
        )

    @cached_property
    def positions(self) -> tuple[LetterPositions, ...]:
        counts, alphabet = self._counts.positions.tolist(), self._counts.alphabet
        return tuple(LetterPositions(alphabet[i], tuple(counts[i])) for i in self._order)

    @cached_property
    def pairs(self) -> tuple[LetterPair, ...]:
        """Pairs of different letters that some word holds."""
        table, alphabet = np.triu(self._counts.pairs, 1), self._counts.alphabet
        found = zip(*(axis.tolist() for axis in table.nonzero()), strict=True)
        pairs = [LetterPair(alphabet[a] + alphabet[b], int(table[a, b])) for a, b in found]
        return tuple(sorted(pairs, key=lambda pair: -pair.count))

    @cached_property
    def words(self) -> tuple[AnagramGroup, ...]:
        """The words that repeat no letter, with their anagrams."""
        groups: dict[tuple[int, frozenset[str]], list[str]] = {}
        sums = self._counts.word_counts(self._letters).tolist()
        for word, count in sorted(zip(self._words, sums, strict=True)):
            if len(set(word)) == len(word):
                groups.setdefault((count, frozenset(word)), []).append(word)
        ranked = sorted(groups.items(), key=lambda item: -item[0][0])
        return tuple(AnagramGroup(tuple(w), count / self._counts.total) for (count, _), w in ranked)


def letter_stats(words: Sequence[str]) -> LetterStats:
    """The `frequency`, `positions`, `pairs` and `words` of a list's letters."""
    words = WordList(words)._without_repeats()
    if not words:
        raise InputError("there are no words. Give at least one.")
    return LetterStats(words)
