"""Merges equal states and adds up the ways to reach them. It runs on the host for every backend."""

import numpy as np

from gpu_words.backends.layouts.disjoint import Frontier
from gpu_words.backends.native.hashing import probe
from gpu_words.backends.native.jit import Pointer, inline, jit
from gpu_words.backends.native.simd import advance


@inline
def _add_product(total: Pointer, number: Pointer, factor: int, digits: int) -> None:
    """total += number × factor, in base 2^32. The factor is under 2^32, so a step fits 64 bits."""
    carry = np.uint64(0)
    for digit in range(digits):
        carry += np.uint64(total[digit]) + np.uint64(number[digit]) * np.uint64(factor)
        total[digit] = carry
        carry >>= np.uint64(32)


@jit
def merge_states(
    frontier: Frontier,
    start: int,
    stop: int,
    parent_ways: Pointer,
    spellings: Pointer,
    digits: int,
    table: Pointer,
    table_bits: int,
    free: Pointer,
    ways: Pointer,
    size: Pointer,
) -> int:
    """Merge states into `free` and `ways` until the table is half full. Returns the first one left.

    ways  (states, 2, digits)  the sets and the combinations that reach each state; zeros at first
    """
    for state in range(start, stop):
        cell = probe(table, table_bits, free, frontier.free[state])
        if table[cell] == 0:
            if size[0] == 1 << (table_bits - 1):
                return state
            free[size[0]] = frontier.free[state]
            size[0] += 1
            table[cell] = size[0]
        total = advance(ways, (table[cell] - 1) * 2 * digits)
        number = advance(parent_ways, frontier.parent[state] * 2 * digits)
        _add_product(total, number, 1, digits)
        factor = spellings[frontier.slot[state]]
        _add_product(advance(total, digits), advance(number, digits), factor, digits)
    return stop


@jit
def rehash(table: Pointer, table_bits: int, free: Pointer, count: int) -> int:
    """Enter distinct states into an empty table."""
    for state in range(count):
        table[probe(table, table_bits, free, free[state])] = state + 1
    return 0
