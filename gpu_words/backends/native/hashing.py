"""The tables that kernels share: one of keys, and one of counts."""

import numpy as np

from gpu_words.backends.native.jit import Bits, Pointer, inline, signed

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def home_cell(key: Bits, table_bits: int) -> int:
    return signed((np.uint64(key) * _GOLDEN) >> np.uint64(64 - table_bits))


@inline
def probe(table: Pointer, table_bits: int, keys: Pointer, key: Bits) -> int:
    """The cell of `table` that holds 1 + the index of `key` in `keys`, or the empty cell for it.

    The table has 2^table_bits cells, and 0 marks an empty one.
    """
    cell = home_cell(key, table_bits)
    # One branch, which is rarely taken, and not one for a new key and another for a known one.
    while (table[cell] != 0) & (keys[max(table[cell] - 1, 0)] != key):
        cell = (cell + 1) & ((1 << table_bits) - 1)
    return cell


@inline
def join_group(seen: Pointer, pattern: int, epoch: int) -> int:
    """Count an answer into its pattern's group. Returns how many were there before it.

    A cell holds epoch + its count, and one below the epoch is empty. So moving the epoch on by the
    size of a subset clears the histogram, however many patterns there are.
    """
    earlier = max(seen[pattern] - epoch, 0)
    seen[pattern] = epoch + earlier + 1
    return int(earlier)
