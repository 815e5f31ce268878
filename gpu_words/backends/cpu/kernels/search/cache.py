"""The records that all threads share. Each holds its whole position, so no hash decides."""

import numpy as np

from gpu_words.backends.cpu.kernels.search.position import Position
from gpu_words.backends.layouts.search import (
    HEAD,
    HEADER_WORDS,
    HIGH_RULES,
    KNOWN,
    RULES,
    RULES_BITS,
    SECTOR_WORDS,
    SIZE,
    WANTED,
    Cache,
)
from gpu_words.backends.native.atomics import atomic_add, atomic_load, claim_cell
from gpu_words.backends.native.jit import Pointer, inline, jit, signed
from gpu_words.backends.native.simd import advance, keep_loops_rolled

NO_RECORD = 0
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_PLACE = 0xFFFFFFFF  # A cell of the table is 31 bits of hash, then a record's place.


@inline
def record_at(cache: Cache, place: int) -> Pointer:
    return advance(cache.arena, place * SECTOR_WORDS)


@inline
def position_at(cache: Cache, place: int) -> Position:
    record = record_at(cache, place)
    rules = signed(record[HIGH_RULES]) << RULES_BITS | record[RULES]
    return Position(advance(record, HEADER_WORDS), signed(record[SIZE]), rules)


@inline
def _hash(position: Position) -> int:
    value = np.uint64(position.rules) * _GOLDEN
    for member in range(position.size):
        value = (value + np.uint64(position.members[member])) * _GOLDEN
    return signed((value ^ value >> np.uint64(29)) * _GOLDEN >> np.uint64(33))


@inline
def _holds(cache: Cache, place: int, position: Position) -> bool:
    stored = position_at(cache, place)
    if stored.size != position.size or stored.rules != position.rules:
        return False
    differs = 0
    for member in range(position.size):
        differs |= stored.members[member] ^ position.members[member]
    return differs == 0


@jit
def find(cache: Cache, position: Position, new_place: int) -> int:
    """The position's record. If there is none, `new_place` becomes it."""
    keep_loops_rolled()
    hashed = _hash(position)
    cell = hashed * cache.cells >> 31
    while True:
        entry = atomic_load(cache.table, cell)
        if entry == 0 and new_place != NO_RECORD:
            entry = claim_cell(cache.table, cell, hashed << 32 | new_place)
        if entry == 0:
            return new_place
        if entry >> 32 == hashed and _holds(cache, entry & _PLACE, position):
            return signed(entry & _PLACE)
        cell = cell + 1 if cell + 1 < cache.cells else 0


@jit
def store(cache: Cache, position: Position, known: int) -> int:
    """NO_RECORD if the cache is full. Of two threads that store one position, the first wins."""
    keep_loops_rolled()
    sectors = (HEADER_WORDS + position.size + SECTOR_WORDS - 1) // SECTOR_WORDS
    place = atomic_add(cache.counters, HEAD, sectors)
    if place + sectors > cache.sectors:
        return signed(NO_RECORD)
    record = record_at(cache, place)
    record[KNOWN], record[WANTED], record[SIZE] = known, 0, position.size
    record[RULES] = position.rules & (1 << RULES_BITS) - 1
    record[HIGH_RULES] = position.rules >> RULES_BITS
    for member in range(position.size):
        record[HEADER_WORDS + member] = position.members[member]
    return find(cache, position, place)
