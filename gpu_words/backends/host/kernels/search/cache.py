"""Remembers what is known of positions, in bounded memory. The oldest records give way.

A record holds its whole position, so two that share a hash are never confused.
"""

import numpy as np

from gpu_words.backends.layouts.search import CACHE_WAYS, Cache, Record
from gpu_words.backends.native.jit import Pointer, inline, jit
from gpu_words.backends.native.simd import advance, keep_loops_rolled

_SIZE, _LEFT, _SHOWN, _KNOWN, _MEMBERS = range(5)
_TAG_BITS = 14  # A table entry is 1 + the record's place, then this much of its hash.
_TAG = (1 << _TAG_BITS) - 1
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def _hash(node: Record) -> int:
    keep_loops_rolled()
    value = np.uint64(node.shown << 20 | node.left)
    for place in range(node.size):
        value = (value ^ value >> np.uint64(29)) * _GOLDEN + np.uint64(node.members[place])
    return int(np.int64((value ^ value >> np.uint64(29)) * _GOLDEN >> np.uint64(20)))


@inline
def _bucket(cache: Cache, hashed: int) -> Pointer:
    return advance(cache.table, (hashed >> _TAG_BITS & cache.bucket_mask) * CACHE_WAYS)


@inline
def _find(cache: Cache, node: Record, hashed: int) -> int:
    """Where the position's record is in the ring, or -1."""
    keep_loops_rolled()
    bucket = _bucket(cache, hashed)
    for way in range(CACHE_WAYS):
        written = (bucket[way] >> _TAG_BITS) - 1
        if (bucket[way] ^ hashed) & _TAG or written < max(0, cache.head[0] - cache.capacity):
            continue
        record = advance(cache.ring, written % cache.capacity)
        if record[_SIZE] != node.size or record[_LEFT] != node.left or record[_SHOWN] != node.shown:
            continue
        place = 0
        while place < node.size and record[_MEMBERS + place] == node.members[place]:
            place += 1
        if place == node.size:
            return int(written % cache.capacity)
    return -1


@jit
def recall(cache: Cache, node: Record) -> int:
    """2 × a lower bound on the position's cost, plus 1 if it is the cost. 0 if nothing is known."""
    place = _find(cache, node, _hash(node))
    return 0 if place < 0 else int(cache.ring[place + _KNOWN])


@jit
def remember(cache: Cache, node: Record, known: int) -> int:
    """Record what `recall` should return, unless it already returns more."""
    keep_loops_rolled()
    hashed, length = _hash(node), _MEMBERS + node.size
    place = _find(cache, node, hashed)
    if place >= 0:
        cache.ring[place + _KNOWN] = max(known, cache.ring[place + _KNOWN])
    elif length <= cache.capacity:
        written = cache.head[0]
        if written % cache.capacity + length > cache.capacity:  # A record never wraps.
            written += cache.capacity - written % cache.capacity
        record = advance(cache.ring, written % cache.capacity)
        record[_SIZE], record[_LEFT] = node.size, node.left
        record[_SHOWN], record[_KNOWN] = node.shown, known
        for member in range(node.size):
            record[_MEMBERS + member] = node.members[member]
        cache.head[0] = written + length
        bucket, oldest = _bucket(cache, hashed), 0
        for way in range(CACHE_WAYS):
            if bucket[way] < bucket[oldest]:
                oldest = way
        bucket[oldest] = (written + 1) << _TAG_BITS | hashed & _TAG
    return 0
