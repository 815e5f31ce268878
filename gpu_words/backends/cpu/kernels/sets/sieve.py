"""Writes the bits of a `Sieve`, and rules triples out by them one at a time."""

from gpu_words.backends.cpu.kernels.tiles import fill_tile
from gpu_words.backends.layouts.score import TILE_GUESSES
from gpu_words.backends.layouts.sets import (
    SIEVE_GUESSES,
    Sieve,
    SieveBits,
)
from gpu_words.backends.layouts.sets import SIEVE_LANES as LANES
from gpu_words.backends.native.jit import Pointer, Vector, inline, jit
from gpu_words.backends.native.simd import (
    advance,
    convert,
    equal_mask,
    greater,
    keep_loops_rolled,
    lane_sum,
    load,
    nonzero_lanes,
    popcount,
    prefetch,
    splat,
    store,
)

_BYTES = 64


@jit
def _mark_tile(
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


@jit
def mark_guesses(
    matrix: Pointer,
    width: int,
    start: int,
    stop: int,
    sieve: Sieve,
    bits: SieveBits,
    tile: Pointer,
    squares: Pointer,
) -> int:
    """Write the bits of one block of guesses."""
    keep_loops_rolled()
    for first in range(start, stop, TILE_GUESSES):
        _mark_tile(advance(matrix, first * width), width, tile, sieve, bits, first, squares)
    if bits.has_blocks:
        last = (start // SIEVE_GUESSES + 1) * (sieve.bits + 1) - 1
        store(bits.by_pair, last * LANES, splat(0, bits.by_pair, LANES))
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
