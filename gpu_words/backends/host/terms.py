"""Splits guesses into terms, whose rows add up to the pattern matrix."""

import sys
from collections.abc import Iterator

import numpy as np

from gpu_words.backends.layouts.matrix import Terms
from gpu_words.backends.native.kernel import Kernel
from gpu_words.support.arrays import Array
from gpu_words.words.wordlist import MAX_LENGTH

_split_terms = Kernel("host.terms", "split_terms")


def term_bands(
    guesses: Array, max_terms: int, max_guesses: int = sys.maxsize
) -> Iterator[tuple[int, Terms]]:
    """Split the guesses into runs that need at most `max_terms` terms: (first guess, terms)."""
    length = guesses.shape[1]
    max_terms = max(max_terms, length + 1)
    table_bits = (2 * max_terms - 1).bit_length()
    ids, known = np.empty(guesses.shape, np.int32), np.empty(1, np.int64)
    start, spare = 0, np.zeros(MAX_LENGTH + 1, guesses.dtype)
    while start < len(guesses):
        keys, table = np.empty(max_terms, np.int64), np.zeros(1 << table_bits, np.int32)
        room = Terms(keys, max_terms, ids[start:], min(max_guesses, len(guesses) - start), length)
        taken = _split_terms(guesses[start:], room, table, table_bits, spare, known)
        count = int(known[0])
        yield start, Terms(keys[:count], count, ids[start : start + taken], taken, length)
        start += taken
