"""Splits guesses into terms, whose rows add up to the pattern matrix."""

from collections.abc import Iterator

import numpy as np

from gpu_words.backends.layouts.matrix import Terms
from gpu_words.backends.native.kernel import Kernel
from gpu_words.support.arrays import Array

_split_terms = Kernel("host.terms", "split_terms")


def term_bands(guesses: Array, max_terms: int) -> Iterator[tuple[int, Terms]]:
    """Split the guesses into runs that need at most `max_terms` terms: (first guess, terms)."""
    length = guesses.shape[1]
    max_terms = max(max_terms, length + 1)
    table_bits = (2 * max_terms).bit_length()
    ids = np.empty(guesses.shape, np.int32)
    start = 0
    while start < len(guesses):
        keys, table = np.empty(max_terms, np.int64), np.zeros(1 << table_bits, np.int32)
        room = Terms(keys, max_terms, ids[start:], 0, length)
        taken = _split_terms(guesses[start:], len(guesses) - start, room, table, table_bits)
        band = ids[start : start + taken]
        count = int(band.max()) + 1
        yield start, Terms(keys[:count], count, band, taken, length)
        start += taken
