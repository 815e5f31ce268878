"""Rules sets out by a `Sieve`, one at a time or for a block of partners at once.

In a block a bit is a partner, and a number is a stack of planes, one for each binary digit. Only
the pairs of answers that the prefix confuses are read, each as one vector for the whole block.
"""

import numpy as np

from gpu_words.backends.cpu.kernels.tiles import fill_tile
from gpu_words.backends.layouts.score import TILE_GUESSES
from gpu_words.backends.layouts.sets import (
    LIST_HEADER,
    SIEVE_GUESSES,
    SIEVE_LEVELS,
    SIEVE_ROWS,
    SIEVE_STEP,
    Search,
    Sieve,
    SieveBits,
)
from gpu_words.backends.native.jit import Pointer, Vector, inline, jit, signed
from gpu_words.backends.native.simd import (
    advance,
    convert,
    drop_lowest,
    equal_mask,
    full_add,
    greater,
    keep_loops_rolled,
    lane_sum,
    load,
    lowest_bit,
    nonzero_lanes,
    popcount,
    prefetch,
    splat,
    store,
)

LANES = SIEVE_GUESSES // 64
_COUNT_PLANES = 8  # Enough for SIEVE_ROWS.
_BYTES = 64
_BAND = SIEVE_STEP // 2


@jit
def mark_tile(
    rows: Pointer,
    width: int,
    tile: Pointer,
    sieve: Sieve,
    bits: SieveBits,
    first: int,
    squares: Pointer,
) -> int:
    """Write the bits of TILE_GUESSES guesses from `first` on. `squares` is 3 of as many bytes."""
    keep_loops_rolled()
    fill_tile(rows, width, tile)
    pitch, turned = sieve.bits // 8, advance(squares, TILE_GUESSES * TILE_GUESSES)
    column = first // SIEVE_GUESSES * (sieve.bits + 1) * LANES + first // 64 % LANES
    for start in range(0, pitch, TILE_GUESSES):
        for byte in range(TILE_GUESSES):
            marks = splat(0, tile, TILE_GUESSES)
            for bit in range(8):
                row, same = 8 * (start + byte) + bit, splat(0, tile, TILE_GUESSES)
                if sieve.pairs[2 * row + 1] >= 0:
                    one = load(tile, sieve.pairs[2 * row] * TILE_GUESSES, TILE_GUESSES)
                    other = load(tile, sieve.pairs[2 * row + 1] * TILE_GUESSES, TILE_GUESSES)
                    same = equal_mask(one, other)
                marks |= same & 1 << bit
                if bits.has_blocks:
                    bits.by_pair[column + row * LANES] = nonzero_lanes(same)
            store(squares, byte * TILE_GUESSES, convert(marks, squares))
        fill_tile(squares, TILE_GUESSES, turned)
        for guess in range(TILE_GUESSES):
            own = load(turned, guess * TILE_GUESSES, TILE_GUESSES)
            store(bits.by_guess, (first + guess) * pitch + start, own)
    return 0


@inline
def _shared(first: Pointer, second: Pointer, third: Pointer, at: int) -> Vector:
    """For each byte, the number of bits that all three have."""
    return popcount(load(first, at, _BYTES) & load(second, at, _BYTES) & load(third, at, _BYTES))


@jit
def sift_each(
    sieve: Sieve, bits: SieveBits, prefix: Pointer, most: int, partners: Pointer, count: int
) -> int:
    """Keep the listed partners that score at most `most` points, and return how many.

    The cells are bits or bytes.
    """
    pitch, zero, kept = sieve.bits // 8, splat(0, bits.by_guess, _BYTES), 0
    one, two = advance(bits.by_guess, prefix[0] * pitch), advance(bits.by_guess, prefix[1] * pitch)
    once, twice, thrice = zero + sieve.points[0], zero + sieve.points[1], zero + sieve.points[2]
    for number in range(count):
        three, points, start = advance(bits.by_guess, partners[number] * pitch), 0, 0
        following = advance(bits.by_guess, partners[min(number + 1, count - 1)] * pitch)
        while start < pitch and points <= most:
            sums = zero
            for vector in range(4):
                at = start + vector * _BYTES
                prefetch(following, at)
                shared = _shared(one, two, three, at)
                if sieve.depth == 1:
                    sums += shared
                else:
                    sums += (zero - greater(shared, 0)) & once
                    sums += (zero - greater(shared, 1)) & twice
                    sums += (zero - greater(shared, 2)) & thrice
            points, start = points + lane_sum(convert(sums, bits.lists)), start + 4 * _BYTES
        partners[kept] = partners[number]
        kept += points <= most
    return kept


@inline
def _add_four(
    rows: Pointer, at: Pointer, ones: Vector, twos: Vector
) -> tuple[Vector, Vector, Vector]:
    low, ones = full_add(ones, load(rows, at[0], LANES), load(rows, at[1], LANES))
    high, ones = full_add(ones, load(rows, at[2], LANES), load(rows, at[3], LANES))
    fours, twos = full_add(twos, low, high)
    return fours, twos, ones


@jit
def _count_rows(rows: Pointer, offsets: Pointer, count: Pointer) -> None:
    """Write _COUNT_PLANES planes: for each partner, how many of SIEVE_ROWS rows have its bit."""
    keep_loops_rolled()
    ones = twos = fours = eights = d16 = d32 = d64 = d128 = splat(0, rows, LANES)
    for row in range(0, SIEVE_ROWS, 16):
        a, twos, ones = _add_four(rows, advance(offsets, row), ones, twos)
        b, twos, ones = _add_four(rows, advance(offsets, row + 4), ones, twos)
        low, fours = full_add(fours, a, b)
        a, twos, ones = _add_four(rows, advance(offsets, row + 8), ones, twos)
        b, twos, ones = _add_four(rows, advance(offsets, row + 12), ones, twos)
        high, fours = full_add(fours, a, b)
        carry, eights = full_add(eights, low, high)
        carry, d16 = d16 & carry, d16 ^ carry
        carry, d32 = d32 & carry, d32 ^ carry
        d128, d64 = d128 | d64 & carry, d64 ^ carry
    store(count, 0, ones)
    store(count, LANES, twos)
    store(count, 2 * LANES, fours)
    store(count, 3 * LANES, eights)
    store(count, 4 * LANES, d16)
    store(count, 5 * LANES, d32)
    store(count, 6 * LANES, d64)
    store(count, 7 * LANES, d128)


@inline
def _add_count(count: Pointer, shift: int, total: Pointer, digits: int) -> Vector:
    """Add `count` << `shift` to a total of so many digits. Returns where it overflowed."""
    carry = splat(0, total, LANES)
    for digit in range(_COUNT_PLANES):
        at = (shift + digit) * LANES
        carry, plane = full_add(load(total, at, LANES), load(count, digit * LANES, LANES), carry)
        store(total, at, plane)
    for at in range((shift + _COUNT_PLANES) * LANES, digits * LANES, LANES):
        plane = load(total, at, LANES)
        store(total, at, plane ^ carry)
        carry &= plane
    return carry


@jit
def _list_rows(one: Pointer, two: Pointer, bits: int, wanted: int, listed: Pointer) -> None:
    """List more of the rows that a prefix confuses, until there are `wanted` or no more.

    listed  the words read, the rows listed, the rows sifted; then offsets, padded with the zero row
    """
    keep_loops_rolled()
    word, count, offsets = signed(listed[0]), signed(listed[1]), advance(listed, LIST_HEADER)
    while count < wanted and word < bits // 64:
        both = one[word] & two[word]
        while both:
            offsets[count] = (64 * word + lowest_bit(both)) * LANES
            both, count = drop_lowest(both), count + 1
        word += 1
    listed[0], listed[1] = word, count
    for padding in range(count, wanted):
        offsets[padding] = bits * LANES


@jit
def _list_cells(one: Pointer, two: Pointer, depth: int, listed: Pointer, places: Pointer) -> None:
    """For the next SIEVE_ROWS cells, the first row << 16 | the rows that a prefix confuses.

    Cells with equally many rows come together, so the processor can predict the loops over them.
    """
    keep_loops_rolled()
    first, mask = listed[1] * depth, np.uint64((1 << depth) - 1)
    cells = advance(listed, LIST_HEADER + listed[1])
    for count in range(depth + 2):
        places[count] = 0
    for is_placing in range(2):
        for row in range(first, first + SIEVE_ROWS * depth, depth):
            both = (one[row >> 6] & two[row >> 6]) >> np.uint64(row & 63) & mask
            if is_placing:
                cells[places[popcount(both)]] = (row - first) << 16 | signed(both)
            places[popcount(both) + 1 - is_placing] += 1
        for count in range(depth * (1 - is_placing)):
            places[count + 1] += places[count]
    listed[1] += SIEVE_ROWS


@jit
def _fill_levels(cells: Pointer, rows: Pointer, planes: Pointer) -> None:
    """For SIEVE_ROWS cells, the partners that leave at least one, two and three bits in each."""
    keep_loops_rolled()
    for cell in range(SIEVE_ROWS):
        own, both = advance(rows, (cells[cell] >> 16) * LANES), np.uint64(cells[cell] & 0xFFFF)
        once = twice = thrice = splat(0, rows, LANES)
        while both:
            row = load(own, lowest_bit(both) * LANES, LANES)
            thrice |= twice & row
            twice |= once & row
            once |= row
            both = drop_lowest(both)
        store(planes, cell * LANES, once)
        store(planes, (SIEVE_ROWS + cell) * LANES, twice)
        store(planes, (2 * SIEVE_ROWS + cell) * LANES, thrice)


@inline
def _add_levels(
    sieve: Sieve, bits: SieveBits, count: Pointer, total: Pointer, digits: int
) -> Vector:
    out = splat(0, total, LANES)
    for level in range(SIEVE_LEVELS):
        points = np.uint64(sieve.points[level])
        if points:
            _count_rows(advance(bits.planes, level * SIEVE_ROWS * LANES), bits.in_turn, count)
        while points:
            out |= _add_count(count, lowest_bit(points), total, digits)
            points = drop_lowest(points)
    return out


@inline
def _sift_bits(
    one: Pointer, two: Pointer, rows: Pointer, bits: int, stop: int, listed: Pointer, count: Pointer
) -> int:
    """Count the next rows that a prefix confuses. Returns 0 if they start past `stop`."""
    done = signed(listed[2])
    if listed[1] < done + SIEVE_ROWS:
        _list_rows(one, two, bits, done + SIEVE_ROWS, listed)
    if listed[LIST_HEADER + done] >= min(stop, bits) * LANES:
        return 0
    _count_rows(rows, advance(listed, LIST_HEADER + done), count)
    return 1


@jit
def sift_prefixes(
    sieve: Sieve, bits: SieveBits, search: Search, prefixes: int, most: int, few: int
) -> int:
    """Clear the partners that score more than `most` points, until a block has `few` left.

    A band of a block's rows stays in the cache while every prefix goes over it. Returns the work.
    """
    keep_loops_rolled()
    pitch, list_pitch, depth = sieve.bits // 64, sieve.bits + SIEVE_ROWS + LIST_HEADER, sieve.depth
    count, digits = advance(bits.planes, SIEVE_LEVELS * SIEVE_ROWS * LANES), _COUNT_PLANES
    while most >> digits or sieve.points[0] >> (digits - _COUNT_PLANES + 1):
        digits += 1
    work = end = 0
    for number in range(prefixes):
        bits.lists[number * list_pitch] = bits.lists[number * list_pitch + 1] = 0
        end = max(end, search.prefixes[3 * number + 2])
    for block in range(end // SIEVE_GUESSES + 1):
        rows, stop, open_ones = advance(bits.by_pair, block * (sieve.bits + 1) * LANES), 0, 1
        while open_ones and stop < sieve.bits:
            stop, open_ones = stop + _BAND, 0
            for number in range(prefixes):
                prefix = advance(search.prefixes, 3 * number)
                if block * SIEVE_GUESSES >= prefix[2]:
                    continue
                one, two = (
                    advance(bits.words, prefix[0] * pitch),
                    advance(bits.words, prefix[1] * pitch),
                )
                listed = advance(bits.lists, number * list_pitch)
                total = advance(count, (_COUNT_PLANES + number * digits) * LANES)
                partners = advance(search.partners, number * search.pitch + block * LANES)
                if stop == _BAND:
                    listed[2] = 0
                    for digit in range(digits):  # The total starts `most` short of all ones.
                        store(total, digit * LANES, splat((most >> digit & 1) - 1, total, LANES))
                left = load(partners, 0, LANES)
                is_open = lane_sum(popcount(left)) > few
                while is_open and listed[2] * depth < stop:
                    if depth > 1:
                        if listed[1] == listed[2]:
                            _list_cells(one, two, depth, listed, bits.places)
                        cells = advance(listed, LIST_HEADER + listed[2])
                        _fill_levels(cells, advance(rows, listed[2] * depth * LANES), bits.planes)
                        out = _add_levels(sieve, bits, count, total, digits)
                    elif _sift_bits(one, two, rows, sieve.bits, stop, listed, count):
                        out = _add_count(count, 0, total, digits)
                    else:
                        break
                    listed[2] += SIEVE_ROWS
                    work += SIEVE_ROWS * depth
                    if nonzero_lanes(left & out):
                        left ^= left & out
                        is_open = lane_sum(popcount(left)) > few
                store(partners, 0, left)
                open_ones += is_open
    return work
