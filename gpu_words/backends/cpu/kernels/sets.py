"""Scores sets of guesses, and gives up on a set as soon as its cost passes a limit.

All but the last guess of a set are its prefix. The groups that a prefix leaves are found once, for
all the sets that share it. Every cost only grows as answers are added, so a partial one is a bound.
"""

import numpy as np

from gpu_words.backends.layouts.disjoint import BLOCK_LANES, BLOCK_SLOTS
from gpu_words.backends.layouts.sets import LOOKALIKES, Lookalikes, Runs
from gpu_words.backends.native.hashing import join_group
from gpu_words.backends.native.jit import Pointer, inline, jit
from gpu_words.backends.native.simd import (
    advance,
    convert,
    equal,
    keep_loops_rolled,
    lane_sum,
    load,
    popcount,
    prefetch,
    splat,
    store,
)

_STRIDE = 16  # Answers between two looks at the limit.
_SAMPLE_LANES = 32


@jit
def _split(row: Pointer, groups: Runs, size: int, into: Runs, cells: Pointer) -> int:
    """Split groups by one guess, and drop the groups of one. Returns how many answers are left.

    `cells` is (patterns,) zeros, before and after.
    """
    keep_loops_rolled()
    start = left = 0
    while start < size:
        stop = start + groups.sizes[start]
        for place in range(start, stop):
            cells[row[groups.members[place]]] -= 1
        # A cell holds minus the size of its group, and then 1 + the place for its next member.
        for place in range(start, stop):
            answer = groups.members[place]
            cell = cells[row[answer]]
            if cell < -1:
                into.sizes[left] = -cell
                cell, left = left + 1, left - cell
            if cell > 0:
                into.members[cell - 1] = answer
                cells[row[answer]] = cell + 1
        for place in range(start, stop):
            cells[row[groups.members[place]]] = 0
        start = stop
    return left


@jit
def _largest_first(groups: Runs, size: int, into: Runs, places: Pointer) -> None:
    """Sort the groups, as large ones cost most. `into.sizes` gets each member's group's start."""
    keep_loops_rolled()
    start = largest = 0
    while start < size:
        places[groups.sizes[start]] += groups.sizes[start]
        largest = max(largest, groups.sizes[start])
        start += groups.sizes[start]
    place = 0
    for count in range(largest, 0, -1):
        places[count], place = place, place + places[count]
    start = 0
    while start < size:
        count = groups.sizes[start]
        for member in range(count):
            into.members[places[count] + member] = groups.members[start + member]
            into.sizes[places[count] + member] = places[count]
        places[count] += count
        start += count
    for count in range(largest + 1):
        places[count] = 0


@jit
def _cost(
    row: Pointer,
    groups: Runs,
    size: int,
    steps: Pointer,
    is_sum: int,
    limit: int,
    seen: Pointer,
    epoch: int,
) -> int:
    cost = place = 0
    while is_sum and place + _STRIDE <= size and cost <= limit:
        for offset in range(_STRIDE):
            pattern = row[groups.members[place + offset]]
            cost += steps[join_group(seen, pattern, epoch + groups.sizes[place + offset])]
        place += _STRIDE
    while place < size and cost <= limit:
        step = steps[join_group(seen, row[groups.members[place]], epoch + groups.sizes[place])]
        cost = cost + step if is_sum else max(cost, step)
        place += 1
    return cost


@inline
def _lookalikes_rule_out(lookalikes: Lookalikes, guess: int, steps: Pointer, limit: int) -> bool:
    """Whether the answers that still share a group with their lookalikes already cost too much.

    An answer comes after its lookalikes, so k of them in its group add steps[k] or more.
    """
    keep_loops_rolled()
    bits = advance(lookalikes.bits, guess * lookalikes.blocks * LOOKALIKES * BLOCK_LANES)
    cost = 0
    for block in range(lookalikes.blocks):
        one = two = three = splat(0, bits, BLOCK_LANES)
        for lookalike in range(LOOKALIKES):
            word = (block * LOOKALIKES + lookalike) * BLOCK_LANES
            together = load(bits, word, BLOCK_LANES) & load(lookalikes.prefix, word, BLOCK_LANES)
            three |= two & together
            two |= one & together
            one |= together
        counts = lane_sum(popcount(one) | popcount(two) << 16 | popcount(three) << 32)
        cost += (counts & 0xFFFF) * steps[1] + (counts >> 16 & 0xFFFF) * (steps[2] - steps[1])
        cost += (counts >> 32) * (steps[3] - steps[2])
        if cost > limit:
            return True
    return False


@jit
def score_sets(
    matrix: Pointer,
    width: int,
    subsets: Runs,
    sets: Pointer,
    count: int,
    words: int,
    steps: Pointer,
    is_sum: int,
    limit: int,
    lookalikes: Lookalikes,
    first: Runs,
    second: Runs,
    cells: Pointer,
    places: Pointer,
    seen: Pointer,
    epoch: int,
    out: Pointer,
) -> int:
    """Write each set's cost, at most `limit` + 1. Returns the new epoch of `seen`.

    matrix  (guesses, width)  patterns
    sets    (count, words)    rows of the matrix; two or three words
    lookalikes   has no blocks if it is not to be used
    """
    keep_loops_rolled()
    lookalike_words = lookalikes.blocks * LOOKALIKES * BLOCK_LANES
    a = b = size = -1
    for number in range(count):
        ids = advance(sets, number * words)
        if ids[0] != a or ids[words - 2] != b:
            a, b, size = ids[0], ids[words - 2], -1
            for word in range(0, lookalike_words, BLOCK_LANES):
                both = load(lookalikes.bits, a * lookalike_words + word, BLOCK_LANES)
                store(
                    lookalikes.prefix,
                    word,
                    both & load(lookalikes.bits, b * lookalike_words + word, BLOCK_LANES),
                )
        guess, following = ids[words - 1], ids[2 * words - 1 if number + 1 < count else 0]
        out[number] = limit + 1
        if lookalike_words:
            for word in range(0, min(lookalike_words, 96), 8):
                prefetch(lookalikes.bits, following * lookalike_words + word)
            if _lookalikes_rule_out(lookalikes, guess, steps, limit):
                continue
        else:
            for answer in range(0, width, 64):
                prefetch(matrix, following * width + answer)
        if size < 0:
            size = _split(advance(matrix, a * width), subsets, width, first, cells)
            if words == 3:
                size = _split(advance(matrix, b * width), first, size, second, cells)
                first, second = second, first
            _largest_first(first, size, second, places)
        cost = _cost(
            advance(matrix, guess * width), second, size, steps, is_sum, limit, seen, epoch
        )
        out[number] = min(cost, limit + 1)
        epoch += size
    return epoch


@jit
def find_lookalikes(
    samples: Pointer,
    sample: int,
    starts: Pointer,
    start: int,
    stop: int,
    lookalikes: Pointer,
    likeness: Pointer,
) -> int:
    """For each answer, the earlier ones of its subset that most often get the same pattern.

    samples   (answers, sample)  patterns from a sample of guesses, in whole vectors
    starts    (answers,)         where each answer's subset starts
    lookalikes     (answers, LOOKALIKES)   out, likest first; -1 at first, and where there is none
    likeness  (answers, LOOKALIKES)   out; -1 at first
    """
    for answer in range(start, stop):
        for other in range(starts[answer], answer):
            same = splat(0, samples, _SAMPLE_LANES)
            for column in range(0, sample, _SAMPLE_LANES):
                mine = load(samples, answer * sample + column, _SAMPLE_LANES)
                same += equal(mine, load(samples, other * sample + column, _SAMPLE_LANES))
            alike, place = lane_sum(convert(same, likeness)), answer * LOOKALIKES + LOOKALIKES - 1
            if alike > likeness[place]:
                while place > answer * LOOKALIKES and alike > likeness[place - 1]:
                    likeness[place], lookalikes[place] = likeness[place - 1], lookalikes[place - 1]
                    place -= 1
                likeness[place], lookalikes[place] = alike, other
    return 0


@jit
def mark_lookalikes(
    matrix: Pointer,
    rows: int,
    width: int,
    answers: Pointer,
    lookalikes: Pointer,
    blocks: int,
    bits: Pointer,
) -> int:
    """Set the bits of the lookalikes that a row gives one pattern.

    answers  (blocks, BLOCK_SLOTS)
    lookalikes    (blocks, LOOKALIKES, BLOCK_SLOTS)  -1 where there is none
    """
    for guess in range(rows):
        row = advance(matrix, guess * width)
        for word in range(blocks * LOOKALIKES * BLOCK_LANES):
            first = word // (LOOKALIKES * BLOCK_LANES) * BLOCK_SLOTS + word % BLOCK_LANES * 64
            marks = np.uint64(0)
            for bit in range(64):
                lookalike = lookalikes[64 * word + bit]
                is_same = (row[answers[first + bit]] == row[max(lookalike, 0)]) & (lookalike >= 0)
                marks |= np.uint64(is_same) << np.uint64(bit)
            bits[guess * blocks * LOOKALIKES * BLOCK_LANES + word] = marks
    return 0
