"""The `letters` sort, for sets of guesses."""

import numpy as np

from gpu_words.game.game import Game
from gpu_words.support.arrays import Array
from gpu_words.words.counts import LetterCounts

_CHUNK = 16  # Letters that one table look-up sums.


class LetterCosts:
    """The cost of a set is how many of the answers' letters it does not have."""

    def __init__(self, game: Game, after: Array) -> None:
        counts = LetterCounts(game.answer_letters)
        self._total = counts.total
        ids = counts.ids(game.guess_letters)
        self._chunks: list[tuple[Array, Array]] = []
        for start in range(0, len(counts.alphabet), _CHUNK):
            frequency = counts.frequency[start : start + _CHUNK]
            missed = np.array([frequency.sum()], np.int32)  # By the chunk's letters that are had.
            for count in frequency.tolist():
                missed = np.concatenate([missed, missed - count])
            is_inside = (ids >= start) & (ids < start + _CHUNK)
            masks = np.bitwise_or.reduce(is_inside << ids % _CHUNK, axis=1).astype(np.uint16)
            self._chunks.append((masks | np.bitwise_or.reduce(masks[after]), missed))

    def costs(self, sets: Array) -> Array:
        costs = np.zeros(len(sets), np.int64)
        for masks, missed in self._chunks:
            costs += missed.take(np.bitwise_or.reduce([masks.take(column) for column in sets.T]))
        return costs

    def scores(self, sets: Array) -> Array:
        shares: Array = (self._total - self.costs(sets)) / self._total
        return shares
