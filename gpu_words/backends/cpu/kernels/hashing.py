"""Open addressing over a dense array of keys."""

import numpy as np

from gpu_words.backends.cpu.kernels import Bits, Pointer, inline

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
