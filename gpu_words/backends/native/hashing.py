"""The tables that kernels share: one of keys, and one of counts."""

import numpy as np

from gpu_words.backends.native.jit import Bits, Pointer, inline

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def probe(table: Pointer, table_bits: int, keys: Pointer, key: Bits) -> int:
    """The cell of `table` that holds 1 + the index of `key` in `keys`, or the empty cell for it.

    The table has 2^table_bits cells, and 0 marks an empty one.
    """
    cell = np.int64((np.uint64(key) * _GOLDEN) >> np.uint64(64 - table_bits))
    while table[cell] != 0 and keys[table[cell] - 1] != key:
        cell = (cell + 1) & ((1 << table_bits) - 1)
    return cell  # type: ignore[return-value]


@inline
def join_group(seen: Pointer, pattern: int, epoch: int) -> int:
    """Count an answer into its pattern's group. Returns how many were there before it.

    A cell holds epoch + its count, and one below the epoch is empty. So moving the epoch on by the
    size of a subset clears the histogram, however many patterns there are.
    """
    earlier = max(seen[pattern] - epoch, 0)
    seen[pattern] = epoch + earlier + 1
    return int(earlier)
