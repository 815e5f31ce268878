"""Lists the triples of guesses in which no letter repeats."""

from collections.abc import Iterator

import numpy as np

from gpu_words.backends.native.kernel import Kernel
from gpu_words.game.game import Game
from gpu_words.support.arrays import Array, round_up
from gpu_words.words.counts import LetterCounts

BATCH_TRIPLES = 1 << 16

_list_triples = Kernel("host.triples", "list_triples")


class Triples:
    """Each triple once, under its lead: the word with the rarest letter.

    Few pairs of words with rare letters share no letter, so few prefixes serve many triples.
    """

    def __init__(self, game: Game) -> None:
        counts = LetterCounts(game.guess_letters)
        letters = counts.distinct_ids(game.guess_letters)
        ids = np.flatnonzero((letters < len(counts.alphabet)).all(axis=1))
        rarity = np.argsort(np.argsort(counts.frequency, kind="stable"))
        keys = np.sort(rarity[letters[ids]], axis=1)
        self._ids = ids[np.lexsort(keys.T[::-1])].astype(np.int32)

        letters, count = letters[self._ids], len(ids)
        holders = np.zeros((len(counts.alphabet), round_up(count, 64)), np.bool_)
        holders[letters, np.arange(count)[:, None]] = True
        holders[:, count:] = True
        free = ~np.packbits(holders, axis=1, bitorder="little").view(np.uint64)
        self._later = np.empty((count, free.shape[1]), np.uint64)
        for word, row in enumerate(self._later):
            np.bitwise_and.reduce(free[letters[word]], out=row)
            row[: word // 64] = 0
            row[word // 64] &= np.uint64(2**64 - (1 << word % 64))

    def batches(self, lead: int) -> Iterator[Array]:
        """The triples of a lead, each batch valid until the next. Common letters lead first."""
        if lead >= len(self._ids):
            return
        first = len(self._ids) - 1 - lead
        out = np.empty((BATCH_TRIPLES + len(self._ids), 3), np.int32)
        resume, words = np.array([first], np.int64), self._later.shape[1]
        while resume[0] >= 0:
            yield out[
                : _list_triples(self._later, words, self._ids, first, resume, out, BATCH_TRIPLES)
            ]

    def count(self) -> int:
        return sum(len(batch) for lead in range(len(self._ids)) for batch in self.batches(lead))
