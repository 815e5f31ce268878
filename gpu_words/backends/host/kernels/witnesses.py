"""Shows quickly that three guesses cannot find each of some candidates.

The first of the three must leave only groups that one guess tells all apart. A *witness* is a few
answers that no guess tells all apart, so it rules out every first guess that leaves it together.
Witnesses are small and are kept, so most guesses on most positions fall to a few bitsets.
"""

import numpy as np

from gpu_words.backends.layouts.search import SCORE_LANES as LANES
from gpu_words.backends.layouts.search import WITNESS_SIZE, Patterns, Pool
from gpu_words.backends.native.jit import Bits, Pointer, inline, jit, signed
from gpu_words.backends.native.simd import (
    advance,
    equal_mask,
    keep_loops_rolled,
    load,
    lowest_bit,
    nonzero_lanes,
    popcount,
)

_WORTH_KEEPING = 64  # One guess in so many must fall to a witness.


@inline
def _alike(patterns: Patterns, one: int, other: int, block: int) -> Bits:
    """The guesses of a block that give two answers one pattern."""
    first, pitch = advance(patterns.by_answer, block * LANES), patterns.blocks * LANES
    return nonzero_lanes(
        equal_mask(load(first, one * pitch, LANES), load(first, other * pitch, LANES))
    )


@jit
def _find_witness(patterns: Patterns, pool: Pool, group: Pointer, size: int) -> int:
    """Move a witness to the front of the group. Returns its size, or 0 if the group has none."""
    keep_loops_rolled()
    length, likeness, seed = patterns.length, pool.likeness, 0
    for member in range(size):
        likeness[member] = 0
        if patterns.hardness[group[member]] > patterns.hardness[group[seed]]:
            seed = member
    live = patterns.blocks
    for block in range(live):
        pool.live[block], pool.apart[block] = block, patterns.everyone[block]
    for count in range(size):  # Each time, add the member that is most like those so far.
        group[count], group[seed] = group[seed], group[count]
        likeness[seed], before, live = likeness[count], live, 0
        for place in range(before):
            block, apart = pool.live[place], pool.apart[place]
            for earlier in range(count):
                apart &= ~_alike(patterns, group[count], group[earlier], block)
            pool.live[live], pool.apart[live] = block, apart
            live += apart != 0
        if not live:
            return count + 1
        seed, added = count + 1, advance(patterns.letters, group[count] * length)
        for member in range(count + 1, size):
            same = 0
            for place in range(length):
                same += added[place] == patterns.letters[group[member] * length + place]
            likeness[member] += 1 << 2 * same
            if likeness[member] > likeness[seed]:
                seed = member
    return 0


@jit
def _use_witness(patterns: Patterns, pool: Pool, witness: Pointer, size: int) -> None:
    """Rule out the guesses that leave it together, and keep it if those are many."""
    keep_loops_rolled()
    fallen, together = 0, pool.apart
    for block in range(patterns.blocks):
        bits = patterns.everyone[block]
        for member in range(1, size):
            bits &= _alike(patterns, witness[0], witness[member], block)
        together[block], pool.open[block] = bits, pool.open[block] & ~bits
        fallen += popcount(bits)
    if size <= WITNESS_SIZE and fallen * _WORTH_KEEPING >= patterns.blocks * LANES:
        at = pool.turn[0] % pool.capacity
        while pool.is_useful[at]:  # One that has served since its last turn gets another.
            pool.is_useful[at], pool.turn[0] = 0, pool.turn[0] + 1
            at = pool.turn[0] % pool.capacity
        pool.turn[0] += 1
        for member in range(WITNESS_SIZE):
            pool.witnesses[at * WITNESS_SIZE + member] = witness[min(member, size - 1)]
        for block in range(patterns.blocks):
            pool.together[at * patterns.blocks + block] = together[block]


@jit
def _is_refuted(patterns: Patterns, pool: Pool, members: Pointer, size: int, guess: int) -> bool:
    keep_loops_rolled()
    codes, cells, group = pool.codes, pool.cells, pool.group
    for member in range(size):
        codes[member] = patterns.by_guess[guess * patterns.answers + members[member]]
        cells[codes[member]] += 1
    found = 0
    while not found:
        code, count = codes[0], 0
        for member in range(size):
            code = codes[member] if cells[codes[member]] > cells[code] else code
        if cells[code] < 3:
            break
        for member in range(size):
            group[count] = members[member]
            count += codes[member] == code
        found, cells[code] = _find_witness(patterns, pool, group, count), 0
    for member in range(size):
        cells[codes[member]] = 0
    if found:
        _use_witness(patterns, pool, group, found)
    return found > 0


@jit
def fits_in_three(patterns: Patterns, pool: Pool, members: Pointer, size: int) -> int:
    """1 if three guesses of any kind find each of these candidates, else 0."""
    blocks, is_member = patterns.blocks, pool.is_member
    for member in range(size):
        is_member[members[member]] = 1
    for block in range(blocks):
        pool.open[block] = patterns.everyone[block]
    for at in range(min(pool.turn[0], pool.capacity)):
        witness, inside = advance(pool.witnesses, at * WITNESS_SIZE), 1
        if is_member[witness[0]] & is_member[witness[1]]:
            for member in range(2, WITNESS_SIZE):
                inside &= is_member[witness[member]]
            fallen, together = np.uint64(0), advance(pool.together, at * blocks)
            for block in range(blocks if inside else 0):
                fallen |= pool.open[block] & together[block]
                pool.open[block] &= ~together[block]
            pool.is_useful[at] |= fallen != 0
    for member in range(size):
        is_member[members[member]] = 0
    for block in range(blocks):
        while pool.open[block]:
            guess = block * LANES + signed(lowest_bit(pool.open[block]))
            if not _is_refuted(patterns, pool, members, size, guess):
                return 1
    return 0
