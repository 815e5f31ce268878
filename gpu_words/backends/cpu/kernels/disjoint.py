"""Extends sets of disjoint masks by one mask.

A state is its free letters. The next mask has some free letter as its rarest, and gives up the free
letters rarer than that, so each set is reached once. `needed` is the number of letters that the
missing words take, the next one included; a bucket that leaves fewer is not tried.
"""

import numpy as np

from gpu_words.backends.cpu.kernels import Bits, Pointer, Vector, inline, jit
from gpu_words.backends.cpu.kernels.simd import (
    advance,
    drop_lowest,
    keep_loops_rolled,
    lane_sum,
    load,
    lowest_bit,
    nonzero_lanes,
    popcount,
    splat,
    store,
)
from gpu_words.backends.layouts import (
    BLOCK_LANES,
    BLOCK_SLOTS,
    CHUNK_BITS,
    CHUNK_VALUES,
    MIN_CHUNKS,
    Frontier,
    MaskIndex,
)


@inline
def _look_up(tables: Pointer, free: Bits, chunk: int) -> Vector:
    value = np.int64(free >> np.uint64(chunk * CHUNK_BITS)) & (CHUNK_VALUES - 1)
    return load(tables, (chunk * CHUNK_VALUES + value) * BLOCK_LANES, BLOCK_LANES)


@inline
def _fitting(index: MaskIndex, block: int, free: Bits) -> Vector:
    """The slots of a block whose masks use only free letters."""
    tables = advance(index.fits, block * index.chunks * CHUNK_VALUES * BLOCK_LANES)
    slots = _look_up(tables, free, 0) & _look_up(tables, free, 1)
    slots &= _look_up(tables, free, 2) & _look_up(tables, free, 3)
    chunk = MIN_CHUNKS
    while chunk < index.chunks:
        slots &= _look_up(tables, free, chunk)
        chunk += 1
    return slots


@inline
def _emit(
    index: MaskIndex,
    states: Pointer,
    hits: Pointer,
    origins: Pointer,
    count: int,
    out: Frontier,
    written: int,
) -> int:
    """Write a child for each set bit of `count` blocks of hits. Returns the new size of `out`.

    Each pass takes the lowest bit of every word and keeps the words that have more. No branch
    depends on the bits, and that is the speed: they are close to random.
    """
    left = 0
    for hit in range(count):
        origin = origins[hit * BLOCK_LANES]
        for lane in range(BLOCK_LANES):
            bits = hits[hit * BLOCK_LANES + lane]
            hits[left], origins[left] = bits, origin + 64 * lane
            left += bits != 0
    while left:
        count, left = left, 0
        for word in range(count):
            bits, origin = hits[word], origins[word]
            parent, slot = origin >> 32, (origin & 0xFFFFFFFF) + lowest_bit(bits)
            out.free[written + word] = states[parent] & index.keeps[slot]
            out.parent[written + word] = parent
            out.slot[written + word] = slot
            bits = drop_lowest(bits)
            hits[left], origins[left] = bits, origin
            left += bits != 0
        written += count
    return written


@jit
def expand(
    index: MaskIndex,
    states: Pointer,
    start: int,
    stop: int,
    needed: int,
    out: Frontier,
    room: int,
    hits: Pointer,
    origins: Pointer,
    batch: int,
    size: Pointer,
) -> int:
    """Expand states from `start` until `out` has `room` children. Returns the first state left.

    `out` holds `room` + one state's children; `size[0]` gets the number written. The scratch
    arrays `hits` and `origins` hold `batch` + one state's blocks.
    """
    keep_loops_rolled()
    written, state = 0, start
    while state < stop and written < room:
        count, limit = 0, min(batch, (room - written) // BLOCK_SLOTS)
        while state < stop and count <= limit:
            free = rest = states[state]
            for _ in range(popcount(free) - needed + 1):
                bucket = lowest_bit(rest)
                rest = drop_lowest(rest)
                for block in range(index.first_block[bucket], index.first_block[bucket + 1]):
                    slots = _fitting(index, block, free)
                    store(hits, count * BLOCK_LANES, slots)
                    origins[count * BLOCK_LANES] = state << 32 | block * BLOCK_SLOTS
                    count += nonzero_lanes(slots) != 0
            state += 1
        written = _emit(index, states, hits, origins, count, out, written)
    size[0] = written
    return state


@jit
def count_last(
    index: MaskIndex, frontier: Frontier, start: int, stop: int, needed: int, totals: Pointer
) -> int:
    """Count the masks that complete each state, and add them to its parent's totals.

    totals  (parents, 3)  sets, combinations of the last two masks, and states
    """
    keep_loops_rolled()
    for state in range(start, stop):
        free = rest = frontier.free[state]
        sets = extra = splat(0, index.fits, BLOCK_LANES)
        for _ in range(popcount(free) - needed + 1):
            bucket = lowest_bit(rest)
            rest = drop_lowest(rest)
            for block in range(index.first_block[bucket], index.first_block[bucket + 1]):
                slots = _fitting(index, block, free)
                sets += popcount(slots)
                for plane in range(index.planes):
                    first = (block * index.planes + plane) * BLOCK_LANES
                    digits = load(index.extra_spellings, first, BLOCK_LANES)
                    extra += popcount(slots & digits) << plane
        parent = frontier.parent[state]
        totals[3 * parent] += lane_sum(sets)
        totals[3 * parent + 1] += lane_sum(sets + extra) * index.spellings[frontier.slot[state]]
        totals[3 * parent + 2] += 1
    return 0
