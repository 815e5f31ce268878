"""Subsets of the answers, on which guesses are scored."""

from typing import NamedTuple

from gpu_words.support.arrays import Array

SMALL_SUBSET, TILE_GUESSES = 120, 64  # The CPU scores such a subset for this many guesses at once.
SHARED_CELLS = 4096  # The largest hash table of groups that a GPU keeps in shared memory.


class Subsets(NamedTuple):
    """Subsets of the answers, laid end to end."""

    answers: Array  # (members, length) code points.
    starts: Array  # (subsets + 1,) int64: where each subset starts, then the end. None is empty.

    @classmethod
    def of(cls, answers: Array, members: Array, starts: Array) -> "Subsets":
        return cls(answers[members], starts)
